"""What a check tells the student, and how that looks.

Prose fields are plain text in which `backticks` mark code. Everything is escaped.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from IPython.display import display
from jinja2 import Environment, Template
from markupsafe import Markup, escape


@dataclass(frozen=True)
class Table:
    """Cells of code under a header. `flagged` holds the numbers of the rows that are wrong."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    flagged: Sequence[int] = ()


@dataclass(frozen=True)
class Item:
    """One property of an answer and, if it does not hold, the evidence."""

    title: str
    passed: bool
    points: str = ""  # such as "1 / 2"
    message: str = ""
    facts: Sequence[tuple[str, str]] = ()  # a label and a value, shown as code
    table: Table | None = None


@dataclass(frozen=True)
class Diagnosis:
    """A known misconception, and the section of the notebook that clears it up."""

    title: str
    advice: str
    section: str = ""


@dataclass(frozen=True)
class Report:
    """The feedback on one answer."""

    title: str
    verdict: str
    passed: bool
    answered: bool = True
    items: Sequence[Item] = ()
    diagnoses: Sequence[Diagnosis] = ()
    notes: Sequence[str] = ()


class Failed:
    """The value of a check that did not pass: invisible in a notebook, 0 points to Validate."""

    def __repr__(self) -> str:
        return "0"

    def _repr_html_(self) -> str:
        return "<span></span>"


def render(report: Report) -> tuple[str, str]:
    """The report as self-contained HTML and as plain text."""
    return template().render(report=report), "\n".join(_lines(report))


def show(report: Report) -> Failed | None:
    """Display the report, and return what a visible check returns."""
    html, text = render(report)
    display({"text/html": html, "text/plain": text}, raw=True)
    return None if report.passed else Failed()


@cache
def template() -> Template:
    """The report's template, compiled once."""
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["prose"] = _prose
    return environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _lines(report: Report) -> list[str]:
    lines = [f"{report.title}: {report.verdict}"]
    for diagnosis in report.diagnoses:
        reread = f' Reread "{diagnosis.section}".' if diagnosis.section else ""
        lines.append(f"{diagnosis.title}. {diagnosis.advice}{reread}")
    for item in report.items:
        lines.append(f"[{'ok' if item.passed else 'no'}] {item.title} {item.points}".rstrip())
        evidence = [item.message, *(f"{label}: {value}" for label, value in item.facts)]
        if item.table:
            evidence += [" | ".join(row) for row in (item.table.header, *item.table.rows)]
        lines += [f"     {line}" for line in evidence if line]
    return [*lines, *report.notes]
