"""Turning an LMS download into students in the gradebook and attempts on their shelves."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from nbgrader.api import Student

from grader.course import Course
from grader.errors import UserError
from grader.late import late_policy
from grader.lms.archives import Contents, open_download, unwrapped
from grader.lms.downloads import FEEDBACK_PAGE, Attempt, Download, recognise
from grader.lms.receipt import RECEIPT, SECRET, TIMESTAMP, Receipt
from grader.lms.sheets import read_sheet, submission_times
from grader.lms.shelf import Files, Shelf


@dataclass
class Collected:
    """What became of a download."""

    lms: str
    unplaced: list[str]
    outcomes: dict[str, str] = field(default_factory=dict)  # a student -> one of OUTCOMES
    marked_late: list[str] = field(default_factory=list)
    timed: bool = False
    fewer_notebooks: list[str] = field(default_factory=list)  # than in an earlier attempt


def collect(course: Course, assignment: str, path: Path, sheet: Path | None = None) -> Collected:
    """File each student's latest attempt. `sheet` is a Moodle worksheet, for its times."""
    policy = late_policy(course.config)
    with open_download(path) as archive:
        download = recognise(archive)
        if {name for attempt in download.attempts for name, _ in attempt.files} == {FEEDBACK_PAGE}:
            raise UserError(f"{path} holds feedback pages: give the LMS's own download.")
        if sheet:
            _add_times(download, sheet)
        result = Collected(download.lms, download.unplaced)
        latest = {attempt.student: attempt for attempt in download.attempts}
        _register(course, latest)
        for attempt in download.attempts:
            files, refused = _read(archive, attempt)
            receipt = Receipt(
                download.lms,
                attempt.lms_id,
                attempt.name,
                attempt.prefix,
                _digest(files, attempt.order if download.lms == "Blackboard" else None),
                attempt.order,
                attempt.late,
                time=str(policy.to_utc(attempt.time)) if attempt.time else None,
                timezone=policy.timezone,
                refused=refused,
            )
            shelf = Shelf(course, assignment, attempt.student)
            result.unplaced += [f"{attempt.student}: {line}" for line in refused]
            if attempt is not latest[attempt.student]:
                shelf.keep(files, receipt)
                continue
            result.outcomes[attempt.student] = shelf.place(files, receipt)
            if shelf.has_fewer_notebooks():
                result.fewer_notebooks.append(attempt.student)
    result.marked_late = [student for student, attempt in latest.items() if attempt.late]
    result.timed = any(attempt.time for attempt in latest.values())
    return result


def _add_times(download: Download, sheet: Path) -> None:
    if download.lms != "Moodle":
        raise UserError(f"--sheet is for Moodle's times, but the download is {download.lms}'s.")
    times = submission_times(read_sheet(sheet))
    for attempt in download.attempts:
        if attempt.lms_id not in times:
            raise UserError(
                f"{sheet} has no time for participant {attempt.lms_id}: "
                "download the worksheet and the submissions together."
            )
        attempt.time = times[attempt.lms_id]


def _register(course: Course, attempts: dict[str, Attempt]) -> None:
    """Add students to the gradebook, leaving the names that it has. A name is never split."""
    with course.gradebook() as gradebook:
        known = {student.id: student for student in gradebook.students}
        for key, attempt in attempts.items():
            student = known.get(key) or Student(id=key)
            if attempt.name and not (student.first_name or student.last_name):
                student.first_name, student.last_name = "", attempt.name[:128]
            student.lms_user_id = student.lms_user_id or attempt.lms_id[:128]
            gradebook.db.add(student)
        gradebook.db.commit()


def _read(archive: ZipFile, attempt: Attempt) -> tuple[Files, list[str]]:
    contents = Contents()
    for name, info in sorted(attempt.files, key=lambda file: file[0]):
        contents.add(archive, info, name)
    return _named_apart(unwrapped(contents.files)), contents.refused


def _named_apart(files: list[tuple[str, bytes]]) -> Files:
    """Number the names that clash, in any letter case, with each other or with our own files.

    A student's `timestamp.txt` must never become the time of the submission.
    """
    ours = (RECEIPT, SECRET, TIMESTAMP)
    paths = [PurePosixPath(name) for name, _ in files]
    paths = [PurePosixPath(f"_{p}") if p.parts[0].casefold() in ours else p for p in paths]
    taken = {str(folder).casefold() for path in paths for folder in path.parents}
    copies: Counter[PurePosixPath] = Counter()
    named = {}
    for path, (_, data) in zip(paths, files, strict=True):
        name = str(path)
        while name.casefold() in taken:
            copies[path] += 1
            name = str(path.with_stem(f"{path.stem} ({copies[path] + 1})"))
        taken.add(name.casefold())
        named[name] = data
    return named


def _digest(files: Files, identity: object) -> str:
    hashes = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(repr((identity, hashes)).encode()).hexdigest()
