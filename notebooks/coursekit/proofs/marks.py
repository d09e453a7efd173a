"""What the checker found: a mark for each statement, and how far each part of the proof got."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from coursekit.proofs.elimination import Support
from coursekit.proofs.reading import Statement
from coursekit.proofs.syntax import Node
from coursekit.proofs.theory import Theory


class Status(Enum):
    """The verdict on a statement. Its value is the title of that kind of fault."""

    NOTE = "A heading or a remark"
    HOLDS = "Follows"
    CARRIED = "Rests on an earlier slip"
    BEYOND = "Needs a person"
    REASON = "A reason is missing or wrong"
    FALSE = "A line is false"
    LEAP = "A leap"
    CIRCULAR = "Circular reasoning"
    UNDEFINED = "A line has no meaning"
    UNREADABLE = "A line cannot be read"


FAULTS = {Status.FALSE, Status.LEAP, Status.CIRCULAR, Status.UNDEFINED, Status.UNREADABLE}


@dataclass(frozen=True)
class Step:
    """One accepted equality. Left minus right is exactly the sum of rules in `support`."""

    left: Node
    right: Node
    support: Support


@dataclass(frozen=True)
class Mark:
    """The verdict on a statement, with the rules that carried it."""

    statement: Statement
    status: Status
    message: str = ""
    rules: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()


@dataclass
class Part:
    """A base case (`case` is its t) or an inductive step (to t + `shift`, for t from `lowest`)."""

    case: int | None
    shift: int = 0
    lowest: int = 1
    statements: list[Statement] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    worked: bool = False  # a side of the claim has been unrolled into the inputs
    earned: set[str] = field(default_factory=set)  # rules used just as a whole proof needs them
    certificate: Support | None = None  # the claim as a sum of rules, as its lines add up to it

    @property
    def reached(self) -> bool:
        """Whether its accepted lines arrive at the claim."""
        return self.certificate is not None

    @property
    def proved(self) -> bool:
        """Whether it arrives at the claim with no fault on the way, reasons aside."""
        return self.reached and not any(mark.status in FAULTS for mark in self.marks)


@dataclass(frozen=True, repr=False)
class MarkedProof:
    """A proof after checking. It shows itself typeset in a notebook, and prints as plain text."""

    theory: Theory
    cases: tuple[int, ...] | None  # the cases that were asked for, or None for an induction
    parts: tuple[Part, ...] = ()
    settings: Mapping[str, int] = field(default_factory=dict)  # such as eta = 1, if it took that
    refusal: str = ""
    unchecked: str = ""  # what else the text holds that only a person can judge

    @property
    def marks(self) -> list[Mark]:
        """Every mark, in the order of the text."""
        marks = [mark for part in self.parts for mark in part.marks]
        return sorted(marks, key=lambda mark: mark.statement.line)

    @property
    def steps(self) -> list[Part]:
        """The parts that are inductive steps."""
        return [part for part in self.parts if part.case is None]

    def base(self, case: int) -> Part:
        """The base case for this t, or an empty one."""
        return next((part for part in self.parts if part.case == case), Part(case))

    @property
    def first_bad_line(self) -> int | None:
        """The number of the first line that is at fault, counting from 1."""
        bad = FAULTS | {Status.REASON}
        return next((mark.statement.line for mark in self.marks if mark.status in bad), None)

    @property
    def gaps(self) -> dict[str, str]:
        """What the proof still lacks, apart from its faulty lines: an id and a message for each."""
        found = {}
        for case in self.cases or (self.theory.first,):
            if self.base(case).reached:
                continue
            if any(s.sides or s.error for s in self.base(case).statements):
                found[f"unfinished case {case}"] = f"The case t = {case} is unfinished: {UNJOINED}"
            else:
                why = "" if self.cases else ", so the induction has nothing to start from"
                found[f"missing case {case}"] = f"The case t = {case} is missing{why}."
        if self.cases is None and not any(part.reached for part in self.steps):
            if any(statement.sides for part in self.steps for statement in part.statements):
                found["unfinished step"] = f"The inductive step is unfinished: {UNJOINED}"
            else:
                found["missing step"] = (
                    "The inductive step is missing: no list of cases covers every t."
                )
        return found

    @property
    def complete(self) -> bool:
        """Whether it proves all that was asked, with every line and every reason right."""
        sound = all(mark.status in (Status.NOTE, Status.HOLDS) for mark in self.marks)
        return sound and not self.gaps

    @property
    def review(self) -> str | None:
        """Why a person must look at this proof, if one must."""
        if self.refusal or self.unchecked:
            return self.refusal or self.unchecked
        for mark in self.marks:
            if mark.status in (Status.UNREADABLE, Status.BEYOND):
                return f"Line {mark.statement.line}: {mark.message}"
        prose = [mark.statement.line for mark in self.marks if mark.statement.prose]
        if prose and not self.complete:
            return f"Line {prose[0]} is in words, which the checker does not judge."
        return None

    @property
    def verdict(self) -> str:
        """`complete`, `faulty`, or `review` if nothing is surely wrong and a person must decide."""
        if self.complete:
            return "complete"
        undecided = self.unchecked or (self.review and self.first_bad_line is None)
        return "review" if undecided else "faulty"

    def _repr_html_(self) -> str:
        from coursekit.proofs.display import proof_html

        return proof_html(self)

    def __repr__(self) -> str:
        from coursekit.proofs.display import proof_text

        return proof_text(self)


UNJOINED = "no chain of accepted lines joins the two sides of the claim yet."
