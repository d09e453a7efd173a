"""The hidden checks. Each displays its feedback and returns a score between 0 and `points`."""

from functools import partial
from typing import Any

from coursekit.check.calling import Function
from grader.hidden.scoring import grade_function, grade_trace
from grader.hidden.written import (
    averages,
    dense_cost,
    induction,
    most_nonzeros,
    running_sums,
    small_cases,
)

__all__ = ["averages", "dense_cost", "induction", "most_nonzeros", "running_sums", "small_cases"]


def hand_trace(student_id: Any, my_trace: Any, *, points: float) -> float:
    """Mark the trace by hand, step by step."""
    return grade_trace(student_id, my_trace, points).published()


def _check(name: str, function: Function, *, points: float) -> float:
    return grade_function(name, function, points).published()


perceptron_trace = partial(_check, "perceptron_trace")
train_binary = partial(_check, "train_binary")
train_multiclass = partial(_check, "train_multiclass")
features = partial(_check, "features")
update_vector = partial(_check, "update_vector")
viterbi = partial(_check, "viterbi")
train_structured = partial(_check, "train_structured")
train_averaged = partial(_check, "train_averaged")
sparse_dot = partial(_check, "sparse_dot")
sparse_update = partial(_check, "sparse_update")
