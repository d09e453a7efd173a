"""The trace by hand: each student's own points, and a check of each row against the one above."""

import math
from dataclasses import replace
from random import Random
from typing import Any

from coursekit.check.diagnosis import catalogue
from coursekit.check.report import Failed, Item, Report, show
from coursekit.check.values import plain, same, written

Point = tuple[int, int]
Row = tuple[float, bool, list[float]]

TITLE = "The trace by hand"
STEPS = 5
_GRID = [(a, b) for a in range(-5, 6) for b in range(-5, 6) if a and b]
_CARRIED_FORWARD = "Each row is checked against the one above, so a slip counts only once."
_FLAGS = {"true": True, "yes": True, "false": False, "no": False, "1": True, "0": False}


def normal_id(student_id: Any) -> str:
    """The ID without case or spaces. It is empty if none has been typed."""
    blank = student_id is None or student_id is ...
    return "" if blank else "".join(str(student_id).split()).casefold()


def my_points(student_id: Any) -> tuple[list[Point], list[int]]:
    """Five points and their labels, always the same for one ID.

    Step 1 is a mistake, as always. Then come one or two points on the right side of its boundary,
    and one exactly on it, with the other label.
    """
    random = Random(normal_id(student_id).encode("utf-8", "replace"))

    def pick(options: list[Any]) -> Any:
        return options[int(random.random() * len(options))]  # the same in every Python version

    a, b = first = pick(_GRID)
    label = pick([-1, 1])
    side = {x: label * (a * x[0] + b * x[1]) for x in _GRID if x != first}
    easy = [(x, 1 if side[x] > 0 else -1) for x in side if side[x]]
    steps = [(first, label), *(pick(easy) for _ in range(pick([1, 2])))]
    steps.append((pick([x for x in side if not side[x]]), -label))
    while len(steps) < STEPS:
        steps.append((pick(_GRID), pick([-1, 1])))
    return [x for x, _ in steps], [y for _, y in steps]


def read_rows(my_trace: Any) -> list[Row | None]:
    """The rows of an answer, with None for what cannot be read. A blank answer has none."""
    try:
        rows = None if my_trace is ... else plain(my_trace)
    except Exception:  # such as a sympy symbol, which is no number
        return [None]
    if not isinstance(rows, list):
        return [None] * bool(rows)
    read = [_read_row(row) for row in rows]
    opening = len(read) == STEPS + 1 and (read[0] is None or read[0][2] == [0, 0])
    return read[opening:]  # headings, or a row for the starting weights, are no step


def _read_row(row: Any) -> Row | None:
    """A plain row as (score, mistake, weights), or None if it is not of that form."""
    match row:
        case [float(score), flag, [float(w1), float(w2)]] | [
            float(score), flag, float(w1), float(w2)
        ]:  # fmt: skip
            mistake = _FLAGS.get(written(flag).strip("' ").lower())
            if mistake is not None and math.isfinite(score + w1 + w2):
                return score, mistake, [w1, w2]
    return None


def slip(before: list[float], x: Point, y: int, row: Row) -> tuple[str, str] | None:
    """Why a row cannot follow from the weights `before`: a mistake's id, or "", and a hint."""
    score, mistake, after = row
    moved = [new - old for new, old in zip(after, before, strict=True)]
    if not same(score, _along(x, before)):
        signed = "score-times-label" if same(y * score, _along(x, before)) else ""
        return signed, f"The score is not that of this point under the weights {_pair(before)}."
    if mistake == (y * score > 0):
        zero = "" if score else "zero-score-passes"
        return zero, "Look again at whether this score, with this label, is a mistake."
    if not mistake and not same(moved, [0.0, 0.0]):
        return "updates-when-right", "This step is no mistake, yet the weights change."
    across = (-x[1], x[0])
    if mistake and not same([_along(x, moved), _along(across, moved)], [y * _along(x, x), 0.0]):
        unsigned = "label-ignored" if same(moved, plain(x)) else ""
        return unsigned, f"These are not the weights that an update makes of {_pair(before)}."
    return None


def mark_rows(student_id: Any, my_trace: Any) -> tuple[list[Item], list[str]]:
    """An item for each step, and the mistakes seen. Both are empty if there is no answer yet."""
    if not (rows := read_rows(my_trace)):
        return [], []
    items, mistakes, before = [], [], [0.0, 0.0]
    xs, ys = my_points(student_id)
    for t, (x, y) in enumerate(zip(xs, ys, strict=True)):
        title = f"Step {t + 1}: x = {x}, y = {y:+}"
        row = rows[t] if t < len(rows) else None
        if row is None:
            hint = "`my_trace` needs a row `(score, mistake, (w1, w2))` for this step."
            items.append(Item(title, False, message=hint))
            continue
        mistake, hint = slip(before, x, y, row) or ("", "")
        facts = [("your row", row_text(row))] if hint else []
        items.append(Item(title, not hint, message=hint, facts=facts))
        mistakes += [mistake] if mistake else []
        before = row[2]
    if _lags(rows, xs, ys):
        mistakes = ["weights-before-step"]
    return items, list(dict.fromkeys(mistakes))


def _lags(rows: list[Row | None], xs: list[Point], ys: list[int]) -> bool:
    """Whether the first step is called a mistake, but its update shows only in the second row."""
    match rows:
        case [(_, True, [0, 0]), (_, False, weights), *_]:
            return weights == [ys[0] * coordinate for coordinate in xs[0]]
    return False


def trace_report(verdict: str, items: list[Item], mistakes: list[str]) -> Report:
    """The feedback on a trace."""
    diagnoses = [replace(catalogue()[mistake], section="The update rule") for mistake in mistakes]
    passed = bool(items) and all(item.passed for item in items)
    notes = [_CARRIED_FORWARD] if items and not passed else []
    return Report(TITLE, verdict, passed, bool(items), items, diagnoses, notes)


def hand_trace(student_id: Any, my_trace: Any) -> Failed | None:
    """Show whether each row of `my_trace` follows from the row above it."""
    if not normal_id(student_id):
        return show(trace_report("type your ID into `student_id` first.", [], []))
    items, mistakes = mark_rows(student_id, my_trace)
    held = sum(item.passed for item in items)
    verdict = f"{held} of {STEPS} steps are right." if items else "not answered yet."
    return show(trace_report(verdict, items, mistakes))


def row_text(row: Row) -> str:
    """A row as the student would type it."""
    return f"({written(row[0])}, {row[1]}, {_pair(row[2])})"


def _pair(weights: list[float]) -> str:
    return f"({written(weights[0])}, {written(weights[1])})"


def _along(direction: Point, vector: Any) -> float:
    return float(direction[0] * vector[0] + direction[1] * vector[1])
