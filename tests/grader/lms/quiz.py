"""A small ordinary nbgrader course, and downloads named as each LMS names them."""

import csv
import io
import json
import re
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.converters import GenerateAssignment
from typer.testing import CliRunner

from grader.cli import app
from grader.course import Course

NAMES = {"101": "S001, O'Test 学生", "102": '=S002 "Тест"', "103": "<script>S003 Åß"}
SOLUTION = """def double(x):
    ### BEGIN SOLUTION
    return x + x  # SECRET-SOLUTION
    ### END SOLUTION"""
TEST = """assert double(1) == 2
### BEGIN HIDDEN TESTS
assert double(7) == 14, "SECRET-TEST"
### END HIDDEN TESTS"""
PROSE = "### BEGIN SOLUTION\nSECRET-MODEL: $2x$.\n\nSECRET-RUBRIC: two points.\n### END SOLUTION"


def graded_cell(new, text, name, **roles):
    flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return new(text, metadata={"nbgrader": {**flags, "grade_id": name, **roles}})


@cache
def _released():
    scratch = TemporaryDirectory()
    root = Path(scratch.name)
    cells = [
        new_markdown_cell("# Arithmetic\n\n## Doubling $x$ (8 points)"),
        graded_cell(new_code_cell, SOLUTION, "double_answer", solution=True),
        graded_cell(new_code_cell, TEST, "double", grade=True, locked=True, points=8),
        new_markdown_cell("## Why it works (2 points)"),
        graded_cell(new_markdown_cell, PROSE, "why", grade=True, solution=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (root / "source/quiz").mkdir(parents=True)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, root / "source/quiz/sums.ipynb")
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "maths"\n')
    convert(GenerateAssignment, Course(root))
    return scratch


def convert(converter, course):
    """Run one of stock nbgrader's steps in this process."""
    course = Course(course.root)
    course.coursedir.assignment_id = "quiz"
    converter(coursedir=course.coursedir, config=course.config).start()


def new_quiz(folder):
    """A released course with one assignment, `quiz`: 8 points of code and 2 of prose."""
    return Course(shutil.copytree(_released().name, folder))


def configure(course, *lines):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.writelines(f"{line}\n" for line in lines)
    return Course(course.root)


def answer(body="return 2 * x", prose=None):
    """A student's notebook, as bytes."""
    notebook = json.loads(Path(_released().name, "release/quiz/sums.ipynb").read_bytes())
    notebook["cells"][1]["source"] = f"def double(x):\n    {body}"
    if prose:
        notebook["cells"][4]["source"] = prose
    return json.dumps(notebook).encode()


def enter_scores(course, student, double=8.0, why=2.0):
    """Leave the gradebook and folders as stock nbgrader would, without starting a kernel."""
    submitted = course.folder("submitted", "quiz", student)
    submitted.mkdir(parents=True, exist_ok=True)
    if not (submitted / "sums.ipynb").exists():
        (submitted / "sums.ipynb").write_bytes(answer())
    shutil.copytree(submitted, course.folder("autograded", "quiz", student), dirs_exist_ok=True)
    time = course.coursedir.get_existing_timestamp(str(submitted))
    with course.gradebook() as gradebook, gradebook.db.no_autoflush:
        gradebook.update_or_create_student(student)
        work = gradebook.update_or_create_submission("quiz", student, timestamp=time)
        for grade in work.notebooks[0].grades:
            grade.auto_score = {"double": double, "why": why}[grade.name]
            grade.needs_manual_grade = grade.auto_score is None
        gradebook.db.commit()


def zipped(files, when=(2027, 3, 5, 12, 0, 0)):
    """A zip's bytes. `files` maps names (or headers) to contents."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = name if isinstance(name, ZipInfo) else ZipInfo(name, when)
            archive.writestr(info, data, ZIP_DEFLATED)
    return buffer.getvalue()


def canvas(key, file, data, upload=5000, late=False):
    name = re.sub(r"\W", "", NAMES[key].lower())
    return {f"{name}{'_LATE' * late}_{key}_{upload}_{file}": data}


def moodle(key, file, data, joint="/"):
    return {f"{NAMES[key]}_{key}_assignsubmission_file{joint}{file}": data}


def blackboard(key, file, data, time="2027-03-01-12-00-00"):
    prefix = f"Quiz_1 sums_{key}_attempt_{time}"
    receipt = f"Name: {NAMES.get(key, 'S000')} ({key})\r\nAssignment: Quiz_1 sums\r\n"
    return {f"{prefix}_{file}": data, f"{prefix}.txt": receipt}


def run(*arguments):
    """Run a command in the current folder, and return what it printed."""
    result = CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def collect(files, *options, **zip_options):
    Path("download.zip").write_bytes(zipped(files, **zip_options))
    return run("collect", "download.zip", *options)


def exported(*options):
    """The rows of our CSV, by student."""
    run("export", *options)
    with open("quiz-grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def canvas_sheet(grades=("", "", ""), possible="10.00"):
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", "Essay (71)", "Quiz (72)", "Final Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "10.00", possible, "(read only)"],
    ]
    for (key, name), grade in zip(NAMES.items(), grades, strict=True):
        rows.append([name, key, f"login{key}", "A, B", "3.50", grade, "35.00"])
    return rows


def moodle_sheet(grades=("", "", ""), possible="10.00", times=("-", "-", "-")):
    titles = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed"
    rows = [[*titles.split(","), "Last modified (submission)", "Last modified (grade)", "Comments"]]
    for (key, name), grade, time in zip(NAMES.items(), grades, times, strict=True):
        who = [f"Participant {key}", name, f"{key}@example.org", "Submitted for grading"]
        rows.append([*who, grade, possible, "Yes", time, "-", "two\nlines"])
    return rows


def saved(rows, encoding="utf-8", **dialect):
    """A sheet's bytes."""
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding, "replace")
