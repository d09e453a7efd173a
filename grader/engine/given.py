"""The instructor's cells as Python: what they define and import, and the code of a test."""

import ast
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from grader.engine.steps import Step


@lru_cache(maxsize=512)
def as_python(source: str) -> str:
    """`source` with its magics spelled out as calls."""
    return TransformerManager().transform_cell(source)


@lru_cache(maxsize=512)
def statements(source: str) -> list[ast.stmt]:
    """The top-level statements of one of the instructor's cells; none if it does not parse."""
    try:
        return ast.parse(as_python(source)).body
    except (SyntaxError, ValueError):
        return []


def definitions(source: str) -> set[str]:
    """The functions and classes that one of the instructor's cells defines."""
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    return {node.name for node in statements(source) if isinstance(node, kinds)}


@lru_cache(maxsize=512)
def imports(source: str) -> dict[str, str]:
    """For each name that one of the instructor's cells imports, the statement that does it."""
    return {
        alias.asname or alias.name.partition(".")[0]: ast.unparse(node)
        for node in statements(source)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def code_of_test(step: Step) -> str:
    """A test cell as plain Python; a judge cell loses its visible `check.…(…)` statements."""
    return _without_checks(step.source) if step.judged else as_python(step.source)


@lru_cache(maxsize=512)
def _without_checks(source: str) -> str:
    kept = [node for node in statements(source) if not _is_visible_check(node)]
    if len(kept) < len(statements(source)):
        return "\n".join(map(ast.unparse, kept)) or "raise NameError('This cell has no test.')"
    return as_python(source)


def _is_visible_check(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("check")))):
            return True
    return False
