"""Which paths a student process may read: Python and the system's programs, less what is private.

Landlock can only allow, so a folder that holds something private is allowed entry by entry.
"""

import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

SECRET_PACKAGES = ("grader", "perceptron_lib")
IN_A_PREFIX = "bin sbin lib lib32 lib64 libexec include share ssl pyvenv.cfg".split()
SYSTEM = """/etc/alternatives /etc/fonts /etc/group /etc/ld.so.cache /etc/locale.alias
/etc/localtime /etc/matplotlibrc /etc/mime.types /etc/nsswitch.conf /etc/os-release /etc/passwd
/etc/ssl/certs /etc/ssl/openssl.cnf /etc/timezone /dev/random /dev/urandom /dev/zero
/proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup""".split()


def package_folder(name: str) -> Path:
    """Where a package is, without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin, f"{name} is not installed"
    return Path(spec.origin).parent.resolve()


def _prefixes() -> set[Path]:
    return _resolved([sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"])


def _resolved(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths}


def is_checkout(folder: Path) -> bool:
    """Whether `folder` is the kit's source tree."""
    return (folder / "pyproject.toml").is_file() and (folder / "solutions").is_dir()


def kit_paths() -> set[Path]:
    """The kit's secrets: its packages, their checkout, and any other installation in sight."""
    paths = {package_folder(name) for name in SECRET_PACKAGES}
    paths |= {path.parent for path in paths if is_checkout(path.parent)}
    folders = [f for prefix in _prefixes() for f in prefix.glob("lib*/python3*/*-packages")]
    for folder in [*folders, *map(Path, sys.path)]:
        paths |= {folder / name for name in SECRET_PACKAGES if (folder / name).exists()}
    return _resolved(paths)


class Readable:
    """`trees` may be read whole, and `listable` folders only listed, as importing needs."""

    def __init__(self, private: Iterable[str]) -> None:
        exchanges = [prefix / "share/nbgrader" for prefix in _prefixes()]
        self.private = _resolved([*private, *filter(Path.exists, exchanges)]) | kit_paths()
        coursekit = package_folder("coursekit")
        packages = _resolved([*site.getsitepackages(), site.getusersitepackages()])
        # These stay readable inside a private folder, such as a course that holds the venv.
        roots = _resolved(prefix / name for prefix in _prefixes() for name in IN_A_PREFIX)
        roots |= _resolved([*SYSTEM, sysconfig.get_path("stdlib"), coursekit]) | packages
        extras = set(filter(self._is_library, _resolved(sys.path)))
        self.trees = sorted({tree for root in roots | extras for tree in self._public(root)})
        self.listable = sorted(filter(Path.is_dir, packages | extras | {coursekit.parent}))

    def _is_library(self, folder: Path) -> bool:
        """Whether a folder on the import path is safe to show: others keep work in these."""
        shared = _resolved([Path.home(), tempfile.gettempdir()])
        return not (
            any(folder.is_relative_to(path) for path in self.private)
            or any(path.is_relative_to(folder) for path in shared)
        )

    def _public(self, path: Path) -> Iterator[Path]:
        if path in self.private or not path.exists():
            return
        if not any(str(secret).startswith(f"{path}/") for secret in self.private):
            yield path
            return
        for entry in path.iterdir():
            if not entry.is_symlink():  # a rule would apply to its target
                yield from self._public(entry)
