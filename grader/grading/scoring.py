"""A notebook's scores, and which of them a person must give or look at."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from grader.engine import Run
from grader.grading.answers import beside, is_text
from grader.grading.assignment import Part
from grader.grading.cells import Cell
from grader.grading.files import digest
from grader.grading.repair import Repair
from grader.result import Result

NO_MODULE = re.compile(r"No module named '([\w.]{1,100})'")


@dataclass(frozen=True)
class GradedNotebook:
    """One notebook with its outputs. The mappings go by grade_id."""

    notebook: NotebookNode
    scores: dict[str, float | None]  # None where a person marks it
    results: dict[str, Result]
    review: dict[str, str]  # why a person should look at an automatic score
    answers: dict[str, str]  # a digest of the work that each score is for
    unanswered: set[str]  # answer cells
    points: dict[str, float]  # what each score is out of


def score_notebook(work: Repair, run: Run | None) -> GradedNotebook:
    """Score a repaired notebook. Without a `run` there was no file, and everything scores 0."""
    scores: dict[str, float | None] = {}
    review, answers, points = {}, {}, {}
    for part in (part for part in work.master.parts if part.has_points):
        name = part.grade_id
        answers[name], scores[name] = _digest(work, part), 0.0
        points[name] = part.settings["points"]
        if run and part.is_test:
            scores[name] = run.scores[name]
            if why := _doubt(work, part, run):
                review[name] = why
        elif run and (part not in work.blank or _may_be_elsewhere(work, part)):
            scores[name] = None
    notebook, results = (run.notebook, run.results) if run else (work.notebook(), {})
    unanswered = {part.grade_id for part in work.blank}
    return GradedNotebook(notebook, scores, results, review, answers, unanswered, points)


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
    if why := _cut_short(work, test, run):
        return why
    is_unanswered = not result.answered if result else work.blank.issuperset(answers)
    if is_unanswered and any(map(is_text, _near(work, [*answers, test]))):
        return "the answer cell holds no answer, but there is text beside it"
    if test in work.redefined and not work.blank.intersection(answers):
        return "the answer is defined again in another cell, and the last definition lost points"
    return None


def _has_crashed(work: Repair, test: Part, run: Run) -> bool:
    """The kit's checks survive any answer, so an error is theirs, unless there was no answer."""
    return any(error.ename != "NameError" for error in _errors(work, work.find(test), run))


def _cut_short(work: Repair, test: Part, run: Run) -> str | None:
    """What kept an answer from being tried, though it may have run on the student's machine."""
    parts = [part for part in work.master.tested[test] if part not in work.blank]
    answers = [work.find(part) for part in parts]
    needed = frozenset().union(*(cell.names.reads for cell in answers))
    helpers = [cell for cell in work.cells if cell.is_students and cell.names.binds & needed]
    said = [error.evalue for cell in answers + helpers for error in _errors(work, cell, run)]
    for output in _outputs(work, work.find(test), run):  # of an import inside a function
        said += [output.get("evalue", ""), output.get("data", {}).get("text/plain", "")]
    if module := NO_MODULE.search("\n".join(map(str, said))):
        return f"the answer needs the module {module[1]}, which is not installed or handed in"
    missing = [e.evalue for e in _errors(work, work.find(test), run) if e.ename == "NameError"]
    for cell in answers:
        is_undefined = any(f"'{name}'" in text for name in cell.names.functions for text in missing)
        if is_undefined and (errors := _errors(work, cell, run)):
            return f"a line above the function stopped its cell ({errors[0].ename[:100]})"
    return None


def _errors(work: Repair, cell: Cell, run: Run) -> list[NotebookNode]:
    return [output for output in _outputs(work, cell, run) if output.output_type == "error"]


def _outputs(work: Repair, cell: Cell, run: Run) -> list[NotebookNode]:
    return run.notebook.cells[work.cells.index(cell)].get("outputs", [])


def _near(work: Repair, parts: list[Part]) -> list[Cell]:
    return [cell for part in parts for cell in beside(work.cells, work.find(part))]


def _digest(work: Repair, part: Part) -> str:
    """A task can be answered anywhere; any other score is for its answers and what is beside."""
    parts = work.master.tested.get(part, [part])
    cells = [*map(work.find, parts), *_near(work, parts)]
    if not part.is_test and not part.is_answer:
        cells = [cell for cell in work.cells if cell.is_students]
    return digest([(cell.source.split(), cell.attachments) for cell in cells])
