"""The cost of a sparse operation: the entries that it touches, counted on the checker's side."""

import dis
import sys
from collections.abc import Callable, Iterator, KeysView, Mapping, MutableMapping
from typing import Any

from coursekit.check.budget import Budget, OverBudget, quietly
from coursekit.check.calling import Function, attempt, beside, standing_in
from coursekit.check.marking import Key
from coursekit.check.values import plain, same

J = 1000
SPARSE = {"w3": 2.0, "w500": -0.5, "w998": 1.0, "new": 3.0}
MAX_TOUCHES = 15 * len(SPARSE)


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
    def __iter__(self) -> Iterator[Any]:
        """In `f.keys() & theta.keys()` real dicts walk only `f`, so that must not be a scan."""
        caller = sys._getframe(1)
        here = (op for op in dis.get_instructions(caller.f_code) if op.offset == caller.f_lasti)
        if any(op.argrepr in ("&", "-") for op in here):
            return (key for key in SPARSE if key in self)
        return super().__iter__()


_DICT: Any = dict  # a base only for `isinstance`: MutableMapping supplies the behaviour


class Watched(MutableMapping, _DICT):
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

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Mapping) and len(other) == J and self.copy() == other

    def __ne__(self, other: Any) -> bool:
        return not self == other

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
        result = function(Watched(touch), dict(SPARSE), *[1] * updates)
        return None if updates else result  # an update may return `theta`, which we must not read

    def lent_dot(theta: Mapping, f: Mapping) -> Any:
        return dot and dot({key: theta.get(key, 0) for key in f}, dict(f))

    budget = Budget(function, 20 * J)
    with quietly(), standing_in({"sparse_dot": lent_dot} if dot else {}, budget, False):
        return attempt(call, budget).value


def sparse_cost(function: Function, key: Key) -> tuple[str, str]:
    """A mistake's id and the evidence that the cost is too high. Both are empty if it is not."""
    ledger, is_dot = Ledger(), not key.exercise.in_place
    value = beside(function, run_watched, ledger.touch, not is_dot, key.siblings.get("sparse_dot"))
    sizes = f"With J = {J:,} weights and L = {len(SPARSE)} features"
    if ledger.touches > MAX_TOUCHES:
        return "whole-vector", f"{sizes}, it was stopped after touching {MAX_TOUCHES} entries."
    got = plain(value if is_dot else list(map(ledger.entries.get, SPARSE)))
    if not same(got, 2.5 if is_dot else [3.0, 0.5, 2.0, 3.0]):
        return "", f"{sizes}, the result was wrong, so its cost does not count yet."
    return "", ""
