"""Which expressions a proof has joined by accepted equalities.

Only chains join things. Two true lines that share no expression prove nothing together,
or a list of the rules would be a proof.
"""

from collections.abc import Hashable

from coursekit.proofs.atoms import Form
from coursekit.proofs.elimination import Fact, Support
from coursekit.proofs.forms import Algebra

Point = tuple[Form, Support]  # an expression, and why it equals the first of its chain


def key(form: Form) -> Hashable:
    """Equal for forms that are equal."""
    return frozenset(form.items())


class Chains:
    """Classes of expressions that are known to be equal."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.numbers = algebra, algebra.numbers
        self.classes: list[dict[Hashable, Point]] = []

    def _class_of(self, form: Form) -> dict[Hashable, Point]:
        wanted = key(form)
        for points in self.classes:
            if wanted in points:
                return points
        self.classes.append({wanted: (form, {})})
        return self.classes[-1]

    def join(self, a: Form, b: Form, support: Support) -> None:
        """Record that a - b is the combination of rules in `support`."""
        n, first, second = self.numbers, self._class_of(a), self._class_of(b)
        if first is not second:
            shift = n.combine(first[key(a)][1], n.one, support)
            shift = n.combine(shift, n.minus_one, second[key(b)][1])
            first.update({k: (f, n.combine(shift, n.one, s)) for k, (f, s) in second.items()})
            self.classes = [points for points in self.classes if points is not second]

    def equals(self, form: Form) -> list[Form]:
        """The expressions that have been shown to equal this one."""
        return [other for other, _ in self._class_of(form).values()]

    def prove(self, target: Form) -> Fact | None:
        """`target = 0` as a fact, if two joined expressions differ by a multiple of it."""
        n = self.numbers
        if not target:
            return Fact("above", {}, {})
        pivot = max(target)
        for points in self.classes:
            seen: dict[Hashable, list[Point]] = {}
            for form, support in points.values():
                share = n.over(form[pivot], target[pivot]) if pivot in form else n.field.zero
                alike = seen.setdefault(key(n.combine(form, -share, target)), [])
                for other, other_support in alike:
                    if c := self.algebra.ratio(self.algebra.minus(other, form), target):
                        difference = n.combine(support, n.minus_one, other_support)
                        return Fact("above", target, n.combine({}, n.over(n.one, c), difference))
                alike.append((form, support))
        return None
