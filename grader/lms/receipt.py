"""What `collect` knows about an attempt, kept in a hidden file beside the attempt's own files."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

RECEIPT = ".collected.json"
TIMESTAMP = "timestamp.txt"  # nbgrader's
SECRET = "submission_secret.txt"  # from nbgrader's exchange


@dataclass(frozen=True)
class Receipt:
    """The facts of an attempt that nbgrader has no place for."""

    lms: str
    lms_id: str
    name: str
    prefix: str
    digest: str
    order: list[int]
    late: bool  # the LMS's own mark
    time: str | None  # UTC
    timezone: str  # the course's setting when `time` was worked out
    refused: list[str]
    version: int = 1

    def write(self, folder: Path) -> None:
        """Store the receipt in an attempt's folder."""
        (folder / RECEIPT).write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")


def read_receipt(folder: Path) -> Receipt | None:
    """The receipt in `folder`, unless the work came some other way.

    Through nbgrader's exchange a student can hand in any file, so there none is believed.
    """
    try:
        receipt = Receipt(**json.loads((folder / RECEIPT).read_bytes()))
        texts = [receipt.lms, receipt.lms_id, receipt.name, receipt.prefix, *receipt.refused]
    except (OSError, RecursionError, TypeError, ValueError):
        return None
    sound = all(isinstance(text, str) for text in texts) and not (folder / SECRET).exists()
    return receipt if sound else None


def read_time(folder: Path) -> datetime | None:
    """The time in a folder's timestamp.txt, if it holds one. Grading reports one that does not."""
    try:
        return parse_utc((folder / TIMESTAMP).read_text("utf-8-sig").strip())
    except (OSError, OverflowError, ValueError):
        return None
