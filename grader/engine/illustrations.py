"""Which of the cells that only illustrate can be skipped: those whose names nothing reads."""

import ast
import re
from functools import lru_cache

from grader.engine.steps import Step
from grader.names import names

# In a cell with one of these, the syntax does not tell what is read.
INDIRECT = re.compile(r"\b(eval|exec|globals|locals|vars|get_ipython|global|del)\b|^\s*[%!]", re.M)
UPDATED = re.compile(r"\b(\w+)\s*[-+*/%@&|^<>]+=")
ALWAYS_BIND = (ast.Assign, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
DEFERRED = re.compile(r"\b(def|lambda)\b")


def needed(steps: list[Step]) -> list[Step]:
    """`steps` without the illustrations that no running cell depends on."""
    skipped = {step for step in steps if step.illustration and "*" not in names(step.source).binds}
    readers = [step for step in steps if step not in skipped]
    while readers and skipped:
        reader = readers.pop()
        wanted = {step for step in skipped if _depends(reader, step)}
        skipped -= wanted
        readers += wanted
    return [step for step in steps if step not in skipped]


def _depends(reader: Step, binder: Step) -> bool:
    now, later = _reads(reader.source)
    bound = names(binder.source).binds
    return bool(bound & later or (binder.index < reader.index and bound & now))


@lru_cache(maxsize=512)
def _reads(source: str) -> tuple[set[str], set[str]]:
    """The names that a cell may take from others as it runs, and when its functions are called."""
    found = names(source)
    if not found.compiles or INDIRECT.search(source):
        words = set(re.findall(r"\w+", source))
        return words, words
    now, later, own = set(UPDATED.findall(source)) & found.binds, set[str](), set[str]()
    lines = source.split("\n")
    for statement in found.statements:
        node = statement.node
        now |= statement.reads - own
        if DEFERRED.search("\n".join(lines[node.lineno - 1 : node.end_lineno])):
            later |= statement.reads
        if isinstance(node, ALWAYS_BIND):
            own |= statement.binds
    return now, later
