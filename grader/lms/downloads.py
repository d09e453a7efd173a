"""Whose work each file of an LMS download is, read from the names that the LMS gave them."""

import hashlib
import os.path
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from zipfile import ZipFile, ZipInfo

from grader.errors import UserError
from grader.lms.archives import DAMAGE, entries, leaves_folder

FEEDBACK_PAGE = "feedback.html"  # how each name ends in the zip that goes back to the LMS
FOLDERS = r"(?:[^/]+/)*?"  # a download that was unpacked and zipped again
PATTERNS = {  # the strictest first
    "Moodle": r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_file)"
    r"(?:_?/|_)(?P<file>.+)",
    "Blackboard": r"(?P<head>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<file>.+)|\.txt)",
    "Canvas": r"(?P<prefix>(?:(?=(?:LATE_)?anon_[^_]{5}_)|(?P<name>[^/]*?)_)(?P<late>(?i:late)_)?"
    r"(?P<id>[1-9]\d*|anon_[A-Za-z0-9]+)_(?P<attachment>\d{1,20}))_(?P<file>.+)",
}

Found = list[tuple[re.Match[str], ZipInfo]]


@dataclass
class Attempt:
    """What one student handed in at one time."""

    lms_id: str
    name: str
    order: list[int]  # greater for a later attempt, also from one download to the next
    prefix: str = ""  # how the LMS's names for these files begin
    time: datetime | None = None  # on the course's clocks
    late: bool = False
    files: list[tuple[str, ZipInfo]] = field(default_factory=list)

    @property
    def student(self) -> str:
        """The LMS's ID if it is safe in a path, a glob and a URL; otherwise one made from it."""
        safe = re.sub(r"[^A-Za-z0-9_.@-]|^[.-]|\.$", "_", self.lms_id)[:64]
        if safe == self.lms_id and not re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", safe):
            return safe
        return f"{safe.replace('.', '_')}-{hashlib.sha256(self.lms_id.encode()).hexdigest()[:8]}"


@dataclass
class Download:
    """A download's attempts, each student's oldest first, and the files that are nobody's."""

    lms: str
    attempts: list[Attempt]
    unplaced: list[str]


def recognise(archive: ZipFile) -> Download:
    """Sort a download's files into attempts."""
    listed = entries(archive)
    lms, found = _best_match([(name, info) for name, info in listed if not leaves_folder(name)])
    if not found:
        example = f"has names like {listed[0][0]!r}" if listed else "is empty"
        raise UserError(
            f"{archive.filename} {example}, so it is no Canvas, Moodle or Blackboard download: "
            "use the LMS's button that downloads all submissions."
        )
    attempts = _blackboard(found, archive) if lms == "Blackboard" else _numbered(found)
    placed = {info for attempt in attempts for _, info in attempt.files}
    if lms == "Blackboard":
        owners = {attempt.prefix for attempt in attempts}
        placed |= {info for match, info in found if not match["file"] and _prefix(match) in owners}
    unplaced = [f"{name}: {_why(name, lms)}" for name, info in listed if info not in placed]
    return Download(lms, sorted(attempts, key=lambda a: (a.student, a.order)), unplaced)


def _why(name: str, lms: str) -> str:
    if leaves_folder(name):
        return "its path leaves the folder"
    return f"it is not named like a file that one student uploaded to {lms}"


def _best_match(listed: list[tuple[str, ZipInfo]]) -> tuple[str, Found]:
    """The LMS whose pattern is the first to fit the most names."""
    patterns = {lms: re.compile(FOLDERS + text, re.ASCII) for lms, text in PATTERNS.items()}
    found: dict[str, Found] = {lms: [] for lms in patterns}
    for name, info in listed:
        for lms, pattern in patterns.items():
            if len(name) <= 1000 and (match := pattern.fullmatch(name)):
                found[lms].append((match, info))
                break
    return max(found.items(), key=lambda item: len(item[1]))


def _numbered(found: Found) -> list[Attempt]:
    """Canvas and Moodle give each student's latest attempt, and no time but the download's.

    Canvas numbers uploads in order. An ID that stands beside two names is nobody's.
    """
    by_id: dict[str, Found] = defaultdict(list)
    for match, info in found:
        by_id[match["id"]].append((match, info))
    attempts = []
    for lms_id, files in by_id.items():
        if len({match["name"] for match, _ in files}) > 1:
            continue
        upload, last = max(
            ((int(match.groupdict().get("attachment", 0)), match) for match, _ in files),
            key=lambda pair: pair[0],
        )
        attempts.append(
            Attempt(
                lms_id,
                name=last["name"] or "",
                order=[upload, max(_number(info.date_time) for _, info in files)],
                prefix=last["prefix"],
                late=bool(last.groupdict().get("late")),
                files=[(match["file"], info) for match, info in files],
            )
        )
    return attempts


def _number(time: tuple[int, ...]) -> int:
    """
    >>> _number((2027, 3, 1, 23, 59, 0))
    20270301235900
    """
    return int("".join(f"{part:02}" for part in time[:6]))


def _blackboard(found: Found, archive: ZipFile) -> list[Attempt]:
    """Names begin `<title>_<username>`, and both may hold underscores: a receipt tells which."""
    receipts = {m["head"]: _receipt(archive, info) for m, info in found if not m["file"]}
    named = {head: who for head, who in receipts.items() if who[1] and head.endswith(f"_{who[1]}")}
    titles = [head.removesuffix(username) for head, (_, username) in named.items()]
    shared = os.path.commonprefix(titles or [match["head"] for match, _ in found])
    title = shared[: shared.rfind("_") + 1]
    attempts: dict[str, Attempt] = {}
    for match, info in found:
        head, time = match["head"], _time(match["time"])
        if match["file"] and time:
            guess = head.removeprefix(title) if title else head.rpartition("_")[2]
            name, username = named.get(head, ("", guess))
            attempt = Attempt(username, name, [_number(time.timetuple())], _prefix(match), time)
            attempts.setdefault(attempt.prefix, attempt).files.append((match["file"], info))
    return list(attempts.values())


def _prefix(match: re.Match[str]) -> str:
    return f"{match['head']}_attempt_{match['time']}"


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _receipt(archive: ZipFile, info: ZipInfo) -> tuple[str, str]:
    """The name and username in a receipt's first line, `Name: Full Name (username)`."""
    try:
        with archive.open(info) as file:
            line = file.readline(500).decode("utf-8-sig", "replace").strip()
    except DAMAGE:
        line = ""
    match = re.fullmatch(r"[^:：]*[:：]\s*(.*?)\s*\(([^()]+)\)", line)
    return (match[1], match[2]) if match and line.isprintable() else ("", "")
