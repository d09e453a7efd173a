"""Grades as a CSV of our own, or filled into an LMS's sheet."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import UserError
from grader.lms.sheets import (
    Column,
    Row,
    Sheet,
    grade_column,
    number,
    read_sheet,
    submission_times,
    text,
)
from grader.lms.table import Cell, write_table
from grader.reports.grades import Grades
from grader.reports.standing import NO_SUBMISSION, Standing

COLUMNS = "student name status score out_of points late_penalty late submitted notes".split()


def write_csv(grades: Grades, path: Path) -> None:
    """A row for each student, with their status and a column for each question."""
    held = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.is_file() else b""
    if held and not held.startswith(",".join(COLUMNS).encode()):
        raise UserError(
            f"{path} is not an earlier export, and would be lost: name another output, "
            "or give an LMS's sheet as --sheet."
        )
    uses = Counter([*COLUMNS, *(question.id for question in grades.questions)])
    titles = [q.id if uses[q.id] == 1 else f"{q.notebook}/{q.id}" for q in grades.questions]
    write_table(path, [COLUMNS + titles, *(_row(s, grades) for s in grades.students)])


def _row(student: Standing, grades: Grades) -> list:
    """A cell that is not known yet stays empty: a zero there would look like a grade."""
    who, total = [student.id, student.name, student.status], student.total
    if student.ungraded or total is None:
        blanks = [None] * (2 + len(grades.questions))
        return [*who, None, _rounded(grades.total), None, None, student.lateness, *blanks]
    points = map(_rounded, [student.score, grades.total, total.points, total.penalty])
    submitted = total.submitted and grades.policy.show(total.submitted)
    marks = [student.marks[question.key] for question in grades.questions]
    scores = [None if mark.pending and not mark.score else _rounded(mark.score) for mark in marks]
    return [*who, *points, student.lateness, submitted, "; ".join(student.reasons), *scores]


def _rounded(points: float) -> float:
    return int(rounded) if (rounded := round(float(points), 2)).is_integer() else rounded


@dataclass
class Filled:
    """What happened to a sheet. Each list has a line a student."""

    lms: str
    column: str
    maximum: float | None
    written: int = 0
    kept: list[str] = field(default_factory=list)  # other grades that were there
    overwritten: list[str] = field(default_factory=list)
    above_maximum: list[str] = field(default_factory=list)
    resubmitted: list[str] = field(default_factory=list)  # since their work was collected
    only_in_sheet: list[str] = field(default_factory=list)
    not_in_sheet: list[str] = field(default_factory=list)


def fill_sheet(
    grades: Grades, path: Path, output: Path, column: str | None = None, overwrite: bool = False
) -> Filled:
    """Copy the sheet at `path` to `output`, with each final score in its student's cell."""
    if output.exists() and output.samefile(path):
        raise UserError(f"{path} is the sheet itself, which is never changed: name another output.")
    if output.is_file() and output.suffix.lower() not in (".csv", path.suffix.lower()):
        raise UserError(f"{output} is not a sheet, and would be lost: name another output.")
    sheet = read_sheet(path)
    where = grade_column(sheet, grades.assignment, grades.total, column)
    filled = Filled(sheet.lms, sheet.header[where.index], where.maximum)
    scale = where.maximum / grades.total if where.maximum and grades.total else 1
    students = [student for student in grades.students if student.status != NO_SUBMISSION]
    owners = _owners(sheet, students)
    resubmitted = _resubmitted(sheet, owners, grades)
    values: dict[Cell, str] = {}
    for key, row in _student_rows(sheet):
        if key not in owners:
            filled.only_in_sheet.append(f"{key} ({sheet.name(row)})")
        elif key in resubmitted:
            filled.resubmitted.append(label(owners[key]))
        elif owners[key].final:
            score = round(owners[key].score * scale, 2)
            values |= _fill(row, where, score, label(owners[key]), overwrite, filled)
    matched = {student.id for student in owners.values()}
    filled.not_in_sheet = [label(student) for student in students if student.id not in matched]
    if not owners:
        raise UserError(
            f"{path} lists none of the {len(students)} students who handed in {grades.assignment}: "
            "give the sheet of this course and assignment, without anonymous grading in Canvas."
        )
    sheet.table.write(output, values, sheet.separator)
    return filled


def label(student: Standing) -> str:
    """A student's ID and name."""
    return f"{student.id} ({student.name})" if student.name else student.id


def _resubmitted(sheet: Sheet, owners: dict[str, Standing], grades: Grades) -> set[str]:
    """The IDs for which a Moodle worksheet has a later time than the one that was collected."""
    collected = {key: s.receipt.time for key, s in owners.items() if s.receipt and s.receipt.time}
    if not collected:
        return set()
    times = {}
    with suppress(UserError):  # Canvas has no times, and a spreadsheet may have rewritten Moodle's
        times = {key: str(grades.policy.to_utc(t)) for key, t in submission_times(sheet).items()}
    return {key for key, time in collected.items() if times.get(key, time) > time}


def _student_rows(sheet: Sheet) -> Iterator[tuple[str, Row]]:
    """A row of another length has shifted cells: a grade could land in the wrong column."""
    for row in sheet.body:
        key = sheet.lms_id(row)
        if (key and len(row) < len(sheet.header)) or any(c.value for c in row[len(sheet.header) :]):
            raise UserError(
                f"{sheet.table.path}, line {sheet.table.line(row[0])}: {len(row)} cells under "
                f"{len(sheet.header)} titles: download the sheet again."
            )
        if key:
            yield key, row
        elif text(row, sheet.id_column):
            yield repr(text(row, sheet.id_column)), row


def _fill(
    row: Row, where: Column, score: float, who: str, overwrite: bool, filled: Filled
) -> dict[Cell, str]:
    """The change to one row. Only a number is ever overwritten, never a word such as EX."""
    cell, value = row[where.index], f"{score:.2f}".replace(".", where.decimal_mark)
    if number(cell.value) == score:
        filled.written += 1
        return {}
    if cell.value not in ("", "-"):
        replace = overwrite and number(cell.value) is not None
        line = f"{who}: {cell.value!r} in the sheet, {value} here"
        (filled.overwritten if replace else filled.kept).append(line)
        if not replace:
            return {}
    if where.maximum and score > where.maximum:
        filled.above_maximum.append(f"{who}: {value}")
    filled.written += 1
    return {cell: value}


def _owners(sheet: Sheet, students: list[Standing]) -> dict[str, Standing]:
    """The student of each ID in the sheet, wherever the match is one to one.

    Work as `collect` filed it goes by the LMS's ID alone; other work by login or address too.
    """
    rows = dict(_student_rows(sheet))
    known_as = defaultdict(set)
    for key, row in rows.items():
        for other in sheet.other_keys(row) | {key}:
            known_as[other].add(key)
    cells = {cell.value for row in rows.values() for cell in row}
    claims = defaultdict(list)
    for student in students:
        if (receipt := student.receipt) and receipt.lms_id == student.id:
            found = (
                {receipt.lms_id} if receipt.lms == sheet.lms and receipt.lms_id in rows else set()
            )
            if sheet.lms == "Moodle" and receipt.name and receipt.name in cells:
                # A group's number in a download can equal some participant's.
                found = {key for key in found if sheet.name(rows[key]) == receipt.name}
        else:
            names = [name.casefold() for name in (student.id, *student.keys)]
            found = set().union(*(known_as.get(name, ()) for name in names))
        if len(found) == 1:
            claims[found.pop()].append(student)
    return {key: found[0] for key, found in claims.items() if len(found) == 1}
