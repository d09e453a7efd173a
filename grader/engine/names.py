"""Which global names a cell reads and binds, and so which illustrations can be skipped."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from grader.engine.steps import Step

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
LONGEST_ANALYSED = 100_000  # characters; every word of a longer cell counts as a name
REFLECTIVE = {"get_ipython", "eval", "exec", "globals", "locals", "vars"}
UPDATED = re.compile(r"\b(\w+)\s*[-+*/%@&|^<>]+=|\bdel\s+(\w+)")  # reads that symtable misses


@dataclass(frozen=True)
class Names:
    """The global names of one cell."""

    binds: frozenset[str]
    reads: frozenset[str]  # while it runs
    defers: frozenset[str]  # whenever its functions are called


@lru_cache(maxsize=512)
def as_python(source: str) -> str:
    """`source` with its magics spelled out as calls."""
    return TransformerManager().transform_cell(source)


@lru_cache(maxsize=512)
def names_of(source: str) -> Names:
    """Where the syntax does not tell, as with magics, every word counts."""
    table = _symbols(source)
    if table is None or any(REFLECTIVE & set(s.get_identifiers()) for s in _scopes(table)):
        words = frozenset(re.findall(r"\w+", source))
        return Names(words, words, words)
    top = table.get_symbols()
    inner = [s for scope in list(_scopes(table))[1:] for s in scope.get_symbols() if s.is_global()]
    updated = {name for pair in UPDATED.findall(source) for name in pair}
    return Names(
        binds=frozenset(s.get_name() for s in top + inner if s.is_assigned() or s.is_imported()),
        reads=frozenset(
            s.get_name()
            for s in top
            if s.is_referenced() or (s.is_assigned() and s.get_name() in updated)
        ),
        defers=frozenset(s.get_name() for s in inner),
    )


def _symbols(source: str) -> symtable.SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            short = len(source) <= LONGEST_ANALYSED
            return symtable.symtable(source, "<cell>", "exec") if short else None
    except UNPARSABLE:
        return None


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    scopes = [table]
    while scopes:
        yield (scope := scopes.pop())
        scopes += scope.get_children()


def needed(steps: list[Step]) -> list[Step]:
    """`steps` without the illustrations whose names no running cell reads."""
    skipped = {step for step in steps if step.illustration and "import *" not in step.source}
    readers = [step for step in steps if step not in skipped]
    while readers and skipped:
        reader = readers.pop()
        wanted = {step for step in skipped if _depends(reader, step)}
        skipped -= wanted
        readers += wanted
    return [step for step in steps if step not in skipped]


def _depends(reader: Step, binder: Step) -> bool:
    names, bound = names_of(reader.source), names_of(binder.source).binds
    return bool(bound & names.defers or (binder.index < reader.index and bound & names.reads))


@lru_cache(maxsize=512)
def statements(source: str) -> list[ast.stmt]:
    """The top-level statements of one of the instructor's cells; none if it does not parse."""
    try:
        return ast.parse(as_python(source)).body
    except UNPARSABLE:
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


@lru_cache(maxsize=512)
def test_code(step: Step) -> str:
    """A test cell as plain Python; a judge cell loses its visible `check.…(…)` statements."""
    kept = [node for node in statements(step.source) if not _is_visible_check(node)]
    if step.judged and len(kept) < len(statements(step.source)):
        return "\n".join(map(ast.unparse, kept)) or "raise NameError('This cell has no test.')"
    return as_python(step.source)


def _is_visible_check(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("check")))):
            return True
    return False
