"""Reading a submission's folder into memory, within limits and without leaving it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

MAX_FILE_MB = 100
MAX_TOTAL_MB = 200
MAX_FILES = 2_000
MAX_DEPTH = 12

CHECKPOINTS = ".ipynb_checkpoints"
CLUTTER = (".*", "__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini")
SUPPORT = "coursekit"  # the engine has its own copy


@dataclass(frozen=True)
class Submission:
    """A student's files, by their relative paths, and those that were left out, with the cause."""

    files: dict[str, bytes]
    skipped: dict[str, str] = field(default_factory=dict)

    def digest(self) -> str:
        """A hash that changes whenever a name or a byte does."""
        hashes = {path: hashlib.sha256(data).hexdigest() for path, data in self.files.items()}
        return digest(sorted(hashes.items()), sorted(self.skipped.items()))


def digest(*values: object) -> str:
    """A short hash of plain values."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:24]


def read_submission(folder: Path, ignore: Sequence[str] = ()) -> Submission:
    """The files under `folder`, but for clutter and names that match a pattern in `ignore`."""
    submission = Submission({})
    if folder.is_symlink():
        return Submission({}, {folder.name: "it is a link out of the submission"})
    room = MAX_TOTAL_MB * 2**20
    paths = walk(folder, [*CLUTTER, SUPPORT, *ignore])
    listed = list(islice(paths, MAX_FILES))
    if next(paths, None):
        submission.skipped["the rest"] = f"a submission may have {MAX_FILES} files"
    for path in sorted(
        listed, key=lambda path: path.suffix != ".ipynb"
    ):  # notebooks get room first
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        try:
            submission.files[name] = _read(path, folder, room)
            room -= len(submission.files[name])
        except OSError as error:
            submission.skipped[name] = error.strerror or str(error)
    return submission


def walk(folder: Path, ignore: Sequence[str]) -> Iterator[Path]:
    """What is not a folder under `folder`, shallowest first. Links are listed, not followed."""
    level = [folder]
    for _ in range(MAX_DEPTH):
        entries = [entry for parent in level for entry in _entries(parent, ignore)]
        level = [Path(entry) for entry in entries if entry.is_dir(follow_symlinks=False)]
        yield from (Path(entry) for entry in entries if not entry.is_dir(follow_symlinks=False))


def _entries(folder: Path, ignore: Sequence[str]) -> list[os.DirEntry]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []
    return [
        entry
        for entry in entries
        if entry.name == CHECKPOINTS or not any(fnmatch(entry.name, p) for p in ignore)
    ]


def _read(path: Path, folder: Path, room: int) -> bytes:
    if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise OSError("it is a link out of the submission")
    if not path.is_file():
        raise OSError("it is not a regular file")
    size = path.stat().st_size
    if size > MAX_FILE_MB * 2**20:
        raise OSError(f"it is larger than {MAX_FILE_MB} MB")
    if size > room:
        raise OSError(f"a submission may have {MAX_TOTAL_MB} MB in all")
    return path.read_bytes()
