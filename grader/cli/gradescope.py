"""`perceptron-kit gradescope`."""

from enum import StrEnum
from typing import Annotated

import typer


class Visibility(StrEnum):
    """Gradescope's names for when students see a test's score and feedback."""

    AFTER_PUBLISHED = "after_published"
    AFTER_DUE_DATE = "after_due_date"
    VISIBLE = "visible"


def gradescope(
    assignment: Annotated[str | None, typer.Argument(help="Default: the only one.")] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their scores and feedback.")
    ] = Visibility.AFTER_PUBLISHED,
) -> None:
    """Build a Gradescope autograder zip."""
    from grader.course import Course
    from grader.gradescope.build import automatic_points, build_zip
    from grader.grading.load import load_assignment

    course = Course()
    name = course.assignment(assignment)
    loaded, path = load_assignment(course, name), course.root / f"{name}-gradescope.zip"
    build_zip(loaded, path, visibility.value)
    typer.echo(f"Wrote {path}. It holds the hidden tests: keep it from students.")
    typer.echo(f"Upload it to a programming assignment with {automatic_points(loaded):g} points.")
