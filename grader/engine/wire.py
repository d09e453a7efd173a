"""Requests between the judge and the student process. Either end may ask while it is asked.

A request is `["ask", operation, arguments]`. Its reply is `["return", changes, [value]]` or
`["raise", changes, [class name, arguments]]`, where `changes` are the arguments that it mutated.
"""

import builtins
import json
import threading
from collections.abc import Callable, Mapping, MutableMapping
from contextlib import suppress
from multiprocessing.connection import Connection
from operator import is_
from typing import Any

import numpy as np

from grader.engine.plain import Decoder, Encoder


class Broken(BaseException):
    """The other end is gone, or sent something that is not a message."""


class Peer:
    """One end of the wire. Subclasses say what it does, and what stands in for other objects."""

    def __init__(self, connection: Connection, most_bytes: int) -> None:
        self.connection, self.most_bytes = connection, most_bytes
        self._turn = threading.RLock()

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        """Do what the other end asks."""
        raise NotImplementedError

    def export(self, value: Any) -> list[Any]:
        """Encode a reference to something that is not plain data."""
        raise NotImplementedError

    def resolve(self, reference: list[Any]) -> Any:
        """Decode a reference."""
        raise NotImplementedError

    def send(self, message: bytes) -> None:
        """Send one message."""
        try:
            self.connection.send_bytes(message)
        except OSError as error:
            raise Broken("ended its process") from error

    def receive(self) -> bytes:
        """Wait for one message."""
        try:
            return self.connection.recv_bytes(self.most_bytes)
        except (OSError, EOFError) as error:
            raise Broken("ended its process") from error

    def ask(self, operation: str, *arguments: Any) -> Any:
        """Have the other end do something, and return or raise as it did."""
        encoder = Encoder(self.export)
        request = self._pack("ask", operation, encoder.each(arguments))
        with self._turn:
            self.send(request)
            returned, value = self.serve(encoder.containers)
        if returned:
            return value
        raise value

    def serve(self, sent: list[Any]) -> tuple[bool, Any]:
        """Answer requests until the reply comes to ours, which held the containers `sent`."""
        while True:
            try:
                match json.loads(self.receive()):
                    case ["ask", str(operation), list(items)]:
                        decoder = Decoder(self.resolve)
                        arguments = decoder.each(items)
                    case ["return" | "raise" as verb, list(changes), list(items)]:
                        decoder = Decoder(self.resolve, sent)
                        for number, contents in changes:
                            _refill(sent[number], decoder.contents(contents))
                        values = decoder.each(items)
                        return verb == "return", values[0] if verb == "return" else _error(*values)
                    case _:
                        raise ValueError("not a message")
            except Exception as error:
                raise Broken("sent a value that the judge cannot take") from error
            self.send(self._answer(operation, arguments, decoder.containers))

    def _answer(self, operation: str, arguments: list[Any], containers: list[Any]) -> bytes:
        watched = containers if operation == "call" else []
        before = [_snapshot(container) for container in watched]
        try:
            verb, values = "return", [self.perform(operation, arguments)]
        except Broken:
            raise
        except BaseException as error:
            verb, values = "raise", _summary(error)
        try:
            encoder = Encoder(self.export, containers)
            changes = [
                [number, encoder.contents(container)]
                for number, container in enumerate(watched)
                if not _unchanged(before[number], _snapshot(container))
            ]
            return self._pack(verb, changes, encoder.each(values))
        except Exception as error:
            return self._pack("raise", [], ["ValueError", ["list", [str(error)[:200]]]])

    def _pack(self, *message: Any) -> bytes:
        packed = json.dumps(message, separators=(",", ":"), check_circular=False).encode()
        if len(packed) > self.most_bytes:
            raise ValueError(f"the value is larger than {self.most_bytes} bytes")
        return packed


def _snapshot(container: Any) -> bytes | list[Any]:
    if isinstance(container, np.ndarray):
        return container.tobytes()
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, bytes):
        return before == after
    return len(before) == len(after) and all(map(is_, before, after))


def _refill(container: Any, contents: Any) -> None:
    """Give `container` the contents that its copy has at the other end."""
    if isinstance(container, list):
        container[:] = contents
    elif isinstance(container, set):
        container.clear()
        container.update(contents)
    elif isinstance(container, MutableMapping) and isinstance(contents, Mapping):
        container.clear()
        for key, value in contents.items():
            container[key] = value
    elif isinstance(container, np.ndarray) and container.flags.writeable:
        container[...] = np.reshape(contents, container.shape)


def _summary(error: BaseException) -> list[Any]:
    """The nearest built-in class of `error`, and the arguments that say the same."""
    base = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    with suppress(Exception):
        return [base.__name__, list(error.args) if type(error) is KeyError else [str(error)[:2000]]]
    return [base.__name__, []]


def _error(name: str, arguments: list[Any]) -> Exception:
    """An exception that cannot end the asker's process, or silently end one of its loops."""
    kind: Callable[..., Any] = getattr(builtins, name, None)  # type: ignore[assignment]
    if isinstance(kind, type) and issubclass(kind, Exception) and not name.startswith("Stop"):
        for base in kind.__mro__:
            with suppress(TypeError):  # UnicodeDecodeError, for one, wants more than a message
                return base(*arguments[:2])
    return RuntimeError(": ".join(map(str, [name[:100], *arguments[:1]])))
