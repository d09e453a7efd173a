"""Finding the answer to each question, wherever and however the student typed it."""

import re
from itertools import takewhile

from grader.grading.assignment import Master, Part
from grader.grading.cells import Cell
from grader.names import names

FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
MAX_PIECES = 6  # of one cell that was split in the middle of a statement


def rejoin(cells: list[Cell]) -> list[Cell]:
    """Join neighbouring code cells that compile only together."""
    joined: list[Cell] = []
    position = 0
    while position < len(cells):
        pieces = _pieces(cells[position : position + MAX_PIECES])
        position += len(pieces)
        if len(pieces) > 1:
            part = next((piece.part for piece in pieces if piece.part), None)
            pieces = [Cell("code", "\n".join(piece.source for piece in pieces), part=part)]
        joined += pieces
    return joined


def _pieces(cells: list[Cell]) -> list[Cell]:
    """The first cell, and those after it that are the rest of it."""
    run = list(takewhile(lambda c: c.kind == "code" and not (c.part and c.part.is_locked), cells))
    indented = [cell.source.lstrip("\n")[:1].isspace() for cell in run] + [False]
    for count in range(2, len(run) + 1):
        pieces = run[:count]
        if len({piece.part for piece in pieces} - {None}) > 1:
            break
        if pieces[0].names.compiles and not indented[1]:
            break
        if indented[count] or all(piece.names.compiles for piece in pieces):
            continue
        if names("\n".join(piece.source for piece in pieces)).compiles:
            return pieces
    return cells[:1]


def choose_copy(cells: list[Cell], part: Part, master: Master) -> None:
    """Leave at most one cell as the answer `part`. Other copies with work in them still run."""
    copies = [cell for cell in cells if cell.part is part]
    filled = [cell for cell in copies if not cell.is_blank]
    for blank in [cell for cell in copies if cell.is_blank][0 if filled else 1 :]:
        cells.remove(blank)
    for cell in filled:
        cell.part = None
    if part.is_code:
        code = [cell for cell in filled if cell.kind == "code"]
        code = code or [cell for cell in filled[-1:] if _make_code(cell)]
        defining = [cell for cell in code if cell.names.binds & master.asked[part]]
        if code:
            (defining or code)[-1].part = part
        elif filled:  # text that is no code stays as text, beside a blank answer
            cells.insert(cells.index(filled[0]), Cell.of(part))
    elif filled:
        _make_prose(cells, filled, part)


def adopt(cells: list[Cell], blank: Cell, master: Master, was_missing: bool) -> bool:
    """Put in place of a `blank` answer the cells where the student answered instead, if any."""
    part = blank.part
    assert part
    near = beside(cells, blank)
    if not part.is_code:
        if texts := [cell for cell in near if is_text(cell)]:
            _make_prose(cells, texts, part)
            cells.remove(blank)
        return bool(texts)
    found = _definitions(cells, part, master, near)
    if not found and was_missing:  # whatever stands in its place, such as code that is broken
        others = frozenset().union(*master.asked.values())
        found = [cell for cell in near if cell.kind == "code" and not cell.names.binds & others][:1]
    if not found:
        return False
    position = min(cells.index(blank), cells.index(found[0]))
    cells.remove(blank)
    if found[-1].part is None:
        found[-1].part, blank.part = part, None
    if blank.part or blank.names.binds - found[-1].names.binds:
        cells.insert(position, blank)  # what else the stub gave runs first
    return True


def _definitions(cells: list[Cell], part: Part, master: Master, near: list[Cell]) -> list[Cell]:
    """The student's cells that give what `part` asks for, on the best evidence that there is."""
    asked = master.asked[part]
    unique = asked - master.reused
    own = [cell for cell in cells if cell.is_students]
    return (
        [cell for cell in near if defines(cell, asked, part)]
        or [cell for cell in own if defines(cell, unique, part)]
        or [c for c in near if names(FENCE.sub("", c.source)).binds & asked and _make_code(c)]
        or [cell for cell in own if cell.names.binds & unique]
    )


def defines(cell: Cell, asked: frozenset[str], part: Part) -> bool:
    """Does `cell` define one of these names? `f = f(x)` and `for f in ...` are no definitions."""
    return any(
        statement.is_definition if name in part.functions else name not in statement.reads
        for statement in cell.names.statements
        for name in statement.binds & asked
        if not hasattr(statement.node, "iter")
    )


def beside(cells: list[Cell], cell: Cell) -> list[Cell]:
    """The added cells, with something in them, just above and below `cell`."""
    position = cells.index(cell)
    above = list(takewhile(lambda other: not other.part, reversed(cells[:position])))
    below = takewhile(lambda other: not other.part, cells[position + 1 :])
    return [other for other in (*reversed(above), *below) if other.source.strip()]


def is_text(cell: Cell) -> bool:
    """Is it prose? A code cell is when it holds only comments, or is no Python."""
    return cell.kind != "code" or not cell.names.statements


def _make_code(cell: Cell) -> bool:
    """Turn a text cell into a code cell, if its text is code."""
    source = FENCE.sub("", cell.source)
    if compiles := bool(names(source).statements):
        cell.kind, cell.source = "code", source
    return compiles


def _make_prose(cells: list[Cell], texts: list[Cell], part: Part) -> None:
    """Make one answer of `texts`, so that the marker reads them all."""
    source = "\n\n".join(dict.fromkeys(text.source for text in texts))
    attachments = {name: data for text in texts for name, data in text.attachments.items()}
    cells[cells.index(texts[0])] = Cell(part.cell.cell_type, source, attachments, part=part)
    for text in texts[1:]:
        cells.remove(text)
