"""The visible checks. Each shows what it found, and never raises, whatever your code does."""

from functools import partial

from coursekit.check.by_hand import hand_trace, my_points
from coursekit.check.visible import check_function
from coursekit.check.written import (
    averages,
    dense_cost,
    induction,
    most_nonzeros,
    running_sums,
    small_cases,
    warm_up,
)

perceptron_trace = partial(check_function, "perceptron_trace")
train_binary = partial(check_function, "train_binary")
train_multiclass = partial(check_function, "train_multiclass")
features = partial(check_function, "features")
update_vector = partial(check_function, "update_vector")
viterbi = partial(check_function, "viterbi")
train_structured = partial(check_function, "train_structured")
train_averaged = partial(check_function, "train_averaged")
sparse_dot = partial(check_function, "sparse_dot")
sparse_update = partial(check_function, "sparse_update")

__all__ = [
    "averages",
    "dense_cost",
    "hand_trace",
    "induction",
    "most_nonzeros",
    "my_points",
    "running_sums",
    "small_cases",
    "warm_up",
]
