"""Regrading: what is done again, what is kept, and what survives a failure."""

import os
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress

import nbformat
import psutil
import pytest
from filelock import FileLock
from nbgrader.apps import NbGraderAPI

from grader.course import CONFIG_FILE, Course
from grader.errors import UserError
from grader.generate import generate
from grader.grading import batch, fingerprint, grade_class, outdated, pool
from grader.grading.load import read_limits
from grader.grading.summary import summarize
from grader.records import read_records
from grader.reports.grades import read_grades
from tests.grader.grading import small_course
from tests.grader.grading.small_course import FULL, WRONG_SQUARE, Work, both, grades, hand_in


@pytest.fixture(scope="module")
def graded_once(released, tmp_path_factory):
    course = small_course.copy(released, tmp_path_factory.mktemp("graded") / "course")
    for student in "ab":
        hand_in(course, student, both(course) | {"timestamp.txt": b"2027-01-01 12:00:00 UTC"})
    grade_class(course, "ps", jobs=1)
    return course


@pytest.fixture
def graded(graded_once, tmp_path):
    return small_course.copy(graded_once, tmp_path / "course")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_new_or_changed_content_is_outdated(graded):
    os.utime(graded.folder("submitted", "ps", "a") / "p.ipynb")
    assert grade_class(graded, "ps") == {}
    (graded.folder("submitted", "ps", "b") / "helper.py").write_text("")
    hand_in(graded, "c", both(graded))
    assert outdated(graded, "ps") == {"b", "c"}


def test_a_removed_submission_or_autograded_folder_is_outdated(graded):
    with graded.gradebook() as gradebook:
        gradebook.remove_submission("ps", "a")
    graded.folder("autograded", "ps", "b").rename(graded.root / "gone")
    assert outdated(graded, "ps") == {"a", "b"}


def test_an_edited_test_must_be_released_and_then_outdates_everyone(graded):
    edit(graded.folder("source", "ps") / "p.ipynb", "total < ", "total > ")
    with pytest.raises(UserError, match="p.ipynb has changed.*perceptron-kit release ps"):
        grade_class(graded, "ps")
    generate(graded, "ps")
    assert outdated(graded, "ps") == {"a", "b"}


def test_edited_points_must_be_released_but_edited_prose_need_not(graded):
    edit(graded.folder("source", "ps") / "p.ipynb", "The model answer", "A better answer")
    assert not outdated(graded, "ps")
    edit(graded.folder("source", "ps") / "p.ipynb", '"points": 4', '"points": 5')
    with pytest.raises(UserError, match="has changed"):
        outdated(graded, "ps")


def test_a_changed_limit_or_kit_outdates_everyone(graded, monkeypatch):
    edit(graded.root / CONFIG_FILE, "# c.Limits.memory_mb = 2048", "c.Limits.memory_mb = 999")
    assert outdated(Course(graded.root), "ps") == {"a", "b"}
    monkeypatch.setattr(fingerprint, "kit_digest", lambda: "another")
    assert outdated(graded, "ps") == {"a", "b"}


def test_limits_come_from_the_course_and_a_misspelt_one_is_refused(small):
    assert read_limits(small).cell_seconds == 1
    small.config.Limits.cell_second = 5
    with pytest.raises(UserError, match="cell_second, which is no limit"):
        read_limits(small)


def test_hand_marks_survive_and_one_whose_answer_changed_is_listed(graded):
    with graded.gradebook() as gradebook:
        for student in "ab":
            grade = gradebook.find_grade("why", "p", "ps", student)
            grade.manual_score, grade.needs_manual_grade = 1.5, False
            gradebook.find_comment("why", "p", "ps", student).manual_comment = "Nearly."
        gradebook.db.commit()
    hand_in(graded, "a", both(graded, Work(graded).set("square_answer", WRONG_SQUARE)))
    hand_in(graded, "b", both(graded, Work(graded).set("why", "Something else.")))
    grade_class(graded, "ps", jobs=1)
    said = "\n".join(summarize(graded, "ps", grade_class(graded, "ps", force=True, jobs=1)))
    assert "why awaits a person: the answer or its score has changed since it was marked" in said
    assert grades(graded, "a")["square"] == 0
    assert [grades(graded, s, attribute="score")["why"] for s in "ab"] == [1.5, 1.5]
    assert [grades(graded, s, attribute="needs_manual_grade")["why"] for s in "ab"] == [False, True]
    with graded.gradebook() as gradebook:
        assert gradebook.find_comment("why", "p", "ps", "b").comment == "Nearly."


def test_a_withdrawn_question_counts_for_nobody_and_a_revalued_mark_is_asked_for_again(graded):
    with graded.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "p", "ps", "a")
        grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.db.commit()

    def standings(points):
        source = graded.folder("source", "ps") / "p.ipynb"
        notebook = nbformat.read(source, 4)
        notebook.cells[-2].metadata.nbgrader.points = points
        nbformat.write(notebook, source)
        generate(graded, "ps")
        grade_class(graded, "ps", force=True, jobs=1)
        students = read_grades(graded, "ps").students
        return [(s.score, s.marks["p", "why"].score, s.final) for s in students]

    assert standings(1) == standings(1) == [(11.5, 1.5, False), (10, 0, False)]
    assert standings(0) == [(10, 0, True), (10, 0, True)]
    assert standings(2) == [(11.5, 1.5, False), (10, 0, False)]


def test_the_formgrader_sees_our_grading_and_its_button_repairs(graded):
    api = NbGraderAPI(graded.coursedir, config=graded.config)
    assert api.get_autograded_students("ps") == {"a", "b"}
    for student in ("c", "d"):
        hand_in(graded, student, {"p (1).ipynb": Work(graded), "Cubes.ipynb": Work(graded, "q")})
    assert api.autograde("ps", "c")["success"]
    assert grades(graded, "c") == FULL
    assert outdated(graded, "ps") == {"d"}


def test_a_second_run_is_refused(small):
    with FileLock(small.root / batch.LOCK_FILE), pytest.raises(UserError, match="another run"):
        grade_class(small, "ps")


def slow_class(course, size):
    slow = Work(course).add("import time; time.sleep(0.2)")
    for number in range(size):
        hand_in(course, f"s{number}", both(course, slow))
    return [f"s{number}" for number in range(size)]


def wait_for_first_grade(course):
    deadline = time.monotonic() + 120
    while not any(course.root.glob("autograded/*/ps")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_run_leaves_a_sound_gradebook_no_process_and_resumes(small):
    students = slow_class(small, 5)
    command = small_course.command("perceptron-kit", "grade", "--jobs=1")
    with subprocess.Popen(command, cwd=small.root) as run:
        wait_for_first_grade(small)
        time.sleep(0.15)
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    with closing(sqlite3.connect(small.root / "gradebook.db")) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
    done = set(read_records(small, "ps"))
    assert set(grade_class(small, "ps", jobs=1)) == set(students) - done != set()
    assert [grades(small, student) for student in students] == [FULL] * 5
    for child in children:
        with suppress(psutil.NoSuchProcess):
            assert child.status() == psutil.STATUS_ZOMBIE


def kill_when_started(course, find_pid):
    def kill():
        wait_for_first_grade(course)
        os.kill(find_pid(), signal.SIGKILL)

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    return killer


def test_a_workers_death_harms_no_grade(small, monkeypatch):
    students, started, start = slow_class(small, 3), [], pool.Worker._start
    monkeypatch.setattr(pool.Worker, "_start", lambda w: (start(w), started.append(w.process.pid)))
    killer = kill_when_started(small, lambda: started[0])
    grade_class(small, "ps", jobs=1)
    killer.join()
    assert len(started) == 2
    assert [grades(small, student) for student in students] == [FULL] * 3


def test_work_that_cannot_be_graded_keeps_its_scores_is_listed_and_is_tried_again(
    graded, monkeypatch
):
    start = pool.Worker._start
    monkeypatch.setattr(pool.Worker, "_start", lambda w: (start(w), w.process.kill()))
    records = grade_class(graded, "ps", force=True, jobs=1)
    assert {record.status for record in records.values()} == {"needs review"}
    assert grades(graded, "a") == FULL
    assert outdated(graded, "ps") == {"a", "b"}


def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(small):
    distributed = pytest.importorskip("distributed")
    students = slow_class(small, 5)
    hand_in(small, "wrong", both(small, Work(small).set("square_answer", WRONG_SQUARE)))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        victim = cluster.workers[0].pid
        killer = kill_when_started(small, lambda: victim)
        grade_class(small, "ps", scheduler=cluster.scheduler_address)
        killer.join()
    assert [grades(small, student) for student in students] == [FULL] * 5
    assert grades(small, "wrong") == FULL | {"square": 0, "total": 0}
