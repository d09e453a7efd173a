"""`perceptron-kit due`."""

from typing import Annotated

import typer

from grader.cli.listing import print_list


def due(
    when: Annotated[
        str | None, typer.Argument(help='Such as "2027-03-01 23:59", or "none" to remove it.')
    ] = None,
    assignment: Annotated[str | None, typer.Argument(help="By default, the only one.")] = None,
    student: Annotated[
        str | None, typer.Option(help="Extend the date for this student alone.")
    ] = None,
) -> None:
    """Show or set the due date and students' extensions."""
    from grader.course import Course
    from grader.late import due_dates, late_policy, set_due

    course = Course()
    if when and not assignment and course.folder("source", when).is_dir():
        when, assignment = None, when
    assignment = course.assignment(assignment)
    if when is not None:
        set_due(course, assignment, when, student)
    policy = late_policy(course.config)
    date, extensions = due_dates(course, assignment)
    typer.echo(f"{assignment} is due {policy.show(date)}." if date else "There is no due date.")
    typer.echo(policy.describe())
    print_list("Extensions", [f"{key}: {policy.show(end)}" for key, end in extensions.items()])
