"""The meaning of an expression: a linear combination of terms about which nothing is assumed."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from coursekit.proofs.coefficients import Coefficient, Coefficients
from coursekit.proofs.limits import MAX_INDEX, MAX_POWER, Beyond, Undefined, Unreadable
from coursekit.proofs.syntax import Node, equation, ungrouped, walk
from coursekit.proofs.theory import Theory


class Index(NamedTuple):
    """`t + offset`, `k + offset`, or with no anchor the number `offset`."""

    anchor: str
    offset: int

    def plus(self, steps: int) -> "Index":
        """The index `steps` later."""
        return Index(self.anchor, self.offset + steps)

    def __str__(self) -> str:
        if not self.anchor:
            return str(self.offset)
        return f"{self.anchor}{self.offset:+}" if self.offset else self.anchor


class Atom(NamedTuple):
    """One term, or the sum of k^power times the term over k = 1..t. Later sequences sort last."""

    rank: int
    name: str
    at: Index
    power: int | None = None


Form = dict[Atom, Coefficient]
Bound = Mapping[str, Index]  # what each letter stands for
ONE = Atom(-2, "", Index("", 0))  # the atom of plain numbers
T = Index("t", 0)


class Algebra:
    """Evaluates a theory's expressions for every t from `lowest` on.

    Domains and divisors are checked as the tree is walked, before anything can cancel.
    """

    def __init__(
        self, theory: Theory, numbers: Coefficients, settings: Mapping[str, int], lowest: int = 1
    ) -> None:
        self.theory, self.numbers, self.settings, self.lowest = theory, numbers, settings, lowest
        self.sequences = {s.name: s for s in theory.sequences}
        self.ranks = {name: rank for rank, name in enumerate(self.sequences)}

    def minus(self, a: Form, b: Form) -> Form:
        """a - b."""
        return self.numbers.combine(a, self.numbers.minus_one, b)

    def is_unit(self, c: Coefficient) -> bool:
        """Whether both sides of an equation may be multiplied, and divided, by c."""
        return bool(c) and not any(
            self.numbers.zero_from(p, self.lowest) for p in (c.numer, c.denom)
        )

    def ratio(self, a: Form, b: Form) -> Coefficient | None:
        """The unit c for which a = c * b, if there is one."""
        if not a or a.keys() != b.keys():
            return None
        c = self.numbers.over(a[max(a)], b[max(a)])
        return c if not self.numbers.combine(a, -c, b) and self.is_unit(c) else None

    def sides(self, text: str, at: Index) -> tuple[Form, Form]:
        """The two sides of one of the theory's equations, with `at` for t."""
        left, right = equation(text, self.theory)
        return self.form(left, {"t": at}), self.form(right, {"t": at})

    def form(self, node: Node, bound: Bound) -> Form:
        """The value of an expression. `bound["claim"]` is the t that LHS and RHS speak of."""
        n = self.numbers
        n.spend(2)
        match node:
            case ("number", digits):
                return self._constant(n.number(Fraction(digits)))
            case ("letter", letter):
                return self._constant(self._value(bound[letter]))
            case ("parameter", name):
                fixed = name in self.settings
                return self._constant(n.number(self.settings[name]) if fixed else n.symbols[name])
            case ("term", name, index):
                return self._term(name, self.index(index, bound))
            case ("side", side):
                return self.sides(self.theory.claim, bound["claim"])[side == "rhs"]
            case ("group", inner):
                return self.form(inner, bound)
            case ("neg", inner):
                return self.minus({}, self.form(inner, bound))
            case ("add" | "sub" as op, a, b):
                sign = n.one if op == "add" else n.minus_one
                return self._typed(n.combine(self.form(a, bound), sign, self.form(b, bound)))
            case ("mul", a, b):
                return self._product(self.form(a, bound), self.form(b, bound))
            case ("div", a, b):
                return self._product(self.form(a, bound), self._inverse(self.form(b, bound)))
            case ("pow", a, b):
                return self._power(self.form(a, bound), self.form(b, bound))
            case ("sum", body, letter, low, high):
                return self._sum(
                    body, letter, self.index(low, bound), self.index(high, bound), bound
                )
            case _:
                return self._dots(node[1], node[2], bound)

    def index(self, node: Node, bound: Bound) -> Index:
        """The value of a subscript, or of one end of a sum."""
        if node[0] == "letter":
            return bound[node[1]]
        form = self.form(node, bound)
        if form.keys() - {ONE}:
            raise Unreadable("An index must be a number, or t plus or minus a number.")
        value = form.get(ONE, self.numbers.field.zero)
        for anchor, start in (("", 0), ("t", self.numbers.t.numer), ("k", self.numbers.k.numer)):
            if value.denom == 1 and (offset := value.numer - start).is_ground:
                if abs(offset.coeff(1)) > MAX_INDEX:
                    raise Unreadable(f"An index may be at most {MAX_INDEX}, or that far from t.")
                return Index(anchor, int(offset.coeff(1)))
        raise Beyond("The checker follows only indices such as 3, t or t-1.")

    def least(self, index: Index) -> int:
        """The lowest value that an index takes."""
        return index.offset + (self.lowest if index.anchor else 0)

    def _constant(self, value: Coefficient) -> Form:
        return {ONE: value} if value else {}

    def _value(self, index: Index) -> Coefficient:
        n = self.numbers
        if not index.anchor:
            return n.number(index.offset)
        anchor = n.t if index.anchor == "t" else n.k
        return n.plus(anchor, n.number(index.offset)) if index.offset else anchor

    def _term(self, name: str, at: Index) -> Form:
        sequence = self.sequences[name]
        if at.anchor != "k" and self.least(at) < sequence.start:
            when = f"At t = {self.lowest} this has" if at.anchor else "This has"
            raise Undefined(f"{when} `{name}({self.least(at)})`, which is not defined.")
        if not at.anchor and at.offset in sequence.initial:
            return self._constant(self.numbers.number(sequence.initial[at.offset]))
        return {Atom(self.ranks[name], name, at): self.numbers.one}

    def _typed(self, form: Form) -> Form:
        if self.theory.vectors and ONE in form and len(form) > 1:
            name = max(form).name
            raise Undefined(
                f"This adds a number to a vector. An index needs brackets: `{name}(t-1)`, "
                f"since `{name}_t-1` means `{name}(t)` minus 1."
            )
        return form

    def _not_linear(self, what: str) -> Exception:
        if self.theory.vectors:
            return Undefined(f"This {what}, which has no meaning. Only numbers can scale a vector.")
        return Beyond("The checker cannot multiply or divide one sequence by another.")

    def _product(self, a: Form, b: Form) -> Form:
        for scalar, other in ((a, b), (b, a)):
            if scalar.keys() <= {ONE}:
                return self.numbers.combine({}, scalar.get(ONE, 0), other)
        raise self._not_linear("multiplies two vectors")

    def _inverse(self, form: Form) -> Form:
        if not form:
            raise Undefined("This divides by zero.")
        if form.keys() != {ONE}:
            raise self._not_linear("divides by a vector")
        if form[ONE].numer.degree(1) > 0:
            raise Beyond("The checker cannot divide by the index of a sum.")
        if where := self.numbers.zero_from(form[ONE].numer, self.lowest):
            raise Undefined(f"This divides by zero when {where}.")
        return {ONE: self.numbers.over(self.numbers.one, form[ONE])}

    def _power(self, base: Form, exponent: Form) -> Form:
        value = exponent.get(ONE, self.numbers.field.zero)
        if exponent.keys() - {ONE} or value.denom != 1 or not value.numer.is_ground:
            raise Beyond("The checker follows only powers that are whole numbers.")
        if abs(count := int(value.numer.coeff(1))) > MAX_POWER:
            raise Unreadable(f"A power may be at most {MAX_POWER}.")
        result = {ONE: self.numbers.one}
        for _ in range(abs(count)):
            result = self._product(result, base)
        return result if count >= 0 else self._inverse(result)

    def _sum(self, body: Node, letter: str, low: Index, high: Index, bound: Bound) -> Form:
        n, total = self.numbers, Form()
        if "k" in (low.anchor, high.anchor) or low.anchor > high.anchor:
            raise Beyond("The checker cannot follow a sum with these ends.")
        if self.least(high) < self.least(low) - 1:
            raise Undefined(f"The sum from {low} to {high} runs backwards.")
        if low.anchor == high.anchor:
            for offset in range(low.offset, high.offset + 1):
                term = self.form(body, {**bound, letter: Index(low.anchor, offset)})
                total = n.combine(total, n.one, term)
            return total
        if any(index.anchor == "k" for index in bound.values()):
            raise Beyond("The checker cannot follow a sum inside a sum.")
        self.form(body, {**bound, letter: low})  # its first term must be defined
        for atom, c in self.form(body, {**bound, letter: Index("k", 0)}).items():
            total = n.combine(total, n.one, self._sum_of_atom(atom, c, low, high))
        return total

    def _sum_of_atom(self, atom: Atom, c: Coefficient, low: Index, high: Index) -> Form:
        """The sum of c * atom over k, as sums from 1 to t and the terms that those miss."""
        n, total = self.numbers, Form()
        moves = atom.at.anchor == "k"
        shift = atom.at.offset if moves else 0
        if not moves and atom != ONE:
            if c.numer.degree(1) > 0:
                raise Beyond("The checker cannot follow this sum.")
            return self._product(self._sum_of_atom(ONE, c, low, high), {atom: n.one})
        n.spend(50 * len(c.numer) ** 2)
        weight = c.numer.compose(n.k.numer, n.k.numer - shift)
        for power in range(weight.degree(1) + 1):
            factor = n.over(n.field.raw_new(weight.coeff_wrt(1, power)), n.field.raw_new(c.denom))
            part = {Atom(-1, atom.name, T, power): n.one} if moves or power else {ONE: n.t}
            for start, end, sign in (
                (T, high.plus(shift), 1),
                (Index("", 0), low.plus(shift - 1), -1),
            ):
                first, last = sorted((start.offset, end.offset))
                direction = n.number(sign if end >= start else -sign)
                for offset in range(first + 1, last + 1):
                    at = Index(start.anchor, offset)
                    term = self._term(atom.name, at) if moves else {ONE: n.one}
                    scale = self._power(
                        self._constant(self._value(at)), self._constant(n.number(power))
                    )
                    part = n.combine(part, direction, self._product(scale, term))
            total = n.combine(total, factor, part)
        return total

    def _dots(self, before: Node, last: Node, bound: Bound) -> Form:
        """`x(1) + ... + x(t)`, which is x(1) and the sum of the terms after it."""
        first = before[2] if before[0] == "add" else before
        ends = [[n for n in walk(ungrouped(end)) if n[0] == "term"] for end in (first, last)]
        if [len(terms) for terms in ends] == [1, 1]:
            (a,), (b,) = ends
            body = _replaced(last, b, ("term", b[1], ("letter", "*")))
            if body == _replaced(first, a, ("term", a[1], ("letter", "*"))):
                rest = self._sum(
                    body, "*", self.index(a[2], bound).plus(1), self.index(b[2], bound), bound
                )
                return self.numbers.combine(self.form(before, bound), self.numbers.one, rest)
        raise Beyond("The checker cannot tell what these dots stand for. Write it with `sum(...)`.")


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return tuple(_replaced(part, old, new) if isinstance(part, tuple) else part for part in node)
