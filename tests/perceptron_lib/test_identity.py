import pytest
from sympy import symbols

from perceptron_lib.identity import holds_for_all_t, step_residual, unroll

g1, g2, g3 = symbols("g1:4")


def test_the_first_three_cases_are_the_problem_sets_answers():
    cases = unroll(eta=1)
    assert [case.by_definition for case in cases] == [g1, g1 + g2 / 2, g1 + 2 * g2 / 3 + g3 / 3]
    assert [case.S for case in cases] == [0, g2, g2 + 2 * g3]


def test_the_identity_holds_case_by_case_and_by_induction():
    assert [case.holds for case in unroll(12)] == [True] * 12
    assert holds_for_all_t()


@pytest.mark.parametrize(
    "wrong",
    [
        lambda S, t, update: S + t * update,
        lambda S, t, update: S + (t - 2) * update,
        lambda S, t, update: S - (t - 1) * update,
        lambda S, t, update: (t - 1) * update,
    ],
)
def test_a_wrong_recurrence_fails_each_check(wrong):
    assert not all(case.holds for case in unroll(3, wrong))
    assert step_residual(wrong) != 0
    assert not holds_for_all_t(wrong)


def test_only_the_induction_sees_a_recurrence_that_fails_at_4():
    def impostor(S, t, update):
        return S + ((t - 1) + (t - 1) * (t - 2) * (t - 3)) * update

    assert [case.holds for case in unroll(4, impostor)] == [True, True, True, False]
    assert not holds_for_all_t(impostor)
