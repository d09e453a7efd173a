"""`perceptron-kit collect`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.listing import print_list


def collect(
    download: Annotated[
        Path, typer.Argument(metavar="ZIP", help="All submissions, as the LMS gives them.")
    ],
    assignment: Annotated[str | None, typer.Argument(help="By default, the only one.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Moodle's grading worksheet, for the submission times.")
    ] = None,
) -> None:
    """File a Canvas, Moodle or Blackboard download under submitted/."""
    from grader.course import Course
    from grader.late import late_policy
    from grader.lms import shelf
    from grader.lms.collect import collect as file_download

    course = Course()
    result = file_download(course, course.assignment(assignment), download, sheet)
    counts = Counter(result.outcomes.values())
    summary = ", ".join(f"{counts[name]} {name}" for name in shelf.OUTCOMES if counts[name])
    typer.echo(f"{result.lms} download: {summary or 'no submissions'}.")
    if result.timed:
        zone = late_policy(course.config).timezone or "this machine's time zone"
        typer.echo(f"Its times were read in {zone} (c.LatePolicy.timezone).")
    elif result.lms == "Moodle":
        typer.echo("It has no times. For late penalties, add --sheet with the grading worksheet.")
    for outcome, heading in [
        (shelf.REPLACED, f"Resubmitted; the earlier attempt is in {shelf.ATTEMPTS}/"),
        (shelf.OLDER, f"Not graded, as submitted/ has later work; kept in {shelf.ATTEMPTS}/"),
        (shelf.UPDATED, "The same files, with a changed time or late mark"),
    ]:
        print_list(heading, [key for key, found in result.outcomes.items() if found == outcome])
    print_list(f"Fewer notebooks than an attempt in {shelf.ATTEMPTS}/", result.fewer_notebooks)
    print_list(f"Marked late by {result.lms}, which gives no time", result.marked_late)
    print_list("Could not be placed", result.unplaced)
    typer.echo("\nNext: perceptron-kit grade")
