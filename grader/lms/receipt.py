"""What `collect` knows about an attempt, kept in a hidden file beside the attempt's own files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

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
    if (folder / SECRET).exists():
        return None
    try:
        return Receipt(**json.loads((folder / RECEIPT).read_bytes()))
    except (OSError, TypeError, ValueError):
        return None
