"""Check what a user passes to the tagger, and say which sentence is at fault."""

from collections.abc import Iterable, Sequence
from reprlib import repr as brief

import numpy as np

MOST_TAGS = 4096  # Viterbi's cost a word is the square of this


def string_lists(lists: Iterable[Sequence[str]], name: str) -> list[Sequence[str]]:
    """`lists` as a list, if each of its items is a sequence of strings."""
    checked: list[Sequence[str]] = [lists] if isinstance(lists, str) else list(lists)
    for i, strings in enumerate(checked):
        if not _are_strings(strings):
            raise TypeError(
                f"{name} must be a list of lists of strings, one list a sentence, "
                f"but {name}[{i}] is {brief(strings)}."
            )
    return checked


def _are_strings(strings: Sequence[str]) -> bool:
    if not isinstance(strings, (list, tuple, np.ndarray)):
        return False
    try:
        "".join(strings)  # the quickest test that each is a string
    except TypeError:
        return False
    return True


def labelled(
    sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]]
) -> tuple[list[Sequence[str]], list[Sequence[str]]]:
    """The non-empty sentences and their tags, if there are some and each word has one tag."""
    xs, ys = string_lists(sentences, "sentences"), string_lists(tags, "tags")
    if len(xs) != len(ys):
        raise ValueError(f"There are {len(xs)} sentences but {len(ys)} lists of tags.")
    for i, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if len(x) != len(y):
            raise ValueError(f"sentences[{i}] has {len(x)} words but tags[{i}] has {len(y)} tags.")
    if not any(map(len, xs)):
        raise ValueError("The sentences hold no words.")
    return list(filter(len, xs)), list(filter(len, ys))


def tagset_of(tags: Iterable[Sequence[str]]) -> list[str]:
    """The distinct tags in order, if there are not too many."""
    tagset = sorted(map(str, set().union(*tags)))
    if len(tagset) > MOST_TAGS:
        raise ValueError(
            f"There are {len(tagset):,} different tags, and the limit is {MOST_TAGS:,}. "
            "Are the words and the tags the wrong way round?"
        )
    return tagset
