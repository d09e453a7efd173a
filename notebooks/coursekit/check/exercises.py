"""The coding exercises: how each is called, and the properties that share its points."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from coursekit.check.arguments import Inputs, as_arrays, as_given, as_mappings, as_task


@dataclass(frozen=True)
class Property:
    """Something that a right answer does on every one of a list of cases."""

    name: str
    title: str
    points: int = 1
    strict: bool = False  # side effects count too
    tied: bool = False  # programs with the same mistake may break its ties differently
    keys: Callable[[Any], bool] | None = None  # compare only these entries of a mapping


@dataclass(frozen=True)
class Exercise:
    """A function that students write."""

    name: str
    section: str
    arguments: Callable[[Inputs], Inputs]
    size: Callable[[Inputs], int]  # the steps that the algorithm takes, which sets the budget
    properties: tuple[Property, ...]
    cost: Property | None = None
    in_place: str | None = None  # the argument that holds the answer after the call
    fresh: bool = False  # each call has to return a new object
    weighed: Callable[[Inputs], bool] = lambda inputs: False  # is memory limited on these inputs?


def _kind(kind: str, inner: bool = False) -> Callable[[Any], bool]:
    def matches(key: Any) -> bool:
        fits = isinstance(key, tuple) and key[:1] == (kind,)
        return fits and not (inner and ("<s>" in key or "</s>" in key))

    return matches


def _has(symbol: str) -> Callable[[Any], bool]:
    return lambda key: isinstance(key, tuple) and symbol in key


def _coordinates(inputs: Inputs) -> int:
    return len(inputs["xs"]) * len(inputs["xs"][0])


def _binary_steps(inputs: Inputs) -> int:
    """A huge cap comes only with points that take at most 8 passes to separate."""
    return _coordinates(inputs) * (inputs["max_epochs"] if inputs["max_epochs"] < 1000 else 8)


def _trellis_steps(inputs: Inputs) -> int:
    """n K^2, with room in a long sentence for a decoder that scores each prefix afresh."""
    n = len(inputs["words"])
    return n * max(n, len(inputs["tagset"]) ** 2)


def _words_seen(inputs: Inputs) -> int:
    return inputs["epochs"] * sum(len(x) for x, _ in inputs["examples"])


_UNCHANGED = Property("unchanged", "Is right without changing its arguments", strict=True)

_ALL = (
    Exercise(
        "perceptron_trace", "The update rule", as_arrays, _coordinates,
        (
            Property("plane", "Gives all T + 1 weight vectors for points in the plane", 2),
            Property("zeros", "Treats a score of zero as a mistake, at any step"),
            Property("fractions", "Works with fractions, in any dimension"),
            _UNCHANGED,
        ),
    ),
    Exercise(
        "train_binary", "One pass is not enough", as_arrays,
        _binary_steps,
        (
            Property("passes", "Separates data that needs several passes"),
            Property("zeros", "Handles zero scores and zero coordinates"),
            Property("cap", "Makes exactly `max_epochs` passes if none is clean"),
            Property("stop", "Stops after a clean pass"),
            Property("fractions", "Works with fractions, in any dimension, on unchanged arguments",
                     strict=True),
        ),
    ),
    Exercise(
        "train_multiclass", "The multiclass update", as_arrays,
        lambda inputs: _coordinates(inputs) * inputs["epochs"] * inputs["n_classes"],
        (
            Property("pass", "Makes the right updates in one pass", 3),
            Property("epochs", "Carries on for several epochs", 2),
            Property("ties", "Gives ties to the lowest class"),
            Property("unseen", "Has a row for a class that never occurs"),
            Property("fractions", "Works with fractional and negative features", 2),
            _UNCHANGED,
        ),
    ),
    Exercise(
        "features", "Features of a tagged sentence", as_given, lambda inputs: len(inputs["words"]),
        (
            Property("emissions", "Has an emission for each word", keys=_kind("emit")),
            Property("transitions", "Has a transition between each two tags",
                     keys=_kind("trans", inner=True)),
            Property("start", "Has the transition from `<s>`", keys=_has("<s>")),
            Property("stop", "Has the transition to `</s>`", keys=_has("</s>")),
            Property("repeats", "Counts a feature each time it occurs",
                     keys=lambda key: not (_has("<s>")(key) or _has("</s>")(key))),
            Property("case", "Keeps words exactly as they are written", keys=_kind("emit")),
            Property("whole", "Is exact on any sentence, in a new mapping, changing no argument",
                     strict=True),
        ),
        fresh=True,
    ),
    Exercise(
        "update_vector", "The update vector", as_mappings, lambda inputs: len(inputs["gold"]),
        (
            Property("keys", "Handles features in either mapping, or in both"),
            Property("counts", "Subtracts counts above 1"),
            Property("dicts", "Works on plain dicts, with fractional and negative values"),
            Property("unchanged", "Returns a new mapping, and changes no argument", strict=True),
        ),
        fresh=True,
    ),
    Exercise(
        "viterbi", "Viterbi", as_mappings,
        _trellis_steps,
        (
            Property("emissions", "Follows the emissions when nothing else has weight"),
            Property("transitions", "Finds the best sequence where a greedy choice does not", 2),
            Property("start", "Scores the transition from `<s>`"),
            Property("stop", "Scores the transition to `</s>`"),
            Property("negative", "Works with fractional and very negative weights", 2),
            Property("ties", "Copes with ties, missing weights and unseen words", tied=True),
            Property("again", "Minds letter case and new weights, and leaves its arguments alone",
                     strict=True),
            Property("large", "Is right and quick with many tags and long sentences", 2),
        ),
        weighed=lambda inputs: 5 <= len(inputs["tagset"]) < 20,  # NumPy tries K^n in one line
    ),
    Exercise(
        "train_structured", "The training loop", as_task, _words_seen,
        (
            Property("pass", "Makes the right updates in one epoch", 2),
            Property("epochs", "Carries on for several epochs", 2),
            Property("eta", "Scales each update by `eta`"),
            Property("values", "Works with repeated, fractional and negative features", 2),
            Property("visits", "Is right with no early stop, and changes no example",
                     strict=True),
        ),
    ),
    Exercise(
        "train_averaged", "Averaging in code", as_task, _words_seen,
        (
            Property("mistakes", "Averages the weights when every step is a mistake"),
            Property("correct", "Counts the steps that make no update"),
            Property("epochs", "Averages over all the steps of several epochs"),
            Property("eta", "Scales each update by `eta`"),
            Property("values", "Works with any feature values, and changes no example",
                     strict=True),
        ),
        cost=Property("cost", "A step touches only the features of its own example", 3),
    ),
    Exercise(
        "sparse_dot", "Sparse vectors", as_mappings, lambda inputs: len(inputs["theta"]),
        (
            Property("values", "Multiplies and adds fractional and negative values"),
            Property("missing", "Counts a missing key as zero, without adding it", strict=True),
        ),
        cost=Property("cost", "Touches O(L) entries of `theta`"),
    ),
    Exercise(
        "sparse_update", "Sparse vectors", as_mappings, lambda inputs: len(inputs["theta"]),
        (
            Property("values", "Adds `g` to `theta` in place"),
            Property("eta", "Scales the update by `eta`"),
            Property("missing", "Adds keys that are new to `theta`, and leaves `g` alone",
                     strict=True),
        ),
        cost=Property("cost", "Touches O(L) entries of `theta`"),
        in_place="theta",
    ),
)  # fmt: skip

EXERCISES = {exercise.name: exercise for exercise in _ALL}
