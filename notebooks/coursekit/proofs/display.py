"""How marked proofs, theories and unrolled tables look: self-contained HTML, and plain text."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup, escape

from coursekit.proofs.credit import Credit
from coursekit.proofs.marks import FAULTS, Mark, MarkedProof, Status
from coursekit.proofs.printing import math, mathml, plain
from coursekit.proofs.reading import Kind
from coursekit.proofs.syntax import Node, equation
from coursekit.proofs.theory import Theory
from coursekit.proofs.unrolling import Unrolled

BLUE, ORANGE, GREY = "0,134,204", "213,94,0", "128,128,128"
SIGNS = {  # typeset, in plain text, and its colour
    Status.NOTE: ("", "", GREY),
    Status.HOLDS: ("✓", "ok", BLUE),
    Status.CARRIED: ("~", "~", GREY),
    Status.BEYOND: ("?", "?", GREY),
    Status.REASON: ("!", "!", ORANGE),
} | dict.fromkeys(FAULTS, ("✗", "NO", ORANGE))
OPENERS = {Kind.ASSUME: "assume", Kind.WANT: "want", Kind.IMPLIES: "⟹", Kind.IFF: "⟺"}
EQUALS = '<mo form="infix">=</mo>'
CERTIFICATE = (
    "Here is your whole step as one identity, for every t. Each name stands for that rule's left "
    "side minus its right, so each term is zero, and then so is the claim's difference:"
)


class Line(NamedTuple):
    """One row of a marked proof."""

    number: int
    sign: str
    tone: str
    heading: str
    left: Markup
    right: Markup
    source: str
    reason: str
    message: str


def summary(proof: MarkedProof) -> str:
    """The verdict in a sentence."""
    if proof.complete:
        reach = f"every t ≥ {proof.theory.first}"
        if proof.cases:
            reach = " and ".join(f"t = {case}" for case in proof.cases)
        settings = "".join(f", with {name} = {value}" for name, value in proof.settings.items())
        return f"every line follows, so the claim holds for {reach}{settings}."
    if not proof.gaps and {m.status for m in proof.marks} <= {
        Status.NOTE,
        Status.HOLDS,
        Status.REASON,
    }:
        return f"the steps follow, but not all the reasons fit. See line {proof.first_bad_line}."
    if proof.first_bad_line:
        return f"not a proof yet. Start at line {proof.first_bad_line}."
    return "the checker cannot judge all of this." if proof.review else "not finished yet."


def proof_html(
    proof: MarkedProof,
    title: str = "Proof",
    verdict: str = "",
    credit: Sequence[Credit] = (),
    notes: Sequence[str] | None = None,
    answered: bool = True,
) -> str:
    """The proof typeset, each line with its mark and the rule that carried it."""
    tone = BLUE if proof.complete else ORANGE if answered and proof.verdict == "faulty" else GREY
    return _macros().proof(
        title,
        verdict or summary(proof),
        tone,
        [_line(mark, proof.theory) for mark in proof.marks],
        remarks(proof) if notes is None else notes,
        credit,
    )


def proof_text(
    proof: MarkedProof,
    title: str = "Proof",
    verdict: str = "",
    credit: Sequence[Credit] = (),
    notes: Sequence[str] | None = None,
) -> str:
    """The same as plain text."""
    lines = [f"{title}: {verdict or summary(proof)}".replace("≥", ">=")]
    for mark in proof.marks:
        said = f"{mark.statement.line:>3} {SIGNS[mark.status][1]:<2}  {_plain_line(mark)}"
        lines.append(f"{said:<68}  {_reason(mark)}".rstrip())
        lines += [f"        ^ {mark.message}"] * bool(mark.message)
    lines += remarks(proof) if notes is None else notes
    scheme = ", ".join(f"{c.title}: {c.earned:g}/{c.possible:g}" for c in credit)
    return "\n".join(lines + [scheme] * bool(credit))


def remarks(proof: MarkedProof) -> list[str]:
    """What the marks on the lines leave unsaid."""
    if proof.refusal:
        return [proof.refusal]
    slipped = any(mark.status in FAULTS | {Status.BEYOND} for mark in proof.marks)
    gaps = [text for gap, text in proof.gaps.items() if not slipped or gap.startswith("missing")]
    return gaps + [proof.unchecked] * bool(proof.unchecked)


def _heading(mark: Mark) -> str:
    statement = mark.statement
    if statement.kind is Kind.BASE:
        return "Base case" + (f" t = {statement.value}" if statement.value is not None else "")
    directions = {0: " t − 1 → t", 1: " t → t + 1", None: ""}
    return f"Inductive step{directions[statement.value]}" if statement.kind is Kind.STEP else ""


def _reason(mark: Mark) -> str:
    if mark.statement.kind is Kind.ASSUME:
        return "hypothesis" * (mark.status is Status.HOLDS)
    if mark.status is Status.REASON:
        return ", ".join(sorted(mark.statement.reasons.rules))
    return ", ".join(mark.rules) or "algebra" * (mark.status is Status.HOLDS)


def _plain_line(mark: Mark) -> str:
    statement = mark.statement
    if not statement.sides:
        return _heading(mark).replace("−", "-").replace("→", "->") or statement.source
    opener = {Kind.LINK: "  =", Kind.IMPLIES: "=>", Kind.IFF: "<=>"}.get(statement.kind)
    opener = opener or OPENERS.get(statement.kind) or statement.label and f"{statement.label}:"
    return f"{opener} {' = '.join(map(plain, statement.sides))}".removeprefix(" " * (not opener))


def _line(mark: Mark, theory: Theory) -> Line:
    statement, (sign, _, tone) = mark.statement, SIGNS[mark.status]
    sides = [mathml(side, _symbols(theory)) for side in statement.sides]
    opener = OPENERS.get(statement.kind) or statement.label and f"{statement.label.upper()}:"
    left = Markup("<i>{}</i> ").format(opener) if opener and sides else Markup()
    if sides and statement.kind is not Kind.LINK:
        left += Markup(math(sides.pop(0)))
    right = Markup(math(*(EQUALS + side for side in sides)) if sides else "")
    source = "" if statement.sides else statement.source
    return Line(
        statement.line, sign, tone, _heading(mark), left, right, source, _reason(mark), mark.message
    )


def theory_html(theory: Theory) -> str:
    """The rules, each under the name that cites it, and the claim."""
    rows = [(f"[{rule.name}]", _equation(rule.equation, theory)) for rule in theory.rules]
    starts = [f"{s.name}({i}) = {v}" for s in theory.sequences for i, v in s.initial.items()]
    rows += [("free", _equation(start, theory)) for start in starts]
    claim = _equation(theory.claim, theory) + f" for every t ≥ {theory.first}"
    return _macros().theory([*rows, ("claim", claim)])


def unrolled_html(table: Unrolled) -> str:
    """Each expression beside its values."""
    rows = [
        (
            row.title,
            _typeset(row.node, table.theory),
            [
                (_typeset(value, table.theory) if value else "–", agrees)
                for value, agrees in zip(row.values, row.agrees, strict=True)
            ],
        )
        for row in table.rows
    ]
    identity = ""
    if table.certificate:
        sides = (mathml(node, _symbols(table.theory)) for node in table.certificate)
        identity = Markup(math(EQUALS.join(sides)))
    tone = BLUE if table.holds else ORANGE if rows else GREY
    return _macros().unrolled(table.note, tone, table.times, rows, CERTIFICATE, identity)


def unrolled_text(table: Unrolled) -> str:
    """The same as plain text."""
    cells = [["", *(f"t = {t}" for t in table.times)]]
    for row in table.rows:
        values = [plain(value) if value else "-" for value in row.values]
        flags = ["" if agrees else "  (differs)" for agrees in row.agrees]
        cells.append([row.title, *map(str.__add__, values, flags)])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in cells if table.rows]
    if table.certificate:
        lines += ["", CERTIFICATE, " = ".join(map(plain, table.certificate))]
    return "\n".join([table.note, *lines])


def _symbols(theory: Theory) -> dict[str, str]:
    named = [(s.name, s.symbol) for s in theory.sequences]
    return {
        name: symbol
        for name, symbol in named + [(p.name, p.symbol) for p in theory.parameters]
        if symbol
    }


def _typeset(node: Node, theory: Theory) -> Markup:
    return Markup(math(mathml(node, _symbols(theory))))


def _equation(text: str, theory: Theory) -> Markup:
    left, right = (mathml(side, _symbols(theory)) for side in equation(text, theory))
    return Markup(math(left, EQUALS, right))


@cache
def _macros() -> Any:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["prose"] = lambda text: Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))
    )
    source = files(__package__).joinpath("display.html").read_text("utf-8")
    return environment.from_string(source, {"orange": ORANGE, "grey": GREY}).module
