"""A progress bar that appears only once a job has proved to be long."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Step = TypeVar("Step")

QUIET_SECONDS = 2.0


def with_progress(steps: Iterable[Step], total: int, description: str) -> Iterator[Step]:
    """Yield `steps`, showing a bar on standard error from `QUIET_SECONDS` on."""
    remaining, deadline = iter(steps), monotonic() + QUIET_SECONDS
    for done, step in enumerate(remaining, 1):
        yield step
        if done < total and monotonic() >= deadline:
            from rich.console import Console
            from rich.progress import track

            yield from track(
                remaining, description, total, completed=done, console=Console(stderr=True)
            )
