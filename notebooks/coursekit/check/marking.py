"""Try a function on each property of its exercise. The visible and hidden checks both do this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coursekit.check.arguments import Inputs, as_arrays
from coursekit.check.calling import Function, Outcome, Setup, outcomes
from coursekit.check.exercises import Exercise, Property
from coursekit.check.values import same


@dataclass(frozen=True)
class Case:
    """Inputs, and the right answer as plain data."""

    inputs: Inputs
    expected: Any
    ties: Sequence[Any] = ()  # other answers that are as good

    def accepts(self, got: Any) -> bool:
        """Whether `got` is a right answer."""
        return same(got, self.expected) or got in self.ties

    def remark(self, got: Any) -> str:
        """What else helps to see why `got` is wrong."""
        return ""

    def history(self) -> list[dict]:
        """The weights after each step of training, where they help."""
        return []


@dataclass(frozen=True)
class Key:
    """What an exercise is marked against."""

    exercise: Exercise
    cases: Mapping[str, Sequence[Case]]  # by property, the smallest first
    # By property, the signature of what each known wrong program returns on those cases.
    # A program's name is a mistake's id, then a slash and a number.
    lookalikes: Callable[[str], Mapping[str, str]]
    siblings: Mapping[str, Function] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """How a function did on one property."""

    tested: Property
    setup: Setup
    calls: Sequence[tuple[Case, Outcome]]
    failures: Sequence[tuple[Case, Outcome]]

    @property
    def crashes(self) -> int:
        """The calls that returned nothing."""
        return sum(outcome.kind != "returned" for _, outcome in self.calls)

    @property
    def has_wrong_values(self) -> bool:
        """Whether more than a side effect is wrong."""
        return any(not is_right(self.tested, *failure) for failure in self.failures)


def visible_part(tested: Property, value: Any) -> Any:
    """The part of an answer that a property is about."""
    if tested.keys and isinstance(value, dict):
        return {key: item for key, item in value.items() if tested.keys(key)}
    return value


def is_right(tested: Property, case: Case, outcome: Outcome) -> bool:
    """Whether the call returned the right value, whatever else it did."""
    if outcome.kind != "returned":
        return False
    if tested.keys:
        return same(visible_part(tested, outcome.value), visible_part(tested, case.expected))
    return case.accepts(outcome.value)


def run_trial(
    function: Function, exercise: Exercise, tested: Property, cases: Sequence[Case], setup: Setup
) -> Trial:
    """Call the function on `cases`."""
    found = outcomes(function, exercise, [case.inputs for case in cases], setup)
    calls = list(zip(cases, found, strict=False))
    failures = [
        (case, outcome)
        for case, outcome in calls
        if not is_right(tested, case, outcome) or (tested.strict and outcome.effect)
    ]
    return Trial(tested, setup, calls, failures)


def try_properties(function: Function, key: Key) -> list[Trial]:
    """A trial of each property, in the setup that suits the function best."""
    return [_best_trial(function, key, tested) for tested in key.exercise.properties]


def _best_trial(function: Function, key: Key, tested: Property) -> Trial:
    cases = key.cases[tested.name]
    best = run_trial(function, key.exercise, tested, cases, Setup())
    for setup in _other_setups(key):
        if not best.failures:
            break
        case, outcome = best.failures[0]
        # Lists would only hide a write to the arrays, and they end no loop.
        pointless = setup.lists and (outcome.kind == "endless" or not best.has_wrong_values)
        if pointless or outcome.kind == "lost":
            break
        if outcomes(function, key.exercise, [case.inputs], setup)[0][:3] != outcome[:3]:
            best = min(best, run_trial(function, key.exercise, tested, cases, setup), key=_badness)
    return best


def _other_setups(key: Key) -> list[Setup]:
    setups = [Setup(siblings=key.siblings)] if key.siblings else []
    if key.exercise.arguments is as_arrays:
        setups += [Setup(lists=True), *(Setup(True, setup.siblings) for setup in setups)]
    return setups


def _badness(trial: Trial) -> tuple[int, int, bool]:
    successes = len(trial.calls) - len(trial.failures)
    returns = len(trial.calls) - trial.crashes
    return -successes, -returns, trial.calls[0][1].kind == "blank"
