"""Generators of inputs. Each takes a size from 0 up, and returns None if it wants to draw again.

Every number is a short binary fraction, so floating point is exact, and no rounding can turn a tie
one way for one right answer and the other way for another.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from coursekit.check.arguments import Inputs, WordTagging, as_task
from perceptron_lib import train_binary, weight_history
from perceptron_lib.sequences import START, STOP

WHOLE = [-4, -3, -2, -1, 1, 2, 3, 4]
QUARTERS = [n / 4 for n in range(-11, 12) if n]
TINY = [n / 2**14 for n in range(-11, 12) if n]  # lost to rounding, or to pruning near zero
ETAS = [0.5, 2, 0.25, 1.5, 3]
WORDS = ["dog", "saw", "bit", "fish", "can", "that", "run", "old"]
TAGS = ["NN", "VB", "DT", "JJ", "IN", "RB", "PRP", "CC", "MD", "TO", "CD", "VBD"]
MANY_TAGS = [*TAGS, *(f"X{n}" for n in range(12))]


def points(r: Random, size: int, values: Sequence = WHOLE, any_d: bool = False) -> Inputs:
    """Points with random labels."""
    d = [3, 1, 4, 2, 5, 3][size % 6] if any_d else 2
    unit = 1 / 64 if any_d and size == 7 else 1  # scores that are small, but not zero
    xs = [[r.choice(values) * unit for _ in range(d)] for _ in range(size + 2)]
    return {"xs": xs, "ys": [r.choice([-1, 1]) for _ in xs]}


def trace(r: Random, size: int, **options: Any) -> Inputs:
    """Points, the smallest case being a single one."""
    data = points(r, size, **options)
    return data if size else {name: values[:1] for name, values in data.items()}


def separable(r: Random, size: int, max_epochs: int, **options: Any) -> Inputs | None:
    """Points that training separates within 7 passes."""
    data = points(r, size, **options) if size != 1 else trace(r, 0, **options)
    settled = train_binary(**data, max_epochs=7) == (w := train_binary(**data, max_epochs=8))
    pairs = zip(data["xs"], data["ys"], strict=True)
    clean = all(y * sum(a * b for a, b in zip(w, x, strict=True)) > 0 for x, y in pairs)
    return data | {"max_epochs": max_epochs} if settled and clean else None


def capped(r: Random, size: int) -> Inputs:
    """Points, and a cap on the passes that is likely to bind."""
    if size == 7:  # two close neighbours, which take hundreds of passes to separate
        a = r.randint(15, 40)
        return {"xs": [[a, 1], [a + 1, 1]], "ys": [1, -1], "max_epochs": r.randint(101, 130)}
    data = points(r, size + 1)
    if size % 3 == 2:  # no line separates a point from itself
        data = {"xs": [*data["xs"], data["xs"][0]], "ys": [*data["ys"], -data["ys"][0]]}
    return data | {"max_epochs": [2, 1, 3, 5, 4, 7][size % 6]}


def classes(
    r: Random, size: int, values: Sequence = range(5), epochs: int = 1, unseen: int = 0
) -> Inputs:
    """Labelled points, with `unseen` classes that have none."""
    n_classes, d = [3, 2, 3, 4, 3, 5][size % 6], [2, 3, 1, 3, 4, 2][size % 6]
    ys = [*range(n_classes), *r.choices(range(n_classes), k=size)]
    r.shuffle(ys)
    ys = [n_classes - 1] if size == 1 and epochs == 1 else ys
    return {
        "xs": [r.choices(values, k=d) for _ in ys],
        "ys": [y + unseen * (size % 2) for y in ys],
        "n_classes": n_classes + unseen,
        "epochs": epochs + (size % 3 if epochs > 1 else 0),
    }


def sentence(r: Random, size: int, repeats: bool = False, cased: bool = False) -> Inputs:
    """A tagged sentence in which, unless `repeats`, no feature occurs twice."""
    if repeats:
        return {"words": r.choices(WORDS[:2], k=size + 3), "tags": r.choices(TAGS[:2], k=size + 3)}
    words = r.sample(WORDS, size + 2)
    if cased:
        words = [r.choice([word, word.title(), word.upper(), f"{word}'s", "."]) for word in words]
    tags = r.sample(TAGS, size + 2)
    return {"words": words, "tags": [tag.title() for tag in tags] if cased and size % 2 else tags}


def any_sentence(r: Random, size: int) -> Inputs:
    """A sentence of as little as one word, which may look like a tag."""
    length = [1, 2, 3, 1, 6, 12][size % 6]
    words = ["The", "the", "NN", "3"] if size > 2 else WORDS  # the first to be shown are plain
    return {"words": r.choices(words, k=length), "tags": r.choices(TAGS[:3], k=length)}


def _vector(r: Random, keys: Sequence, values: Sequence) -> dict:
    return {key: r.choice(values) for key in keys}


def _keys(r: Random, count: int) -> list:
    return r.sample([("emit", tag, word) for tag in TAGS[:3] for word in WORDS], count)


def pair(r: Random, size: int, values: Sequence, mappings: str, empty: bool = False) -> Inputs:
    """Two vectors, each with keys of its own and keys in common."""
    keys, edge = _keys(r, size + 3), 1 + size // 3
    values = TINY if values is QUARTERS and size == 4 else values
    gold = [] if empty and size == 3 else keys[:-edge]
    predicted = [] if empty and size == 5 else keys[edge:]
    vectors = {"gold": _vector(r, gold, values), "predicted": _vector(r, predicted[::-1], values)}
    return vectors | {"mappings": mappings}


def sparse(r: Random, size: int, name: str, missing: bool = False) -> Inputs:
    """`theta` and a smaller vector called `name`, with keys `missing` from `theta` if asked."""
    keys = _keys(r, size + 3)
    theta = [] if missing and size == 4 else keys[missing:]
    other = [] if missing and size == 5 else keys[: 2 + size // 2]
    return {
        "theta": _vector(r, r.sample(theta, len(theta)), QUARTERS),
        name: _vector(r, other, TINY if size == 7 else QUARTERS),
        "mappings": "dict" if size % 2 == 0 else "defaultdict",
    }


def update(r: Random, size: int, etas: Sequence = (1,), missing: bool = False) -> Inputs:
    """The arguments of a sparse update."""
    inputs = sparse(r, size, "g", missing)
    if size == 3:  # an update that brings a weight to exactly zero
        key = list(inputs["g"])[-1]
        inputs["theta"][key] = -etas[size % len(etas)] * inputs["g"][key]
    return inputs | {"eta": etas[size % len(etas)]}


def trellis(
    r: Random,
    size: int,
    weighted: Sequence[str] = ("emit", "trans"),
    values: Sequence = range(1, 100),
    shapes: Sequence[tuple[int, int]] = ((2, 2), (3, 2), (3, 3), (4, 2), (4, 3), (5, 3)),
    density: float = 1,
) -> Inputs:
    """A sentence of n words, K tags, and weights on the `weighted` kinds of feature."""
    n, k = shapes[size % len(shapes)]
    words, tagset = r.choices(WORDS, k=n), r.sample(MANY_TAGS if k > len(TAGS) else TAGS, k)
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


def large(r: Random, size: int, **options: Any) -> Inputs:
    """Among big trellises, one whose best path starts at the worst node: no beam will keep it."""
    inputs = trellis(r, size, **options)
    if len(inputs["tagset"]) == len(MANY_TAGS):
        worst, after = r.sample(MANY_TAGS, 2)
        inputs["theta"] |= {("emit", worst, inputs["words"][0]): 0, ("trans", worst, after): 5000}
    return inputs


def same_words(r: Random, size: int) -> Inputs:
    """One sentence and tag set under changing weights, which a careless cache gets wrong."""
    tagset, words = ["VB", "NN"], ["Can", "can", "Can"]
    keys = [("emit", tag, word) for tag in tagset for word in words[:2]]
    keys += [("trans", previous, tag) for previous in tagset for tag in tagset]
    theta = _vector(r, keys, range(1, 100))
    return {"words": words, "tagset": tagset, "theta": theta, "mappings": "Counter"}


def negative(r: Random, size: int) -> Inputs:
    """Weights that are fractional, tiny, or so negative that no path scores above zero."""
    offset, unit = {2: (-20, 1 / 4), 4: (-20_000, 1 / 4), 5: (0, 2**-16)}.get(size, (0, 1 / 16))
    return trellis(r, size, values=[offset + n * unit for n in range(-30, 31)])


def task(
    r: Random,
    size: int,
    epochs: Sequence[int] = (1,),
    etas: Sequence = (1,),
    valued: bool = False,
    steps: str = "any",
) -> Inputs | None:
    """A training run whose `steps` go as asked."""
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


def one_step_first(r: Random, size: int) -> Inputs | None:
    """Among runs of mistakes, a run of a single step: there, all features share one factor."""
    if size != 1:
        return task(r, size, steps="all mistakes")
    return {"examples": [(r.sample(WORDS, 2), ["V", "D"])], "values": {}, "epochs": 1, "eta": 1}
