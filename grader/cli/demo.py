"""`perceptron-kit demo`."""

from pathlib import Path
from typing import Annotated

import typer

CLASS_SIZE = 12


def demo(
    directory: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("perceptron-demo"),
) -> None:
    """Create a course with a generated class in DIR, grade it, and write the feedback."""
    from rich.console import Console
    from rich.table import Column, Table

    from grader.bundle import ASSIGNMENT
    from grader.grading import grade_class
    from grader.rehearsal import can_confine
    from grader.release import create_course
    from grader.reports import write_feedback
    from grader.reports.grades import read_grades
    from grader.sample_class import damage, write_class

    course = create_course(directory)
    write_class(course, CLASS_SIZE)
    damage(course)
    print(f"Created a course and {CLASS_SIZE} generated students in {directory}. Grading...")
    records = grade_class(course, ASSIGNMENT, confine=can_confine())
    report = write_feedback(course, ASSIGNMENT)

    numbers = (Column(title, justify="right") for title in ("Score", "To mark"))
    table = Table("Student", *numbers, "Status", "Mistakes named", box=None)
    grades = read_grades(course, ASSIGNMENT)
    for student in grades.students:
        record = records[student.id]
        waiting = sum(q.points for q in grades.questions if student.marks[q.key].pending)
        named = sum(
            len(r.diagnoses) for results in record.results.values() for r in results.values()
        )
        score = f"{student.score:g}/{grades.total:g}"
        table.add_row(student.id, score, f"{waiting:g}", record.status, str(named))
    Console().print("", table, "")
    print(f"Class report:  {report}")
    print(f"Feedback:      {course.folder('feedback', ASSIGNMENT, '<student>') / ASSIGNMENT}.html")
    print(f"Next: cd {directory}, and `perceptron-kit export` writes the grades as CSV.")
