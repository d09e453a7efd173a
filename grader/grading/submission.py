"""Grading one submission: plain data in, plain data out. It needs no gradebook and no course."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.engine import Runner
from grader.grading.assignment import Assignment
from grader.grading.files import CHECKPOINTS, Submission
from grader.grading.finding import Found, find_notebooks, is_notebook
from grader.grading.scoring import GradedNotebook, score_notebook

GRADED, REPAIRED, NEEDS_REVIEW, UNREADABLE = "graded", "repaired", "needs review", "unreadable"
TIMESTAMP = "timestamp.txt"
OTHER_FORMATS = (".py", ".html", ".pdf", ".zip")  # what students hand in by mistake
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))+(?=\.py$)")  # added by Canvas, or by a browser


@dataclass(frozen=True)
class Graded:
    """One submission. It has every notebook of the assignment, or none if grading failed."""

    status: str
    reasons: list[str]
    notebooks: dict[str, GradedNotebook] = field(default_factory=dict)
    homes: list[str] = field(default_factory=list)  # the folders where its notebooks were


def grade_submission(assignment: Assignment, submission: Submission, runner: Runner) -> Graded:
    """Find, repair, run and score each of the assignment's notebooks."""
    found = find_notebooks(assignment, submission)
    notebooks, reasons = {}, []
    for name, one in found.items():
        run, notes = None, ["it scores 0" if one.doubts else "it was not handed in"]
        if one.path:
            files = working_files(assignment, submission, [_home(one.path)])
            run = runner.run(one.repair.notebook(), files)
            notes = [*one.repair.reasons(), *run.problems]
        notebooks[name] = score_notebook(one.repair, run)
        reasons += [f"{name}: {note}" for note in (*one.doubts, *notes)]
    left_out = _left_out(assignment, submission, found)
    homes = sorted({_home(one.path) for one in found.values() if one.path})
    return Graded(_status(list(found.values()), left_out), reasons + left_out, notebooks, homes)


def working_files(
    assignment: Assignment, submission: Submission, homes: list[str]
) -> dict[str, bytes]:
    """The files that lie beside the notebooks that were found in the folders `homes`."""
    own = {
        path: data
        for path, data in submission.files.items()
        if not is_notebook(path) and CHECKPOINTS not in path and path != TIMESTAMP
    }
    for home in homes:
        own |= {path.removeprefix(home): data for path, data in own.items()}
    by_number = sorted(own, key=lambda path: (len(path), path))  # so the highest is imported
    own = {COPY_NUMBER.sub("", path): own[path] for path in by_number} | own
    given = {p: data for p, data in assignment.files.items() if p not in assignment.editable}
    files = assignment.files | own | given
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents}
    return {path: data for path, data in files.items() if path not in folders}


def _home(path: str) -> str:
    return path[: path.rfind("/") + 1].removesuffix(f"{CHECKPOINTS}/")


def _left_out(assignment: Assignment, submission: Submission, found: dict[str, Found]) -> list[str]:
    """Files that were not read, or that may hold the work of a notebook that is missing."""
    causes = {path: why for path, why in submission.skipped.items() if not is_notebook(path)}
    missing = [name for name, one in found.items() if not one.path]
    for path in sorted(submission.files.keys() - assignment.files.keys()):
        stands_in = len(missing) == len(found) or any(name in path for name in missing)
        if missing and path.lower().endswith(OTHER_FORMATS) and (stands_in or ".zip" in path):
            causes[path] = "it is not a notebook"
    return [f"{path} was not graded: {why}" for path, why in causes.items()][:10]


def _status(found: list[Found], left_out: list[str]) -> str:
    if any(one.is_unreadable for one in found) or not any(one.path for one in found):
        return UNREADABLE
    if left_out or any(one.doubts for one in found):
        return NEEDS_REVIEW
    return REPAIRED if any(one.path and one.repair.notes for one in found) else GRADED
