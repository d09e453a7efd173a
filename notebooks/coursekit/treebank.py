"""Read the words and tags of a CoNLL-U file, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

Tagged = tuple[list[str], list[str]]  # a sentence's words, and a tag for each

COLUMNS = 10
TAG_COLUMN = {"upos": 3, "xpos": 4}


def read_conllu(path: str | Path, tags: str = "upos") -> list[Tagged]:
    """The (words, tags) of each sentence in a CoNLL-U file; `tags` is "upos" or "xpos".

    Multiword ranges (3-4) and empty nodes (8.1) are not words, and are skipped. A malformed row
    raises a ValueError that names its line.
    """
    if tags.lower() not in TAG_COLUMN:
        raise ValueError(f'tags must be "upos" or "xpos", not {tags!r}.')
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as lines:
            sentences = list(_sentences(lines, tags.lower()))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise ValueError(f"{path}, {error}") from None
    if not sentences:
        raise ValueError(f"{path} holds no sentences.")
    return sentences


def _sentences(lines: Iterable[str], tagset: str) -> Iterator[Tagged]:
    """The sentences between blank lines."""
    for _, block in groupby(enumerate(lines, 1), key=lambda row: row[1].isspace()):
        words: list[str] = []
        tags: list[str] = []
        for number, line in block:
            try:
                pair = _word_and_tag(line.strip(), len(words) + 1, tagset)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}.") from None
            if pair:
                words.append(pair[0])
                tags.append(pair[1])
        if words:
            yield words, tags


def _word_and_tag(line: str, position: int, tagset: str) -> tuple[str, str] | None:
    """The word that should stand at `position` and its tag, or None if the line is no word."""
    if not line or line.startswith("#"):
        return None
    fields = [field.strip(" ") for field in line.split("\t")]
    if len(fields) != COLUMNS:
        raise ValueError(f"expected {COLUMNS} columns separated by tabs, found {len(fields)}")
    if fields[0] != str(position):
        if _is_range_or_empty_node(fields[0]):
            return None
        hint = " (a blank line must end each sentence)" if fields[0] == "1" else ""
        raise ValueError(f"expected the ID {position}, found {fields[0]!r}{hint}")
    word, tag = fields[1], fields[TAG_COLUMN[tagset]]
    if not word:
        raise ValueError("the word is missing")
    if tag in ("", "_"):
        raise ValueError(f"{word!r} has no {tagset.upper()} tag")
    return word, tag


def _is_range_or_empty_node(row_id: str) -> bool:
    """Whether an ID is like 3-4 or 8.1."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_id_value

    try:
        return isinstance(parse_id_value(row_id), tuple)
    except ParseException:
        return False
