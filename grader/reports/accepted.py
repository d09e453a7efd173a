"""The doubtful submissions whose scores the instructor has accepted: a table in the gradebook."""

from nbgrader.api import Gradebook
from sqlalchemy import Column, Integer, MetaData, String, Table, inspect, select

VERSION = 1
TABLE = Table(
    "perceptron_kit_accepted",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("version", Integer, nullable=False),
    Column("case", String(64), nullable=False),  # a digest of the work and the doubts about it
)


def read_accepted(gradebook: Gradebook, assignment: str) -> dict[str, str]:
    """The case that was accepted for each student."""
    if not inspect(gradebook.engine).has_table(TABLE.name):
        return {}
    query = select(TABLE.c.student, TABLE.c.case).where(TABLE.c.assignment == assignment)
    return dict(gradebook.db.execute(query).all())


def write_accepted(gradebook: Gradebook, assignment: str, cases: dict[str, str]) -> None:
    """Accept these students' cases, in place of earlier ones."""
    TABLE.create(gradebook.db.connection(), checkfirst=True)
    for student, case in cases.items():
        row = {"assignment": assignment, "student": student}
        gradebook.db.execute(TABLE.delete().filter_by(**row))
        gradebook.db.execute(TABLE.insert(), {**row, "version": VERSION, "case": case})
    gradebook.db.commit()
