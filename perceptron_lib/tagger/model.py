"""The tagger as users see it: lists of strings in, lists of strings out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain, pairwise
from numbers import Integral
from operator import eq
from pathlib import Path
from typing import Self

import numpy as np

from perceptron_lib.sequences import START, STOP
from perceptron_lib.tagger import inputs, storage
from perceptron_lib.tagger.decoding import decode
from perceptron_lib.tagger.encoders import (
    CustomEncoder,
    DefaultEncoder,
    Encoder,
    FeatureFunction,
    Sentences,
    chunks,
    starts_of,
)
from perceptron_lib.tagger.progress import Step, with_progress
from perceptron_lib.tagger.storage import Model
from perceptron_lib.tagger.training import Trainer

# Work is done in pieces, between which progress is shown and an interrupt is noticed.
SENTENCES_AT_ONCE = 500
WORDS_AT_ONCE = 50_000


@dataclass(eq=False)
class Tagger:
    """An averaged structured perceptron with exact Viterbi decoding.

    `features(words, i)` returns the features of `words[i]` as a list of strings; the default ones
    suit any language. Each epoch takes the sentences in an order drawn from `seed`, or as given if
    `shuffle` is off. With `average` off, the model is the last step's weights.

    >>> sentences = [["dogs", "bark"], ["the", "bark", "peels"]]
    >>> tagger = Tagger(epochs=10).fit(sentences, [["NNS", "VBP"], ["DT", "NN", "VBZ"]])
    >>> tagger.predict([["dogs", "bark"], ["the", "paint", "peels"]])
    [['NNS', 'VBP'], ['DT', 'NN', 'VBZ']]
    """

    epochs: int = 10
    _: KW_ONLY
    features: FeatureFunction | None = None
    seed: int = 0
    shuffle: bool = True
    average: bool = True
    progress: bool = True
    _model: Model | None = field(default=None, init=False, repr=False)

    def fit(self, sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]]) -> Self:
        """Learn from scratch to give these sentences these tags."""
        self._check_settings()
        xs, ys = inputs.labelled(sentences, tags)
        tagset = inputs.tagset_of(ys)
        number = {tag: n for n, tag in enumerate(tagset)}
        gold = np.array([number[tag] for y in ys for tag in y], np.int32)
        encoder = self._new_encoder(xs)
        batch = encoder.learn(xs, lambda steps: self._shown(steps, len(steps), "Finding features"))
        trainer = Trainer(batch, gold, len(tagset))
        pieces = self.epochs * len(range(0, len(xs), SENTENCES_AT_ONCE))
        for order in self._shown(self._orders(len(xs)), pieces, "Training"):
            trainer.learn(order)
        features, weights = trainer.finish(self.average)
        encoder.keep(features)
        self._model = Model(tagset, encoder, weights)
        return self

    def predict(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """The best tags for each sentence."""
        model, xs = self._fitted(), inputs.string_lists(sentences, "sentences")
        if sum(map(len, xs)) <= WORDS_AT_ONCE:
            return _tag(model, xs)
        pieces = [xs[first:end] for first, end in chunks(starts_of(xs), WORDS_AT_ONCE)]
        shown = self._shown(pieces, len(pieces), "Tagging")
        return [tags for piece in shown for tags in _tag(model, piece)]

    def score(self, sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]]) -> float:
        """The share of the words that get the right tag."""
        xs, ys = inputs.labelled(sentences, tags)
        right = map(eq, chain.from_iterable(self.predict(xs)), chain.from_iterable(ys))
        return sum(right) / sum(map(len, xs))

    @property
    def tagset(self) -> list[str]:
        """The tags seen in training, sorted."""
        return list(self._fitted().tagset)

    def weights(self) -> dict[tuple[str, str, str], float]:
        """The non-zero weights, keyed ("emit", tag, feature) and ("trans", previous, tag)."""
        tagset, encoder, (emit, trans) = self._fitted()
        names, sources, targets = encoder.names(), [*tagset, START], [*tagset, STOP]
        return {
            **{("emit", tagset[tag], names[row]): w for row, tag, w in _nonzero(emit[1:])},
            **{("trans", sources[row], targets[tag]): w for row, tag, w in _nonzero(trans)},
        }

    def save(self, path: str | Path) -> None:
        """Write the model to one file, which holds data and no code."""
        settings = {name: np.array(getattr(self, name)).item() for name in sorted(storage.SETTINGS)}
        storage.write(Path(path).expanduser(), self._fitted(), settings)

    @classmethod
    def load(cls, path: str | Path, features: FeatureFunction | None = None) -> Self:
        """Read a saved model. If it was trained with your own `features`, pass them again."""
        model, settings = storage.read(Path(path).expanduser(), features)
        tagger = cls(features=features, **settings)
        tagger._model = model
        return tagger

    def _check_settings(self) -> None:
        for name, value, least in ("epochs", self.epochs, 1), ("seed", self.seed, 0):
            if not isinstance(value, Integral) or value < least:
                raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
        if self.features is not None and not callable(self.features):
            raise TypeError(f"features must be a function of (words, i), not {self.features!r}.")

    def _new_encoder(self, sentences: Sentences) -> Encoder:
        if self.features is not None:
            return CustomEncoder(self.features)
        return DefaultEncoder(list(dict.fromkeys(chain.from_iterable(sentences))))

    def _orders(self, n: int) -> Iterator[np.ndarray]:
        """The numbers of the sentences to learn from, over all epochs, a piece at a time."""
        random = np.random.default_rng(self.seed)
        for _ in range(self.epochs):
            order = random.permutation(n) if self.shuffle else np.arange(n)
            yield from np.split(order, range(SENTENCES_AT_ONCE, n, SENTENCES_AT_ONCE))

    def _shown(self, steps: Iterable[Step], total: int, description: str) -> Iterable[Step]:
        return with_progress(steps, total, description) if self.progress else steps

    def _fitted(self) -> Model:
        if self._model is None:
            raise ValueError("This Tagger is not fitted yet: call fit(sentences, tags) first.")
        return self._model


def _tag(model: Model, sentences: Sentences) -> list[list[str]]:
    """Encode the sentences, decode them, and name their tags."""
    tagset, batch = model.tagset, model.encoder.encode(sentences)
    tags = [tagset[number] for number in decode(*batch, *model.weights).tolist()]
    return [tags[first:end] for first, end in pairwise(batch.sentences.tolist())]


def _nonzero(array: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """The (row, column, value) of each non-zero entry."""
    rows, columns = array.nonzero()
    return zip(rows.tolist(), columns.tolist(), array[rows, columns].tolist(), strict=True)
