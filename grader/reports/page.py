"""One student's feedback page.

It is built from what may be shown, never from a notebook with the secrets taken out: the
student's answers, the released tests, and the feedback of checks that the judge ran.
"""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from grader.reports.grades import Grades
from grader.reports.markup import TEMPLATES, shortened
from grader.reports.questions import Cell, Key, Question, read_cells, role, source
from grader.reports.standing import Mark, Standing
from grader.result import KEY

COLOURS = re.compile(r"\x1b\[[0-9;]*m")
PNG = re.compile(r"[A-Za-z0-9+/=\s]{1,2000000}")

Output = tuple[str, str]  # its kind (check, text, error or image) and its content


@dataclass(frozen=True)
class Shown:
    """A cell, as far as the student may see it."""

    kind: str
    text: str
    outputs: list[Output]


@dataclass(frozen=True)
class Section:
    """One question on the page."""

    question: Question
    mark: Mark
    answers: list[Shown]
    test: Shown | None
    comments: list[str]


def render_page(student: Standing, grades: Grades, autograded: Path) -> str:
    """The page for the work in the student's `autograded` folder."""
    cells: dict[Key, Shown] = {}
    for notebook in dict.fromkeys(question.notebook for question in grades.questions):
        asked = {q.id: q for q in grades.questions if q.notebook == notebook}
        found = read_cells(autograded / f"{notebook}.ipynb")
        cells |= {(notebook, key): cell for key, cell in _shown(found, asked, student)}
    comments = dict(student.comments)
    sections = []
    for question in grades.questions:
        answers = [(question.notebook, key) for key in question.answers]
        section = Section(
            question,
            student.marks[question.key],
            answers=[cells[key] for key in answers if key in cells],
            test=None if question.by_hand else cells.get(question.key),
            comments=[comments.pop(key) for key in [*answers, question.key] if key in comments],
        )
        sections.append(section)
    return TEMPLATES.get_template("page.html").render(
        student=student, grades=grades, sections=sections, other_comments=list(comments.values())
    )


def _shown(
    cells: list[Cell], asked: dict[str, Question], student: Standing
) -> Iterator[tuple[str, Shown]]:
    """Once a hidden test has run beside the student's code, any later output may quote it."""
    blanks = {key: text for question in asked.values() for key, text in question.answers.items()}
    exposed = False
    for cell in cells:
        key = role(cell).get("grade_id", "")
        question = asked.get(key)
        if key in blanks:
            if source(cell).strip() != blanks[key].strip():
                yield key, Shown(cell["cell_type"], source(cell), _outputs(cell, exposed))
        elif question is None or question.by_hand:
            continue
        elif question.judged and student.record:
            yield key, Shown("code", "", _feedback(cell) or _outputs(cell, exposed=True))
        else:
            texts = {source(cell).strip(), question.original.strip()}
            exposed |= question.released is None or texts != {question.released.strip()}
            yield key, Shown("code", (question.released or "").strip(), _outputs(cell, exposed))


def _feedback(cell: Cell) -> list[Output]:
    published = [out for out in cell.get("outputs", []) if KEY in out.get("metadata", {})]
    return [("check", Markup("".join(out["data"].get("text/html", "")))) for out in published]


def _outputs(cell: Cell, exposed: bool) -> list[Output]:
    outputs: list[Output] = []
    for out in cell.get("outputs", [])[:20]:
        data = out.get("data", {})
        if out["output_type"] == "error":
            known = hasattr(builtins, out["ename"])
            brief = out["ename"] if known else "An exception"
            error = f"{brief} was raised." if exposed else f"{out['ename']}: {out['evalue']}"
            outputs.append(("error", _plain(error)))
        elif exposed:
            continue
        elif PNG.fullmatch(image := "".join(data.get("image/png", ""))):
            outputs.append(("image", image))
        elif text := "".join(out.get("text") or data.get("text/plain", "")):
            outputs.append(("text", _plain(text)))
    return outputs


def _plain(text: str) -> str:
    return COLOURS.sub("", shortened(text))
