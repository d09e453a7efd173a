"""Grading one submission: plain data in, plain data out. It needs no gradebook and no course."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode

from grader.engine import Runner
from grader.grading.answers import beside, is_text
from grader.grading.assignment import Assignment, Part
from grader.grading.cells import Cell
from grader.grading.files import CHECKPOINTS, Submission, digest
from grader.grading.finding import Found, find_notebooks, is_notebook
from grader.grading.repair import Repair
from grader.result import Result

GRADED, REPAIRED, NEEDS_REVIEW, UNREADABLE = "graded", "repaired", "needs review", "unreadable"
TIMESTAMP = "timestamp.txt"
OTHER_FORMATS = (".py", ".html", ".pdf", ".zip")  # what students hand in by mistake


@dataclass(frozen=True)
class GradedNotebook:
    """One notebook with its outputs. The mappings go by grade_id."""

    notebook: NotebookNode
    scores: dict[str, float | None]  # None where a person marks it
    results: dict[str, Result]
    review: dict[str, str]  # why a person should look at an automatic score
    answers: dict[str, str]  # a digest of the work that each score is for
    unanswered: set[str]  # answer cells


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
        notebook, scores, results = one.repair.notebook(), {}, {}
        notes = ["it was not handed in" if not one.doubts else "it scores 0"]
        if one.path:
            run = runner.run(notebook, working_files(assignment, submission, [_home(one.path)]))
            notebook, scores, results = run.notebook, run.scores, run.results
            notes = [*one.repair.reasons(), *run.problems]
        notebooks[name] = _score(one, notebook, scores, results)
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


def _score(
    found: Found, notebook: NotebookNode, ran: dict[str, float], results: dict[str, Result]
) -> GradedNotebook:
    work = found.repair
    scores: dict[str, float | None] = {}
    review, answers = {}, {}
    for part in (part for part in work.master.parts if part.has_points):
        name = part.grade_id
        if part.is_test:
            scores[name] = ran.get(name, 0.0)
            if why := _doubt(work, part, ran.get(name, 0.0), results.get(name)):
                review[name] = why
        else:
            is_empty = part in work.blank and not _may_be_elsewhere(work, part)
            scores[name] = 0.0 if is_empty or not found.path else None
        answers[name] = _digest(work, part)
    unanswered = {part.grade_id for part in work.blank}
    return GradedNotebook(notebook, scores, results, review, answers, unanswered)


def _may_be_elsewhere(work: Repair, blank: Part) -> bool:
    """Could an added cell hold the answer, for a person to mark, that is not in its own cell?"""
    if blank in work.missing:
        return any(
            not c.part and c.source.strip() and (blank.is_code or is_text(c)) for c in work.cells
        )
    return blank.is_code and bool(_near(work, [blank]))


def _doubt(work: Repair, test: Part, score: float, result: Result | None) -> str | None:
    """Why a person should look at this test's score, if they should."""
    if result and result.review:
        return result.review
    if score >= test.settings["points"]:
        return None
    answers = work.master.tested[test]
    is_unanswered = not result.answered if result else work.blank.issuperset(answers)
    if is_unanswered and any(map(is_text, _near(work, [*answers, test]))):
        return "the answer cell holds no answer, but there is text beside it"
    if test in work.redefined and not work.blank.intersection(answers):
        return "the answer is defined again in another cell, and the last definition lost points"
    return None


def _near(work: Repair, parts: list[Part]) -> list[Cell]:
    return [cell for part in parts for cell in beside(work.cells, work.find(part))]


def _digest(work: Repair, part: Part) -> str:
    """A task can be answered anywhere; any other score is for its answers and what is beside."""
    parts = work.master.tested.get(part, [part])
    cells = [*map(work.find, parts), *_near(work, parts)]
    if not part.is_test and not part.is_answer:
        cells = [cell for cell in work.cells if cell.is_students]
    return digest([(cell.source.split(), cell.attachments) for cell in cells])
