from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from perceptron_lib import perceptron_trace, train_binary

points = st.lists(st.tuples(*[st.integers(-5, 5)] * 3), min_size=2, max_size=8)


def test_the_trace_is_the_lectures(lecture):
    assert perceptron_trace(*lecture) == [(0, 0), (-2, 2), (-2, 2), *[(0, 1)] * 4]


def test_cycling_makes_seven_mistakes_and_ends_at_3_4(lecture):
    xs, ys = lecture
    trace = perceptron_trace(xs * 6, ys * 6)
    assert [t for t in range(1, 37) if trace[t] != trace[t - 1]] == [1, 3, 9, 10, 15, 19, 21]
    assert trace[-1] == train_binary(xs, ys, 100) == (3, 4)


@given(points, st.integers(1, 5))
def test_weights_equal_scikit_learns(xs, epochs):
    ys = [(-1) ** i for i in range(len(xs))]
    oracle = Perceptron(fit_intercept=False, shuffle=False, max_iter=epochs, tol=None).fit(xs, ys)
    assert train_binary(xs, ys, epochs) == tuple(oracle.coef_[0])


def test_fractions_stay_exact_and_arrays_are_accepted(lecture):
    assert train_binary([(Fraction(1, 3),)], [-1], 1) == (Fraction(-1, 3),)
    assert train_binary(*map(np.array, lecture), 100) == (3, 4)


@pytest.mark.parametrize(
    "xs, ys, cause", [([(1,)], [0], "not 0"), ([(1,)], [1, 1], "1 xs, 2 ys"), ([], [], "0 xs")]
)
def test_bad_input_is_named(xs, ys, cause):
    with pytest.raises(ValueError, match=cause):
        perceptron_trace(xs, ys)
