"""Sparse vectors: mappings in which a missing key counts as zero."""

from collections.abc import Mapping, MutableMapping
from typing import Any

Sparse = Mapping[Any, float]
Weights = dict[Any, float]


def sparse_dot(theta: Sparse, f: Sparse) -> float:
    """The dot product, touching only the entries of `f`.

    >>> sparse_dot({"a": 2, "b": 3}, {"b": -1, "c": 5})
    -3
    """
    return sum(theta.get(key, 0) * value for key, value in f.items())


def sparse_update(theta: MutableMapping[Any, float], g: Sparse, eta: float) -> None:
    """Add `eta * g` to `theta` in place, touching only the entries of `g`."""
    for key, value in g.items():
        theta[key] = theta.get(key, 0) + eta * value


def update_vector(gold: Sparse, predicted: Sparse) -> Weights:
    """The difference `gold - predicted`, without the entries that cancel.

    >>> update_vector({"a": 2, "b": 1}, {"b": 1, "c": 1})
    {'a': 2, 'c': -1}
    """
    g = dict(gold)
    sparse_update(g, predicted, -1)
    return {key: value for key, value in g.items() if value}
