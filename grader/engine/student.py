"""The student process's end of the wire. The judge trusts nothing that happens here."""

import json
import os
import reprlib
import signal
import traceback
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from operator import attrgetter
from types import FrameType, ModuleType
from typing import Any

from grader.engine import wire
from grader.engine.shell import Shell

BRIEF = reprlib.Repr()
BRIEF.maxother = 200


class Student(wire.Peer):
    """Runs cells and calls functions when the judge asks."""

    def __init__(self, connection: Connection, most_bytes: int, shell: Shell) -> None:
        super().__init__(connection, most_bytes)
        self.shell = shell
        self._pid = os.getpid()
        self._objects: dict[int, Any] = {}

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        """Do what the judge asks."""
        signal.signal(signal.SIGINT, _interrupt)
        try:
            return getattr(self, f"_{operation}")(*arguments)
        finally:
            if os.getpid() != self._pid:  # the student's code forked, and this is the copy
                os._exit(0)

    def _cell(self, source: str) -> str:
        return json.dumps([self.shell.run(source), None])

    def _test(self, code: str, given: list[str]) -> str:
        return json.dumps(self.shell.test(code, given))

    def _fetch(self, name: str) -> Any:
        return self.shell.user_ns[name]

    def _call(self, function: Any, arguments: tuple[Any, ...], options: Any) -> Any:
        return function(*arguments, **dict(options))

    def _beside(self, module: str, helper: str, *arguments: Any) -> Any:
        return attrgetter(helper)(import_module(module))(*arguments)

    def _attribute(self, value: Any, name: str) -> Any:
        return getattr(value, name)

    def _items(self, value: Any) -> list[Any]:
        return list(value)

    def export(self, value: Any) -> list[Any]:
        """Keep `value` here, and describe it."""
        self._objects[id(value)] = value
        kind = "iterable" if isinstance(value, Iterable) else "object"
        kind = "module" if isinstance(value, ModuleType) else kind
        name = getattr(value, "__name__", "") if callable(value) else type(value).__name__
        return ["function" if callable(value) else kind, id(value), str(name), BRIEF.repr(value)]

    def resolve(self, reference: list[Any]) -> Any:
        """One of our own objects, or a function that calls the judge back."""
        kind, handle = reference
        if kind == "callback":
            return partial(self._call_back, handle)
        return self.shell.user_ns.get(handle) if kind == "global" else self._objects[handle]

    def _call_back(self, handle: int, /, *arguments: Any, **options: Any) -> Any:
        return self.ask("call", handle, arguments, tuple(options.items()))


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Interrupt the student's code, but never a message half sent."""
    for caller, _line in traceback.walk_stack(frame):
        if caller.f_code is Student.perform.__code__:
            raise KeyboardInterrupt
        if caller.f_globals is vars(wire):
            return
