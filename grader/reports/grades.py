"""The one reading of the gradebook that pages, report and sheets share, in a few bulk queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import select

from grader.course import Course
from grader.errors import UserError
from grader.grading import outdated
from grader.late import SCORE, assess, find_assignment, late_policy
from grader.lms.receipt import Receipt, read_receipt, read_time
from grader.lms.shelf import Shelf
from grader.plugins.late import LatePolicy
from grader.records import read_records
from grader.reports.accepted import read_accepted, write_accepted
from grader.reports.questions import Question, read_questions
from grader.reports.standing import (
    CHANGED,
    NEEDS_REVIEW,
    NO_SUBMISSION,
    NOT_GRADED,
    UNREADABLE,
    Mark,
    Standing,
)


@dataclass(frozen=True)
class Grades:
    """Everything known about a class's work on one assignment."""

    assignment: str
    questions: list[Question]
    students: list[Standing]  # by ID, with those on the roster who handed in nothing
    due: datetime | None
    policy: LatePolicy

    @property
    def total(self) -> float:
        """The points that the assignment is out of."""
        return sum(question.points for question in self.questions)

    @property
    def graded(self) -> list[Standing]:
        """The students whose scores are for the work that is in submitted/ now."""
        return [student for student in self.students if not student.ungraded]


def read_grades(course: Course, assignment: str) -> Grades:
    """Bring the late penalties up to date, and read every student's standing."""
    handed_in = _handed_in(course, assignment)
    with course.gradebook() as gradebook:
        entry = find_assignment(gradebook, assignment)
        students = {key: Standing(key) for key in handed_in} | _roster(gradebook)
        for key, total in assess(gradebook, course.config, assignment).items():
            students[key].total = total
        for key, case in read_accepted(gradebook, assignment).items():
            students.get(key, Standing(key)).accepted = case
        _add_marks(gradebook, entry, students)
        listed = [students[key] for key in sorted(students)]
        questions, policy = read_questions(course, entry), late_policy(course.config)
        grades = Grades(assignment, questions, listed, entry.duedate, policy)
    records = read_records(course, assignment)
    failed = {key for key, record in records.items() if not record.fingerprint}  # and in review
    stale = outdated(course, assignment) - failed if records else set()
    for student in listed:
        folder = handed_in.get(student.id)
        student.record = records.get(student.id)
        student.receipt = read_receipt(folder) if folder else None
        changed = student.id in stale if student.record else _changed(course, assignment, student)
        if not student.marks:
            student.ungraded = NOT_GRADED if folder else NO_SUBMISSION
        elif changed or any(question.key not in student.marks for question in questions):
            student.ungraded = CHANGED
        student.doubts = _doubts(student, grades)
        if student.receipt:
            shelf = Shelf(course, assignment, student.id)
            student.doubts += _shelf_doubts(shelf, student.receipt, policy)
    return grades


def accept(course: Course, assignment: str, ids: list[str]) -> None:
    """Let these students' scores stand despite the doubts, until their work changes."""
    graded = {student.id: student for student in read_grades(course, assignment).graded}
    if unknown := [key for key in ids if key not in graded]:
        raise UserError(
            f"Cannot accept {', '.join(unknown)}, with no up-to-date grade for {assignment}: "
            "check the ID, or run `perceptron-kit grade` first."
        )
    with course.gradebook() as gradebook:
        write_accepted(gradebook, assignment, {key: graded[key].case for key in ids})


def _handed_in(course: Course, assignment: str) -> dict[str, Path]:
    """Each student's submitted folder, in whatever directory structure the course has."""
    parts = course.folder("submitted", assignment, "*").relative_to(course.root).parts
    place = next(n for n, part in enumerate(parts) if "*" in part) + len(course.root.parts)
    found = course.root.glob("/".join(parts))
    return {path.parts[place]: path for path in found if path.is_dir()}


def _roster(gradebook: Gradebook) -> dict[str, Standing]:
    return {
        student.id: Standing(
            student.id,
            name=" ".join(filter(None, [student.first_name, student.last_name])),
            keys=tuple(filter(None, [student.lms_user_id, student.email])),
        )
        for student in gradebook.students
    }


def _add_marks(gradebook: Gradebook, entry: Assignment, students: dict[str, Standing]) -> None:
    names = {notebook.id: notebook.name for notebook in entry.notebooks}
    query = select(BaseCell.id, BaseCell.notebook_id, BaseCell.name)
    cells = {key: (names.get(nb, ""), name) for key, nb, name in gradebook.db.execute(query)}

    def rows(table: type, *columns: object) -> list:
        query = (
            select(SubmittedAssignment.student_id, table.cell_id, *columns)  # type: ignore
            .join_from(table, SubmittedNotebook)
            .join(SubmittedAssignment)
            .where(SubmittedAssignment.assignment_id == entry.id)
        )
        return [row for row in gradebook.db.connection().execute(query) if row[1] in cells]

    columns = (SCORE, Grade.needs_manual_grade, Grade.manual_score)
    for student, cell, score, pending, manual in rows(Grade, *columns):
        students[student].marks[cells[cell]] = Mark(score, pending, manual is not None)
    for student, cell, comment in rows(Comment, Comment.manual_comment):
        if comment:
            students[student].comments[cells[cell]] = comment


def _changed(course: Course, assignment: str, student: Standing) -> bool:
    """Whether work that stock nbgrader graded, and kept no fingerprint of, is newer than that."""
    folder = course.folder("submitted", assignment, student.id)
    copy = course.folder("autograded", assignment, student.id)
    graded, receipt = list(copy.glob("*.ipynb")), read_receipt(copy)
    if not folder.is_dir():
        return False
    if student.receipt and student.receipt.digest != (receipt and receipt.digest):
        return True
    time = read_time(folder)
    if not graded or (time and student.total and time != student.total.submitted):
        return True
    newest = max(path.stat().st_mtime for path in graded)
    return any(path.stat().st_mtime > newest + 2 for path in folder.glob("*.ipynb"))


def _doubts(student: Standing, grades: Grades) -> list[str]:
    """Why the score should not go out unseen."""
    record, receipt, policy = student.record, student.receipt, grades.policy
    doubts = []
    if record and record.status in (NEEDS_REVIEW, UNREADABLE):
        doubts += record.reasons or [record.status]
    if receipt is None:
        return doubts
    doubts += receipt.refused
    timed = student.total and student.total.submitted
    if policy.penalises and not timed and receipt.late:
        doubts.append(f"{receipt.lms} marked it late but gave no time, so no penalty was taken")
    if policy.penalises and grades.due and not timed and receipt.lms == "Moodle":
        doubts.append("its time is unknown until it is collected with Moodle's worksheet (--sheet)")
    if policy.penalises and receipt.time and receipt.timezone != policy.timezone:
        doubts.append("its time was read before the course's time zone changed: collect it again")
    return doubts


def _shelf_doubts(shelf: Shelf, receipt: Receipt, policy: LatePolicy) -> Iterator[str]:
    """What the student's other attempts call into question."""
    if shelf.has_fewer_notebooks():
        yield "an earlier attempt has notebooks that this one lacks"
    if policy.penalises and shelf.repeats_a_time(receipt):
        yield "it has the time of an earlier attempt: collect it again with a new worksheet"
