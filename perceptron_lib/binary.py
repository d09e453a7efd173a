"""The binary perceptron. Labels are -1 and +1, there is no bias, and a zero score is a mistake."""

from collections.abc import Sequence

Point = Sequence[float]
Vector = tuple[float, ...]


def perceptron_trace(xs: Sequence[Point], ys: Sequence[int]) -> list[Vector]:
    """The T+1 weight vectors w_1..w_{T+1} of one pass over T examples.

    >>> perceptron_trace([(-2, 2), (-2, -3), (2, -1)], [+1, -1, +1])
    [(0, 0), (-2, 2), (-2, 2), (0, 1)]
    """
    return _one_pass(_zero_weights(xs, ys), xs, ys)


def train_binary(xs: Sequence[Point], ys: Sequence[int], max_epochs: int) -> Vector:
    """The weights after passes in order, until a clean pass or `max_epochs` of them.

    >>> train_binary([(-2, 2), (-2, -3), (2, -1), (1, -4), (2, 2), (2, 2)], [1, -1, 1, -1, 1, 1], 9)
    (3, 4)
    """
    w = _zero_weights(xs, ys)
    for _ in range(max_epochs):
        trace = _one_pass(w, xs, ys)
        if len(set(trace)) == 1:
            break
        w = trace[-1]
    return w


def _one_pass(w: Vector, xs: Sequence[Point], ys: Sequence[int]) -> list[Vector]:
    trace = [w]
    for x, y in zip(xs, ys, strict=True):
        if y * sum(wi * xi for wi, xi in zip(w, x, strict=True)) <= 0:
            w = tuple(wi + y * xi for wi, xi in zip(w, x, strict=True))
        trace.append(w)
    return trace


def _zero_weights(xs: Sequence[Point], ys: Sequence[int]) -> Vector:
    if len(xs) == 0 or len(xs) != len(ys):
        raise ValueError(f"need one label a point, and a point: got {len(xs)} xs, {len(ys)} ys")
    if others := set(ys) - {-1, +1}:
        raise ValueError(f"labels must be -1 or +1, not {others.pop()}")
    return (0,) * len(xs[0])
