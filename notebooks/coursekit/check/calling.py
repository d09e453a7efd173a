"""Call a student's function on a batch of inputs, and survive whatever it does.

`outcomes` is the checker's side. `run_batch` runs beside the function, which under the grading
engine is in another process.
"""

import pickle
import traceback
import tracemalloc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coursekit.check.arguments import Inputs, Tally
from coursekit.check.budget import Budget, OverBudget, quietly
from coursekit.check.exercises import EXERCISES, Exercise
from coursekit.check.values import plain

Function = Callable[..., Any]

BASE_LINES = 15_000
LINES_A_STEP = 300  # the model solutions use fewer than 10
LINES_A_SIBLING_CALL = 100
MAX_BYTES = 2_000_000  # where memory is limited; the model solution needs about 10,000


class Outcome(NamedTuple):
    """What one call did."""

    kind: str  # returned, raised, endless, blank, or lost (with its process)
    value: Any = None  # the answer as plain data, or what happened instead
    effect: str = ""  # a side effect: "changed xs", "grew theta", "reused", "skipped" or "unused"
    printed: str = ""


@dataclass(frozen=True)
class Setup:
    """A way to call the function that may suit it better than the usual one."""

    lists: bool = False  # points as lists, not arrays
    siblings: Mapping[str, Function] = field(default_factory=dict)  # right earlier exercises


def beside(function: Function, helper: Function, *arguments: Any) -> Any:
    """`helper(function, *arguments)`, run in the process where `function` lives."""
    remote = getattr(function, "run_beside", None)
    return remote(helper, *arguments) if remote else helper(function, *arguments)


def outcomes(
    function: Function, exercise: Exercise, batch: list[Inputs], setup: Setup
) -> list[Outcome]:
    """One outcome for each of `batch`, up to the first that is not worth continuing after."""
    job = pickle.dumps((exercise.name, batch, setup.lists, list(setup.siblings)))
    try:
        reply = beside(function, run_batch, job, *setup.siblings.values())
        found = [Outcome(str(k), plain(v), str(e)[:50], str(p)[:500]) for k, v, e, p in reply]
    except TimeoutError:
        return [Outcome("lost", "ran out of time")]
    except Exception:
        return [Outcome("lost", "stopped Python itself, or ran out of memory")]
    whole = len(found) == len(batch) or (0 < len(found) < len(batch) and _is_final(found[-1]))
    return found if whole else [Outcome("lost", "interfered with the check")]


def run_batch(function: Function, job: bytes, *siblings: Function) -> list[tuple]:
    """Do the `job` that `outcomes` packed."""
    name, batch, lists, sibling_names = pickle.loads(job)
    exercise, found = EXERCISES[name], []
    with quietly() as printed:
        for inputs in batch:
            budget = Budget(function, BASE_LINES + LINES_A_STEP * exercise.size(inputs))
            if exercise.weighed(inputs):
                tracemalloc.start()
            with standing_in(dict(zip(sibling_names, siblings, strict=True)), budget, lists):
                outcome = _run(function, exercise, pickle.dumps(inputs), lists, budget)
            if exercise.weighed(inputs) and _peak_bytes() > MAX_BYTES + 16 * printed.tell():
                outcome = Outcome("endless")
            found.append((*outcome[:3], printed.getvalue()[:500]))
            printed.seek(0)
            printed.truncate()
            if _is_final(outcome):
                break
    return found


def attempt(call: Callable[[], Any], budget: Budget) -> Outcome:
    """The outcome of a call to the student's code."""
    try:
        with budget:
            return Outcome("returned", plain(call()))
    except OverBudget:
        return Outcome("endless")
    except NotImplementedError as error:
        return Outcome("blank", traceback.extract_tb(error.__traceback__)[-1].name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Outcome("raised", _described(error, budget))


def _peak_bytes() -> int:
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _is_final(outcome: Outcome) -> bool:
    return outcome.kind in ("endless", "blank")


def _run(
    function: Function, exercise: Exercise, inputs: bytes, lists: bool, budget: Budget
) -> Outcome:
    arguments, original = pickle.loads(inputs), pickle.loads(inputs)
    if not lists:
        arguments, original = exercise.arguments(arguments), exercise.arguments(original)
    outcome = attempt(lambda: function(*arguments.values()), budget)
    if exercise.in_place and outcome.kind == "returned":
        outcome = Outcome("returned", plain(arguments[exercise.in_place]))
        del original[exercise.in_place]
    effect = _effect(arguments, original)
    if exercise.fresh and outcome.kind == "returned" and not effect:
        with quietly():
            reused = attempt(lambda: _reuses(function, list(arguments.values())), budget)
        effect = "reused" if reused == Outcome("returned", 1.0) else ""
    return outcome._replace(effect=effect)


def _reuses(function: Function, arguments: list) -> bool:
    """Whether a call hands back one of its arguments, or the very object that the last call did."""
    result = function(*arguments)
    return any(result is other for other in (function(*arguments), *arguments))


def _effect(arguments: Inputs, original: Inputs) -> str:
    for name, before in original.items():
        after = arguments[name]
        if isinstance(before, np.ndarray):
            after, before = after.tolist(), before.tolist()
        if not callable(before) and repr(after) != repr(before):
            grew = isinstance(before, dict) and dict.fromkeys(after, 0) | dict(before) == dict(
                after
            )
            return f"{'grew' if grew else 'changed'} {name}"
    if "decode" in arguments:
        decoded = arguments["decode"].__self__.decoded
        if decoded < original["epochs"] * len(original["examples"]):
            return "skipped" if decoded else "unused"
    return ""


def _described(error: BaseException, budget: Budget) -> list[str]:
    """The error, and the last line of the student's own code that it passed through."""
    steps = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in steps if frame.f_globals is budget.namespace]
    place = traceback.StackSummary.extract(iter(own[-1:]))
    where = "".join(f"line {at.lineno}, in {at.name}: {at.line}".rstrip(": ") for at in place)
    return [traceback.format_exception_only(error)[-1].strip(), where]


@contextmanager
def standing_in(siblings: dict[str, Function], budget: Budget, lists: bool) -> Iterator[None]:
    """Put `siblings` in the place of the student's own functions of those names."""

    def stand_in(sibling: Function) -> Function:
        def call(*arguments: Any, **keywords: Any) -> Any:
            budget.used += LINES_A_SIBLING_CALL
            with budget.paused():
                result = sibling(*arguments, **keywords)
            if isinstance(result, list) and not lists:
                return [np.array(vector) for vector in result]
            return Tally(result) if isinstance(result, dict) else result

        return call

    namespace = budget.namespace or {}
    own = {name: namespace[name] for name in siblings if name in namespace}
    namespace.update({name: stand_in(siblings[name]) for name in own})
    try:
        yield
    finally:
        namespace.update(own)
