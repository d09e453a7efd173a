"""Wrong trainers, and the many ways to miscount the steps of an average."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from operator import eq
from typing import Any, NamedTuple

from grader.hidden.wrong.sparse import DIFFERENCE, UPDATE, Programs, scaled, updated
from perceptron_lib import sparse_update, train_averaged, train_structured, update_vector


class Step(NamedTuple):
    """One example of a run."""

    epoch: int  # from 1
    position: int  # from 1, within the epoch
    mistake: bool
    g: dict


def _steps(
    examples: list,
    features: Callable,
    decode: Callable,
    epochs: int,
    eta: float,
    difference: Callable = update_vector,
    batch: bool = False,
    skips: Callable[[list, list], bool] = eq,
) -> Iterator[Step]:
    theta: dict = {}
    for epoch in range(1, epochs + 1):
        seen = dict(theta) if batch else theta
        for position, (x, y) in enumerate(examples, start=1):
            predicted = decode(x, seen)
            g = {} if skips(predicted, y) else difference(features(x, y), features(x, predicted))
            sparse_update(theta, g, eta)
            yield Step(epoch, position, predicted != y, g)


def _total(steps: list[Step], factors: list[float]) -> dict:
    total: dict = {}
    for step, factor in zip(steps, factors, strict=True):
        sparse_update(total, step.g, factor)
    return total


def _final(**task: Any) -> dict:
    steps = list(_steps(**task))
    return _total(steps, [task["eta"]] * len(steps))


def _averaged(weigh: Callable[[list[Step]], list[float]], **task: Any) -> dict:
    """Every average is a sum of the updates; `weigh` gives the share that each one has."""
    steps = list(_steps(**task))
    return scaled(_total(steps, weigh(steps)), task["eta"])


def _by_counter(clock: str, lag: int, divisor: str, steps: list[Step]) -> list[float]:
    """The shares when S takes the factor `t - lag`, and t is counted by `clock`."""
    *times, end = _CLOCKS[clock](steps)
    T = {
        "t": end,
        "t+1": end + 1,
        "t-1": end - 1,
        "steps": len(steps),
        "examples": steps[-1].position,
        "epochs": steps[-1].epoch,
    }[divisor]
    return [1 - (t - lag) / (T or 1) for t in times]


def _running(gain: Callable[[Step], int], early: bool, steps: list[Step]) -> Iterator[int]:
    """A counter that gains so much at each step, either before it is used or mostly after."""
    t = 0
    for step in steps:
        yield t + (gain(step) if early else 1)
        t += gain(step)
    yield t


def _share(formula: Callable[[int, int, bool], float], steps: list[Step]) -> list[float]:
    last = steps[-1].epoch
    return [formula(t, len(steps), s.epoch == last) for t, s in enumerate(steps, start=1)]


def _with_eta(train: Callable, change: Callable[[float], float], eta: float, **task: Any) -> dict:
    return train(**task, eta=change(eta))


def _stopping_early(back: int, epochs: int, **task: Any) -> dict:
    """Stops after the first clean epoch, or `back` epochs before that."""
    busy = {step.epoch for step in _steps(**task, epochs=epochs) if step.mistake}
    return train_averaged(**task, epochs=min(epochs, len(busy) + 1 - back))


def _updating_by(
    rule: Callable, examples: list, features: Callable, decode: Callable, epochs: int, eta: float
) -> dict:
    theta: dict = {}
    for x, y in examples * epochs:
        theta = rule(theta, update_vector(features(x, y), features(x, decode(x, theta))), eta)
    return theta


def _counted_twice(gold: dict, predicted: dict) -> dict:
    g = update_vector(gold, predicted)
    return {key: value * ((key in gold) + (key in predicted)) for key, value in g.items()}


def _averaged_in_counters(
    examples: list, features: Callable, decode: Callable, epochs: int, eta: float
) -> dict:
    theta: Counter = Counter()
    S: Counter = Counter()
    for t, (x, y) in enumerate(examples * epochs):
        g = update_vector(features(x, y), features(x, decode(x, theta)))
        theta += Counter(scaled(g, eta))
        S += Counter(scaled(g, t * eta))
    return {key: theta[key] - S[key] / (epochs * len(examples)) for key in theta}


def _final_keys_only(**task: Any) -> dict:
    final = train_structured(**task)
    return {key: value for key, value in train_averaged(**task).items() if final.get(key)}


def _lacking_eta(eta: float, **task: Any) -> dict:
    return updated(train_averaged(**task, eta=1), train_structured(**task, eta=1), eta - 1)


# The counter's value at each step, then its value at the end.
_CLOCKS: dict[str, Callable[[list[Step]], Any]] = {
    "steps": lambda steps: [*range(1, len(steps) + 1), len(steps)],
    "epochs": lambda steps: [step.epoch for step in (*steps, steps[-1])],
    "positions": lambda steps: [step.position for step in (*steps, steps[-1])],
    "mistakes": partial(_running, lambda step: step.mistake, True),
    "twice": partial(_running, lambda step: 1 + step.mistake, True),
    "twice, late": partial(_running, lambda step: 1 + step.mistake, False),
}
_OFF_BY_ONE = {
    "averages-theta-0": (0, "t+1"),
    "factor-too-small": (2, "t"),
    "factor-too-large": (0, "t"),
    "divides-by-one-more": (1, "t+1"),
    "divides-by-one-less": (1, "t-1"),
    "divides-by-one-epoch/1": (1, "examples"),
    "divides-by-one-epoch/2": (1, "epochs"),
}
_MISCOUNTS = {
    "epochs": "counter-counts-epochs",
    "positions": "counter-restarts",
    "mistakes": "counter-only-on-mistakes",
    "twice": "counter-twice-on-mistakes",
    "twice, late": "counter-twice-on-mistakes",
}
_SHARES: dict[str, Callable[[int, int, bool], float]] = {  # of step t of T, in the last epoch?
    "not-averaged": lambda t, T, last: 1,
    "not-divided/1": lambda t, T, last: 1 - (t - 1),
    "not-divided/2": lambda t, T, last: T - (t - 1),
    "sum-added": lambda t, T, last: 1 + (t - 1) / T,
    "sum-reset": lambda t, T, last: 1 - last * (t - 1) / T,
}
_ETAS: dict[str, Callable[[float], float]] = {
    "eta-ignored": lambda eta: 1,
    "one-plus-eta": lambda eta: 1 + eta,
    "eta-twice": lambda eta: eta * eta,
}
_DIFFERENCES: Programs = {
    **DIFFERENCE,
    "shared-keys-twice": _counted_twice,
    "no-penalty": lambda gold, predicted: gold,
    "no-reward": lambda gold, predicted: scaled(predicted, -1),
    "ones-for-values": DIFFERENCE["key-sets/2"],
    "ones-for-values/2": lambda gold, predicted: {
        key: 1 if value > 0 else -1 for key, value in update_vector(gold, predicted).items()
    },
    "counter-subtraction/2": lambda gold, predicted: +Counter(update_vector(gold, predicted)),
}
del _DIFFERENCES["key-sets/2"]  # in a trainer, this is better known as "ones-for-values"
_COMPARISONS: Programs = {
    "partial-comparison/1": lambda a, b: sorted(a) == sorted(b),
    "partial-comparison/2": lambda a, b: a[0] == b[0],
}
_RIGHT_SHARES = partial(_by_counter, "steps", 1, "t")

STRUCTURED: Programs = {
    **{name: partial(_with_eta, train_structured, change) for name, change in _ETAS.items()},
    **{
        name + suffix: partial(_final, difference=wrong, skips=skips)
        for name, wrong in _DIFFERENCES.items()
        for suffix, skips in (("", eq), ("/unguarded", lambda a, b: False))
    },
    **{name: partial(_final, skips=skips) for name, skips in _COMPARISONS.items()},
    "one-pass-only": lambda epochs, **task: train_structured(**task, epochs=1),
    "epochs-off-by-one/1": lambda epochs, **task: train_structured(**task, epochs=epochs + 1),
    "epochs-off-by-one/2": lambda epochs, **task: train_structured(**task, epochs=epochs - 1),
    "batch-updates": partial(_final, batch=True),
    "negatives-dropped": partial(_updating_by, UPDATE["negatives-dropped/1"]),
    "weights-replaced": partial(_updating_by, UPDATE["overwrites-keys"]),
}

AVERAGED: Programs = {
    **{
        name: partial(_averaged, partial(_by_counter, "steps", *how))
        for name, how in _OFF_BY_ONE.items()
    },
    **{name: partial(_averaged, partial(_share, formula)) for name, formula in _SHARES.items()},
    **{
        f"{mistake}/{clock} {lag} {T}": partial(_averaged, partial(_by_counter, clock, lag, T))
        for clock, mistake in _MISCOUNTS.items()
        for lag, T in product((1, 0), ("t", "t+1", "steps"))
    },
    **{name: partial(_with_eta, train_averaged, change) for name, change in _ETAS.items()},
    **{
        name: partial(_averaged, _RIGHT_SHARES, difference=wrong)
        for name, wrong in _DIFFERENCES.items()
    },
    **{name: partial(_averaged, _RIGHT_SHARES, skips=s) for name, s in _COMPARISONS.items()},
    "sum-lacks-eta": _lacking_eta,
    "negatives-dropped": _averaged_in_counters,
    "final-keys-only": _final_keys_only,
    "stops-early/1": partial(_stopping_early, 0),
    "stops-early/2": partial(_stopping_early, 1),
    "one-pass-only": lambda epochs, **task: train_averaged(**task, epochs=1),
}
