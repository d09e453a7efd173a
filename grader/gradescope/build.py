"""The autograder zip: this very kit, the versions that it runs on, and one assignment's tests."""

import pickle
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement

from grader.engine.readable import SECRET_PACKAGES, is_checkout, package_folder
from grader.errors import UserError
from grader.gradescope.run import ASSIGNMENT_FILE
from grader.grading.assignment import Assignment

SCRIPTS = ("setup.sh", "run_autograder")
LEFT_OUT = {"__pycache__", "bundled"}
LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}


def build_zip(assignment: Assignment, path: Path, visibility: str) -> None:
    """Write the zip to `path`. `visibility` says when students see their scores."""
    if not automatic_points(assignment):
        raise UserError("The assignment has no automatic points, so it needs no autograder.")
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for script in SCRIPTS:
            entry = ZipInfo(script)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, executable
            archive.writestr(entry, Path(__file__).with_name(script).read_text())
        archive.writestr("python-version", "{}.{}\n".format(*sys.version_info))
        archive.writestr("requirements.txt", _requirements(assignment))
        # Only the copy of the kit beside it ever reads this, so its classes are the same.
        archive.writestr(ASSIGNMENT_FILE, pickle.dumps((assignment, visibility)))
        _add_package(archive, "coursekit", "public")
        for package in SECRET_PACKAGES:
            _add_package(archive, package, "private")


def automatic_points(assignment: Assignment) -> float:
    """What Gradescope calls the autograder's points."""
    parts = [part for master in assignment.notebooks.values() for part in master.parts]
    return sum(part.settings["points"] for part in parts if part.is_test)


def _add_package(archive: ZipFile, package: str, place: str) -> None:
    folder = package_folder(package)
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if path.is_file() and not LEFT_OUT.intersection(inside.parts):
            archive.writestr(f"{place}/{package}/{inside.as_posix()}", path.read_bytes())


def _requirements(assignment: Assignment) -> str:
    """The kit's dependencies at the versions installed here, then the assignment's own."""
    needs = map(Requirement, _dependencies())
    pins = [_pinned(need) for need in needs if not need.marker or need.marker.evaluate(LINUX)]
    return "\n".join([*pins, assignment.files.get("requirements.txt", b"").decode("utf-8-sig")])


def _dependencies() -> list[str]:
    """A checkout's own list comes first: the installed one is as old as the installation."""
    project = package_folder("grader").with_name("pyproject.toml")
    if is_checkout(project.parent):
        return tomllib.loads(project.read_text("utf-8"))["project"]["dependencies"]
    return metadata.requires("perceptron-kit") or []


def _pinned(need: Requirement) -> str:
    try:
        return f"{need.name}=={metadata.version(need.name).partition('+')[0]}"
    except metadata.PackageNotFoundError:  # it is for Linux, and this is not
        return f"{need.name}{need.specifier}"
