"""The one folder that a student process may write in."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

BLOCK = 16384  # the least that a file counts for, which also bounds their number


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Create `folder` with `files` in it."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        path = folder / name
        if ".." in path.parts[len(folder.parts) :] or not path.is_relative_to(folder):
            raise ValueError(f"{name} is not a path inside the notebook's folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def remove(path: Path) -> None:
    """Remove a file or a tree that no process uses any more, however deep or locked it is."""
    try:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(True)
    except (OSError, RecursionError):
        subprocess.run(["chmod", "-R", "u+rwx", path], check=False)
        subprocess.run(["rm", "-rf", path], check=True)


class Scratch:
    """`root`, with the notebook's folder and a home in it. `owner` is the student's user ID."""

    def __init__(self, root: Path, owner: int | None) -> None:
        self.root, self.owner = root, owner
        self.work, self.home = root / "work", root / "home"
        self._given = 0

    def fill(self, files: dict[str, bytes]) -> None:
        """Set it up for a new process."""
        write_files(self.work, files)
        self.home.mkdir()
        self._given = sum(len(content) + BLOCK for content in files.values())
        if self.owner is not None:
            for path in self.root.rglob("*"):
                os.chown(path, self.owner, self.owner)

    def empty(self) -> None:
        """Leave nothing for the next process."""
        for path in list(self.root.iterdir()):
            remove(path)

    def exceeds(self, limit: int, pids: list[int]) -> bool:
        """Whether the processes have written more than `limit` bytes, or hidden some from view."""
        total = -self._given
        try:
            for status in self._files(pids):
                total += max(status.st_size, BLOCK)
                if total > limit:
                    return True
        except OSError:
            return True
        return False

    def _files(self, pids: list[int]) -> Iterator[os.stat_result]:
        folders = [str(self.root)]
        while folders:
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(folders.pop()) as found,
            ):
                for entry in found:
                    with suppress(FileNotFoundError):
                        yield entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        yield from _deleted_but_open(pids)


def _deleted_but_open(pids: list[int]) -> list[os.stat_result]:
    files = {}
    for pid in pids:
        with suppress(OSError):
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    status = os.stat(f"/proc/{pid}/fd/{descriptor}")
                    if status.st_nlink == 0:
                        files[status.st_ino] = status
    return list(files.values())
