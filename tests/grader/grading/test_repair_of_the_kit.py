"""Whatever happens to the kit's own notebooks, each test still meets the answers as written."""

from contextlib import suppress

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.bundle import ASSIGNMENT, SOLUTIONS
from grader.grading.cells import read_cells
from grader.grading.load import load_assignment
from grader.grading.repair import repair
from tests.grader.grading.accidents import STEPS, damaged
from tests.grader.grading.small_course import Work


@pytest.fixture(scope="module")
def masters(pristine_course):
    return load_assignment(pristine_course, ASSIGNMENT).notebooks


@pytest.fixture(scope="module", params=sorted(SOLUTIONS.glob("*.ipynb")), ids=lambda p: p.stem)
def notebook(request, pristine_course, masters):
    """A notebook's answers, a way to get it solved, and a check that repair gives them back."""
    name = request.param.stem
    cells = nbformat.read(request.param, 4).cells
    answers = {c.id: c.source for c in cells if c.metadata.get("nbgrader", {}).get("solution")}

    def solved():
        return Work(pristine_course, name, answers, ASSIGNMENT)

    expected = values_at_tests(solved(), masters[name])
    assert expected and None not in expected.values()

    def check(work):
        assert values_at_tests(work, masters[name]) == expected

    return answers.values(), solved, check


def values_at_tests(work, master):
    namespace, found = {}, {}
    for cell in repair(read_cells(bytes(work)), master).cells:
        if cell.part and cell.part.is_test:
            for name in (n for part in master.tested[cell.part] for n in master.asked[part]):
                value = namespace.get(name)
                found[name] = value.__code__ if hasattr(value, "__code__") else value
        elif cell.kind == "code" and not (cell.part and "tags" in cell.part.cell.metadata):
            with suppress(Exception):
                exec(cell.source, namespace)
    return found


def test_reversed_cells_lose_nothing(notebook):
    _, solved, check = notebook
    work = solved()
    work.cells.reverse()
    check(work)


def test_the_answers_alone_lose_nothing(notebook):
    answers, solved, check = notebook
    work = solved()
    work.cells[:] = [cell for cell in work.cells if cell.source in answers]
    check(work.strip())


@settings(max_examples=15)
@given(steps=STEPS, strip=st.booleans())
def test_accidents_lose_nothing(notebook, steps, strip):
    answers, solved, check = notebook
    check(damaged(solved(), steps, strip, answers))
