"""Stop endless loops by counting lines of code, which no machine's speed or load can change."""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from logging import CRITICAL, disable, root
from types import FrameType
from typing import Any
from warnings import catch_warnings

COUNTED_MODULES = ("__main__", "collections")  # the notebook, and the loops inside Counter
SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, in which 3.11 reports no line


class OverBudget(BaseException):
    """The student's code did more work than it was allowed. `except Exception` does not stop it."""


class Budget:
    """Within `with`, raises OverBudget once the student's code has run `limit` lines."""

    def __init__(self, function: Callable[..., Any], limit: int) -> None:
        self.namespace = getattr(function, "__globals__", None)
        self.limit = limit
        self.used = 0

    def __enter__(self) -> "Budget":
        self.previous, self.active = sys.gettrace(), True
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *exception: object) -> None:
        self.active = False
        sys.settrace(self.previous)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Count nothing in the functions that are called within `with`."""
        sys.settrace(None)
        try:
            yield
        finally:
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        names = frame.f_globals
        counted = names is self.namespace or names.get("__name__") in COUNTED_MODULES
        if counted and SPIN in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        return self._on_line if counted else None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.used += 1
        if self.used > self.limit:
            raise OverBudget(_Rearm(self, frame))
        return self._on_line


class _Rearm:
    """Python stops tracing when a tracer raises. This resumes it if a bare `except:` carries on."""

    def __init__(self, budget: Budget, frame: FrameType) -> None:
        self.budget, self.frame = budget, frame

    def __del__(self) -> None:
        if self.budget.active:
            self.frame.f_trace = self.budget._on_line
            sys.settrace(self.budget._on_call)


@contextmanager
def quietly() -> Iterator[StringIO]:
    """Collect prints and drop warnings and logs: nbgrader gives 0 to a cell that uses stderr."""
    level = root.manager.disable
    disable(CRITICAL)
    try:
        printed = StringIO()
        with redirect_stdout(printed), redirect_stderr(printed), catch_warnings(action="ignore"):
            yield printed
    finally:
        disable(level)
