"""Name the misconception behind a wrong answer, from what the function did, not from its text."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from coursekit.check.calling import Function, Outcome, outcomes
from coursekit.check.exercises import Exercise
from coursekit.check.marking import Case, Key, Trial
from coursekit.check.report import Diagnosis
from coursekit.check.values import same, signature

ERRORS = {  # a phrase in an error's message -> the mistake
    "unsupported operand type(s) for -: 'dict' and 'dict'": "counter-subtraction",
    "Cannot cast ufunc": "integer-weights",
    "changed size during iteration": "changes-while-looping",
}
EFFECTS = {
    "changed": "changes-arguments",
    "grew": "grows-defaultdict",
    "skipped": "stops-early",
    "unused": "own-decoder",
}
ENDLESS = {"cap": "no-epoch-cap", "stop": "never-stops", "large": "brute-force"}


@dataclass(frozen=True)
class Match:
    """A known wrong program that returned just what the student's did on some properties."""

    mistake: str
    explains: frozenset[str]  # the failed properties among them
    agreement: int  # how many there are in all


@cache
def catalogue() -> dict[str, Diagnosis]:
    """Every known mistake, by its id."""
    entries = tomllib.loads(files(__package__).joinpath("mistakes.toml").read_text("utf-8"))
    return {mistake: Diagnosis(**entry) for mistake, entry in entries.items()}


def explained(mistake: str, exercise: Exercise) -> Diagnosis:
    """A mistake's text. Unless it names a section, it points to the exercise's own."""
    diagnosis = catalogue()[mistake]
    return replace(diagnosis, section=diagnosis.section or exercise.section)


def matches(key: Key, trials: Sequence[Trial]) -> list[Match]:
    """The fewest known wrong programs that explain the failed properties, the closest first."""
    unexplained = {t.tested.name for t in trials if t.has_wrong_values and not t.crashes}
    agreeing: dict[str, set[str]] = {}
    for trial in trials if unexplained else ():
        own = signature([outcome.value for _, outcome in trial.calls])
        for program, theirs in key.lookalikes(trial.tested.name).items():
            agreeing.setdefault(program, set()).update([trial.tested.name] * (own == theirs))
    found = []
    for program, names in sorted(agreeing.items(), key=lambda entry: -len(entry[1])):
        if explains := frozenset(names & unexplained):
            found.append(Match(program.partition("/")[0], explains, len(names)))
            unexplained -= explains
    return found


def symptoms(function: Function, key: Key, trials: Sequence[Trial], matched: bool) -> Iterator[str]:
    """The mistakes that show in how calls fail. Some are guessed only if nothing `matched`."""
    calls = [call for trial in trials for call in trial.calls]
    failed = [trial for trial in trials if trial.failures]
    for trial in failed:
        for case, outcome in trial.failures:
            yield from _symptoms_of_call(key.exercise, trial, case, outcome, trials[0])
    wrong = [trial for trial in failed if trial.has_wrong_values]
    if wrong and not matched and wrong[0].failures[0][1].kind in ("returned", "raised"):
        yield from _guess(function, key.exercise, wrong[0], calls)


def _symptoms_of_call(
    exercise: Exercise, trial: Trial, case: Case, outcome: Outcome, first: Trial
) -> Iterator[str]:
    if outcome.kind == "endless":
        special = trial.tested.name in ENDLESS and not first.crashes
        fits = exercise.name == "train_binary" or trial.tested.name == "large"
        yield ENDLESS[trial.tested.name] if special and fits else "endless-loop"
    elif outcome.kind == "raised":
        error = str(outcome.value)
        yield from (mistake for phrase, mistake in ERRORS.items() if phrase in error)
        if "KeyError" in error and exercise.name not in ("viterbi", "perceptron_trace"):
            yield from ["missing-key"] * isinstance(case.expected, dict | float)
    elif outcome.kind == "returned":
        effect = EFFECTS.get(outcome.effect.partition(" ")[0])
        if effect and (trial.tested.strict or effect == "own-decoder"):
            yield effect


def _guess(
    function: Function, exercise: Exercise, trial: Trial, calls: list[tuple[Case, Outcome]]
) -> Iterator[str]:
    """The first of the vaguer explanations that fits."""
    case, outcome = trial.failures[0]
    returned = [(case, outcome.value) for case, outcome in calls if outcome.kind == "returned"]
    again = outcomes(function, exercise, [case.inputs] * 3, trial.setup)
    if returned and all(value is None for _, value in returned):
        yield "returns-nothing"
    elif exercise.name == "viterbi" and _works_on_integer_tags(function, exercise, trial):
        yield "positions-for-tags"
    elif _ignores_the_sentence(exercise, returned):
        yield "hard-coded-sentence"
    elif len(returned) > 3 and all(value == returned[0][1] for _, value in returned):
        yield "ignores-arguments"
    elif outcome.kind == "returned" and not all(same(o.value, outcome.value) for o in again):
        yield "keeps-state"
    elif exercise.name == "train_averaged" and any(_uneven(*call) for call in returned):
        yield "counter-per-feature"


def _works_on_integer_tags(function: Function, exercise: Exercise, trial: Trial) -> bool:
    """Whether the failing cases come out right once the tags are renamed 0, 1, 2..."""
    cases = [case for case, _ in trial.failures]
    found = outcomes(function, exercise, [_numbered(case) for case in cases], trial.setup)
    return len(found) == len(cases) and all(
        isinstance(outcome.value, list)
        and all(tag in range(len(case.inputs["tagset"])) for tag in outcome.value)
        and case.accepts([case.inputs["tagset"][int(tag)] for tag in outcome.value])
        for case, outcome in zip(cases, found, strict=True)
    )


def _numbered(case: Case) -> dict:
    number = {tag: position for position, tag in enumerate(case.inputs["tagset"])}
    theta = {
        (kind, number.get(a, a), number.get(b, b) if kind == "trans" else b): weight
        for (kind, a, b), weight in case.inputs["theta"].items()
    }
    return case.inputs | {"tagset": list(number.values()), "theta": theta}


def _ignores_the_sentence(exercise: Exercise, returned: list[tuple[Case, object]]) -> bool:
    """Whether sentences of different lengths all get as many tags, or none of their own words."""
    if exercise.name == "viterbi":
        lengths = {len(value) if isinstance(value, list) else 0 for _, value in returned}
        return len(lengths) == 1 and min(lengths) > 2 and len(returned) > 3
    return exercise.name == "features" and any(
        isinstance(key, tuple) and len(key) == 3 and key[0] == "emit"
        and key[1] in case.inputs["tags"]
        and str(key[2]).lower() not in " ".join(case.inputs["words"]).lower()
        for case, value in returned if isinstance(value, dict)
        for key in value
    )  # fmt: skip


def _uneven(case: Case, got: object) -> bool:
    """Whether the features of a run's only step were averaged with different factors."""
    if len(case.inputs["examples"]) * case.inputs["epochs"] != 1 or not isinstance(got, dict):
        return False
    values = [(got.get(key, 0.0), value) for key, value in case.expected.items() if value]
    ratios = {round(a / b, 6) for a, b in values if isinstance(a, float)}
    return len(ratios) > 2 and min(ratios) >= 0
