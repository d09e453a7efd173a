from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from coursekit.check.values import plain, same, signature, written


@pytest.mark.parametrize("number", [Fraction, Decimal, np.float32, np.array, sympy.Rational])
@pytest.mark.parametrize("container", [list, tuple, iter, np.array])
def test_neither_container_nor_type_of_number_matters(number, container):
    assert plain(container([number(0.5), number(-2.0)])) == [0.5, -2.0]


@given(st.dictionaries(st.text(max_size=2), st.fractions(-9, 9, max_denominator=30)))
def test_zeros_order_and_rounding_change_neither_agreement_nor_signature(vector):
    noisy = {key: float(value) + 1e-13 for key, value in reversed(vector.items())}
    ours, theirs = plain(Counter(vector)), plain(defaultdict(int, noisy, zero=0))
    assert same(theirs, ours) and signature([theirs]) == signature([ours])
    assert not same(theirs | {"extra": 0.001}, ours)


@pytest.mark.parametrize("got", [[[1.0, 2.0]], [1.0], [1.0, float("nan")], "12", None, {0: 1.0}])
def test_another_shape_is_not_the_same(got):
    assert not same(got, [1.0, 2.0])


def test_numbers_are_written_as_a_person_would():
    assert written([2.0, -0.0, -2 / 3, 0.25, -20000.25]) == "[2, 0, -2/3, 0.25, -20000.25]"
