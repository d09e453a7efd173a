"""`perceptron-kit init`."""

from pathlib import Path
from typing import Annotated

import typer


def init(directory: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Create a course in DIR, with the source notebooks, a gradebook and the students' zip."""
    from grader.bundle import ASSIGNMENT
    from grader.release import create_course

    create_course(directory)
    print(f"Created the course in {directory}. Run the other commands there.")
    print(f"Give your students {directory / ASSIGNMENT}.zip.")
