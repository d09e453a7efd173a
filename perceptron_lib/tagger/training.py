"""The averaged structured perceptron on arrays: the compiled twin of `train_averaged`."""

from typing import NamedTuple

import numpy as np
from numba import njit

from perceptron_lib.tagger.decoding import Batch, padded, viterbi


class Weights(NamedTuple):
    """A number for each (feature's row, tag) and each (previous tag, tag); see `decoding`."""

    emit: np.ndarray
    trans: np.ndarray


class Trainer:
    """Holds theta and the running sum S. A feature gets its row when an update first touches it.

    Most features never do, so this saves most of the memory. The learning rate is 1: any other
    would scale every weight alike and change no prediction.
    """

    def __init__(self, batch: Batch, gold: np.ndarray, n_tags: int) -> None:
        self.batch, self.gold = batch, gold
        emit, trans = (1, padded(n_tags)), (n_tags + 1, padded(n_tags))
        self.theta = Weights(np.zeros(emit, np.float32), np.zeros(trans, np.float32))
        self.S = Weights(np.zeros(emit, np.int64), np.zeros(trans, np.int64))
        self.row_of = np.zeros(batch.features.max(initial=0) + 1, np.int32)
        self.n_rows = 1
        self.T = 0

    def learn(self, order: np.ndarray) -> None:
        """Take one step on each of these sentences."""
        while len(order):
            steps, self.n_rows = _learn(
                self.batch, self.gold, order, self.theta, self.S, self.row_of, self.n_rows, self.T
            )
            self.T += steps
            order = order[steps:]
            if len(order):
                self._resize(self.n_rows * 9 // 8 + 1024)

    def finish(self, average: bool) -> tuple[np.ndarray, Weights]:
        """The feature of each row from 1 on, and theta_T or the mean, theta_T - S_T / T."""
        self._resize(self.n_rows)
        if average:
            for theta, S in zip(self.theta, self.S, strict=True):
                _subtract_mean(theta, S, self.T)
        touched = self.row_of.nonzero()[0]
        return touched[self.row_of[touched].argsort()], self.theta

    def _resize(self, n_rows: int) -> None:
        """Change the room for rows in place, so that two copies are never held."""
        for weights in self.theta, self.S:
            weights.emit.resize((n_rows, weights.emit.shape[1]), refcheck=False)


@njit(cache=True)
def _learn(
    batch: Batch,
    gold: np.ndarray,
    order: np.ndarray,
    theta: Weights,
    S: Weights,
    row_of: np.ndarray,
    n_rows: int,
    seen: int,
) -> tuple[int, int]:
    """Take steps, stopping at one that needs more rows; return the steps taken and rows used."""
    for step, s in enumerate(order):
        first, end = batch.sentences[s], batch.sentences[s + 1]
        words, tags = batch.words[first : end + 1], gold[first:end]
        features, guess = batch.features[words[0] : words[-1]], np.empty(end - first, np.int32)
        rows = np.empty(len(features), np.int32)
        for k in range(len(features)):
            rows[k] = row_of[features[k]]
        viterbi(rows, words, theta.emit, theta.trans, guess)
        wrong = [i for i in range(len(tags)) if guess[i] != tags[i]]
        if not wrong:
            continue
        for i in wrong:
            for feature in batch.features[words[i] : words[i + 1]]:
                if row_of[feature] == 0:
                    row_of[feature] = n_rows
                    n_rows += 1
        if n_rows > len(theta.emit):
            return step, n_rows
        t = seen + step + 1
        for i in wrong:  # the features of the other words cancel in g_t
            for feature in batch.features[words[i] : words[i + 1]]:
                _update(theta.emit, S.emit, row_of[feature], tags[i], +1, t)
                _update(theta.emit, S.emit, row_of[feature], guess[i], -1, t)
        _update_transitions(theta.trans, S.trans, tags, +1, t)
        _update_transitions(theta.trans, S.trans, guess, -1, t)
    return len(order), n_rows


@njit
def _update_transitions(theta: np.ndarray, S: np.ndarray, tags: np.ndarray, g: int, t: int) -> None:
    """Add g for each transition in `tags`, those from and to the boundary included."""
    previous = boundary = len(theta) - 1
    for tag in tags:
        _update(theta, S, previous, tag, g, t)
        previous = tag
    _update(theta, S, previous, boundary, g, t)


@njit(inline="always")
def _update(theta: np.ndarray, S: np.ndarray, row: int, tag: int, g: int, t: int) -> None:
    """theta_t = theta_{t-1} + g_t and S_t = S_{t-1} + (t-1) g_t, for one weight."""
    theta[row, tag] += g
    S[row, tag] += (t - 1) * g


@njit(cache=True)
def _subtract_mean(theta: np.ndarray, S: np.ndarray, T: int) -> None:
    """theta -= S / T, without a temporary array."""
    for row in range(theta.shape[0]):
        for tag in range(theta.shape[1]):
            theta[row, tag] -= S[row, tag] / T
