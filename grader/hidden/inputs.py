"""Generators of inputs, one for each property of each exercise.

Every number is a multiple of 1/16, so floating point is exact and no rounding can turn a tie one
way for one right answer and the other way for another. Each property varies only what it is about,
so that one bug costs only the points of what it breaks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from coursekit.check.arguments import Inputs, WordTagging, as_task
from perceptron_lib import train_binary, weight_history
from perceptron_lib.sequences import START, STOP

WHOLE = [-4, -3, -2, -1, 1, 2, 3, 4]
QUARTERS = [n / 4 for n in range(-11, 12) if n]
ETAS = [0.5, 2, 0.25, 1.5, 3]
WORDS = ["dog", "saw", "bit", "fish", "can", "that", "run", "old"]
TAGS = ["NN", "VB", "DT", "JJ", "IN", "RB", "PRP", "CC", "MD", "TO", "CD", "VBD"]


@dataclass(frozen=True)
class Source:
    """Where a property's cases come from."""

    draw: Callable[[Random, int], Inputs | None]  # for a size from 0 up; None means draw again
    exposes: Sequence[str] = ()  # wrong programs that every other case must tell from a right one
    count: int = 6


def _source(draw: Callable, *exposes: str, count: int = 6, **options: Any) -> Source:
    return Source(partial(draw, **options), exposes, count)


def _points(r: Random, size: int, values: Sequence = WHOLE, any_d: bool = False) -> Inputs:
    d = [3, 1, 4, 2, 5, 3][size % 6] if any_d else 2
    xs = [[r.choice(values) for _ in range(d)] for _ in range(size + 2)]
    return {"xs": xs, "ys": [r.choice([-1, 1]) for _ in xs]}


def _trace(r: Random, size: int, **options: Any) -> Inputs:
    points = _points(r, size, **options)
    return points if size else {name: values[:1] for name, values in points.items()}


def _separable(r: Random, size: int, max_epochs: int, **options: Any) -> Inputs | None:
    points = _points(r, size, **options)
    settled = train_binary(**points, max_epochs=7) == (w := train_binary(**points, max_epochs=8))
    pairs = zip(points["xs"], points["ys"], strict=True)
    clean = all(y * sum(a * b for a, b in zip(w, x, strict=True)) > 0 for x, y in pairs)
    return points | {"max_epochs": max_epochs} if settled and clean else None


def _capped(r: Random, size: int) -> Inputs:
    points = _points(r, size + 1)
    if size % 3 == 2:  # no line separates a point from itself
        points = {"xs": [*points["xs"], points["xs"][0]], "ys": [*points["ys"], -points["ys"][0]]}
    return points | {"max_epochs": [2, 1, 3, 5, 4, 7][size % 6]}


def _classes(
    r: Random, size: int, values: Sequence = range(5), epochs: int = 1, unseen: int = 0
) -> Inputs:
    n_classes, d = [3, 2, 3, 4, 3, 5][size % 6], [2, 3, 1, 3, 4, 2][size % 6]
    ys = [*range(n_classes), *r.choices(range(n_classes), k=size)]
    r.shuffle(ys)
    return {
        "xs": [r.choices(values, k=d) for _ in ys],
        "ys": [y + unseen * (size % 2) for y in ys],
        "n_classes": n_classes + unseen,
        "epochs": epochs + (size % 3 if epochs > 1 else 0),
    }


def _sentence(r: Random, size: int, repeats: bool = False, cased: bool = False) -> Inputs:
    if repeats:
        return {"words": r.choices(WORDS[:2], k=size + 3), "tags": r.choices(TAGS[:2], k=size + 3)}
    words = r.sample(WORDS, size + 2)
    if cased:
        words = [r.choice([word, word.title(), word.upper(), f"{word}'s", "."]) for word in words]
    return {"words": words, "tags": r.sample(TAGS, size + 2)}


def _any_sentence(r: Random, size: int) -> Inputs:
    length = [1, 2, 3, 1, 6, 12][size % 6]
    return {
        "words": r.choices(["The", "the", "NN", "3"], k=length),
        "tags": r.choices(TAGS[:3], k=length),
    }


def _vector(r: Random, keys: Sequence, values: Sequence) -> dict:
    return {key: r.choice(values) for key in keys}


def _keys(r: Random, count: int) -> list:
    return r.sample([("emit", tag, word) for tag in TAGS[:3] for word in WORDS], count)


def _pair(r: Random, size: int, values: Sequence, mappings: str, empty: bool = False) -> Inputs:
    keys, edge = _keys(r, size + 3), 1 + size // 3
    gold = [] if empty and size == 3 else keys[:-edge]
    predicted = [] if empty and size == 5 else keys[edge:]
    vectors = {"gold": _vector(r, gold, values), "predicted": _vector(r, predicted[::-1], values)}
    return vectors | {"mappings": mappings}


def _sparse(r: Random, size: int, name: str, missing: bool = False) -> Inputs:
    keys = _keys(r, size + 3)
    theta = [] if missing and size == 4 else keys[missing:]
    other = [] if missing and size == 5 else keys[: 2 + size // 2]
    return {
        "theta": _vector(r, r.sample(theta, len(theta)), QUARTERS),
        name: _vector(r, other, QUARTERS),
        "mappings": "dict" if size % 2 == 0 else "defaultdict",
    }


def _update(r: Random, size: int, etas: Sequence = (1,), missing: bool = False) -> Inputs:
    inputs = _sparse(r, size, "g", missing)
    if size == 3:  # an update that brings a weight to exactly zero
        key = list(inputs["g"])[-1]
        inputs["theta"][key] = -etas[size % len(etas)] * inputs["g"][key]
    return inputs | {"eta": etas[size % len(etas)]}


def _trellis(
    r: Random,
    size: int,
    weighted: Sequence[str] = ("emit", "trans"),
    values: Sequence = range(1, 100),
    shapes: Sequence[tuple[int, int]] = ((2, 2), (3, 2), (3, 3), (4, 2), (4, 3), (5, 3)),
    density: float = 1,
) -> Inputs:
    n, k = shapes[size % len(shapes)]
    words, tagset = r.choices(WORDS, k=n), r.sample(TAGS, k)
    known = dict.fromkeys(words)
    keys = {
        "emit": [("emit", tag, word) for word in known for tag in tagset],
        "trans": [("trans", previous, tag) for previous in tagset for tag in tagset],
        START: [("trans", START, tag) for tag in tagset],
        STOP: [("trans", tag, STOP) for tag in tagset],
    }
    kept = [key for kind in weighted for key in keys[kind] if r.random() < density]
    theta = _vector(r, kept, values)
    return {"words": words, "tagset": tagset, "theta": theta, "mappings": "Counter"}


def _same_words(r: Random, size: int) -> Inputs:
    """One sentence and tag set under changing weights, which a careless cache gets wrong."""
    tagset, words = ["VB", "NN"], ["Can", "can", "Can"]
    keys = [("emit", tag, word) for tag in tagset for word in words[:2]]
    keys += [("trans", previous, tag) for previous in tagset for tag in tagset]
    theta = _vector(r, keys, range(1, 100))
    return {"words": words, "tagset": tagset, "theta": theta, "mappings": "Counter"}


def _negative(r: Random, size: int) -> Inputs:
    offset = [0, 0, -20, 0, -20_000, 0, -3, 0][size % 8]
    return _trellis(r, size, values=[offset + n / 4 for n in range(-15, 8)] if offset else _SMALL)


def _task(
    r: Random,
    size: int,
    epochs: Sequence[int] = (1,),
    etas: Sequence = (1,),
    valued: bool = False,
    steps: str = "any",
) -> Inputs | None:
    words = WORDS[: 3 + size // 3]
    sentences = [
        r.choices(words, k=r.randint(2, 4)) if valued else r.sample(words, r.randint(1, 2))
        for _ in range(2 + size // 2 + (epochs != (1,)))
    ]
    inputs = {
        "examples": [(x, r.choices(WordTagging.TAGS, k=len(x))) for x in sentences],
        "values": _vector(r, words, [0.5, 2, -1, 1.5, -0.25]) if valued else {},
        "epochs": epochs[size % len(epochs)],
        "eta": etas[size % len(etas)],
    }
    history = [{}, *({k: v for k, v in w.items() if v} for w in weight_history(**as_task(inputs)))]
    moved = [before != after for before, after in zip(history, history[1:], strict=False)]
    n = len(sentences)
    fits = {
        "any": True,
        "all mistakes": all(moved),
        "some right": not all(moved),
        "settles": size % 2 == 0 or (inputs["epochs"] > 2 and not any(moved[-2 * n :])),
    }
    return inputs if fits[steps] and history[-1] else None


def _one_step_first(r: Random, size: int) -> Inputs | None:
    """Among runs of mistakes, a run of a single step: there, all features share one factor."""
    if size != 1:
        return _task(r, size, steps="all mistakes")
    return {"examples": [(r.sample(WORDS, 2), ["V", "D"])], "values": {}, "epochs": 1, "eta": 1}


_SMALL = [n / 16 for n in range(-30, 31)]
_ALL_FOUR = ("emit", "trans", START, STOP)
_SHORT = ((1, 2), (2, 2), (1, 3), (3, 2), (2, 3), (4, 3), (2, 1))
_ZEROS = [-2, -1, 0, 0, 1, 2]
_SIGN = ("zero-score-passes/2", "zero-score-passes/3")

SOURCES: dict[str, dict[str, Source]] = {
    "perceptron_trace": {
        "plane": _source(_points, "updates-when-right", count=8),
        "zeros": _source(_points, *_SIGN, values=_ZEROS, count=8),
        "fractions": _source(_trace, "integer-weights", values=QUARTERS, any_d=True, count=8),
        "unchanged": _source(_trace, values=[float(n) for n in WHOLE], count=4),
    },
    "train_binary": {
        "passes": _source(_separable, "one-pass-only", "last-example-decides", max_epochs=10),
        "zeros": _source(_separable, "every-coordinate", values=_ZEROS, max_epochs=10),
        "cap": _source(_capped, "no-epoch-cap", "epochs-off-by-one/1", "epochs-off-by-one/2"),
        "stop": _source(_separable, "one-pass-only", max_epochs=100_000, count=3),
        "fractions": _source(_separable, "one-pass-only", values=QUARTERS, any_d=True, max_epochs=9),
    },
    "train_multiclass": {
        "pass": _source(_classes, "all-classes-penalised", "ones-for-values"),
        "epochs": _source(_classes, "epochs-off-by-one/1", "epochs-off-by-one/2", epochs=2),
        "ties": _source(_classes, "ties-to-highest", "tie-is-mistake", values=[0, 1]),
        "unseen": _source(_classes, "no-penalty", unseen=2, count=4),
        "fractions": _source(_classes, "integer-weights", values=QUARTERS),
        "unchanged": _source(_classes, "no-penalty", values=[1.0, 2.0, 3.0], count=3),
    },
    "features": {
        "emissions": _source(_sentence, count=4),
        "transitions": _source(_sentence, count=4),
        "start": _source(_sentence, count=4),
        "stop": _source(_sentence, count=4),
        "repeats": _source(_sentence, "presence-not-counts", repeats=True),
        "case": _source(_sentence, "case-folded", cased=True, count=4),
        "whole": _source(_any_sentence),
    },
    "update_vector": {
        "keys": _source(_pair, values=[1], mappings="Counter"),
        "counts": _source(_pair, "key-sets/1", values=[1, 2, 3, 5], mappings="Counter"),
        "dicts": _source(_pair, "key-sets/1", values=QUARTERS, mappings="dict", empty=True),
        "unchanged": _source(_pair, values=[1, 2], mappings="defaultdict", count=4),
    },
    "viterbi": {
        "emissions": _source(_trellis, weighted=["emit"], shapes=_SHORT, count=7),
        "transitions": _source(_trellis, "greedy/1", "best-of-each-column/1", "key-order/2", count=8),
        "start": _source(_trellis, "no-start", weighted=_ALL_FOUR[:3], shapes=_SHORT[:6]),
        "stop": _source(_trellis, "no-stop", weighted=("emit", "trans", STOP), shapes=_SHORT[:6]),
        "negative": _source(_negative, "greedy/1", count=8),
        "ties": _source(_trellis, "greedy/1", values=[-1, 1, 1, 2], density=0.5, count=8),
        "again": _source(_same_words, "case-folded"),
        "large": _source(_trellis, "greedy/1", shapes=((7, 5), (4, 12), (24, 2)), count=3,
                         values=range(1, 1000)),
    },
    "train_structured": {
        "pass": _source(_task, "batch-updates", "overwrites-keys/1"),
        "epochs": _source(_task, "epochs-off-by-one/1", "epochs-off-by-one/2", epochs=(2, 3, 2, 4, 3, 3)),
        "eta": _source(_task, etas=ETAS, count=5),
        "values": _source(_task, "key-sets/1", valued=True),
        "visits": _source(_task, epochs=(3, 4), steps="settles", count=4),
    },
    "train_averaged": {
        "mistakes": _source(_one_step_first, "overwrites-keys/1"),
        "correct": _source(_task, "counter-only-on-mistakes/mistakes 1 t", steps="some right"),
        "epochs": _source(_task, "sum-reset", epochs=(2, 3, 3, 4), steps="settles"),
        "eta": _source(_task, "sum-lacks-eta", etas=ETAS, count=5),
        "values": _source(_task, "key-sets/1", valued=True, count=5),
    },
    "sparse_dot": {
        "values": _source(_sparse, "negatives-dropped/1", "negatives-dropped/2", name="f"),
        "missing": _source(_sparse, name="f", missing=True, count=8),
    },
    "sparse_update": {
        "values": _source(_update, "negatives-dropped/1", "negatives-dropped/2"),
        "eta": _source(_update, etas=(0.5, 2, -1, 0.25, 0, 1.5)),
        "missing": _source(_update, missing=True, count=8),
    },
}  # fmt: skip
