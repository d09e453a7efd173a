"""The cost of a training step. The weights are the trainer's own, so this is counted beside it.

A loop over the weights runs a line for each, and a copy takes memory for each.
"""

import tracemalloc
from collections.abc import Mapping
from typing import Any

from coursekit.check.arguments import Tally, WordTagging
from coursekit.check.budget import Budget, OverBudget, quietly
from coursekit.check.calling import Function, attempt, beside

J = 2500
MAX_LINES = 300 * J
COPY_BYTES = 16_000  # a list of the keys takes 8 J, and an honest step about 2,000
LAST_PASS_LINES = 25 * J  # after the last step, for any number of passes that is not one a step
HEAVY_STEPS = 3  # one or two may be a dict that grows, or a cache that fills


class _MeteredTagging(WordTagging):
    """Notes the steps that loop over the weights or copy them, from one example to the next."""

    def __init__(self, budget: Budget) -> None:
        super().__init__({})
        self.budget = budget
        self.word = ""
        self.start = 0  # the lines used before this step, if it is being measured
        self.printed = False
        self.heavy: list[str] = []

    def features(self, x: list[str], y: list[str]) -> Tally:
        self._reach(x)
        return super().features(x, y)

    def decode(self, x: list[str], theta: Mapping[Any, float]) -> list[str]:
        self._reach(x)
        return super().decode(x, theta)

    def _reach(self, x: list[str]) -> None:
        if x[0] == self.word:
            return
        if self.start and self.budget.used - self.start >= J:
            self.heavy.append("loop")
        elif self.start and not self.printed and tracemalloc.get_traced_memory()[1] >= COPY_BYTES:
            self.heavy.append("copy")
        if len(self.heavy) >= HEAVY_STEPS:
            raise OverBudget
        tracemalloc.stop()
        self.word, self.printed, self.start = x[0], False, 0
        self.budget.limit = self.budget.used + LAST_PASS_LINES if x[0] == "last" else MAX_LINES
        if len(x) == 1:
            tracemalloc.start()
            self.start = self.budget.used


def run_metered(function: Function) -> tuple[str, list[str]]:
    """Train on one sentence that makes J weights, then on short ones."""
    budget = Budget(function, MAX_LINES)
    task = _MeteredTagging(budget)

    class Word(str):
        def __repr__(self) -> str:
            task.printed = True  # printing the weights takes memory, but is no part of the cost
            return super().__repr__()

    long = ([Word(f"w{j}") for j in range(J // 2)], ["V"] * (J // 2))
    short = [([f"s{t}"], ["NV"[t % 2]]) for t in range(9)]
    unmetered = [([f"u{t}", "too"], ["NV"[t % 2]] * 2) for t in range(30)]
    last = (["last", "one"], ["N", "N"])

    def train() -> None:
        function([long, *short, *unmetered, last], task.features, task.decode, 1, 1)

    with quietly():
        outcome = attempt(train, budget)
    tracemalloc.stop()
    return outcome.kind, task.heavy


def step_cost(function: Function) -> tuple[str, str]:
    """A mistake's id and the evidence that the cost is too high. Both are empty if it is not."""
    kind, heavy = beside(function, run_metered)
    if kind == "returned" and len(heavy) < HEAVY_STEPS:
        return "", ""
    if kind != "endless":
        return "", f"It failed on a run with J = {J:,} weights."
    verb = "copied" if "copy" in heavy else "went through"
    return "whole-vector", (
        f"With J = {J:,} weights, steps that change only a few of them {verb} the whole vector."
    )
