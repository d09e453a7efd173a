"""The reference implementation of everything that the course asks students to write."""

from typing import Any

from perceptron_lib.averaging import average_by_definition, train_averaged
from perceptron_lib.binary import perceptron_trace, train_binary
from perceptron_lib.multiclass import joint_features, predict_class, train_multiclass
from perceptron_lib.sequences import brute_force, features, sequence_score, viterbi
from perceptron_lib.sparse import sparse_dot, sparse_update, update_vector
from perceptron_lib.structured import train_structured, weight_history

__all__ = [
    "average_by_definition",
    "brute_force",
    "features",
    "joint_features",
    "perceptron_trace",
    "predict_class",
    "sequence_score",
    "sparse_dot",
    "sparse_update",
    "train_averaged",
    "train_binary",
    "train_multiclass",
    "train_structured",
    "update_vector",
    "viterbi",
    "weight_history",
]


def __getattr__(name: str) -> Any:
    """Import `Tagger` on first use, so that grading never pays for numba."""
    if name != "Tagger":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from perceptron_lib.tagger import Tagger

    return Tagger
