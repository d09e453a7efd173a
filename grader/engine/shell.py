"""An IPython shell that gathers a cell's outputs as a Jupyter kernel would show them."""

import builtins
import getpass
import io
import os
import random
import subprocess
import sys
import traceback
from base64 import b64encode
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.engine.outputs import Outputs, storable
from grader.engine.steps import Output
from grader.engine.testcell import describe, run_test

MACHINERY = ("IPython.", "grader.", "importlib.")
FRONT_END_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more")


class Stream(io.TextIOBase):
    """stdout or stderr."""

    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name, self.outputs = name, outputs

    def write(self, text: str) -> int:
        """Add `text` to the cell's outputs."""
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.outputs.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        """It is."""
        return True

    def fileno(self) -> int:
        """The descriptor, for child processes. What they write there is dropped."""
        return 1 if self.name == "stdout" else 2


class Publisher(DisplayPublisher):
    """Receives `display(...)`."""

    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        """Add a rich output."""
        if not options.get("update"):
            self.shell.show("display_data", data, metadata)

    def clear_output(self, wait: bool = False) -> None:
        """Forget the cell's outputs so far."""
        self.shell.outputs.clear()


class LastValue(DisplayHook):
    """Receives the value of a cell's last expression."""

    shell: Any

    def write_output_prompt(self) -> None:
        """A notebook has no prompt."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        """Add the value's output."""
        self.shell.show("execute_result", format_dict, md_dict)

    def finish_displayhook(self) -> None:
        """A notebook has no separator."""
        self._is_active = False


class Shell(InteractiveShell):
    """The shell of the student process, and of the judge."""

    outputs: Outputs
    display_formatter: Any

    def run(self, source: str) -> list[Output]:
        """Run an ordinary cell."""
        self.outputs.clear()
        self.run_cell(source, store_history=True)
        return storable(self.outputs.take())

    def test(self, code: str, given: list[str]) -> tuple[list[Output], dict[str, Any]]:
        """Run a test cell."""
        self.outputs.clear()
        with self.builtin_trap:
            report = run_test(code, self.user_ns, given)
            self.events.trigger("post_execute")  # shows its figures
        return storable(self.outputs.take()), report

    def warm_up(self) -> None:
        """Do the imports and fill the caches that every notebook's first cells would."""
        self.run_cell("(lambda x: x + x / 2)(__import__('sympy').Symbol('x'));")
        self.display_formatter.format([1.0])
        self.outputs.clear()

    def capture(self) -> None:
        """Take over this process's standard streams."""
        sys.stdout, sys.stderr = Stream("stdout", self.outputs), Stream("stderr", self.outputs)
        builtins.input = getpass.getpass = _no_input

    def show(self, kind: str, data: dict[str, Any], metadata: Any) -> None:
        """Add a rich output."""
        data = {k: b64encode(v).decode() if isinstance(v, bytes) else v for k, v in data.items()}
        self.outputs.add({"output_type": kind, "data": data, "metadata": metadata or {}})

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Add a plain traceback: IPython's own takes longer than the rest of a notebook."""
        error: Any = (exc_tuple or sys.exc_info())[1]
        frames = [
            (frame, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if not str(frame.f_globals.get("__name__")).startswith(MACHINERY)
        ]
        self.outputs.add(describe(error, frames))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        """Add the error, with the line that it points to."""
        error: Any = sys.exception()
        lines = [line.rstrip() for line in traceback.format_exception_only(error)]
        self.outputs.add(describe(error, []) | {"traceback": lines})

    def system(self, cmd: str) -> None:
        """Run a `!` command on a pipe: a confined process cannot open a terminal."""
        command = self.var_expand(cmd, depth=1)
        pipes: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
        with subprocess.Popen(["bash", "-c", command], **pipes) as process:
            while process.stdout and (text := process.stdout.read(65536)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> NoReturn:
        """`exit()` ends the cell, not the notebook."""
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to serve."""


def _no_input(*_: Any, **__: Any) -> NoReturn:
    raise StdinNotImplementedError(
        "raw_input was called, but this frontend does not support input requests."
    )


def seed_generators() -> None:
    """Have unseeded code do the same on every run."""
    random.seed(0)
    np.random.seed(0)


def create_shell(profile: Path, room: float) -> Shell:
    """The one shell of this process and its forks, with inline plots."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config,
        ipython_dir=str(profile),
        display_pub_class=Publisher,
        displayhook_class=LastValue,
    )
    shell.outputs = Outputs(room)
    shell.display_formatter.active_types = shell.display_formatter.format_types
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    for name in FRONT_END_MAGICS:
        shell.register_magic_function(lambda line: None, "line", name)
    return shell
