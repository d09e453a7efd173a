"""Reads a formula in J, L and T, such as `O(L log J)`, and works out its value."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from coursekit.proofs.limits import Unreadable
from coursekit.proofs.spelling import outside_brackets, tidy
from coursekit.proofs.syntax import Node, parse_with

MAX_LENGTH = 300
GRAMMAR = r"""
?atom: number | letter | group | call | "frac" group group -> div
call: FUNCTION atom | FUNCTION "(" expr "," expr ("," expr)? ")"
FUNCTION: /@[A-Za-z]+/
"""
FUNCTIONS: dict[str, Callable[..., float]] = {
    "O": lambda x: x,
    "min": lambda *xs: min(xs),
    "max": lambda *xs: max(xs),
    "log": math.log2,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
}
SPELLINGS = {
    **{name.lower(): f"@{name}" for name in FUNCTIONS},
    **{letter: letter for letter in ("j", "l", "t", "frac")},
    **dict.fromkeys(["theta", "bigo", "order"], "@O"),
    **dict.fromkeys(["ln", "lg"], "@log"),
    **dict.fromkeys(["x", "times"], "*"),
    "minimum": "@min",
    "maximum": "@max",
}
NAME = "|".join(sorted(SPELLINGS, key=len, reverse=True))
REWRITES = [
    (r"\b(?:mathcal|operatorname|mathbf)\b ?\{?([a-z]+)\}?", r"\1"),
    (r"\b(?:np|math|sympy)\.|\bbig[ -]?(?=o|theta)", ""),
    (r"(?<![\w.])0(?=\()", "o"),
    (r"log_?\{?(?:2|10)\}?(?= ?[(jlt])", "log"),
    (r"(min|max) ?\([(\[{]([^()]*)[)\]}]\)", r"\1(\2)"),
    (r"(?<=\))[ ,;:(-]+(?:linear|constant|which|i\.e)\b.*", ""),
    (r"\blinear(?: time)? in\b", "o"),
    (r"(?:the )?(?:min(?:imum)?|smaller|lesser) of (.+) (?:and|or) (.+)", r"min(\1, \2)"),
]
LEAD_WORDS = "it's|it|is|the|at most|up to|about|time|complexity|costs?|takes|answer|nnz"
TAIL_WORDS = "time|operations?|steps?|per|each|a|for|update|non-?zeros?|entries|elements|weights"
PADDING = re.compile(
    rf"^(?:(?:{LEAD_WORDS})\b[ :]*|[≤<] ?)*"
    rf"|(?:[ ,]+(?:{TAIL_WORDS})\b)*(?:[ ,.;:(-]+(?:because|since|where)\b.*)?[ .]*$"
)
OPERATORS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": math.pow,
}


@lru_cache(maxsize=64)
def read(text: str) -> Node:
    """The tree of a formula. Raises ValueError, with what to type, if it cannot be read."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"A formula may have at most {MAX_LENGTH} characters.")
    text = PADDING.sub("", tidy(text))
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    text = text[outside_brackets(text).rfind("=") + 1 :]  # `O(J + L) = O(J)` ends in its answer
    if not text.strip() or "@" in text:
        raise Unreadable("This is not a formula in J, L and T.")
    return parse_with(GRAMMAR, re.sub("[a-z]+", _spell, text))


def _spell(word: re.Match[str]) -> str:
    names = re.findall(NAME, word[0])
    if "".join(names) != word[0]:
        raise Unreadable(
            f"`{word[0]}` is not a name here. Use J, L, T, numbers, min, max, log, sqrt and O(...)."
        )
    return "".join(f" {SPELLINGS[name]} " for name in names)


def has_big_o(text: str) -> bool:
    """Whether any part of a formula is given only up to a constant factor."""

    def within(node: Node) -> bool:
        return node[:2] == ("call", "O") or any(within(n) for n in node if isinstance(n, tuple))

    return within(read(text))


def evaluate(text: str, **values: float) -> float:
    """The value of a formula, with O(x) taken as x. It is nan where the formula has none.

    >>> evaluate("O(TL + log J)", J=8, L=2, T=5)
    13.0
    """
    node = read(text)
    try:
        return float(_value(node, {name.lower(): float(value) for name, value in values.items()}))
    except OverflowError:
        return math.inf
    except (ArithmeticError, ValueError, TypeError, KeyError):
        return math.nan


def _value(node: Node, values: Mapping[str, float]) -> float:
    match node:
        case ("number", digits):
            return float(digits)
        case ("letter", letter):
            return values[letter]
        case ("group", inner):
            return _value(inner, values)
        case ("neg", inner):
            return -_value(inner, values)
        case ("call", name, *arguments):
            return float(FUNCTIONS[name](*(_value(argument, values) for argument in arguments)))
        case _:
            return OPERATORS[node[0]](_value(node[1], values), _value(node[2], values))
