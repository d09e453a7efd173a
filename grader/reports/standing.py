"""Where one student stands, and whether their score is final."""

import hashlib
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from grader.late import Total
from grader.lms.receipt import Receipt
from grader.records import Record
from grader.reports.questions import Key
from grader.result import Result

FINAL = "final"
NO_SUBMISSION = "no submission"
NOT_GRADED = "not graded"
CHANGED = "changed since grading"
UNREADABLE = "unreadable"
NEEDS_REVIEW = "needs review"
AWAITS_MARKING = "awaits marking"

REMEDIES = {
    NOT_GRADED: "Run `perceptron-kit grade`.",
    CHANGED: "Run `perceptron-kit grade`.",
    UNREADABLE: "Put a readable copy under `submitted/` and grade again, "
    "or let the score stand with `perceptron-kit export --accept ID`.",
    NEEDS_REVIEW: "Look at the work, correct it or its marks if need be, "
    "and let the score stand with `perceptron-kit export --accept ID`.",
    AWAITS_MARKING: "Run `jupyter lab` here, and enter the marks under Nbgrader > Formgrader. "
    "Its Resolve button keeps an earlier mark.",
}


class Mark(NamedTuple):
    """The score for one question, and whether a person has yet to give it."""

    score: float
    pending: bool
    by_hand: bool

    def outcome(self, points: float) -> str:
        """pending, full, partial or none."""
        if self.pending:
            return "pending"
        return "full" if self.score >= points else "partial" if self.score > 0 else "none"


@dataclass
class Standing:
    """One student's work on one assignment."""

    id: str
    name: str = ""
    keys: tuple[str, ...] = ()  # other things that an LMS may know the student by
    total: Total | None = None
    marks: dict[Key, Mark] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    record: Record | None = None  # None if stock nbgrader graded it
    receipt: Receipt | None = None  # None unless `collect` filed it
    ungraded: str | None = None  # NO_SUBMISSION, NOT_GRADED or CHANGED
    doubts: list[str] = field(default_factory=list)  # what a person should look at
    accepted: str | None = None  # the `case` that the instructor let stand

    @property
    def penalty(self) -> float:
        """The points lost to lateness."""
        return self.total.penalty if self.total else 0.0

    @property
    def score(self) -> float:
        """The points earned so far, less the penalty."""
        return self.total.points - self.penalty if self.total else 0.0

    @property
    def pending(self) -> list[Key]:
        """The questions that a person has yet to mark."""
        return [key for key, mark in self.marks.items() if mark.pending]

    @property
    def case(self) -> str:
        """A digest of the work and the doubts: accepting one case does not accept the next."""
        answers = self.record and self.record.answers
        work = (self.receipt and self.receipt.digest, self.total and self.total.submitted)
        return hashlib.sha256(repr((self.doubts, answers, work)).encode()).hexdigest()

    @property
    def in_doubt(self) -> bool:
        """Whether there are doubts that the instructor has not settled."""
        return bool(self.doubts) and self.accepted != self.case

    @property
    def status(self) -> str:
        """FINAL, or the first thing that stands in its way."""
        if self.ungraded:
            return self.ungraded
        if self.in_doubt:
            return UNREADABLE if self.record and self.record.status == UNREADABLE else NEEDS_REVIEW
        return AWAITS_MARKING if self.pending else FINAL

    @property
    def final(self) -> bool:
        """Whether the score may go to an LMS."""
        return self.status == FINAL

    @property
    def reasons(self) -> list[str]:
        """What grading repaired or could not do, and every other doubt."""
        return list(dict.fromkeys([*(self.record.reasons if self.record else []), *self.doubts]))

    @property
    def lateness(self) -> str:
        """How late the work was, in words; empty if it was not."""
        if self.total and self.total.late:
            return f"{_duration(self.total.late)} late"
        if self.receipt and self.receipt.late:
            return f"marked late by {self.receipt.lms}"
        return ""

    def result(self, key: Key) -> Result | None:
        """What the hidden check said about a question."""
        return self.record.results.get(key[0], {}).get(key[1]) if self.record else None

    def why_pending(self, key: Key) -> str:
        """Why a person was asked to mark a question that is usually graded automatically."""
        asked = self.record.review.get(key[0], {}).get(key[1]) if self.record else None
        result = self.result(key)
        return asked or (result and result.review) or ""


def _duration(time: timedelta) -> str:
    """
    >>> _duration(timedelta(days=1, minutes=5)), _duration(timedelta(seconds=9))
    ('1 d 5 min', '9 s')
    """
    parts = [(time.days, "d"), (time.seconds // 3600, "h"), (time.seconds // 60 % 60, "min")]
    return " ".join(f"{n} {unit}" for n, unit in parts if n) or f"{max(1, time.seconds)} s"
