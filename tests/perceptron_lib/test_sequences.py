from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from perceptron_lib import brute_force, features, sequence_score, update_vector, viterbi

WORDS = "the man bit the dog".split()
GOLD, PREDICTED = "DT NN VBD DT NN".split(), "DT NN NN DT NN".split()
TAGS = ["DT", "NN", "VBD"]
KEYS = [*product(["trans"], ["<s>", *TAGS], [*TAGS, "</s>"]), *product(["emit"], TAGS, WORDS)]


def test_features_count_repeats_and_both_boundaries():
    f = features(WORDS, GOLD)
    assert f["trans", "DT", "NN"] == f["emit", "DT", "the"] == 2
    assert f["trans", "<s>", "DT"] == f["trans", "NN", "</s>"] == 1
    assert f.total() == 11


def test_the_lectures_update_leaves_gold_tied_with_21_others():
    g = update_vector(features(WORDS, GOLD), features(WORDS, PREDICTED))
    up = [("trans", "NN", "VBD"), ("trans", "VBD", "DT"), ("emit", "VBD", "bit")]
    down = [("trans", "NN", "NN"), ("trans", "NN", "DT"), ("emit", "NN", "bit")]
    assert g == dict.fromkeys(up, 1) | dict.fromkeys(down, -1)
    scores = [sequence_score(WORDS, tags, g) for tags in product(TAGS, repeat=5)]
    assert scores.count(sequence_score(WORDS, GOLD, g)) == 22


@given(
    st.lists(st.sampled_from(WORDS), max_size=4),
    st.fixed_dictionaries(dict.fromkeys(KEYS, st.integers(-5, 5))),
)
def test_viterbi_scores_as_well_as_brute_force(words, theta):
    fast, slow = viterbi(words, TAGS, theta), brute_force(words, TAGS, theta)
    assert sequence_score(words, fast, theta) == sequence_score(words, slow, theta)
