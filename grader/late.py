"""Due dates, extensions and late penalties, worked out from stored times alone.

nbgrader stores every time as a naive datetime in UTC.
"""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import (
    Assignment,
    Grade,
    Gradebook,
    GradeCell,
    MissingEntry,
    SubmittedAssignment,
    SubmittedNotebook,
    TaskCell,
)
from sqlalchemy import case, func, select, union, update
from traitlets import TraitError
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from grader.course import CONFIG_FILE, Course
from grader.errors import UserError
from grader.plugins.late import LatePolicy

# A mark on a question that is now worth nothing stays in the gradebook, but does not count.
WITHDRAWN = union(*(select(kind.id).where(kind.max_score == 0) for kind in (GradeCell, TaskCell)))
SCORE = case(
    (Grade.cell_id.in_(WITHDRAWN), func.coalesce(Grade.extra_credit, 0.0)), else_=Grade.score
)


@dataclass(frozen=True)
class Total:
    """One student's points, and what lateness takes from them."""

    points: float
    penalty: float
    submitted: datetime | None
    late: timedelta


def late_policy(config: Config) -> LatePolicy:
    """The course's late-work settings."""
    try:
        return LatePolicy(config=config)
    except TraitError as error:
        raise UserError(f"{CONFIG_FILE}: {error}") from error


def find_assignment(gradebook: Gradebook, name: str) -> Assignment:
    """The gradebook's entry for an assignment."""
    try:
        return gradebook.find_assignment(name)
    except MissingEntry:
        raise UserError(
            f"The gradebook has no assignment {name!r}: run `perceptron-kit release` first."
        ) from None


def apply_penalties(course: Course, assignment: str) -> dict[str, Total]:
    """Bring the stored penalties up to date, and return each graded student's total."""
    with course.gradebook() as gradebook:
        return assess(gradebook, course.config, assignment)


def assess(gradebook: Gradebook, config: Config, assignment: str) -> dict[str, Total]:
    """`apply_penalties` on an open gradebook, with whichever plugin the course names."""
    plugin = late_policy(config)
    if named := config.AssignLatePenalties.get("plugin_class"):
        plugin = (import_item(named) if isinstance(named, str) else named)(config=config)
    plugin.log = logging.getLogger(__name__)
    entry = find_assignment(gradebook, assignment)
    notebooks = _notebooks(gradebook, entry)
    totals, changes = {}, []
    for submission in entry.submissions:
        late, student = _lateness(submission, entry.duedate), submission.student_id
        points = penalties = 0.0
        for notebook, score, stored in notebooks[submission.id]:
            penalty = None
            if late:
                asked = plugin.late_submission_penalty(student, score, late.total_seconds())
                penalty = None if asked is None else max(0.0, min(asked, score))
            if penalty != stored:
                changes.append({"id": notebook, "late_submission_penalty": penalty})
            points += score
            penalties += penalty or 0.0
        totals[student] = Total(points, penalties, submission.timestamp, late)
    if changes:
        gradebook.db.execute(update(SubmittedNotebook), changes)
        gradebook.db.commit()
    return totals


def _lateness(submission: SubmittedAssignment, due: datetime | None) -> timedelta:
    if due is None or submission.timestamp is None:
        return timedelta()
    return max(timedelta(), submission.timestamp - due - (submission.extension or timedelta()))


def _notebooks(gradebook: Gradebook, entry: Assignment) -> dict[str, list[tuple]]:
    """Each submission's (notebook id, score, stored penalty) rows.

    nbgrader's own `score` property reads every grade of the course once for each notebook.
    """
    sums = select(Grade.notebook_id, func.sum(SCORE)).group_by(Grade.notebook_id)
    scores = dict(gradebook.db.execute(sums).all())
    rows = select(
        SubmittedNotebook.assignment_id,
        SubmittedNotebook.id,
        SubmittedNotebook.late_submission_penalty,
    ).where(SubmittedNotebook.notebook_id.in_([notebook.id for notebook in entry.notebooks]))
    notebooks = defaultdict(list)
    for submission, notebook, stored in gradebook.db.execute(rows):
        notebooks[submission].append((notebook, scores.get(notebook, 0.0), stored))
    return notebooks


def set_due(course: Course, assignment: str, when: str, student: str | None = None) -> None:
    """Move the class's due date, or grant one student an extension. "none" removes either."""
    due = None if when.strip().lower() == "none" else _parse(when, late_policy(course.config))
    with course.gradebook() as gradebook:
        entry = find_assignment(gradebook, assignment)
        if student is None:
            entry.duedate = due
        else:
            _extend(gradebook, entry, student, due)
        if entry.duedate is None:  # nbgrader fails on an extension of no date
            for submission in entry.submissions:
                submission.extension = None
        gradebook.db.commit()
        assess(gradebook, course.config, assignment)


def _extend(gradebook: Gradebook, entry: Assignment, student: str, due: datetime | None) -> None:
    if entry.duedate is None:
        raise UserError(f"{entry.name} has no due date to extend: set the class's first.")
    if due is not None and due < entry.duedate:
        raise UserError("An extension cannot end before the class's due date.")
    try:
        submission = gradebook.find_submission(entry.name, student)
    except MissingEntry:
        raise UserError(
            f"{student} has no graded work for {entry.name}, and nbgrader keeps an extension "
            "with the work: check the ID, or collect and grade first."
        ) from None
    submission.extension = None if due is None else due - entry.duedate


def _parse(when: str, policy: LatePolicy) -> datetime:
    """A time in ISO's order. A date alone means the end of that day."""
    text = when.strip()
    try:
        return policy.to_utc(datetime.fromisoformat(text if ":" in text else f"{text} 23:59:59"))
    except ValueError:
        raise UserError(f'{when!r} is not a time: write it like "2027-03-01 23:59".') from None


def due_dates(course: Course, assignment: str) -> tuple[datetime | None, dict[str, datetime]]:
    """The class's due date, and that of each student with an extension."""
    with course.gradebook() as gradebook:
        entry = find_assignment(gradebook, assignment)
        extended = [work for work in entry.submissions if work.extension and entry.duedate]
        return entry.duedate, {work.student_id: work.duedate for work in extended}
