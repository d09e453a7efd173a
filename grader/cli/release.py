"""`perceptron-kit release`."""

from typing import Annotated

import typer


def release(assignment: Annotated[str | None, typer.Argument()] = None) -> None:
    """Check your edits to the source notebooks, and regenerate the release and its zip."""
    from grader.course import Course
    from grader.release import release

    course = Course()
    archive, automatic, by_hand = release(course, course.assignment(assignment))
    print(
        f"The solutions earn all {automatic:g} automatic points and the blank notebooks none; "
        f"{by_hand:g} more are marked by hand.\nGive your students {archive}."
    )
