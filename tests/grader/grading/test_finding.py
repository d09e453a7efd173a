import os

import pytest

from grader.grading import files
from grader.grading.files import Submission, read_submission
from grader.grading.finding import find_notebooks
from grader.grading.load import load_assignment
from tests.grader.grading.small_course import ANSWERS, SQUARE, WRONG_SQUARE, Work, both, hand_in

CHECKPOINT = ".ipynb_checkpoints/p-checkpoint.ipynb"


@pytest.fixture(scope="module")
def find(released):
    assignment = load_assignment(released, "ps")
    return lambda given: find_notebooks(
        assignment, Submission({p: bytes(d) for p, d in given.items()})
    )


@pytest.mark.parametrize(
    "path", ["P.IPYNB", "p.ipynb.json", "p.ipynb.txt", "p", "a/b/Untitled.ipynb", "Copy of p.ipynb"]
)
def test_a_notebook_is_known_by_its_cells_under_any_name(path, released, find):
    found = find({path: Work(released).strip(), "q.ipynb": Work(released, "q")})
    assert (found["p"].path, found["p"].doubts) == (path, [])


def test_swapped_names_are_seen_through(released, find):
    found = find({"q.ipynb": Work(released), "p.ipynb": Work(released, "q")})
    assert (found["p"].path, found["q"].path) == ("q.ipynb", "p.ipynb")


def test_one_file_may_hold_two_notebooks(released, find):
    work = Work(released)
    work.cells += Work(released, "q").cells
    assert [(one.path, one.repair.blank) for one in find({"all.ipynb": work}).values()] == [
        ("all.ipynb", set())
    ] * 2


def test_a_notebook_typed_from_nothing_is_known_by_its_names(released, find):
    work = Work(released)
    work.cells.clear()
    work.add(SQUARE)
    assert find({"Untitled.ipynb": work})["p"].path == "Untitled.ipynb"
    assert not find(both(released) | {"Untitled.ipynb": work})["p"].doubts
    beside_blank = find({"p.ipynb": Work(released, answers={}), "Untitled.ipynb": work})["p"]
    assert beside_blank.path == "Untitled.ipynb" and beside_blank.doubts


def test_another_courses_notebook_under_the_right_name_is_listed(released, find):
    other = b'{"cells": [{"cell_type": "code", "source": "print(1)"}]}'
    assert "none of this notebook's cells" in find(both(released, other))["p"].doubts[0]


@pytest.mark.parametrize(
    "chosen, other, others_answers",
    [
        ("p (1).ipynb", "p.ipynb", {"square_answer": SQUARE}),
        ("p.ipynb", "p (1).ipynb", ANSWERS | {"square_answer": WRONG_SQUARE}),
        ("p (10).ipynb", "p (9).ipynb", ANSWERS | {"square_answer": WRONG_SQUARE}),
    ],
)
def test_of_two_files_the_rule_chooses_and_a_person_is_told(
    chosen, other, others_answers, released, find
):
    found = find({other: Work(released, answers=others_answers), chosen: Work(released)})["p"]
    assert found.path == chosen
    assert other in found.doubts[0]


def test_identical_copies_and_checkpoints_raise_no_doubt(released, find):
    extra = {"p (1).ipynb": Work(released), CHECKPOINT: Work(released, answers={})}
    found = find(both(released) | extra)["p"]
    assert (found.path, found.doubts) == ("p.ipynb", [])


def test_a_checkpoint_stands_in_for_a_broken_file(released, find):
    found = find(both(released, b"{") | {CHECKPOINT: Work(released)})
    assert found["p"].path == CHECKPOINT and len(found["p"].doubts) == 2
    assert not found["q"].doubts


@pytest.mark.parametrize("data", [b"", b"[" * 100_000, b"[1]", b"\xff\xfe\x00", b"<html>", b"null"])
def test_what_is_no_notebook_is_unreadable_with_a_cause(data, released, find):
    found = find(both(released, data))["p"]
    assert found.is_unreadable and found.doubts[0].startswith("p.ipynb was not graded: it is")


def test_clutter_is_not_read(small):
    clutter = ["__MACOSX/._p.ipynb", "._p.ipynb", ".DS_Store", "coursekit/a.py", ".collected.json"]
    folder = hand_in(small, "s", dict.fromkeys([*clutter, "a/helper.py"], b"x"))
    assert read_submission(folder) == Submission({"a/helper.py": b"x"})


def test_links_are_followed_only_within_the_submission(small):
    folder = hand_in(small, "s", {"data.txt": b"x"})
    source = small.folder("source", "ps")
    links = {"inside": "data.txt", "p.ipynb": source / "p.ipynb", "folder": source, "loop": "loop"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    submission = read_submission(folder)
    assert submission.files == {"data.txt": b"x", "inside": b"x"}
    assert submission.skipped.keys() == {"p.ipynb", "folder", "loop", "pipe"}
    assert not read_submission(folder / "folder").files


def test_files_past_the_limits_are_listed_and_leave_room_for_notebooks(small, monkeypatch):
    monkeypatch.setattr(files, "MAX_TOTAL_MB", 1)
    folder = hand_in(small, "s", {"a.csv": bytes(2**20), "huge": b"", "p.ipynb": b"{}"})
    os.truncate(folder / "huge", (files.MAX_FILE_MB + 1) * 2**20)
    submission = read_submission(folder)
    assert submission.files.keys() == {"p.ipynb"}
    assert "in all" in submission.skipped["a.csv"] and "larger" in submission.skipped["huge"]
