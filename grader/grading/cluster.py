"""The same jobs on a Dask cluster, whose workers need the same kit and no shared file system."""

import threading
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from itertools import islice

from grader.engine import require_confinement
from grader.errors import UserError
from grader.grading.files import Submission
from grader.grading.fingerprint import kit_digest
from grader.grading.pool import Job, Setup, failure
from grader.grading.submission import Graded, grade_submission

_thread = threading.local()  # each thread of a worker keeps a warm runner between jobs


def grade_on_cluster(
    setup: Setup, jobs: Iterable[Job], address: str
) -> Generator[tuple[Job, Graded], None, None]:
    """Grade `jobs` through the scheduler at `address`, which reruns those of a lost worker."""
    try:
        from distributed import Client, as_completed

        client = Client(address, timeout=10, set_as_default=False)
    except ImportError as error:
        raise UserError("--scheduler needs Dask: install `perceptron-kit[cluster]`.") from error
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: check the address.") from error
    with client:
        waiting, finished = iter(jobs), as_completed(loop=client.loop)
        running: dict[object, Job] = {}
        while True:
            room = max(2 * sum(client.nthreads().values()), 2) - len(running)
            for job in islice(waiting, max(room, 0)):
                future = client.submit(_grade, setup, job[1], kit_digest(), pure=False, retries=2)
                running[future] = job
                finished.add(future)
            if not running:
                return
            future = next(finished)
            try:
                graded = future.result()
            except UserError:
                raise
            except Exception as error:
                graded = failure(type(error).__name__)
            yield running.pop(future), graded


def _grade(setup: Setup, submission: Submission, kit: str) -> Graded:
    if kit != kit_digest():
        raise UserError("A Dask worker has another version of perceptron-kit: install this one.")
    key = (setup.assignment.limits, setup.private, setup.confine)
    if getattr(_thread, "key", None) != key:
        if setup.confine:
            require_confinement()
        getattr(_thread, "stack", ExitStack()).close()
        _thread.stack = ExitStack()
        _thread.runner = _thread.stack.enter_context(setup.runner())
    _thread.key = None  # a runner that raises is not used again
    graded = grade_submission(setup.assignment, submission, _thread.runner)
    _thread.key = key
    return graded
