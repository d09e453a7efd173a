"""Create a course, and turn its source notebooks into what students get."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from grader.bundle import ASSIGNMENT, COURSEKIT, lay_out
from grader.course import Course
from grader.errors import UserError
from grader.generate import generate
from grader.rehearsal import rehearse
from grader.reshape import reshape_gradebook


def create_course(directory: Path) -> Course:
    """Create a course with the kit's assignment released, in a new or empty `directory`."""
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise UserError(f"{directory} already exists and is not empty: name a new folder.")
    course = lay_out(directory)
    _publish(course, ASSIGNMENT)
    return course


def release(course: Course, assignment: str) -> tuple[Path, float, float]:
    """Release the source again, if it passes the rehearsal; otherwise change nothing.

    Returns the zip, the points that are graded automatically, and those left for a person.
    """
    _require_installed_coursekit(course.folder("source", assignment) / "coursekit")
    with TemporaryDirectory() as draft:
        blank = generate(course, assignment, draft=Path(draft))
        automatic, by_hand = rehearse(course, assignment, blank)
        reshape_gradebook(course, assignment, blank)
    return _publish(course, assignment), automatic, by_hand


def _publish(course: Course, assignment: str) -> Path:
    folder = generate(course, assignment)
    archive = course.root / f"{assignment}.zip"
    with ZipFile(archive, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for file in _files(folder):
            zipped.write(folder / file, assignment / file)
    return archive


def _require_installed_coursekit(copy: Path) -> None:
    """Students must get the coursekit that grades them. An empty folder asks for a fresh copy."""
    if not copy.is_dir():
        return
    if not _files(copy):
        shutil.copytree(
            COURSEKIT, copy, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
        )
    ours, theirs = ({f: (top / f).read_bytes() for f in _files(top)} for top in (COURSEKIT, copy))
    if changed := sorted(f for f in ours | theirs if ours.get(f) != theirs.get(f)):
        raise UserError(
            f"{copy / changed[0]} differs from the installed kit, which does the grading: "
            f"move any code of yours beside the notebooks, empty {copy}, and release again."
        )


def _files(folder: Path) -> list[Path]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        p for p in paths if not any(part.startswith((".", "__pycache__")) for part in p.parts)
    )
