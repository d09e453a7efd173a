"""Reading an assignment from a course directory."""

from dataclasses import fields
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import MissingEntry

from grader.course import CONFIG_FILE, Course
from grader.engine import Limits
from grader.errors import UserError
from grader.grading.assignment import Assignment, Master, Part
from grader.grading.files import CHECKPOINTS, SUPPORT, walk
from grader.names import names

Texts = dict[str, str]  # cells' sources by grade_id


def load_assignment(course: Course, name: str, draft: Path | None = None) -> Assignment:
    """The released notebooks with their hidden tests. The source must not have changed since.

    With `draft`, a folder of notebooks generated just now, the gradebook is not read.
    """
    source, release = course.folder("source", name), draft or course.folder("release", name)
    sources, released = _read_all(source), _read_all(release)
    tests = {stem: _tests(nb) for stem, nb in sources.items()} if draft else _saved(course, name)
    if not released or not tests:
        raise UserError(f"{source} has not been released: run `perceptron-kit release {name}`.")
    borrowed = _borrowed_ids(course)
    for stem in sorted(sources.keys() | released.keys() | tests.keys()):
        is_everywhere = stem in sources and stem in released and stem in tests
        if not is_everywhere or _differs(sources[stem], released[stem], tests[stem], borrowed):
            raise UserError(
                f"{source / stem}.ipynb has changed since it was released: "
                f"run `perceptron-kit release {name}`, then grade."
            )
    return Assignment(
        notebooks={stem: _master(sources[stem], released[stem], tests[stem]) for stem in sources},
        files=_files(source, course.coursedir.ignore),
        editable=frozenset(course.config.Autograde.get("exclude_overwriting", {}).get(name, [])),
        limits=read_limits(course),
    )


def read_limits(course: Course) -> Limits:
    """The defaults, then nbgrader's own timeout if the course sets one, then `c.Limits`."""
    settings = {}
    for section in (course.config.ExecutePreprocessor, course.config.Execute):
        if "timeout" in section:
            is_limited = section.timeout is not None and section.timeout > 0
            settings["cell_seconds"] = section.timeout if is_limited else 24 * 3600
    settings |= course.config.Limits
    known = [field.name for field in fields(Limits)]
    if unknown := sorted(settings.keys() - set(known)):
        raise UserError(
            f"{course.root / CONFIG_FILE} sets c.Limits.{unknown[0]}, which is no limit: "
            f"choose from {', '.join(known)}."
        )
    return Limits(**settings)


def _read_all(folder: Path) -> dict[str, NotebookNode]:
    return {path.stem: _read(path) for path in sorted(folder.glob("[!.]*.ipynb"))}


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(f"{path} is not a notebook ({error}): correct it.") from error


def _settings(cell: NotebookNode) -> dict:
    return cell.metadata.get("nbgrader", {})


def _named(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """The cells that nbgrader keeps in the gradebook."""
    return {
        _settings(cell).get("grade_id", ""): cell
        for cell in notebook.cells
        if any(_settings(cell).get(role) for role in ("grade", "solution", "locked", "task"))
    }


def _tests(source: NotebookNode) -> Texts:
    """Cells that a release leaves as they are, but for hiding tests."""
    return {
        name: cell.source
        for name, cell in _named(source).items()
        if not _settings(cell).get("solution") and "AUTOTEST" not in cell.source
    }


def _saved(course: Course, name: str) -> dict[str, Texts]:
    """The cells as released, with hidden tests still in and AUTOTEST lines filled in."""
    with course.gradebook() as gradebook:
        try:
            notebooks = gradebook.find_assignment(name).notebooks
        except MissingEntry:
            return {}
        return {nb.name: {cell.name: cell.source for cell in nb.source_cells} for nb in notebooks}


def _borrowed_ids(course: Course) -> set[str]:
    """The cells that the course's header and footer add to every notebook."""
    paths = [course.config.IncludeHeaderFooter.get(which) for which in ("header", "footer")]
    return {name for path in paths if path for name in _named(_read(course.root / path))}


def _differs(
    source: NotebookNode, released: NotebookNode, saved: Texts, borrowed: set[str]
) -> bool:
    """Have points, tests or locked code changed? Prose and solutions do not bear on a score."""

    def points(notebook: NotebookNode) -> dict[str, float]:
        cells = _named(notebook).items()
        found = {name: _settings(cell).get("points") for name, cell in cells}
        return {name: value for name, value in found.items() if value and name not in borrowed}

    cells = _named(source)
    code = {name: text for name, text in _tests(source).items() if cells[name].cell_type == "code"}
    return points(source) != points(released) or not code.items() <= saved.items()


def _master(source: NotebookNode, released: NotebookNode, saved: Texts) -> Master:
    parts, solved = [], _named(source)
    for index, cell in enumerate(released.cells):
        name, text = _settings(cell).get("grade_id", ""), cell.source
        if not _settings(cell).get("solution"):
            cell.source = saved.get(name, text)
        own = solved.get(name, cell) if _settings(cell).get("solution") else cell
        found = names(own.source if cell.cell_type == "code" else "")
        parts.append(Part(index, cell, text, found.binds, found.functions))
    return Master(parts, released.metadata)


def _files(source: Path, ignore: list[str]) -> dict[str, bytes]:
    return {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in walk(source, [SUPPORT, *ignore])
        if path.is_file() and path.suffix != ".ipynb" and CHECKPOINTS not in path.parts
    }
