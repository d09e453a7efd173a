"""`python -m grader.gradescope.run /autograder`: one submission, from files to results.json."""

import json
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.engine import Runner
from grader.grading.assignment import Assignment, Part
from grader.grading.files import read_submission
from grader.grading.submission import Graded, GradedNotebook, grade_submission
from grader.result import KEY

ASSIGNMENT_FILE = "assignment.pickle"
MEMORY_MB = 400  # what Gradescope's default of 768 MB leaves for the student's code


def run(home: Path) -> None:
    """Grade `home/submission`. If the grader itself fails it writes nothing, and so no zero."""
    home.chmod(0o700)  # student code runs as another user, and Landlock may be missing
    assignment, visibility = pickle.loads((home / "source" / ASSIGNMENT_FILE).read_bytes())
    limits = replace(assignment.limits, memory_mb=min(assignment.limits.memory_mb, MEMORY_MB))
    with Runner(limits, private=[home], confine="user") as runner:
        graded = grade_submission(assignment, read_submission(home / "submission"), runner)
    (home / "results").mkdir(exist_ok=True)
    (home / "results/results.json").write_text(json.dumps(report(assignment, graded, visibility)))


def report(assignment: Assignment, graded: Graded, visibility: str) -> dict[str, Any]:
    """Gradescope's results. What was wrong with the files is shown at once, for a second try."""
    tests = [
        _test(name, part, graded.notebooks[name]) | {"visibility": visibility}
        for name, master in assignment.notebooks.items()
        for part in master.parts
        if part.is_test
    ]
    return {
        "output": "\n".join([f"Your submission's status: {graded.status}.", *graded.reasons]),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": graded.status},
        "tests": tests,
    }


def _test(name: str, part: Part, graded: GradedNotebook) -> dict[str, Any]:
    score, points = graded.scores[part.grade_id], part.settings["points"]
    review = graded.review.get(part.grade_id)
    lines = _feedback(graded, part) + ([f"A person should mark this: {review}"] if review else [])
    return {
        "name": f"{name}: {part.grade_id}" + (" (needs review)" if review else ""),
        "score": score,
        "max_score": points,
        "status": "passed" if score == points else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
    }


def _feedback(graded: GradedNotebook, part: Part) -> list[str]:
    """What the test's check said, or the error that stopped it."""
    return [
        f"{output.ename}: {output.evalue}" if "ename" in output else output.data["text/plain"]
        for cell in graded.notebook.cells
        if cell.metadata.get("nbgrader", {}).get("grade_id") == part.grade_id
        for output in cell.outputs
        if "ename" in output or KEY in output.get("metadata", {})
    ]


if __name__ == "__main__":
    run(Path(sys.argv[1]))
