"""Lay out one failing call: its inputs, what came back, and what was expected."""

from itertools import zip_longest
from typing import Any

from coursekit.check.arguments import WordTagging, as_task
from coursekit.check.calling import Outcome
from coursekit.check.exercises import Exercise, Property
from coursekit.check.marking import Case, is_right, visible_part
from coursekit.check.report import Item, Table
from coursekit.check.values import same, written

MAX_CHARACTERS = 1500
MAX_ROWS = 16
MAX_STEPS = 6
ABSENT = object()


def failure_item(exercise: Exercise, tested: Property, case: Case, outcome: Outcome) -> Item:
    """The evidence that a property does not hold."""
    facts = [_fact(name, value) for name, value in case.inputs.items() if name != "values" or value]
    got, expected = visible_part(tested, outcome.value), visible_part(tested, case.expected)
    table = None
    if is_right(tested, case, outcome):
        message = _side_effect(outcome.effect)
    elif outcome.kind == "returned":
        message = f"{_mismatch(exercise, got, expected)} {case.remark(got)}".strip()
        table = _comparison(exercise, case, got, expected)
        facts += [] if table else [("yours", _short(got)), ("expected", _short(expected))]
    else:
        message = _no_answer(outcome)
        if outcome.kind == "raised" and isinstance(got, list):
            facts += [fact for fact in zip(("error", "at"), map(str, got), strict=False) if fact[1]]
        facts.append(("expected", _short(expected)))
    if exercise.arguments is as_task:
        message += " " + WordTagging.DESCRIPTION
    if outcome.printed.strip():
        facts.append(("it printed", outcome.printed.rstrip()))
    return Item(tested.title, False, message=message, facts=facts, table=table)


def _fact(name: str, value: Any) -> tuple[str, str]:
    if name == "mappings":
        return "passed as", value
    if isinstance(value, dict) and 3 < len(value) <= MAX_ROWS:
        return name, _short(value).replace(", (", ",\n (")
    return name, _short(value)


def _short(value: Any) -> str:
    text = "" if value is ABSENT else written(value)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " ..."


def _side_effect(effect: str) -> str:
    what, _, name = effect.partition(" ")
    if what == "grew":
        return f"The result is right, but after the call `{name}` has keys that it had not before."
    if what == "reused":
        return "The result is right, but it is not new: it is an argument, or an earlier result."
    if what == "changed":
        return f"The result is right, but the call changed `{name}`."
    return "The result is right, but `decode` was not called for every example in every epoch."


def _no_answer(outcome: Outcome) -> str:
    if outcome.kind == "endless":
        return "On this input it was stopped, after far more steps than the algorithm needs."
    if outcome.kind == "blank":
        return "On this input it reached `raise NotImplementedError()`."
    if outcome.kind == "raised":
        return "On this input it raised an error."
    return f"On this input, or on one like it, it {outcome.value}."


def _shape(value: Any) -> str:
    if isinstance(value, list):
        rows = value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value)
        return f"shape ({len(value)}, {len(value[0])})" if rows else f"length {len(value)}"
    kinds = {dict: "a mapping", float: "a number", type(None): "`None`"}
    return kinds.get(type(value), "something else")


def _mismatch(exercise: Exercise, got: Any, expected: Any) -> str:
    if exercise.in_place:
        return f"After this call, `{exercise.in_place}` is not what it should be."
    if _shape(got) == _shape(expected):
        return "On this input the result is not right."
    yours, wanted = (("a sequence of " * isinstance(v, list)) + _shape(v) for v in (got, expected))
    return f"On this input it returned {yours}, where {wanted} was expected."


def _comparison(exercise: Exercise, case: Case, got: Any, expected: Any) -> Table | None:
    """Both answers side by side, if they have parts that line up."""
    rows: list[tuple[Any, ...]]
    if isinstance(got, dict) and isinstance(expected, dict):
        keys = [k for k in {**expected, **got} if got.get(k, 0) != 0 or expected.get(k, 0) != 0]
        steps = history if 1 < len(history := case.history()) <= MAX_STEPS else []
        header = [
            "feature",
            *(f"θ after step {t + 1}" for t in range(len(steps))),
            "yours",
            "expected",
        ]
        rows = [(repr(k)[:100], *(v.get(k, 0.0) for v in (*steps, got, expected))) for k in keys]
    elif isinstance(got, list) and (labels := _row_labels(exercise, case)):
        header = [labels[0], "yours", "a best sequence" if "words" in case.inputs else "expected"]
        rows = list(zip_longest(labels[1:], got, expected, fillvalue=ABSENT))
        rows = [("" if label is ABSENT else label, a, b) for label, a, b in rows]
    else:
        return None
    if len(rows) > MAX_ROWS:
        rows = [row for row in rows if not same(*row[-2:])][:MAX_ROWS]
        header[0] += " (some that differ)"
    flagged = [number for number, row in enumerate(rows) if not same(*row[-2:])]
    return Table(header, [(label, *map(_short, cells)) for label, *cells in rows], flagged)


def _row_labels(exercise: Exercise, case: Case) -> list[str]:
    """The heading of the first column, then its cells."""
    if exercise.name == "viterbi":
        return ["word", *case.inputs["words"]]
    if exercise.name == "train_multiclass":
        return ["class", *map(str, range(case.inputs["n_classes"]))]
    if exercise.name == "perceptron_trace":
        steps = enumerate(zip(case.inputs["xs"], case.inputs["ys"], strict=True), start=2)
        after = [f"w_{t}, after x = {written(x)}, y = {y:+}" for t, (x, y) in steps]
        return ["weights", "w_1", *after]
    return []
