"""nbgrader's `generate_assignment`, with its pages of log reduced to a one-line error."""

import logging
from logging.handlers import BufferingHandler
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from traitlets.config import Application

from grader.course import Course
from grader.errors import UserError

START = "Converting notebook "


def generate(course: Course, assignment: str, draft: Path | None = None) -> Path:
    """Write the students' version of `assignment` under `release/`, and return its folder.

    With `draft`, write it there instead, and leave the gradebook alone.
    """
    records = BufferingHandler(capacity=100_000)
    log = logging.Logger("generate_assignment")
    log.addHandler(records)
    course = Course(course.root)  # a copy, whose settings we can change
    course.coursedir.assignment_id = assignment
    if draft:
        course.coursedir.release_directory = str(draft)
        course.config.SaveCells.enabled = False
        course.config.GenerateAssignment.no_database = True
    app = Application(config=course.config, log=log)
    try:
        GenerateAssignment(course.coursedir, parent=app, force=True).start()
    except NbGraderException as error:
        raise UserError(_explain(records.buffer)) from error
    return course.folder("release", assignment)


def _explain(records: list[logging.LogRecord]) -> str:
    """The notebook that nbgrader stopped at, and the last line of its traceback."""
    messages = [record.getMessage().strip() for record in records]
    notebooks = [m.removeprefix(START) for m in messages if m.startswith(START)]
    causes = [m.splitlines()[-1] for m in messages if m.startswith("Traceback")]
    where = notebooks[-1] if notebooks else "the assignment"
    return f"nbgrader cannot release {where} ({(causes or messages)[-1]}): correct it."
