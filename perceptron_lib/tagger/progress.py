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
            yield from _with_bar(remaining, done, total, description)


def _with_bar(steps: Iterable[Step], done: int, total: int, description: str) -> Iterator[Step]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, completed=done)
        for step in steps:
            yield step
            bar.advance(task)
        bar.refresh()  # in a notebook, rich does not draw the last step by itself
