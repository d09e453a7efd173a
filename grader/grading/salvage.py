"""Work that a student typed into one of the instructor's cells, which are put back as they were."""

import ast

from grader.grading.assignment import Master, Part
from grader.grading.cells import Cell
from grader.grading.names import Statement, names


def added_text(cell: Cell, part: Part) -> str:
    """What the student wrote above or below the instructor's text."""
    text = part.released.strip()
    return cell.source.replace(text, "", 1).strip() if text and text in cell.source else ""


def added_code(cell: Cell, part: Part, wanted: set[str]) -> str:
    """The student's own statements if they supply a `wanted` name; otherwise only the imports."""
    own = _own_statements(cell, part)
    if not any(statement.binds & wanted for statement in own):
        own = [s for s in own if isinstance(s.node, ast.Import | ast.ImportFrom)]
    return "\n".join(ast.unparse(statement.node) for statement in own)


def wanted_names(cells: list[Cell], master: Master) -> set[str]:
    """The answers, and whatever the student's code reads that no cell is left to bind."""
    students = [cell.names for cell in cells if cell.is_students]
    read = {name for found in students for name in found.reads}
    for cell in cells:
        if cell.part and cell.part.is_locked and cell.source != cell.part.released:
            read.update(*(statement.reads for statement in _own_statements(cell, cell.part)))
    bound = {name for found in students for name in found.binds}
    bound.update(*(part.binds for part in master.parts if part.is_locked))
    functions = [asked & part.functions for part, asked in master.asked.items()]
    return read.union(*master.asked.values()).difference(bound).union(*functions)


def _own_statements(cell: Cell, part: Part) -> list[Statement]:
    """Those that are new, and are no edit of a statement of the instructor's."""
    released = {ast.dump(statement.node) for statement in names(part.released).statements}
    return [
        statement
        for statement in names(cell.source).statements
        if ast.dump(statement.node) not in released and not _replaces(statement, part)
    ]


def _replaces(statement: Statement, part: Part) -> bool:
    if isinstance(statement.node, ast.Import | ast.ImportFrom):  # a name added to an import line
        return statement.binds <= part.binds
    return bool(statement.binds & part.binds)
