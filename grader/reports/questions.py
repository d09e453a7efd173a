"""An assignment's questions: points from the gradebook, order and titles from the release.

Whatever a student may see comes from the release, which they already have.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment

from grader.course import Course

Key = tuple[str, str]  # a notebook's name and a grade_id
Cell = dict[str, Any]

HEADING = re.compile(r"^(#{1,6}) +(.+?)[ #]*$", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
POINTS = re.compile(r"\s*[(\[][\d.]+ (points?|pts?|marks?)[^)\]]*[)\]]", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """One graded cell, and the cells in which it is answered."""

    notebook: str
    id: str
    points: float
    title: str  # Markdown
    chapter: str  # the notebook's title
    answers: dict[str, str] = field(default_factory=dict)  # grade_id -> the cell, still blank
    by_hand: bool = False
    prose: bool = False
    judged: bool = False  # run by the judge, apart from the student's code
    released: str | None = None  # the cell as students got it
    original: str = ""  # the cell as the instructor wrote it, with any hidden tests
    model: str = ""  # the model answer, with any rubric

    @property
    def key(self) -> Key:
        """What names the question within the assignment."""
        return self.notebook, self.id


def read_cells(path: Path) -> list[Cell]:
    """The cells of a notebook that nbgrader or an instructor wrote; none if it cannot be read."""
    try:
        return json.loads(path.read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return []


def source(cell: Cell) -> str:
    """A cell's text."""
    return "".join(cell.get("source", ""))


def role(cell: Cell) -> dict[str, Any]:
    """A cell's nbgrader metadata."""
    return cell.get("metadata", {}).get("nbgrader", {})


def read_questions(course: Course, entry: Assignment) -> list[Question]:
    """Every question of the assignment, in the order that students meet them."""
    questions = []
    for notebook in entry.notebooks:
        name, file = notebook.name, f"{notebook.name}.ipynb"
        points = {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}
        released = read_cells(course.folder("release", entry.name) / file)
        originals = read_cells(course.folder("source", entry.name) / file)
        by_id = {role(cell).get("grade_id"): cell for cell in originals}
        chapter = next((title for cell in released for title in _headings(cell, 1)), name)
        found = []
        for cell, heading, answers in _outline(released or originals):
            if (key := role(cell)["grade_id"]) in points:
                title = heading if released and heading else f"`{key}`"
                question = Question(name, key, points.pop(key), title, chapter, answers)
                found.append(_described(question, by_id, cell if released else None))
        found += [Question(name, key, value, f"`{key}`", chapter) for key, value in points.items()]
        questions += _titled_apart(found)
    return questions


def _described(question: Question, originals: dict[Any, Cell], released: Cell | None) -> Question:
    original = originals.get(question.id, {})
    return replace(
        question,
        by_hand=bool(role(original).get("solution") or role(original).get("task")),
        prose=original.get("cell_type") == "markdown",
        judged="judge" in original.get("metadata", {}).get("tags", []),
        released=None if released is None else source(released),
        original=source(original),
        model="\n\n".join(source(originals.get(k, {})) for k in question.answers or [question.id]),
    )


def _headings(cell: Cell, deepest: int = 6) -> list[str]:
    if cell["cell_type"] != "markdown" or role(cell).get("solution"):
        return []
    found = HEADING.findall(FENCED.sub("", source(cell)))
    return [POINTS.sub("", title) for level, title in found if len(level) <= deepest]


def _outline(cells: list[Cell]) -> Iterator[tuple[Cell, str, dict[str, str]]]:
    """Each graded cell, the last heading above it, and the answer cells of that section."""
    heading, answers, new_section = "", dict[str, str](), False
    for cell in cells:
        if titles := _headings(cell):
            heading, new_section = titles[-1], True
        if role(cell).get("solution"):
            answers = ({} if new_section else answers) | {role(cell)["grade_id"]: source(cell)}
            new_section = False
        if role(cell).get("grade") or role(cell).get("task"):
            yield cell, heading, answers
            answers = {}


def _titled_apart(questions: list[Question]) -> list[Question]:
    uses = Counter(question.title for question in questions)
    return [
        q if uses[q.title] == 1 else replace(q, title=f"{q.title}: `{q.id}`") for q in questions
    ]
