"""Ties a proof to the first few steps: both sides, and each line, worked out in the inputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from coursekit.proofs.atoms import ONE, Index, T
from coursekit.proofs.coefficients import Coefficients
from coursekit.proofs.counterexample import as_number, value_at
from coursekit.proofs.elimination import Solver
from coursekit.proofs.forms import Algebra
from coursekit.proofs.limits import LineError, Refused
from coursekit.proofs.marks import MarkedProof, Part, Status
from coursekit.proofs.printing import combination, form_node
from coursekit.proofs.reading import Kind
from coursekit.proofs.syntax import Node, equation, letters
from coursekit.proofs.theories import AVERAGING
from coursekit.proofs.theory import Theory


@dataclass(frozen=True)
class Row:
    """An expression and its value at each t, which is None where it is not defined."""

    title: str
    node: Node
    values: list[Node | None]
    agrees: list[bool]  # with the other side of its `=`


@dataclass(frozen=True, repr=False)
class Unrolled:
    """A table of expressions at t = 1, 2, 3. It shows itself in a notebook, and prints as text."""

    theory: Theory
    times: range
    rows: list[Row]
    note: str
    certificate: tuple[Node, Node] | None = None

    @property
    def holds(self) -> bool:
        """Whether there are rows, and each equality holds wherever it is defined."""
        return bool(self.rows) and all(all(row.agrees) for row in self.rows)

    def _repr_html_(self) -> str:
        from coursekit.proofs.display import unrolled_html

        return unrolled_html(self)

    def __repr__(self) -> str:
        from coursekit.proofs.display import unrolled_text

        return unrolled_text(self)


def first_cases(theory: Theory = AVERAGING, upto: int = 3) -> Unrolled:
    """Both sides of the claim for t up to `upto`, by running the recurrences on symbols."""
    times = range(theory.first, upto + 1)
    left, right = equation(theory.claim, theory)
    rows = _rows([("left side", left, False), ("right side", right, True)], times, 0, theory)
    wrong = [t for t, agrees in zip(times, rows[1].agrees, strict=True) if not agrees]
    note = (
        f"The two sides differ at t = {wrong[0]}."
        if wrong
        else f"The two sides agree up to t = {upto}."
    )
    return Unrolled(theory, times, rows, note + _with(_allowed(theory)))


def tie(proof: MarkedProof, upto: int = 3) -> Unrolled:
    """The lines of a proof's inductive step at the first few t, and the step as one identity."""
    theory, times = proof.theory, range(proof.theory.first, upto + 1)
    step = max(proof.steps, key=lambda part: (part.proved, len(part.earned)), default=None)
    if step is None or not (step.proved or len(step.earned) > 1):
        note = "Once your inductive step is under way, its lines are worked out here for small t."
        return Unrolled(theory, times, [], note)
    try:
        rows = _rows(_lines(step), times, step.shift, theory)
    except Refused as error:
        return Unrolled(theory, times, [], str(error))
    note = (
        "Each line of the step, worked out from the recurrences. A dash is where it has no meaning."
    )
    certificate = _certificate(step) if step.proved else None
    return Unrolled(theory, times, rows, note + _with(_allowed(theory)), certificate)


def _lines(step: Part) -> list[tuple[str, Node, bool]]:
    lines: list[tuple[str, Node, bool]] = []
    for mark in step.marks:
        title, link = f"line {mark.statement.line}", mark.statement.kind is Kind.LINK
        if link and mark.steps and not (lines and lines[-1][1] == mark.steps[0].left):
            lines.append((title, mark.steps[0].left, False))  # it goes on from further up
        if mark.statement.kind is not Kind.ASSUME and mark.status is not Status.NOTE:
            lines += [(title, side, link or i > 0) for i, side in enumerate(mark.statement.sides)]
    return lines


def numeric_value(
    node: Node, inputs: Mapping[tuple[str, int], Fraction], theory: Theory
) -> Fraction:
    """An expression at numbered steps, for these inputs, such as `{("g", 1): 5}`."""
    if letters(node):
        raise LineError(f"`{min(letters(node))}` has no value here.")
    try:
        form = value_at(node, theory.first, 0, _solver(theory))
    except Refused as error:
        raise LineError(str(error)) from None
    values = {atom: inputs.get((atom.name, atom.at.offset)) for atom in form.keys() - {ONE}}
    if missing := [atom for atom, value in values.items() if value is None]:
        raise LineError(f"`{missing[0].name}({missing[0].at})` has no value here.")
    return as_number(form, values, [1] * len(theory.parameters))


def _solver(theory: Theory) -> Solver:
    numbers = Coefficients([parameter.name for parameter in theory.parameters])
    return Solver(Algebra(theory, numbers, _allowed(theory)))


def _allowed(theory: Theory) -> dict[str, int]:
    return {p.name: p.allowed for p in theory.parameters if p.allowed is not None}


def _with(settings: Mapping[str, int]) -> str:
    return "".join(f" Here {name} = {value}." for name, value in settings.items())


def _rows(
    lines: list[tuple[str, Node, bool]], times: range, shift: int, theory: Theory
) -> list[Row]:
    """`lines` holds a title, an expression, and whether that is said to equal the one before."""
    solver = _solver(theory)

    def value(node: Node, t: int) -> Node | None:
        try:
            return form_node(value_at(node, t - shift, shift, solver))
        except LineError:
            return None

    rows: list[Row] = []
    known: list[Node | None] = [None] * len(times)
    for title, node, continues in lines:
        values = [value(node, t) for t in times]
        known = known if continues else [None] * len(times)
        agrees = [a is None or b is None or a == b for a, b in zip(known, values, strict=True)]
        known = [a or b for a, b in zip(known, values, strict=True)]
        rows.append(Row(title, node, values, agrees))
    return rows


def _certificate(step: Part) -> tuple[Node, Node]:
    """The claim's left side minus its right, as a sum of the same for each rule."""
    support = step.certificate or {}
    order = sorted(support, key=lambda instance: (-instance[1].offset, instance[0].lower()))
    terms = ((support[name, at], _named(name, at)) for name, at in order)
    return _named("claim", T.plus(step.shift)), combination(terms)


def _named(name: str, at: Index) -> Node:
    index: Node = ("letter", at.anchor) if at.anchor else ("number", str(at.offset))
    if at.anchor and at.offset:
        index = ("add" if at.offset > 0 else "sub", index, ("number", str(abs(at.offset))))
    return ("call", name, index)
