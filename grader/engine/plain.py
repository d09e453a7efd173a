"""Python values as JSON and back. Decoding runs no code that the sender chose.

An atom stands for itself, and anything else is `[kind, *parts]`. Both ends number the mutable
containers in the order met, which keeps aliases and lets a reply say which arguments changed.
"""

import math
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from grader.engine import symbolic

DEEPEST = 100
MOST_VALUES = 10_000_000  # an alias counts each time that it appears
ATOMS = frozenset({str, float, bool, type(None)})
SMALL = 2**63
TYPES = {kind.__name__: kind for kind in (bool, int, float, str, list, tuple, set, dict, Fraction)}
ARRAY_KINDS = "biufcSUMm"


class Encoder:
    """Encodes the values of one message. `export` stands in for whatever is not plain data."""

    def __init__(self, export: Callable[[Any], list[Any]], known: Sequence[Any] = ()) -> None:
        self.export = export
        self.containers = list(known)
        self._numbers = {id(container): number for number, container in enumerate(known)}

    def each(self, values: Iterable[Any], depth: int = 0) -> list[Any]:
        """Encode several values."""
        if depth > DEEPEST:
            raise ValueError(f"the value is nested more than {DEEPEST} deep")
        return [
            value
            if type(value) in ATOMS or (type(value) is int and -SMALL < value < SMALL)
            else self._encode(value, depth + 1)
            for value in values
        ]

    def contents(self, container: Any, depth: int = 0) -> list[Any]:
        """Encode what a mutable container holds."""
        if isinstance(container, list):
            return ["list", self.each(container, depth)]
        if isinstance(container, set):
            return ["set", self.each(container, depth)]
        if isinstance(container, np.ndarray):
            if container.dtype.kind in ARRAY_KINDS:
                return ["array", list(container.shape), *_raw(container)]
            return ["objects", list(container.shape), self.each(container.ravel().tolist(), depth)]
        kind = "Counter" if isinstance(container, Counter) else "dict"
        factory = container.default_factory if isinstance(container, defaultdict) else None
        parts = [factory], container.keys(), container.values()
        return [kind, *(self.each(part, depth) for part in parts)]

    def _encode(self, value: Any, depth: int) -> Any:
        if isinstance(value, tuple):
            return ["tuple", self.each(value, depth)]
        if id(value) in self._numbers:
            return ["same", self._numbers[id(value)]]
        if isinstance(value, list | dict | set | np.ndarray | Mapping):
            self._numbers[id(value)] = len(self.containers)
            self.containers.append(value)
            return self.contents(value, depth)
        match value:
            case np.generic() if value.dtype.kind in "biufcMm":
                return ["scalar", *_raw(value)]
            case str():
                return str.__str__(value)
            case float():
                return float.__float__(value)
            case int():
                return ["int", hex(value)]
            case Fraction():
                return ["Fraction", hex(value.numerator), hex(value.denominator)]
            case Decimal():
                return ["Decimal", str(value)]
            case complex():
                return ["complex", value.real, value.imag]
            case bytes() | bytearray():
                return ["bytes", b64encode(value).decode()]
            case frozenset():
                return ["frozenset", self.each(value, depth)]
            case range() | slice():
                return [
                    type(value).__name__,
                    self.each([value.start, value.stop, value.step], depth),
                ]
            case type() if value in TYPES.values():
                return ["type", value.__name__]
            case sympy.MatrixBase() if all(value.shape):
                with suppress(ValueError):
                    return ["Matrix", *value.shape, [symbolic.flatten(x) for x in value.flat()]]
            case sympy.Basic():
                with suppress(ValueError):
                    return ["sympy", symbolic.flatten(value)]
        return ["..."] if value is ... else self.export(value)


def _raw(array: Any) -> list[str]:
    return [array.dtype.str, b64encode(np.asarray(array).tobytes()).decode()]


class Decoder:
    """Decodes the values of one message, and raises at anything that `Encoder` would not send."""

    def __init__(self, resolve: Callable[[list[Any]], Any], known: Sequence[Any] = ()) -> None:
        self.resolve = resolve
        self.containers = list(known)
        self._sizes: list[float] = [1] * len(known)
        self._count: float = 0

    def each(self, items: list[Any], depth: int = 0) -> list[Any]:
        """Decode several values."""
        self._count += len(items)
        if depth > DEEPEST or type(items) is not list:
            raise ValueError("the value is nested too deeply")
        return [
            item if type(item) in ATOMS or type(item) is int else self._decode(item, depth + 1)
            for item in items
        ]

    def contents(self, item: list[Any], depth: int = 0) -> Any:
        """Decode a mutable container."""
        match item:
            case ["list", items]:
                return self.each(items, depth)
            case ["set", items]:
                return set(self.each(items, depth))
            case ["array", list(shape), str(dtype), str(data)]:
                self._count += math.prod(max(length, 1) for length in shape[:64]) / 8
                return _array(dtype, data).reshape(shape).copy()
            case ["objects", list(shape), items]:
                return np.fromiter(self.each(items, depth), object).reshape(shape)
            case ["dict" | "Counter" as kind, factory, keys, values]:
                (factory,) = self.each(factory, depth)
                pairs = dict(zip(self.each(keys, depth), self.each(values, depth), strict=True))
                if kind == "Counter":
                    return Counter(pairs)
                return pairs if factory is None else defaultdict(factory, pairs)
        raise ValueError("not a container")

    def _decode(self, item: list[Any], depth: int) -> Any:
        if item[0] == "tuple":
            return tuple(self.each(item[1], depth))
        if item[0] in ("list", "dict", "Counter", "set", "array", "objects"):
            number, before = len(self.containers), self._count
            self.containers.append(None)
            self._sizes.append(math.inf)  # so that a container cannot hold itself
            self.containers[number] = self.contents(item, depth)
            self._sizes[number] = self._count - before
            return self._counted(self.containers[number])
        match item:
            case ["scalar", str(dtype), str(data)]:
                return _array(dtype, data)[0]
            case ["same", int(number)]:
                self._count += self._sizes[number]
                return self._counted(self.containers[number])
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["Fraction", str(numerator), str(denominator)]:
                return Fraction(int(numerator, 16), int(denominator, 16))
            case ["Decimal", str(text)]:
                return Decimal(text)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["bytes", str(data)]:
                return b64decode(data)
            case ["frozenset", items]:
                return frozenset(self.each(items, depth))
            case ["range" | "slice" as kind, bounds]:
                return (range if kind == "range" else slice)(*self.each(bounds, depth))
            case ["type", str(name)]:
                return TYPES[name]
            case ["Matrix", int(rows), int(columns), list(items)] if max(rows, columns) <= len(
                items
            ):
                return sympy.Matrix(rows, columns, [symbolic.rebuild(nodes) for nodes in items])
            case ["sympy", list(nodes)]:
                return symbolic.rebuild(nodes)
            case ["..."]:
                return ...
        return self.resolve(item)

    def _counted(self, container: Any) -> Any:
        if self._count > MOST_VALUES:
            raise ValueError("the value is too large, or holds itself")
        return container


def _array(dtype: str, data: str) -> Any:
    if np.dtype(dtype).kind not in ARRAY_KINDS:
        raise ValueError("not an array of plain data")
    return np.frombuffer(b64decode(data), dtype)
