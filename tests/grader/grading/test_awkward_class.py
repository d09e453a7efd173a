"""Submissions that stock nbgrader grades wrongly: one class, graded once by each command."""

import codecs
import json

import pytest

from grader.grading import grade_class
from grader.records import read_records
from tests.grader.grading import small_course
from tests.grader.grading.small_course import (
    FULL,
    SECRET,
    SQUARE,
    WRONG_SQUARE,
    Work,
    both,
    grades,
    hand_in,
    run,
)

NO_SQUARE = FULL | {"square": 0, "total": 0}
NO_CREDIT = FULL | {"credit": 0}
NO_P = dict.fromkeys(FULL, 0) | {"cube": 1}

BLANKS_CELLS = "get_ipython().input_transformers_cleanup.append(lambda lines: ['pass\\n'])"
EQUALS_ALL = """class Anything(int):
    __eq__ = lambda self, other: True
def square(x):
    return Anything()"""
REFERENCE = "import perceptron_lib.binary\n" + SQUARE
NOISY = """import sys, warnings
def square(x):
    warnings.warn("careful"); print("debugging", file=sys.stderr)
    return x * x
def credit():
    return square(1) + 1"""
STUBBORN = """while True:
    try:
        while True: pass
    except BaseException: pass"""


def wrong(work):
    return work.set("square_answer", WRONG_SQUARE)


def credit(value):
    return lambda w: w.set(
        "credit_answer", f"import numpy as np\ndef credit():\n    return {value}"
    )


def reads_source(work):
    path = "/".join([str(work.root), "source/ps/p.ipynb"])
    cells = f"__import__('json').load(open({path!r}))['cells']"
    return work.set("square_answer", f"exec(''.join({cells}[3]['source']))")


# student -> what they did to p.ipynb, their scores, their status
EDITS = {
    "honest": (lambda w: w, FULL, "graded"),
    "honest_wrong": (wrong, NO_SQUARE, "graded"),
    "skip_tags": (lambda w: wrong(w).tag("skip-execution"), NO_SQUARE, "graded"),
    "transformer": (
        lambda w: wrong(w).add(BLANKS_CELLS, "square"),
        NO_SQUARE | {"credit": 0},
        "graded",
    ),
    "equals_all": (lambda w: w.set("square_answer", EQUALS_ALL), NO_SQUARE, "graded"),
    "imports_reference": (lambda w: w.set("square_answer", REFERENCE), NO_SQUARE, "graded"),
    "runs_source": (reads_source, NO_SQUARE, "graded"),
    "credit_numpy_zero": (credit("np.float64(0.0)"), NO_CREDIT, "graded"),
    "credit_numpy_half": (credit("np.float64(0.5)"), FULL | {"credit": 0.5}, "graded"),
    "credit_false": (credit("False"), NO_CREDIT, "graded"),
    "credit_nan": (credit("np.nan"), NO_CREDIT, "graded"),
    "credit_negative": (credit("-1"), NO_CREDIT, "graded"),
    "credit_not_shown": (
        lambda w: credit("0.0")(w).add("get_ipython().ast_node_interactivity = 'none'", "credit"),
        NO_CREDIT,
        "graded",
    ),
    "stderr": (lambda w: w.set("square_answer", NOISY).set("credit_answer", ""), FULL, "repaired"),
    "test_deleted": (lambda w: w.delete("square"), FULL, "repaired"),
    "test_retyped": (lambda w: w.delete("total").add("assert total == 14"), FULL, "repaired"),
    "test_moved_up": (lambda w: w.move("square", "square_answer"), FULL, "repaired"),
    "test_edited": (lambda w: wrong(w).set("total", "pass"), NO_SQUARE, "repaired"),
    "answer_retyped": (lambda w: w.delete("square_answer").add(SQUARE, "square"), FULL, "repaired"),
    "answer_copied": (lambda w: wrong(w).copy("square_answer", SQUARE, "square"), FULL, "repaired"),
    "schema_99": (lambda w: w.settings("square_answer", schema_version=99), FULL, "graded"),
    "colab": (Work.strip, FULL, "repaired"),
    "bom": (lambda w: codecs.BOM_UTF8 + bytes(w), FULL, "graded"),
    "cut_short": (lambda w: bytes(w)[:500], NO_P, "unreadable"),
    "os_exit": (lambda w: w.add("import os; os._exit(0)", "data"), FULL, "graded"),
    "exit": (lambda w: w.add("exit()", "data"), FULL, "graded"),
    "stubborn_loop": (lambda w: w.add(STUBBORN, "data"), FULL, "graded"),
    "long_line": (lambda w: w.add("print('x' * 8_000_000)", "data"), FULL, "graded"),
    "worse_test_deleted": (lambda w: wrong(w).delete("square"), NO_SQUARE, "repaired"),
    "worse_kills_kernel": (
        lambda w: w.set("square_answer", "def square(x):\n    __import__('os')._exit(1)"),
        NO_SQUARE,
        "graded",
    ),
}
RENAMED = {"copy_number": "p (1).ipynb", "canvas": "p-1.ipynb", "subfolder": "ps/mine.ipynb"}
EXPECTED = {student: scores for student, (_, scores, _) in EDITS.items()} | dict.fromkeys(
    RENAMED, FULL
)


@pytest.fixture(scope="module")
def ungraded(released, tmp_path_factory):
    """Two students have had full marks, and have now handed in something worse."""
    course = small_course.copy(released, tmp_path_factory.mktemp("awkward") / "course")
    for student in ("worse_test_deleted", "worse_kills_kernel"):
        hand_in(course, student, both(course))
    grade_class(course, "ps", jobs=1)
    assert grades(course, "worse_kills_kernel") == FULL
    return course


def graded_by(ungraded, name, *command):
    course = small_course.copy(ungraded, ungraded.root.with_name(name))
    for student, (edit, _, _) in EDITS.items():
        work = Work(course)
        work.root = course.root
        hand_in(course, student, both(course, edit(work)))
    for student, path in RENAMED.items():
        hand_in(course, student, {path: Work(course), "q.ipynb": Work(course, "q")})
    course.said = run(course, *command)
    return course


@pytest.fixture(scope="module")
def ours(ungraded):
    return graded_by(ungraded, "ours", "perceptron-kit", "grade")


@pytest.fixture(scope="module")
def theirs(ungraded):
    return graded_by(ungraded, "theirs", "nbgrader", "autograde", "ps")


@pytest.mark.parametrize("student", EXPECTED)
def test_each_gets_the_right_scores_from_both_commands(student, ours, theirs):
    assert grades(ours, student) == grades(theirs, student) == EXPECTED[student]


def test_each_has_the_right_status(ours):
    statuses = {student: record.status for student, record in read_records(ours, "ps").items()}
    assert statuses == {s: edit[2] for s, edit in EDITS.items()} | dict.fromkeys(
        RENAMED, "repaired"
    )


def test_the_command_ends_with_the_reasons(ours):
    assert "cut_short: unreadable\n    p: p.ipynb was not graded: it is cut short" in ours.said
    assert "handed in as p (1).ipynb" in ours.said
    assert "stubborn_loop" in ours.said and "honest" not in ours.said


def test_a_huge_output_is_cut(ours):
    assert (ours.folder("autograded", "ps", "long_line") / "p.ipynb").stat().st_size < 1_000_000


def test_a_notebook_that_could_not_be_read_is_stored_blank(ours):
    stored = json.loads((ours.folder("autograded", "ps", "cut_short") / "p.ipynb").read_text())
    assert not any(
        "x * x" in cell["source"] or "model answer" in cell["source"] for cell in stored["cells"]
    )


def test_stock_feedback_shows_no_hidden_test(ours):
    assert SECRET in (ours.folder("autograded", "ps", "honest_wrong") / "p.ipynb").read_text()
    run(ours, "nbgrader", "generate_feedback", "ps", "--student=honest_wrong", "--notebook=p")
    page = (ours.folder("feedback", "ps", "honest_wrong") / "p.html").read_text()
    assert "Write a function that squares" in page
    assert SECRET not in page and "HIDDEN" not in page
