"""Proofs and formulas as students might type them, written without sight of the checker."""

import tomllib
from pathlib import Path

import pytest

from coursekit.check.proof_questions import INDUCTION
from grader.cli.verify import MODEL_PROOF
from grader.hidden import written

ANSWERS = tomllib.loads(Path(__file__).with_name("blind_written.toml").read_text("utf-8"))
CAREFUL = ANSWERS["induction"]["right"]["careful"]


def each(kind):
    cases = []
    for question, kinds in ANSWERS.items():
        texts = kinds.get(kind, {})
        named = texts.items() if isinstance(texts, dict) else zip(texts, texts, strict=True)
        cases += [pytest.param(question, text, id=f"{question}: {name}") for name, text in named]
    return pytest.mark.parametrize("question, text", cases)


@pytest.fixture
def marked(monkeypatch, question, text):
    """The share of the points that an answer earns, and its Result."""
    results = []
    monkeypatch.setattr(written, "publish", lambda result, *shown: results.append(result))
    return getattr(written, question)(text, points=1), results[0]


@each("right")
def test_a_right_answer_earns_every_point(marked):
    share, result = marked
    assert (share, result.diagnoses) == (1, {})


@each("beyond")
def test_a_right_answer_that_the_checker_cannot_follow_goes_to_a_person(marked):
    _, result = marked
    assert result.review and not result.diagnoses


@each("loose")
def test_a_loose_bound_earns_half(marked):
    assert marked[0] == 0.5


@each("flawed")
def test_a_flawed_answer_loses_points(marked):
    assert marked[0] < 1


@pytest.mark.parametrize("name", ["list_of_facts", "padding", "only_given"])
def test_lines_that_get_nowhere_earn_nothing(name):
    assert INDUCTION.mark(ANSWERS["induction"]["flawed"][name]).share == 0


@pytest.mark.parametrize(
    ("reason", "said"), [("[def]", "by `[rec]`, not `[def]`"), ("", "names no rule")]
)
def test_the_feedback_on_a_reason_says_what_was_cited(reason, said):
    assert said in INDUCTION.mark(CAREFUL.replace("[rec]", reason)).render()[1]


def test_a_base_case_may_state_its_claim_first_but_must_then_give_the_reasons():
    announced = CAREFUL.replace("t = 1\n", "t = 1\navg(1) = theta(1) - S(1)/1\n", 1)
    assert INDUCTION.mark(announced).share == 1
    assert INDUCTION.mark(announced.replace("[rec]", "", 1)).share < 1


@pytest.mark.parametrize("old, new", [("*", "."), ("[IH]", "[IH"), ("]\n", "\n"), ("eta*g", "n*g")])
def test_a_spelling_changes_the_score_of_neither_a_right_proof_nor_a_wrong_one(old, new):
    right = MODEL_PROOF.read_text()
    wrong = right.replace("(t-1)*eta", "t*eta")
    assert old in right and old in wrong
    marks = [INDUCTION.mark(text) for text in (right, wrong)]
    assert [mark.proof.complete for mark in marks] == [True, False]
    assert [INDUCTION.mark(text.replace(old, new)).share for text in (right, wrong)] == [
        mark.share for mark in marks
    ]


def test_n_is_not_taken_for_eta_in_a_proof_that_has_eta():
    mixed = MODEL_PROOF.read_text().replace("theta(t)/t", "n*theta(t)/t^2", 1)
    assert INDUCTION.mark(mixed).review
