"""Mistakes that show in how a function fails, rather than in the exact values that it returns."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from coursekit.check.arguments import Inputs
from coursekit.check.calling import Function, outcomes
from coursekit.check.exercises import Exercise
from coursekit.check.marking import Case, Key, Trial
from coursekit.check.values import same

Returned = list[tuple[Case, Any]]

ERRORS = {  # a phrase in an error's message -> the mistake
    "unsupported operand type(s) for -: 'dict' and 'dict'": "counter-subtraction",
    "Cannot cast ufunc": "integer-weights",
    "changed size during iteration": "changes-while-looping",
}
EFFECTS = {"changed": "changes-arguments", "grew": "grows-defaultdict"}
VISITS = {"skipped": "stops-early", "unused": "own-decoder"}
ENDLESS = {  # when only this property's cases never end
    ("train_binary", "cap"): "no-epoch-cap",
    ("train_binary", "stop"): "never-stops",
    ("viterbi", "large"): "brute-force",
}


def symptoms(function: Function, key: Key, trials: Sequence[Trial], matched: bool) -> Iterator[str]:
    """The mistakes that the failures show. Some are only guessed if no wrong program `matched`."""
    exercise = key.exercise
    for trial in trials:
        for case, outcome in trial.failures:
            if outcome.kind == "endless":
                special = ENDLESS.get((exercise.name, trial.tested.name))
                yield special if special and not trials[0].crashes else "endless-loop"
            elif outcome.kind == "raised":
                yield from _in_error(case, str(outcome.value))
            elif outcome.kind == "returned":
                effects = (EFFECTS if trial.tested.strict else {}) | ({} if matched else VISITS)
                yield from filter(None, [effects.get(outcome.effect.partition(" ")[0])])
    wrong = [t for t in trials if t.has_wrong_values]
    if wrong and not matched and wrong[0].failures[0][1].kind in ("returned", "raised"):
        yield from filter(None, [_guess(function, exercise, trials, wrong[0])])


def _in_error(case: Case, error: str) -> Iterator[str]:
    yield from (mistake for phrase, mistake in ERRORS.items() if phrase in error)
    if "KeyError: ('" in error and isinstance(case.expected, dict | float):
        yield "missing-key"


def _guess(function: Function, exercise: Exercise, trials: Sequence[Trial], wrong: Trial) -> str:
    """The first of the vaguer explanations that fits, if any does."""
    calls = [call for trial in trials for call in trial.calls]
    returned = [(case, outcome.value) for case, outcome in calls if outcome.kind == "returned"]
    if returned and all(value is None for _, value in returned):
        return "returns-nothing"
    if _ignores_the_sentence(exercise, returned):
        return "hard-coded-sentence"
    if len(returned) > 3 and all(value == returned[0][1] for _, value in returned):
        return "ignores-arguments"
    if exercise.name == "viterbi":
        return _probe_decoder(function, exercise, wrong)
    case, outcome = wrong.failures[0]
    again = outcomes(function, exercise, [case.inputs] * 3, wrong.setup)
    if outcome.kind == "returned" and not all(same(o.value, outcome.value) for o in again):
        return "keeps-state"
    if exercise.name == "train_averaged" and any(_uneven(*call) for call in returned):
        return "counter-per-feature"
    return ""


def _probe_decoder(function: Function, exercise: Exercise, wrong: Trial) -> str:
    """The mistake of a decoder that is right once the same problems are put another way."""
    cases = [case for case, _ in wrong.calls]

    def passes(restate: Callable[[Inputs], Inputs]) -> bool:
        batch = [restate(case.inputs) for case in cases]
        found = outcomes(function, exercise, batch, wrong.setup)
        return len(found) == len(cases) and all(
            case.accepts(_renamed(outcome.value, inputs["tagset"], case.inputs["tagset"]))
            for case, inputs, outcome in zip(cases, batch, found, strict=True)
        )

    if wrong.tested.name == "negative" and passes(_reweighed(lambda weight: 2**18 * weight)):
        return "integer-weights"
    if wrong.tested.name == "negative" and passes(_reweighed(lambda weight: weight + 30_000)):
        return "best-starts-finite"
    if 2 * len(wrong.failures) >= len(cases) > 3 and passes(_numbered):
        return "positions-for-tags"
    return ""


def _reweighed(change: Callable[[float], float]) -> Callable[[Inputs], Inputs]:
    return lambda inputs: inputs | {"theta": {k: change(w) for k, w in inputs["theta"].items()}}


def _numbered(inputs: Inputs) -> Inputs:
    """The same problem, with the tags renamed 0, 1, 2..."""
    number = {tag: position for position, tag in enumerate(inputs["tagset"])}
    theta = {
        (kind, number.get(a, a), number.get(b, b) if kind == "trans" else b): weight
        for (kind, a, b), weight in inputs["theta"].items()
    }
    return inputs | {"tagset": list(number.values()), "theta": theta}


def _renamed(tags: Any, old: list, new: list) -> Any:
    known = isinstance(tags, list) and all(tag in old for tag in tags)
    return [new[old.index(tag)] for tag in tags] if known else None


def _ignores_the_sentence(exercise: Exercise, returned: Returned) -> bool:
    """Whether sentences of different lengths all get as many tags, or words that are not theirs."""
    if exercise.name == "viterbi":
        lengths = {len(value) if isinstance(value, list) else 0 for _, value in returned}
        asked = {len(case.expected) for case, _ in returned}
        return len(lengths) == 1 < len(asked) and min(lengths) > 2
    return exercise.name == "features" and any(
        _is_foreign_emission(key, case.inputs)
        for case, value in returned
        if isinstance(value, dict)
        for key in value
    )


def _is_foreign_emission(key: Any, inputs: Inputs) -> bool:
    match key:
        case ("emit", tag, str(word)) if tag in inputs["tags"] and word.isalpha():
            return word.lower() not in " ".join(inputs["words"] + inputs["tags"]).lower()
    return False


def _uneven(case: Case, got: Any) -> bool:
    """Whether the features of a run's only step were averaged with different factors."""
    if len(case.inputs["examples"]) * case.inputs["epochs"] != 1 or not isinstance(got, dict):
        return False
    pairs = [(got.get(key, 0.0), value) for key, value in case.expected.items() if value]
    ratios = {round(a / b, 6) for a, b in pairs if isinstance(a, float)}
    return len(ratios) > 2 and min(ratios) >= 0 and max(ratios) <= 2
