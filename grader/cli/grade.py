"""`perceptron-kit grade`."""

from typing import Annotated

import typer


def grade(
    assignment: Annotated[str | None, typer.Argument(help="Default: the only one.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Cores to use. Default: all.")
    ] = None,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Run students' code with all your own rights."),
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
) -> None:
    """Grade the submissions that are new or changed."""
    from grader.course import Course
    from grader.grading import grade_class
    from grader.grading.summary import summarize

    course = Course()
    name = course.assignment(assignment)
    records = grade_class(course, name, force, not unconfined, jobs, scheduler)
    for line in summarize(course, name, records):
        typer.echo(line)
    if not all(record.fingerprint for record in records.values()):
        raise typer.Exit(1)
