import shutil
from zipfile import ZipFile

import nbformat
import pytest

from grader.errors import UserError
from grader.grading import grade_class
from grader.release import release
from grader.reports.grades import read_grades

SPARSE, DIGITS = "05_sparse.ipynb", "02_multiclass.ipynb"


@pytest.fixture
def source(course):
    """The course's source, cut down to two notebooks."""
    folder = course.folder("source", "perceptron")
    for file in folder.glob("0[134]*.ipynb"):
        file.unlink()
    return folder


def edit(file, cell_id, old="", new="", points=None):
    notebook = nbformat.read(file, 4)
    (cell,) = [cell for cell in notebook.cells if cell.id == cell_id]
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    if points is not None:
        cell.metadata.nbgrader.points = points
    nbformat.write(notebook, file)


def graded(course):
    grade_class(course, "perceptron", jobs=1)
    grades = read_grades(course, "perceptron")
    return grades.students[0].score, grades.total


def test_new_points_and_dropped_notebooks_reach_the_zip(course, source):
    edit(source / DIGITS, "train_multiclass", "points=10", "points=20", points=20)
    archive, automatic, by_hand = release(course, "perceptron")
    assert (automatic, by_hand) == (31, 4)
    notebooks = [name for name in ZipFile(archive).namelist() if name.endswith(".ipynb")]
    assert notebooks == [f"perceptron/{DIGITS}", f"perceptron/{SPARSE}"]


@pytest.mark.parametrize(
    "cell, old, new, points, message",
    [
        ("train_multiclass_answer", "return ", "return 0 * ", None, "solution earns 0 of 10"),
        (
            "train_multiclass",
            "hidden.train_multiclass(train_multiclass, points=10)",
            "",
            None,
            "blank",
        ),
        ("train_multiclass", "", "", 8, "worth 8 points but its check says points=10"),
        ("train_multiclass_answer", "### END SOLUTION", "", None, "no end solution"),
    ],
)
def test_a_faulty_edit_is_named_and_releases_nothing(
    course, source, cell, old, new, points, message
):
    before = {f: (course.root / f).read_bytes() for f in ("perceptron.zip", "gradebook.db")}
    edit(source / DIGITS, cell, old, new, points)
    with pytest.raises(UserError, match=f"{DIGITS}.*{message}"):
        release(course, "perceptron")
    assert before == {f: (course.root / f).read_bytes() for f in before}
    assert len(list(course.folder("release", "perceptron").glob("*.ipynb"))) == 5


def test_a_graded_notebook_can_be_dropped_unless_a_person_marked_it(course, source):
    release(course, "perceptron")
    shutil.copytree(source, course.folder("submitted", "perceptron", "s1"))
    assert graded(course) == (21, 25)
    with course.gradebook() as gradebook:
        gradebook.find_grade("q2_2", "05_sparse", "perceptron", "s1").manual_score = 2
        gradebook.db.commit()

    (source / SPARSE).rename(course.root / SPARSE)
    with pytest.raises(UserError, match="05_sparse.ipynb has marks"):
        release(course, "perceptron")
    (course.root / SPARSE).rename(source / SPARSE)

    (source / DIGITS).unlink()
    release(course, "perceptron")
    assert graded(course) == (13, 15)


def test_an_edited_coursekit_is_neither_released_nor_overwritten(course, source):
    file = source / "coursekit" / "corpus.py"
    file.write_text("mine")
    with pytest.raises(UserError, match="corpus.py differs"):
        release(course, "perceptron")
    assert file.read_text() == "mine"
    shutil.rmtree(file.parent)
    file.parent.mkdir()
    archive, *_ = release(course, "perceptron")
    assert b"load_corpus" in ZipFile(archive).read("perceptron/coursekit/corpus.py")
