"""The compiled trainer and decoder against the readable ones."""

from collections import Counter
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_lib import (
    Tagger,
    features,
    sequence_score,
    train_averaged,
    train_structured,
    viterbi,
)
from perceptron_lib.tagger import default_features

words = st.sampled_from("abcde")
sentence = st.lists(st.tuples(words, st.sampled_from("ABCDEFGHIJ")), min_size=1, max_size=6)
corpora = st.lists(sentence.map(lambda pairs: tuple(zip(*pairs, strict=True))), min_size=1)


def just_the_word(words, i):
    return [words[i]]


def fitted(examples, epochs, **settings):
    return Tagger(epochs, shuffle=False, **settings).fit(*zip(*examples, strict=True))


def assert_equal_weights(tagger, theta):
    actual = Counter(tagger.weights())
    for key in {*actual, *theta}:
        assert actual[key] == pytest.approx(theta.get(key, 0), abs=1e-6), key


@pytest.mark.parametrize("average, train", [(True, train_averaged), (False, train_structured)])
@given(examples=corpora, epochs=st.integers(1, 3))
def test_weights_equal_the_readable_trainers(average, train, examples, epochs):
    tagger = fitted(examples, epochs, features=just_the_word, average=average)
    theta = train(examples, features, lambda x, w: viterbi(x, tagger.tagset, w), epochs, 1)
    assert_equal_weights(tagger, theta)


def test_weights_equal_train_averageds_with_the_default_features_on_real_sentences(train):
    examples = list(zip(*train, strict=True))[:40]
    tagger = fitted(examples, 3)

    def phi(x, y):
        transitions = [key for key in Counter(features(x, y)).elements() if key[0] == "trans"]
        emissions = [("emit", y[i], f) for i in range(len(x)) for f in default_features(x, i)]
        return Counter(chain(transitions, emissions))

    def decode(x, theta):
        names = [default_features(x, i) for i in range(len(x))]
        by_position = {
            ("emit", tag, i): sum(theta.get(("emit", tag, name), 0) for name in names[i])
            for i in range(len(x))
            for tag in tagger.tagset
        }
        return viterbi(range(len(x)), tagger.tagset, theta | by_position)

    theta = train_averaged(examples, phi, decode, 3, 1)
    assert len(theta) > 3000
    assert_equal_weights(tagger, theta)


@given(examples=corpora, x=st.lists(words | st.just("unseen"), min_size=1, max_size=12))
def test_the_prediction_is_a_best_sequence(examples, x):
    tagger = fitted(examples, 2, features=just_the_word)
    theta, [y] = tagger.weights(), tagger.predict([x])
    best = sequence_score(x, viterbi(x, tagger.tagset, theta), theta)
    assert sequence_score(x, y, theta) == pytest.approx(best, abs=1e-4)


def test_the_step_count_runs_on_across_pieces_of_an_epoch(monkeypatch, train):
    whole = Tagger(2).fit(*train).weights()
    monkeypatch.setattr("perceptron_lib.tagger.model.SENTENCES_AT_ONCE", 7)
    assert Tagger(2).fit(*train).weights() == whole
