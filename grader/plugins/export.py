"""An nbgrader export plugin: the stock columns, quoted, with up-to-date late penalties."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from grader.late import Total, assess
from grader.lms.table import write_table

COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score"
).split()
NO_WORK = Total(points=0.0, penalty=0.0, submitted=None, late=timedelta())


class QuotedCsv(ExportPlugin):
    """`nbgrader export`, safe for names with commas and names that look like formulas."""

    def export(self, gradebook: Gradebook) -> None:
        """Write a row for each chosen assignment and student."""
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        chosen = [entry for entry in gradebook.assignments if _chosen(entry.name, self.assignment)]
        rows = [row for entry in chosen for row in self._rows(gradebook, entry)]
        write_table(path, [COLUMNS, *rows], encoding="utf-8")

    def _rows(self, gradebook: Gradebook, entry: Assignment) -> Iterator[list]:
        totals = assess(gradebook, self.config, entry.name)
        for student in gradebook.students:
            if _chosen(student.id, self.student):
                total = totals.get(student.id, NO_WORK)
                who = [student.id, student.last_name, student.first_name, student.email]
                points = [total.points, total.penalty, max(0.0, total.points - total.penalty)]
                yield [entry.name, entry.duedate, total.submitted, *who, *points, entry.max_score]


def _chosen(name: str, names: list) -> bool:
    return not names or name in map(str, names)
