"""What grading knows about a submission besides its scores: one more table in the gradebook."""

from dataclasses import asdict, dataclass, field
from typing import Any

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from sqlalchemy import JSON, Column, Integer, MetaData, String, Table, inspect, select

from grader.course import Course
from grader.errors import UserError
from grader.result import Result

VERSION = 1

# No foreign key, so that nbgrader's own commands can remove a submission.
TABLE = Table(
    "perceptron_kit_record",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("version", Integer, nullable=False),
    Column("record", JSON, nullable=False),
)


@dataclass(frozen=True)
class Record:
    """One submission's last grading. The nested mappings go by notebook, then by grade_id."""

    status: str  # graded, repaired, needs review or unreadable
    reasons: list[str] = field(default_factory=list)
    results: dict[str, dict[str, Result]] = field(default_factory=dict)
    review: dict[str, dict[str, str]] = field(default_factory=dict)  # why a person was asked
    answers: dict[str, dict[str, str]] = field(default_factory=dict)  # digests, to notice changes
    points: dict[str, dict[str, float]] = field(default_factory=dict)  # likewise
    fingerprint: str = ""


def read_records(course: Course, assignment: str) -> dict[str, Record]:
    """The record of each student whose submission has been graded."""
    query = (
        select(SubmittedAssignment.student_id, TABLE.c.version, TABLE.c.record)
        .join(TABLE, TABLE.c.submission_id == SubmittedAssignment.id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
        .order_by(SubmittedAssignment.student_id)
    )
    with course.gradebook() as gradebook:
        if not inspect(gradebook.engine).has_table(TABLE.name):
            return {}
        rows = gradebook.db.execute(query)
        return {student: _record(version, stored) for student, version, stored in rows}


def write_record(gradebook: Gradebook, submission_id: str, record: Record) -> None:
    """Add `record` to the gradebook's open transaction."""
    TABLE.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.execute(TABLE.delete().where(TABLE.c.submission_id == submission_id))
    row = {"submission_id": submission_id, "version": VERSION, "record": asdict(record)}
    gradebook.db.execute(TABLE.insert(), row)


def _record(version: int, stored: dict[str, Any]) -> Record:
    if version > VERSION:
        raise UserError("The gradebook was written by a later perceptron-kit: upgrade this one.")
    results = {
        notebook: {name: Result(**result) for name, result in found.items()}
        for notebook, found in stored["results"].items()
    }
    return Record(**{**stored, "results": results})
