from collections import Counter
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from coursekit import corpus
from coursekit.corpus import load_corpus, load_ewt

PENN = set(
    "CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' $".split()
)
TRAIN, TEST = corpus.EWT_SHA256
EXPECTED = [(["Hello"], ["UH"])], [(["Bye"], ["UH"])]


def pairs(sentences):
    return {pair for words, tags in sentences for pair in zip(words, tags, strict=True)}


def test_the_corpus_has_over_450_sentences_and_none_twice():
    train, test = load_corpus()
    assert len({tuple(words) for words, _ in train + test}) == len(train + test) > 450


def test_every_tag_is_a_penn_tag_that_training_shows():
    train, test = ({tag for _, tag in pairs(part)} for part in load_corpus())
    assert test <= train == PENN


@pytest.mark.parametrize("word", ["bit", "saw", "that", "like", "back", "can", "flies", "up"])
def test_ambiguous_words_have_several_tags_in_training(word):
    assert len({tag for w, tag in pairs(load_corpus()[0]) if w == word}) >= 2


def test_the_vocabulary_has_a_long_tail_yet_covers_most_test_words():
    train, test = ([w for words, _ in part for w in words] for part in load_corpus())
    counts = Counter(train)
    assert sum(n == 1 for n in counts.values()) > len(counts) / 2
    assert sum(word in counts for word in test) > 0.85 * len(test)


@pytest.fixture
def folder(tmp_path):
    """A stand-in for the treebank."""
    (tmp_path / "ewt").mkdir()
    for name, word in (TRAIN, "Hello"), (TEST, "Bye"):
        (tmp_path / "ewt" / name).write_text(f"1\t{word}\t_\tINTJ\tUH" + "\t_" * 5 + "\n")
    return tmp_path / "ewt"


@pytest.fixture
def served(folder, tmp_path, monkeypatch):
    """The folder, served on loopback in place of the treebank's address."""
    sums = {path.name: sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        monkeypatch.setattr(corpus, "EWT_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(corpus, "EWT_SHA256", {name: sums[name] for name in (TRAIN, TEST)})
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield folder
        server.shutdown()


def test_a_local_folder_gives_either_tag_set(folder):
    assert load_ewt(folder) == EXPECTED
    assert load_ewt(str(folder), tags="upos")[0] == [(["Hello"], ["INTJ"])]


def test_a_folder_without_the_files_names_the_missing_one(tmp_path):
    with pytest.raises(FileNotFoundError, match=TRAIN):
        load_ewt(tmp_path)


def test_the_treebank_is_downloaded_once(served):
    assert load_ewt() == EXPECTED
    (served / TRAIN).unlink()
    assert load_ewt() == EXPECTED


def test_a_damaged_cached_copy_is_downloaded_again(served, tmp_path):
    load_ewt()
    (tmp_path / "cache" / TRAIN).write_text("damaged")
    assert load_ewt() == EXPECTED


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(served, tmp_path):
    (served / TRAIN).write_text("something else")
    with pytest.raises(ConnectionError, match="checksum is wrong"):
        load_ewt()
    assert not list((tmp_path / "cache").iterdir())


def test_a_failed_download_says_what_to_do(served):
    (served / TEST).unlink()
    with pytest.raises(ConnectionError, match=rf"{TEST} .*load_ewt\(folder\)"):
        load_ewt()
