"""Lets `multiprocessing` work in a student process, which may not create files in /dev/shm."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.context
import multiprocessing.heap
import multiprocessing.synchronize
from typing import Any

from grader.engine.privileges import LIBC

_NAMED: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []


def _unnamed(kind: int, value: int, most: int, *_: Any) -> Any:
    """A semaphore in anonymous memory, which forks share."""
    _pages.append(mmap.mmap(-1, mmap.PAGESIZE))
    address = ctypes.addressof(ctypes.c_char.from_buffer(_pages[-1]))
    LIBC.sem_init(ctypes.c_void_p(address), 1, value)
    return _NAMED._rebuild(address, kind, most, None)


def enable_multiprocessing() -> None:
    """From now on, in this process and its forks."""
    vars(_multiprocessing)["SemLock"] = _unnamed
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # From Python 3.14 the default needs a socket. A student may still call `set_start_method`.
    vars(multiprocessing.context._default_context)["_default_context"] = (
        multiprocessing.context.ForkContext()
    )
