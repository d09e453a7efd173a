"""Questions 1.2 and 1.3: an expression is right if it agrees with the recurrences on numbers."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import sympy

from coursekit.check.report import Item, Report
from coursekit.proofs.limits import LineError
from coursekit.proofs.spelling import tidy
from coursekit.proofs.syntax import Node, parse
from coursekit.proofs.theories import AVERAGING
from coursekit.proofs.unrolling import numeric_value

# Values of g1, g2, g3. The first is shown, and the others rule out a lucky agreement.
TRIALS = [(6, 12, 18), (1, 10, 100), (-7, 3, -2), (0.37, -1.9, 5.3), (113, -0.61, -29), (-2, -5, 1)]
TOLERANCE = 1e-9
MAX_TEXT = 300


class Question(NamedTuple):
    """Asks for the first three terms of a sequence."""

    title: str
    sequence: str
    source: str  # where its values come from


AVERAGES = Question("Question 1.2", "avg", "definition (2)")
RUNNING_SUMS = Question("Question 1.3", "S", "recurrence (3)")


def is_blank(answer: Any) -> bool:
    """Whether an answer is still as the notebook came."""
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def expressions_report(question: Question, answers: Sequence[Any]) -> Report:
    """The feedback on the three answers, with numbers on which a wrong one fails."""
    if all(map(is_blank, answers)):
        return Report(question.title, "not answered yet.", passed=False, answered=False)
    items = [_item(question, t, answer) for t, answer in enumerate(answers, 1)]
    right = sum(item.passed for item in items)
    verdict = "all three are right." if right == len(items) else f"{right} of 3 are right."
    return Report(question.title, verdict, right == len(items), items=items)


def is_readable(answer: Any) -> bool:
    """Whether an answer is arithmetic on g1, g2 and g3, right or wrong."""
    try:
        _value(answer, TRIALS[0])
    except LineError:
        return False
    return True


def _item(question: Question, t: int, answer: Any) -> Item:
    title = f"`{question.sequence}_{t}`"
    if is_blank(answer):
        return Item(title, False, message="Not answered yet.")
    for g in TRIALS:
        right = _expected(question.sequence, t, g)
        try:
            got = _value(answer, g)
        except LineError as error:
            return Item(title, False, message=str(error))
        if not math.isclose(got, right, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            rounded = math.isclose(got, right, rel_tol=0.02)
            facts = [
                ("with", ", ".join(f"g{i} = {value}" for i, value in enumerate(g, 1))),
                ("yours gives", f"{got:.10g}"),
                (f"{question.source} gives", f"{right:.10g}"),
            ]
            message = "If you rounded a coefficient, write it as a fraction." * rounded
            return Item(title, False, message=message, facts=facts)
    return Item(title, True)


@cache
def _expected(sequence: str, t: int, g: tuple[float, ...]) -> float:
    """The term at t, by running the recurrences on these updates."""
    return _run(("term", sequence, ("number", str(t))), g)


def _run(node: Node, g: Sequence[float]) -> float:
    inputs = {("g", i): Fraction(value) for i, value in enumerate(g, 1)}
    return float(numeric_value(node, inputs, AVERAGING))


def _value(answer: Any, g: Sequence[float]) -> float:
    """A sympy expression, a number, or either of those typed as a string."""
    if isinstance(answer, str) and len(answer) <= MAX_TEXT:
        node = parse(tidy(answer), AVERAGING)
        if any(f"'{name}'" in repr(node) for name in ("theta", "avg", "S", "lhs", "rhs")):
            raise LineError("Write this in terms of `g1`, `g2` and `g3` alone.")
        return _run(node, g)
    values = {"eta": 1.0, "η": 1.0} | {f"g{i}": float(value) for i, value in enumerate(g, 1)}
    try:
        return _sympy_value(answer, values)
    except (ArithmeticError, ValueError, RecursionError) as error:
        if isinstance(error, LineError):
            raise
        return math.nan


def _sympy_value(answer: Any, values: Mapping[str, float]) -> float:
    """Walks the tree in floats: sympy's own `subs` would work out a tower of powers exactly."""
    if isinstance(answer, sympy.Symbol):
        if (name := answer.name.replace("_", "").lstrip("\\")) in values:
            return values[name]
        raise LineError(
            f"This uses `{answer.name[:20]}`. Write it in terms of `g1`, `g2` and `g3` alone."
        )
    if isinstance(answer, sympy.Add | sympy.Mul | sympy.Pow):
        parts = [_sympy_value(argument, values) for argument in answer.args]
        return (
            sum(parts) if answer.is_Add else math.prod(parts) if answer.is_Mul else math.pow(*parts)
        )
    if isinstance(answer, Real | sympy.Number) and not isinstance(answer, bool):
        return float(answer)
    raise LineError("This should be an expression in `g1`, `g2` and `g3`, such as `g1 - g3/5`.")
