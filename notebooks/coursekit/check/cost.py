"""Measure cost by the entries that a function touches, never by the clock."""

import tracemalloc
from collections.abc import Callable, Iterator, KeysView, Mapping, MutableMapping
from typing import Any

from coursekit.check.arguments import Tally, WordTagging
from coursekit.check.budget import Budget, OverBudget, quietly
from coursekit.check.calling import Function, attempt, beside, standing_in
from coursekit.check.marking import Key
from coursekit.check.values import plain, same

J = 1000  # the number of weights, in both measurements
SPARSE = {"w3": 2.0, "w500": -0.5, "w998": 1.0, "new": 3.0}
MAX_TOUCHES = 15 * len(SPARSE)
COPY_BYTES = 16 * J  # a dict takes about 36 bytes an entry, and an honest step 2,000 in all
HEAVY_STEPS = 3  # one or two may be a dict that grows, or a cache that fills


def overspent(function: Function, key: Key) -> tuple[str, str] | None:
    """How an answer costs too much: a mistake's id, or "", and the evidence."""
    try:
        if key.exercise.name == "train_averaged":
            return _averaging(function)
        return _sparse(function, key)
    except Exception:
        return "", f"It did not finish on a `theta` of {J:,} weights."


class Ledger:
    """The entries of a weight vector, kept by the checker, which counts each touch."""

    def __init__(self) -> None:
        self.entries: dict[Any, Any] = {f"w{j}": 1.0 for j in range(J)}
        self.keys = list(self.entries)
        self.touches = 0

    def touch(self, action: str, key: Any = None, value: Any = None) -> tuple[bool, Any]:
        """Whether the allowance still holds, and the result of one access."""
        self.touches += 1
        if action == "set":
            self.entries[key] = value
        elif action == "delete":
            self.entries.pop(key, None)
        result = self.keys[key] if action == "key" else self.entries.get(key)
        return self.touches <= MAX_TOUCHES, result


class _Keys(KeysView):
    def __and__(self, other: Any) -> set:
        """Walk the smaller side, as a real dict's keys do."""
        small, large = sorted((self, other), key=len)
        return {key for key in small if key in large}


class _Small(dict):
    def keys(self) -> Any:
        return _Keys(self)


class Watched(MutableMapping, dict):  # type: ignore[misc]
    """A dict to the student, but every access goes through a Ledger's `touch`."""

    def __init__(self, touch: Callable[..., tuple[bool, Any]]) -> None:
        self._touch = touch

    def _ask(self, *request: Any) -> Any:
        allowed, result = self._touch(*request)
        if not allowed:
            raise OverBudget
        return result

    def get(self, key: Any, default: Any = None) -> Any:
        value = self._ask("get", key)
        return default if value is None else value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        self[key] = value = self.get(key, default)
        return value

    def keys(self) -> Any:
        return _Keys(self)

    def copy(self) -> dict:
        return dict(self.items())

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0.0)  # another property charges for reading a missing key

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask("set", key, plain(value))

    def __delitem__(self, key: Any) -> None:
        self._ask("delete", key)

    def __iter__(self) -> Iterator[Any]:
        return (self._ask("key", position) for position in range(J))

    def __len__(self) -> int:
        return J

    def __or__(self, other: Any) -> Any:
        return self.copy() | other

    def __ror__(self, other: Any) -> Any:
        return other | self.copy()

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __repr__(self) -> str:
        return "{...}"  # a debugging print is free


def run_watched(function: Function, touch: Function, updates: bool, dot: Function | None) -> Any:
    """Call a sparse function on a watched `theta`, beside the student's code."""

    def call() -> Any:
        result = function(Watched(touch), _Small(SPARSE), *[1] * updates)
        return None if updates else result  # an update may return `theta`, which we must not read

    def lent_dot(theta: Mapping, f: Mapping) -> Any:
        return dot and dot({key: theta.get(key, 0) for key in f}, dict(f))

    budget = Budget(function, 20 * J)
    with quietly(), standing_in({"sparse_dot": lent_dot} if dot else {}, budget, False):
        return attempt(call, budget).value


def _sparse(function: Function, key: Key) -> tuple[str, str] | None:
    ledger, is_dot = Ledger(), not key.exercise.in_place
    value = beside(function, run_watched, ledger.touch, not is_dot, key.siblings.get("sparse_dot"))
    sizes = f"With J = {J:,} weights and L = {len(SPARSE)} features"
    if ledger.touches > MAX_TOUCHES:
        return "whole-vector", f"{sizes}, it was stopped after touching {MAX_TOUCHES} entries."
    got = plain(value if is_dot else list(map(ledger.entries.get, SPARSE)))
    if not same(got, 2.5 if is_dot else [3.0, 0.5, 2.0, 3.0]):
        return "", f"{sizes}, the result was wrong, so its cost does not count yet."
    return None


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
        if len(x) == 1:
            tracemalloc.start()
            self.start = self.budget.used


def run_metered(function: Function) -> tuple[str, list[str]]:
    """Train on one sentence that makes J weights, then on one-word sentences."""
    budget = Budget(function, 300 * J)
    task = _MeteredTagging(budget)

    class Word(str):
        def __repr__(self) -> str:
            task.printed = True  # printing the weights takes memory, but is no part of the cost
            return super().__repr__()

    long = ([Word(f"w{j}") for j in range(J // 2)], ["V"] * (J // 2))
    short = [([f"s{t}"], ["NV"[t % 2]]) for t in range(9)]
    last = (["the", "end"], ["N", "N"])

    def train() -> None:
        function([long, *short, last], task.features, task.decode, 1, 1)

    with quietly():
        outcome = attempt(train, budget)
    tracemalloc.stop()
    return outcome.kind, task.heavy


def _averaging(function: Function) -> tuple[str, str] | None:
    kind, heavy = beside(function, run_metered)
    if kind == "returned" and len(heavy) < HEAVY_STEPS:
        return None
    if kind != "endless":
        raise ValueError(kind)
    verb = "copied" if "copy" in heavy else "went through"
    return "whole-vector", (
        f"With J = {J:,} weights, steps on one-word sentences, which change at most 4 weights, "
        f"{verb} the whole vector."
    )
