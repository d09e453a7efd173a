"""Filing an LMS download under submitted/. Every other attempt is kept under attempts/."""

import hashlib
import shutil
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from nbgrader.api import Student

from grader.course import Course
from grader.errors import UserError
from grader.late import late_policy
from grader.lms.archives import Contents, open_download, unwrapped
from grader.lms.downloads import Attempt, Download, recognise
from grader.lms.receipt import RECEIPT, SECRET, TIMESTAMP, Receipt, read_receipt, read_time
from grader.lms.sheets import read_sheet, submission_times

ATTEMPTS = "attempts"
NEW, REPLACED, UPDATED, UNCHANGED, OLDER = OUTCOMES = (
    "new",
    "resubmitted",
    "with a changed time or late mark",
    "unchanged",
    "older than what was collected before",
)

Files = dict[str, bytes]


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


class Shelf:
    """One student's attempts: the one that gets graded, and the others in numbered folders."""

    def __init__(self, course: Course, assignment: str, student: str) -> None:
        self.current = course.folder("submitted", assignment, student)
        self.staging = course.root / ATTEMPTS
        self.others = self.staging / student / assignment

    def place(self, files: Files, receipt: Receipt) -> str:
        """Make this the attempt that gets graded, unless a newer one is there."""
        if not self.current.exists():
            self._write(files, receipt, self.current)
            return NEW
        held = read_receipt(self.current)
        if held and held.digest == receipt.digest:
            return self._update(held, receipt)
        if self._is_older(receipt, held):
            self.keep(files, receipt)
            return OLDER
        self._write(files, receipt, self.current)
        return REPLACED

    def keep(self, files: Files, receipt: Receipt) -> None:
        """Store an attempt that is not to be graded, once."""
        known = [read_receipt(self.current), *self._kept()]
        if not any(other and other.digest == receipt.digest for other in known):
            self._write(files, receipt, self._free_folder())

    def has_fewer_notebooks(self) -> bool:
        """Whether some other attempt has more notebooks, as when only a corrected one is sent."""
        counts = [len(list(folder.glob("*.ipynb"))) for folder in self.others.glob("*")]
        return bool(counts) and max(counts) > len(list(self.current.glob("*.ipynb")))

    def _kept(self) -> list[Receipt]:
        return [receipt for folder in self.others.glob("*") if (receipt := read_receipt(folder))]

    def _is_older(self, receipt: Receipt, held: Receipt | None) -> bool:
        seen = [other.order for other in self._kept() if other.digest == receipt.digest]
        if seen and (held is None or receipt.order <= max(seen)):
            return True  # it was set aside before, and nothing about it is new
        if held and held.lms == receipt.lms:
            return receipt.order < held.order
        time = read_time(self.current)
        if time and receipt.time:
            return datetime.fromisoformat(receipt.time) < time
        return time is not None and receipt.order[-1] < int(f"{time:%Y%m%d%H%M%S}")

    def _update(self, held: Receipt, receipt: Receipt) -> str:
        """The same files again: the LMS may have changed its late mark, or the course its zone."""
        if receipt.time is None:
            receipt = replace(receipt, time=held.time, timezone=held.timezone)
        if receipt.order < held.order or receipt == held:
            return UNCHANGED
        if receipt.time != held.time:
            _stamp(self.current, receipt)
        receipt.write(self.current)
        return UNCHANGED if (receipt.time, receipt.late) == (held.time, held.late) else UPDATED

    def _free_folder(self) -> Path:
        return next(path for n in count(1) if not (path := self.others / str(n)).exists())

    def _write(self, files: Files, receipt: Receipt, folder: Path) -> None:
        """Write beside `folder` and then move, so that it is never left half written."""
        self.staging.mkdir(exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=self.staging) as scratch:
            draft = Path(scratch, "attempt")
            for parent in {(draft / name).parent for name in [*files, RECEIPT]}:
                parent.mkdir(parents=True, exist_ok=True)
            for name, data in files.items():
                (draft / name).write_bytes(data)
            receipt.write(draft)
            _stamp(draft, receipt)
            if folder.exists():
                _move(folder, self._free_folder())
            _move(draft, folder)


def _stamp(folder: Path, receipt: Receipt) -> None:
    if receipt.time:
        (folder / TIMESTAMP).write_text(f"{receipt.time} UTC")


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
