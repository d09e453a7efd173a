"""From sentences to a `Batch` of feature numbers, for the default features or a user's own.

Features are numbered from 1, and 0 is any feature that the model does not have.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, chain, count, pairwise, repeat

import numpy as np

from perceptron_lib.tagger import keys
from perceptron_lib.tagger.decoding import Batch
from perceptron_lib.tagger.templates import ATTRIBUTES, OUTSIDE, TEMPLATES, describe, feature_name

Sentences = Sequence[Sequence[str]]
FeatureFunction = Callable[[Sequence[str], int], Iterable[str]]  # (words, i) -> features
Show = Callable[[Sequence], Iterable]  # yields the steps of a job, and may show its progress

WORDS_AT_ONCE = 2048

TEMPLATE_ARRAY = np.array(
    [
        [(ATTRIBUTES.index(name), offset) for name, offset in parts] + [(-1, 0)] * (2 - len(parts))
        for parts in TEMPLATES
    ]
)


def starts_of(sentences: Sentences) -> np.ndarray:
    """Where each sentence starts among all the words, and where the last one ends."""
    return np.array([0, *accumulate(map(len, sentences))], np.int64)


def chunks(starts: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Cut the sentences into runs (first, end) of about `size` words."""
    cuts = np.searchsorted(starts, range(0, starts[-1], size)).tolist()
    return list(pairwise(sorted({*cuts, len(starts) - 1})))


class DefaultEncoder:
    """Describes each distinct word once in Python, and leaves its contexts to compiled code."""

    def __init__(self, words: list[str], values: Sequence[str] = ()) -> None:
        """Know these words, numbering their values after any that a saved model has numbered."""
        self.words = words
        self.type_of = dict(zip(words, count(1)))
        numbers: dict[str, int] = defaultdict(count(len(values)).__next__, zip(values, count()))
        described = chain(OUTSIDE, chain.from_iterable(map(describe, words)))
        self.known = _rows(map(numbers.__getitem__, described))
        self.values = dict(numbers)
        self.set_keys(np.zeros(0, np.int64))

    def set_keys(self, feature_keys: np.ndarray) -> None:
        """Have just these features, numbered in order."""
        self.keys = feature_keys
        self.table = keys.new_table(feature_keys, len(feature_keys))

    def keep(self, numbers: np.ndarray) -> None:
        """Keep just the features with these numbers, and number them anew in order."""
        self.set_keys(self.keys[numbers - 1])

    def learn(self, sentences: Sentences, show: Show) -> Batch:
        """Encode the training sentences, numbering their features."""
        starts = starts_of(sentences)
        types, new = self._types(sentences)
        features, n = np.empty(len(types) * len(TEMPLATES), np.int32), 0
        for first, end in show(chunks(starts, WORDS_AT_ONCE)):
            found = keys.fill_templates(
                TEMPLATE_ARRAY, self.known, new, types, starts[first : end + 1]
            )
            if 2 * (n + len(found)) > len(self.table):
                self.table = keys.new_table(keys.keys_in(self.table), n + len(found))
            n = keys.add(self.table, n, found, features[starts[first] * len(TEMPLATES) :])
        self.keys = keys.keys_in(self.table)
        return _even_batch(features, starts)

    def encode(self, sentences: Sentences) -> Batch:
        """Encode sentences to be tagged."""
        starts = starts_of(sentences)
        types, new = self._types(sentences)
        found = keys.fill_templates(TEMPLATE_ARRAY, self.known, new, types, starts)
        return _even_batch(keys.look_up(self.table, found), starts)

    def names(self) -> list[str]:
        """The features in the order of their numbers, as `default_features` writes them."""
        values = list(self.values)
        return [
            feature_name(TEMPLATES[template], (values[first], values[second]))
            for template, first, second in np.column_stack(keys.unpack(self.keys)).tolist()
        ]

    def _types(self, sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
        """Each word's type, and the rows of value numbers for the types that are new."""
        unseen: dict[str, int] = defaultdict(count(len(self.known)).__next__)
        known = self.type_of.get
        types = [known(word) or unseen[word] for words in sentences for word in words]
        if not unseen:
            return np.array(types, np.int32), self.known[:0]
        values = chain.from_iterable(map(describe, unseen))
        return np.array(types, np.int32), _rows(map(self.values.get, values, repeat(keys.UNKNOWN)))


def _rows(numbers: Iterable[int]) -> np.ndarray:
    """Value numbers, with a row for each type of word."""
    return np.fromiter(numbers, np.int32).reshape(-1, len(ATTRIBUTES))


def _even_batch(features: np.ndarray, starts: np.ndarray) -> Batch:
    """The batch in which every word has one feature for each template."""
    return Batch(features, np.arange(0, len(features) + 1, len(TEMPLATES), dtype=np.int64), starts)


class CustomEncoder:
    """Calls a user's feature function for each word, and numbers the strings that it returns."""

    def __init__(self, function: FeatureFunction, names: Iterable[str] = ()) -> None:
        self.function = function
        self.numbers = dict(zip(names, count(1)))

    def keep(self, numbers: np.ndarray) -> None:
        """Keep just the features with these numbers, and number them anew in order."""
        names = self.names()
        self.numbers = {names[old - 1]: new for new, old in enumerate(numbers.tolist(), 1)}

    def learn(self, sentences: Sentences, show: Show) -> Batch:
        """Encode the training sentences, numbering their features."""
        numbers: dict[str, int] = defaultdict(count(1).__next__)
        batch = self._batch(show(sentences), lambda names: map(numbers.__getitem__, names))
        self.numbers = dict(numbers)
        for name in numbers:
            if not isinstance(name, str):
                raise TypeError(f"Each feature must be a string, but one is {name!r}.")
        return batch

    def encode(self, sentences: Sentences) -> Batch:
        """Encode sentences to be tagged."""
        return self._batch(sentences, lambda names: map(self.numbers.get, names, repeat(0)))

    def names(self) -> list[str]:
        """The features in the order of their numbers."""
        return list(self.numbers)

    def _batch(self, sentences: Iterable[Sequence[str]], number: Callable) -> Batch:
        """The batch in which `number` turns each word's features into numbers."""
        features: list[int] = []
        ends, starts = [0], [0]
        for words in sentences:
            starts.append(starts[-1] + len(words))
            for i in range(len(words)):
                names = self.function(words, i)
                if type(names) is not list and (names is None or isinstance(names, str | Mapping)):
                    raise TypeError(
                        f"features(words, i) returned {names!r}, but must return a list of "
                        "strings, such as ['word=dog', 'suffix=og']."
                    )
                features += number(names)
                ends.append(len(features))
        return Batch(np.array(features, np.int32), np.array(ends), np.array(starts))


Encoder = DefaultEncoder | CustomEncoder
