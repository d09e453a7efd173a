"""Shows that an equation is false, by running the real recurrences on fractions."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from coursekit.proofs.atoms import ONE, Atom, Form, Index
from coursekit.proofs.coefficients import Coefficient
from coursekit.proofs.elimination import Solver
from coursekit.proofs.limits import LineError
from coursekit.proofs.marks import Part
from coursekit.proofs.syntax import Node, letters

SEARCHED = 8  # values of t


def value_at(node: Node, t: int, shift: int, solver: Solver) -> Form:
    """An expression at one t, in terms of the inputs alone."""
    bound = dict.fromkeys(letters(node), Index("", t)) | {"claim": Index("", t + shift)}
    return solver.unroll(solver.algebra.form(node, bound))


def counterexample(left: Node, right: Node, part: Part, solver: Solver) -> str | None:
    """A sentence with small numbers for which the two sides differ, if there are any."""
    times = range(part.lowest, part.lowest + SEARCHED) if part.case is None else [part.case]
    for t in times:
        try:
            a, b = (value_at(side, t, part.shift, solver) for side in (left, right))
        except LineError:
            continue
        if a != b:
            return _sentence(a, b, [f"t = {t}"] if part.case is None else [], solver)
    return None


def _sentence(a: Form, b: Form, given: list[str], solver: Solver) -> str:
    inputs = sorted((a.keys() | b.keys()) - {ONE})
    fixed = solver.algebra.settings
    parameters = {name: fixed.get(name, 2) for name in solver.numbers.symbols}
    choices = [{atom: i for i, atom in enumerate(inputs, 1)}]
    choices += [{atom: int(atom == chosen) for atom in inputs} for chosen in [*inputs, ONE]]
    for values in choices:
        x, y = (as_number(form, values, list(parameters.values())) for form in (a, b))
        if x != y:
            given += [f"{name} = {value}" for name, value in parameters.items()]
            given += [f"{atom.name}({atom.at}) = {value}" for atom, value in values.items()]
            start = f"With `{', '.join(given)}`, it" if given else "It"
            return f"{start} says that {x} = {y}."
    return "The two sides are not equal."


def as_number(form: Form, values: Mapping[Atom, Any], parameters: list[int]) -> Fraction:
    """The value of a form at numbered steps, for these inputs and parameters."""

    def coefficient(c: Coefficient) -> Fraction:
        return Fraction(int(c.numer(0, 0, *parameters)), int(c.denom(0, 0, *parameters)))

    return sum((coefficient(c) * values.get(atom, 1) for atom, c in form.items()), Fraction(0))
