"""What `grade` says when it has finished."""

from collections import Counter
from collections.abc import Iterator

from nbgrader.api import (
    Assignment,
    BaseCell,
    Grade,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import select

from grader.course import Course
from grader.grading.submission import GRADED, NEEDS_REVIEW, REPAIRED, UNREADABLE
from grader.records import Record, read_records

STATUSES = (GRADED, REPAIRED, NEEDS_REVIEW, UNREADABLE)


def summarize(course: Course, assignment: str, graded: dict[str, Record]) -> Iterator[str]:
    """The reasons for those just `graded` and for all that still need a person; then the counts."""
    records = read_records(course, assignment)
    waiting = _waiting(course, assignment)
    for student, record in sorted(records.items(), key=lambda item: STATUSES.index(item[1].status)):
        is_shown = student in graded or record.status in (NEEDS_REVIEW, UNREADABLE)
        lines = _merged(record.reasons) if is_shown else []
        lines = lines + [
            f"{notebook}: {name} awaits a person: {why}"
            for notebook, asked in record.review.items()
            for name, why in asked.items()
            if (student, notebook, name) in waiting
        ]
        if lines:
            yield _printable(f"{student}: {record.status}")
            yield from (_printable(f"    {line}") for line in lines)
    if not records:
        yield f"There are no submissions in {course.folder('submitted', assignment, 'STUDENT')}."
        return
    count = Counter(record.status for record in records.values())
    counts = ", ".join(f"{count[status]} {status}" for status in STATUSES if count[status])
    yield f"Submissions graded now: {len(graded)}. In all: {counts}."
    if waiting:
        yield f"Answers to mark by hand in the formgrader: {len(waiting)}."


def _merged(reasons: list[str]) -> list[str]:
    """One line for what is said of several notebooks.

    >>> _merged(["p: it was not handed in", "q: it was not handed in", "p.pdf is too large"])
    ['p, q: it was not handed in', 'p.pdf is too large']
    """
    subjects: dict[tuple[str, str], list[str]] = {}
    for reason in reasons:
        subject, colon, note = reason.partition(": ")
        subjects.setdefault((colon, note), []).append(subject)
    return [", ".join(named) + "".join(said) for said, named in subjects.items()]


def _waiting(course: Course, assignment: str) -> set[tuple[str, str, str]]:
    """The student, notebook and grade_id of each grade that awaits a person."""
    query = (
        select(SubmittedAssignment.student_id, Notebook.name, BaseCell.name)
        .select_from(Grade)
        .join(Grade.cell)
        .join(Grade.notebook)
        .join(SubmittedNotebook.notebook)
        .join(SubmittedNotebook.assignment)
        .join(SubmittedAssignment.assignment)
        .where(Assignment.name == assignment, Grade.needs_manual_grade)
    )
    with course.gradebook() as gradebook:
        return {tuple(row) for row in gradebook.db.execute(query)}


def _printable(line: str) -> str:
    """Students name their own files, and a name must not drive the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
