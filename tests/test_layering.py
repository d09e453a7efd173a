import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imported_by(folder):
    nodes = [
        n for file in (ROOT / folder).rglob("*.py") for n in ast.walk(ast.parse(file.read_bytes()))
    ]
    modules = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    modules += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
    return {module.split(".")[0] for module in modules}


@pytest.mark.parametrize(
    "folder, forbidden",
    [
        ("perceptron_lib", {"grader", "coursekit"}),
        ("notebooks/coursekit", {"grader", "perceptron_lib", "nbgrader", "numba"}),
        ("grader", {"numba"}),
    ],
)
def test_packages_keep_to_their_side(folder, forbidden):
    imported = imported_by(folder)
    assert "collections" in imported
    assert not imported & forbidden
