"""Which of a student's files is which of the assignment's notebooks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from math import inf
from pathlib import PurePosixPath

from grader.grading.assignment import Assignment, Master, squeeze
from grader.grading.cells import Cell, Unreadable, read_cells
from grader.grading.files import CHECKPOINTS, Submission
from grader.grading.repair import Repair, repair

RULE = "most answers, then the right name, then the highest copy number"

Notebooks = dict[str, list[Cell]]  # by path
Marks = dict[str, set[str]]  # what sets each of the assignment's notebooks apart from the others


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
    strays = {path: "it is not of this assignment" for path in guesses if not guesses[path]}
    found = {}
    for name, master in assignment.notebooks.items():
        sure = {path: cells for path, cells in read.items() if name in owners[path]}
        unsure = {path: read[path] for path in guesses if guesses[path] == name}
        found[name] = one = _choose(name, master, sure, unsure)
        for path, cause in (failed | strays).items():
            named = _named(path, marks)
            if CHECKPOINTS not in path and (named == [name] or not (named or one.path)):
                one.doubts.append(f"{path} was not graded: {cause}")
                one.is_unreadable |= path in failed and not one.path
    return found


def _read_notebooks(submission: Submission) -> tuple[Notebooks, dict[str, str]]:
    """The files that are notebooks, and the cause for each that is only named like one."""
    read = {}
    failed = dict(submission.skipped)
    for path, data in submission.files.items():
        if is_notebook(path) or (b"{" in data[:8] and b'"cell_type"' in data):
            try:
                read[path] = read_cells(data)
            except Unreadable as cause:
                failed[path] = str(cause)
    return read, {path: cause for path, cause in failed.items() if is_notebook(path)}


def _distinct_marks(assignment: Assignment) -> Marks:
    """For each notebook, the grade_ids, texts and answers' names that no other has."""
    marks = {}
    for name, master in assignment.notebooks.items():
        texts = {mark for part in master.parts for mark in (part.grade_id, part.key) if mark}
        marks[name] = texts.union(*master.asked.values())
    count = Counter(mark for own in marks.values() for mark in own)
    return {name: {mark for mark in own if count[mark] == 1} for name, own in marks.items()}


def _marks(cells: list[Cell]) -> set[str]:
    return {mark for cell in cells for mark in (cell.grade_id, squeeze(cell.source))}


def _identify(path: str, cells: list[Cell], marks: Marks) -> list[str]:
    """The notebooks that a file is. Its cells count for more than its name."""
    seen, named = _marks(cells), _named(path, marks)
    share = {name: len(own & seen) / max(len(own), 1) for name, own in marks.items()}
    by_cells = [name for name in marks if share[name] >= 0.4]
    if any(share[name] > 0 or not marks[name] for name in named):
        return list(dict.fromkeys(named + by_cells))
    return by_cells or named


def _guess(cells: list[Cell], marks: Marks) -> str | None:
    """The notebook that a file has most in common with, such as one retyped from nothing."""
    seen = _marks(cells).union(*(cell.names.binds for cell in cells))
    best = max(marks, key=lambda name: len(marks[name] & seen))
    return best if marks[best] & seen else None


def _named(path: str, marks: Marks) -> list[str]:
    """The notebook whose name is in the file's name, if there is one."""
    stem = PurePosixPath(path).name.lower().partition(".ipynb")[0]
    pattern = "(?<![a-z0-9]){}(?![a-z0-9])"
    names = [name for name in marks if re.search(pattern.format(re.escape(name.lower())), stem)]
    return sorted(names, key=len)[-1:]


def _choose(name: str, master: Master, sure: Notebooks, unsure: Notebooks) -> Found:
    """The best of the files that could be this notebook."""
    repairs = _contenders(master, sure, unsure)
    if not repairs:
        return Found(repair([], master))

    def rank(path: str) -> tuple:
        file = PurePosixPath(path).name
        numbers = [int(digits) for digits in re.findall(r"\d{1,9}", file)]
        return -len(repairs[path].blank), file == f"{name}.ipynb", numbers, -path.count("/"), path

    best = max(repairs, key=rank)
    found = Found(repairs[best], best)
    if rivals := [path for path in repairs if _work(repairs[path]) != _work(repairs[best])]:
        found.doubts.append(f"{best} was graded, not {' or '.join(rivals)} (the rule: {RULE})")
    if CHECKPOINTS in best:
        found.doubts.append(f"only Jupyter's checkpoint {best} could be graded")
    elif best != f"{name}.ipynb":
        found.repair.note(f"it was handed in as {best}")
    if not found.repair.is_recognised:
        found.doubts.append(f"{best} has none of this notebook's cells")
    return found


def _contenders(master: Master, sure: Notebooks, unsure: Notebooks) -> dict[str, Repair]:
    """A checkpoint is the last resort, and a guess must have more answers than any sure file."""
    files = sure | unsure
    paths = [path for path in files if CHECKPOINTS not in path] or list(files)
    repairs = {path: repair(files[path], master) for path in paths}
    fewest = min((len(repairs[path].blank) for path in paths if path in sure), default=inf)
    return {path: r for path, r in repairs.items() if path in sure or len(r.blank) < fewest}


def _work(repaired: Repair) -> list[str]:
    return [cell.source for cell in repaired.cells if cell.is_students and cell.source.strip()]
