"""Answers as plain data, so that the container or the type of number never matters."""

import hashlib
import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from itertools import count
from typing import Any

MAX_PARTS = 5000  # the largest right answer has about 200
MAX_DEPTH = 6
TOLERANCE = 1e-6  # admits single precision


def plain(value: Any) -> Any:
    """`value` as floats, strings, None, lists and dicts. Anything else becomes its repr."""
    try:
        return _plain(value, count(), 0)
    except OverflowError:
        return "<something too large to show>"


def _plain(value: Any, parts: Iterator[int], depth: int) -> Any:
    if next(parts) > MAX_PARTS or depth > MAX_DEPTH:
        raise OverflowError
    if isinstance(value, str):
        return str(value)[:200]
    if value is None or isinstance(value, int | float):
        return None if value is None else float(value)
    if isinstance(value, Mapping):
        return {_key(key): _plain(item, parts, depth + 1) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), parts, depth + 1)
    if isinstance(value, Iterable) and not isinstance(value, Set):
        return [_plain(item, parts, depth + 1) for item in value]
    return float(value) if hasattr(value, "__float__") else reprlib.repr(value)


def _key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple([part if type(part) is str else _key(part) for part in key])
    if isinstance(key, str):
        return str(key)
    return key if type(key) is int else reprlib.repr(key)


def same(got: Any, expected: Any) -> bool:
    """Whether two plain values agree. A key that a mapping lacks counts as zero."""
    if isinstance(expected, dict):
        return isinstance(got, dict) and all(
            same(got.get(key, 0.0), expected.get(key, 0.0)) for key in got.keys() | expected.keys()
        )
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(expected, float) and isinstance(got, float):
        return math.isclose(got, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return got == expected


def signature(values: list[Any]) -> str:
    """A short digest that lists of plain values share when they agree."""
    return hashlib.sha256(ascii(_rounded(values)).encode()).hexdigest()[:10]


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        entries = ((repr(key), _rounded(item)) for key, item in value.items())
        return sorted(f"{key}: {item}" for key, item in entries if item != 0)
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float) and abs(value) < 1e12:
        return round(value * 1000 * math.pi)  # no simple fraction lies on a boundary of this grid
    return value


def written(value: Any) -> str:
    """`value` as a person would write it: 2 for 2.0, and 2/3 for 0.666..."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(written, value)) + "]"
    if not isinstance(value, float):
        return repr(value)
    if abs(value) < 1e6 and abs(round(value, 4) - value) > 1e-9:
        fraction = Fraction(value).limit_denominator(500)
        if abs(fraction - value) < 1e-9:
            return str(fraction)
    return f"{round(value, 9) + 0.0:.9g}"
