"""The order in which cells run: the student's, changed only where a test would miss their work."""

import builtins
from collections.abc import Iterable

from grader.grading.answers import defines
from grader.grading.assignment import Master, Part
from grader.grading.cells import Cell

BUILT_IN = frozenset(dir(builtins))


def supply_names(cells: list[Cell]) -> bool:
    """Where making what is tested needs a name that only a later cell binds, move that cell up."""
    tested = _reached([n for cell in cells if _is_test(cell) for n in cell.names.reads], cells)
    moved: set[Cell] = set()
    position = 0
    while position < len(cells):
        supplier = _supplier(cells, position, tested)
        if supplier and supplier not in moved:
            moved.add(supplier)
            cells.remove(supplier)
            cells.insert(position, supplier)
        else:
            position += 1
    return bool(moved)


def _supplier(cells: list[Cell], position: int, tested: set[str]) -> Cell | None:
    cell = cells[position]
    values = (cell.names.binds & tested) - cell.names.functions  # a loop may go on to fill these
    making = [s for s in cell.names.statements if s.binds & tested or s.needs & values]
    needed = [name for statement in making for name in statement.needs]
    if _is_test(cell) or not needed:
        return None
    missing = _unbound(needed, cells[: position + 1])
    later = (other for other in cells[position + 1 :] if not _is_test(other))
    return next((other for other in later if _binds(other) & missing), None)


def redefinitions(cells: list[Cell], test: Cell, master: Master) -> list[Cell]:
    """Those of `cells` that were added, and define again what `test` tests.

    Other courses reuse short names for values, so there only a function's definition counts.
    """
    assert test.part
    is_ours = "judge" in test.part.cell.metadata.get("tags", [])
    asked: dict[Part, frozenset[str]] = {
        answer: (master.asked[answer] - master.reused)
        & (answer.binds if is_ours else answer.functions)
        & test.names.reads
        for answer in master.tested[test.part]
    }
    return [
        cell
        for cell in cells
        if not cell.part and any(defines(cell, asked[answer], answer) for answer in asked)
    ]


def delay_test(cells: list[Cell], test: Cell, master: Master) -> bool:
    """Move `test` below its answers, their last definitions, and the helpers that those call."""
    assert test.part
    answers = [cell for cell in cells if cell.part in master.tested[test.part]]
    start = cells.index(test)
    end = max(map(cells.index, [test, *answers, *redefinitions(cells[start:], test, master)]))
    missing = _unbound(test.names.reads, cells[: end + 1])
    for position in range(end + 1, len(cells)):
        if _binds(cells[position]) & missing:
            end = position
            missing = _unbound(test.names.reads, cells[: end + 1])
    cells.insert(end, cells.pop(start))
    return end != start


def _unbound(read: Iterable[str], cells: list[Cell]) -> set[str]:
    """The names that reading `read` leads to and that `cells` do not bind."""
    bound = BUILT_IN.union(*map(_binds, cells))
    return set() if "*" in bound else _reached(read, cells) - bound


def _reached(read: Iterable[str], cells: list[Cell]) -> set[str]:
    """`read`, and every name that the statements which bind those names read in turn."""
    sources: dict[str, set[str]] = {}
    for statement in (statement for cell in cells for statement in cell.names.statements):
        for name in statement.binds:
            sources.setdefault(name, set()).update(statement.reads)
    reached, waiting = set(), list(read)
    while waiting:
        reached.add(name := waiting.pop())
        waiting += sources.pop(name, ())
    return reached


def _binds(cell: Cell) -> frozenset[str]:
    return frozenset() if cell.is_blank else cell.names.binds


def _is_test(cell: Cell) -> bool:
    return cell.part is not None and cell.part.is_test
