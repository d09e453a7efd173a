"""The default features: what is noticed about a word, and which words are looked at.

Nothing here is particular to a language. Saved models depend on `describe` and `TEMPLATES`, so a
change to either needs a new version of the file format.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby

ATTRIBUTES = (
    *("lower", "shape"),
    *("prefix1", "prefix2", "prefix3", "prefix4"),
    *("suffix1", "suffix2", "suffix3", "suffix4", "suffix5"),
)
OUTSIDE = ("",) * len(ATTRIBUTES)  # describes the places before and after a sentence

# A template joins at most two attributes, each of the word at some offset from the one to tag.
Template = tuple[tuple[str, int], ...]
TEMPLATES: tuple[Template, ...] = (
    (),  # the bias
    *(((attribute, 0),) for attribute in ATTRIBUTES),
    *((("lower", offset),) for offset in (-2, -1, 1, 2)),
    *((("suffix2", offset),) for offset in (-1, 1)),
    (("lower", -1), ("lower", 0)),
    (("lower", 0), ("lower", 1)),
    (("shape", -1), ("shape", 0)),
    (("shape", 0), ("shape", 1)),
    (("lower", 0), ("shape", 1)),
)
REACH = max(abs(offset) for template in TEMPLATES for _, offset in template)


def describe(word: str) -> tuple[str, ...]:
    """The word's value for each of `ATTRIBUTES`."""
    word = unicodedata.normalize("NFC", word)
    w = word.lower()
    prefixes = w[:1], w[:2], w[:3], w[:4]
    suffixes = w[-1:], w[-2:], w[-3:], w[-4:], w[-5:]
    return w, shape(word), *prefixes, *suffixes


def shape(word: str) -> str:
    """The kinds of character in a word, in any script, with repeats dropped.

    >>> shape("McCoy's"), shape("3.14"), shape("Ελλάδα"), shape("東京")
    ("XxXx'x", 'd.d', 'Xx', 'x')
    """
    return "".join([kind for kind, _ in groupby(map(_kind, word))])


@cache
def _kind(character: str) -> str:
    """X for a capital, x for another letter or an accent, d for a digit, else the character."""
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return "X"
    return {"L": "x", "M": "x", "N": "d"}.get(category[0], character)


def feature_name(template: Template, values: Sequence[str]) -> str:
    """How a filled-in template is written.

    >>> feature_name((("lower", -1), ("suffix3", 0)), ["is", "ing"])
    'lower[-1]=is suffix3[0]=ing'
    """
    parts = zip(template, values, strict=False)
    return " ".join([f"{name}[{offset}]={value}" for (name, offset), value in parts]) or "bias"


def default_features(words: Sequence[str], i: int) -> list[str]:
    """The default features of `words[i]` as strings, for reading or for adding your own to.

    >>> default_features(["Dogs", "bark"], 0)[:4]
    ['bias', 'lower[0]=dogs', 'shape[0]=Xx', 'prefix1[0]=d']
    """
    window = [
        _described(words[j]) if 0 <= j < len(words) else OUTSIDE
        for j in range(i - REACH, i + REACH + 1)
    ]
    return [pattern.format(*window) for pattern in _PATTERNS]


_described = lru_cache(maxsize=1 << 15)(describe)
_PATTERNS = [  # such as "shape[-1]={1[1]}", to be filled in from the window of described words
    feature_name(parts, [f"{{{REACH + at}[{ATTRIBUTES.index(name)}]}}" for name, at in parts])
    for parts in TEMPLATES
]
