import csv
import os
import time
from pathlib import Path

import pytest

from grader.errors import UserError
from tests.grader.lms.quiz import (
    NAMES,
    answer,
    blackboard,
    canvas,
    canvas_sheet,
    collect,
    configure,
    enter_scores,
    exported,
    moodle,
    moodle_sheet,
    run,
    saved,
    zipped,
)

SHEETS = {canvas: canvas_sheet, moodle: moodle_sheet}
SAVED_BY = {
    "the LMS": {"lineterminator": "\n"},
    "Excel as UTF-8": {"encoding": "utf-8-sig"},
    "Excel on Windows": {"encoding": "cp1252"},
    "Excel as Unicode text": {"encoding": "utf-16", "delimiter": "\t"},
    "an old Mac": {"lineterminator": "\r", "quoting": csv.QUOTE_ALL},
}


def graded(course, lms, scores=(8, 5.5, 0)):
    files = {}
    for key in list(NAMES)[: len(scores)]:
        files |= lms(key, "sums.ipynb", answer())
    collect(files)
    for key, score in zip(NAMES, scores, strict=False):
        enter_scores(course, key, double=score)


def fill(data, *options):
    Path("sheet.csv").write_bytes(data)
    printed = run("export", "--sheet", "sheet.csv", *options)
    assert Path("sheet.csv").read_bytes() == data
    return Path("sheet-filled.csv").read_bytes(), printed


@pytest.mark.parametrize("lms", SHEETS)
def test_a_sheet_comes_back_byte_for_byte_but_for_the_grades(quiz, lms):
    graded(quiz, lms)
    above = [["Grades, spring"], [], ["", ""]]
    for style in SAVED_BY.values():
        result, _ = fill(saved(above + SHEETS[lms](), **style))
        assert result == saved(above + SHEETS[lms](["10.00", "7.50", "2.00"]), **style)


@pytest.mark.parametrize("separator", ",;")
def test_a_german_worksheet_gets_decimal_commas_and_its_own_maximum(quiz, separator):
    def german(grades):
        rows = moodle_sheet(grades, possible="25,00")
        rows[0][:6] = ["ID", "Vollständiger Name", "E-Mail", "Status", "Bewertung", "Bestwertung"]
        rows[1:] = [[row[0].replace("Participant ", "Teilnehmer/in"), *row[1:]] for row in rows[1:]]
        return saved(rows, delimiter=separator)

    graded(quiz, moodle)
    result, printed = fill(german(["", "", ""]))
    assert result == german(["25,00", "18,75", "5,00"])
    assert "scaled from 10 points to the sheet's 25" in printed


def test_a_grade_in_the_sheet_is_replaced_only_on_request_and_ex_never(quiz):
    graded(quiz, canvas)
    sheet = saved(canvas_sheet(["EX", "9", "2"]))
    result, printed = fill(sheet)
    assert result == sheet
    assert "'EX' in the sheet" in printed and "'9' in the sheet, 7.50 here" in printed
    assert fill(sheet, "--overwrite")[0] == saved(canvas_sheet(["EX", "7.50", "2"]))


def test_the_sheet_itself_is_never_the_output(quiz):
    graded(quiz, canvas)
    with pytest.raises(UserError, match="never changed"):
        fill(saved(canvas_sheet()), "--output", Path("sheet.csv").resolve())


def test_unmatched_students_are_named_both_ways(quiz):
    graded(quiz, canvas, scores=[8])
    enter_scores(quiz, "stranger")
    enter_scores(quiz, "LOGIN102", double=1)
    result, printed = fill(saved(canvas_sheet()))
    assert result == saved(canvas_sheet(["10.00", "3.00", ""]))
    assert f"left as they are (1):\n  103 ({NAMES['103']})" in printed
    assert "not found in the sheet (1):\n  stranger" in printed


def test_a_moodle_groups_number_is_not_taken_for_a_participants(quiz):
    collect(moodle("101", "sums.ipynb", answer()) | {"Team A_102_assignsubmission_file/x": ""})
    enter_scores(quiz, "101")
    enter_scores(quiz, "102")
    result, _ = fill(saved([[*row, "Team A"] for row in moodle_sheet()]))
    assert result == saved([[*row, "Team A"] for row in moodle_sheet(["10.00", "", ""])])


def test_a_column_that_is_in_doubt_must_be_named(quiz):
    graded(quiz, canvas, scores=[8])
    sheet = saved(canvas_sheet()).replace(b"Quiz", b"Homework 3")
    with pytest.raises(UserError, match=r"--column .*'Essay \(71\)', 'Homework 3 \(72\)'"):
        fill(sheet)
    assert b"3.50,10.00," in fill(sheet, "--column", "homework 3")[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "neither a Canvas gradebook"),
        (zipped({"xl/workbook.xml": ""}), "is a workbook"),
        (saved(canvas_sheet(possible="0")), "out of '0'"),
        (saved(canvas_sheet()).replace(b'"A, B"', b"A, B"), "line 4: 8 cells under 7"),
        (saved(moodle_sheet()), "lists none of the 1 students"),
    ],
    ids=["empty", "workbook", "no points", "shifted", "another LMS"],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_the_cause(quiz, data, cause):
    graded(quiz, canvas, scores=[8])
    with pytest.raises(UserError, match=f"sheet.csv.*{cause}"):
        fill(data)
    assert not Path("sheet-filled.csv").exists()


def test_work_that_is_unmarked_ungraded_or_changed_stays_out_of_the_sheet(quiz):
    graded(quiz, canvas, scores=[8, 8])
    enter_scores(quiz, "101", why=None)
    os.utime("submitted/102/quiz/sums.ipynb", (time.time() + 60,) * 2)
    collect(canvas("103", "sums.ipynb", answer()))
    assert fill(saved(canvas_sheet()))[0] == saved(canvas_sheet())
    assert [(row["status"], row["score"], row["why"]) for row in exported().values()] == [
        ("awaits marking", "8", ""),
        ("changed since grading", "", ""),
        ("not graded", "", ""),
    ]


def test_accepting_settles_a_doubt_but_neither_a_missing_mark_nor_the_next_attempt(quiz):
    def hand_in(upload, **scores):
        inside = zipped({"sums.ipynb": answer(f"return {upload}"), "../x": ""})
        collect(canvas("101", "work.zip", inside, upload=upload))
        enter_scores(quiz, "101", **scores)

    hand_in(1, why=None)
    assert exported()["101"]["status"] == "needs review"
    assert exported("--accept", "101")["101"]["status"] == "awaits marking"
    enter_scores(quiz, "101")
    assert exported()["101"]["status"] == "final"
    hand_in(2)
    assert exported()["101"]["status"] == "needs review"


def test_a_late_mark_costs_nothing_shows_always_and_is_held_under_a_policy(quiz):
    collect(canvas("101", "sums.ipynb", answer(), late=True))
    enter_scores(quiz, "101")
    expected = {"score": "10", "late": "marked late by Canvas", "status": "final"}
    assert expected.items() <= exported()["101"].items()
    assert "marked late by Canvas" in fill(saved(canvas_sheet()))[1]
    configure(quiz, "c.LatePolicy.percent_per_day = 10")
    assert fill(saved(canvas_sheet()))[0] == saved(canvas_sheet())
    assert expected.items() <= exported("--accept", "101")["101"].items()


@pytest.mark.parametrize(("lms", "why"), [(moodle, "--sheet"), (blackboard, "collect it again")])
def test_work_whose_time_is_in_doubt_is_held_under_a_policy(quiz, lms, why):
    graded(quiz, lms, scores=[8])
    configure(quiz, "c.LatePolicy.percent_per_day = 10", 'c.LatePolicy.timezone = "Asia/Tokyo"')
    run("due", "2027-03-01")
    row = exported()["101"]
    assert row["status"] == "needs review" and why in row["notes"]


def worksheet(time):
    return saved(moodle_sheet(times=[f"{time} 2027, 9:00 AM", "-", "-"]))


def test_a_stale_worksheet_cannot_cancel_a_late_penalty(quiz):
    configure(quiz, "c.LatePolicy.percent_per_day = 10")
    run("due", "2027-03-01")

    def standing(work, time, day):
        Path("times.csv").write_bytes(worksheet(time))
        files = moodle("101", "sums.ipynb", work)
        collect(files, "--sheet", "times.csv", when=(2027, 3, day, 0, 0, 0))
        enter_scores(quiz, "101")
        return [exported()["101"][column] for column in ("status", "score")]

    assert standing("first", "1 March", 2) == ["final", "10"]
    assert standing("second", "1 March", 3)[0] == "needs review"
    assert standing("second", "2 March", 3) == ["final", "9"]


def test_no_grade_goes_to_work_that_the_worksheet_shows_to_be_superseded(quiz):
    Path("times.csv").write_bytes(worksheet("1 March"))
    collect(moodle("101", "sums.ipynb", answer()), "--sheet", "times.csv")
    enter_scores(quiz, "101")
    assert fill(worksheet("1 March"))[0] != worksheet("1 March")
    result, printed = fill(worksheet("2 March"))
    assert result == worksheet("2 March") and "collect again (1):\n  101" in printed


@pytest.mark.parametrize(
    "options",
    [
        ["--output", "sheet.csv"],
        ["--output", "roster.csv"],
        ["--sheet", "sheet.csv", "--output", "gradebook.db"],
    ],
)
def test_an_export_replaces_no_other_file(quiz, options):
    graded(quiz, canvas)
    Path("sheet.csv").write_bytes(saved(canvas_sheet()))
    Path("roster.csv").write_text("student_id,email\n")
    before = Path(options[-1]).read_bytes()
    with pytest.raises(UserError, match="would be lost"):
        run("export", *options)
    assert Path(options[-1]).read_bytes() == before


@pytest.mark.parametrize("lms", [canvas, moodle])
def test_our_own_feedback_zip_displaces_nobodys_work(quiz, lms):
    graded(quiz, lms)
    run("feedback")
    with pytest.raises(UserError, match="holds feedback pages"):
        run("collect", "feedback/quiz.zip")
    assert {row["status"] for row in exported().values()} == {"final"}


def test_the_points_so_far_of_an_answer_that_awaits_a_person_are_shown(quiz):
    graded(quiz, canvas, scores=[5.5])
    with quiz.gradebook() as gradebook:
        gradebook.find_grade("double", "sums", "quiz", "101").needs_manual_grade = True
        gradebook.db.commit()
    row = exported()["101"]
    assert (row["status"], row["score"], row["double"]) == ("awaits marking", "7.5", "5.5")
    run("feedback")
    assert "to be marked; so far 5.5 / 8" in Path("feedback/101/quiz/quiz.html").read_text()
