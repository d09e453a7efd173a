"""What expressions are made of: terms at an index, about which nothing is assumed."""

from collections.abc import Mapping
from typing import NamedTuple

from coursekit.proofs.coefficients import Coefficient


class Index(NamedTuple):
    """`t + offset`, `k + offset`, or with no anchor the number `offset`."""

    anchor: str
    offset: int

    def plus(self, steps: int) -> "Index":
        """The index `steps` later."""
        return Index(self.anchor, self.offset + steps)

    def __str__(self) -> str:
        if not self.anchor:
            return str(self.offset)
        return f"{self.anchor}{self.offset:+}" if self.offset else self.anchor


class Atom(NamedTuple):
    """One term, or the sum of k^power times the term over k = 1..t. Later sequences sort last."""

    rank: int
    name: str
    at: Index
    power: int | None = None


Form = dict[Atom, Coefficient]
Bound = Mapping[str, Index]  # what each letter stands for
ONE = Atom(-2, "", Index("", 0))  # the atom of plain numbers
T = Index("t", 0)
