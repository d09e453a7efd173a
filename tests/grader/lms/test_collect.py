import shutil
from pathlib import Path

import pytest

from tests.grader.lms.quiz import (
    NAMES,
    blackboard,
    canvas,
    collect,
    configure,
    enter_scores,
    exported,
    moodle,
    moodle_sheet,
    saved,
    zipped,
)


def tree(course):
    paths = [*course.root.glob("submitted/**/*"), *course.root.glob("attempts/**/*")]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}


def graded_files(student="101"):
    folder = Path("submitted", student, "quiz")
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("[!.]*") if p.is_file()}


def kept(student="101"):
    return sorted(path.read_text() for path in Path("attempts", student).rglob("*.ipynb"))


def attempt(lms, number):
    """The download's files and its time, when the student has handed in `number` attempts."""
    options = {
        canvas: {"upload": 5000 + number},
        blackboard: {"time": f"2027-03-0{number}-12-00-00"},
    }
    files = lms("101", "sums.ipynb", f"attempt {number}", **options.get(lms, {}))
    return {"files": files, "when": (2027, 3, number, 18, 0, 0)}


@pytest.mark.parametrize("lms", [canvas, moodle, blackboard])
@pytest.mark.parametrize("order", [(1, 2, 3), (3, 1, 2), (1, 3, 2, 1)])
def test_the_latest_attempt_is_graded_and_none_is_lost_in_any_order(quiz, lms, order):
    for number in order:
        collect(**attempt(lms, number))
    assert graded_files()["sums.ipynb"] == "attempt 3"
    assert kept() == ["attempt 1", "attempt 2"]
    before = tree(quiz)
    for number in order:
        collect(**attempt(lms, number))
    assert tree(quiz) == before


def test_collecting_again_leaves_the_instructors_repair(quiz):
    collect(canvas("101", "sums.ipynb", "broken"))
    Path("submitted/101/quiz/sums.ipynb").write_text("mended")
    assert "1 unchanged" in collect(canvas("101", "sums.ipynb", "broken"))
    assert graded_files() == {"sums.ipynb": "mended"}


@pytest.mark.parametrize(
    ("stamp", "graded", "other"), [("03-04", "lms", "own"), ("03-06", "own", "lms")]
)
def test_work_that_came_another_way_is_kept_and_wins_if_newer(quiz, stamp, graded, other):
    (folder := Path("submitted/101/quiz")).mkdir(parents=True)
    (folder / "sums.ipynb").write_text("own")
    (folder / "timestamp.txt").write_text(f"2027-{stamp} 12:00:00 UTC")
    collect(canvas("101", "sums.ipynb", "lms"))
    assert (graded_files()["sums.ipynb"], kept()) == (graded, [other])


def test_a_resubmission_of_fewer_notebooks_is_held_until_the_others_are_copied(quiz):
    Path("source/quiz/more.ipynb").touch()
    collect(canvas("101", "a.ipynb", "a") | canvas("101", "b.ipynb", "b", upload=5001))
    assert "Fewer notebooks" in collect(canvas("101", "b.ipynb", "better", upload=5002))
    enter_scores(quiz, "101")
    Path("submitted/101/quiz/sums.ipynb").unlink()
    assert exported()["101"]["status"] == "needs review"
    shutil.copy("attempts/101/quiz/1/a.ipynb", "submitted/101/quiz")
    enter_scores(quiz, "101")
    assert exported()["101"]["status"] == "final"


def test_a_late_mark_that_canvas_withdraws_is_reported(quiz):
    assert "Marked late" in collect(canvas("101", "sums.ipynb", "x", late=True))
    later = collect(canvas("101", "sums.ipynb", "x"), when=(2027, 3, 9, 0, 0, 0))
    assert "changed time or late mark (1):\n  101" in later
    assert graded_files() == {"sums.ipynb": "x"}


def test_blackboards_times_are_stored_in_utc_and_follow_the_courses_zone(quiz):
    files = blackboard("101", "sums.ipynb", "x", time="2027-07-01-23-30-00")
    for zone, stored in [("America/New_York", "07-02 03:30"), ("Asia/Kolkata", "07-01 18:00")]:
        configure(quiz, f"c.LatePolicy.timezone = {zone!r}")
        assert zone in collect(files)
        assert graded_files()["timestamp.txt"] == f"2027-{stored}:00 UTC"


def test_moodles_times_come_from_its_worksheet_and_are_kept(quiz):
    configure(quiz, 'c.LatePolicy.timezone = "Europe/Berlin"')
    times = ["Tuesday, 2 March 2027, 12:05 AM", "-", "-"]
    Path("sheet.csv").write_bytes(saved(moodle_sheet(times=times)))
    for options in [("--sheet", "sheet.csv"), ()]:
        collect(moodle("101", "sums.ipynb", "x"), *options)
        assert graded_files()["timestamp.txt"] == "2027-03-01 23:05:00 UTC"


@pytest.mark.parametrize("name", ["timestamp.txt", "TIMESTAMP.TXT", "timestamp.txt/inside"])
def test_a_student_cannot_supply_the_time(quiz, name):
    collect(canvas("101", "work.zip", zipped({"sums.ipynb": "x", name: "2001-01-01"})))
    assert graded_files() == {"sums.ipynb": "x", f"_{name}": "2001-01-01"}


def test_files_whose_names_clash_are_all_kept(quiz):
    inside = zipped({"Sums.ipynb": "2", "data": "3", "data/x": "4"})
    collect(canvas("101", "sums.ipynb", "1") | canvas("101", "work.zip", inside, upload=5001))
    assert graded_files() == {
        "sums.ipynb": "1",
        "Sums (2).ipynb": "2",
        "data (2)": "3",
        "data/x": "4",
    }


def test_names_reach_the_gradebook_but_never_replace_the_rosters(quiz):
    with quiz.gradebook() as gradebook:
        gradebook.add_student("102", first_name="S002", last_name="Roster")
    collect(moodle("101", "sums.ipynb", "x") | moodle("102", "sums.ipynb", "y"))
    with quiz.gradebook() as gradebook:
        assert [
            student.last_name for student in sorted(gradebook.students, key=lambda s: s.id)
        ] == [
            NAMES["101"],
            "Roster",
        ]
