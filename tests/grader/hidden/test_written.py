from importlib.resources import files

import pytest
import sympy

from coursekit import check
from coursekit.check.proof_questions import INDUCTION
from grader import hidden
from grader.hidden import written

g1, g2, g3, eta = sympy.symbols("g1 g2 g3 eta")
MODEL = files("grader").joinpath("model_proof.txt").read_text("utf-8")


@pytest.fixture
def graded(monkeypatch):
    """Runs a hidden check, and gives its score, its Result and its feedback as text."""

    def run(function, *answers, points=2):
        published = []
        monkeypatch.setattr(written, "publish", lambda *shown: published.append(shown))
        score = function(*answers, points=points)
        ((result, _, text),) = published
        assert type(score) is float
        return score, result, text

    return run


@pytest.mark.parametrize(
    "third",
    [
        g1 + 2 * g2 / 3 + g3 / 3,
        g1 + 2 / 3 * g2 + 1 / 3 * g3,
        sympy.Mul(sympy.Rational(1, 3), g1 + (g1 + g2) + (g1 + g2 + g3), evaluate=False),
        eta * (3 * g1 + 2 * g2 + g3) / 3,
        (g1**2 - g2**2) / (g1 - g2) + (g3 - g2) / 3,
        "g_1 + (2 g_2 + g_3)/3",
    ],
    ids=str,
)
def test_any_equal_expression_is_right(graded, third):
    assert graded(hidden.averages, g1, (2 * g1 + g2) / 2, third)[0] == 2
    assert check.averages(g1, (2 * g1 + g2) / 2, third) is None


def test_each_expression_is_worth_a_third(graded):
    assert graded(hidden.running_sums, 0, g2, g2 + 2 * g3)[0] == 2
    assert graded(hidden.running_sums, 0.0, g2, 2 * g3)[0] == 1.33
    assert graded(hidden.running_sums, sympy.S(0), ..., ...)[0] == 0.67
    assert graded(hidden.running_sums, g1, g1 + 2 * g2, g1 + 2 * g2 + 3 * g3)[0] == 0
    assert check.running_sums(0, g2, 2 * g3) is not None


def test_a_rounded_coefficient_is_wrong_and_the_feedback_says_why(graded):
    score, _, text = graded(hidden.averages, g1, g1 + 0.5 * g2, g1 + 0.667 * g2 + 0.333 * g3)
    assert score == 1.33 and "fraction" in text


@pytest.mark.parametrize(
    "answer",
    [False, [0], "S(1)", "zero", sympy.Symbol("x"), sympy.zoo, object(), "0" * 10**6],
    ids=lambda a: type(a).__name__,
)
def test_what_is_no_expression_in_the_updates_goes_to_a_person(graded, answer):
    score, result, _ = graded(hidden.running_sums, answer, g2, g2 + 2 * g3)
    assert score == 1.33 and result.review


def test_a_tower_of_powers_is_wrong_at_once(graded):
    assert graded(hidden.averages, g1**g2**g3**g3, 10**400, float("nan"))[0] == 0


DENSE = {
    2: "O(J); J; O(J+L); O(2J+1); Θ(J); O(max(J,L)); o( j ); Theta(J); $\\mathcal{O}(J)$; "
    "O(J) time per step.; O(J + L) = O(J); linear in J; O(J), because it visits every feature; "
    "O(J + log J); J/1000 + 999999",
    1: "O(J log J); O(JlogJ); O(J*L); O(J^2); O(J²); O(2^J); O(J + L^2); O(TJ); J log(log(J))",
    0: "O(L); O(1); O(log J); O(L log J); O(J/L); O(min(J, L)); O(sqrt(J)); -J; 0; O(T); J/0",
}
NONZEROS = {
    2: "min(J, T*L); min(TL, J); L*min(T, J/L); min{J, L·T}; \\min(J, L \\times T); min(J,tL); "
    "at most min(J, T x L); Min[J, LT]; min([J, LT]); the smaller of J and TL; J - max(0, J - T L)",
    1: "O(min(J,tL)); TL; J; max(J, T*L); J*L; min(J, (T+1)*L); L*T + 1",
    0: "L; T; min(J, L); min(J, T+L); min(J, (T-1)*L); 1000000; L*min(T, floor(J/L))",
}


@pytest.mark.parametrize(
    ("name", "formula", "score"),
    [
        (name, formula, score)
        for name, table in (("dense_cost", DENSE), ("most_nonzeros", NONZEROS))
        for score, formulas in table.items()
        for formula in formulas.split("; ")
    ],
)
def test_a_formula_is_graded_by_meaning_and_its_visible_check_gives_nothing_away(
    graded, name, formula, score
):
    got, result, _ = graded(getattr(hidden, name), formula)
    assert (got, result.review) == (score, None)
    assert getattr(check, name)(formula) is None


def test_big_o_in_the_exact_formula_is_pointed_out_before_it_costs_anything(capsys):
    check.most_nonzeros("L*T")
    assert "exact" not in capsys.readouterr().out
    check.most_nonzeros("O(L*T)")
    assert "exact" in capsys.readouterr().out


def test_a_loose_bound_comes_with_a_witness(graded):
    assert "J = 1, L = 1 and T = 2 this gives 2" in graded(hidden.most_nonzeros, "TL")[2]


@pytest.mark.parametrize(
    "answer",
    ["O(n)", "O(L) if sparse, else O(J)", "O(J", "J" * 10**6, 7, "__import__('os')"],
    ids=lambda a: str(a)[:12],
)
def test_a_formula_that_cannot_be_read_goes_to_a_person(graded, answer):
    score, result, _ = graded(hidden.dense_cost, answer)
    assert score == 0 and result.answered and result.review
    assert check.dense_cost(answer) is not None


@pytest.mark.parametrize(
    ("name", "answers"),
    [("averages", [...] * 3), ("dense_cost", [""]), ("induction", [INDUCTION.skeleton])],
)
def test_a_blank_answer_scores_zero_and_needs_no_person(graded, name, answers):
    score, result, _ = graded(getattr(hidden, name), *answers)
    assert (score, result.answered, result.review, result.diagnoses) == (0, False, None, {})
    assert getattr(check, name)(*answers) is not None


def test_a_proofs_score_scales_with_the_points_and_its_fault_is_reported(graded):
    assert graded(hidden.induction, MODEL, points=12)[0] == 12
    score, result, _ = graded(hidden.induction, MODEL.replace(") + (t-1)", ") - (t-1)"), points=6)
    assert (score, result.diagnoses) == (5, {"proof_false": "A line is false"})


def test_a_proof_that_is_no_string_goes_to_a_person(graded):
    assert graded(hidden.induction, ["avg(1) = theta(1)"])[1].review
