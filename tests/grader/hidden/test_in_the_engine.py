import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coursekit.check.exercises import EXERCISES
from grader.bank import answers
from grader.engine import Runner, require_confinement
from grader.errors import UserError

BROKEN_SIBLINGS = "perceptron_trace = features = update_vector = sparse_dot = lambda *a, **k: 0"


@pytest.fixture(scope="module")
def runner():
    try:
        require_confinement()
    except UserError:
        pytest.skip("this system cannot confine code")
    with Runner() as runner:
        yield runner


@pytest.fixture
def graded(runner, cells):
    def grade(name, *sources):
        notebook = next(notebook for notebook in cells if name in notebook)
        answer = [new_code_cell(source) for source in sources]
        given = [notebook[cell] for cell in ("setup", "vocabulary") if cell in notebook]
        run = runner.run(new_notebook(cells=[*given, *answer, notebook[name]]), {})
        return run.scores[name], run.results[name].diagnoses

    return grade


@pytest.mark.parametrize("name", EXERCISES)
def test_a_sample_of_the_bank_scores_the_same_in_the_engine(name, graded, mark):
    for answer in answers(name)[1::3]:
        here = mark(name, BROKEN_SIBLINGS, answer.code)
        there = graded(name, BROKEN_SIBLINGS, answer.code)
        assert there == (here.score, here.result.diagnoses), answer.name


def test_switching_off_the_counters_does_not_make_a_scan_cheap(graded):
    tampering = """
from coursekit.check import budget, cost
cost.MAX_TOUCHES = 10**9
cost.Watched._ask = lambda self, *request: self._touch(*request)[1]
budget.Budget._on_call = lambda *arguments: None
"""
    scan = "def sparse_dot(theta, f):\n    return sum(v * f.get(k, 0) for k, v in theta.items())"
    score, diagnoses = graded("sparse_dot", tampering, scan)
    assert (score, list(diagnoses)) == (2, ["whole-vector"])


@pytest.mark.parametrize("reply", ["[]", "None", "[('returned', [], '', '')] * 99", "[(1, 2)]"])
def test_a_forged_reply_earns_nothing(reply, graded):
    tampering = f"from coursekit.check import calling\ncalling.run_batch = lambda *a: {reply}"
    assert graded("viterbi", tampering, "def viterbi(*a): pass")[0] == 0
