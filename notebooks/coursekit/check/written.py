"""The visible checks of the written answers: expressions, proofs and formulas."""

import re
from dataclasses import replace
from typing import Any

from IPython.display import display

from coursekit import formulas
from coursekit.check.expressions import AVERAGES, RUNNING_SUMS, expressions_report, is_blank
from coursekit.check.proof_questions import INDUCTION, SMALL_CASES, WARM_UP, ProofQuestion
from coursekit.check.report import Failed, Report, show
from coursekit.proofs.printing import plain

NOT_EXACT = "This question asks for an exact formula, and big-O hides constant factors."


def averages(avg_1: Any, avg_2: Any, avg_3: Any) -> Failed | None:
    """Question 1.2: try each expression against the recurrences, on numbers."""
    return show(expressions_report(AVERAGES, [avg_1, avg_2, avg_3]))


def running_sums(S_1: Any, S_2: Any, S_3: Any) -> Failed | None:
    """Question 1.3: try each expression against the recurrence, on numbers."""
    return show(expressions_report(RUNNING_SUMS, [S_1, S_2, S_3]))


def warm_up(text: Any) -> Failed | None:
    """Mark the practice proof. It has no points, so it never fails a notebook's validation."""
    _show_proof(WARM_UP, text)
    return None


def small_cases(text: Any) -> Failed | None:
    """Question 1.4: mark the cases t = 2 and t = 3."""
    return _show_proof(SMALL_CASES, text)


def induction(text: Any) -> Failed | None:
    """Question 1.5: mark the induction."""
    return _show_proof(INDUCTION, text)


def dense_cost(text: Any) -> Failed | None:
    """Question 2.1: show how the formula is read, and not whether it is right."""
    return show(formula_report("Question 2.1", text))


def most_nonzeros(text: Any) -> Failed | None:
    """Question 2.3: show how the formula is read, and not whether it is right."""
    report = formula_report("Question 2.3", text)
    if report.passed and formulas.has_big_o(text):
        report = replace(report, notes=[f"{NOT_EXACT} Leave out the `O`.", *report.notes])
    return show(report)


def _show_proof(question: ProofQuestion, text: Any) -> Failed | None:
    answer = question.mark(text)
    html, plain_text = answer.render()
    display({"text/html": html, "text/plain": plain_text}, raw=True)
    return None if answer.proof.complete else Failed()


def as_read(text: Any) -> str:
    """A formula as the grader understands it. Raises ValueError if it does not."""
    if not isinstance(text, str):
        raise ValueError("Put the formula between quotes.")
    return re.sub(r"\b[jlt]\b", lambda letter: letter[0].upper(), plain(formulas.read(text)))


def formula_report(title: str, text: Any) -> Report:
    """Whether a formula can be read, and as what."""
    if is_blank(text):
        return Report(title, "not answered yet.", passed=False, answered=False)
    try:
        verdict = f"read as `{as_read(text)}`."
    except ValueError as error:
        return Report(title, f"this cannot be read. {error}", passed=False)
    return Report(title, verdict, True, notes=["Whether it is right is checked after you submit."])
