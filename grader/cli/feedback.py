"""`perceptron-kit feedback`."""

from typing import Annotated

import typer


def feedback(
    assignment: Annotated[str | None, typer.Argument(help="By default, the only one.")] = None,
) -> None:
    """Write a page for each student, and the class report for you."""
    from grader.cli.export import print_holds
    from grader.course import Course
    from grader.reports.feedback import write_pages, write_upload
    from grader.reports.grades import read_grades
    from grader.reports.summary import write_report

    course = Course()
    grades = read_grades(course, course.assignment(assignment))
    pages = write_pages(course, grades)
    typer.echo(f"Wrote {len(pages)} pages in {course.folder('feedback', grades.assignment, '*')}")
    if upload := write_upload(course, grades, pages):
        typer.echo(f"The same pages, named for upload to the LMS: {upload}")
    typer.echo(f"The class report, for you alone: {write_report(course, grades)}")
    print_holds(grades)
