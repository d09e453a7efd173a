"""Finding the students, the grade column and its maximum in a Canvas or Moodle sheet."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import dateutil.parser

from grader.errors import UserError
from grader.lms.table import SEPARATORS, Cell, Table

NUMBER = re.compile(r"-?\d+(?:([.,])\d+)?", re.ASCII)
PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 7", in any language
ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)  # Canvas's "Title (id)"
CANVAS_KEYS = ("sis user id", "sis login id", "integration id")
TITLE_ROWS = 20

Row = list[Cell]


@dataclass(frozen=True)
class Sheet:
    """An LMS's grade sheet."""

    lms: str
    table: Table
    separator: str
    header: list[str]
    body: list[Row]  # every row under the header that is not empty
    id_column: int

    def lms_id(self, row: Row) -> str | None:
        """The ID of a student's row, as in the names of the download."""
        value = text(row, self.id_column)
        pattern = PARTICIPANT if self.lms == "Moodle" else re.compile(r"(\d+)(?:[.,]0+)?")
        return match[1].lstrip("0") if (match := pattern.fullmatch(value)) else None

    def name(self, row: Row) -> str:
        """The student's name, as the sheet has it."""
        cells = row[self.id_column + 1 :][:1] if self.lms == "Moodle" else row[: self.id_column]
        name = ", ".join(cell.value for cell in cells if cell.value)
        return name.encode(errors="replace").decode()

    def other_keys(self, row: Row) -> set[str]:
        """The logins, addresses and numbers by which a roster may know this student."""
        titles = [_plain(title) for title in self.header]
        if self.lms == "Canvas":
            keys = {text(row, n) for n, title in enumerate(titles) if title in CANVAS_KEYS}
        else:  # the site chooses which of them stand between the name and the status
            keys = {cell.value for cell in row[self.id_column + 2 : _moodle_maximum(self) - 2]}
        return {key.casefold() for key in keys if key}


@dataclass(frozen=True)
class Column:
    """Where the grades go, and how they are written."""

    index: int
    maximum: float | None
    decimal_mark: str


def text(row: Row, index: int) -> str:
    """A cell's value; empty past the end of a short row."""
    return row[index].value if index < len(row) else ""


def number(value: str) -> float | None:
    """The number in a cell, with either decimal mark."""
    return float(value.replace(",", ".")) if NUMBER.fullmatch(value) else None


def _plain(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


def read_sheet(path: Path) -> Sheet:
    """Recognise a sheet, whatever its separator and language."""
    table = Table(path)
    for separator in sorted(SEPARATORS, key=table.text.count, reverse=True):
        rows = [row for row in table.rows(separator) if any(cell.value for cell in row)]
        for n, row in enumerate(rows[:TITLE_ROWS]):
            header = [cell.value for cell in row]
            titles = [_plain(title) for title in header]
            if "id" in titles and {"student", "lastname", "section"} & set(titles):
                return Sheet("Canvas", table, separator, header, rows[n + 1 :], titles.index("id"))
            first = titles.index("identifier") if "identifier" in titles else _first(header)
            sheet = Sheet("Moodle", table, separator, header, rows[n + 1 :], first)
            if _is_worksheet(sheet):
                return sheet
    raise UserError(
        f"{path} is neither a Canvas gradebook (with the columns Student and ID) nor a Moodle "
        "grading worksheet (with rows that begin like 'Participant 7'): give the LMS's own CSV."
    )


def _first(header: list[str]) -> int:
    return next(index for index, title in enumerate(header) if title)


def _is_worksheet(sheet: Sheet) -> bool:
    titles = [title for title in sheet.header if title]
    headed = len(titles) >= 3 and not PARTICIPANT.fullmatch(sheet.header[sheet.id_column])
    return headed and bool(sheet.body) and sheet.lms_id(sheet.body[0]) is not None


def grade_column(sheet: Sheet, assignment: str, total: float, wanted: str | None) -> Column:
    """The assignment's column. `wanted` is its title, or Canvas's number for it."""
    if sheet.lms == "Canvas":
        index, maximum = _canvas_column(sheet, assignment, total, wanted)
    else:
        limit = _moodle_maximum(sheet)
        found = _titled(sheet, wanted or "grade") or ([] if wanted else [limit - 1])
        index, maximum = _only(sheet, found, [limit - 1]), text(sheet.body[0], limit)
    path, title = sheet.table.path, sheet.header[index]
    if maximum is not None and (not number(maximum) or re.search(r"[.,]\d{3}$", maximum)):
        raise UserError(f"{path}: {title!r} is out of {maximum!r}: give it points, like 100.00.")
    shown = [maximum or "", *(cell.value for row in sheet.body[:50] for cell in row[index:])]
    marks = [match[1] for value in shown if (match := NUMBER.fullmatch(value)) and match[1]]
    mark = marks[0] if marks else "," if sheet.separator == ";" else "."
    return Column(index, number(maximum or ""), mark)


def _titled(sheet: Sheet, title: str) -> list[int]:
    return [n for n, other in enumerate(sheet.header) if _plain(other) == _plain(title)]


def _only(sheet: Sheet, found: list[int], choices: list[int]) -> int:
    if len(found) != 1:
        titles = ", ".join(repr(sheet.header[n]) for n in choices) or "(it has no assignment)"
        raise UserError(
            f"{sheet.table.path}: cannot tell which column takes the grades: "
            f"add --column with one of {titles}."
        )
    return found[0]


def _canvas_column(
    sheet: Sheet, assignment: str, total: float, wanted: str | None
) -> tuple[int, str | None]:
    """The column with our title, or with two of: our name in its title, our points, no rival."""
    columns = {n: m for n, title in enumerate(sheet.header) if (m := ASSIGNMENT.fullmatch(title))}
    possible = next((row for row in sheet.body if _is_points_row(sheet, row)), None)
    name = _plain(wanted or assignment)
    found = [n for n, match in columns.items() if name in map(_plain, match.group(0, 1, 2))]
    if not found and not wanted:
        for n, match in columns.items():
            our_points = number(text(possible or [], n)) == total
            if sum([name in _plain(match[1]), our_points, len(columns) == 1]) >= 2:
                found.append(n)
    index = _only(sheet, found, list(columns))
    return index, text(possible, index) if possible else None


def _is_points_row(sheet: Sheet, row: Row) -> bool:
    return sheet.lms_id(row) is None and any("points possible" in _plain(c.value) for c in row)


def _moodle_maximum(sheet: Sheet) -> int:
    """The column of the maximum grade, which follows the grade's.

    Titles are translated, so it is found as the last that has one number all the way down.
    """
    if titled := _titled(sheet, "maximum grade"):
        return titled[0]
    rows = [row for row in sheet.body[:50] if sheet.lms_id(row)]
    for n in reversed(range(sheet.id_column + 2, len(sheet.header))):
        values = {number(text(row, n)) for row in rows}
        if len(values) == 1 and None not in values:
            return n
    raise UserError(
        f"{sheet.table.path} has no column with the maximum grade: "
        "set the assignment's grade type to Point, and download the worksheet again."
    )


def submission_times(sheet: Sheet) -> dict[str, datetime]:
    """When each participant last changed their submission, from a Moodle worksheet in English."""
    path, columns = sheet.table.path, _titled(sheet, "Last modified (submission)")
    if not columns:
        raise UserError(
            f"{path} has no column 'Last modified (submission)': "
            "download the grading worksheet with Moodle's language set to English."
        )
    values = {key: text(row, columns[0]) for row in sheet.body if (key := sheet.lms_id(row))}
    return {key: _time(path, value) for key, value in values.items() if value not in ("", "-")}


def _time(path: Path, value: str) -> datetime:
    """A whole date and time that reads the same whether day or month comes first."""
    try:
        readings = {
            dateutil.parser.parse(value, dayfirst=first and value[4:5] != "-", default=default)
            for first, default in [(False, datetime(2000, 1, 1)), (True, datetime(2004, 3, 2, 1))]
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        raise UserError(
            f"{path}: {value!r} is no clear time: use the worksheet as Moodle wrote it."
        )
    return readings.pop()
