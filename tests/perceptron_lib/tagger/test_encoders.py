import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_lib import Tagger
from perceptron_lib.tagger import default_features

sentences = st.lists(st.lists(st.text(max_size=7), max_size=5), max_size=5)


def test_compiled_default_features_equal_the_readable_ones(tagger, train, held_out):
    readable = Tagger(features=default_features).fit(*train)
    assert readable.weights() == tagger.weights()
    assert readable.predict(held_out[0]) == tagger.predict(held_out[0])


@given(sentences, sentences)
def test_both_kinds_of_features_agree_on_any_text(seen, unseen):
    seen = [["a"], *seen]
    tags = [[str(len(word) % 3) for word in words] for words in seen]
    fast, readable = (Tagger(2, features=f).fit(seen, tags) for f in (None, default_features))
    assert fast.weights() == readable.weights()
    assert fast.predict(unseen) == readable.predict(unseen)


@pytest.mark.parametrize(
    "nouns, verbs",
    [
        ("работа комната газета ракета", "читать писать думать играть"),
        ("घरों शहरों पेड़ों फूलों", "चलता पढ़ता लिखता हँसता"),
        ("桌子 椅子 房子 鼻子", "绿化 美化 简化 老化"),
    ],
)
def test_unseen_words_are_tagged_by_their_endings_in_any_script(nouns, verbs):
    (*nouns, noun), (*verbs, verb) = nouns.split(), verbs.split()
    tagger = Tagger().fit([[word] for word in nouns + verbs], [["N"]] * 3 + [["V"]] * 3)
    assert tagger.predict([[noun], [verb]]) == [["N"], ["V"]]


def test_composed_and_decomposed_accents_have_the_same_features():
    composed, decomposed = (unicodedata.normalize(form, "Été") for form in ("NFC", "NFD"))
    assert default_features([composed], 0) == default_features([decomposed], 0)


def test_own_features_may_be_generated_and_differ_in_number():
    def after_a_star(words, i):
        if "*" in words[:i]:
            yield "after a star"

    xs, ys = [["a", "*", "a"], ["a", "a"], ["*", "a"]], [["O", "O", "I"], ["O", "O"], ["O", "I"]]
    assert Tagger(features=after_a_star).fit(xs, ys).predict(xs) == ys


@pytest.mark.parametrize("returned", ["word", {"word": "dog"}, None, [3]])
def test_features_that_are_not_a_list_of_strings_are_refused(returned):
    with pytest.raises(TypeError, match="string"):
        Tagger(features=lambda words, i: returned).fit([["dog"]], [["NN"]])
