"""Grading on this machine's cores. Each worker has one job at a time, so a death has one victim."""

import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path

from grader.engine import Runner
from grader.errors import UserError
from grader.grading.assignment import Assignment
from grader.grading.files import Submission
from grader.grading.submission import NEEDS_REVIEW, Graded, grade_submission

ATTEMPTS = 3

Job = tuple[str, Submission]  # a student and their files


@dataclass(frozen=True)
class Setup:
    """What a worker needs besides its jobs."""

    assignment: Assignment
    private: list[Path]
    confine: bool

    def runner(self) -> Runner:
        """A runner, to use in a `with` statement."""
        return Runner(self.assignment.limits, private=self.private, confine=self.confine)


def failure(cause: str) -> Graded:
    """The outcome when the fault may be ours: no score is written, and the next run tries again."""
    return Graded(NEEDS_REVIEW, [f"it could not be graded ({cause}); grading will try again"])


def available_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_in_pool(
    setup: Setup, jobs: Iterable[Job], size: int
) -> Generator[tuple[Job, Graded], None, None]:
    """Grade `jobs` in `size` processes, taking each from the iterable only when its turn comes."""
    waiting = iter(jobs)
    workers = [Worker(setup) for _ in range(size)]
    try:
        busy = [worker for worker in workers if worker.give(next(waiting, None))]
        while busy:
            ready = wait([worker.pipe for worker in busy])
            for worker in [worker for worker in busy if worker.pipe in ready]:
                if outcome := worker.take():
                    if not worker.give(next(waiting, None)):
                        busy.remove(worker)
                    yield outcome
    finally:
        for worker in workers:
            worker.pipe.close()
        for worker in workers:
            worker.stop()


class Worker:
    """A process that grades, and is replaced when it dies."""

    job: Job

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # the formgrader's server must not fork
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=_serve, args=[other_end])
        self.process.start()
        other_end.close()
        self.is_new = True

    def give(self, job: Job | None, attempt: int = 1) -> bool:
        """Start on `job`, if there is one."""
        if job:
            self.job, self.attempt = job, attempt
            with suppress(OSError):  # it has died, which `take` will find
                if self.is_new:
                    self.pipe.send(self.setup)
                self.pipe.send(job[1])
            self.is_new = False
        return job is not None

    def take(self) -> tuple[Job, Graded] | None:
        """The finished job; None if the process failed and a new one is trying again."""
        try:
            reply = self.pipe.recv()
        except (EOFError, OSError):
            reply = None
        if isinstance(reply, Graded):
            return self.job, reply
        if isinstance(reply, UserError):
            raise reply
        self.stop()
        self._start()
        if self.attempt == ATTEMPTS:
            return self.job, failure("the grading process died")
        self.give(self.job, self.attempt + 1)
        return None

    def stop(self) -> None:
        """End the process, which on a closed pipe cleans up and leaves by itself."""
        self.pipe.close()
        self.process.join(timeout=2)
        self.process.kill()
        self.process.join()


def _serve(pipe: Connection) -> None:
    """Grade until the pipe closes. Any other error ends the process, with its traceback."""
    signal.signal(signal.SIGINT, lambda *_: None)  # on Ctrl-C, the parent closes the pipe
    with suppress(EOFError, ConnectionError):
        setup = pipe.recv()
        try:
            with setup.runner() as runner:
                while True:
                    pipe.send(grade_submission(setup.assignment, pipe.recv(), runner))
        except UserError as error:
            pipe.send(error)
