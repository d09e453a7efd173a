"""The judge's hold on a notebook's confined processes."""

import json
import socket
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from grader.engine.given import code_of_test
from grader.engine.limits import MB, Limits
from grader.engine.proxies import KINDS, Remote
from grader.engine.scratch import Scratch
from grader.engine.session import OUT_OF_TIME, RETRY_SHARE, Lost, Session
from grader.engine.steps import Step
from grader.engine.watch import Watch
from grader.engine.wire import Broken, Peer

STRIKES = 4  # calls of one judge cell that may hang or crash before the rest fail unasked


class Line(Peer):
    """The judge's end of the wire to one process. It does nothing on request but call back."""

    def __init__(self, connection: Connection, watch: Watch, call: Callable[..., Any]) -> None:
        super().__init__(connection, int(watch.limits.message_mb * MB))
        self.watch, self.call = watch, call
        self.callbacks: list[Callable[..., Any]] = []

    def send(self, message: bytes) -> None:
        """Send, on the student's time."""
        with self.watch.waiting():
            super().send(message)

    def receive(self) -> bytes:
        """Receive, on the student's time."""
        with self.watch.waiting():
            return super().receive()

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        """Call a function that the current judge cell has passed in."""
        handle, positional, options = arguments
        return self.callbacks[handle](*positional, **dict(options))

    def export(self, value: Any) -> list[Any]:
        """Refer to a student's own object, or to a callback."""
        if isinstance(value, Remote):
            if value._owner not in (None, self):
                raise ChildProcessError(f"{value!r} was lost with its process")
            return value._reference
        if not callable(value):
            raise TypeError(f"A judge cell can pass plain data and functions, not {type(value)}.")
        self.callbacks.append(value)
        return ["callback", len(self.callbacks) - 1]

    def resolve(self, reference: list[Any]) -> Remote:
        """Stand in for a student's object."""
        match reference:
            case [str(kind), int(handle), str(name), str(text)]:
                remote = KINDS[kind](self.call, ["object", handle], name[:200], text[:200])
                remote._owner = self
                return remote
        raise ValueError("not a value")


class ConfinedSession(Session):
    """A session in forks of the template, which answers on `template`."""

    def __init__(
        self, limits: Limits, template: socket.socket, scratch: Scratch, files: dict[str, bytes]
    ) -> None:
        super().__init__(limits)
        self.template, self.scratch, self.files = template, scratch, files
        self.preload: list[str] = []  # modules for the template to import before it forks
        self.mishaps: list[str] = []  # what went wrong in the calls of this judge cell
        self.calls = 0
        self._spent = self._cell_began = 0.0

    def start(self) -> None:
        """Have the template fork a confined process."""
        self.scratch.fill(self.files)
        ours, theirs = socket.socketpair()
        with theirs:
            request = " ".join(["fork", *self.preload]).encode()
            socket.send_fds(self.template, [request], [theirs.fileno()])
        connection = Connection(ours.detach())
        pid = int(self.template.recv(32))
        if (greeting := connection.recv_bytes()) != b"confined":
            raise SystemExit(f"The student process could not be confined: {greeting.decode()}")
        self.line = Line(connection, Watch(pid, self.limits, self.scratch), self.call)

    def stop(self) -> None:
        """Have the template kill the processes, and wait until they are gone."""
        self.line.watch.stop()
        self._spent += self.line.watch.spent
        self.template.send(b"kill")
        self.template.recv(32)
        self.line.connection.close()
        self.scratch.empty()

    def restore(self) -> None:
        """A process that was killed between requests is no fault of the next one."""
        if self.alive and self.line.watch.verdict:
            self.close()
        super().restore()

    def spent(self) -> float:
        """The seconds that the notebook has used."""
        return self._spent + (self.line.watch.spent if self.alive else 0)

    def execute(self, step: Step, seconds: float) -> tuple[Any, Any]:
        """Run a cell in the student process."""
        request = (
            ("test", code_of_test(step), self.given) if step.is_test else ("cell", step.source)
        )
        try:
            outputs, report = json.loads(self._request(seconds, *request))
        except Lost:
            raise
        except Exception as error:
            raise Lost(OUT_OF_TIME if self.overran else "broke its interpreter") from error
        return outputs, report

    def begin_judging(self) -> None:
        """Give the calls of a new judge cell their time."""
        self.mishaps, self._cell_began = [], self.spent()

    def end_judging(self) -> None:
        """Take back the functions that the cell passed in, which may be the reference."""
        if self.alive:
            self.line.callbacks.clear()

    def call(self, operation: str, *arguments: Any) -> Any:
        """Make a request for a judge cell. Raises TimeoutError, or ChildProcessError."""
        self.calls += 1
        if self.alive and self.line.watch.is_timing():  # a callback is calling the student
            return self.line.ask(operation, *arguments)
        if len(self.mishaps) < STRIKES:
            try:
                return self._timed_call(operation, *arguments)
            except Lost as lost:
                self.mishaps.append(str(lost))
        kind = TimeoutError if OUT_OF_TIME in self.mishaps[-1] else ChildProcessError
        raise kind(f"Your code {self.mishaps[-1]}.")

    def _timed_call(self, operation: str, *arguments: Any) -> Any:
        before = self.spent()
        self.restore()
        self._cell_began += self.spent() - before  # a replay is not the cell's doing
        seconds = min(
            self.limits.call_seconds * (RETRY_SHARE if OUT_OF_TIME in self.mishaps else 1),
            self.limits.cell_seconds - (self.spent() - self._cell_began),
            self.seconds_left(),
        )
        if seconds <= 0:
            raise Lost(OUT_OF_TIME)
        try:
            return self._request(seconds, operation, *arguments)
        finally:
            if self.overran and self.alive:
                raise Lost(OUT_OF_TIME)

    def _request(self, seconds: float, operation: str, *arguments: Any) -> Any:
        watch, broken = self.line.watch, None
        watch.begin(seconds)
        try:
            return self.line.ask(operation, *arguments)
        except Broken as error:
            broken = str(error)
        finally:
            self.overran = watch.end()
            if reason := watch.verdict or broken:
                self.close()
                raise Lost(OUT_OF_TIME if self.overran else reason)
