"""`perceptron-kit export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.listing import print_list

if TYPE_CHECKING:
    from grader.lms.export import Filled
    from grader.reports.grades import Grades


def export(
    assignment: Annotated[str | None, typer.Argument(help="By default, the only one.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Your Canvas gradebook or Moodle worksheet, to fill in.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="By default ASSIGNMENT-grades.csv, or SHEET-filled.csv.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The title of the sheet's column, if it is not found.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace numbers that are in the sheet already.")
    ] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID,...", help="Let the scores of work that you reviewed stand."),
    ] = None,
) -> None:
    """Write the grades as CSV, or fill in a copy of your LMS's own sheet."""
    from grader.course import Course
    from grader.lms.export import fill_sheet, label, write_csv
    from grader.reports import grades as reading

    course = Course()
    assignment = course.assignment(assignment)
    if accept:
        reading.accept(course, assignment, " ".join(accept).replace(",", " ").split())
    grades = reading.read_grades(course, assignment)
    if sheet:
        output = output or Path(f"{sheet.stem}-filled.csv")
        _print_filled(fill_sheet(grades, sheet, output, column, overwrite), grades.total, output)
    else:
        output = output or Path(f"{assignment}-grades.csv")
        write_csv(grades, output)
        final = sum(student.final for student in grades.students)
        typer.echo(f"Wrote {output}: {len(grades.students)} students, {final} with a final score.")
    late = [student for student in grades.graded if student.lateness]
    print_list("Late", [f"{label(s)}: {s.lateness}, {s.penalty:.2f} points taken" for s in late])
    if grades.policy.penalises and grades.due is None:
        typer.echo("\nNo late penalty applies until you set a date with `perceptron-kit due`.")
    print_holds(grades, "Left out of the sheet" if sheet else "Not final")


def print_holds(grades: "Grades", heading: str = "Not final") -> None:
    """Say whose scores are not final, why, and how to settle each."""
    from grader.lms.export import label
    from grader.reports.standing import AWAITS_MARKING, REMEDIES

    for status, remedy in REMEDIES.items():
        lines = []
        for student in grades.students:
            if student.status == status:
                pending = [", ".join(q.id for q in grades.questions if q.key in student.pending)]
                why = pending if status == AWAITS_MARKING else student.doubts
                lines.append(label(student) + ("" if student.ungraded else f": {'; '.join(why)}"))
        print_list(f"{heading}: {status}", lines)
        if lines:
            typer.echo(remedy)


def _print_filled(filled: "Filled", total: float, output: Path) -> None:
    typer.echo(f"Wrote {output} for {filled.lms}: {filled.written} grades in {filled.column!r}.")
    if filled.maximum is None:
        typer.echo(f"The sheet gives no maximum, so scores are out of {total:g}.")
    elif filled.maximum != total:
        typer.echo(f"Scores were scaled from {total:g} points to the sheet's {filled.maximum:g}.")
    print_list("Left as the sheet has them (--overwrite replaces numbers)", filled.kept)
    print_list("Left out, as the sheet shows later work: collect again", filled.resubmitted)
    print_list("Overwritten", filled.overwritten)
    print_list("Above the maximum, which Moodle skips on upload", filled.above_maximum)
    print_list("In the sheet, with no work here; left as they are", filled.only_in_sheet)
    print_list("With work here, but not found in the sheet", filled.not_in_sheet)
