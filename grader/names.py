"""The global names that a cell's code binds and reads, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

MAX_LENGTH = 200_000  # characters; a longer cell runs, but is not looked into
TIMING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")  # their bodies run as ordinary code
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
SCOPES = (*DEFINITIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Statement:
    """One top-level statement."""

    node: ast.stmt
    binds: frozenset[str]
    reads: frozenset[str]  # now, or when a function that it defines is called

    @property
    def is_definition(self) -> bool:
        """Is it a `def`, a `class` or a named `lambda`?"""
        return isinstance(getattr(self.node, "value", self.node), DEFINITIONS)

    @property
    def needs(self) -> frozenset[str]:
        """The names that it reads as it runs. Of a definition, only the head runs.

        >>> sorted(names("@d\\ndef f(x: A = a) -> B: return g(x)").statements[0].needs)
        ['A', 'B', 'a', 'd']
        """
        node = getattr(self.node, "value", self.node)
        if not isinstance(node, DEFINITIONS):
            return self.reads
        body = node.body if isinstance(node.body, list) else [node.body]
        head = [child for child in ast.iter_child_nodes(node) if child not in body]
        return frozenset().union(*map(_read, head))


@dataclass(frozen=True)
class Names:
    """A whole cell. Code that does not compile has no statements."""

    compiles: bool = False
    statements: tuple[Statement, ...] = ()
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()  # the names that its definitions bind


@lru_cache(maxsize=512)
def names(source: str) -> Names:
    """What `source` binds and reads. A star import binds the name `*`.

    >>> found = names("%matplotlib inline\\ndef f(x): return g(x)")
    >>> sorted(found.binds), sorted(found.reads - {"get_ipython"})
    (['f'], ['g'])
    """
    if len(source) > MAX_LENGTH:
        return Names()
    try:
        statements = tuple(_statement(node) for node in _parse(source).body)
    except Exception:  # IPython's transformers, too, raise what they like on broken code
        return Names()
    return Names(
        compiles=True,
        statements=statements,
        binds=frozenset().union(*(s.binds for s in statements)),
        reads=frozenset().union(*(s.reads for s in statements)),
        functions=frozenset().union(*(s.binds for s in statements if s.is_definition)),
    )


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
        except SyntaxError:
            tree = ast.parse(TransformerManager().transform_cell(TIMING_MAGIC.sub("", source)))
        compile(tree, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)  # finds a stray `return`
    return tree


def _statement(node: ast.stmt) -> Statement:
    return Statement(node, frozenset(_bound(node)), frozenset(_read(node)))


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that `node` binds in the scope where it stands."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            yield name
        case ast.alias():
            yield (node.asname or node.name).partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case _ if not isinstance(node, SCOPES):
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


def _read(node: ast.AST) -> set[str]:
    """The names that `node` takes from the scope where it stands."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    children = list(ast.iter_child_nodes(node))
    read = set().union(*map(_read, children))
    if isinstance(node, SCOPES):
        read.difference_update(*map(_bound, children))
    if isinstance(node, FUNCTIONS):  # in `def f(eta=eta)`, the default is read outside
        read |= _read(node.args)
    return read
