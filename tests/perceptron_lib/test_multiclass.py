import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from perceptron_lib import (
    joint_features,
    predict_class,
    sparse_dot,
    train_multiclass,
    train_structured,
)

example = st.tuples(st.tuples(*[st.integers(-3, 3)] * 3), st.integers(0, 3))


@given(st.lists(example, min_size=1, max_size=8), st.integers(1, 3))
def test_joint_features_make_it_a_structured_perceptron(examples, epochs):
    def decode(x, theta):
        return max(range(4), key=lambda y: sparse_dot(theta, joint_features(x, y)))

    theta = train_structured(examples, joint_features, decode, epochs, 1)
    weights = train_multiclass(*zip(*examples, strict=True), 4, epochs)
    assert weights.tolist() == [[theta.get((y, j), 0) for j in range(3)] for y in range(4)]


def test_it_learns_the_digits():
    xs, ys = load_digits(return_X_y=True)
    weights = train_multiclass(xs[::2], ys[::2], 10, 5)
    assert np.mean([predict_class(weights, x) for x in xs[1::2]] == ys[1::2]) > 0.85


def test_ties_go_to_the_lowest_class():
    assert predict_class(np.array([[0.0], [1.0], [1.0]]), [1]) == 1


def test_a_label_outside_the_classes_is_refused():
    with pytest.raises(ValueError, match="0 to 1, not -1"):
        train_multiclass([(1,)], [-1], 2, 1)
