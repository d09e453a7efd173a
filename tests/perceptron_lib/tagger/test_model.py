import subprocess
import sys

import numpy as np
import pytest

from perceptron_lib import Tagger


def test_it_learns_the_bundled_corpus_and_averaging_helps(tagger, train, held_out):
    assert tagger.score(*train) > 0.99
    assert tagger.score(*held_out) > 0.86
    assert Tagger(1).fit(*train).score(*held_out) > (
        Tagger(1, average=False).fit(*train).score(*held_out)
    )


def test_the_seed_decides_the_model(tagger, train):
    assert Tagger().fit(*train).weights() == tagger.weights()
    assert Tagger(seed=1).fit(*train).weights() != tagger.weights()


def test_fitting_again_forgets_the_first_fit(tagger, train):
    assert Tagger().fit([["x"]], [["X"]]).fit(*train).weights() == tagger.weights()


def test_empty_sentences_get_no_tags_and_teach_nothing(tagger, train):
    assert tagger.predict([]) == []
    assert tagger.predict([[], ["the"], []]) == [[], ["DT"], []]
    assert Tagger().fit([[], *train[0]], [[], *train[1]]).weights() == tagger.weights()


def test_unseen_words_are_tagged_from_their_form_and_context(tagger):
    assert tagger.predict([["The", "zorbs", "were", "glimbing", "."]]) == [
        ["DT", "NNS", "VBD", "VBG", "."]
    ]


def test_a_sentence_gets_the_same_tags_in_a_batch_of_any_size(tagger, held_out):
    sentences = [*held_out[0], []]
    alone = [tagger.predict([words])[0] for words in sentences]
    assert tagger.predict(sentences * 70) == alone * 70


def test_a_10000_word_sentence_can_be_learned_and_tagged(train):
    words, tags = ([item for row in rows * 4 for item in row][:10_000] for rows in train)
    assert len(words) == 10_000
    assert Tagger(30).fit([words], [tags]).score([words], [tags]) > 0.9


def test_500_tags_can_be_learned():
    numbers = np.random.default_rng(0).permutation(2000).reshape(-1, 4) % 500
    xs, ys = ([[f"{kind}{n}" for n in row] for row in numbers] for kind in "wT")
    tagger = Tagger().fit(xs, ys)
    assert len(tagger.tagset) == 500
    assert tagger.score(xs, ys) > 0.99


def test_one_tag_is_enough():
    assert Tagger().fit([["a"]], [["X"]]).predict([["b", "c"]]) == [["X", "X"]]


def test_generators_tuples_and_arrays_work_like_lists(tagger, train):
    other = Tagger(np.int64(10)).fit(map(np.array, train[0]), map(tuple, train[1]))
    assert other.weights() == tagger.weights()


@pytest.mark.parametrize(
    "sentences, tags, error, message",
    [
        ([["a"], ["b"]], [["X"]], ValueError, "2 sentences but 1 lists of tags"),
        ([["a"], ["b", "c"]], [["X"], ["X"]], ValueError, r"sentences\[1\] has 2 words but"),
        ([[]], [[]], ValueError, "no words"),
        (["the", "dog"], ["DT", "NN"], TypeError, r"sentences\[0\] is 'the'"),
        ("the dog", [["DT", "NN"]], TypeError, "list of lists of strings"),
        ([["a"]], [[1]], TypeError, r"tags\[0\] is \[1\]"),
        ([["a"] * 5000], [list(map(str, range(5000)))], ValueError, "5,000 different tags"),
    ],
)
def test_bad_training_data_is_refused_with_its_cause(sentences, tags, error, message):
    with pytest.raises(error, match=message):
        Tagger().fit(sentences, tags)


def test_a_bare_sentence_is_not_tagged_letter_by_letter(tagger):
    with pytest.raises(TypeError, match="list of lists of strings"):
        tagger.predict(["the", "dog"])


@pytest.mark.parametrize("name, value", [("epochs", 0), ("epochs", 2.5), ("seed", None)])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Tagger(**{name: value}).fit([["a"]], [["X"]])


def test_an_unfitted_tagger_says_so(tmp_path):
    for use in (lambda t: t.predict([["a"]]), Tagger.weights, lambda t: t.save(tmp_path / "m")):
        with pytest.raises(ValueError, match="not fitted"):
            use(Tagger())


def test_progress_shows_only_on_long_runs_and_changes_nothing(monkeypatch, capsys, tagger, train):
    monkeypatch.setattr("perceptron_lib.tagger.progress.QUIET_SECONDS", 1e9)
    Tagger().fit(*train)
    monkeypatch.setattr("perceptron_lib.tagger.progress.QUIET_SECONDS", 0)
    Tagger(progress=False).fit(*train)
    assert capsys.readouterr() == ("", "")
    assert Tagger().fit(*train).weights() == tagger.weights()
    out, err = capsys.readouterr()
    assert out == "" and "Training" in err and "100%" in err


def test_the_library_and_the_corpus_load_without_numba():
    code = "import sys, perceptron_lib, coursekit.corpus; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
