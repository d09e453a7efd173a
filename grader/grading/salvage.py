"""Work that a student typed into the instructor's cells, which are put back as they were."""

import ast

from grader.grading.assignment import Master, Part
from grader.grading.cells import Cell
from grader.names import Statement, names


def added_text(cell: Cell, part: Part) -> str:
    """What the student wrote above or below the instructor's text."""
    text = part.released.strip()
    return cell.source.replace(text, "", 1).strip() if text and text in cell.source else ""


def added_code(edited: list[Cell], cells: list[Cell], master: Master) -> dict[Cell, str]:
    """For each `edited` locked cell, the student's statements in it that their work needs.

    Imports always count. The rest count if one of them is an answer, or binds a name that the
    student's code reads; but none may bind again what another cell binds, unless it is an answer.
    """
    students = [cell.names for cell in cells if cell.is_students]
    taken = {name for found in students for name in found.binds}
    taken.update(*(part.binds for part in master.parts if part.is_locked))
    functions = {name for part, asked in master.asked.items() for name in asked & part.functions}
    own = {
        cell: [
            statement
            for statement in _new_statements(cell)
            if not statement.binds & taken
            or _is_import(statement)
            or (statement.is_definition and statement.binds <= functions)
        ]
        for cell in edited
    }
    wanted = {name for found in students for name in found.reads}.union(*master.asked.values())
    wanted.update(*(s.reads for new in own.values() for s in new if s.binds & wanted))
    return {cell: _needed(new, wanted) for cell, new in own.items()}


def _needed(statements: list[Statement], wanted: set[str]) -> str:
    is_work = any(s.binds & wanted and not _is_import(s) for s in statements)
    return "\n".join(ast.unparse(s.node) for s in statements if is_work or _is_import(s))


def _new_statements(cell: Cell) -> list[Statement]:
    assert cell.part
    released = {ast.dump(statement.node) for statement in names(cell.part.released).statements}
    return [s for s in names(cell.source).statements if ast.dump(s.node) not in released]


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)
