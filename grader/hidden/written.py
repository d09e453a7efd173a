"""The hidden checks of the written answers: expressions, proofs and formulas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from coursekit.check import expressions
from coursekit.check.proof_questions import INDUCTION, SMALL_CASES, ProofQuestion
from coursekit.check.report import Report, render
from coursekit.check.written import as_read, formula_report
from coursekit.proofs import MarkedProof, Status
from coursekit.proofs.marks import FAULTS
from grader.hidden.bounds import Verdict, judge_dense_cost, judge_most_nonzeros
from grader.result import Result, publish

BY_A_PERSON = "A person will read this answer."
BOUNDS = {1: "is right", 0.5: "is a true bound, but not the tightest", 0: "is not right"}
BOUND_DIAGNOSES = {
    0.5: {"loose_bound": "A true but loose bound"},
    0: {"false_bound": "A bound that is too low"},
}


def averages(avg_1: Any, avg_2: Any, avg_3: Any, *, points: float) -> float:
    """Question 1.2: a third of the points for each expression."""
    return _expressions(expressions.AVERAGES, [avg_1, avg_2, avg_3], points)


def running_sums(S_1: Any, S_2: Any, S_3: Any, *, points: float) -> float:
    """Question 1.3: a third of the points for each expression."""
    return _expressions(expressions.RUNNING_SUMS, [S_1, S_2, S_3], points)


def small_cases(text: Any, *, points: float) -> float:
    """Question 1.4."""
    return grade_proof(SMALL_CASES, text, points=points)


def induction(text: Any, *, points: float) -> float:
    """Question 1.5."""
    return grade_proof(INDUCTION, text, points=points)


def dense_cost(text: Any, *, points: float) -> float:
    """Question 2.1."""
    return _formula("Question 2.1", text, judge_dense_cost, points)


def most_nonzeros(text: Any, *, points: float) -> float:
    """Question 2.3."""
    return _formula("Question 2.3", text, judge_most_nonzeros, points)


def grade_proof(question: ProofQuestion, text: Any, *, points: float) -> float:
    """Display the marked proof, ask for a person if need be, and return its score."""
    answer = question.mark(text)
    score = _score(answer.share, points)
    diagnoses = _diagnoses(answer.proof) if answer.answered and not answer.review else {}
    publish(Result(answer.answered, diagnoses, answer.review), *answer.render(_said(score, points)))
    return score


def _diagnoses(proof: MarkedProof) -> dict[str, str]:
    faults = {mark.status for mark in proof.marks} & (FAULTS | {Status.REASON})
    found = {f"proof_{status.name.lower()}": status.value for status in Status if status in faults}
    for gap in proof.gaps:
        if gap.startswith("missing") or not faults & FAULTS:
            found["proof_" + gap.replace(" ", "_")] = gap.replace("case ", "case t = ").capitalize()
    return found


def _expressions(question: expressions.Question, answers: list[Any], points: float) -> float:
    report = expressions.expressions_report(question, answers)
    share = sum(item.passed for item in report.items) / len(answers)
    unread = any(not expressions.is_blank(a) and not expressions.is_readable(a) for a in answers)
    review = "An answer is not an expression in g1, g2 and g3." if unread else None
    return _publish(report, Result(report.answered, review=review), share, points)


def _formula(title: str, text: Any, judge: Callable[[str], Verdict], points: float) -> float:
    report = formula_report(title, text)
    if not report.passed:
        review = "The formula cannot be read." if report.answered else None
        return _publish(report, Result(report.answered, review=review), 0, points)
    share, message = judge(text)
    report = Report(title, f"`{as_read(text)}` {BOUNDS[share]}.", share == 1, notes=[message])
    return _publish(report, Result(diagnoses=BOUND_DIAGNOSES.get(share, {})), share, points)


def _publish(report: Report, result: Result, share: float, points: float) -> float:
    score = _score(share, points)
    verdict = f"{_said(score, points)} {report.verdict[0].upper()}{report.verdict[1:]}"
    notes = [*report.notes, *[BY_A_PERSON] * bool(result.review)]
    publish(result, *render(replace(report, verdict=verdict, notes=notes)))
    return score


def _score(share: float, points: float) -> float:
    return float(points if share == 1 else round(share * points, 2))


def _said(score: float, points: float) -> str:
    return f"{score:g} of {points:g} points."
