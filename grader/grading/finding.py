"""Which of a student's files is which of the assignment's notebooks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.grading.assignment import Assignment, Master, squeeze
from grader.grading.cells import Cell, Unreadable, read_cells
from grader.grading.files import CHECKPOINTS, Submission
from grader.grading.repair import Repair, repair

RULE = "most answers, then the right name, then the highest copy number"


@dataclass
class Found:
    """One notebook of a submission: its file and repair, or why there is none."""

    repair: Repair
    path: str | None = None
    doubts: list[str] = field(default_factory=list)  # for a person to settle
    is_unreadable: bool = False


def is_notebook(path: str) -> bool:
    """Is it named like one? Browsers and mail programs add `.json` or `.txt`."""
    return ".ipynb" in PurePosixPath(path).name.lower()


def find_notebooks(assignment: Assignment, submission: Submission) -> dict[str, Found]:
    """Each of the assignment's notebooks, as far as the student handed it in."""
    read, failed = _read_notebooks(submission)
    marks = _distinct_marks(assignment)
    owners = {path: _identify(path, cells, marks) for path, cells in read.items()}
    guesses = {path: _guess(cells, marks) for path, cells in read.items() if not owners[path]}
    strays = {path: "it is no notebook of this assignment" for path in guesses if not guesses[path]}
    found = {}
    for name, master in assignment.notebooks.items():
        candidates = {path: cells for path, cells in read.items() if name in owners[path]}
        candidates = candidates or {path: read[path] for path in guesses if guesses[path] == name}
        others = [other for other in marks if other != name]
        suspects = {
            path: cause
            for path, cause in (failed if candidates else failed | strays).items()
            if CHECKPOINTS not in path
            and (_is_named(path, name) or not (candidates or _names_any(path, others)))
        }
        found[name] = _choose(name, master, candidates)
        found[name].doubts += [f"{path} was not graded: {why}" for path, why in suspects.items()]
        found[name].is_unreadable = not candidates and bool(suspects.keys() & failed.keys())
    return found


def _read_notebooks(submission: Submission) -> tuple[dict[str, list[Cell]], dict[str, str]]:
    """The files that are notebooks, and the cause for each that only looks like one."""
    read = {}
    failed = {path: cause for path, cause in submission.skipped.items() if is_notebook(path)}
    for path, data in submission.files.items():
        if is_notebook(path) or (b"{" in data[:8] and b'"cell_type"' in data):
            try:
                read[path] = read_cells(data)
            except Unreadable as cause:
                failed |= {path: str(cause)} if is_notebook(path) else {}
    return read, failed


def _distinct_marks(assignment: Assignment) -> dict[str, set[str]]:
    """For each notebook, the grade_ids, texts and answers' names that no other has."""
    marks = {
        name: {mark for part in master.parts for mark in (part.grade_id, part.key) if mark}.union(
            *master.asked.values()
        )
        for name, master in assignment.notebooks.items()
    }
    count = Counter(mark for own in marks.values() for mark in own)
    return {name: {mark for mark in own if count[mark] == 1} for name, own in marks.items()}


def _identify(path: str, cells: list[Cell], marks: dict[str, set[str]]) -> list[str]:
    """The notebooks that a file is. Its cells count for more than its name."""
    seen = _marks(cells)
    share = {name: len(own & seen) / max(len(own), 1) for name, own in marks.items()}
    if mostly := [name for name in marks if share[name] >= 0.5]:
        return mostly + [name for name in marks if _is_exact(path, name) and not marks[name]]
    return sorted((name for name in marks if _is_named(path, name)), key=len)[-1:]


def _guess(cells: list[Cell], marks: dict[str, set[str]]) -> str | None:
    """The notebook that a file has most in common with, such as one retyped from nothing."""
    seen = _marks(cells).union(*(cell.names.binds for cell in cells))
    best = max(marks, key=lambda name: len(marks[name] & seen))
    return best if marks[best] & seen else None


def _marks(cells: list[Cell]) -> set[str]:
    return {mark for cell in cells for mark in (cell.grade_id, squeeze(cell.source))}


def _choose(name: str, master: Master, candidates: dict[str, list[Cell]]) -> Found:
    """The best of the files that could be this notebook. A checkpoint is the last resort."""
    saved = {path: cells for path, cells in candidates.items() if CHECKPOINTS not in path}
    repairs = {path: repair(cells, master) for path, cells in (saved or candidates).items()}
    if not repairs:
        return Found(repair([], master))

    def rank(path: str) -> tuple:
        numbers = [int(digits) for digits in re.findall(r"\d{1,9}", PurePosixPath(path).name)]
        return -len(repairs[path].blank), _is_exact(path, name), numbers, -path.count("/"), path

    best = max(repairs, key=rank)
    found = Found(repairs[best], best)
    if rivals := [path for path in repairs if _work(repairs[path]) != _work(repairs[best])]:
        found.doubts.append(f"{best} was graded, not {' or '.join(rivals)} (the rule: {RULE})")
    if not saved:
        found.doubts.append(f"only Jupyter's checkpoint {best} could be graded")
    elif best != f"{name}.ipynb":
        found.repair.note(f"it was handed in as {best}")
    return found


def _work(repaired: Repair) -> list[str]:
    return [cell.source for cell in repaired.cells if cell.is_students and cell.source.strip()]


def _is_exact(path: str, name: str) -> bool:
    return PurePosixPath(path).name == f"{name}.ipynb"


def _is_named(path: str, name: str) -> bool:
    stem = PurePosixPath(path).name.lower().partition(".ipynb")[0]
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(name.lower())}(?![a-z0-9])", stem))


def _names_any(path: str, names: list[str]) -> bool:
    return any(_is_named(path, name) for name in names)
