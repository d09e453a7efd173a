"""Exact Viterbi on arrays.

`emit[row, tag]` holds a row of weights for each feature, padded with zeros to a whole number of
vector registers; row 0 is all zero, and stands for every feature that has no weights.
`trans[previous, tag]` has a row and a column for each tag, then one for the sentence's boundary.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

LANES = 8  # float32s in a vector register


class Batch(NamedTuple):
    """Sentences as arrays.

    Sentence s is the words from sentences[s] up to sentences[s + 1], and word i has the features
    from features[words[i]] up to features[words[i + 1]].
    """

    features: np.ndarray
    words: np.ndarray
    sentences: np.ndarray


def padded(n_tags: int) -> int:
    """The width of a row that has room for the tags and the boundary."""
    return (n_tags // LANES + 1) * LANES


@njit(cache=True)
def decode(
    rows: np.ndarray, words: np.ndarray, sentences: np.ndarray, emit: np.ndarray, trans: np.ndarray
) -> np.ndarray:
    """The best tag of every word in a batch whose features are numbered as the rows of `emit`."""
    tags = np.empty(sentences[-1], np.int32)
    for s in range(len(sentences) - 1):
        first, end = sentences[s], sentences[s + 1]
        own_rows = rows[words[first] : words[end]]
        viterbi(own_rows, words[first : end + 1], emit, trans, tags[first:end])
    return tags


@njit(cache=True)
def viterbi(
    rows: np.ndarray, words: np.ndarray, emit: np.ndarray, trans: np.ndarray, path: np.ndarray
) -> None:
    """Write one sentence's best tags into `path`. Ties go to the lowest tag.

    best[i, tag] is the score of the best tagging of words 0..i that ends in `tag`, less a constant
    for each i that keeps the numbers small, and so precise, however long the sentence.
    """
    boundary, width = len(trans) - 1, emit.shape[1]
    best = np.empty((len(path), width), np.float32)
    for i in range(len(path)):
        if i == 0:
            for tag in range(width):
                best[0, tag] = trans[boundary, tag]
        else:
            _add_transitions(best, i, trans)
        _add_emissions(best, i, emit, rows, words[i] - words[0], words[i + 1] - words[0])

    # Finding the one back-pointer a word that is needed costs less than storing them all.
    following = boundary
    for i in range(len(path) - 1, -1, -1):
        winner, top = 0, best[i, 0] + trans[0, following]
        for tag in range(1, boundary):
            score = best[i, tag] + trans[tag, following]
            if score > top:
                winner, top = tag, score
        path[i] = following = winner


# Each of these takes four rows at a time, which halves its cost.


@njit(inline="always")
def _add_transitions(best: np.ndarray, i: int, trans: np.ndarray) -> None:
    """Set best[i, tag] to the most that any previous tag offers."""
    last, base = len(trans) - 2, best[i - 1, 0]
    for tag in range(best.shape[1]):
        best[i, tag] = -np.inf
    for p in range(0, last + 1, 4):
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        a, b = best[i - 1, p] - base, best[i - 1, q] - base
        c, d = best[i - 1, r] - base, best[i - 1, s] - base
        for tag in range(best.shape[1]):
            offer = max(a + trans[p, tag], b + trans[q, tag], c + trans[r, tag], d + trans[s, tag])
            best[i, tag] = max(best[i, tag], offer)


@njit(inline="always")
def _add_emissions(
    best: np.ndarray, i: int, emit: np.ndarray, rows: np.ndarray, first: int, end: int
) -> None:
    """Add to best[i] the weights in rows[first:end]."""
    for k in range(first, end, 4):
        p = rows[k]
        q = rows[k + 1] if k + 1 < end else 0
        r = rows[k + 2] if k + 2 < end else 0
        s = rows[k + 3] if k + 3 < end else 0
        for tag in range(best.shape[1]):
            best[i, tag] += emit[p, tag] + emit[q, tag] + emit[r, tag] + emit[s, tag]
