"""`nbgrader autograde` and the formgrader's button, through the kit's repair and engine."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException
from traitlets import Bool

from grader.course import Course
from grader.errors import UserError
from grader.grading import grade_class
from grader.grading.summary import summarize


class KitAutograder(NotebookExporter):
    """Set as `Autograde.exporter_class`, it replaces that converter's loop over submissions.

    A preprocessor would come too late: by then nbgrader has skipped a renamed file and failed on
    a byte-order mark. The exporter is the one configurable part that is built before the loop.
    """

    confine = Bool(True, help="Whether to confine students' code.").tag(config=True)

    def __init__(self, parent: Autograde, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.converter = parent
        parent.convert_notebooks = self.grade

    def grade(self) -> None:
        """Grade the submissions that the converter was asked for."""
        converter = self.converter
        try:
            course = self._course()
            assignment = course.assignment(converter.coursedir.assignment_id)
            converter.run_pre_convert_hook()
            records = grade_class(course, assignment, converter.force, self.confine)
            converter.run_post_convert_hook()
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error
        for line in summarize(course, assignment, records):
            self.log.info("%s", line)
        if not all(record.fingerprint for record in records.values()):
            raise NbGraderException("Some submissions could not be graded.")

    def _course(self) -> Course:
        """The course with nbgrader's settings, which include those of its command line."""
        course = Course(Path(self.converter.coursedir.root))
        course.coursedir, course.config = self.converter.coursedir, deepcopy(self.converter.config)
        course.config.Autograde.create_student = self.converter.create_student
        return course
