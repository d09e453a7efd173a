"""A notebook's interpreter, which outlives its processes: a lost one is restored by replay."""

import math
from abc import ABC, abstractmethod
from typing import Any

from grader.engine.given import definitions
from grader.engine.limits import MB, Limits
from grader.engine.outputs import error_output, sanitize, size_of, storable
from grader.engine.steps import Outcome, Output, Step

OUT_OF_TIME = "ran out of time"
CHECK_FAILED = "the automatic check could not finish on this answer"
RETRY_SHARE = 0.1  # of its limit, for code that has run out of time before
TELLING_ERRORS = {  # these may be the doing of the limits or the installation, not the student
    "MemoryError": "ran out of memory",
    "PermissionError": "was refused access to something",
    "ModuleNotFoundError": "imports a module that is not available",
}


class Lost(Exception):
    """The process is gone. The message completes the sentence "The cell ..."."""


class Session(ABC):
    """Runs steps in order, in a process that subclasses provide."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.given: list[str] = []  # functions that the instructor's cells have defined
        self.alive = False
        self.overran = False  # whether the last request had to be interrupted
        self._history: list[tuple[Step, float]] = []
        self._room = limits.output_mb * MB

    @abstractmethod
    def start(self) -> None:
        """Start a process in a fresh folder."""

    @abstractmethod
    def stop(self) -> None:
        """End the process, and all that it started."""

    @abstractmethod
    def execute(self, step: Step, seconds: float) -> tuple[Any, Any]:
        """The step's outputs and, of a test, what `run_test` reported. Raises Lost."""

    @abstractmethod
    def spent(self) -> float:
        """The seconds that the notebook has used."""

    def seconds_left(self) -> float:
        """The time that the notebook still has. Raises Lost when there is none."""
        if (left := self.limits.notebook_seconds - self.spent()) <= 0:
            raise Lost("was not run, because the notebook ran out of time")
        return left

    def close(self) -> None:
        """End the process, if there is one."""
        if self.alive:
            self.alive = False
            self.stop()

    def restore(self) -> None:
        """Have a process in which every step that survived has run."""
        while not self.alive:
            self.seconds_left()
            self.start()
            self.alive = True
            for step, seconds in list(self._history):
                try:
                    self.execute(step, min(seconds, self.seconds_left()))
                except Lost:
                    self._history.remove((step, seconds))
                    self.close()
                    break

    def run(self, step: Step) -> Outcome:
        """Run a step. If it takes the process with it, only its own work is lost."""
        if step.given:
            self.given += definitions(step.source)
        seconds = self.limits.cell_seconds
        try:
            self.restore()
            outputs, report = self.execute(step, min(seconds, self.seconds_left()))
        except Lost as lost:
            self.close()
            return failure(step, str(lost))
        self._history.append((step, seconds * RETRY_SHARE if self.overran else seconds))
        outputs = self.keep(step, outputs)
        return failure(step, OUT_OF_TIME, outputs) if self.overran else score(step, outputs, report)

    def keep(self, step: Step, outputs: Any) -> list[Output]:
        """What the notebook has room for, of outputs that the student's process reported."""
        kept = sanitize(outputs, self._room)
        self._room -= sum(map(size_of, kept))
        return kept


def failure(step: Step, reason: str, outputs: list[Output] | None = None) -> Outcome:
    """The outcome of a step that did not end by itself."""
    kind = "CellTimeoutError" if OUT_OF_TIME in reason else "CellLostError"
    outputs = [*_without_frames(step, outputs or []), error_output(kind, f"The cell {reason}.")]
    return Outcome(storable(outputs), 0.0, [f"cell {step.name} {reason}"])


def score(step: Step, outputs: list[Output], report: Any) -> Outcome:
    """The outcome of a step that ended. Points need the report that the test ran to its end."""
    outputs, points = _without_frames(step, outputs), 0.0
    failed = any(output["output_type"] == "error" for output in outputs)
    match report:
        case {"error": error}:
            outputs += sanitize([error], 0)
        case {"number": None} if not failed:
            points = step.points or 0.0
        case {"number": float(number)} if not failed:
            points = max(0.0, min(number, step.points or 0.0)) if math.isfinite(number) else 0.0
            shown = {"data": {"text/plain": repr(points)}, "metadata": {}, "execution_count": None}
            outputs.append({"output_type": "execute_result", **shown})
    errors = sorted({output.get("ename", "") for output in outputs} & TELLING_ERRORS.keys())
    problems = [f"cell {step.name} {TELLING_ERRORS[name]}" for name in errors]
    crashed = step.judged and isinstance(report, dict) and report.get("in_check")
    return Outcome(storable(outputs), points, problems, CHECK_FAILED if crashed else None)


def _without_frames(step: Step, outputs: list[Output]) -> list[Output]:
    """A magic can run part of a test as a cell, whose traceback would quote it."""
    return [
        error_output(out["ename"], out["evalue"]) if step.is_test and "ename" in out else out
        for out in outputs
    ]
