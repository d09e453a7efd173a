"""Let an instructor add or drop a notebook or a cell after grading, which nbgrader refuses."""

from pathlib import Path

import nbformat
from nbgrader.api import Notebook
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from grader.course import Course
from grader.errors import UserError


def reshape_gradebook(course: Course, assignment: str, blank: Path) -> None:
    """Forget the automatic scores of each notebook whose cells are no longer those in `blank`.

    The next `grade` computes them again. Marks entered by hand cannot be, so they stop this.
    """
    cells = {file.stem: _cell_ids(file) for file in blank.glob("*.ipynb")}
    with course.gradebook() as gradebook:
        notebooks = gradebook.update_or_create_assignment(assignment).notebooks
        stale = [nb for nb in notebooks if cells.get(nb.name) != _stored_cell_ids(nb)]
        kept = {nb.name for nb in notebooks if nb not in stale}
        for notebook in filter(_has_hand_marks, stale):
            raise UserError(
                f"{notebook.name}.ipynb has marks or comments entered by hand, which dropping it "
                "or adding or removing its nbgrader cells would lose: undo that edit "
                "(to withdraw a question, set its points to 0)."
            )
        for name in [notebook.name for notebook in stale]:
            gradebook.remove_notebook(name, assignment)
        for name in cells.keys() - kept:
            gradebook.add_notebook(name, assignment)


def _cell_ids(file: Path) -> list[set[str]]:
    cells = nbformat.read(file, as_version=4).cells
    kinds = [
        {cell.metadata.nbgrader.grade_id for cell in cells if is_kind(cell)}
        for is_kind in (is_grade, is_solution, is_task, is_locked)
    ]
    return [*kinds[:3], set().union(*kinds)]


def _stored_cell_ids(notebook: Notebook) -> list[set[str]]:
    kinds = (
        notebook.grade_cells,
        notebook.solution_cells,
        notebook.task_cells,
        notebook.source_cells,
    )
    return [{cell.name for cell in cells} for cells in kinds]


def _has_hand_marks(notebook: Notebook) -> bool:
    return any(
        any(grade.manual_score is not None or grade.extra_credit for grade in submission.grades)
        or any(comment.manual_comment for comment in submission.comments)
        for submission in notebook.submissions
    )
