"""Wrong feature functions and decoders."""

from collections.abc import Callable
from functools import partial
from typing import Any

from perceptron_lib import features, viterbi
from perceptron_lib.sequences import START, STOP

Programs = dict[str, Callable[..., Any]]

_BOUNDARIES = {"no-start": {START}, "no-stop": {STOP}, "no-boundaries": {START, STOP}}


def _without(symbols: set[str], mapping: dict) -> dict:
    return {key: value for key, value in mapping.items() if symbols.isdisjoint(key)}


def _swapped(kind: str, mapping: dict) -> dict:
    return {(k, b, a) if k == kind else (k, a, b): value for (k, a, b), value in mapping.items()}


def _lowered(words: list[str]) -> list[str]:
    return [word.lower() for word in words]


def _features_then(change: Callable[[dict], dict], words: list, tags: list) -> dict:
    return change(features(words, tags))


def _viterbi_on(change: Callable[[dict], dict], words: list, tagset: list, theta: dict) -> list:
    return viterbi(words, tagset, change(theta))


def _defaulting(kind: str, default: float, words: list, tagset: list, theta: dict) -> list[str]:
    keys = [("emit", tag, word) for tag in tagset for word in words]
    keys += [("trans", a, b) for a in (START, *tagset) for b in (*tagset, STOP)]
    return viterbi(words, tagset, {key: default for key in keys if kind in key} | theta)


def _greedy(words: list, tagset: list, theta: dict, stop: bool) -> list[str]:
    tags = [START]
    for position, word in enumerate(words, start=1):
        scores = [
            theta.get(("trans", tags[-1], tag), 0)
            + theta.get(("emit", tag, word), 0)
            + theta.get(("trans", tag, STOP), 0) * (stop and position == len(words))
            for tag in tagset
        ]
        tags.append(tagset[scores.index(max(scores))])
    return tags[1:]


def _columns(words: list, tagset: list, theta: dict, stop: bool) -> list[str]:
    unfinished = _without({STOP}, theta)
    tags = [viterbi(words[:n], tagset, unfinished)[-1] for n in range(1, len(words))]
    return [*tags, viterbi(words, tagset, theta if stop else unfinished)[-1]]


def _in_one_column(words: list, tagset: list, theta: dict) -> list[str]:
    """Each new score is written over the old one, which later tags of the column still need."""
    scores = {b: theta.get(("trans", START, b), 0) for b in tagset}
    scores = {b: score + theta.get(("emit", b, words[0]), 0) for b, score in scores.items()}
    paths = {b: [b] for b in tagset}

    def best_into(b: str) -> str:
        return max(tagset, key=lambda a: scores[a] + theta.get(("trans", a, b), 0))

    for word in words[1:]:
        before = dict(paths)
        for b in tagset:
            a = best_into(b)
            scores[b] = scores[a] + theta.get(("trans", a, b), 0) + theta.get(("emit", b, word), 0)
            paths[b] = [*before[a], b]
    return paths[best_into(STOP)]


_CHANGES: dict[str, Callable[[dict], dict]] = {
    **{name: partial(_without, symbols) for name, symbols in _BOUNDARIES.items()},
    "key-order/1": partial(_swapped, "emit"),
    "key-order/2": partial(_swapped, "trans"),
}

FEATURES: Programs = {
    **{name: partial(_features_then, change) for name, change in _CHANGES.items()},
    "presence-not-counts": lambda words, tags: dict.fromkeys(features(words, tags), 1),
    "case-folded": lambda words, tags: features(_lowered(words), tags),
}

VITERBI: Programs = {
    **{name: partial(_viterbi_on, change) for name, change in _CHANGES.items()},
    "transitions-ignored": partial(_viterbi_on, partial(_without, {"trans"})),
    "greedy/1": partial(_greedy, stop=True),
    "greedy/2": partial(_greedy, stop=False),
    "best-of-each-column/1": partial(_columns, stop=True),
    "best-of-each-column/2": partial(_columns, stop=False),
    **{
        f"missing-not-zero/{kind} {default}": partial(_defaulting, kind, default)
        for kind in ("trans", "emit", START, STOP)
        for default in (-1, 1, -1e9)
    },
    "case-folded": lambda words, **rest: viterbi(_lowered(words), **rest),
    "column-overwritten": _in_one_column,
    "tags-cut-short": lambda **inputs: [tag[0] for tag in viterbi(**inputs)],
    "reversed-path": lambda **inputs: viterbi(**inputs)[::-1],
    "boundary-tags-returned/1": lambda **inputs: [START, *viterbi(**inputs)],
    "boundary-tags-returned/2": lambda **inputs: [*viterbi(**inputs), STOP],
    "boundary-tags-returned/3": lambda **inputs: [START, *viterbi(**inputs), STOP],
    "positions-returned": lambda **inputs: list(map(inputs["tagset"].index, viterbi(**inputs))),
}
