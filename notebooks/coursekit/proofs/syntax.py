"""The grammar of expressions. Text becomes nested tuples, and is never evaluated as Python."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from coursekit.proofs.limits import MAX_DIGITS, MAX_NESTING, MAX_TOKENS, Unreadable
from coursekit.proofs.spelling import tidy, vocabulary
from coursekit.proofs.theory import Theory

Node = tuple[Any, ...]  # ("add", left, right), ("term", "theta", index), ("letter", "t"), ...

ARITHMETIC = r"""
?expr: product | expr "+" product -> add | expr "-" product -> sub
?product: signed | product "*" signed -> mul | product "/" signed -> div | product power -> mul
?signed: power | "-" signed -> neg | "+" signed
?power: atom | atom "^" exponent -> pow
?exponent: power | "-" exponent -> neg
group: "(" expr ")"
number: /\d+(\.\d+)?|\.\d+/
letter: /[a-z]'?/
%ignore " "
"""
GRAMMAR = r"""
%extend expr: expr "+" ".." "+" product -> dots
?atom: script | term | sum | PARAMETER -> parameter | SIDE -> side | "frac" group group -> div
?script: number | letter | group
term: SEQUENCE "_"? script | SEQUENCE "^" group
sum: "sum" "(" expr "," range ")"
   | "sum" "(" expr "," "(" expr "," expr "," expr ")" ")"  -> sum_of_four
   | "sum" "(" expr "," expr "," expr "," expr ")"          -> sum_of_four
   | "sum" "(" expr "," expr ("," | "..") expr ")"          -> sum_unnamed
   | "sum" "(" SEQUENCE "(" expr ".." expr ")" ")"          -> sum_of_slice
   | "sum" "(" range "," expr ")"                           -> sum_range_first
   | "sum" "_"? "(" range ")" product                       -> sum_range_first
   | "sum" "_"? scripts product                             -> sum_range_first
range: letter "=" expr (".." | ",") expr
     | letter "=" "(" expr ".." expr ")"
     | letter "=" "range" "(" expr "," expr ")"             -> python_range
scripts: "(" letter "=" expr ")" "^" script                 -> range
SEQUENCE: /@[A-Za-z]+/
PARAMETER: /\$[A-Za-z]+/
SIDE: /%[lr]hs/
"""
BRACKETS = str.maketrans("[]{}", "()()")
SUM_EXAMPLE = "Write a sum like this: `sum(g(k), k=1..t)`."


@v_args(inline=True)
class Tuples(Transformer):
    """Builds a node from each rule of the grammar."""

    def __default__(self, name: str, children: list[Any], meta: object) -> Node:
        parts = (c.lstrip("@$%") if isinstance(c, Token) else c for c in children)
        return (str(name), *parts)

    def term(self, name: str, index: Node) -> Node:
        return ("term", name[1:], ungrouped(index))

    def sum(self, body: Node, bounds: Node) -> Node:
        _, letter, low, high = bounds
        return ("sum", body, letter[1], ungrouped(low), ungrouped(high))

    def sum_range_first(self, bounds: Node, body: Node) -> Node:
        return self.sum(body, bounds)

    def sum_of_four(self, body: Node, letter: Node, low: Node, high: Node) -> Node:
        if letter[0] != "letter":
            raise Unreadable(SUM_EXAMPLE)
        return ("sum", body, letter[1], low, high)

    def sum_unnamed(self, body: Node, low: Node, high: Node) -> Node:
        return ("sum", body, min(letters(body) - letters(high), default="t"), low, high)

    def sum_of_slice(self, name: str, low: Node, high: Node) -> Node:
        return ("sum", ("term", name[1:], ("letter", "i")), "i", low, high)

    def python_range(self, letter: Node, low: Node, stop: Node) -> Node:
        one = ("number", "1")
        last = stop[1] if stop[0] == "add" and stop[2] == one else ("sub", stop, one)
        return ("range", letter, low, last)


def ungrouped(node: Node) -> Node:
    """The node without the parentheses around it."""
    return ungrouped(node[1]) if node[0] == "group" else node


def walk(node: Node) -> list[Node]:
    """The node and all below it, but for what is summed over."""
    below = node[3:] if node[0] == "sum" else node[1:]
    return [node, *(n for child in below if isinstance(child, tuple) for n in walk(child))]


def letters(node: Node) -> set[str]:
    """The letters that no sum binds."""
    found = {n[1] for n in walk(node) if n[0] == "letter"}
    return found.union(*(letters(n[1]) - {n[2]} for n in walk(node) if n[0] == "sum"))


@cache
def parser(grammar: str) -> Lark:
    """The parser of arithmetic on the atoms that `grammar` defines."""
    return Lark(ARITHMETIC + grammar, start="expr", parser="lalr", transformer=Tuples())


def parse_with(grammar: str, spelt: str) -> Node:
    """The tree of an expression whose names are already spelt as `grammar` expects."""
    spelt = spelt.translate(BRACKETS)
    _check_shape(spelt)
    try:
        return parser(grammar).parse(spelt)  # type: ignore[return-value]
    except UnexpectedInput as error:
        raise Unreadable(_advice(error, spelt)) from None


def parse(expression: str, theory: Theory) -> Node:
    """The tree of one side of a tidied equation."""
    return parse_with(GRAMMAR, vocabulary(theory).spell(expression).replace(":", ".."))


@cache
def equation(text: str, theory: Theory) -> tuple[Node, Node]:
    """The two sides of one of the theory's own equations."""
    left, right = re.split(r"=(?![^()]*\))", tidy(text), maxsplit=1)
    return parse(left, theory), parse(right, theory)


def _check_shape(spelt: str) -> None:
    depths = [0, *accumulate((c == "(") - (c == ")") for c in spelt)]
    if max(depths) > MAX_NESTING:
        raise Unreadable(f"Brackets may be nested at most {MAX_NESTING} deep.")
    if min(depths) < 0 or depths[-1]:
        raise Unreadable(f"A `{'(' if min(depths) < 0 else ')'}` is missing.")
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", spelt):
        raise Unreadable(f"A number may have at most {MAX_DIGITS} digits.")
    if len(re.findall(r"[A-Za-z]+|\d+|[^\s@$%]", spelt)) > MAX_TOKENS:
        raise Unreadable(f"An expression may have at most {MAX_TOKENS} symbols.")


def _advice(error: UnexpectedInput, spelt: str) -> str:
    """What to type in place of what the parser met."""
    if bare := re.search(r"@([A-Za-z]+)\b(?! *[_(^\w])", spelt):
        return f"`{bare[1]}` needs an index, as in `{bare[1]}(t-1)`."
    if isinstance(error, UnexpectedCharacters):
        return f"`{error.char}` has no meaning here. Use + - * / ^ and round brackets."
    if "sum" in spelt:
        return SUM_EXAMPLE
    met = getattr(error, "token", "")
    if not met:
        return "The expression stops early: something must follow the last sign."
    return f"`{met.lstrip('@$%')}` is out of place: look for a missing or doubled sign before it."
