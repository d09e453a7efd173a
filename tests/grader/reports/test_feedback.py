import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from grader.grading import grade_class
from grader.lms.downloads import recognise
from grader.records import Record
from grader.reports import write_feedback
from grader.reports.grades import read_grades
from grader.reports.questions import read_cells, source
from grader.reports.summary import difficulty, misconceptions, shared_ids
from grader.result import KEY, Result
from tests.grader.lms.quiz import (
    NAMES,
    TEST,
    answer,
    blackboard,
    canvas,
    collect,
    configure,
    enter_scores,
    moodle,
    run,
)


def page(student="101"):
    return BeautifulSoup(Path(f"feedback/{student}/quiz/quiz.html").read_bytes(), "html.parser")


def words(html):
    return " ".join(html.main.text.split())


def edit_autograded(change):
    path = Path("autograded/101/quiz/sums.ipynb")
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def test_a_page_has_titles_answers_comments_the_penalty_and_what_is_unmarked(quiz):
    configure(quiz, "c.LatePolicy.percent_per_day = 25")
    collect(blackboard("101", "sums.ipynb", answer(prose="Since $x + x = 2x$.")))
    enter_scores(quiz, "101", why=None)
    with quiz.gradebook() as gradebook:
        gradebook.find_comment("double_answer", "sums", "quiz", "101").manual_comment = "Neat."
        gradebook.db.commit()
    run("due", "2027-03-01 09:00")
    run("feedback")
    for expected in [
        NAMES["101"],
        "Score so far 6 / 10",
        "3 h late. That cost 2 of the 8 points",
        "Doubling x8 / 8 From your markerNeat. Your answer def double(x): return 2 * x",
        "Why it worksto be marked / 2 Your answer Since x+x=2x.",
    ]:
        assert expected in words(page())


def test_names_answers_and_outputs_stay_text_in_page_and_report(quiz):
    attack = "<script>alert(1)</script><img src=x>"
    collect(moodle("103", "sums.ipynb", answer(f"return '{attack}'", prose=attack)))
    enter_scores(quiz, "103", why=None)
    report = BeautifulSoup(write_feedback(quiz, "quiz").read_bytes(), "html.parser")
    for html in (page("103"), report):
        assert not html(["script", "img", "link"]) and NAMES["103"] in html.text
        assert "default-src 'none'" in html.find(attrs={"http-equiv": True})["content"]
    assert page("103").text.count(attack) == 2


def test_no_output_after_a_hidden_test_is_shown_and_no_students_html_is_trusted(quiz):
    def leak(cells):
        forged = {"text/html": "<b id='forged'>", "text/plain": "before the tests"}
        cells[1]["outputs"] = [new_output("display_data", forged, metadata={KEY: {}})]
        cells[2]["source"] = TEST
        cells[2]["metadata"]["tags"] = ["judge"]
        cells[2]["outputs"] = [
            *cells[1]["outputs"],
            new_output("stream", text=TEST),
            new_output("error", ename="SECRET", evalue=TEST, traceback=[TEST]),
        ]
        cells[4] |= {"cell_type": "code", "outputs": cells[2]["outputs"]}

    enter_scores(quiz, "101", double=0)
    edit_autograded(leak)
    write_feedback(quiz, "quiz")
    assert "SECRET" not in str(page()) and not page().find(id="forged")
    assert "before the tests" in words(page()) and "assert double(1) == 2" in words(page())


def test_only_the_report_has_the_model_answer_and_it_is_not_among_the_pages(quiz):
    enter_scores(quiz, "101", why=None)
    report = write_feedback(quiz, "quiz")
    assert "SECRET-MODEL" in report.read_text() and "SECRET-RUBRIC" in report.read_text()
    assert not any(b"SECRET" in p.read_bytes() for p in Path("feedback").rglob("*") if p.is_file())


def test_a_page_goes_when_its_work_is_replaced(quiz):
    collect(blackboard("101", "sums.ipynb", answer()))
    enter_scores(quiz, "101")
    run("feedback")
    collect(blackboard("101", "sums.ipynb", answer(), time="2027-03-02-12-00-00"))
    assert "changed since grading (1):\n  101" in run("feedback")
    assert not list(Path("feedback").rglob("*.html"))


@pytest.mark.parametrize("lms", [canvas, moodle])
def test_the_upload_names_each_page_as_the_lms_names_that_students_files(quiz, lms):
    collect(lms("101", "sums.ipynb", answer()) | lms("102", "sums.ipynb", answer()))
    for key in ("101", "102"):
        enter_scores(quiz, key)
    run("feedback")
    with ZipFile("feedback/quiz.zip") as upload:
        pages = {a.student: upload.read(a.files[0][1]) for a in recognise(upload).attempts}
    assert pages == {k: Path(f"feedback/{k}/quiz/quiz.html").read_bytes() for k in ("101", "102")}


def test_the_report_counts_outcomes_diagnoses_and_shared_ids(quiz):
    results = {
        "a": (8, Result(typed_id="ID 7")),
        "b": (4, Result(diagnoses={"rare": "Rare", "common": "Common"}, typed_id=" id7")),
        "c": (0, Result(diagnoses={"common": "Common"}, typed_id="8")),
        "d": (0, Result(answered=False, typed_id="")),
    }
    for key, (score, _) in results.items():
        enter_scores(quiz, key, double=score)
    grades = read_grades(quiz, "quiz")
    for student in grades.students:
        student.record = Record("graded", results={"sums": {"double": results[student.id][1]}})
    found = difficulty(grades.questions[0], grades.graded)
    assert (found.mean, list(found.counts.values())) == (3, [1, 1, 1, 1, 0])
    assert [(m.title, len(m.students)) for m in misconceptions(grades)] == [
        ("Common", 2),
        ("Rare", 1),
    ]
    assert {k: [s.id for s in v] for k, v in shared_ids(grades).items()} == {"id7": ["a", "b"]}


def test_the_kits_page_has_the_judges_feedback_and_nothing_of_a_solution(course):
    released, original = (course.folder(step, "perceptron") for step in ("release", "source"))
    notebook = json.loads((released / "05_sparse.ipynb").read_bytes())
    for cell in notebook["cells"]:
        if cell["id"] == "sparse_dot_answer":
            cell["source"] = "def sparse_dot(theta, f):\n    return '<script>'"
    (folder := course.folder("submitted", "perceptron", "s1")).mkdir(parents=True)
    (folder / "05_sparse.ipynb").write_text(json.dumps(notebook))
    grade_class(course, "perceptron", jobs=1)
    write_feedback(course, "perceptron")
    path = course.folder("feedback", "perceptron", "s1") / "perceptron.html"
    html = BeautifulSoup(path.read_bytes(), "html.parser")
    assert any("<script>" in check.text for check in html(class_="check")) and not html("script")

    def lines(folder):
        cells = [cell for path in folder.glob("*.ipynb") for cell in read_cells(path)]
        return {line.strip() for cell in cells for line in source(cell).splitlines()}

    secrets = {line for line in lines(original) - lines(released) if len(line) > 20}
    assert len(secrets) > 50 and not [line for line in secrets if line in html.text]
