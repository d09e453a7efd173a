"""The search for what a step follows from: first what it cites, then anything else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from coursekit.proofs.atoms import Form
from coursekit.proofs.elimination import Fact, Multipliers, Solver
from coursekit.proofs.reasons import HYPOTHESIS, Reasons

MAX_RULES = 2  # in one step
RECENT = 5  # how many results above a step may use without naming them
ABOVE = "above"


@dataclass(frozen=True)
class Derivation:
    """How a step follows. `names` are its rules and lemmas."""

    used: Multipliers
    names: tuple[str, ...]


class Grounds:
    """The rules, the hypothesis and the results so far, in one part of a proof."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.hypotheses: list[Fact] = []  # the claim one step back, and as the proof restates it
        self.results: list[Fact] = []

    @property
    def rules(self) -> list[str]:
        """The names of the rules, with the hypothesis if there is one."""
        return [*self.solver.rules, *([HYPOTHESIS] if self.hypotheses else [])]

    def cited(self, reasons: Reasons) -> list[str | Fact]:
        """What the reasons name. A lemma, or a result at numbered steps, brings its rules along."""
        lemmas = {fact.name: fact for fact in self.results if fact.name in reasons.words - {ABOVE}}
        behind = {name for fact in lemmas.values() for name, _ in fact.support}
        above = [f for f in self.results[-RECENT:] if reasons.earlier or _speaks_for_itself(f)]
        behind |= {name for fact in above for name, at in fact.support if not at.anchor}
        rules = [name for name in self.rules if name in reasons.rules | behind]
        return [*list(lemmas.values())[-RECENT:], *rules, *reversed(above)]

    def derive(
        self, grounds: Sequence[str | Fact], target: Form, free: Sequence[Fact] = ()
    ) -> Derivation | None:
        """The step from as few of `grounds` as will do, and at most two."""
        for size in range(MAX_RULES + 1):
            for chosen in combinations(grounds, size):
                if found := self._from(target, chosen, free):
                    return found
        return None

    def infer(self, target: Form, free: Sequence[Fact] = ()) -> Derivation | None:
        """The step from any two rules, or else with the help of a result above."""
        if not self._from(target, self.rules, free):
            return None
        recent = [fact for fact in reversed(self.results[-RECENT:]) if fact.sound]
        found = self.derive(self.rules, target, free)
        return found or self.derive([*recent, *self.rules], target, free)

    def rules_needed(self, target: Form, free: Sequence[Fact] = ()) -> int | None:
        """How many rules a step would take at once, or None if all of them do not give it."""
        if not self._from(target, self.rules, free):
            return None
        sets = (c for size in range(len(self.rules) + 1) for c in combinations(self.rules, size))
        return next(len(chosen) for chosen in sets if self._from(target, chosen, free))

    def near_miss(self, target: Form, reasons: Reasons) -> tuple[Form, Multipliers] | None:
        """The one term of a step that its cited rules do not give, and how they give the rest."""
        chosen = [name for name in self.rules if name in reasons.rules]
        if len(chosen) > MAX_RULES:
            return None
        residue, used = self.solver.reduce(target, chosen, next(self._facts(chosen)))
        return (residue, used) if len(residue) == 1 else None

    def _facts(self, chosen: Sequence[str | Fact]) -> Iterator[list[Fact]]:
        """The facts among the grounds, once for each way of stating the hypothesis."""
        lemmas = [ground for ground in chosen if isinstance(ground, Fact)]
        if HYPOTHESIS in chosen:
            return ([hypothesis, *lemmas] for hypothesis in self.hypotheses)
        return iter([lemmas])

    def _from(
        self, target: Form, chosen: Sequence[str | Fact], free: Sequence[Fact]
    ) -> Derivation | None:
        rules = [ground for ground in chosen if isinstance(ground, str)]
        for facts in self._facts(chosen):
            used = self.solver.solve(target, rules, [*free, *facts])
            if used is not None:
                names = (ground if isinstance(ground, str) else ground.name for ground in chosen)
                return Derivation(used, tuple(names))
        return None


def _speaks_for_itself(fact: Fact) -> bool:
    """A result worked out just above need not be cited. The hypothesis and named lemmas must be."""
    return fact.sound and fact.name == ABOVE and {name for name, _ in fact.support} != {HYPOTHESIS}
