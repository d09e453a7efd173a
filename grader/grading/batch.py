"""Grading a class: who needs it, on which cores, and saving each result as it arrives."""

import glob
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.utils import parse_utc
from rich.console import Console
from rich.progress import track

from grader.course import Course
from grader.engine import require_confinement
from grader.errors import UserError
from grader.grading.autograded import write_autograded
from grader.grading.cluster import grade_on_cluster
from grader.grading.files import Submission, digest, read_submission
from grader.grading.fingerprint import assignment_digest
from grader.grading.gradebook import Writer
from grader.grading.load import load_assignment
from grader.grading.pool import Job, Setup, available_cores, failure, grade_in_pool
from grader.grading.submission import NEEDS_REVIEW, TIMESTAMP, Graded
from grader.late import apply_penalties
from grader.records import Record, read_records

LOCK_FILE = ".grading.lock"
STEPS = "source source_with_tests solution submitted autograded feedback".split()


def grade_class(
    course: Course,
    assignment: str,
    force: bool = False,
    confine: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Record]:
    """Grade what is new or changed (with `force`, everything), and return those records."""
    if confine and not scheduler:
        require_confinement()
    with _only_run(course):
        batch = Batch(course, assignment)
        students = batch.students() if force else batch.outdated()
        records = batch.grade(students, confine, jobs, scheduler) if students else {}
        apply_penalties(course, assignment)
    return records


def outdated(course: Course, assignment: str) -> set[str]:
    """The students whom `grade_class` would grade now."""
    return set(Batch(course, assignment).outdated())


@contextmanager
def _only_run(course: Course) -> Iterator[None]:
    try:
        with FileLock(course.root / LOCK_FILE, blocking=False):
            yield
    except Timeout as error:
        raise UserError(f"{course.root} is being graded by another run: wait for it.") from error


class Batch:
    """One assignment's submissions."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.assignment = load_assignment(course, name)
        self.digest = assignment_digest(self.assignment)
        self.records = read_records(course, name)

    def students(self) -> list[str]:
        """Those with a folder under `submitted/`, less any that the course's settings leave out."""
        settings = self.course.coursedir
        before, after = str(self.course.folder("submitted", self.name, "\0")).split("\0", 1)
        folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        found = [f.removeprefix(before).removesuffix(after) for f in folders if Path(f).is_dir()]
        return sorted(
            student
            for student in set(found) - set(settings.student_id_exclude.split(","))
            if student == settings.student_id or fnmatchcase(student, settings.student_id)
        )

    def outdated(self) -> list[str]:
        """Those whose files, or whose tests, have changed since they were last graded."""
        return [student for student in self.students() if not self._is_current(student)]

    def grade(
        self, students: list[str], confine: bool, jobs: int | None, scheduler: str | None
    ) -> dict[str, Record]:
        """Grade these students, saving each as it arrives."""
        self._require_known(students)
        setup = Setup(self.assignment, self._private(), confine)
        waiting = ((student, self._read(student)) for student in students)
        if scheduler:
            outcomes = grade_on_cluster(setup, waiting, scheduler)
        else:
            outcomes = grade_in_pool(setup, waiting, min(jobs or available_cores(), len(students)))
        console = Console(stderr=True)
        with closing(outcomes), self.course.gradebook() as gradebook:
            writer = Writer(gradebook, self.name)
            shown = track(
                outcomes, "Grading", len(students), console=console, disable=not console.is_terminal
            )
            return {job[0]: self._save(writer, job, graded) for job, graded in shown}

    def _read(self, student: str) -> Submission:
        folder = self.course.folder("submitted", self.name, student)
        return read_submission(folder, self.course.coursedir.ignore)

    def _fingerprint(self, submission: Submission) -> str:
        return digest(self.digest, submission.digest())

    def _is_current(self, student: str) -> bool:
        return (
            student in self.records
            and self.course.folder("autograded", self.name, student).is_dir()
            and self.records[student].fingerprint == self._fingerprint(self._read(student))
        )

    def _save(self, writer: Writer, job: Job, graded: Graded) -> Record:
        """The notebooks go first: a run killed before the commit grades this student again."""
        student, submission = job
        try:
            time = _timestamp(submission)
        except (ValueError, OverflowError):
            reason = f"{TIMESTAMP} holds no date, so lateness is unknown"
            time, graded = (
                None,
                replace(graded, status=NEEDS_REVIEW, reasons=[reason, *graded.reasons]),
            )
        if graded.notebooks:
            folder = self.course.folder("autograded", self.name, student)
            try:
                write_autograded(folder, self.assignment, submission, graded)
            except OSError as error:
                graded = failure(f"its notebooks could not be written: {error.strerror}")
        old = self.records.get(student, Record(status=""))
        return writer.save(student, graded, time, self._fingerprint(submission), old)

    def _private(self) -> list[Path]:
        """The course, and those of its folders and its gradebook that it keeps elsewhere."""
        settings, root = self.course.coursedir, self.course.root
        paths = [root / getattr(settings, f"{step}_directory") for step in STEPS]
        paths += [Path(path) for path in re.findall("^sqlite:///(.+)", settings.db_url)]
        return [root, *(p.resolve() for p in paths if not p.resolve().is_relative_to(root))]

    def _require_known(self, students: list[str]) -> None:
        if self.course.config.Autograde.get("create_student", True):
            return
        with self.course.gradebook() as gradebook:
            unknown = sorted(set(students) - {student.id for student in gradebook.students})
        if unknown:
            raise UserError(
                f"The gradebook has no student {', '.join(unknown)}, and create_student is off: "
                "add them with `nbgrader db student add`."
            )


def _timestamp(submission: Submission) -> datetime | None:
    text = submission.files.get(TIMESTAMP, b"").decode("utf-8-sig").strip()
    return parse_utc(text) if text else None
