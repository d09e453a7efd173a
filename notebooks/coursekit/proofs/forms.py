"""The meaning of an expression: a linear combination of atoms, with coefficients in Q(t, eta)."""

from collections.abc import Mapping
from fractions import Fraction

from coursekit.proofs.atoms import ONE, Atom, Bound, Form, Index
from coursekit.proofs.coefficients import Coefficient, Coefficients
from coursekit.proofs.limits import MAX_INDEX, MAX_POWER, Beyond, Undefined, Unreadable
from coursekit.proofs.sums import dotted_sum, written_sum
from coursekit.proofs.syntax import Node, equation
from coursekit.proofs.theory import Theory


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

    def plus(self, a: Form, b: Form) -> Form:
        """a + b."""
        return self.numbers.combine(a, self.numbers.one, b)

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
                return self._constant(self.value(bound[letter]))
            case ("parameter", name):
                fixed = name in self.settings
                return self._constant(n.number(self.settings[name]) if fixed else n.symbols[name])
            case ("term", name, index):
                return self.term(name, self.index(index, bound))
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
            case ("sum", *_):
                return written_sum(node, bound, self)
            case _:
                return dotted_sum(node[1], node[2], bound, self)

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

    def value(self, index: Index) -> Coefficient:
        """An index as a coefficient."""
        n = self.numbers
        if not index.anchor:
            return n.number(index.offset)
        anchor = n.t if index.anchor == "t" else n.k
        return n.plus(anchor, n.number(index.offset)) if index.offset else anchor

    def term(self, name: str, at: Index) -> Form:
        """One term of a sequence, which must be defined for every t in range."""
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
                "This adds a number to a vector. Are brackets missing, as in `(t-1)/t` or "
                f"`{name}(t-1)`? `{name}_t-1` means `{name}(t)` minus 1."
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
