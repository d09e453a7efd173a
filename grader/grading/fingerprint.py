"""What a grade depends on, hashed, so that only new or changed work is graded again."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from grader.grading.assignment import Assignment
from grader.grading.files import Submission, digest

# Reports, LMS files and commands make no score, but it is safer to hash too much than too little.
PACKAGES = ("grader", "coursekit", "perceptron_lib")


@cache
def kit_digest() -> str:
    """A hash of the kit's own code and data."""
    contents = {}
    for package in PACKAGES:
        spec = find_spec(package)  # importing it would take longer than hashing it
        assert spec and spec.origin
        root = Path(spec.origin).parent
        for path in root.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                contents[f"{package}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
    return Submission(contents).digest()


def assignment_digest(assignment: Assignment) -> str:
    """A hash of the tests, the points, the given files, the limits and the kit."""
    cells = [
        (name, part.cell.source, part.cell.metadata, part.released, sorted(part.binds))
        for name, master in assignment.notebooks.items()
        for part in master.parts
    ]
    given = Submission(assignment.files).digest()
    return digest(cells, given, sorted(assignment.editable), assignment.limits, kit_digest())
