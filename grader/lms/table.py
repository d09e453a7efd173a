"""CSV files: writing our own, and changing single cells of someone else's."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError

MAX_BYTES = 50 * 2**20
SEPARATORS = ",;\t|"


def write_table(path: Path, rows: Iterable[Sequence], encoding: str = "utf-8-sig") -> None:
    """Write a CSV in which text stays text. Excel needs the default's byte-order mark."""
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([_as_text(value) for value in row] for row in rows)


def _as_text(value: object) -> object:
    """Put an apostrophe wherever a spreadsheet could start a formula.

    That includes after a semicolon, where it starts a cell in locales with a decimal comma.
    """
    if not isinstance(value, str):
        return value
    return re.sub(r'(^|[;\t\r\n])(?=[ "]*[=+@-])', r"\1'", value)


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell's value without quotes and outer spaces, and where it stands in the file's text."""

    value: str
    start: int
    end: int


class Table:
    """A CSV file that is written back byte for byte, but for the cells that are replaced.

    The csv module cannot do that: it forgets which cells were quoted. Bytes that are not UTF-8
    pass through untouched, so a sheet saved in a Windows code page stays in it.
    """

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than {MAX_BYTES >> 20} MB: it is not a grade sheet.")
        data = path.read_bytes()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise UserError(f"{path} is a workbook or a zip: give the CSV that the LMS exported.")
        self.path, self.encoding = path, json.detect_encoding(data)
        try:
            self.text = data.decode(self.encoding, "surrogateescape")
        except UnicodeError as error:
            raise UserError(f"{path} is not text ({error}): download it again.") from error

    def rows(self, separator: str) -> list[list[Cell]]:
        """The cells of each row, if `separator` is what divides them."""
        between = re.escape(separator)
        cell = rf'(?: *"((?:[^"]|"")*+)" *|([^{between}\r\n]*+))({between}|\r*\n|\r|\Z)'
        rows: list[list[Cell]] = [[]]
        for match in re.finditer(cell, self.text):
            quoted, plain, end = match.groups()
            value = plain if quoted is None else quoted.replace('""', '"')
            rows[-1].append(Cell(value.strip(), match.start(), match.start(3)))
            if end != separator:
                rows.append([])
        return rows

    def line(self, cell: Cell) -> int:
        """The number of the line on which a cell begins."""
        return len(self.text[: cell.start + 1].splitlines())

    def write(self, path: Path, values: dict[Cell, str], separator: str) -> None:
        """Write a copy with numbers in the given cells, quoted if they were or must be."""
        pieces, position = [], 0
        for cell in sorted(values, key=lambda cell: cell.start):
            value = values[cell]
            quoted = '"' in self.text[cell.start : cell.end] or separator in value
            pieces += [self.text[position : cell.start], f'"{value}"' if quoted else value]
            position = cell.end
        text = "".join(pieces) + self.text[position:]
        path.write_bytes(text.encode(self.encoding, "surrogateescape"))
