"""A first-order model of tag sequences: its features, and two ways to find the best sequence."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from perceptron_lib.sparse import Sparse, sparse_dot

START, STOP = "<s>", "</s>"


def features(words: Sequence[str], tags: Sequence[str]) -> Counter[tuple[str, str, str]]:
    """Counts of the transitions, the two at the boundaries included, and of the emissions.

    >>> list(features(["dogs"], ["NNS"]))
    [('trans', '<s>', 'NNS'), ('trans', 'NNS', '</s>'), ('emit', 'NNS', 'dogs')]
    """
    if len(words) != len(tags):
        raise ValueError(f"need one tag a word: got {len(words)} words, {len(tags)} tags")
    transitions = [("trans", previous, tag) for previous, tag in pairwise([START, *tags, STOP])]
    emissions = [("emit", tag, word) for word, tag in zip(words, tags, strict=True)]
    return Counter(transitions + emissions)


def sequence_score(words: Sequence[str], tags: Sequence[str], theta: Sparse) -> float:
    """The score that the weights `theta` give to this tagging of `words`."""
    return sparse_dot(theta, features(words, tags))


def brute_force(words: Sequence[str], tagset: Sequence[str], theta: Sparse) -> list[str]:
    """A best tag sequence, found by scoring all K^n of them."""
    candidates = product(tagset, repeat=len(words))
    return list(max(candidates, key=lambda tags: sequence_score(words, tags, theta)))


def viterbi(words: Sequence[str], tagset: Sequence[str], theta: Sparse) -> list[str]:
    """A best tag sequence, in O(n K^2) time. Ties go to the earlier tag of `tagset`.

    >>> viterbi(["the", "dog"], ["DT", "NN"], {("emit", "DT", "the"): 1, ("trans", "DT", "NN"): 1})
    ['DT', 'NN']
    """

    def best_way_into(tag: str, column: dict[str, float]) -> tuple[str, float]:
        scores = {p: score + theta.get(("trans", p, tag), 0) for p, score in column.items()}
        previous = max(scores, key=scores.__getitem__)
        return previous, scores[previous]

    column: dict[str, float] = {START: 0}
    pointers = []
    for word in words:
        ways = {tag: best_way_into(tag, column) for tag in tagset}
        column = {tag: ways[tag][1] + theta.get(("emit", tag, word), 0) for tag in tagset}
        pointers.append({tag: ways[tag][0] for tag in tagset})
    tag, _ = best_way_into(STOP, column)
    tags = []
    for pointer in reversed(pointers):
        tags.append(tag)
        tag = pointer[tag]
    return tags[::-1]
