"""Time `collect`, `feedback` and `export` on growing classes, and stock nbgrader's feedback.

    python benchmarks/returning.py [--sizes 300 3000] [--graded 20] [--stock 5]

Each command runs as a user runs it, start-up included. `collect` files a whole Canvas download.
Only `--graded` generated students are really graded: everyone else hands in a copy of one of
their files and gets a copy of that student's records, under a name of their own. So that the
copies cannot share highlighted code, each answer in their graded notebooks gets a line of its own.
Stock `nbgrader generate_feedback` is timed on one student and on `--stock`, which gives its
start-up and its time a student, and these are extended to the class.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from nbgrader.api import Comment, Grade, SubmittedAssignment, SubmittedNotebook

from grader import records
from grader.course import Course
from grader.grading import grade_class
from grader.lms.table import write_table
from grader.release import create_course
from grader.sample_class import write_class

NAME = "perceptron"
FIRST_ID = 10_000


def cpu_seconds(folder: Path, program: str, *arguments: str) -> float:
    """The CPU time of one command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_download(course: Course, originals: list[Path], ids: list[str]) -> None:
    """A Canvas zip and gradebook, in which the students take turns among the original folders."""
    with ZipFile(course.root / "download.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for n, key in enumerate(ids):
            for path in originals[n % len(originals)].glob("*.ipynb"):
                archive.write(path, f"student{n}_{key}_{key}0_{path.name}")
    rows = [["Student", "ID", "Section", "Perceptron (1)"], ["Points Possible", "", "", "100"]]
    write_table(course.root / "sheet.csv", rows + [[f"S{key}", key, "A", ""] for key in ids])


def grade_some(course: Course, ids: list[str]) -> None:
    """Really grade these students, and mark what is left for a person, so that it is exported."""
    course = Course(course.root)
    everyone = {path.name for path in (course.root / "submitted").iterdir()}
    course.coursedir.student_id_exclude = ",".join(everyone - set(ids))
    grade_class(course, NAME)
    with course.gradebook() as gradebook:
        for grade in gradebook.db.query(Grade).filter_by(needs_manual_grade=True):
            grade.manual_score, grade.needs_manual_grade = 1, False
        gradebook.db.commit()


def copy_records(course: Course, copies: dict[str, str]) -> None:
    """Give each student the gradebook rows of their original."""
    chain = [
        (SubmittedAssignment.__table__, "student_id"),
        (SubmittedNotebook.__table__, "assignment_id"),
        (records.TABLE, "submission_id"),
        (Grade.__table__, "notebook_id"),
        (Comment.__table__, "notebook_id"),
    ]
    renamed: dict[str, list[str]] = {}
    for copy, original in copies.items():
        renamed.setdefault(original, []).append(copy)
    with course.gradebook() as gradebook:
        for table, owner in chain:
            for row in gradebook.db.execute(table.select()).mappings().all():
                rows = [{**row, owner: key} for key in renamed.get(row[owner], [])]
                if "id" in row:
                    rows = [{**new, "id": uuid4().hex} for new in rows]
                    renamed[row["id"]] = [new["id"] for new in rows]
                if rows:
                    gradebook.db.execute(table.insert(), rows)
        gradebook.db.commit()


def copy_notebooks(course: Course, copies: dict[str, str]) -> None:
    """Give each student the graded notebooks of their original, with answers of their own."""
    for copy, original in copies.items():
        target = course.folder("autograded", NAME, copy)
        target.mkdir(parents=True)
        for path in course.folder("autograded", NAME, original).glob("*.ipynb"):
            notebook = json.loads(path.read_bytes())
            for cell in notebook["cells"]:
                if cell["metadata"].get("nbgrader", {}).get("solution"):
                    cell["source"] = "".join(cell["source"]) + f"\n# {copy}"
            (target / path.name).write_text(json.dumps(notebook))


def stock_feedback(course: Course, ids: list[str]) -> float:
    """Seconds for stock nbgrader, with none of the kit's settings, to do these students."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copy(course.root / "gradebook.db", root)
        for key in ids:
            shutil.copytree(course.root / "autograded" / key, root / "autograded" / key)
        seconds = cpu_seconds(root, "nbgrader", "generate_feedback", NAME)
        assert len(list(root.glob(f"feedback/*/{NAME}"))) == len(ids)
        return seconds


def measure(root: Path, originals: list[Path], size: int, sample: int) -> None:
    """Print one class's row."""
    course, ids = create_course(root), [str(FIRST_ID + n) for n in range(size)]
    write_download(course, originals, ids)
    collect = cpu_seconds(root, "perceptron-kit", "collect", "download.zip")
    grade_some(course, ids[: len(originals)])
    copies = {key: ids[n % len(originals)] for n, key in enumerate(ids) if n >= len(originals)}
    copy_records(course, copies)
    copy_notebooks(course, copies)
    feedback = cpu_seconds(root, "perceptron-kit", "feedback")
    pages = len(list(root.glob(f"feedback/*/{NAME}/*.html")))
    assert pages == size, f"{pages} pages for {size} students"
    export = cpu_seconds(root, "perceptron-kit", "export")
    sheet = cpu_seconds(root, "perceptron-kit", "export", "--sheet", "sheet.csv")
    one, several = stock_feedback(course, ids[:1]), stock_feedback(course, ids[:sample])
    stock = one + (several - one) / (sample - 1) * (size - 1)
    times = " | ".join(f"{t:.1f}" for t in (collect, feedback, export, sheet, stock))
    print(f"| {size} | {times} | {stock / feedback:.0f}x |", flush=True)


def main() -> None:
    """Print a table of CPU seconds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--graded", type=int, default=20, help="students really graded")
    parser.add_argument("--stock", type=int, default=5, help="students for stock nbgrader (2+)")
    options = parser.parse_args()
    print("| Students | collect | feedback | export | export --sheet | stock feedback | Ratio |")
    print("|---" * 7 + "|")
    with TemporaryDirectory() as scratch:
        sample = create_course(Path(scratch, "sample"))
        write_class(sample, options.graded)
        originals = sorted(sample.root.glob(f"submitted/*/{NAME}"))
        for size in options.sizes:
            with TemporaryDirectory() as folder:
                measure(Path(folder).resolve(), originals, size, options.stock)


if __name__ == "__main__":
    main()
