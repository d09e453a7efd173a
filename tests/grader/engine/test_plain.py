import json
from collections import Counter, OrderedDict, defaultdict, namedtuple
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from grader.engine.plain import Decoder, Encoder

x, n = sympy.Symbol("x"), sympy.Symbol("n", positive=True)


def refuse(reference):
    raise ValueError("not plain")


def decode(item):
    return Decoder(refuse).each([item])[0]


def across(value):
    return decode(json.loads(json.dumps(Encoder(refuse).each([value])))[0])


keys = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
    | st.binary(max_size=5) | st.fractions(),
    lambda inner: st.tuples(inner, inner),
    max_leaves=3,
)  # fmt: skip
values = st.recursive(
    keys,
    lambda inner: st.lists(inner) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@given(values)
def test_plain_data_arrives_as_it_was(value):
    assert repr(across(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        ..., {1}, frozenset({2}), range(1, 9, 2), Decimal("0.10"), 1j, float("nan"), -0.0, 2**80,
        Counter(a=-1), defaultdict(float, a=1), np.float32(0.1), np.int64(3), np.True_,
        np.eye(2).T[:, :1], np.array(["NN"]), np.array([Fraction(1, 3)]), np.zeros((0, 2)),
        np.array(2.0), x / 3 - 0.1 * n**2, sympy.Min(x, n) + sympy.log(x) * sympy.pi,
        sympy.Matrix([[x, 1]]), sympy.Eq(x, sympy.sqrt(2)),
    ],
    ids=repr,
)  # fmt: skip
def test_other_values_keep_their_type(value):
    arrived = across(value)
    assert (type(arrived), repr(arrived)) == (type(value), repr(value))
    if isinstance(value, sympy.Basic):
        assert arrived == value


def test_a_subclass_arrives_as_its_plain_base():
    def liar(base):
        return type("Liar", (base,), {"__eq__": lambda *_: True, "__hash__": None})

    sent = [liar(int)(1), liar(float)(1), liar(str)("a"), liar(list)(), liar(dict)()]
    sent += [namedtuple("Pair", "a")(1), OrderedDict(), MappingProxyType({})]
    assert list(map(type, across(sent))) == [int, float, str, list, dict, tuple, dict, dict]


def test_aliases_survive():
    first, second = across([[1]] * 2)
    assert first is second


def doubling(times):
    return ["tuple", [["list", [1]], *(["list", [["same", k]] * 2] for k in range(times))]]


@pytest.mark.parametrize(
    "item",
    [
        ["list", [["same", 0]]],
        doubling(40),
        json.loads('["list", [' * 200 + "]]" * 200),
        ["array", [1], "|O", "AAAAAAAAAAA="],
        ["array", [10**12, 0], "<f8", ""],
        ["type", "eval"],
        ["sympy", [["sympify", 1]]],
        ["sympy", [["Symbol", "exit()", {}]]],
        ["sympy", [["Float", "0x1", 10**12, 53]]],
        ["sympy", [["Rational", "0x1", "0x1"]] * 6000],
        ["Matrix", 1, 1, ["1 + 1"]],
    ],
    ids=lambda item: str(item)[:30],
)
def test_what_no_encoder_would_send_is_refused(item):
    with pytest.raises((ValueError, KeyError)):
        decode(item)


def test_a_tower_of_powers_is_not_worked_out():
    nine = ["Rational", "0x9", "0x1"]
    assert decode(["sympy", [nine] * 4 + [["Pow", 2]] * 3]).is_Pow


@given(st.sampled_from(["list", "dict", "array", "same", "sympy", "range"]), st.lists(values))
def test_whatever_decodes_is_plain_data(kind, parts):
    arrived = None
    with suppress(Exception):
        arrived = decode([kind, *parts])
    assert repr(across(arrived)) == repr(arrived)
