"""A session in an ordinary Jupyter kernel: it works on any system, and confines nothing."""

import inspect
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import KernelManager
from nbformat import from_dict

from grader.engine import given, testcell
from grader.engine.launch import REPEATABLE
from grader.engine.limits import MB, Limits
from grader.engine.outputs import Outputs, error_output
from grader.engine.scratch import write_files
from grader.engine.session import OUT_OF_TIME, Lost, Session
from grader.engine.steps import Outcome, Output, Step
from grader.errors import UserError

REPORT = "text/vnd.perceptron-kit.report"
OUTPUT_TYPES = ("stream", "display_data", "execute_result", "error")
PREPARE = """
__import__("random").seed(0)
get_ipython().ask_exit = __import__("sys").exit  # `exit()` ends the cell, not the kernel
__import__("numpy").random.seed(0)
"""
PATIENCE = 2  # this clock is the wall's, so a busy machine gets twice the time
GRACE = 3.0


class KernelSession(Session):
    """`kernel` names an installed kernel; None is the Python that runs the kit."""

    def __init__(self, limits: Limits, kernel: str | None, python: bool, files: dict[str, bytes]):
        super().__init__(limits)
        self.kernel, self.python, self.files = kernel, python, files
        self._spent = 0.0

    def start(self) -> None:
        """Start a kernel in a fresh folder."""
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        write_files(Path(self.folder.name), self.files)
        specs = KernelSpecManager() if self.kernel else KernelSpecManager(kernel_dirs=[])
        self.manager = KernelManager(
            kernel_name=self.kernel or NATIVE_KERNEL_NAME, kernel_spec_manager=specs
        )
        try:
            self.manager.start_kernel(
                cwd=self.folder.name,
                env=os.environ | REPEATABLE,
                extra_arguments=["--HistoryManager.enabled=False"] if self.python else [],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except NoSuchKernel as error:
            raise UserError(f"The kernel {self.kernel} is not installed: install it.") from error
        self.client = self.manager.client()
        self.client.start_channels(hb=False)
        self.client.wait_for_ready(timeout=300)
        if self.python:
            self.client.execute(PREPARE, silent=True, stop_on_error=False)

    def stop(self) -> None:
        """Kill the kernel."""
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
        self.folder.cleanup()

    def spent(self) -> float:
        """The seconds that the notebook has used."""
        return self._spent

    def execute(self, step: Step, seconds: float) -> tuple[Any, Any]:
        """Run a cell in the kernel."""
        wrapped = step.is_test and self.python
        source = self._wrap(step) if wrapped else step.source
        began = time.monotonic()
        try:
            request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
            outputs, report = self._gather(request, began + PATIENCE * seconds)
        finally:
            self._spent += (time.monotonic() - began) / PATIENCE
        return outputs, _stock_report(outputs) if step.is_test and not wrapped else report

    def keep(self, step: Step, outputs: Any) -> list[Output]:
        """A judge cell keeps its result, and loses the prints that would show hidden inputs."""
        if step.judged:
            return [output for output in outputs if output["output_type"] != "stream"]
        return super().keep(step, outputs)

    def _wrap(self, step: Step) -> str:
        """One line that runs the test as the confined engine does, and displays the report."""
        run = f"run_test({given.code_of_test(step)!r}, get_ipython().user_ns, {self.given!r})"
        show = f"display({{{REPORT!r}: __import__('json').dumps({run})}}, raw=True)"
        program = f"{inspect.getsource(testcell)}\n{show}"
        return f"__import__('builtins').exec({program!r}, {{}})"

    def _gather(self, request: str, deadline: float) -> tuple[list[Output], Any]:
        outputs, report = Outputs(self.limits.output_mb * MB), None
        self.overran = False
        while True:
            self._check(deadline)
            with suppress(Empty):
                message = self.client.get_iopub_msg(timeout=0.2)
                kind, content = message["msg_type"], message["content"]
                if message["parent_header"].get("msg_id") != request:
                    continue
                if content.get("execution_state") == "idle":
                    return outputs.take(), report
                if REPORT in content.get("data", {}):
                    report = json.loads(content["data"][REPORT])
                elif kind == "clear_output":
                    outputs.clear()
                elif kind in OUTPUT_TYPES:
                    content.pop("transient", None)
                    outputs.add({"output_type": kind, **content})

    def _check(self, deadline: float) -> None:
        if not self.manager.is_alive():
            raise Lost(OUT_OF_TIME if self.overran else "ended its process")
        if self.overran and time.monotonic() > deadline + GRACE:
            raise Lost(OUT_OF_TIME)
        if not self.overran and time.monotonic() > deadline:
            self.overran = True
            self.manager.interrupt_kernel()


def _stock_report(outputs: list[Output]) -> dict[str, Any]:
    """Another language's test is read from its outputs, by nbgrader's rule."""
    from nbgrader.utils import get_partial_grade  # slow to import, and seldom needed

    for output in outputs:
        if output.get("name") == "stderr":
            return {"error": error_output("AssertionError", "The test wrote to stderr.")}
        if output["output_type"] == "execute_result" and output["data"].get("text/plain"):
            return {"number": float(get_partial_grade(from_dict(output), sys.float_info.max))}
    return {"number": None}


def grade_in_kernel(session: KernelSession, steps: list[Step]) -> dict[int, Outcome]:
    """Each step's outcome by its index."""
    try:
        return {step.index: session.run(step) for step in steps}
    finally:
        session.close()
