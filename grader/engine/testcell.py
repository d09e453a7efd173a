"""Runs a test cell past IPython's hooks, which a student's cell may have changed.

This file is also sent to ordinary kernels as text, so it imports nothing from the kit.
"""

import ast
import asyncio
import inspect
import linecache
import numbers
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, suppress
from functools import lru_cache
from types import CodeType
from typing import Any

from IPython import get_ipython
from IPython.display import display

FILE = "<test>"  # not in linecache, so that no traceback or warning can quote it
FRAMES = 10


def run_test(code: str, namespace: dict[str, Any], given: list[str]) -> dict[str, Any]:
    """Report {"error": an output}, or that the test ended: {"number": its last value, if one}.

    `given` names the functions that the instructor's cells define.
    """
    shell, cells = get_ipython(), set(linecache.cache)
    shell.input_transformers_post, shell.ast_transformers = [], []  # magics run cells too
    stderr: Any = Complaints(sys.stderr, namespace, given)
    try:
        with redirect_stderr(stderr):
            value = [_evaluate(part, namespace) for part in _compile(code)][-1]
        if stderr.complained:
            raise AssertionError("The test reported a failure on stderr.")
        number = _number(value)
    except BaseException as error:
        stack = list(traceback.walk_tb(error.__traceback__))
        frames = [
            (frame, line)
            for frame, line in stack
            if frame.f_globals is namespace and frame.f_code.co_filename in cells
        ]
        modules = [str(frame.f_globals.get("__name__")) for frame, _ in stack]
        in_check = any(module.startswith("grader.hidden") for module in modules)
        return {"error": describe(error, frames), "in_check": in_check}
    if number is None and value is not None:
        with suppress(Exception):
            display(value)
    return {"number": number}


def describe(error: BaseException, frames: list[Any]) -> dict[str, Any]:
    """`error` as a notebook output that quotes only the last few of `frames`."""
    name, message = type(error).__name__, ""
    with suppress(Exception):
        message = str(error)[:2000]
    lines = traceback.StackSummary.extract(iter(frames[-FRAMES:])).format()
    lines = [line.rstrip()[:2000] for line in lines] + [f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


class Complaints:
    """Stands in for stderr. A test that writes there has failed; warnings and students may."""

    def __init__(self, stream: Any, namespace: dict[str, Any], given: list[str]) -> None:
        self.stream, self.namespace, self.given = stream, namespace, given
        self.complained = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        """Pass `text` on, noting who wrote it."""
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        files = [frame.f_code.co_filename for frame in frames]
        if text and FILE in files and not any(map(self._excused, frames[: files.index(FILE)])):
            self.complained = True
        return self.stream.write(text)

    def _excused(self, frame: Any) -> bool:
        if frame.f_globals is self.namespace:
            name = getattr(frame.f_code, "co_qualname", frame.f_code.co_name)
            return name.partition(".")[0] not in self.given
        return frame.f_globals.get("__name__") in ("warnings", "_py_warnings")


@lru_cache(maxsize=256)
def _compile(code: str) -> list[CodeType]:
    """The statements, and then the last expression unless a semicolon silences it."""
    tree, flags = ast.parse(code, FILE), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr) or _is_silenced(last, code):
        return [compile(tree, FILE, "exec", flags)]
    tree.body.pop()
    return [
        compile(tree, FILE, "exec", flags),
        compile(ast.Expression(last.value), FILE, "eval", flags),
    ]


def _is_silenced(last: Any, code: str) -> bool:
    line = code.encode().splitlines()[last.end_lineno - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _evaluate(code: CodeType, namespace: dict[str, Any]) -> Any:
    value = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        with ThreadPoolExecutor(1) as thread:  # a kernel's own thread already has an event loop
            return thread.submit(asyncio.run, value).result()
    return value


def _number(value: Any) -> float | None:
    """The score that a last value states; None where it states none, or simply success."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = value.item()
    if value is True or not isinstance(value, numbers.Number):
        return None
    return None if isinstance(value, complex) else float(value)  # type: ignore[arg-type]
