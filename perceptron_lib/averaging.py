"""The averaged perceptron: by its definition (2), and by the running sum S of (3) and (4)."""

from collections.abc import Sequence

from perceptron_lib.sparse import Sparse, Weights, sparse_update
from perceptron_lib.structured import Decoder, Examples, Features, training_steps


def average_by_definition(history: Sequence[Sparse]) -> Weights:
    """The mean of theta_1..theta_T, at a cost of every weight at every step.

    >>> average_by_definition([{"a": 1}, {"a": 2, "b": 1}])
    {'a': 1.5, 'b': 0.5}
    """
    total: Weights = {}
    for theta in history:
        sparse_update(total, theta, 1)
    return {key: value / len(history) for key, value in total.items()}


def train_averaged(
    examples: Examples, features: Features, decode: Decoder, epochs: int, eta: float
) -> Weights:
    """The mean of theta_1..theta_T, one for each example seen, touching only what a step updates.

    S_t = S_{t-1} + (t-1) eta g_t, and the mean is theta_T - S_T / T.
    """
    theta: Weights = {}
    S: Weights = {}
    for t, g in enumerate(training_steps(theta, examples, features, decode, epochs, eta), start=1):
        sparse_update(S, g, (t - 1) * eta)
    T = epochs * len(examples)
    return {key: theta[key] - S[key] / T for key in theta}
