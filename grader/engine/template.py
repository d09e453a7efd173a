"""The warm template: a fresh interpreter that imports the libraries once, and then only forks.

Its first fork is the judge, and every later one a student process. Notebooks go from the grader
to the judge and never through here, so a student process inherits no test and nobody's work.
The template outlives a killed grader just long enough to clear up.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from grader.engine import judge, privileges
from grader.engine.cage import Cage
from grader.engine.limits import MB, Limits
from grader.engine.readable import SECRET_PACKAGES
from grader.engine.scratch import Scratch, remove
from grader.engine.semaphores import enable_multiprocessing
from grader.engine.shell import create_shell, seed_generators
from grader.engine.student import Student

WARM = ["numpy.random", "sympy", "coursekit.check"]
ORPHAN_CHECK = 0.2  # seconds


class Template:
    """Serves the judge's requests to fork a student process and to kill it."""

    def __init__(self, root: Path, settings: dict[str, Any]) -> None:
        self.root, self.settings, self.limits = root, settings, Limits(**settings["limits"])
        root.chmod(0o711)
        (folder := root / "scratch").mkdir(0o700)
        self.scratch = Scratch(folder, privileges.give_away(folder))
        self.cage = Cage(self.limits, self.scratch, settings["private"], settings["abi"])
        self.shell = create_shell(
            root / "ipython", min(self.limits.output_mb, self.limits.message_mb / 2) * MB
        )
        self.groups: list[int] = []  # the judge's, and the student's if there is one
        _preload(WARM)
        self.shell.warm_up()
        gc.freeze()
        gc.enable()

    def serve(self) -> None:
        """Run until the judge or the grader is gone."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._fork(lambda: self._be_judge(theirs))
        theirs.close()
        os.close(self.settings["grader"])
        _forget_the_kit()
        while os.getppid() == self.settings["parent"]:
            if not select.select([ours], [], [], ORPHAN_CHECK)[0]:
                continue
            request, descriptors, *_ = socket.recv_fds(ours, 65536, 1)
            match request.decode().split():
                case ["fork", *modules]:
                    _preload(modules)
                    self._fork(lambda wire=descriptors[0]: self._be_student(wire))  # type: ignore[misc]
                    os.close(descriptors[0])
                    ours.send(b"%d" % self.groups[-1])
                case ["kill"]:
                    self.kill_last()
                    ours.send(b"gone")
                case _:
                    return

    def kill_last(self) -> None:
        """Kill the newest process group, and wait for all of it."""
        group = self.groups[-1]
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError):
                kill(group, signal.SIGKILL)
        for target in (group, -group):
            with suppress(ChildProcessError):
                while True:
                    os.waitpid(target, 0)
        self.groups.pop()

    def _fork(self, life: Callable[[], None]) -> None:
        gc.freeze()  # or the child's first collection would copy every page
        if pid := os.fork():
            self.groups.append(pid)
            return
        try:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.setsid()
            life()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(0)

    def _be_judge(self, template: socket.socket) -> None:
        privileges.prctl(privileges.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        grader = Connection(self.settings["grader"])
        judge.Judge(self.limits, self.shell, template, self.scratch).serve(grader)

    def _be_student(self, wire: int) -> None:
        connection = Connection(wire)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.chdir(self.scratch.work)
        try:
            self.cage.enter()
        except Exception as error:
            connection.send_bytes(repr(error).encode())
            return
        os.closerange(3, wire)
        os.closerange(wire + 1, 2**16)
        os.set_inheritable(wire, False)
        home = tempfile.tempdir = str(self.scratch.home)
        os.environ.update(HOME=home, TMPDIR=home, MPLCONFIGDIR=home, XDG_CACHE_HOME=home)
        sys.path.insert(0, "")
        sys.argv = [""]
        for name in SECRET_PACKAGES:  # the notebook's folder may have a module of the same name
            del sys.modules[name]
        enable_multiprocessing()
        seed_generators()
        self.shell.capture()
        connection.send_bytes(b"confined")
        Student(connection, int(self.limits.message_mb * MB), self.shell).serve([])


def _preload(modules: list[str]) -> None:
    for name in modules:
        if name not in sys.modules:
            with suppress(Exception):  # the cell that imports it will say what is wrong
                import_module(name)


def _forget_the_kit() -> None:
    """From here on, nothing that the template imports can bring in the reference."""
    for name in [name for name in sys.modules if name.startswith("grader.")]:
        del sys.modules[name]
    forgotten: Any = dict.fromkeys(SECRET_PACKAGES)
    sys.modules.update(forgotten)


def main() -> None:
    """Serve one grader, and leave nothing behind."""
    privileges.prctl(privileges.SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    root, template = Path(tempfile.mkdtemp(prefix="perceptron-kit-")).resolve(), None
    try:
        template = Template(root, json.loads(sys.argv[1]))
        template.serve()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        while template and template.groups:
            template.kill_last()
        remove(root)
    os._exit(0)
