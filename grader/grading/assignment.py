"""An assignment as plain data: all that grading needs, and no solution."""

from dataclasses import dataclass
from functools import cached_property

from nbformat import NotebookNode

from grader.engine import Limits
from grader.names import names


def squeeze(text: str) -> str:
    """`text` without its white space, which editors change freely."""
    return "".join(text.split())


@dataclass(frozen=True, eq=False)
class Part:
    """One of the instructor's cells."""

    index: int
    cell: NotebookNode  # as it runs: a test with its hidden lines, an answer as a blank stub
    released: str  # its text as students got it
    binds: frozenset[str]  # the names that the instructor's own version binds
    functions: frozenset[str]  # those of them that are functions or classes

    @cached_property
    def settings(self) -> dict:
        """Its nbgrader metadata."""
        return self.cell.metadata.get("nbgrader", {})

    @cached_property
    def grade_id(self) -> str:
        """Its name in the gradebook, or an empty string."""
        return self.settings.get("grade_id", "")

    @cached_property
    def is_code(self) -> bool:
        """Is it a code cell?"""
        return self.cell.cell_type == "code"

    @cached_property
    def is_answer(self) -> bool:
        """Is it for the student to fill in?"""
        return bool(self.settings.get("solution"))

    @cached_property
    def has_points(self) -> bool:
        """Does it get a score, from a test or from a person?"""
        return bool(self.settings.get("grade") or self.settings.get("task"))

    @cached_property
    def is_test(self) -> bool:
        """Is it scored by running it?"""
        return self.has_points and self.is_code and not self.is_answer

    @cached_property
    def is_locked(self) -> bool:
        """Do the student's edits to it count for nothing?"""
        return not self.is_answer and bool(self.has_points or self.settings.get("locked"))

    @cached_property
    def key(self) -> str:
        """Its released text, for comparing."""
        return squeeze(self.released)


@dataclass(frozen=True)
class Master:
    """The instructor's notebook, to which a student's is compared."""

    parts: list[Part]
    metadata: NotebookNode

    @cached_property
    def asked(self) -> dict[Part, frozenset[str]]:
        """For each answer, the names that later cells of the instructor's take from it."""
        asked: dict[Part, frozenset[str]] = {}
        wanted: frozenset[str] = frozenset()
        for part in reversed(self.parts):
            if part.is_answer:
                asked[part] = part.binds & wanted
                wanted -= part.binds
            elif part.is_code:
                wanted |= names(part.cell.source).reads - part.binds
        return dict(reversed(asked.items()))

    @cached_property
    def reused(self) -> frozenset[str]:
        """Names that several cells bind, and that so say nothing about which answer is meant."""
        bound = [name for part in self.parts for name in part.binds]
        return frozenset(name for name in bound if bound.count(name) > 1)

    @cached_property
    def tested(self) -> dict[Part, list[Part]]:
        """For each test, the answers whose names it reads; failing those, the answer above it."""
        tested = {}
        for test in (part for part in self.parts if part.is_test):
            above = [answer for answer in self.asked if answer.index < test.index]
            latest = {name: answer for answer in above for name in self.asked[answer]}
            read = {latest.get(name) for name in names(test.cell.source).reads}
            tested[test] = [answer for answer in above if answer in read] or above[-1:]
        return tested


@dataclass(frozen=True)
class Assignment:
    """What is the same for every student."""

    notebooks: dict[str, Master]  # by file name, without `.ipynb`
    files: dict[str, bytes]  # data and modules, which replace the student's copies
    editable: frozenset[str]  # but for these, where the student's copy wins
    limits: Limits
