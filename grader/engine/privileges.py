"""Process attributes that the standard library cannot set, and giving up root."""

import ctypes
import os
import struct
from contextlib import suppress
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
SET_PARENT_DEATH_SIGNAL, SET_SECUREBITS, SET_CHILD_SUBREAPER = 1, 28, 36
SET_NO_NEW_PRIVILEGES, AMBIENT, AMBIENT_RAISE = 38, 47, 2
NO_SETUID_FIXUP, CAP_DAC_OVERRIDE, CAPABILITY_VERSION = 4, 1, 0x20080522
SET_SECCOMP, FILTER_MODE = 22, 2
NOBODY = 65534


def prctl(*arguments: int) -> None:
    """prctl(2)."""
    _checked(LIBC.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:5])))


def load_filter(program: bytes) -> None:
    """Apply a compiled seccomp filter."""
    code = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(
        struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    )
    prctl(SET_SECCOMP, FILTER_MODE, ctypes.addressof(header))


def _checked(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def give_away(folder: Path) -> int | None:
    """As root, give `folder` to a user that no other grader has, if the system has one to spare."""
    for user in (2**30 + os.getpid(), NOBODY) if os.geteuid() == 0 else ():
        with suppress(OSError):
            os.chown(folder, user, user)
            return user
    return None


def drop_privileges(user: int | None, pass_file_modes: bool) -> None:
    """Become `user`, whom the limit on processes binds, and keep no capability.

    Under Landlock one is kept, to pass file modes: Python may be installed in root's home.
    """
    kept = 1 << CAP_DAC_OVERRIDE if user is not None and pass_file_modes else 0
    if kept:
        prctl(SET_SECUREBITS, NO_SETUID_FIXUP)
    if user is not None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    _checked(LIBC.capset(header, (ctypes.c_uint32 * 6)(kept, kept, kept)))
    if kept:
        prctl(AMBIENT, AMBIENT_RAISE, CAP_DAC_OVERRIDE)
    prctl(SET_NO_NEW_PRIVILEGES, 1)
