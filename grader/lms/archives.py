"""Reading zips that strangers made: within limits, and never outside a folder."""

import io
import posixpath
import re
import stat
import unicodedata
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from grader.errors import UserError

DOWNLOAD_BYTES, DOWNLOAD_FILES = 20 * 2**30, 500_000
STUDENT_BYTES, STUDENT_FILES = 200 * 2**20, 2_000
NESTING, FOLDER_DEPTH = 3, 20
CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|\.ipynb_checkpoints|__pycache__"
    r"|\.git|\.?venv|site-packages)(/|$)"
)
DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)


class Refused(Exception):
    """Why one file cannot be taken."""


def open_download(path: Path) -> ZipFile:
    """Open an LMS's zip, unless it is damaged or past the limits."""
    try:
        archive = ZipFile(path)
    except DAMAGE as error:
        raise UserError(f"{path} cannot be read ({error}): give the LMS's zip file.") from error
    infos = archive.infolist()
    if len(infos) > DOWNLOAD_FILES or sum(info.file_size for info in infos) > DOWNLOAD_BYTES:
        archive.close()
        raise UserError(
            f"{path} unpacks to more than {DOWNLOAD_BYTES >> 30} GB or {DOWNLOAD_FILES:,} files: "
            "download the class in parts."
        )
    return archive


def entries(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """The name and header of each file, without folders and what systems and tools leave about."""
    named = [(_name(info), info) for info in archive.infolist()]
    return [(name, info) for name, info in named if name[-1:] != "/" and not CLUTTER.search(name)]


def _name(info: ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800:  # Canvas and macOS write UTF-8 without saying so
        name = name.encode("cp437", "replace").decode("utf-8", "replace")
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "_", name)


def leaves_folder(name: str) -> bool:
    """Whether a path is absolute or climbs."""
    return bool(re.match(r"/|[A-Za-z]:/", name)) or ".." in name.split("/")


@dataclass
class Contents:
    """One attempt's files by relative path, with the student's own zips unpacked."""

    files: list[tuple[str, bytes]] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    bytes_left: int = STUDENT_BYTES
    files_left: int = STUDENT_FILES

    def add(self, archive: ZipFile, info: ZipInfo, name: str, depth: int = 0) -> None:
        """Take one entry of `archive`, or note why not. A zip that stays packed is kept."""
        try:
            path = _portable(name)
            data = self._read(archive, info)
        except Refused as why:
            self.refused.append(f"{name}: {why}")
            return
        if path.lower().endswith(".zip"):
            try:
                return self._unpack(path, data, depth + 1)
            except Refused as why:
                self.refused.append(f"{name}: not unpacked, as {why}")
        self.files.append((path, data))

    def _read(self, archive: ZipFile, info: ZipInfo) -> bytes:
        if stat.S_ISLNK(info.external_attr >> 16):
            raise Refused("it is a symbolic link")
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
            raise Refused("it is compressed in an unusual way")
        self._check_room([info])
        self.bytes_left -= info.file_size
        self.files_left -= 1
        try:
            with archive.open(info) as file:
                return file.read(info.file_size + 1)
        except DAMAGE:
            raise Refused("it is damaged or has a password") from None

    def _check_room(self, infos: list[ZipInfo]) -> None:
        if len(infos) > self.files_left or sum(i.file_size for i in infos) > self.bytes_left:
            limit = f"{STUDENT_BYTES >> 20} MB or {STUDENT_FILES:,} files"
            raise Refused(f"it takes the submission past {limit}")

    def _unpack(self, path: str, data: bytes, depth: int) -> None:
        if depth > NESTING:
            raise Refused(f"zips are nested more than {NESTING} deep")
        try:
            archive = ZipFile(io.BytesIO(data))
        except DAMAGE:
            raise Refused("it is damaged") from None
        inside = entries(archive)
        self._check_room([info for _, info in inside])
        first = len(self.files)
        for name, info in inside:
            self.add(archive, info, name, depth)
        folder = posixpath.dirname(path)
        unpacked = unwrapped(self.files[first:])
        self.files[first:] = [(posixpath.join(folder, name), data) for name, data in unpacked]


def unwrapped(files: list[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    """The files without the folder that wraps all the notebooks: nbgrader looks only at the top."""
    folders = [posixpath.dirname(name) for name, _ in files if name.lower().endswith(".ipynb")]
    wrapper = posixpath.commonpath(folders or [""]) + "/"
    return [(name.removeprefix(wrapper), data) for name, data in files]


def _portable(name: str) -> str:
    """A relative path that every system can store."""
    if leaves_folder(name):
        raise Refused("its path leaves the folder")
    parts = [re.sub(r'[:*?"<>|]', "_", part).rstrip(". ") for part in PurePosixPath(name).parts]
    if not parts or not all(parts):
        raise Refused("it has no name")
    if len(parts) > FOLDER_DEPTH or len(name) > 800 or max(len(p.encode()) for p in parts) > 245:
        raise Refused("its path is too long")
    return "/".join(parts)
