"""A student's notebook as a list of cells: all that we take from the file."""

import json
from dataclasses import dataclass, field
from typing import Any

import nbformat

from grader.grading.assignment import Part, squeeze
from grader.names import MAX_LENGTH, Names, names

MAX_CELLS = 1_000
MAX_TEXT = 2_000_000  # characters, not counting outputs, or cells so long that they must be data


class Unreadable(Exception):
    """A file is no notebook. The message is the cause."""


@dataclass(eq=False)
class Cell:
    """One cell, what it claims to be, and the instructor's cell that it turns out to be."""

    kind: str
    source: str
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    grade_id: str = ""
    id: str = ""
    part: Part | None = None  # None for a cell that the student added
    _names: Names | None = None

    @classmethod
    def of(cls, part: Part) -> "Cell":
        """The instructor's own version of `part`."""
        return cls(part.cell.cell_type, part.cell.source, part=part)

    @property
    def names(self) -> Names:
        """What it binds and reads when the notebook runs."""
        if self.kind == "code" and self._names is None:
            self._names = names(self.source)
        return self._names or Names()

    @property
    def is_blank(self) -> bool:
        """Is it an answer cell that is empty, or as it was released?"""
        part = self.part
        return part is not None and part.is_answer and squeeze(self.source) in ("", part.key)

    @property
    def is_students(self) -> bool:
        """Does it hold something that the student may have written?"""
        return not (self.part and self.part.is_locked) and not self.is_blank


def read_cells(data: bytes) -> list[Cell]:
    """The cells in a notebook file of any version, however far it strays from the schema."""
    if not data.strip():
        raise Unreadable("it is empty")
    try:
        notebook = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is cut short, or is not a notebook's JSON: {error}") from error
    try:
        found = list(notebook["cells"] if "cells" in notebook else _upgrade(notebook))
    except Exception as error:  # nbformat raises what it likes on JSON of another shape
        raise Unreadable("it is JSON, but not a notebook") from error
    if len(found) > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS} cells")
    cells = [_cell(cell) for cell in found if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells if len(cell.source) <= MAX_LENGTH) > MAX_TEXT:
        raise Unreadable(f"its cells hold more than {MAX_TEXT:,} characters")
    return cells


def _upgrade(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    old = nbformat.v3.to_notebook_json(notebook)
    return [nbformat.v4.convert.upgrade_cell(c) for sheet in old.worksheets for c in sheet.cells]


def _cell(cell: dict[str, Any]) -> Cell:
    kind = cell.get("cell_type", "code")
    settings = _mapping(_mapping(cell.get("metadata")).get("nbgrader"))
    attachments = {
        _text(name): {_text(mime): _text(data) for mime, data in _mapping(bundle).items()}
        for name, bundle in _mapping(cell.get("attachments")).items()
    }
    return Cell(
        kind=kind if kind in ("code", "markdown") else "raw",
        source=_text(cell.get("source")),
        attachments=attachments,
        grade_id=_text(settings.get("grade_id")),
        id=_text(cell.get("id")),
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode().replace("\r\n", "\n")
