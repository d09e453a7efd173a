"""Wrong arithmetic on sparse vectors."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from perceptron_lib import sparse_dot, sparse_update, update_vector

Programs = dict[str, Callable[..., Any]]


def scaled(vector: dict, factor: float) -> dict:
    """`factor` times `vector`."""
    return {key: factor * value for key, value in vector.items()}


def updated(theta: dict, g: dict, eta: float) -> dict:
    """What `sparse_update` leaves in `theta`."""
    result = dict(theta)
    sparse_update(result, g, eta)
    return result


def _ones(vector: dict) -> dict:
    return dict.fromkeys(vector, 1)


def _only(vector: dict, keys: Any) -> dict:
    return {key: value for key, value in vector.items() if key in keys}


def _unshared(gold: dict, predicted: dict) -> dict:
    return _only(update_vector(gold, predicted), gold.keys() ^ predicted.keys())


def _deleting_negatives(theta: dict, g: dict, eta: float) -> dict:
    return {key: w for key, w in updated(theta, g, eta).items() if w > 0 or key not in g}


def _skipping_zeros(theta: dict, g: dict, eta: float) -> dict:
    return theta | {key: w for key, w in updated(theta, g, eta).items() if w}


DIFFERENCE: Programs = {
    "counter-subtraction": lambda gold, predicted: Counter(gold) - Counter(predicted),
    "overwrites-keys/1": lambda gold, predicted: dict(gold) | scaled(predicted, -1),
    "overwrites-keys/2": lambda gold, predicted: scaled(predicted, -1) | dict(gold),
    "key-sets/1": _unshared,
    "key-sets/2": lambda gold, predicted: update_vector(_ones(gold), _ones(predicted)),
    "gold-keys-only": lambda gold, predicted: _only(update_vector(gold, predicted), gold),
    "sign-flipped": lambda gold, predicted: update_vector(predicted, gold),
    "ones-for-values": lambda gold, predicted: update_vector(gold, _ones(predicted)),
}

DOT: Programs = {
    "ones-for-values": lambda theta, f: sparse_dot(theta, _ones(f)),
    "negatives-dropped/1": lambda theta, f: sparse_dot(theta, +Counter(f)),
    "negatives-dropped/2": lambda theta, f: sparse_dot(+Counter(theta), f),
}

UPDATE: Programs = {
    "not-in-place": lambda theta, g, eta: theta,
    "eta-ignored": lambda theta, g, eta: updated(theta, g, 1),
    "one-plus-eta": lambda theta, g, eta: updated(theta, g, 1 + eta),
    "eta-scales-weights": lambda theta, g, eta: theta | scaled(_only(updated(theta, g, 1), g), eta),
    "ones-for-values": lambda theta, g, eta: updated(theta, _ones(g), eta),
    "overwrites-keys": lambda theta, g, eta: theta | scaled(g, eta),
    "sign-flipped": lambda theta, g, eta: updated(theta, g, -eta),
    "new-keys-dropped": lambda theta, g, eta: updated(theta, _only(g, theta), eta),
    "negatives-dropped/1": lambda theta, g, eta: +Counter(updated(theta, g, eta)),
    "negatives-dropped/2": lambda theta, g, eta: updated(theta, +Counter(g), eta),
    "negatives-dropped/3": _deleting_negatives,
    "zero-not-stored": _skipping_zeros,
}
