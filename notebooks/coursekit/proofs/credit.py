"""Turns a marked proof into points."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from coursekit.proofs.marks import FAULTS, MarkedProof, Status


class Credit(NamedTuple):
    """One line of a marking scheme."""

    title: str
    earned: float
    possible: float


@dataclass(frozen=True)
class Scheme:
    """The points of an induction. The rules in `given` are used by the lines that it comes with."""

    base: float
    rules: Mapping[str, float]
    closed: float
    reasons: float
    given: frozenset[str] = frozenset()


def induction_credit(proof: MarkedProof, scheme: Scheme) -> list[Credit]:
    """The credit for an induction. All of it is earned by a complete proof, and by no other."""
    cases = [part for part in proof.parts if part.case is not None]
    if proof.base(proof.theory.first).proved:
        base = 1.0 if all(_clean(proof, part.case) for part in cases) else 0.5
    else:
        base = 0.5 * any(part.reached for part in cases)
    if any(part.proved for part in proof.steps):
        rules = set(scheme.rules)
    else:
        rules = set().union(*(part.earned for part in proof.steps))
    if rules <= scheme.given:
        rules = set()
    closed = any(part.proved for part in proof.steps) and _clean(proof, None)
    reasons = bool(rules) and all(mark.status is not Status.REASON for mark in proof.marks)
    return [
        Credit("base case", base * scheme.base, scheme.base),
        *(Credit(name, points * (name in rules), points) for name, points in scheme.rules.items()),
        Credit("reaching the goal", closed * scheme.closed, scheme.closed),
        Credit("reasons", reasons * scheme.reasons, scheme.reasons),
    ]


def cases_credit(proof: MarkedProof, each: float, reasons: float) -> list[Credit]:
    """The credit for cases: half of one for a side worked out, less `reasons` if any is off."""
    credit = []
    for case in proof.cases or ():
        part = proof.base(case)
        share = 1.0 if part.proved else 0.5 * (part.worked or part.reached)
        credit.append(Credit(f"t = {case}", share * each, each))
    if not proof.complete and any(line.earned for line in credit):
        if any(mark.status is Status.REASON for mark in proof.marks):
            credit.append(Credit("reasons", -reasons, 0))
        elif all(line.earned == line.possible for line in credit):
            credit.append(Credit("other lines", -reasons, 0))
    return credit


def _clean(proof: MarkedProof, case: int | None) -> bool:
    doubtful = FAULTS | {Status.BEYOND, Status.CARRIED}
    marks = (mark for part in proof.parts if part.case == case for mark in part.marks)
    return not any(mark.status in doubtful for mark in marks)
