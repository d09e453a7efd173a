"""Time the Tagger beside python-crfsuite and NLTK on UD English EWT.

    python benchmarks/tagger.py FOLDER [--skip-nltk] [--repeats N]

FOLDER holds the treebank's .conllu files. Each row is measured in a fresh process, on one thread,
in CPU time, from words to tags, with 10 epochs. Times are the best of several runs.
"""

import argparse
import os
import random
import resource
import string
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from operator import eq
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat
from typing import Any, NamedTuple

from coursekit.corpus import load_ewt
from coursekit.treebank import Tagged

EPOCHS = 10
SHORT = ["The", "old", "dog", "bit", "the", "postman", "."]
LOWER_LABELS = [b"lower[%d]=" % offset for offset in (0, 1, 2, -2, -1)]

Sentences = Sequence[Sequence[str]]
Predict = Callable[[Sentences], list[list[str]]]
Fit = Callable[[Sentences, Sentences], Predict]


def ours() -> Fit:
    """The Tagger, already compiled."""
    from perceptron_lib.tagger import Tagger

    Tagger(progress=False).fit([SHORT], [SHORT]).predict([SHORT])
    return lambda sentences, tags: Tagger(EPOCHS, progress=False).fit(sentences, tags).predict


def crfsuite() -> Fit:
    """CRFsuite's averaged perceptron on the Tagger's default features."""
    import pycrfsuite

    from perceptron_lib.tagger.templates import default_features

    same = [[name.encode() for name in default_features(SHORT, i)] for i in range(len(SHORT))]
    assert FeatureCache().features(SHORT) == same, "CRFsuite's features differ from the Tagger's"

    def fit(sentences: Sentences, tags: Sentences) -> Predict:
        known = FeatureCache()
        trainer = pycrfsuite.Trainer("ap", {"max_iterations": EPOCHS, "epsilon": 0}, verbose=False)
        for words, labels in zip(sentences, tags, strict=True):
            trainer.append(known.features(words), labels)
        tagger = pycrfsuite.Tagger()
        with TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            tagger.open(f"{folder}/model")
        size = len(known)

        def predict(sentences: Sentences) -> list[list[str]]:
            tags = [tagger.tag(known.features(words)) for words in sentences]
            while len(known) > size:  # like the Tagger, remember only the training words
                known.popitem()
            return tags

        return predict

    return fit


class Parts(NamedTuple):
    """What a word adds to its own features and its neighbours'. `lower` is indexed by offset."""

    own: list[bytes]
    lower: list[bytes]
    lower_and: bytes
    and_lower: bytes
    shape_and: bytes
    and_shape: bytes
    shape_before: bytes
    shape_after: bytes
    suffix_before: bytes
    suffix_after: bytes


class FeatureCache(dict):
    """The default features, as cheaply as CRFsuite can take them: bytes, built once a word type."""

    def __init__(self) -> None:
        from perceptron_lib.tagger.templates import ATTRIBUTES, describe

        self.describe = describe
        self.labels = [f"{name}[0]=".encode() for name in ATTRIBUTES]

    def __missing__(self, word: str) -> Parts:
        values = list(map(str.encode, self.describe(word)))
        lower, shape, suffix2 = values[0], values[1], values[7]
        self[word] = parts = Parts(
            own=[b"bias", *map(bytes.__add__, self.labels, values)],
            lower=[label + lower for label in LOWER_LABELS],
            lower_and=b"lower[0]=" + lower + b" ",
            and_lower=b" lower[0]=" + lower,
            shape_and=b"shape[0]=" + shape + b" ",
            and_shape=b" shape[0]=" + shape,
            shape_before=b"shape[-1]=" + shape,
            shape_after=b"shape[1]=" + shape,
            suffix_before=b"suffix2[-1]=" + suffix2,
            suffix_after=b"suffix2[1]=" + suffix2,
        )
        return parts

    def features(self, words: Sequence[str]) -> list[list[bytes]]:
        """The features of each word w, from the parts of its window a, b, w, c, d."""
        row = [self[word] for word in ("", "", *words, "", "")]
        return [
            [
                *w.own,
                a.lower[-2],
                b.lower[-1],
                c.lower[1],
                d.lower[2],
                b.suffix_before,
                c.suffix_after,
                b.lower[-1] + w.and_lower,
                w.lower_and + c.lower[1],
                b.shape_before + w.and_shape,
                w.shape_and + c.shape_after,
                w.lower_and + c.shape_after,
            ]
            for a, b, w, c, d in zip(row, row[1:], row[2:], row[3:], row[4:], strict=False)
        ]


def nltk() -> Fit:
    """NLTK's greedy averaged perceptron, on its own features."""
    from nltk.tag import PerceptronTagger

    def fit(sentences: Sentences, tags: Sentences) -> Predict:
        random.seed(0)
        tagger = PerceptronTagger(load=False)
        pairs = zip(sentences, tags, strict=True)
        tagger.train([list(zip(*pair, strict=True)) for pair in pairs], nr_iter=EPOCHS)
        return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]

    return fit


class Row(NamedTuple):
    """One system on one data set: seconds, a share of the words, and bytes."""

    train: float
    tag: float
    short: float
    accuracy: float
    memory: int

    def __str__(self) -> str:
        return (
            f"{self.train:.2f} | {self.tag * 1e3:.0f} | {self.short * 1e6:.0f} | "
            f"{self.accuracy:.2%} | {self.memory / 1e6:.0f}"
        )


def repeated(data: list[Tagged]) -> list[Tagged]:
    """Ten copies of the data."""
    return data * 10


def enciphered(data: list[Tagged]) -> list[Tagged]:
    """Ten copies, each with its alphabet rotated, so that the vocabulary grows tenfold too."""
    abc, copies = string.ascii_lowercase, []
    for shift in range(10):
        rotated = abc[shift:] + abc[:shift]
        table = str.maketrans(abc + abc.upper(), rotated + rotated.upper())
        copies += [([sys.intern(w.translate(table)) for w in x], y) for x, y in data]
    return copies


def measure(
    system: Callable[[], Fit], folder: Path, tagset: str, repeats: int, grow: Callable = list
) -> Row:
    """Train and test one system. Memory is the process's peak up to the end of the first fit."""
    train, test = map(grow, load_ewt(folder, tagset))
    (xs, ys), (sentences, gold) = zip(*train, strict=True), zip(*test, strict=True)
    fit, start = system(), process_time()
    predict = fit(xs, ys)
    first, peak = process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    right = list(map(eq, chain(*predict(sentences)), chain(*gold)))
    return Row(
        train=min([first, *times(lambda: fit(xs, ys), repeats - 1)]),
        tag=min(times(lambda: predict(sentences), 3 * repeats)),
        short=min(times(lambda: predict([SHORT]), 5, number=500)) / 500,
        accuracy=sum(right) / len(right),
        memory=peak if sys.platform == "darwin" else peak * 1024,
    )


def times(job: Callable[[], Any], repeats: int, number: int = 1) -> list[float]:
    """CPU seconds for each of several runs, with the garbage collector on, as users have it."""
    return repeat(job, "import gc; gc.enable()", process_time, repeats, number)


def first_call(cache: str) -> float:
    """Seconds to import the Tagger, fit one sentence and tag it, with this compilation cache."""
    os.environ["NUMBA_CACHE_DIR"] = cache
    return times(ours, 1)[0]


def in_fresh_process(job: Callable, *args: Any) -> Any:
    """The result of `job(*args)`, unaffected by what ran before."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(job, *args).result()


def compare(folder: Path, tagset: str, repeats: int, skip_nltk: bool) -> None:
    """Print the table and the ratios for one tag set."""

    def row(name: str, system: Callable[[], Fit], *args: Any) -> Row:
        result = in_fresh_process(partial(measure, system, folder, tagset), *args)
        print(f"| {name} | {result} |", flush=True)
        return result

    print(f"\n| {tagset.upper()} | Train s | Tag ms | 7 words µs | Accuracy | Peak MB |")
    print("|---|---|---|---|---|---|")
    if not skip_nltk:
        row("NLTK, its own features", nltk, 1)
    peer, own = row("CRFsuite", crfsuite, repeats), row("Tagger", ours, repeats)
    same = row("Tagger, 10 times the data", ours, 1, repeated)
    new = row("Tagger, 10 times the data and the vocabulary", ours, 1, enciphered)
    print(
        f"\nAgainst CRFsuite: trains {peer.train / own.train:.1f} times as fast, tags "
        f"{peer.tag / own.tag:.1f} times, one sentence {peer.short / own.short:.1f} times; "
        f"accuracy {100 * (own.accuracy - peer.accuracy):+.2f} points.\n"
        f"Ten times the data takes {same.train / own.train:.1f} times as long to train and "
        f"{same.tag / own.tag:.1f} to tag; with the vocabulary, {new.train / own.train:.1f} and "
        f"{new.tag / own.tag:.1f}."
    )


def main() -> None:
    """Print the results as Markdown."""
    parser = argparse.ArgumentParser(description="Time the Tagger beside CRFsuite and NLTK.")
    parser.add_argument("folder", type=Path, help="the folder with UD English EWT's .conllu files")
    parser.add_argument("--skip-nltk", action="store_true", help="save over a minute")
    parser.add_argument("--repeats", type=int, default=2, help="training runs to take the best of")
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with TemporaryDirectory() as cache:
        cold, warm = in_fresh_process(first_call, cache), in_fresh_process(first_call, cache)
        print(f"Import and first call: {cold:.1f} s compiling, {warm:.2f} s from the cache.")
        os.environ["NUMBA_CACHE_DIR"] = cache
        for tagset in "upos", "xpos":
            compare(args.folder, tagset, args.repeats, args.skip_nltk)


if __name__ == "__main__":
    main()
