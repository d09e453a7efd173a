import re
import sys
from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from grader.engine import Limits, Runner, require_confinement
from grader.errors import UserError


def cell(source):
    """A first line such as `# judge a` or `# test a` makes a test cell worth 2 points, and
    `# given` or `# illustration` a locked one. More words on that line are tags."""
    source = dedent(source).strip()
    found = re.match(r"# (judge|test|given|illustration)\b *(\w*)(.*)\n", source)
    if not found:
        return new_code_cell(source)
    role, name, tags = found.groups()
    marks = {"grade": role in ("judge", "test"), "locked": True, "points": 2, "grade_id": name}
    metadata = {"nbgrader": marks, "tags": [role, *tags.split()]}
    return new_code_cell(source[found.end() :], metadata=metadata)


@pytest.fixture(scope="session")
def notebook():
    return lambda *sources: new_notebook(cells=[cell(source) for source in sources])


@pytest.fixture(scope="session")
def grading_with(notebook):
    """Turns a Runner into a function from cells' sources to a Run."""

    def bind(runner):
        def grade(*sources, files=None):
            run = runner.run(notebook(*sources), files)
            nbformat.validate(run.notebook)
            nbformat.writes(run.notebook).encode()
            return run

        return grade

    return bind


@pytest.fixture(scope="session")
def landlock():
    try:
        return require_confinement()
    except UserError:
        pytest.skip(f"this {sys.platform} cannot confine code")


@pytest.fixture(scope="session")
def grade(landlock, grading_with):
    with Runner() as runner:
        yield grading_with(runner)


@pytest.fixture(scope="session")
def grade_quickly(landlock, grading_with):
    limits = Limits(0.6, call_seconds=0.3, memory_mb=200, processes=8, scratch_mb=5, message_mb=1)
    with Runner(limits) as runner:
        yield grading_with(runner)
