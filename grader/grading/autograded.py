"""Writing a submission's folder under `autograded/`: whole, or not at all."""

import json
import shutil
from pathlib import Path

from grader.grading.assignment import Assignment
from grader.grading.files import Submission
from grader.grading.submission import TIMESTAMP, Graded, working_files


def write_autograded(
    folder: Path, assignment: Assignment, submission: Submission, graded: Graded
) -> None:
    """Replace `folder` with the graded notebooks, the files beside them and the timestamp."""
    files = working_files(assignment, submission, graded.homes)
    if TIMESTAMP in submission.files:
        files[TIMESTAMP] = submission.files[TIMESTAMP]
    for name, notebook in graded.notebooks.items():
        files[f"{name}.ipynb"] = json.dumps(notebook.notebook).encode()
    new, old = (folder.with_name(f".{folder.name}.{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    for path, data in files.items():
        (new / path).parent.mkdir(parents=True, exist_ok=True)
        (new / path).write_bytes(data)
    if folder.exists():
        folder.rename(old)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
