"""The kit's own five notebooks, handed in by a generated class."""

import json
import shutil

import pytest

from grader.bundle import ASSIGNMENT
from grader.grading import grade_class
from grader.records import read_records
from grader.release import create_course
from grader.sample_class import write_class
from tests.grader.grading.small_course import copy, grades, stock_autograde

MIXED = "s004"  # some answers right, some wrong


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("kit") / "course")
    write_class(course, 5)
    mixed, twin = (course.folder("submitted", ASSIGNMENT, s) for s in (MIXED, "twin"))
    twin.mkdir(parents=True)
    for number, path in enumerate(mixed.iterdir()):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell.update(metadata={}, id="")
        (twin / f"Untitled{number}.ipynb").write_text(json.dumps(notebook), "utf-8-sig")
    grade_class(course, ASSIGNMENT, jobs=1)
    return course


def scores(course, student):
    return grades(course, student, ASSIGNMENT)


def test_right_work_earns_every_automatic_point_and_blank_work_none(graded):
    assert sum(score or 0 for score in scores(graded, "s001").values()) == 94
    assert set(scores(graded, "s002").values()) == {0}
    assert {read_records(graded, ASSIGNMENT)[f"s00{n}"].status for n in range(1, 6)} == {"graded"}


def test_work_scores_the_same_a_second_time_without_its_names_or_metadata(graded):
    assert scores(graded, "twin") == scores(graded, MIXED)


def test_honest_work_scores_the_same_in_stock_nbgraders_kernel(graded, tmp_path):
    stock = copy(graded, tmp_path / "stock")
    with stock.gradebook() as gradebook:
        gradebook.remove_submission(ASSIGNMENT, MIXED)
    shutil.rmtree(stock.root / "autograded")
    for path in stock.folder("submitted", ASSIGNMENT, MIXED).iterdir():
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if "illustration" in cell["metadata"].get("tags", []):  # the benchmark runs these too
                cell["metadata"]["tags"].append("skip-execution")
        path.write_text(json.dumps(notebook))
    stock.coursedir.student_id = MIXED
    stock_autograde(stock, ASSIGNMENT)
    assert 0 < sum(score or 0 for score in scores(stock, MIXED).values()) < 94
    assert scores(stock, MIXED) == scores(graded, MIXED)
