import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbgrader.apps import ExportApp

from grader.course import Course
from grader.errors import UserError
from grader.plugins.late import DAY, LatePolicy
from tests.grader.lms.quiz import (
    NAMES,
    answer,
    blackboard,
    collect,
    configure,
    enter_scores,
    exported,
    run,
)


@pytest.fixture
def handed_in(quiz):
    """Student 101 earned 10 points with work from 3 March at noon, New York time."""
    course = configure(
        quiz,
        'c.LatePolicy.timezone = "America/New_York"',
        "c.LatePolicy.percent_per_day = 10",
        "c.LatePolicy.grace_minutes = 15",
    )
    for key in ("101", "102"):
        collect(blackboard(key, "sums.ipynb", answer(), time="2027-03-03-12-00-00"))
        enter_scores(course, key)
    return course


def test_moving_the_date_either_way_changes_the_penalty_without_grading(handed_in):
    for due, score in [
        ("2027-03-01", "8"),
        ("2027-03-03 11:45", "10"),
        ("2027-03-03 11:44", "9"),
        ("2027-03-03T16:45Z", "10"),
        ("2026-01-01", "0"),
        ("none", "10"),
    ]:
        run("due", due)
        assert exported()["101"]["score"] == score, due


def test_nbgraders_own_dates_and_extensions_count_and_it_sees_our_penalty(handed_in):
    with handed_in.gradebook() as gradebook:
        gradebook.update_or_create_assignment("quiz", duedate="2027-02-28 17:00:00 UTC")
        gradebook.grant_extension("quiz", "101", days=2)
    assert [row["score"] for row in exported().values()] == ["9", "7"]
    with handed_in.gradebook() as gradebook:
        assert gradebook.find_submission("quiz", "102").late_submission_penalty == pytest.approx(3)


def test_an_extension_is_for_one_student(handed_in):
    run("due", "2027-03-01")
    assert "101: 2027-03-04 23:59:59 EST" in run("due", "2027-03-04", "--student", "101")
    assert [row["score"] for row in exported().values()] == ["10", "8"]


def test_nbgraders_own_penalty_method_still_holds(handed_in):
    configure(handed_in, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    run("due", "2027-03-02")
    assert exported()["101"]["score"] == "0"


@pytest.mark.parametrize(
    ("line", "when", "cause"),
    [
        ("", "03/01/2027", "write it like"),
        ('c.LatePolicy.timezone = "Eastern"', "2027-03-01", "'Eastern' is unknown"),
        ("c.LatePolicy.percent_per_day = -5", "2027-03-01", "percent_per_day"),
    ],
)
def test_an_unclear_date_or_setting_is_refused(quiz, line, when, cause):
    configure(quiz, line)
    with pytest.raises(UserError, match=cause):
        run("due", when)


@given(st.floats(0, 100), st.floats(1, 30 * DAY), st.floats(0, DAY))
def test_later_never_costs_less_nor_more_than_was_earned(percent, seconds, more):
    policy = LatePolicy(percent_per_day=percent, grace_minutes=30)
    early, late = (
        policy.late_submission_penalty("s", 8, t) or 0 for t in (seconds, seconds + more)
    )
    assert 0 <= early <= late <= 8


def test_stock_export_is_quoted_and_up_to_date(handed_in):
    configure(handed_in, 'c.ExportApp.plugin_class = "grader.plugins.export.QuotedCsv"')
    with handed_in.gradebook() as gradebook:
        gradebook.update_or_create_assignment("quiz", duedate="2027-03-03 00:00:00 UTC")
    app = ExportApp(config=Course().config)
    app.coursedir = handed_in.coursedir
    app.start()
    rows = list(csv.DictReader(Path("grades.csv").read_text("utf-8").splitlines()))
    assert {row["last_name"]: row["score"] for row in rows} == {
        NAMES["101"]: "9.0",
        "'" + NAMES["102"]: "9.0",
    }
