"""The judge: it steps the student process through a notebook, and runs the `judge` cells itself.

It is a process of its own, so that the grader can replace it if a student's value hangs it,
and it lives from notebook to notebook, so that reference answers are computed once.
"""

import ast
import builtins
import os
import signal
import socket
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from grader.engine import given
from grader.engine.cage import limit_memory
from grader.engine.confined import ConfinedSession
from grader.engine.limits import Limits
from grader.engine.proxies import Remote, RemoteFunction, RemoteModule
from grader.engine.scratch import Scratch, remove, write_files
from grader.engine.session import score
from grader.engine.shell import Shell, seed_generators
from grader.engine.steps import Outcome, Step

ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sp": "sympy"}
FORK_SAFE = set("coursekit ipywidgets matplotlib numpy pandas scipy sklearn sympy".split())
LEAST_SECONDS = 20  # the judge's own work on a cell, whatever the student's limits
LEAST_MEMORY_MB = 1024


class FreeNames(dict[str, Any]):
    """The built-ins of judge cells. Any other name is imported as the notebook does, or fetched."""

    def __init__(self, session: ConfinedSession) -> None:
        super().__init__(vars(builtins))
        self.session = session
        self.imports: dict[str, str] = {}  # from the instructor's cells
        self.fetched: dict[str, Any] = {}  # good until the student's code runs again
        self._calls = 0

    def __missing__(self, name: str) -> Any:
        if name in self.imports:
            with suppress(ImportError):  # a module in the notebook's folder is the student's
                found: dict[str, Any] = {}
                exec(self.imports[name], found)
                return found[name]
        if self._calls != self.session.calls:
            self.fetched.clear()
        if name not in self.fetched:
            self.fetched[name] = self._fetch(name)
            self._calls = self.session.calls
        return self.fetched[name]

    def _fetch(self, name: str) -> Any:
        value = self.session.call("fetch", name)
        if isinstance(value, RemoteModule):  # the test's own name for it picks the judge's copy
            with suppress(ImportError):
                return import_module(ALIASES.get(name, name))
        if isinstance(value, RemoteFunction):
            value._reference, value._owner = ["global", name], None  # good after a restore too
        return value


class Judge:
    """Grades the notebooks that the grader sends, one after another."""

    def __init__(self, limits: Limits, shell: Shell, template: socket.socket, scratch: Scratch):
        self.limits, self.shell, self.template, self.scratch = limits, shell, template, scratch
        self.folder = scratch.root.with_name("judge")  # a copy of the files, out of reach
        self._fresh = dict(shell.user_ns)

    def serve(self, grader: Connection) -> None:
        """Answer each notebook with its outcomes, naming each step while it runs."""
        limit_memory(max(self.limits.memory_mb, LEAST_MEMORY_MB))
        self.shell.capture()
        with suppress(EOFError, ConnectionError):
            while True:
                self._grade(grader, *grader.recv())

    def _grade(self, grader: Connection, steps: list[Step], files: dict[str, bytes]) -> None:
        session = ConfinedSession(self.limits, self.template, self.scratch, files)
        session.preload = sorted({m for s in steps if s.given for m in _modules(s.source)})
        if any("matplotlib" in step.source for step in steps):  # often in a cell left unlocked
            session.preload.append("matplotlib.pyplot")
        free = self._reset(session, files if any(step.judged for step in steps) else {})
        session.restore()  # a failure to start is no step's fault
        outcomes = {}
        for step in steps:
            grader.send(step.index)
            # No handler is set: even inside a C function, the signal ends this process.
            signal.setitimer(signal.ITIMER_PROF, max(2 * self.limits.cell_seconds, LEAST_SECONDS))
            if step.judged:
                outcomes[step.index] = self._judge(step, session, free)
            else:
                outcomes[step.index] = session.run(step)
                self._note(step, free)
        signal.setitimer(signal.ITIMER_PROF, 0)
        grader.send(None)
        session.close()
        grader.send(outcomes)

    def _reset(self, session: ConfinedSession, files: dict[str, bytes]) -> FreeNames:
        remove(self.folder)
        self.folder.mkdir(0o700)
        write_files(self.folder, files)
        os.chdir(self.folder)
        seed_generators()
        free = FreeNames(session)
        self.shell.user_ns.clear()
        self.shell.user_ns.update(self._fresh, __builtins__=free)
        return free

    def _note(self, step: Step, free: FreeNames) -> None:
        """As in a kernel, a cell's variables replace those of earlier judge cells."""
        namespace = self.shell.user_ns
        if step.given:
            free.imports |= given.imports(step.source)
        for name in (namespace.keys() - self._fresh.keys()) & step.binds:
            value = namespace[name]
            if isinstance(value, Remote) or not (callable(value) or hasattr(value, "__spec__")):
                del namespace[name]

    def _judge(self, step: Step, session: ConfinedSession, free: FreeNames) -> Outcome:
        free.fetched.clear()
        session.begin_judging()
        outcome = score(step, *self.shell.test(given.code_of_test(step), []))
        session.end_judging()
        outcome.problems += [f"cell {step.name} {why}" for why in dict.fromkeys(session.mishaps)]
        return outcome


def _modules(source: str) -> list[str]:
    """The modules, of libraries that are safe to fork, that a cell may import."""
    modules = []
    for node in given.statements(source):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in modules if name.partition(".")[0] in FORK_SAFE and "._" not in name]
