from pathlib import Path

import nbformat
import pytest

from coursekit.check.exercises import EXERCISES
from grader.hidden.scoring import grade_function

SETUP = """
from collections import Counter, defaultdict
import numpy as np
from coursekit import check
Points = Labels = Weights = np.ndarray
"""


@pytest.fixture(scope="session")
def cells():
    """The source of each cell of the solutions, by notebook and then by its grade_id."""
    return [
        {
            cell.metadata.nbgrader.grade_id: cell
            for cell in nbformat.read(path, 4).cells
            if "nbgrader" in cell.metadata
        }
        for path in sorted((Path(__file__).parents[3] / "solutions").glob("*.ipynb"))
    ]


@pytest.fixture(scope="session")
def solutions(cells):
    """The model answer of each coding exercise."""
    merged = {name: cell.source for notebook in cells for name, cell in notebook.items()}
    future = "from __future__ import annotations\n"  # the aliases are in other cells
    return {name: future + merged[f"{name}_answer"] for name in EXERCISES}


@pytest.fixture(scope="session")
def define(solutions):
    """Runs cells after the model answers, as a notebook would, and returns one function."""
    compiled = [compile(source, "<cell>", "exec") for source in (SETUP, *solutions.values())]

    def run(name, *sources):
        namespace = {"__name__": "__main__"}
        for source in (*compiled, *sources):
            exec(source, namespace)
        return namespace[name]

    return run


@pytest.fixture(scope="session")
def worth():
    return {
        name: sum(tested.points for tested in (*exercise.properties, exercise.cost) if tested)
        for name, exercise in EXERCISES.items()
    }


@pytest.fixture(scope="session")
def mark(define, worth):
    return lambda name, *sources: grade_function(name, define(name, *sources), worth[name])
