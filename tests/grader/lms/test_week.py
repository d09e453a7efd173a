"""From the download to the grades, with real grading."""

import getpass
from pathlib import Path

import pytest
from nbgrader.auth import Authenticator
from nbgrader.converters import Autograde
from nbgrader.exchange.default import (
    ExchangeCollect,
    ExchangeFetchAssignment,
    ExchangeFetchFeedback,
    ExchangeReleaseAssignment,
    ExchangeReleaseFeedback,
    ExchangeSubmit,
)

from grader.course import Course
from tests.grader.lms.quiz import (
    NAMES,
    answer,
    blackboard,
    canvas,
    canvas_sheet,
    collect,
    configure,
    convert,
    exported,
    moodle,
    moodle_sheet,
    run,
    saved,
    zipped,
)


@pytest.mark.parametrize(
    ("lms", "sheet"), [(canvas, canvas_sheet), (moodle, moodle_sheet), (blackboard, None)]
)
def test_a_download_becomes_pages_and_grades(quiz, lms, sheet):
    collect(
        lms("101", "my work.zip", zipped({"quiz/sums (1).ipynb": answer()}))
        | lms("102", "sums.ipynb", answer("return 2"))
        | lms("103", "sums.ipynb", b"%PDF-1.7")
    )
    run("grade", "--jobs", "1")
    run("feedback")
    rows = exported()
    assert [(row["status"], row["score"], row["double"]) for row in rows.values()] == [
        ("final", "8", "8"),
        ("final", "0", "0"),
        ("unreadable", "0", "0"),
    ]
    if lms is not canvas:  # which squeezes the names in its zip
        assert [row["name"].lstrip("'") for row in rows.values()] == list(NAMES.values())
    pages = [path.read_text("utf-8") for path in Path("feedback").glob("*/quiz/*.html")]
    assert len(pages) == 3 and not any("SECRET" in page for page in pages)
    if sheet:
        Path("sheet.csv").write_bytes(saved(sheet()))
        for options, last in [((), ""), (("--accept", "103"), "0.00")]:
            run("export", "--sheet", "sheet.csv", *options)
            assert Path("sheet-filled.csv").read_bytes() == saved(sheet(["8.00", "0.00", last]))
    collect(lms("102", "sums.ipynb", answer("return x * 2")), when=(2027, 3, 9, 0, 0, 0))
    assert exported()["102"]["status"] == "changed since grading"


def test_work_from_nbgraders_exchange_gets_its_page_back_through_it(quiz, tmp_path):
    def exchange(step):
        course = Course()
        course.coursedir.assignment_id = "quiz"
        step(
            coursedir=course.coursedir, authenticator=Authenticator(), config=course.config
        ).start()

    folders = {name: tmp_path / name for name in ("root", "cache", "assignment_dir")}
    for name, folder in folders.items():
        folder.mkdir()
        configure(quiz, f"c.Exchange.{name} = {str(folder)!r}")
    configure(quiz, "c.LatePolicy.percent_per_day = 100")
    exchange(ExchangeReleaseAssignment)
    exchange(ExchangeFetchAssignment)
    (folders["assignment_dir"] / "quiz/sums.ipynb").write_bytes(answer())
    exchange(ExchangeSubmit)
    exchange(ExchangeCollect)
    run("due", "2001-01-01")
    run("grade", "--jobs", "1")
    run("feedback")
    exchange(ExchangeReleaseFeedback)
    exchange(ExchangeFetchFeedback)
    (page,) = folders["assignment_dir"].glob("quiz/feedback/*/sums.html")
    assert "That cost 8 of the 8 points" in page.read_text("utf-8")
    assert exported()[getpass.getuser()]["score"] == "0"


def test_work_that_stock_nbgrader_graded_gets_a_page_without_its_hidden_tests(quiz):
    collect(canvas("101", "sums.ipynb", answer("return 2")))
    convert(Autograde, quiz)
    assert "SECRET-TEST" in Path("autograded/101/quiz/sums.ipynb").read_text("utf-8")
    run("feedback")
    page = Path("feedback/101/quiz/quiz.html").read_text("utf-8")
    assert "AssertionError was raised" in page and "SECRET" not in page
    assert exported()["101"]["status"] == "final"
