"""Let a cell show off a student's answer, and cope when there is none yet or it misbehaves."""

import _thread
import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from warnings import catch_warnings

from IPython.display import display
from IPython.utils.capture import capture_output

MAX_PRINTED = 3000


def require(*answers: object) -> None:
    """Make the enclosing `using` block wait unless every one of these answers is filled in."""
    for answer in answers:
        if answer is None or answer is ... or (isinstance(answer, str) and not answer.strip()):
            raise NotImplementedError


def require_right(check: Callable[..., object], *answers: object) -> None:
    """Make a block that would give these answers away wait until they pass their check."""
    with capture_output():
        failed = check(*answers) is not None
    if failed:
        raise NotImplementedError


@contextmanager
def using(exercise: str, seconds: float = 10) -> Iterator[None]:
    """Run a block that depends on `exercise`, with a short note in place of a traceback.

    The block is stopped after `seconds`, and only the start of what it prints is shown.
    """
    output, expired = _Excerpt(), threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    alarm = threading.Timer(seconds, interrupt)
    try:
        with redirect_stdout(output), redirect_stderr(output), catch_warnings(action="ignore"):
            alarm.start()
            try:
                yield
            finally:
                alarm.cancel()
    except KeyboardInterrupt:
        if not expired.is_set():
            raise
        _note(
            f"This cell was stopped after {seconds:g} seconds. It uses {exercise}: "
            "look for a loop that never ends, does far more work than it needs to, or prints."
        )
    except (Exception, SystemExit) as error:
        _note(_explain(error, exercise))


def _explain(error: BaseException, exercise: str) -> str:
    if isinstance(error, NotImplementedError):
        return f"This cell is waiting for {exercise}. Run it again when you have answered."
    if isinstance(error, NameError):
        return f"This cell is waiting for {exercise}, or for a cell above it: {error}."
    return (
        f"This cell uses {exercise}, and stopped with {type(error).__name__}: "
        f"{str(error)[:200]}. The check above should say more."
    )


def _note(text: str) -> None:
    style = "border-left: 4px solid #999; padding: 0.3em 0.8em; font-style: italic"
    html = f'<div style="{style}">{escape(text)}</div>'
    display({"text/html": html, "text/plain": text}, raw=True)


class _Excerpt(io.TextIOBase):
    """Passes the first MAX_PRINTED characters on to standard output, and drops the rest."""

    def __init__(self) -> None:
        self.stream = sys.stdout
        self.room = MAX_PRINTED

    def write(self, text: str) -> int:
        if self.room > 0:
            self.stream.write(text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.stream.write("\n[further printing is not shown]\n")
        return len(text)

    def flush(self) -> None:
        if self.room > 0:
            self.stream.flush()
