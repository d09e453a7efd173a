"""Where attempts are kept: the latest under submitted/, and every other under attempts/."""

import shutil
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course import Course
from grader.lms.receipt import RECEIPT, TIMESTAMP, Receipt, read_receipt, read_time

ATTEMPTS = "attempts"
NEW, REPLACED, UPDATED, UNCHANGED, OLDER = OUTCOMES = (
    "new",
    "resubmitted",
    "with a changed time or late mark",
    "unchanged",
    "older than what was collected before",
)

Files = dict[str, bytes]


class Shelf:
    """One student's attempts: the one that gets graded, and the others in numbered folders."""

    def __init__(self, course: Course, assignment: str, student: str) -> None:
        self.current = course.folder("submitted", assignment, student)
        self.source = course.folder("source", assignment)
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
        """Whether notebooks are missing that another attempt has, as when only one is resent."""
        most = max(map(_notebooks, self.others.glob("*")), default=0)
        return most > 0 and _notebooks(self.current) < min(most, _notebooks(self.source))

    def repeats_a_time(self, held: Receipt) -> bool:
        """Whether other files have this attempt's time, as when Moodle's worksheet was stale."""
        if held.time is None:
            return False
        return any(kept.time == held.time and kept.digest != held.digest for kept in self._kept())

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


def _notebooks(folder: Path) -> int:
    return len(list(folder.glob("*.ipynb")))


def _stamp(folder: Path, receipt: Receipt) -> None:
    if receipt.time:
        (folder / TIMESTAMP).write_text(f"{receipt.time} UTC")


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
