"""The known mistakes, and which of them explain the values that a function returned."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from coursekit.check.exercises import Exercise
from coursekit.check.marking import Key, Trial
from coursekit.check.report import Diagnosis
from coursekit.check.values import signature

PROBED = ("positions-for-tags", "counter-per-feature")  # as certain as a match, without a program


@dataclass(frozen=True)
class Match:
    """A known wrong program that returned just what the student's did on most properties."""

    mistake: str
    explains: frozenset[str]  # the failed properties among them
    only_zeros: bool = False  # they agree on nothing that a stub could not return

    @property
    def share_lost(self) -> float | None:
        """The most that this one mistake should cost, as a share of the points for values."""
        return None if self.only_zeros else _entries()[self.mistake].get("costs")


@cache
def catalogue() -> dict[str, Diagnosis]:
    """Every known mistake, by its id."""
    return {
        mistake: Diagnosis(entry["title"], entry["advice"], entry.get("section", ""))
        for mistake, entry in _entries().items()
    }


@cache
def _entries() -> dict[str, dict]:
    return tomllib.loads(files(__package__).joinpath("mistakes.toml").read_text("utf-8"))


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
    zeros = {t.tested.name for t in trials if _is_zero([outcome.value for _, outcome in t.calls])}
    tied = {trial.tested.name for trial in trials if trial.tested.tied}
    found, enough = [], sum(not trial.crashes for trial in trials) / 2
    for program, names in sorted(agreeing.items(), key=lambda entry: -len(entry[1])):
        only_zeros = names <= zeros
        if names & unexplained and len(names) >= (len(trials) if only_zeros else enough):
            explains = frozenset(unexplained & (names | tied))
            found.append(Match(program.partition("/")[0], explains, only_zeros))
            unexplained -= explains
    return found


def _is_zero(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_zero, value.values() if isinstance(value, dict) else value))
    return not value
