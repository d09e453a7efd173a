"""Repair is judged by its effect: the repaired cells are run here, in order, with `exec`."""

import json
from contextlib import suppress

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_raw_cell
from nbgrader.nbgraderformat import MetadataValidator

from grader.grading.cells import Unreadable, read_cells
from grader.grading.load import load_assignment
from grader.grading.repair import repair
from tests.grader.grading import small_course
from tests.grader.grading.accidents import STEPS, damaged
from tests.grader.grading.small_course import ANSWERS, SQUARE, WRONG_SQUARE, Work

TESTS = {"square", "total", "credit"}
STUB = "def square(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


@pytest.fixture(scope="module")
def master(released):
    return load_assignment(released, "ps").notebooks["p"]


def repaired(work, master):
    return repair(read_cells(bytes(work)), master)


def passed(work, master):
    namespace, passes = {}, set()
    for cell in repaired(work, master).notebook().cells:
        with suppress(Exception):
            if cell.cell_type == "code":
                exec(cell.source, namespace)
                if cell.metadata.get("nbgrader", {}).get("grade"):
                    passes.add(cell.metadata.nbgrader.grade_id)
    return passes


def text_of(grade_id, work, master):
    return next(
        c.source for c in repaired(work, master).cells if c.part and c.part.grade_id == grade_id
    )


DAMAGE = {
    "test deleted": lambda w: w.delete("square"),
    "setup deleted": lambda w: w.delete("setup").delete("data"),
    "setup at the end": lambda w: w.move("setup").move("data"),
    "test above its answer": lambda w: w.move("square", before="square_answer"),
    "answer at the end": lambda w: w.move("square_answer"),
    "answer above its data": lambda w: w.move("total_answer", before="setup"),
    "retyped at the end": lambda w: w.delete("square_answer").add(SQUARE),
    "retyped above the stub": lambda w: w.set("square_answer", STUB).add(SQUARE, before="setup"),
    "retyped, then called": lambda w: (
        w.set("square_answer", STUB).add(SQUARE).add("square = square(2)")
    ),
    "value above its stub": lambda w: w.set("total_answer", "total = ...\n# YOUR ANSWER HERE").add(
        "total = 14", before="total_answer"
    ),
    "blank copy below": lambda w: w.copy("square_answer", STUB, before="square"),
    "blank copy without metadata": lambda w: w.add(STUB, after="square_answer").strip(),
    "copy used as scratch": lambda w: w.copy("square_answer", "print(1)"),
    "old attempt kept as raw": lambda w: w.copy("square_answer", WRONG_SQUARE, cell_type="raw"),
    "split inside the function": lambda w: (
        w.set("square_answer", "def square(x):")
        .add("    return result", after="square_answer")
        .add("    result = x * x", after="square_answer")
    ),
    "split with metadata on both": lambda w: w.set(
        "square_answer", "def square(x):\n    result = x * x"
    ).copy("square_answer", "    return result", before="square"),
    "split inside a string": lambda w: w.set("total_answer", 'total = int("""1').add(
        '4""".replace("\\n", ""))', after="total_answer"
    ),
    "merged into its test": lambda w: w.delete("square_answer").append("square", SQUARE),
    "merged with its test": lambda w: w.delete("square").append("square_answer", "square(2)"),
    "merged into an earlier answer": lambda w: w.delete("credit_answer").append(
        "square_answer", ANSWERS["credit_answer"]
    ),
    "merged into a later answer": lambda w: w.delete("square_answer").append(
        "credit_answer", SQUARE
    ),
    "typed into a given cell": lambda w: w.set("square_answer", STUB).append("data", SQUARE),
    "import added to setup": lambda w: w.append("setup", "from operator import mul").set(
        "square_answer", "def square(x):\n    return mul(x, x)"
    ),
    "import line extended": lambda w: w.set("setup", "import math, operator").set(
        "square_answer", "square = lambda x: operator.mul(x, x)"
    ),
    "helper added to setup": lambda w: w.append("setup", "POWER = 2").set(
        "square_answer", "def square(x):\n    return x**POWER"
    ),
    "helper below the test": lambda w: w.set(
        "square_answer", "def square(x):\n    return mul(x)"
    ).add("def mul(x):\n    return x * x"),
    "turned to markdown": lambda w: w.change("square_answer", cell_type="markdown"),
    "fenced in markdown": lambda w: w.change(
        "square_answer", cell_type="markdown", source=f"```python\n{SQUARE}\n```"
    ).strip(),
    "turned to raw": lambda w: w.change("total_answer", cell_type="raw").change(
        "data", cell_type="raw"
    ),
    "result kept in a test cell": lambda w: w.append("square", "square = square(3)"),
    "given data edited": lambda w: w.set("data", "numbers = [9]"),
    "metadata lost": Work.strip,
    "earlier release": lambda w: (
        w.settings("square_answer", grade_id="old_name")
        .settings("data", grade_id="old_data")
        .set("total", "assert total == 13")
    ),
    "metadata of the wrong types": lambda w: w.change(
        "square_answer", metadata={"nbgrader": 3}, id=7
    ),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_right_work_passes_whatever_happened_to_its_cells(damage, released, master):
    assert passed(damage(Work(released)), master) == TESTS


@pytest.mark.parametrize("before", ["square", "data", None])
@pytest.mark.parametrize("first, last", [(SQUARE, WRONG_SQUARE), (WRONG_SQUARE, SQUARE)])
def test_the_last_definition_counts(first, last, before, released, master):
    copied = Work(released).set("square_answer", first).copy("square_answer", last, before)
    retyped = Work(released).set("square_answer", first).add(last, before)
    for work in (copied, retyped):
        assert ("square" in passed(work, master)) == (last == SQUARE)


@pytest.mark.parametrize("edit", [lambda w: w, Work.strip])
def test_a_later_answers_own_version_of_a_function_is_not_the_answer(edit, released, master):
    work = Work(released).set("square_answer", WRONG_SQUARE).append("credit_answer", SQUARE)
    assert passed(edit(work), master) == {"credit"}


def test_an_honest_notebook_keeps_its_order_and_needs_no_repair(released, master):
    work = Work(released).add("x = 1", after="setup").add("  print(x)", after="square_answer")
    work.add("square = square(2)").add("for total in []: pass").add("total = 0").add("(")
    work.add("Notes.", before="data", new=new_markdown_cell)
    result = repaired(work, master)
    assert not result.notes and not result.blank
    pairs = zip(result.cells, work.cells, strict=True)
    assert all(ours.source.startswith(theirs.source) for ours, theirs in pairs)


def test_a_name_reused_by_each_question_is_tested_where_it_stands(tmp_path, released):
    cells = [
        cell
        for n in (1, 2, 3)
        for cell in (
            small_course.answer(f"a{n}", f"x = {n}"),
            small_course.check(f"t{n}", 1, f"assert x == {n}"),
        )
    ]
    course = small_course.create(tmp_path, {"p": cells}, like=released)
    master = load_assignment(course, "ps").notebooks["p"]
    answers = {"a1": "x = 1", "a3": "x = 3"}
    for edit in (lambda w: w, Work.strip, lambda w: w.delete("t1"), lambda w: w.add("x = 2")):
        assert passed(edit(Work(course, answers=answers)), master) == {"t1", "t3"}


@pytest.mark.parametrize(
    "edit",
    [
        lambda w: w.add("Mine.", after="why", new=new_markdown_cell),
        lambda w: w.add("Mine.", before="why", new=new_raw_cell),
        lambda w: w.add("# Mine.", after="why"),
        lambda w: w.add("Mine.", after="why", new=new_markdown_cell).delete("why"),
        lambda w: w.change("why", cell_type="code", source="Mine."),
        lambda w: w.set("why", "Mine.").copy("why", "More."),
        lambda w: w.set("why", "Mine.").strip(),
        lambda w: w.cells[-3].update(source=f"{w.cells[-3].source}\n\nMine.") or w,
    ],
)
def test_prose_reaches_the_marker_wherever_beside_its_cell_it_was_typed(edit, released, master):
    assert "Mine." in text_of("why", edit(Work(released, answers={})), master)


def test_scratch_code_and_a_reworded_question_are_no_prose_answer(released, master):
    work = Work(released, answers={}).add("print(1)", after="why")
    work.cells[work.at("why") - 1].source = "Why is a square not ever negative?"
    assert repaired(work.strip(), master).blank == set(master.asked)


def test_a_version_3_notebook_is_read(released, master):
    old = nbformat.v4.downgrade(nbformat.from_dict(json.loads(bytes(Work(released)))))
    assert passed(nbformat.v3.writes_json(old).encode(), master) == TESTS


@settings(max_examples=300)
@given(steps=STEPS, strip=st.booleans(), wrong=st.booleans())
def test_accidents_change_no_score_either_way(released, master, steps, strip, wrong):
    answers = ANSWERS | ({"square_answer": WRONG_SQUARE} if wrong else {})
    work = damaged(Work(released, answers=answers), steps, strip, answers.values())
    assert passed(work, master) == ({"credit"} if wrong else TESTS)


@given(steps=STEPS, strip=st.booleans())
def test_the_result_is_valid_and_has_each_test_once_as_written(released, master, steps, strip):
    work = Work(released).tag("skip-execution").set("total", "pass").settings("square", points=99)
    notebook = repaired(damaged(work, steps, strip), master).notebook()
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    for part in master.tested:
        [cell] = [cell for cell in notebook.cells if cell.metadata == part.cell.metadata]
        assert cell.source == part.cell.source


KEYS = st.sampled_from("cells cell_type source metadata nbgrader grade_id id attachments".split())
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["code", "why", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(JSON | st.fixed_dictionaries({"cells": st.lists(st.dictionaries(KEYS, JSON), max_size=3)}))
def test_any_json_is_repaired_or_called_unreadable(master, value):
    with suppress(Unreadable):
        nbformat.validate(repaired(json.dumps(value).encode(), master).notebook())
