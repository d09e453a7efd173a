"""Sums, in a form in which splitting one or shifting its index changes nothing.

Each is written with sums from 1 to t, and the terms that those have too many or too few.
"""

from typing import TYPE_CHECKING

from coursekit.proofs.atoms import ONE, Atom, Bound, Form, Index, T
from coursekit.proofs.coefficients import Coefficient
from coursekit.proofs.limits import Beyond, Undefined
from coursekit.proofs.syntax import Node, walk

if TYPE_CHECKING:
    from coursekit.proofs.forms import Algebra

BLANK: Node = ("letter", "*")


def written_sum(node: Node, bound: Bound, algebra: "Algebra") -> Form:
    """`sum(body, k=low..high)`."""
    _, body, letter, *ends = node
    low, high = (algebra.index(end, bound) for end in ends)
    if low.anchor <= high.anchor and algebra.least(high) < algebra.least(low) - 1:
        raise Undefined(f"The sum from {low} to {high} can run backwards.")
    return _sum(body, letter, low, high, bound, algebra)


def dotted_sum(before: Node, last: Node, bound: Bound, algebra: "Algebra") -> Form:
    """`x(1) + ... + x(t)`, which is x(1) and the sum of the terms after it."""
    first = before[2] if before[0] == "add" else before
    ends = [[node for node in walk(end) if node[0] == "term"] for end in (first, last)]
    if [len(terms) for terms in ends] == [1, 1]:
        (a,), (b,) = ends
        body = _replaced(last, b, ("term", b[1], BLANK))
        low, high = algebra.index(a[2], bound).plus(1), algebra.index(b[2], bound)
        ordered = low.anchor != high.anchor or low.offset <= high.offset + 1
        if ordered and body == _replaced(first, a, ("term", a[1], BLANK)):
            rest = _sum(body, BLANK[1], low, high, bound, algebra)
            return algebra.plus(algebra.form(before, bound), rest)
    raise Beyond("The checker cannot tell what these dots stand for. Write it with `sum(...)`.")


def _sum(
    body: Node, letter: str, low: Index, high: Index, bound: Bound, algebra: "Algebra"
) -> Form:
    total: Form = {}
    if "k" in (low.anchor, high.anchor) or low.anchor > high.anchor:
        raise Beyond("The checker cannot follow a sum with these ends.")
    if low.anchor == high.anchor:
        for offset in range(low.offset, high.offset + 1):
            term = algebra.form(body, {**bound, letter: Index(low.anchor, offset)})
            total = algebra.plus(total, term)
        return total
    if any(index.anchor == "k" for index in bound.values()):
        raise Beyond("The checker cannot follow a sum inside a sum.")
    algebra.form(body, {**bound, letter: low})  # its first term must be defined
    for atom, c in algebra.form(body, {**bound, letter: Index("k", 0)}).items():
        total = algebra.plus(total, _sum_of_multiple(c, atom, low, high, algebra))
    return total


def _sum_of_multiple(
    c: Coefficient, atom: Atom, low: Index, high: Index, algebra: "Algebra"
) -> Form:
    """The sum over k of c * atom, where c is a polynomial in k."""
    n = algebra.numbers
    if atom != ONE and atom.at.anchor != "k":
        if c.numer.degree(1) > 0:
            raise Beyond("The checker cannot follow this sum.")
        return n.combine({}, _sum_of_multiple(c, ONE, low, high, algebra).get(ONE), {atom: n.one})
    shift, total = atom.at.offset, Form()
    n.spend(50 * len(c.numer) ** 2)
    weight = c.numer.compose(n.k.numer, n.k.numer - shift)
    for power in range(weight.degree(1) + 1):
        factor = n.over(n.field.raw_new(weight.coeff_wrt(1, power)), n.field.raw_new(c.denom))
        ends = [_prefix(atom, power, end.plus(shift), algebra) for end in (high, low.plus(-1))]
        total = n.combine(total, factor, algebra.minus(*ends))
    return total


def _prefix(atom: Atom, power: int, end: Index, algebra: "Algebra") -> Form:
    """The sum of k^power times the atom's sequence, from 1 to `end`."""
    n, total = algebra.numbers, Form()
    if end.anchor:
        total = {ONE: n.t} if atom == ONE and not power else {Atom(-1, atom.name, T, power): n.one}
    for offset in range(min(0, end.offset) + 1, max(0, end.offset) + 1):
        at = Index(end.anchor, offset)
        weight = n.one if end.offset > 0 else n.minus_one
        for _ in range(power):
            weight = n.times(weight, algebra.value(at))
        total = n.combine(total, weight, algebra.term(atom.name, at) if atom.name else {ONE: n.one})
    return total


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return tuple(_replaced(part, old, new) if isinstance(part, tuple) else part for part in node)
