"""Programs that make the known mistakes. An answer that returns what one of them does has made it.

Each takes a case's inputs as keywords. Its name is a mistake's id, and after a slash whatever
tells apart several ways of making that mistake. Where two fit equally well, the earlier is named.
"""

from collections.abc import Callable
from typing import Any

from grader.hidden.wrong import points, sequences, sparse, training

PROGRAMS: dict[str, dict[str, Callable[..., Any]]] = {
    "perceptron_trace": points.TRACE,
    "train_binary": points.BINARY,
    "train_multiclass": points.MULTICLASS,
    "features": sequences.FEATURES,
    "update_vector": sparse.DIFFERENCE,
    "viterbi": sequences.VITERBI,
    "train_structured": training.STRUCTURED,
    "train_averaged": training.AVERAGED,
    "sparse_dot": sparse.DOT,
    "sparse_update": sparse.UPDATE,
}
