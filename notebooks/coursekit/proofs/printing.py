"""Writes expressions as MathML, which a browser typesets with no script, and as plain text."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from coursekit.proofs.atoms import ONE, Form
from coursekit.proofs.coefficients import Coefficient
from coursekit.proofs.syntax import Node, ungrouped

Symbols = Mapping[str, str]  # how names are typeset
SIGNS = {"add": "+", "sub": "−"}
THIN = '<mspace width="0.17em"></mspace>'
FONT = (
    "font-size:1.1em;"
    "font-family:'Latin Modern Math','STIX Two Math','Cambria Math','DejaVu Math TeX Gyre',math"
)
BAR = "border-top:0.08em solid;padding-top:0.12em"  # an accent is too faint in many fonts
UNIT: Node = ("number", "1")


def mathml(node: Node, symbols: Symbols) -> str:
    """The expression as it was read, as one MathML element."""

    def of(part: Node) -> str:
        return mathml(part, symbols)

    match node:
        case ("number", digits):
            return f"<mn>{escape(digits)}</mn>"
        case ("letter" | "parameter", name):
            return _name(symbols.get(name, name).replace("'", "′"))
        case ("side", name):
            return _name(name.upper())
        case ("term", name, index):
            return f"<msub>{_name(symbols.get(name, name))}{of(index)}</msub>"
        case ("group", ("div", *_) as fraction):
            return of(fraction)
        case ("group", inner):
            return _bracketed(of(inner))
        case ("neg", inner):
            return _row("<mo>−</mo>", of(inner))
        case ("add" | "sub" as op, a, b):
            return _row(of(a), f"<mo>{SIGNS[op]}</mo>", of(b))
        case ("dots", a, b):
            return _row(of(a), "<mo>+</mo><mo>⋯</mo><mo>+</mo>", of(b))
        case ("mul", a, b):
            return _row(of(a), "<mo>⋅</mo>" if _starts_with_a_number(b) else THIN, of(b))
        case ("div", ("sum", *_) as total, b):
            return _row(of(("div", UNIT, b)), THIN, of(total))
        case ("div", a, b):
            return f"<mfrac>{of(ungrouped(a))}{of(ungrouped(b))}</mfrac>"
        case ("pow", a, b):
            base = _bracketed(of(a[1])) if a[0] == "group" else of(a)
            return f"<msup>{base}{of(ungrouped(b))}</msup>"
        case ("sum", body, letter, low, high):
            start = _row(of(("letter", letter)), "<mo>=</mo>", of(low))
            summed = ("group", body) if body[0] in SIGNS else body
            return _row(f"<munderover><mo>∑</mo>{start}{of(high)}</munderover>", of(summed))
        case _:
            _, name, *arguments = node
            listed = "<mo>,</mo>".join(of(ungrouped(argument)) for argument in arguments)
            return _row(_name(symbols.get(name, name)), _bracketed(listed))


def math(*parts: str) -> str:
    """MathML elements as one formula in the line."""
    return f'<math displaystyle="true" style="{FONT}">{_row(*parts)}</math>'


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _name(name: str) -> str:
    if name.endswith("\u0304"):
        return f'<mrow style="{BAR}">{_name(name[:-1])}</mrow>'
    return f"<mi>{escape(name)}</mi>"


def _bracketed(inside: str) -> str:
    tall = "true" if "<mfrac>" in inside or "<munderover>" in inside else "false"
    return _row(f'<mo stretchy="{tall}">(</mo>', inside, f'<mo stretchy="{tall}">)</mo>')


def _starts_with_a_number(node: Node) -> bool:
    if node[0] == "pow":
        return _starts_with_a_number(node[1])
    return node[0] in ("number", "neg") or (node[0] == "group" and node[1][0] == "div")


def plain(node: Node) -> str:
    """The expression in the language of proofs."""
    match node:
        case ("number" | "letter" | "parameter" | "side", name):
            return str(name)
        case ("term", name, index):
            return f"{name}({plain(index).replace(' ', '')})"
        case ("group", inner):
            return f"({plain(inner)})"
        case ("neg", inner):
            return f"-{plain(inner)}"
        case ("sum", body, letter, low, high):
            return f"sum({plain(body)}, {letter}={plain(low)}..{plain(high).replace(' ', '')})"
        case ("call", name, *arguments):
            return f"{name}({', '.join(plain(ungrouped(argument)) for argument in arguments)})"
        case _:
            signs = {"add": " + ", "sub": " - ", "mul": "*", "div": "/", "pow": "^"}
            return plain(node[1]) + signs.get(node[0], " + ... + ") + plain(node[2])


def form_node(form: Form) -> Node:
    """A form at numbered steps as an expression, such as g(1) + 2/3*g(2)."""
    return combination(
        (c, UNIT if atom == ONE else ("term", atom.name, ("number", str(atom.at))))
        for atom, c in sorted(form.items())
    )


def combination(terms: Iterable[tuple[Coefficient, Node]]) -> Node:
    """The sum of these multiples."""
    signed = []
    for c, node in terms:
        negative = c.numer.LC < 0
        factor = _polynomial(-c.numer if negative else c.numer)
        if c.denom != 1:
            below = _polynomial(c.denom)
            factor = ("div", factor, ("group", below) if below[0] == "mul" else below)
        signed.append((negative, _times(factor, node)))
    return _added(signed)


def _polynomial(polynomial: Any) -> Node:
    signed = []
    for powers, number in polynomial.terms():
        node: Node = ("number", str(abs(number)))
        for symbol, power in zip(polynomial.ring.symbols, powers, strict=True):
            name = ("parameter", str(symbol))
            if power:
                node = _times(node, name if power == 1 else ("pow", name, ("number", str(power))))
        signed.append((number < 0, node))
    return ("group", _added(signed)) if len(signed) > 1 else _added(signed)


def _times(a: Node, b: Node) -> Node:
    return b if a == UNIT else a if b == UNIT else ("mul", a, b)


def _added(signed: list[tuple[bool, Node]]) -> Node:
    if not signed:
        return ("number", "0")
    (negative, total), *rest = signed
    total = ("neg", total) if negative else total
    for negative, node in rest:
        total = ("sub" if negative else "add", total, node)
    return total
