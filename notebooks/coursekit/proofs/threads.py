"""A line of argument as it stands, and the credit that its progress earns."""

from dataclasses import dataclass, field

from coursekit.proofs.atoms import Form, Index
from coursekit.proofs.coefficients import Coefficient
from coursekit.proofs.elimination import Support
from coursekit.proofs.forms import Algebra
from coursekit.proofs.syntax import Node

GOAL = ("goal", Index("", 0))  # stands in the support of an equation that is only wanted


@dataclass(frozen=True)
class Thread:
    """The equation `head = last`, as far as a chain or a run of `=>` or `<=>` lines has got."""

    head: Form
    last: Form
    node: Node  # the last expression, as typed
    support: Support = field(default_factory=dict)  # the rules in its accepted steps
    slips: int = 0  # how many of its steps were not accepted
    label: str = ""
    before: tuple["Thread", ...] = ()  # just after a slip: what the next line may follow instead

    @property
    def wanted(self) -> bool:
        """Whether it is what remains to be shown, and not something known."""
        return GOAL in self.support


def earned(thread: Thread, sides: tuple[Form, Form], needed: Support, algebra: Algebra) -> set[str]:
    """The rules that a thread has used in just the amount that the whole step needs.

    `needed` is the one combination of rules that gives the claim. The amounts must agree with
    it on the scale at which the thread left a side of the claim, or, for a thread that began
    elsewhere, with each other. So a list of true facts earns nothing, nor does adding zero.
    """
    if thread.slips > 1:
        return set()
    shares = {
        instance: algebra.numbers.over(thread.support[instance], amount)
        for instance, amount in needed.items()
        if instance in thread.support
    }
    scale = scale_of(thread, sides, algebra)
    return {
        name
        for (name, _), share in shares.items()
        if share == scale
        or any(share == same and name != other for (other, _), same in shares.items())
    }


def scale_of(thread: Thread, sides: tuple[Form, Form], algebra: Algebra) -> Coefficient | None:
    """The multiple of the claim that a thread will reach, if it set out from the claim."""
    if thread.wanted:
        return -thread.support[GOAL]
    left, right = sides
    starts = (left, algebra.minus({}, right), algebra.minus(left, right))
    return next(filter(None, (algebra.ratio(thread.head, start) for start in starts)), None)
