"""Grades a formula by what it means: right, a true but loose bound, or wrong."""

import math
from itertools import product
from typing import NamedTuple

from coursekit.check.written import NOT_EXACT
from coursekit.formulas import evaluate, has_big_o

LARGE, LARGER = 1e20, 1e60  # two values of J, far apart on each ray
DRIFT = 1.1  # a ratio that moves by more between them is not a constant; log log J moves by 1.29
RAYS = {
    "L stays small": lambda J: 3,
    "L = log J": math.log2,
    "L = sqrt(J)": math.sqrt,
    "L = J / log J": lambda J: J / math.log2(J),
    "L = J / 2": lambda J: J / 2,
    "L = J": lambda J: J,
}
SIZES = [*range(1, 9), 12, 50, 1000, 10**6, 10**15]


class Verdict(NamedTuple):
    """A share of the points, and the evidence."""

    share: float
    message: str


def judge_dense_cost(text: str) -> Verdict:
    """Compare growth with J's along rays on which 1 <= L <= J, with T fixed or growing."""
    drifts = {}
    for (name, ray), steps in product(RAYS.items(), (0, 0.5, 2)):
        near, far = (evaluate(text, J=J, L=ray(J), T=5 * J**steps) / J for J in (LARGE, LARGER))
        drift = math.inf if far == math.inf else far / near if near > 0 else 0
        drifts[name + " and T grows" * bool(steps)] = drift
    if slower := [ray for ray, drift in drifts.items() if not drift > 1 / DRIFT]:
        return Verdict(
            0,
            "The loop visits all J features, zero or not. "
            f"This grows more slowly than that when {slower[0]}.",
        )
    if faster := [ray for ray, drift in drifts.items() if drift > DRIFT]:
        return Verdict(
            0.5,
            "The loop does a constant amount of work for each of the J features. "
            f"This grows faster than that when {faster[0]}.",
        )
    return Verdict(1, "The loop does a constant amount of work for each of the J features.")


def judge_most_nonzeros(text: str) -> Verdict:
    """Compare exactly with min(J, T L), on a grid where either can be the smaller."""
    loose = Verdict(0.5, NOT_EXACT) if has_big_o(text) else None
    for J, L, T in product(SIZES, repeat=3):
        if L > J:
            continue
        got, most = evaluate(text, J=J, L=L, T=T), min(J, T * L)
        if not math.isclose(got, most, rel_tol=1e-9):
            witness = (
                f"With J = {J}, L = {L} and T = {T} this gives {got:g}, and the most is {most}."
            )
            if not got > most:
                return Verdict(0, witness)
            loose = loose or Verdict(0.5, witness)
    return loose or Verdict(1, "Each step can add L more, until all J are in use.")
