from pathlib import Path

import pytest

from coursekit.check.diagnosis import catalogue
from coursekit.check.exercises import EXERCISES
from coursekit.check.visible import review
from grader.bank import answers
from grader.hidden.wrong import PROGRAMS

BANK = [(name, answer) for name in EXERCISES for answer in answers(name)]


def each(right):
    chosen = [(name, answer) for name, answer in BANK if answer.right == right]
    return pytest.mark.parametrize(
        "name, answer", chosen, ids=[f"{n}: {a.name}" for n, a in chosen]
    )


@each(right=True)
def test_a_right_answer_keeps_every_point_and_gets_no_diagnosis(name, answer, mark, define, worth):
    grade = mark(name, answer.code)
    assert (grade.score, grade.result.diagnoses) == (worth[name], {})
    visible = review(name, define(name, answer.code))
    assert visible.passed and not visible.diagnoses


@each(right=False)
def test_a_wrong_answer_loses_points_and_its_mistake_is_named(name, answer, mark, define, worth):
    grade = mark(name, answer.code)
    visible = review(name, define(name, answer.code))
    assert 0 <= grade.score < worth[name]
    assert not visible.passed
    named = [catalogue()[answer.mistake].title] if answer.mistake else []
    allowed = {*named, *(catalogue()[m].title for m in ALSO_TRUE.get(answer.mistake, []))}
    for report in grade.report, visible:
        assert set(named) <= {diagnosis.title for diagnosis in report.diagnoses} <= allowed


ALSO_TRUE = {"grows-defaultdict": ["missing-key"]}  # square brackets do both


def test_the_bank_is_large_and_has_no_duplicates():
    assert sum(answer.right for _, answer in BANK) >= 40
    assert sum(not answer.right for _, answer in BANK) >= 80
    assert len({answer.code for _, answer in BANK}) == len(BANK)


def test_every_wrong_program_has_a_diagnosis():
    mistakes = {name.partition("/")[0] for programs in PROGRAMS.values() for name in programs}
    assert mistakes <= catalogue().keys()


def test_every_diagnosis_points_to_a_section_that_exists():

    text = "".join(
        p.read_text("utf-8") for p in Path(__file__).parents[3].glob("solutions/*.ipynb")
    )
    for source in (*catalogue().values(), *EXERCISES.values()):
        assert f"## {source.section}" in text
