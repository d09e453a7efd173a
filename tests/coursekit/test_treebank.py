import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.treebank import read_conllu


def row(id_, word, upos="_", xpos="_"):
    return "\t".join([str(id_), word, "_", upos, xpos, *"_____"]) + "\n"


TEXT = (
    "# text = I can't\n"
    + row(1, "I", "PRON", "PRP")
    + row("2-3", "can't")
    + row(2, "ca", "AUX", "MD")
    + row(3, "n't", "PART", "RB")
    + row("3.1", "go", "VERB", "VB")
    + "\n"
    + row(1, "#", "SYM", "NN")
    + row(2, "10 000", "NUM", "CD")
    + row(3, "_", "SYM", "NFP")
    + "\n"
)
SENTENCES = [
    (["I", "ca", "n't"], ["PRON", "AUX", "PART"]),
    (["#", "10 000", "_"], ["SYM", "NUM", "SYM"]),
]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "bank.conllu").write_bytes(text.encode(encoding))
        return read_conllu(tmp_path / "bank.conllu", **options)

    return read


def test_ranges_empty_nodes_and_comments_are_not_words(read):
    assert read(TEXT) == SENTENCES
    assert read(TEXT, tags="XPOS")[0] == (["I", "ca", "n't"], ["PRP", "MD", "RB"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " \t\n"),
        TEXT.replace("\t", " \t "),
        "\n\n" + TEXT.replace("\n\n", "\n\t\t\n\n"),
        TEXT.rstrip(),
    ],
)
def test_the_way_a_file_was_saved_changes_nothing(read, text):
    assert read(text) == SENTENCES


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("2\tca\t_", "2\tca", "line 4: expected 10 columns separated by tabs, found 9"),
        ("\t", " ", "line 2: expected 10 columns"),
        ("2\tca", "two\tca", "line 4: expected the ID 2, found 'two'"),
        ("3\tn't", "4\tn't", "line 5: expected the ID 3"),
        ("\n\n", "\n", "line 7: .*a blank line must end each sentence"),
        ("\tca\t", "\t\t", "line 4: the word is missing"),
        ("NUM", "_", "line 9: '10 000' has no UPOS tag"),
    ],
)
def test_a_malformed_row_is_named_by_file_and_line(read, old, new, message):
    with pytest.raises(ValueError, match=f"bank.conllu, {message}"):
        read(TEXT.replace(old, new))


def test_an_unusable_file_or_tag_set_is_refused_with_its_cause(read):
    with pytest.raises(ValueError, match="bank.conllu is not UTF-8"):
        read(TEXT, encoding="utf-16")
    with pytest.raises(ValueError, match="bank.conllu holds no sentences"):
        read("# only a comment\n")
    with pytest.raises(ValueError, match='"upos" or "xpos"'):
        read(TEXT, tags="penn")


word = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r "), min_size=1)


@given(st.lists(st.lists(word, min_size=1), min_size=1))
def test_any_words_are_read_back_as_written(tmp_path_factory, sentences):
    path = tmp_path_factory.mktemp("bank") / "bank.conllu"
    blocks = ["".join(row(i, w, "X") for i, w in enumerate(words, 1)) for words in sentences]
    path.write_text("\n".join(blocks), encoding="utf-8")
    assert [words for words, _ in read_conllu(path)] == sentences
