"""The test of a release: the solutions earn every automatic point, and blank notebooks none."""

import re
from pathlib import Path

from nbformat import NotebookNode

from grader.course import Course
from grader.engine import Runner, require_confinement
from grader.errors import UserError
from grader.grading.files import read_submission
from grader.grading.load import load_assignment
from grader.grading.submission import grade_submission


def can_confine() -> bool:
    """Whether this system can confine code. Our own notebooks may run where it cannot."""
    try:
        require_confinement()
    except UserError:
        return False
    return True


def rehearse(course: Course, name: str, blank: Path) -> tuple[float, float]:
    """Grade the source and the notebooks in `blank`. Returns the automatic and manual points."""
    assignment = load_assignment(course, name, draft=blank)
    source = course.folder("source", name)
    with Runner(assignment.limits, private=[course.root], confine=can_confine()) as runner:
        solved = grade_submission(assignment, read_submission(source), runner)
        untouched = grade_submission(assignment, read_submission(blank), runner)
    automatic = by_hand = 0.0
    for stem, master in assignment.notebooks.items():
        for part in (part for part in master.parts if part.has_points):
            points = part.settings["points"]
            if not part.is_test:
                by_hand += points
                continue
            automatic += points
            where = f"{source / stem}.ipynb, cell {part.grade_id}"
            _require_same_points(where, part.cell, points)
            if (score := solved.notebooks[stem].scores[part.grade_id]) != points:
                raise UserError(
                    f"{where}: the solution earns {score:g} of {points:g} points. "
                    "Run the notebook to see why, and correct it. Nothing was released."
                )
            if score := untouched.notebooks[stem].scores[part.grade_id]:
                raise UserError(
                    f"{where}: a blank notebook earns {score:g} points. "
                    "Make the test fail without an answer. Nothing was released."
                )
    return automatic, by_hand


def _require_same_points(where: str, cell: NotebookNode, points: float) -> None:
    """A hidden check is told its points in its call; nbgrader reads them from the metadata."""
    stated = re.findall(r"^hidden\.\w+\(.*\bpoints\s*=\s*(\d+\.?\d*)\)", cell.source, re.MULTILINE)
    if len(stated) == 1 and float(stated[0]) != points:
        raise UserError(
            f"{where}: the cell is worth {points:g} points but its check says points={stated[0]}. "
            "Make them equal. Nothing was released."
        )
