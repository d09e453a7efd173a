import pytest
from nbformat.v4 import new_markdown_cell

from grader.engine import Runner
from grader.grading.files import Submission
from grader.grading.load import load_assignment
from grader.grading.submission import grade_submission
from tests.grader.grading import small_course
from tests.grader.grading.small_course import SQUARE, WRONG_SQUARE, Work, both

UNANSWERED = """from grader.result import Result, publish
publish(Result(answered=bool(proof)), "", "")
1.0 if proof == "right" else 0.0"""


@pytest.fixture(scope="module")
def grade():
    with Runner() as runner:
        yield lambda course, given: grade_submission(
            load_assignment(course, "ps"),
            Submission({path: bytes(data) for path, data in given.items()}),
            runner,
        )


def test_unanswered_prose_scores_zero_and_answered_prose_awaits_a_person(released, grade):
    assert grade(released, both(released)).notebooks["p"].scores["why"] is None
    blank = grade(released, both(released, Work(released, answers={}))).notebooks["p"]
    assert set(blank.scores.values()) == {0} and not blank.review


def test_prose_far_from_its_deleted_cell_awaits_a_person(released, grade):
    work = Work(released).delete("why").add("Same signs.", "setup", new=new_markdown_cell)
    assert grade(released, both(released, work)).notebooks["p"].scores["why"] is None


def test_a_missing_notebook_scores_zero_with_its_reason(released, grade):
    graded = grade(released, {"q.ipynb": Work(released, "q")})
    assert (graded.status, graded.reasons) == ("graded", ["p: it was not handed in"])
    assert set(graded.notebooks["p"].scores.values()) == {0}


@pytest.mark.parametrize(
    "others, status", [({}, "unreadable"), ({"q.ipynb": None}, "needs review")]
)
def test_an_export_in_place_of_a_notebook_is_listed(others, status, released, grade):
    graded = grade(released, {"p.html": b"<p>"} | {path: Work(released, "q") for path in others})
    assert graded.status == status
    assert "p.html was not graded: it is not a notebook" in graded.reasons


@pytest.mark.parametrize("home", ["", "my work/"])
def test_helpers_and_data_are_beside_the_notebook_and_the_courses_files_win(home, small, grade):
    (small.folder("source", "ps") / "given.txt").write_text("0")
    work = Work(small).set("square_answer", "from helper import square")
    given = {
        "p.ipynb": work.add("numbers[0] += int(open('given.txt').read())", "total_answer"),
        "helper.py": b"def square(x): return x ** int(open('data/power.txt').read())",
        "data/power.txt": b"2",
        "given.txt": b"1",
    }
    graded = grade(small, {home + path: data for path, data in given.items()})
    assert graded.notebooks["p"].scores == {"square": 4, "total": 3, "credit": 2, "why": None}


@pytest.mark.parametrize("name", ["helper-1.py", "helper (2).py", "helper (1)-10.py", "helper.py"])
def test_a_module_that_an_upload_numbered_is_imported(name, released, grade):
    work = Work(released).set("square_answer", "from helper import square")
    given = {"p.ipynb": work, name: SQUARE.encode(), "helper-0.py": WRONG_SQUARE.encode()}
    assert grade(released, given).notebooks["p"].scores["square"] == 4


@pytest.mark.parametrize(
    "above, answer, why",
    [
        ("", f"import not_installed\n{SQUARE}", "not_installed"),
        ("from not_installed import power", "def square(x): return power(x, 2)", "not_installed"),
        ("", "def square(x):\n    import not_installed", "not_installed"),
        ("", f"print(from_a_deleted_cell)\n{SQUARE}", "stopped its cell (NameError)"),
        ("from google.colab import drive", WRONG_SQUARE, None),
        ("", f"{WRONG_SQUARE}\nassert square(3) == 9", None),
        ("", f"{SQUARE}\nimport not_installed", None),
    ],
)
def test_only_an_answer_that_could_not_be_tried_goes_to_a_person(
    above, answer, why, released, grade
):
    work = Work(released).set("square_answer", answer).add(above, "square_answer")
    review = grade(released, {"p.ipynb": work}).notebooks["p"].review
    assert why in review["square"] if why else "square" not in review


def test_a_worse_definition_below_the_test_counts_but_a_person_is_asked(released, grade):
    worse = grade(released, both(released, Work(released).add(WRONG_SQUARE))).notebooks["p"]
    assert worse.scores["square"] == 0 and "defined again" in worse.review["square"]
    better = Work(released).set("square_answer", WRONG_SQUARE).add(SQUARE)
    assert not grade(released, both(released, better)).notebooks["p"].review


def test_a_proof_in_latex_beside_an_unanswered_question_goes_to_a_person(tmp_path, released, grade):
    cells = [
        new_markdown_cell("Prove it."),
        small_course.answer(
            "proof_answer", "proof = ''\n### BEGIN SOLUTION\nproof = 'right'\n### END SOLUTION"
        ),
        small_course.check("proof", 1, UNANSWERED, ["judge"]),
    ]
    course = small_course.create(tmp_path, {"p": cells}, like=released)
    latex = r"$\bar\theta_t = \theta_t - S_t / t$"

    def review(work):
        return grade(course, {"p.ipynb": work}).notebooks["p"].review

    assert review(Work(course).add(latex, after="proof_answer", new=new_markdown_cell))
    assert review(Work(course).add(latex, after="proof", new=new_markdown_cell))
    assert review(Work(course).change("proof_answer", cell_type="markdown", source=latex))
    assert not review(Work(course))
    tried = Work(course).set("proof_answer", "proof = 'wrong'")
    assert not review(tried.add(latex, after="proof_answer", new=new_markdown_cell))


def test_a_check_that_crashes_sends_the_answer_to_a_person(tmp_path, released, grade):
    broken = "from grader import hidden\nsquare\nhidden.no_such_check(square, points=1)"
    cells = [
        small_course.function("square", "x", "return x * x"),
        small_course.check("square", 1, broken, ["judge"]),
    ]
    course = small_course.create(tmp_path, {"p": cells}, like=released)
    assert "verdict" in grade(course, {"p.ipynb": Work(course)}).notebooks["p"].review["square"]
    syntax_error = Work(course).set("square_answer", "def square(")
    assert not grade(course, {"p.ipynb": syntax_error}).notebooks["p"].review
