"""The multiclass perceptron: one weight vector a class, or one joint feature function."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def predict_class(weights: NDArray[np.float64], x: ArrayLike) -> int:
    """The class whose row of `weights` gives `x` the best score. Ties go to the lowest class."""
    return int(np.argmax(weights @ np.asarray(x)))


def train_multiclass(
    xs: ArrayLike, ys: Sequence[int], n_classes: int, epochs: int
) -> NDArray[np.float64]:
    """The `(n_classes, d)` weights after `epochs` passes in order.

    >>> train_multiclass([(1, 0), (0, 2)], [0, 2], n_classes=3, epochs=1).tolist()
    [[0.0, -2.0], [0.0, 0.0], [0.0, 2.0]]
    """
    points = np.asarray(xs, dtype=float)
    if points.ndim != 2 or len(points) != len(ys):
        raise ValueError(f"need one row of xs a label: got shape {points.shape}, {len(ys)} ys")
    if others := set(ys) - set(range(n_classes)):
        raise ValueError(f"labels must be 0 to {n_classes - 1}, not {others.pop()}")
    weights = np.zeros((n_classes, points.shape[1]))
    for _ in range(epochs):
        for x, y in zip(points, ys, strict=True):
            if (predicted := predict_class(weights, x)) != y:
                weights[y] += x
                weights[predicted] -= x
    return weights


def joint_features(x: Sequence[float], y: int) -> dict[tuple[int, int], float]:
    """`x` placed in the block of class `y`, which makes classification a structured problem.

    >>> joint_features((5, 0, 7), 2)
    {(2, 0): 5, (2, 2): 7}
    """
    return {(y, j): value for j, value in enumerate(x) if value}
