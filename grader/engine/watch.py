"""Holds a student's process group to the limits that apply to it as a whole.

The clock counts CPU time, and ticks through which every thread slept. Time spent waiting for
a core is neither, so the load on the machine does not move it.
"""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from grader.engine.limits import MB, Limits
from grader.engine.scratch import Scratch
from grader.engine.session import OUT_OF_TIME

TICK = 0.05
LEAST_CHARGE = TICK / 100  # so that even work which hides its CPU time ends
GRACE = 1.0  # seconds that interrupted code has to stop
ENDED = (psutil.Error, OSError)  # what looking at a process raises when it has just ended
AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Watch:
    """Looks at the group of `pid` at every tick. When it kills the group, `verdict` says why."""

    def __init__(self, pid: int, limits: Limits, scratch: Scratch) -> None:
        self.pid, self.limits, self.scratch = pid, limits, scratch
        self.spent = 0.0
        self.verdict: str | None = None
        self._deadline: float | None = None
        self._interrupts = 0
        self._judge_clock = time.pthread_getcpuclockid(threading.get_ident())
        self._cpu, self._own_cpu, self._began = 0.0, time.clock_gettime(self._judge_clock), 0.0
        self._wait: object = None  # one token for each wait of the judge's
        self._wait_seen: object = None
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def begin(self, seconds: float) -> None:
        """Time a request."""
        with self._lock:
            self._deadline, self._interrupts = self.spent + seconds, 0
            self._began, self._own_cpu = time.monotonic(), time.clock_gettime(self._judge_clock)

    def is_timing(self) -> bool:
        """Whether a request is under way."""
        return self._deadline is not None

    def end(self) -> bool:
        """End the request, and say whether it overran."""
        with self._lock:
            self._deadline = None
            if time.monotonic() - self._began > TICK / 2:  # an excess is this request's doing
                self._check_sizes(self._members())
            return self._interrupts > 0

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Mark a wait for the student: only then is its sleep its own choice."""
        self._wait = object()
        try:
            yield
        finally:
            self._wait = None

    def stop(self) -> None:
        """Stop watching."""
        self._stopped.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stopped.wait(TICK):
            with self._lock:
                try:
                    self._tick()
                except Exception:  # or nothing would ever stop it
                    self._kill("could not be watched")

    def _tick(self) -> None:
        members = self._members()
        self._check_sizes(members)
        with suppress(*ENDED):  # the next tick makes up for it
            self._charge(members)
            if psutil.Process(self.pid).status() == psutil.STATUS_ZOMBIE:
                self._kill("ended its process")  # its children may hold the wire open
        self.spent += LEAST_CHARGE
        self._check_time()

    def _members(self) -> list[psutil.Process]:
        members = []
        for pid in psutil.pids():
            with suppress(*ENDED):
                if os.getpgid(pid) == self.pid:
                    members.append(psutil.Process(pid))
            if len(members) > self.limits.processes:
                break
        return members

    def _charge(self, members: list[psutil.Process]) -> None:
        cpu, own_cpu = (
            sum(sum(member.cpu_times()[:4]) for member in members),
            time.clock_gettime(self._judge_clock),
        )
        self.spent += max(0, cpu - self._cpu)
        if self.is_timing():
            self.spent += own_cpu - self._own_cpu  # callbacks run on the student's time
        self._cpu, self._own_cpu = cpu, own_cpu
        wait = self._wait if self._wait and not _any_awake(members) else None
        if wait and wait is self._wait_seen:
            self.spent += TICK
        self._wait_seen = wait

    def _check_time(self) -> None:
        if self._deadline is None or self.spent < self._deadline:
            return
        if self.spent > self._deadline + GRACE and self._interrupts:
            self._kill(OUT_OF_TIME)
        elif self.spent >= self._deadline + self._interrupts * GRACE / 4:
            self._interrupts += 1
            self._signal(signal.SIGINT)

    def _check_sizes(self, members: list[psutil.Process]) -> None:
        threads = resident = 0
        for member in members:
            with suppress(*ENDED):
                threads += len(_threads(member))
                resident += member.memory_info().rss
        memory = self.limits.memory_mb * MB
        if threads > self.limits.processes:
            self._kill("started too many processes")
        elif resident > memory and _memory(members) > memory:
            self._kill("ran out of memory")
        elif self.scratch.exceeds(self.limits.scratch_mb * MB, [m.pid for m in members]):
            self._kill("wrote too much to disk")

    def _kill(self, verdict: str) -> None:
        self.verdict = self.verdict or verdict
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)


def _threads(member: psutil.Process) -> list[int]:
    """psutil's own list can be upset by the name that a thread gives itself."""
    return [int(name) for name in os.listdir(f"/proc/{member.pid}/task")]


def _any_awake(members: list[psutil.Process]) -> bool:
    threads = (thread for member in members for thread in _threads(member))
    return any(psutil.Process(thread).status() in AWAKE for thread in threads)


def _memory(members: list[psutil.Process]) -> int:
    """Bytes beyond the template's own, with shared pages counted once."""
    total = -psutil.Process(os.getppid()).memory_info().rss
    for member in members:
        with suppress(*ENDED):
            try:
                total += member.memory_full_info().pss
            except psutil.AccessDenied:  # root in a container may not look that closely
                total += member.memory_info().rss
    return total
