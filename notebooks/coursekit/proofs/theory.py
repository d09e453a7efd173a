"""What a proof is about, as data: sequences, the rules that define them, and a claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sequence:
    """A name that takes an index. It starts at its first `initial` value, or else at 1."""

    name: str
    symbol: str = ""  # how it is typeset, if not as its name
    aliases: tuple[str, ...] = ()
    initial: Mapping[int, int] = field(default_factory=dict)

    @property
    def start(self) -> int:
        """The lowest index at which the sequence is defined."""
        return min(self.initial, default=1)


@dataclass(frozen=True)
class Parameter:
    """A constant other than zero. A proof may take it to be `allowed` in place of a symbol."""

    name: str
    symbol: str = ""
    aliases: tuple[str, ...] = ()
    allowed: int | None = None
    lookalike: str = ""  # a letter typed for its symbol, in a proof that has no such index


@dataclass(frozen=True)
class Rule:
    """An equation `x(t) = ...` that defines x after its initial values.

    Its right side may use earlier terms of x, and sequences listed before x in the theory.
    A reason cites it by its name, an alias, or any word that begins with one of those.
    """

    name: str
    equation: str
    aliases: tuple[str, ...] = ()
    abbreviation: bool = False  # the hypothesis may be stated with this rule written out


@dataclass(frozen=True, eq=False)
class Theory:
    """A claim about every t from `first` on, and all that its proof may use."""

    sequences: tuple[Sequence, ...]
    rules: tuple[Rule, ...]
    claim: str
    first: int = 1
    parameters: tuple[Parameter, ...] = ()
    vectors: bool = False  # if so, a term of a sequence cannot be added to a number
    claim_aliases: tuple[str, ...] = ()  # other ways to cite the hypothesis

    def _repr_html_(self) -> str:
        from coursekit.proofs.display import theory_html

        return theory_html(self)

    def __repr__(self) -> str:
        rules = [f"[{rule.name}] {rule.equation}" for rule in self.rules]
        return "\n".join([*rules, f"claim: {self.claim} for every t >= {self.first}"])
