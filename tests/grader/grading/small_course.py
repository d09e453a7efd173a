"""A small course whose two notebooks have each kind of cell, and ways to hand in work for it."""

import json
import os
import shutil
import subprocess
import sys
import warnings
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.converters import Autograde
from sqlalchemy.exc import SAWarning

from grader.bundle import PACKAGE
from grader.course import CONFIG_FILE, Course
from grader.generate import generate

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
SECRET = "12345"  # only hidden tests hold this

SQUARE = "def square(x):\n    result = x * x\n    return result"
WRONG_SQUARE = "def square(x):\n    return x + x"
ANSWERS = {
    "square_answer": SQUARE,
    "total_answer": "total = sum(square(n) for n in numbers)",
    "credit_answer": "def credit():\n    return math.sqrt(4)",
    "why": "Because both factors have the same sign.",
    "cube_answer": "def cube(x):\n    return x**3",
}
FULL = {"square": 4, "total": 3, "credit": 2, "why": None, "cube": 1}


def named(cell, grade_id, tags=(), **settings):
    roles = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell.metadata = {"nbgrader": roles | settings | {"grade_id": grade_id}, "tags": list(tags)}
    return nbformat.from_dict(cell)


def given(grade_id, source):
    return named(new_code_cell(source), grade_id, locked=True)


def answer(grade_id, source):
    return named(new_code_cell(source), grade_id, solution=True)


def function(name, signature, body):
    region = f"    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return answer(f"{name}_answer", f"def {name}({signature}):\n{region}")


def check(grade_id, points, source, tags=()):
    return named(new_code_cell(source), grade_id, tags, grade=True, locked=True, points=points)


def prose(grade_id, points):
    cell = new_markdown_cell("The model answer.")
    return named(cell, grade_id, grade=True, solution=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def source_notebooks():
    square_test = hidden(f"assert square({SECRET}) == {SECRET} ** 2, 'not {SECRET}'\n4.0")
    total = "total = ...\n### BEGIN SOLUTION\ntotal = 14\n### END SOLUTION"
    return {
        "p": [
            new_markdown_cell("# Squares\n\nThis notebook is about squares and their sums."),
            given("setup", "import math"),
            new_markdown_cell("Write a function that squares its argument."),
            function("square", "x", "return x * x"),
            check("square", 4, f"assert square(2) == 4\n{square_test}", ["judge"]),
            given("data", "numbers = [1, 2, 3]"),
            new_markdown_cell("Add up the squares of those numbers."),
            answer("total_answer", total),
            check("total", 3, "assert total == 14\n" + hidden(f"assert total < {SECRET}")),
            new_markdown_cell("Return the credit that you would like."),
            function("credit", "", "return 2"),
            check("credit", 2, "credit()"),
            new_markdown_cell("Why is a square never negative?"),
            prose("why", 2),
            new_markdown_cell("That is all for squares."),
        ],
        "q": [
            new_markdown_cell("# Cubes"),
            given("setup", "import math"),
            function("cube", "x", "return x**3"),
            check("cube", 1, "assert cube(2) == 8"),
        ],
    }


def create(root, notebooks=None, settings="", like=None):
    """A released course with the kit's configuration and one assignment, `ps`.

    Starting from the gradebook of a course `like` it saves the seconds that a new one takes.
    """
    (root / "source/ps").mkdir(parents=True)
    template = (PACKAGE / "templates" / CONFIG_FILE).read_text()
    (root / CONFIG_FILE).write_text(f"{template}\n{settings}\n")
    for name, cells in (notebooks or source_notebooks()).items():
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), root / f"source/ps/{name}.ipynb")
    if like:
        shutil.copy(like.root / "gradebook.db", root)
    generate(Course(root), "ps")
    return Course(root)


def copy(course, root):
    return Course(Path(shutil.copytree(course.root, root, symlinks=True)))


class Work:
    """A student's notebook, open for editing. Each edit returns it, so that edits chain."""

    def __init__(self, course, name="p", answers=ANSWERS, assignment="ps"):
        self.nb = nbformat.read(course.folder("release", assignment) / f"{name}.ipynb", 4)
        self.cells = self.nb.cells
        for cell in self.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )

    def at(self, name):
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return len(ids) if name is None else ids.index(name)

    def set(self, name, source):
        self.cells[self.at(name)].source = source
        return self

    def append(self, name, source):
        return self.set(name, f"{self.cells[self.at(name)].source}\n{source}")

    def add(self, source, before=None, after=None, new=new_code_cell):
        self.cells.insert(self.at(after) + 1 if after else self.at(before), new(source))
        return self

    def delete(self, name):
        del self.cells[self.at(name)]
        return self

    def move(self, name, before=None):
        cell = self.cells.pop(self.at(name))
        self.cells.insert(self.at(before), cell)
        return self

    def copy(self, name, source, before=None, **keys):
        cell = deepcopy(self.cells[self.at(name)])
        cell.update(source=source, id=f"copy{len(self.cells)}", **keys)
        self.cells.insert(self.at(before), cell)
        return self

    def change(self, name, **keys):
        self.cells[self.at(name)].update(keys)
        return self

    def settings(self, name, **keys):
        self.cells[self.at(name)].metadata.nbgrader.update(keys)
        return self

    def tag(self, tag):
        for cell in self.cells:
            cell.metadata.tags = [tag] if cell.metadata.get("nbgrader", {}).get("grade") else []
        return self

    def strip(self):
        for cell in self.cells:
            cell.metadata = {}
            cell.pop("id", None)
        self.nb.update(metadata={}, nbformat_minor=0)
        return self

    def __bytes__(self):
        return json.dumps(self.nb).encode()


def hand_in(course, student, files):
    folder = course.folder("submitted", "ps", student)
    shutil.rmtree(folder, ignore_errors=True)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(bytes(data))
    return folder


def both(course, p=None):
    """The two notebooks, solved, or with `p` in place of the first."""
    return {"p.ipynb": Work(course) if p is None else p, "q.ipynb": Work(course, "q")}


def grades(course, student, assignment="ps", attribute="auto_score"):
    with course.gradebook() as gradebook:
        notebooks = gradebook.find_submission(assignment, student).notebooks
        return {grade.name: getattr(grade, attribute) for nb in notebooks for grade in nb.grades}


def stock_autograde(course, assignment):
    """nbgrader's own converter with its default preprocessors, and so an ordinary kernel."""
    course.coursedir.assignment_id = assignment
    course.config.Autograde.clear()
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        Autograde(course.coursedir, config=course.config).start()


def command(program, *arguments):
    return [str(Path(sys.executable).with_name(program)), *arguments]


def run(course, program, *arguments):
    """Run an installed command in the course, as an instructor would."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command(program, *arguments),
        cwd=course.root,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr
