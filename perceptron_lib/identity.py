"""The averaging identity in sympy: the first cases unrolled, and the induction step for any t.

(1) theta_t = theta_{t-1} + eta g_t        (2) avg_t = (theta_1 + ... + theta_t) / t
(3) S_t = S_{t-1} + (t-1) eta g_t          (4) avg_t = theta_t - S_t / t
"""

from collections.abc import Callable
from typing import NamedTuple

from sympy import Expr, Integer, Symbol, cancel, expand, symbols

Recurrence = Callable[[Expr, Expr, Expr], Expr]  # (S_{t-1}, t, eta g_t) -> S_t

ETA = Symbol("eta")


def running_sum(previous: Expr, t: Expr, update: Expr) -> Expr:
    """Equation (3)."""
    return previous + (t - 1) * update


class Case(NamedTuple):
    """Step `t`, written out in the update vectors g1, g2, ..."""

    t: int
    theta: Expr
    S: Expr
    by_definition: Expr
    by_formula: Expr

    @property
    def holds(self) -> bool:
        """Whether (2) and (4) agree."""
        return expand(self.by_definition - self.by_formula) == 0


def unroll(n: int = 3, recurrence: Recurrence = running_sum, eta: Expr | int = ETA) -> list[Case]:
    """Steps 1 to `n`, from theta_0 = S_0 = 0.

    >>> unroll(3, eta=1)[-1].by_formula
    g1 + 2*g2/3 + g3/3
    """
    theta = S = total = Integer(0)
    cases = []
    for t in range(1, n + 1):
        update = eta * Symbol(f"g{t}")
        theta += update
        total += theta
        S = expand(recurrence(S, Integer(t), update))
        cases.append(Case(t, theta, S, expand(total / t), expand(theta - S / t)))
    return cases


def step_residual(recurrence: Recurrence = running_sum) -> Expr:
    """(2) minus (4) at a symbolic t, given that they agree at t-1. Zero proves the step.

    >>> step_residual()
    0
    >>> step_residual(lambda S, t, update: S + t * update)
    eta*g_t/t
    """
    t, g, theta_before, S_before = symbols("t g_t theta_{t-1} S_{t-1}")
    average_before = theta_before - S_before / (t - 1)  # the hypothesis
    theta = theta_before + ETA * g
    by_definition = ((t - 1) * average_before + theta) / t
    by_formula = theta - recurrence(S_before, t, ETA * g) / t
    return cancel(by_definition - by_formula)


def holds_for_all_t(recurrence: Recurrence = running_sum) -> bool:
    """Whether the base case t = 1 and the induction step both hold."""
    return unroll(1, recurrence)[0].holds and step_residual(recurrence) == 0
