"""Where the cases of each property come from.

A property varies only what it is about, so that one bug costs only the points of what it breaks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from coursekit.check.arguments import Inputs
from grader.hidden import inputs as draw
from perceptron_lib.sequences import START, STOP


@dataclass(frozen=True)
class Source:
    """Where a property's cases come from."""

    draw: Callable[[Random, int], Inputs | None]
    exposes: Sequence[str] = ()  # wrong programs that every other case must tell from a right one
    count: int = 6
    in_turn: Sequence[str] = ()  # wrong programs that the remaining cases expose, one each


def _source(
    generator: Callable, *exposes: str, count: int = 6, in_turn: Sequence[str] = (), **options: Any
) -> Source:
    return Source(partial(generator, **options), exposes, count, in_turn)


_ALL_FOUR = ("emit", "trans", START, STOP)
_SHORT = ((1, 2), (2, 2), (1, 3), (3, 2), (2, 3), (4, 3), (2, 1))
# Each kind of brute force is stopped by one of these before the next could fill the memory.
_LARGE = ((8, 4), (7, 5), (5, 14), (30, 2), (2, 24))
_TIED = ((2, 3), (3, 2), (3, 3), (1, 3), (4, 3), (2, 4))
_DEFAULTS = [f"missing-not-zero/{end} {default}" for end in (START, STOP) for default in (-1, 1)]
_SKIPS = ("partial-comparison/1", "partial-comparison/2")
_ZEROS = [-2, -1, 0, 0, 1, 2]
_SIGN = ("zero-score-passes/2", "zero-score-passes/3")

SOURCES: dict[str, dict[str, Source]] = {
    "perceptron_trace": {
        "plane": _source(draw.points, "updates-when-right", count=8),
        "zeros": _source(draw.points, *_SIGN, values=_ZEROS, count=8),
        "fractions": _source(
            draw.trace, "integer-weights", values=draw.QUARTERS, any_d=True, count=8
        ),
        "unchanged": _source(draw.trace, values=[float(n) for n in draw.WHOLE], count=4),
    },
    "train_binary": {
        "passes": _source(draw.separable, "one-pass-only", "last-example-decides", max_epochs=10),
        "zeros": _source(draw.separable, "every-coordinate", values=_ZEROS, max_epochs=10),
        "cap": _source(
            draw.capped, "no-epoch-cap", "epochs-off-by-one/1", "epochs-off-by-one/2", count=8
        ),
        "stop": _source(draw.separable, "one-pass-only", max_epochs=100_000, count=3),
        "fractions": _source(
            draw.separable, "one-pass-only", values=draw.QUARTERS, any_d=True, max_epochs=9
        ),
    },
    "train_multiclass": {
        "pass": _source(draw.classes, "all-classes-penalised", "ones-for-values"),
        "epochs": _source(draw.classes, "epochs-off-by-one/1", "epochs-off-by-one/2", epochs=2),
        "ties": _source(draw.classes, "ties-to-highest", "tie-is-mistake", values=[0, 1]),
        "unseen": _source(draw.classes, "no-penalty", unseen=2, count=4),
        "fractions": _source(draw.classes, "integer-weights", values=draw.QUARTERS),
        "unchanged": _source(draw.classes, "no-penalty", values=[1.0, 2.0, 3.0], count=3),
    },
    "features": {
        "emissions": _source(draw.sentence, count=4),
        "transitions": _source(draw.sentence, count=4),
        "start": _source(draw.sentence, count=4),
        "stop": _source(draw.sentence, count=4),
        "repeats": _source(draw.sentence, "presence-not-counts", repeats=True),
        "case": _source(draw.sentence, "case-folded", cased=True, count=4),
        "whole": _source(draw.any_sentence),
    },
    "update_vector": {
        "keys": _source(draw.pair, values=[1], mappings="Counter"),
        "counts": _source(draw.pair, "key-sets/1", values=[1, 2, 3, 5], mappings="Counter"),
        "dicts": _source(
            draw.pair, "key-sets/1", values=draw.QUARTERS, mappings="dict", empty=True
        ),
        "unchanged": _source(draw.pair, values=[1, 2], mappings="defaultdict", empty=True),
    },
    "viterbi": {
        "emissions": _source(draw.trellis, weighted=["emit"], shapes=_SHORT, count=7),
        "transitions": _source(
            draw.trellis, "greedy/1", "best-of-each-column/1", "key-order/2", count=8
        ),
        "start": _source(draw.trellis, "no-start", weighted=_ALL_FOUR[:3], shapes=_SHORT[:6]),
        "stop": _source(
            draw.trellis, "no-stop", weighted=("emit", "trans", STOP), shapes=_SHORT[:6]
        ),
        "negative": _source(draw.negative, "greedy/1", count=8),
        "ties": _source(
            draw.trellis,
            "missing-not-zero/trans -1",
            "missing-not-zero/emit -1",
            weighted=_ALL_FOUR,
            values=[1, 1, 2],
            density=0.5,
            shapes=_TIED,
            in_turn=_DEFAULTS,
            count=16,
        ),
        "again": _source(draw.same_words, "case-folded"),
        "large": _source(draw.large, "greedy/1", shapes=_LARGE, count=5, values=range(1, 1000)),
    },
    "train_structured": {
        "pass": _source(draw.task, "batch-updates", "overwrites-keys/1"),
        "epochs": _source(
            draw.task, "epochs-off-by-one/1", "epochs-off-by-one/2", epochs=(2, 3, 2, 4, 3, 3)
        ),
        "eta": _source(
            draw.task, etas=(*draw.ETAS, 2**-12), epochs=(1, 2), in_turn=["one-pass-only"]
        ),
        "values": _source(draw.task, "key-sets/1", valued=True, in_turn=_SKIPS),
        "visits": _source(draw.task, epochs=(3, 4), steps="settles", count=4),
    },
    "train_averaged": {
        "mistakes": _source(draw.one_step_first, "overwrites-keys/1"),
        "correct": _source(draw.task, "counter-only-on-mistakes/mistakes 1 t", steps="some right"),
        "epochs": _source(draw.task, "sum-reset", epochs=(2, 3, 3, 4), steps="settles"),
        "eta": _source(
            draw.task,
            "sum-lacks-eta",
            etas=draw.ETAS,
            epochs=(1, 2),
            in_turn=["one-pass-only"],
            count=5,
        ),
        "values": _source(
            draw.task, "key-sets/1", valued=True, in_turn=_SKIPS, epochs=(1, 2), count=5
        ),
    },
    "sparse_dot": {
        "values": _source(draw.sparse, "negatives-dropped/1", "negatives-dropped/2", name="f"),
        "missing": _source(draw.sparse, name="f", missing=True, count=8),
    },
    "sparse_update": {
        "values": _source(draw.update, "negatives-dropped/1", "negatives-dropped/2"),
        "eta": _source(draw.update, etas=(0.5, 2, -1, 0.25, 0, 1.5)),
        "missing": _source(draw.update, etas=(1, 1, 0.5), missing=True, count=8),
    },
}
