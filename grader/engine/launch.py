"""The grader's hold on a template and its judge."""

import json
import os
import site
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from multiprocessing import Pipe
from pathlib import Path

from grader.engine.limits import Limits
from grader.engine.steps import Outcome, Step
from grader.errors import UserError

PASSED_ON = "HOME LD_LIBRARY_PATH MPLCONFIGDIR PYTHONHOME TMPDIR TZ XDG_CACHE_HOME".split()
REPEATABLE = {
    "PYTHONHASHSEED": "0",
    "JOBLIB_MULTIPROCESSING": "0",
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")},
}
START = "import gc; gc.disable(); from grader.engine.template import main; main()"


class Launch:
    """A template, which starts now and warms up while the grader does other work."""

    def __init__(self, limits: Limits, private: list[str], abi: int) -> None:
        self.settings = {"limits": asdict(limits), "private": private, "abi": abi}
        self._start()

    def _start(self) -> None:
        self.judge, theirs = Pipe()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        settings = self.settings | {"grader": theirs.fileno(), "parent": os.getpid()}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", START, json.dumps(settings)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.log,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=_environment(),
                start_new_session=True,
            )

    def close(self) -> str:
        """End it, wait until it has cleared up, and return its last complaint."""
        self.judge.close()
        self.process.terminate()
        self.process.wait()
        with self.log:
            self.log.seek(0)
            return self.log.read().decode(errors="replace").strip().rpartition("\n")[2]

    def grade(self, steps: list[Step], files: dict[str, bytes]) -> dict[int, Outcome]:
        """Each step's outcome by its index. A cell that the judge does not survive fails alone."""
        running = None
        try:
            with suppress(EOFError, ConnectionError):
                self.judge.send((steps, files))
                while not isinstance(message := self.judge.recv(), dict):
                    running = message
                return message
        except BaseException:  # interrupted: the judge is in the middle of this notebook
            self.process.terminate()
            raise
        complaint = self.close()
        self._start()
        if running is None:
            raise UserError(f"The grading engine stopped ({complaint or 'it was killed'}).")
        from grader.engine.session import CHECK_FAILED, failure

        (fatal,) = [step for step in steps if step.index == running]
        outcomes = self.grade([step for step in steps if step is not fatal], files)
        outcomes[running] = failure(fatal, "was more than the judge could compute")
        for step in steps:  # the fault may be ours, and any test from here on may have felt it
            if step.index >= running and outcomes[step.index].score < (step.points or 0):
                outcomes[step.index].review = CHECK_FAILED
        return outcomes


def _environment() -> dict[str, str]:
    """What Python needs to find its packages, and nothing else of the grader's."""
    search = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **REPEATABLE,
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, search)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONNOUSERSITE": "" if site.ENABLE_USER_SITE else "1",
        "LANG": "C.UTF-8",
        "USER": "student",
    }
