"""What stands in the judge for a student's object that is not plain data."""

from collections.abc import Callable, Iterator
from typing import Any, Self


class Remote:
    """An object in the student process. It equals nothing; its attributes are fetched."""

    def __init__(self, ask: Callable[..., Any], reference: list[Any], name: str, text: str) -> None:
        self._ask, self._reference, self._text = ask, reference, text
        self._owner: object = None  # the process that the reference is good in; None for any
        self.__name__ = name

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return 0

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "run_beside":
            raise AttributeError(name)
        return self._ask("attribute", self, name)


class RemoteModule(Remote):
    """A module that the student's cells imported."""


class RemoteIterable(Remote):
    """A generator, a view or the like."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ask("items", self))


class RemoteFunction(Remote):
    """A function or a class."""

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        """Call it. Arguments that it mutates change here too."""
        return self._ask("call", self, arguments, tuple(options.items()))

    def run_beside(self, helper: Callable[..., Any], *arguments: Any) -> Any:
        """`helper(the function, *arguments)` in the student process, which imports `helper`."""
        return self._ask("beside", helper.__module__, helper.__qualname__, self, *arguments)


KINDS = {
    "object": Remote,
    "module": RemoteModule,
    "iterable": RemoteIterable,
    "function": RemoteFunction,
}
