"""Turn a case's plain inputs into the arguments that the student's function receives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

Inputs = dict[str, Any]


class Tally(Counter):
    """A Counter whose `|` keeps negative entries, so code written for a dict works on it too."""

    __or__ = dict.__or__  # type: ignore[assignment]


MAPPINGS: dict[str, Callable[[dict], dict]] = {
    "dict": dict,
    "Counter": Counter,
    "defaultdict": partial(defaultdict, float),
}


class WordTagging:
    """The task that trainers are checked on: each word is tagged on its own.

    Its decoder is exact, and blind to explicit zeros and to the order of keys, so all right
    trainers see the same predictions.
    """

    TAGS = ("N", "V", "D")
    DESCRIPTION = (
        'For each word, `features` adds 1 to `("tag", tag)` and the word\'s value (1 unless shown) '
        'to `("emit", tag, word)`. `decode` picks the best tag, the first of N, V, D in a tie.'
    )

    def __init__(self, values: Mapping[str, float]) -> None:
        self.values = values
        self.decoded = 0

    def features(self, x: list[str], y: list[str]) -> Tally:
        """The count of each tag, and the values of the words that have it."""
        f: Any = Tally.__new__(Tally)  # Counter's own constructor would use up the student's budget
        for word, tag in zip(x, y, strict=True):
            f["emit", tag, word] = f.get(("emit", tag, word), 0) + self.values.get(word, 1)
            f["tag", tag] = f.get(("tag", tag), 0) + 1
        return f

    def decode(self, x: list[str], theta: Mapping[Any, float]) -> list[str]:
        """The best tag of each word."""
        self.decoded += 1
        tags = []
        for word in x:
            value = self.values.get(word, 1)
            scores = [
                theta.get(("tag", tag), 0) + value * theta.get(("emit", tag, word), 0)
                for tag in self.TAGS
            ]
            tags.append(self.TAGS[scores.index(max(scores))])
        return tags


def as_given(inputs: Inputs) -> Inputs:
    """The inputs themselves."""
    return inputs


def as_arrays(inputs: Inputs) -> Inputs:
    """The inputs, with the points and their labels as NumPy arrays."""
    return inputs | {"xs": np.array(inputs["xs"]), "ys": np.array(inputs["ys"])}


def as_mappings(inputs: Inputs) -> Inputs:
    """The inputs, with each dict as the kind of mapping that `inputs["mappings"]` names."""
    mapping = MAPPINGS[inputs["mappings"]]
    return {
        name: mapping(value) if isinstance(value, dict) else value
        for name, value in inputs.items()
        if name != "mappings"
    }


def as_task(inputs: Inputs) -> Inputs:
    """A trainer's five arguments."""
    task = WordTagging(inputs["values"])
    return {
        "examples": inputs["examples"],
        "features": task.features,
        "decode": task.decode,
        "epochs": inputs["epochs"],
        "eta": inputs["eta"],
    }
