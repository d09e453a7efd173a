"""Everything that checking one function finds out, and the report that says it."""

from collections.abc import Sequence
from dataclasses import dataclass

from coursekit.check.calling import Function
from coursekit.check.cost import sparse_cost
from coursekit.check.diagnosis import PROBED, Match, explained, matches
from coursekit.check.evidence import failure_item
from coursekit.check.exercises import Exercise
from coursekit.check.marking import Key, Trial, try_properties
from coursekit.check.metering import step_cost
from coursekit.check.report import Item, Report
from coursekit.check.symptoms import symptoms

MAX_DIAGNOSES = 3


@dataclass(frozen=True)
class Findings:
    """How an answer did. With no trials, it has not been written yet."""

    exercise: Exercise
    trials: Sequence[Trial] = ()
    matches: Sequence[Match] = ()
    mistakes: Sequence[str] = ()
    cost: Item | None = None
    waits_for: str = ""  # another function that it calls, and that has not been written

    def items(self) -> list[Item]:
        """One item a property, in the exercise's order."""
        items = [
            failure_item(self.exercise, trial.tested, *trial.failures[0])
            if trial.failures
            else Item(trial.tested.title, True)
            for trial in self.trials
        ]
        return [*items, self.cost] if self.cost else items

    def report(self, verdict: str, items: Sequence[Item], notes: Sequence[str] = ()) -> Report:
        """The feedback, with the mistakes named."""
        diagnoses = [explained(mistake, self.exercise) for mistake in self.mistakes]
        passed = bool(items) and all(item.passed for item in items)
        title = f"`{self.exercise.name}`"
        return Report(title, verdict, passed, bool(self.trials), items, diagnoses, notes)


def examine(function: Function, key: Key) -> Findings:
    """Try `function` on every property, and diagnose what fails."""
    exercise = key.exercise
    if function is None or function is ...:
        return Findings(exercise)
    trials = try_properties(function, key)
    firsts = [trial.calls[0][1] for trial in trials]
    if all(outcome.kind == "blank" for outcome in firsts):
        raiser = str(firsts[0].value)
        return Findings(exercise, waits_for="" if raiser == exercise.name else raiser)
    matched = matches(key, trials)
    seen = list(symptoms(function, key, trials, bool(matched)))
    spoilt = frozenset(trial.tested.name for trial in trials if trial.failures)
    matched += [Match(mistake, spoilt) for mistake in seen if mistake in PROBED]
    mistakes = [*(match.mistake for match in matched), *seen]
    cost = None
    if exercise.cost:
        mistake, problem = _cost_problem(function, key, trials, matched)
        cost = Item(exercise.cost.title, not problem, message=problem)
        mistakes += [mistake] if mistake else []
    return Findings(exercise, trials, matched, list(dict.fromkeys(mistakes))[:MAX_DIAGNOSES], cost)


def _cost_problem(
    function: Function, key: Key, trials: Sequence[Trial], matched: Sequence[Match]
) -> tuple[str, str]:
    """Doing nothing is cheap, so cost counts only beside values that are right, or a slip away."""
    if all(trial.failures for trial in trials) and not (matched and matched[0].share_lost):
        return "", "Cost is measured once some of the values are right."
    try:
        averages = key.exercise.name == "train_averaged"
        return step_cost(function) if averages else sparse_cost(function, key)
    except Exception:  # the student's process died, or sent nonsense
        return "", "It did not finish on a large weight vector."
