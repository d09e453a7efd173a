"""No input crashes or hangs the checker. Work is counted and not timed, so neither are these."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit import formulas
from coursekit.check.proof_questions import INDUCTION, SMALL_CASES
from coursekit.proofs import limits, tie

PIECES = [
    *"theta avg S g eta t k n 0 1 2 1.5 99 ( ) ( ) [ ] { } + - * / ^ _ = = , .. ... : ' #".split(),
    *"sum sum( for in range( LHS RHS => <=> -> base step assume want by def IH rec A:".split(),
    *["theta(t)", "avg(t-1)", "S(t+1)", "g(2)", "k=1..t", "t = 0", "t = 2", "\n", "\n", "\n="],
    *["\\frac", "\\bar", "θ̄", "₁", "²", "$", "@", "%", "\0", "\ud800", "٣", "学生", "\r\n", "\t"],
]
ATOMS = st.sampled_from(
    "t 0 1 2 eta (t-1) (t-2) theta(t) g(1) S(t-1) avg(t) theta(k) k LHS".split()
)
SHAPES = [
    "({}+{})",
    "({}-{})",
    "{}*{}",
    "{}/{}",
    "{}^{}",
    "sum({}, k=1..{})",
    "({}+...+{})",
    "S({})*{}",
]
EXPRESSIONS = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=5
)
OPENERS = ["{} = {}", "= {} = {}", "=> {} = {}", "<=> {} = {}", "want {} = {}", "assume {} = {}"]
LINES = st.builds(str.format, st.sampled_from(OPENERS), EXPRESSIONS, EXPRESSIONS)
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join)


def shows_itself(text):
    for question in (INDUCTION, SMALL_CASES):
        answer = question.mark(text)
        assert 0 <= answer.share < 1
        assert all(answer.render()) and tie(answer.proof)._repr_html_()


@settings(max_examples=100)
@given(SOUP | st.text(max_size=80))
def test_any_text_is_marked_without_an_exception(text):
    shows_itself(text)
    shows_itself(f"{INDUCTION.skeleton}\n= {text}")


@given(
    st.sampled_from(["", "base t = 1", "base t = 0", "step t -> t+1"]), st.lists(LINES, max_size=4)
)
def test_any_well_formed_lines_are_marked_without_an_exception(heading, lines):
    shows_itself("\n".join([heading, *lines]))


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *"J L T O( min( log sqrt".split() * 5]), max_size=8))
def test_any_formula_has_a_value_or_a_message(pieces):
    try:
        assert isinstance(formulas.evaluate("".join(pieces), J=9, L=2, T=3), float)
    except limits.Unreadable as error:
        assert str(error)


NESTED_SUMS = "sum(" * 6 + "theta(k)" + ", k=1..30)" * 6
OVERSIZED = {
    "a tower of powers": ("avg(t) = 9^9^9*theta(t)", "power may be at most"),
    "powers of powers": ("avg(t) = ((((t+eta)^8)^8)^8)*theta(t)", "too large"),
    "deep nesting": ("avg(t) = " + "(" * 250 + "t" + ")" * 250, "nested at most"),
    "a megabyte": ("avg(t) = theta(t)\n" * 60_000, "at most 20,000 characters"),
    "many lines": ("\n" * 1000 + "t", "lines"),
    "many statements": (("t=t+2;" * 90 + "\n") * 30, "statements"),
    "a long line": ("avg(t) = " + "t+" * 5000, "line may have at most"),
    "many signs": ("avg(t) = " + "-" * 500 + "t", "symbols"),
    "a long number": ("avg(t) = " + "9" * 500, "digits"),
    "a far index": ("avg(t) = theta(t+999999)", "index may be at most"),
    "a late base case": ("base t = 999999", "base case may go up to"),
    "nested sums": (f"avg(t) = {NESTED_SUMS}", "more arithmetic"),
}


@pytest.mark.parametrize(("text", "limit"), OVERSIZED.values(), ids=OVERSIZED)
def test_oversized_input_goes_to_a_person_with_the_limit_that_it_broke(text, limit):
    answer = INDUCTION.mark(text)
    assert limit in answer.review and answer.share == 0


def test_a_long_honest_proof_is_far_from_the_limits(model):
    padding = "".join(f"= theta(t) - S(t)/t + {i}*g(t)/t - {i}/t*g(t)\n" for i in range(100))
    assert INDUCTION.mark(model + padding).share == 1


def test_python_is_never_run(tmp_path):
    target = tmp_path / "ran"
    answer = INDUCTION.mark(f"avg(t) = open({str(target)!r}, 'w')\n= __import__('math').pi")
    assert not target.exists() and answer.review
