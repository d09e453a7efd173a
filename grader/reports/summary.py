"""The class report. It holds model answers, so it is kept away from feedback/."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from grader.course import Course
from grader.reports.grades import Grades
from grader.reports.markup import TEMPLATES
from grader.reports.questions import Question
from grader.reports.standing import AWAITS_MARKING, REMEDIES, Standing

REPORTS = "reports"
BINS = 10
DELIMITER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$", re.MULTILINE)


@dataclass(frozen=True)
class Difficulty:
    """How a class did on a question. `counts` go by outcome, `mean` over the marked answers."""

    question: Question
    mean: float | None
    counts: dict[str, int]


@dataclass(frozen=True)
class Misconception:
    """A diagnosis, and the students who got it."""

    question: Question
    title: str
    students: list[Standing]


def write_report(course: Course, grades: Grades) -> Path:
    """Write the report, and return its path."""
    graded = grades.graded
    scores = [student.score for student in graded]
    html = TEMPLATES.get_template("report.html").render(
        grades=grades,
        graded=graded,
        mean=fmean(scores or [0]),
        median=median(scores or [0]),
        histogram=histogram(scores, grades.total),
        difficulties=[difficulty(q, graded) for q in grades.questions if q.points],
        misconceptions=misconceptions(grades),
        to_mark=_to_mark(grades),
        held=_held(grades),
        shared_ids=shared_ids(grades),
    )
    path = course.root / REPORTS / f"{grades.assignment}.html"
    path.parent.mkdir(exist_ok=True)
    path.write_text(html, "utf-8", "replace")
    return path


def histogram(scores: list[float], total: float) -> list[int]:
    """How many scores fall in each tenth of the total. The last includes full marks and more.

    >>> histogram([0, 9.9, 10, 100, 103], 100)
    [2, 1, 0, 0, 0, 0, 0, 0, 0, 2]
    """
    bins = [max(0, min(BINS - 1, int(BINS * score / (total or 1) + 1e-9))) for score in scores]
    return [bins.count(n) for n in range(BINS)]


def difficulty(question: Question, students: list[Standing]) -> Difficulty:
    """Count the outcomes of one question."""
    counts = dict.fromkeys(["full", "partial", "none", "blank", "pending"], 0)
    scores = []
    for student in students:
        mark, result = student.marks[question.key], student.result(question.key)
        blank = not result.answered if result else question.by_hand and not mark.by_hand
        outcome = mark.outcome(question.points)
        counts["blank" if blank and outcome == "none" else outcome] += 1
        if not mark.pending:
            scores.append(mark.score)
    unmarked = question.by_hand and counts["pending"] and not any(scores)  # only blanks so far
    return Difficulty(question, fmean(scores) if scores and not unmarked else None, counts)


def misconceptions(grades: Grades) -> list[Misconception]:
    """Every diagnosis that a check made, the commonest first."""
    found: dict[tuple, Misconception] = {}
    for student in grades.graded:
        for question in grades.questions:
            result = student.result(question.key)
            for name, title in result.diagnoses.items() if result else ():
                first = Misconception(question, title, [])
                found.setdefault((question.key, name), first).students.append(student)
    return sorted(found.values(), key=lambda item: -len(item.students))


def shared_ids(grades: Grades) -> dict[str, list[Standing]]:
    """The IDs that more than one student typed, in any letter case or spacing."""
    typed: dict[str, dict[str, Standing]] = defaultdict(dict)
    for student in grades.graded:
        for result in filter(None, map(student.result, student.marks)):
            if text := "".join((result.typed_id or "").split()).casefold():
                typed[text][student.id] = student
    return {text: list(who.values()) for text, who in sorted(typed.items()) if len(who) > 1}


def _to_mark(grades: Grades) -> list[tuple[Question, str, list[Standing]]]:
    """The questions for a person, each with its model answer and rubric, and who is waiting."""
    listed, graded = [], grades.graded
    for question in grades.questions:
        waiting = [student for student in graded if student.marks[question.key].pending]
        if waiting or question.by_hand:
            listed.append((question, DELIMITER.sub("", question.model).strip(), waiting))
    return listed


def _held(grades: Grades) -> list[tuple[str, str, list[Standing]]]:
    """Each status but a mere wait for marks, with its remedy and its students."""
    by_status = defaultdict(list)
    for student in grades.students:
        by_status[student.status].append(student)
    by_status.pop(AWAITS_MARKING, None)
    return [(name, remedy, by_status[name]) for name, remedy in REMEDIES.items() if by_status[name]]
