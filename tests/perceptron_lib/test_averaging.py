from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier

from perceptron_lib import (
    average_by_definition,
    features,
    train_averaged,
    train_structured,
    viterbi,
    weight_history,
)

sentence = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("XY")), min_size=1, max_size=4
)
corpora = st.lists(sentence.map(lambda pairs: tuple(zip(*pairs, strict=True))), max_size=5)


def decode(words, theta):
    return viterbi(words, "XY", theta)


def as_structured(xs, ys):
    """The binary perceptron: f(x, y) = y x / 2, and a decoder for which zero is a mistake."""

    def half(example, y):
        return {j: Fraction(y * value, 2) for j, value in enumerate(example[0])}

    def sign(example, theta):
        x, y = example
        return y if y * sum(theta.get(j, 0) * value for j, value in enumerate(x)) > 0 else -y

    return [((x, y), y) for x, y in zip(xs, ys, strict=True)], half, sign


def test_the_lectures_six_steps_average_to_the_known_value(lecture):
    assert train_averaged(*as_structured(*lecture), 1, 1) == {0: Fraction(-2, 3), 1: Fraction(4, 3)}


@pytest.mark.parametrize("epochs", [1, 2, 5])
def test_the_average_equals_scikit_learns(lecture, epochs):
    oracle = SGDClassifier(
        loss="perceptron",
        learning_rate="constant",
        eta0=1,
        penalty=None,
        fit_intercept=False,
        shuffle=False,
        average=True,
        max_iter=epochs,
        tol=None,
    ).fit(*lecture)
    average = train_averaged(*as_structured(*lecture), epochs, 1)
    assert [float(average[0]), float(average[1])] == pytest.approx(oracle.coef_[0])


@given(corpora, st.integers(0, 3), st.fractions(Fraction(1, 10), 3, max_denominator=10))
def test_the_running_sum_gives_exactly_the_definition(examples, epochs, eta):
    arguments = examples, features, decode, epochs, eta
    history = weight_history(*arguments)
    assert len(history) == epochs * len(examples)
    assert train_averaged(*arguments) == average_by_definition(history)
    assert train_structured(*arguments) == [{}, *history][-1]
