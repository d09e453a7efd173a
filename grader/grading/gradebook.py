"""Writing one graded submission into the gradebook, in one transaction, keeping hand marks."""

from datetime import datetime

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from grader.grading.scoring import GradedNotebook
from grader.grading.submission import Graded
from grader.records import Record, write_record

CHANGED = "the answer or its score has changed since it was marked; the mark was kept"
REVALUED = "the question's points have changed since it was marked; the mark was kept"
NO_RESPONSE = "No response."  # nbgrader's own words


class Writer:
    """The one writer of an assignment's automatic scores."""

    def __init__(self, gradebook: Gradebook, name: str) -> None:
        self.gradebook, self.db = gradebook, gradebook.db
        assignment = gradebook.find_assignment(name)
        self.assignment_id = assignment.id
        self.notebook_ids = {nb.name: nb.id for nb in assignment.notebooks}
        self.graded_ids = {
            nb.name: {cell.name: cell.id for cell in nb.grade_cells + nb.task_cells}
            for nb in assignment.notebooks
        }
        self.commented_ids = {
            nb.name: {cell.name: cell.id for cell in nb.solution_cells + nb.task_cells}
            for nb in assignment.notebooks
        }
        self.db.commit()

    def save(
        self, student: str, graded: Graded, time: datetime | None, fingerprint: str, old: Record
    ) -> Record:
        """Write the scores and the record, which replaces `old`, and commit."""
        with self.db.no_autoflush:
            submission = self._submission(student)
            submission.timestamp = time
            review = {}
            for name in self.notebook_ids:
                grades, comments = self._rows(submission, name)
                if notebook := graded.notebooks.get(name):
                    review[name] = _write_scores(grades, notebook, name, old)
                    for cell, comment in comments.items():
                        comment.auto_comment = NO_RESPONSE if cell in notebook.unanswered else None
        record = Record(
            status=graded.status,
            reasons=graded.reasons,
            results={name: notebook.results for name, notebook in graded.notebooks.items()},
            review=review or old.review,
            answers={name: nb.answers for name, nb in graded.notebooks.items()} or old.answers,
            points={name: nb.points for name, nb in graded.notebooks.items()} or old.points,
            fingerprint=fingerprint if graded.notebooks else "",
        )
        self.db.flush()
        write_record(self.gradebook, submission.id, record)
        self.db.commit()
        return record

    def _submission(self, student: str) -> SubmittedAssignment:
        notebooks = selectinload(SubmittedAssignment.notebooks)
        query = (
            select(SubmittedAssignment)
            .filter_by(assignment_id=self.assignment_id, student_id=student)
            .options(notebooks.selectinload(SubmittedNotebook.grades))
            .options(notebooks.selectinload(SubmittedNotebook.comments))
        )
        if submission := self.db.scalar(query):
            return submission
        if not self.db.scalar(select(Student.id).filter_by(id=student)):
            self.db.add(Student(id=student))
        submission = SubmittedAssignment(assignment_id=self.assignment_id, student_id=student)
        self.db.add(submission)
        return submission

    def _rows(
        self, submission: SubmittedAssignment, name: str
    ) -> tuple[dict[str, Grade], dict[str, Comment]]:
        """A notebook's grades and comments by grade_id, created where they are missing."""
        notebook_id = self.notebook_ids[name]
        notebook = next((nb for nb in submission.notebooks if nb.notebook_id == notebook_id), None)
        if notebook is None:
            submission.notebooks.append(notebook := SubmittedNotebook(notebook_id=notebook_id))
        return (
            _complete(notebook.grades, Grade, self.graded_ids[name]),
            _complete(notebook.comments, Comment, self.commented_ids[name]),
        )


def _complete(rows: list, row_class: type, cell_ids: dict[str, str]) -> dict:
    absent = set(cell_ids.values()) - {row.cell_id for row in rows}
    rows.extend(row_class(cell_id=cell_id) for cell_id in absent)
    by_cell = {row.cell_id: row for row in rows}
    return {name: by_cell[cell_id] for name, cell_id in cell_ids.items()}


def _write_scores(
    grades: dict[str, Grade], graded: GradedNotebook, notebook: str, old: Record
) -> dict[str, str]:
    """Rewrite each automatic score, and return why a person is asked about some of them."""
    review: dict[str, str] = {}
    for name, grade in grades.items():
        score, why = graded.scores.get(name, 0.0), graded.review.get(name)
        asked_before = old.review.get(notebook, {}).get(name)
        before = old.answers.get(notebook, {}).get(name)
        has_changed = before is not None and (before, grade.auto_score) != (
            graded.answers.get(name),
            score,
        )
        points = graded.points.get(name)
        is_revalued = old.points.get(notebook, {}).get(name, points) != points
        if points == 0:  # withdrawn
            why, grade.needs_manual_grade = None, False
        elif grade.manual_score is not None:
            is_open = asked_before in (CHANGED, REVALUED) and grade.needs_manual_grade
            if is_revalued or has_changed:
                why = REVALUED if is_revalued else CHANGED
            else:
                why = asked_before if is_open else None
            grade.needs_manual_grade = why is not None
        elif why and why == asked_before and not has_changed:
            pass  # if a person has resolved it, it stays resolved
        else:
            grade.needs_manual_grade = score is None or why is not None
        grade.auto_score = score
        review |= {name: why} if why else {}
    return review
