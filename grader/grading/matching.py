"""Which of the instructor's cells each cell of a student's notebook is."""

from bisect import bisect_left

from rapidfuzz import fuzz

from grader.grading.assignment import Master, Part, squeeze
from grader.grading.cells import Cell

SIMILAR = 80  # per cent: an edited or reworded text cell is still the same cell


def match(cells: list[Cell], master: Master) -> None:
    """Set each cell's `part`, on the best evidence: its grade_id, its text, or its cell id."""
    by_grade_id = {part.grade_id: part for part in master.parts if part.grade_id}
    for cell in cells:
        cell.part = by_grade_id.get(cell.grade_id)
    _match_text(cells, master)
    by_id = {part.cell.get("id"): part for part in _unmatched(cells, master)}
    for cell in cells:
        if not cell.part and not cell.grade_id and not cell.id.isdigit():  # 0, 1, 2 are positions
            cell.part = by_id.get(cell.id)
    _match_similar(cells, master)


def in_order(cells: list[Cell]) -> list[Cell]:
    """The longest run of matched cells that stand in the instructor's order."""
    ends: list[int] = []
    runs: list[list[Cell]] = [[]]
    for cell in cells:
        if cell.part:
            length = bisect_left(ends, cell.part.index)
            ends[length : length + 1] = [cell.part.index]
            runs[length + 1 : length + 2] = [[*runs[length], cell]]
    return runs[-1]


def _unmatched(cells: list[Cell], master: Master) -> list[Part]:
    found = {cell.part for cell in cells}
    return [part for part in master.parts if part not in found]


def _match_text(cells: list[Cell], master: Master) -> None:
    """Among cells with the same text, such as two blank answers, the neighbours decide."""
    by_text: dict[str, list[Part]] = {}
    for part in _unmatched(cells, master):
        by_text.setdefault(part.key, []).append(part)
    stubs = {part.key for part in master.asked}
    previous = -1
    for position, cell in enumerate(cells):
        key = squeeze(cell.source)
        if not cell.part and key and (same := by_text.get(key)):
            cell.part = next((part for part in same if part.index > previous), same[0])
            same.remove(cell.part)
        elif not cell.part and key in stubs:
            cells[position] = Cell(
                "code", ""
            )  # a spare copy of a blank answer must not undo the real one
        previous = cell.part.index if cell.part else previous


def _match_similar(cells: list[Cell], master: Master) -> None:
    for part in _unmatched(cells, master):
        if part.is_code or part.is_answer or not part.key:
            continue
        for cell in (cell for cell in cells if not cell.part and cell.kind != "code"):
            key = squeeze(cell.source)
            if key.startswith(part.key) or fuzz.ratio(key, part.key, score_cutoff=SIMILAR):
                cell.part = part
                break
