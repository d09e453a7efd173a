"""Confinement: prepared once in the template, and entered by each student process."""

import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope

from grader.engine import privileges, syscalls
from grader.engine.limits import MB, Limits
from grader.engine.readable import SECRET_PACKAGES, Readable, package_folder
from grader.engine.scratch import Scratch

READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
SPECIAL = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.IOCTL_DEV
SCOPES_SIGNALS = 6  # the first Landlock ABI that does
OPEN_FILES = 256


class Cage:
    """With `abi` 0 there is no Landlock, and another user's file modes must do its work."""

    def __init__(self, limits: Limits, scratch: Scratch, private: list[str], abi: int) -> None:
        if not abi and scratch.owner is None:
            raise PermissionError("without Landlock, student code needs a user of its own")
        self.limits, self.scratch, self.abi = limits, scratch, abi
        self.own_user = scratch.owner not in (None, privileges.NOBODY)
        self.private = private + [str(package_folder(name)) for name in SECRET_PACKAGES]
        self.ruleset = _ruleset(Readable(private), scratch.root, abi) if abi else None
        self.allowlist = syscalls.allowlist(abi)

    def enter(self) -> None:
        """Confine this process and its children for good."""
        self._set_limits()
        privileges.drop_privileges(self.scratch.owner, pass_file_modes=bool(self.abi))
        privileges.prctl(privileges.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if self.ruleset is not None:
            landlock.restrict_self(self.ruleset, None)
        elif exposed := [path for path in self.private if os.access(path, os.X_OK)]:
            raise PermissionError(f"other users may enter {exposed[0]}")
        if self.abi < SCOPES_SIGNALS and not self.own_user:
            syscalls.signals_to_self().load()
        privileges.load_filter(self.allowlist)

    def _set_limits(self) -> None:
        """Hard stops for one process, behind the watch on all of them."""
        limit_memory(self.limits.memory_mb)
        with suppress(OSError):  # when the machine runs out, this process goes first
            Path("/proc/self/oom_score_adj").write_text("1000")
        others = 0 if self.own_user else 1024 + _threads_on_machine()  # the limit is per user
        _limit(resource.RLIMIT_NPROC, 2 * self.limits.processes + others)
        _limit(resource.RLIMIT_CPU, 2 * self.limits.notebook_seconds + 10)
        _limit(resource.RLIMIT_FSIZE, self.limits.scratch_mb * MB)
        _limit(resource.RLIMIT_NOFILE, OPEN_FILES)
        _limit(resource.RLIMIT_CORE, 0)


def limit_memory(megabytes: int) -> None:
    """Let this process grow by so much, and raise MemoryError past it."""
    _limit(resource.RLIMIT_DATA, psutil.Process().memory_info().data + megabytes * MB)


def _limit(kind: int, amount: float) -> None:
    hard = resource.getrlimit(kind)[1]
    amount = int(amount if hard == resource.RLIM_INFINITY else min(amount, hard))
    resource.setrlimit(kind, (amount, amount))


def _threads_on_machine() -> int:
    return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])


def _ruleset(readable: Readable, scratch: Path, abi: int) -> landlock.RulesetFd:
    version = landlock.ABIVersion(abi)
    handled = get_supported_fs(version)
    ruleset = landlock.create_ruleset(
        landlock.RulesetAttr(handled, 0, get_supported_scope(version))
    )
    rules = [(path, READ_FILE | AccessFs.READ_DIR * path.is_dir()) for path in readable.trees]
    rules += [(path, AccessFs.READ_DIR) for path in readable.listable]
    rules += [(Path(os.devnull), READ_FILE | AccessFs.WRITE_FILE), (scratch, handled & ~SPECIAL)]
    for path, access in rules:
        descriptor = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(access, descriptor))
        os.close(descriptor)
    return ruleset
