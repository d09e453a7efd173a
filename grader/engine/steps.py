"""A notebook's code cells as the engine sees them, and what comes of running one."""

from dataclasses import dataclass, field
from typing import Any

Output = dict[str, Any]  # as in a notebook file


@dataclass(frozen=True)
class Step:
    """One code cell."""

    index: int  # its place among all of the notebook's cells
    name: str  # its grade_id, or else its number
    source: str
    points: float | None = None  # None unless it is an automatically graded test
    judged: bool = False
    given: bool = False  # the instructor wrote it
    illustration: bool = False
    binds: frozenset[str] = frozenset()

    @property
    def is_test(self) -> bool:
        """Whether its source must stay out of tracebacks."""
        return self.judged or self.points is not None


@dataclass
class Outcome:
    """What came of a step."""

    outputs: list[Output] = field(default_factory=list)
    score: float = 0.0
    problems: list[str] = field(default_factory=list)
    review: str | None = None  # why the score may be the grader's fault


def read_steps(cells: list[Any]) -> list[Step]:
    """The cells to run. No tag can skip a test."""
    from grader.names import names  # it imports IPython

    steps = []
    for index, cell in enumerate(cells):
        marks, tags = cell.metadata.get("nbgrader", {}), cell.metadata.get("tags", [])
        test = bool(marks.get("grade") and not marks.get("solution"))
        given = test or bool(marks.get("locked") and not marks.get("solution"))
        if cell.cell_type != "code" or (not test and "skip-execution" in tags):
            continue
        step = Step(
            index=index,
            name=marks.get("grade_id") or str(index + 1),
            source=cell.source,
            points=float(marks.get("points", 0)) if test else None,
            judged=given and "judge" in tags,
            given=given,
            illustration=given and not test and "illustration" in tags,
            binds=names(cell.source).binds,
        )
        if test or step.source.strip():
            steps.append(step)
    return steps
