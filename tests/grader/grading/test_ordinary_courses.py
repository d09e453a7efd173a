"""Courses that know nothing of the kit get the scores that stock nbgrader gives them."""

import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course import CONFIG_FILE, Course
from grader.generate import generate
from grader.grading import grade_class
from tests.grader.grading import small_course
from tests.grader.grading.small_course import Work, check, function, grades, hand_in, named, run

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
SETTINGS = """c = get_config()
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.submitted_directory = "inbox"
c.IncludeHeaderFooter.header = "header.ipynb"
c.IncludeHeaderFooter.footer = "footer.ipynb"
c.ExecutePreprocessor.timeout = 2
"""

pytestmark = pytest.mark.skipif(not GUIDE.is_dir(), reason="nbgrader came without its examples")


def everything(course, student, assignment):
    columns = ("auto_score", "needs_manual_grade")
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission(assignment, student)
        comments = {c.name: c.comment for nb in submission.notebooks for c in nb.comments}
        return (
            [grades(course, student, assignment, c) for c in columns],
            comments,
            submission.timestamp,
        )


def test_nbgraders_example_course_scores_as_under_stock(tmp_path):
    for folder in ("source/ps1", "submitted"):
        shutil.copytree(GUIDE / folder, tmp_path / "ours" / folder)
    ours = Course(tmp_path / "ours")
    generate(ours, "ps1")
    stock = small_course.copy(ours, tmp_path / "stock")
    small_course.stock_autograde(stock, "ps1")
    run(ours, "perceptron-kit", "grade", "--jobs=1")
    for student in ("bitdiddle", "hacker"):
        assert everything(ours, student, "ps1") == everything(stock, student, "ps1")
    assert (ours.folder("autograded", "ps1", "hacker") / "jupyter.png").exists()


def test_headers_autotests_tasks_magics_and_own_folders_score_as_under_stock(tmp_path):
    root = tmp_path / "ours"
    (root / "source/ps").mkdir(parents=True)
    (root / CONFIG_FILE).write_text(SETTINGS)
    shutil.copy(GUIDE / "autotests.yml", root)
    notebooks = {
        "header": [small_course.given("head", "import math")],
        "footer": [check("foot", 1, "assert math.pi > 3")],
        "source/ps/p": [
            new_code_cell("%env BASE=2\nfrom IPython.display import HTML\nHTML('<b>rich</b>')"),
            function("square", "x", "return x * x"),
            check(
                "square", 2, "### BEGIN HIDDEN TESTS\n### AUTOTEST square(7)\n### END HIDDEN TESTS"
            ),
            check("base", 1, "base = %env BASE\nassert base == '2'"),
            named(new_markdown_cell("Tidy your code."), "tidy", task=True, locked=True, points=3),
        ],
    }
    for name, cells in notebooks.items():
        nbformat.write(
            new_notebook(cells=cells, metadata=small_course.KERNEL), root / f"{name}.ipynb"
        )
    ours = Course(root)
    generate(ours, "ps")
    hand_in(ours, "right", {"p.ipynb": Work(ours)})
    hand_in(ours, "wrong", {"p.ipynb": Work(ours).set("square_answer", small_course.WRONG_SQUARE)})
    stock, unconfined = (small_course.copy(ours, tmp_path / name) for name in ("stock", "loose"))
    small_course.stock_autograde(stock, "ps")
    grade_class(ours, "ps", jobs=1)
    grade_class(unconfined, "ps", confine=False, jobs=1)
    assert grades(ours, "right") == {"square": 2, "base": 1, "tidy": None, "foot": 1}
    for student in ("right", "wrong"):
        expected = everything(stock, student, "ps")
        assert everything(ours, student, "ps") == everything(unconfined, student, "ps") == expected
    assert "<b>rich</b>" in (ours.folder("autograded", "ps", "right") / "p.ipynb").read_text()
