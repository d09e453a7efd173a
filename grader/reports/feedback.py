"""Writing the students' pages where nbgrader and the LMSs look for them."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.course import Course
from grader.lms.downloads import FEEDBACK_PAGE
from grader.lms.receipt import SECRET, TIMESTAMP
from grader.reports.grades import Grades, read_grades
from grader.reports.page import render_page
from grader.reports.summary import write_report

GENERATOR = b'<meta name="generator" content="perceptron-kit">'


def write_feedback(course: Course, assignment: str) -> Path:
    """Write every graded student's page, and return the path of the class report."""
    grades = read_grades(course, assignment)
    write_upload(course, grades, write_pages(course, grades))
    return write_report(course, grades)


def write_pages(course: Course, grades: Grades) -> dict[str, Path]:
    """Each student's page. Work that changed since it was graded loses its old page."""
    pages = {}
    for student in grades.students:
        folder, submitted, autograded = (
            course.folder(step, grades.assignment, student.id)
            for step in ("feedback", "submitted", "autograded")
        )
        for old in folder.glob("*.html"):
            if GENERATOR in old.read_bytes()[:500]:
                old.unlink()
        if student.ungraded:
            continue
        folder.mkdir(parents=True, exist_ok=True)
        pages[student.id] = page = folder / f"{_page_name(grades, submitted)}.html"
        page.write_text(render_page(student, grades, autograded), "utf-8", "replace")
        for name in (TIMESTAMP, SECRET):  # `nbgrader release_feedback` reads both
            if (submitted / name).is_file() and not (submitted / name).is_symlink():
                (folder / name).unlink(missing_ok=True)
                shutil.copyfile(submitted / name, folder / name)
    return pages


def _page_name(grades: Grades, submitted: Path) -> str:
    """nbgrader's exchange delivers only pages named after a notebook that was handed in."""
    if not (submitted / SECRET).exists():
        return grades.assignment
    return min((path.stem for path in submitted.glob("*.ipynb")), default=grades.assignment)


def write_upload(course: Course, grades: Grades, pages: dict[str, Path]) -> Path | None:
    """Zip the pages under the names by which Canvas and Moodle hand files back."""
    names = {
        f"{receipt.prefix}_{FEEDBACK_PAGE}": pages[student.id]
        for student in grades.graded
        if (receipt := student.receipt) and receipt.lms_id == student.id
        if receipt.lms in ("Canvas", "Moodle")
    }
    path = course.root / course.coursedir.feedback_directory / f"{grades.assignment}.zip"
    path.unlink(missing_ok=True)
    if not names:
        return None
    path.parent.mkdir(exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, page in names.items():
            archive.write(page, name)
    return path
