"""Turn what a check finds into points, feedback and a result for the gradebook."""

import math
from dataclasses import dataclass, replace
from typing import Any

from coursekit.check import by_hand
from coursekit.check.calling import Function
from coursekit.check.diagnosis import catalogue
from coursekit.check.findings import Findings, examine
from coursekit.check.report import Item, Report, render
from coursekit.check.values import plain
from grader.hidden.keys import answer_key
from grader.hidden.shrinking import shrunk
from grader.result import Result, publish
from perceptron_lib import perceptron_trace, sparse_dot


@dataclass(frozen=True)
class Grade:
    """The mark of one answer."""

    score: float
    report: Report
    result: Result

    def published(self) -> float:
        """Display the feedback, and return the score for nbgrader to read."""
        publish(self.result, *render(self.report))
        return self.score


def grade_function(name: str, function: Function, points: float) -> Grade:
    """Mark the student's `function` for the exercise `name` out of `points`."""
    findings = _with_first_failure_shrunk(function, examine(function, answer_key(name)))
    if not findings.trials:
        return Grade(0.0, findings.report("not answered.", []), Result(answered=False))
    exercise = findings.exercise
    worth = [tested.points for tested in (*exercise.properties, exercise.cost) if tested]
    unit = points / sum(worth)
    items = findings.items()
    earned = sum(share for share, item in zip(worth, items, strict=True) if item.passed)
    notes = []
    if refund := _refund(findings):
        slip = catalogue()[findings.matches[0].mistake].title
        notes.append(
            f'One slip ("{slip}") fails several checks, so {_points(refund * unit)} given back.'
        )
    score = _scaled(earned + refund, sum(worth), points)
    items = [_priced(item, share * unit) for share, item in zip(worth, items, strict=True)]
    report = findings.report(_verdict(score, points), items, notes)
    return Grade(score, report, Result(diagnoses=_titles(findings.mistakes)))


def grade_trace(student_id: Any, my_trace: Any, points: float) -> Grade:
    """Mark a trace by hand. A row earns if it is the true one, or follows from the row above."""
    typed = by_hand.normal_id(student_id)
    items, mistakes = by_hand.mark_rows(student_id, my_trace)
    if not items:
        report = by_hand.trace_report("not answered.", [], [])
        return Grade(0.0, report, Result(answered=False, typed_id=typed or None))
    rows = by_hand.read_rows(my_trace)
    marked = []
    for step, (item, true) in enumerate(zip(items, true_rows(student_id), strict=True)):
        if item.passed or rows[step : step + 1] == [true]:
            item = Item(item.title, True)
        else:
            item = replace(item, facts=[*item.facts, ("in a right trace", by_hand.row_text(true))])
        marked.append(_priced(item, points / len(items)))
    score = _scaled(sum(item.passed for item in marked), len(marked), points)
    mistakes = mistakes if score < points else []
    review = None if typed else "no ID was typed, so these are not the student's own points"
    result = Result(diagnoses=_titles(mistakes), review=review, typed_id=typed or None)
    return Grade(score, by_hand.trace_report(_verdict(score, points), marked, mistakes), result)


def true_rows(student_id: Any) -> list[by_hand.Row]:
    """The right trace of a student's points."""
    xs, ys = by_hand.my_points(student_id)
    trace = plain(perceptron_trace(xs, ys))
    return [
        (sparse_dot(dict(enumerate(before)), dict(enumerate(x))), before != after, after)
        for x, before, after in zip(xs, trace, trace[1:], strict=False)
    ]


def _with_first_failure_shrunk(function: Function, findings: Findings) -> Findings:
    trials = list(findings.trials)
    for position, trial in enumerate(trials):
        if trial.failures:
            trials[position] = shrunk(function, findings.exercise, trial)
            break
    return replace(findings, trials=trials)


def _refund(findings: Findings) -> int:
    """The points that a single known mistake takes beyond what it should cost."""
    if not findings.matches or (share := findings.matches[0].share_lost) is None:
        return 0
    most = math.ceil(share * sum(tested.points for tested in findings.exercise.properties) - 1e-9)
    spoilt = [
        trial.tested.points
        for trial in findings.trials
        if trial.tested.name in findings.matches[0].explains
        and not (trial.tested.strict and any(outcome.effect for _, outcome in trial.calls))
    ]
    return max(0, sum(spoilt) - most)


def _scaled(earned: int, total: int, points: float) -> float:
    return float(points if earned == total else min(points, round(points * earned / total, 2)))


def _priced(item: Item, worth: float) -> Item:
    return replace(item, points=f"{round(worth * item.passed, 2):g} / {round(worth, 2):g}")


def _points(amount: float) -> str:
    return f"{round(amount, 2):g} {'point is' if amount == 1 else 'points are'}"


def _verdict(score: float, points: float) -> str:
    return f"{score:g} of {points:g} points."


def _titles(mistakes: Any) -> dict[str, str]:
    return {mistake: catalogue()[mistake].title for mistake in mistakes}
