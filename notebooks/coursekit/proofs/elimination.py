"""Whether an equation is a combination of rules and facts: Gaussian elimination over Q(t, eta)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from coursekit.proofs.atoms import Atom, Form, Index
from coursekit.proofs.coefficients import Coefficient
from coursekit.proofs.forms import Algebra
from coursekit.proofs.limits import Undefined
from coursekit.proofs.syntax import equation
from coursekit.proofs.theory import Rule

Instance = tuple[str, Index]  # a rule's name, and the index that stands for its t
Support = dict[Instance, Coefficient]  # how much of each instance adds up to a fact


@dataclass(frozen=True, eq=False)
class Fact:
    """An equation `form = 0`. If it is `sound`, it is exactly the sum that `support` spells out."""

    name: str
    form: Form
    support: Support
    sound: bool = True


Multipliers = dict[Fact, Coefficient]


class Solver:
    """Eliminates terms by a theory's rules. Each rule is a pivot row for the term it defines."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.numbers = algebra, algebra.numbers
        theory = algebra.theory
        self.defining = {equation(rule.equation, theory)[0][1]: rule for rule in theory.rules}
        self.rules = tuple(rule.name for rule in theory.rules)
        self._instances: dict[Instance, Fact | None] = {}

    def solve(
        self, target: Form, rules: Collection[str], facts: Sequence[Fact] = ()
    ) -> Multipliers | None:
        """The multiples of rules and facts that add up to `target`, for every t in range."""
        residue, used = self.reduce(target, rules, facts)
        lowest = self.algebra.lowest
        if residue or any(self.numbers.zero_from(c.denom, lowest) for c in used.values()):
            return None
        return used

    def reduce(
        self, target: Form, rules: Collection[str], facts: Sequence[Fact] = ()
    ) -> tuple[Form, Multipliers]:
        """What is left of `target` when all that can go has gone, and what was taken away."""
        n = self.numbers
        forms = [target, *(fact.form for fact in facts)]
        floor = min([0, *(atom.at.offset for form in forms for atom in form if atom.at.anchor)])
        rows: list[tuple[Atom, Form, Multipliers]] = []

        def reduced(form: Form) -> tuple[Form, Multipliers]:
            form, used = self._by_rules(form, rules, floor)
            for pivot, row, parts in rows:
                if pivot in form:
                    c = n.over(form[pivot], row[pivot])
                    form, used = n.combine(form, -c, row), n.combine(used, c, parts)
            return form, used

        for fact in facts:
            row, used = reduced(fact.form)
            if row:
                rows.append((max(row), row, n.combine({fact: n.one}, n.minus_one, used)))
        return reduced(target)

    def _by_rules(self, form: Form, rules: Collection[str], floor: int) -> tuple[Form, Multipliers]:
        used: Multipliers = {}
        while pivots := [atom for atom in form if self._pivot(atom, rules, floor)]:
            atom = max(pivots)
            instance = self.instance(self.defining[atom.name], atom.at)
            assert instance is not None
            used[instance] = self.numbers.over(form[atom], instance.form[atom])
            form = self.numbers.combine(form, -used[instance], instance.form)
        return form, used

    def _pivot(self, atom: Atom, rules: Collection[str], floor: int) -> bool:
        rule = self.defining.get(atom.name)
        if rule is None or rule.name not in rules or atom.power is not None:
            return False
        return (not atom.at.anchor or atom.at.offset >= floor) and bool(
            self.instance(rule, atom.at)
        )

    def instance(self, rule: Rule, at: Index) -> Fact | None:
        """The rule with `at` for t, unless that is outside its domain for some t in range."""
        key = rule.name, at
        if key not in self._instances:
            self._instances[key] = None
            defined = self.algebra.sequences[equation(rule.equation, self.algebra.theory)[0][1]]
            if self.algebra.least(at) > max(defined.initial, default=0):
                try:
                    form = self.algebra.minus(*self.algebra.sides(rule.equation, at))
                except Undefined:
                    return None
                self._instances[key] = Fact(rule.name, form, {key: self.numbers.one})
        return self._instances[key]

    def support(self, used: Multipliers) -> Support:
        """The same combination, in instances of rules alone."""
        total: Support = {}
        for fact, c in used.items():
            total = self.numbers.combine(total, c, fact.support)
        return total

    def unroll(self, form: Form) -> Form:
        """A form at numbered steps, by running the recurrences: only the inputs are left."""
        return self._by_rules(form, self.rules, 0)[0]
