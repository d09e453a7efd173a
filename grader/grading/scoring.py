"""A notebook's scores, and which of them a person must give or look at."""

from dataclasses import dataclass

from nbformat import NotebookNode

from grader.engine import Run
from grader.grading.answers import beside, is_text
from grader.grading.assignment import Part
from grader.grading.cells import Cell
from grader.grading.files import digest
from grader.grading.repair import Repair
from grader.result import Result


@dataclass(frozen=True)
class GradedNotebook:
    """One notebook with its outputs. The mappings go by grade_id."""

    notebook: NotebookNode
    scores: dict[str, float | None]  # None where a person marks it
    results: dict[str, Result]
    review: dict[str, str]  # why a person should look at an automatic score
    answers: dict[str, str]  # a digest of the work that each score is for
    unanswered: set[str]  # answer cells


def score_notebook(work: Repair, run: Run | None) -> GradedNotebook:
    """Score a repaired notebook. Without a `run` there was no file, and everything scores 0."""
    scores: dict[str, float | None] = {}
    review, answers = {}, {}
    for part in (part for part in work.master.parts if part.has_points):
        name = part.grade_id
        answers[name], scores[name] = _digest(work, part), 0.0
        if run and part.is_test:
            scores[name] = run.scores[name]
            if why := _doubt(work, part, run):
                review[name] = why
        elif run and (part not in work.blank or _may_be_elsewhere(work, part)):
            scores[name] = None
    notebook, results = (run.notebook, run.results) if run else (work.notebook(), {})
    unanswered = {part.grade_id for part in work.blank}
    return GradedNotebook(notebook, scores, results, review, answers, unanswered)


def _may_be_elsewhere(work: Repair, blank: Part) -> bool:
    """Could an added cell hold the answer, for a person to mark, that is not in its own cell?"""
    if blank in work.missing:
        return any(
            not c.part and c.source.strip() and (blank.is_code or is_text(c)) for c in work.cells
        )
    return blank.is_code and bool(_near(work, [blank]))


def _doubt(work: Repair, test: Part, run: Run) -> str | None:
    """Why a person should look at this test's score, if they should."""
    result = run.results.get(test.grade_id)
    if result and result.review:
        return result.review
    if run.scores[test.grade_id] >= test.settings["points"]:
        return None
    if not result and "hidden" in test.binds and _has_crashed(work, test, run):
        return "the check stopped before it reached a verdict"
    answers = work.master.tested[test]
    is_unanswered = not result.answered if result else work.blank.issuperset(answers)
    if is_unanswered and any(map(is_text, _near(work, [*answers, test]))):
        return "the answer cell holds no answer, but there is text beside it"
    if test in work.redefined and not work.blank.intersection(answers):
        return "the answer is defined again in another cell, and the last definition lost points"
    return None


def _has_crashed(work: Repair, test: Part, run: Run) -> bool:
    """The kit's checks survive any answer, so an error is theirs, unless there was no answer."""
    outputs = run.notebook.cells[work.cells.index(work.find(test))].outputs
    return any(output.get("ename", "NameError") != "NameError" for output in outputs)


def _near(work: Repair, parts: list[Part]) -> list[Cell]:
    return [cell for part in parts for cell in beside(work.cells, work.find(part))]


def _digest(work: Repair, part: Part) -> str:
    """A task can be answered anywhere; any other score is for its answers and what is beside."""
    parts = work.master.tested.get(part, [part])
    cells = [*map(work.find, parts), *_near(work, parts)]
    if not part.is_test and not part.is_answer:
        cells = [cell for cell in work.cells if cell.is_students]
    return digest([(cell.source.split(), cell.attachments) for cell in cells])
