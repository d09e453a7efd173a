"""The structured perceptron, for any feature function and any decoder."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from perceptron_lib.sparse import Sparse, Weights, sparse_update, update_vector

Examples = Sequence[tuple[Any, Any]]
Features = Callable[[Any, Any], Sparse]  # (x, y) -> f(x, y)
Decoder = Callable[[Any, Sparse], Any]  # (x, theta) -> the best y


def training_steps(
    theta: Weights, examples: Examples, features: Features, decode: Decoder, epochs: int, eta: float
) -> Iterator[Weights]:
    """Train `theta` in place, yielding the update vector g_t after each example, right or wrong."""
    for _ in range(epochs):
        for x, y in examples:
            g = update_vector(features(x, y), features(x, decode(x, theta)))
            sparse_update(theta, g, eta)
            yield g


def train_structured(
    examples: Examples, features: Features, decode: Decoder, epochs: int, eta: float
) -> Weights:
    """The final weights, after `epochs` passes over the `(x, y)` examples in order."""
    theta: Weights = {}
    for _ in training_steps(theta, examples, features, decode, epochs, eta):
        pass
    return theta


def weight_history(
    examples: Examples, features: Features, decode: Decoder, epochs: int, eta: float
) -> list[Weights]:
    """A copy of the weights after each example: theta_1..theta_T."""
    theta: Weights = {}
    return [dict(theta) for _ in training_steps(theta, examples, features, decode, epochs, eta)]
