"""Wrong binary and multiclass perceptrons."""

from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from perceptron_lib import perceptron_trace, train_binary, train_multiclass

Programs = dict[str, Callable[..., Any]]


def _trace(xs: list, ys: list, rule: str = "", start: list | None = None) -> list:
    trace = [start or [0] * len(xs[0])]
    for x, y in zip(xs, ys, strict=True):
        w = trace[-1]
        score = sum(a * b for a, b in zip(w, x, strict=True))
        right = y * score > 0 or (score == 0 and rule in ("zero is right", f"zero is {y:+}"))
        if not right or rule == "always":
            w = [a + (1 if rule == "no label" else y) * b for a, b in zip(w, x, strict=True)]
        trace.append([int(a) for a in w] if rule == "whole" else w)
    return trace


def _changed_at_all(trace: list) -> bool:
    return any(before != after for before, after in pairwise(trace))


def _changed_everywhere(trace: list) -> bool:
    return any(all(a != b for a, b in zip(*step, strict=True)) for step in pairwise(trace))


def _binary(
    xs: list, ys: list, max_epochs: int, rule: str = "", goes_on: Callable = _changed_at_all
) -> list:
    w = None
    for _ in range(min(max_epochs, 200)):
        trace = _trace(xs, ys, rule, w)
        w = trace[-1]
        if not goes_on(trace):
            break
    return w or []


def _multiclass(xs: list, ys: list, n_classes: int, epochs: int, rule: str = "") -> np.ndarray:
    weights = np.zeros((n_classes, len(xs[0])))
    for x, y in list(zip(np.array(xs), ys, strict=True)) * epochs:
        scores = weights @ x
        best = [label for label in range(n_classes) if scores[label] == scores.max()]
        rivals = [label for label in best if label != y] if rule == "tie loses" else []
        predicted = best[-1] if rule == "highest" else (rivals or best)[0]
        if predicted == y:
            continue
        step = np.sign(abs(x)) if rule == "ones" else x
        losers = {"all": [c for c in range(n_classes) if c != y], "no penalty": []}
        weights[losers.get(rule, [predicted])] -= step
        weights[y] += 0 if rule == "no reward" else step
        weights = np.trunc(weights) if rule == "whole" else weights
    return weights


_RULES = {
    "zero-score-passes/1": "zero is right",
    "zero-score-passes/2": "zero is +1",
    "zero-score-passes/3": "zero is -1",
    "label-ignored": "no label",
    "updates-when-right": "always",
    "integer-weights": "whole",
}

TRACE: Programs = {
    **{name: partial(_trace, rule=rule) for name, rule in _RULES.items()},
    "trace-lacks-start": lambda xs, ys: perceptron_trace(xs, ys)[1:],
    "trace-lacks-end": lambda xs, ys: perceptron_trace(xs, ys)[:-1],
    "trace-only-mistakes": lambda xs, ys: [w for w, _ in groupby(perceptron_trace(xs, ys))],
    "trace-aliased/1": lambda xs, ys: perceptron_trace(xs, ys)[-1:] * (len(xs) + 1),
    "trace-aliased/2": lambda xs, ys: [(t := perceptron_trace(xs, ys))[0], *t[-1:] * len(xs)],
    "trace-aliased/3": lambda xs, ys: [(t := perceptron_trace(xs, ys))[-1], *t[1:]],
    "extra-dimension/1": lambda xs, ys: [[w] for w in perceptron_trace(xs, ys)],
    "extra-dimension/2": lambda xs, ys: np.array(perceptron_trace(xs, ys))[..., None],
}

BINARY: Programs = {
    **{name: partial(_binary, rule=rule) for name, rule in _RULES.items()},
    "no-epoch-cap": lambda xs, ys, max_epochs: train_binary(xs, ys, 200),
    "one-pass-only": lambda xs, ys, max_epochs: train_binary(xs, ys, 1),
    "epochs-off-by-one/1": lambda xs, ys, max_epochs: train_binary(xs, ys, max_epochs + 1),
    "epochs-off-by-one/2": lambda xs, ys, max_epochs: train_binary(xs, ys, max_epochs - 1),
    "every-coordinate": partial(_binary, goes_on=_changed_everywhere),
    "last-example-decides": partial(_binary, goes_on=lambda trace: trace[-1] != trace[-2]),
    "extra-dimension/1": lambda **inputs: [train_binary(**inputs)],
    "extra-dimension/2": lambda **inputs: [[w] for w in train_binary(**inputs)],
}

MULTICLASS: Programs = {
    "ties-to-highest": partial(_multiclass, rule="highest"),
    "tie-is-mistake": partial(_multiclass, rule="tie loses"),
    "all-classes-penalised": partial(_multiclass, rule="all"),
    "no-penalty": partial(_multiclass, rule="no penalty"),
    "no-reward": partial(_multiclass, rule="no reward"),
    "ones-for-values": partial(_multiclass, rule="ones"),
    "integer-weights": partial(_multiclass, rule="whole"),
    "transposed": lambda **inputs: train_multiclass(**inputs).T,
    "one-pass-only": lambda epochs, **rest: train_multiclass(**rest, epochs=1),
    "epochs-off-by-one/1": lambda epochs, **rest: train_multiclass(**rest, epochs=epochs + 1),
    "epochs-off-by-one/2": lambda epochs, **rest: train_multiclass(**rest, epochs=epochs - 1),
    "classes-from-labels": lambda xs, ys, n_classes, epochs: train_multiclass(
        xs, ys, max(ys) + 1, epochs
    ),
}
