"""The questions that are answered with a proof: what each asks, comes with, and is worth."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from coursekit.check.expressions import is_blank
from coursekit.proofs import AVERAGING, ODD_NUMBERS, MarkedProof, Theory, check_proof
from coursekit.proofs.credit import Credit, Scheme, cases_credit, induction_credit
from coursekit.proofs.display import proof_html, proof_text, remarks, summary
from coursekit.proofs.reading import COMMENT_SIGNS, Kind

PLACEHOLDERS = ("#yourans", "#yourcode", "###begin", "###end")
CLOSING = re.compile(r"\W*(?:q\.?e\.?d|done|proof)?\W*", re.IGNORECASE)
COMMENTED_WORDS = 15  # more than this in whole-line comments may be an argument


@dataclass(frozen=True)
class Answer:
    """A student's proof, marked."""

    title: str
    proof: MarkedProof
    credit: list[Credit]
    answered: bool
    review: str | None

    @property
    def share(self) -> float:
        """The part of the points that it earns, from 0 to 1."""
        possible = sum(line.possible for line in self.credit)
        return sum(line.earned for line in self.credit) / possible if possible else 0.0

    def render(self, score: str = "") -> tuple[str, str]:
        """The feedback as HTML and as plain text. `score` is said before the verdict."""
        verdict = summary(self.proof) if self.answered else "not answered yet."
        verdict = f"{score} {verdict[0].upper()}{verdict[1:]}" if score else verdict
        notes = remarks(self.proof) if self.answered else []
        if self.review and self.credit:
            notes.append(
                "A person will read this answer, and may give it more than the checker can."
            )
        shown = (self.title, verdict, self.credit if self.answered else [], notes)
        return proof_html(self.proof, *shown, self.answered), proof_text(self.proof, *shown)


@dataclass(frozen=True)
class ProofQuestion:
    """`skeleton` is the answer cell as it comes. With `cases`, only those t are asked for."""

    title: str
    theory: Theory
    skeleton: str
    credit: Callable[[MarkedProof], list[Credit]] = lambda proof: []
    cases: tuple[int, ...] | None = None

    def mark(self, text: Any) -> Answer:
        """Check an answer, and work out its credit."""
        text = "" if is_blank(text) else text
        proof = check_proof(text, self.theory, self.cases)
        if proof.refusal:
            return Answer(self.title, proof, self.credit(proof), True, proof.refusal)
        given = {"", *map(_squeezed, self.skeleton.splitlines())}
        own = [line.strip() for line in text.splitlines() if _squeezed(line) not in given]
        own = [line for line in own if not _squeezed(line).startswith(PLACEHOLDERS)]
        review = proof.review or _unjudged(proof, own)
        return Answer(self.title, proof, self.credit(proof), bool(own), review)


def _unjudged(proof: MarkedProof, own: list[str]) -> str | None:
    """Comments or stray words may hold what an incomplete proof lacks."""
    comments = [line for line in own if line.startswith(COMMENT_SIGNS)]
    statements = [mark.statement for mark in proof.marks]
    read = {s.line for s in statements if s.kind is not Kind.REMARK}
    stray = [s for s in statements if s.line not in read and not CLOSING.fullmatch(s.source)]
    wordy = len(" ".join(comments).split()) > COMMENTED_WORDS
    if proof.gaps and (wordy or ((comments or stray) and proof.first_bad_line is None)):
        return "Part of it is in comments or in words, which the checker does not judge."
    return None


def _squeezed(line: str) -> str:
    return "".join(line.split()).lower()


WARM_UP = ProofQuestion(
    "Warm-up", ODD_NUMBERS, "base t = 1\nstep t-1 -> t\nassume Q(t-1) = (t-1)^2"
)
SMALL_CASES = ProofQuestion(
    "Question 1.4",
    AVERAGING,
    "base t = 2\nbase t = 3",
    partial(cases_credit, each=2, reasons=0.5),
    cases=(2, 3),
)
INDUCTION = ProofQuestion(
    "Question 1.5",
    AVERAGING,
    """base t = 1
step t-1 -> t
assume avg(t-1) = theta(t-1) - S(t-1)/(t-1)
avg(t) = sum(theta(k), k=1..t)/t                [def]
       = sum(theta(k), k=1..t-1)/t + theta(t)/t
       = (t-1)/t*avg(t-1) + theta(t)/t          [def]""",
    partial(
        induction_credit,
        scheme=Scheme(
            base=2,
            rules={"def": 1, "IH": 2, "update": 2, "rec": 2},
            closed=2,
            reasons=1,
            given=frozenset({"def"}),
        ),
    ),
)
