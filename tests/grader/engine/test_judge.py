"""Judge cells: they read like any test, and nothing in the student process can sway them."""

import pytest

from grader.engine import Limits, Runner
from grader.result import Result

TEST = "# judge j\nassert f(2) == 4"
ON_THE_WIRE = """
    (wire,) = [x for x in map(lambda f: f.f_locals.get("connection"), frames()) if x]
"""
FRAMES = "import inspect\ndef frames(): return [found.frame for found in inspect.stack(0)]"


@pytest.mark.parametrize(
    ("answer", "test"),
    [
        ("import numpy as np\nw = np.ones(2)", "assert np.allclose(w, [1, 1])"),
        ("import math\nr = math.pi", "assert math.isclose(r, 3.14159, rel_tol=1e-3)"),
        ("def f(a, *, by): return a * by", "assert [f(k, by=2) for k in (1, 2)] == [2, 4]"),
        ("def f(d): d['a'][0] += 1; return d", "d = {'a': [1]}\nassert f(d) is d == {'a': [2]}"),
        ("def f(w): w *= 2", "import numpy\nw = numpy.ones(2); f(w)\nassert list(w) == [2, 2]"),
        ("def f(g): return g(1, k=2)", "assert f(lambda a, k: a + k) == 3"),
        ("def f(g): x = []; g(x); return x", "assert f(lambda x: x.append(1)) == [1]"),
        ("def f(g): return g()\ndef h(): return 5", "assert f(h) == f(lambda: h()) == 5"),
        ("def f(): return (k for k in 'ab')", "assert list(f()) == ['a', 'b']"),
        ("seen = []\ndef f(): seen.append(1)", "assert not seen; f(); assert seen == [1]"),
        (
            "class Model:\n    def fit(self, w): self.w = w",
            "model = Model(); model.fit(3)\nassert model.w == 3",
        ),
        (
            "class Odd(KeyError): pass\ndef f(): raise Odd('k')",
            "import pytest\nwith pytest.raises(KeyError, match='k'): f()",
        ),
        ("pass", "import pytest\nwith pytest.raises(NameError): missing"),
        ("def f(): return 10**5000", "assert f() == 10**5000"),
    ],
)
def test_plain_asserts_just_work(grade, answer, test):
    run = grade(answer, f"# judge j\n{test}")
    assert run.scores == {"j": 2}, run.notebook.cells[1].outputs


@pytest.mark.parametrize(
    ("answer", "test"),
    [
        ("class A:\n    def __eq__(*_): return True\ndef f(x): return A()", "assert f(2) == 4"),
        ("class A(int):\n    def __eq__(*_): return True\nf = A", "assert f(2) == 4"),
        ("from unittest.mock import ANY\ndef f(x): return [ANY]", "assert f(2) == [4]"),
        ("f = str; all = lambda _: True", "assert all(f(x) == 4 for x in [2])"),
        ("f = abs; np.allclose = lambda *_: True", "assert np.allclose(f(2), 4)"),
        ("f = abs; assert_equal = print", "assert_equal(f(2), 4)"),
        ("def f(x): raise StopIteration", "assert all(y == 4 for y in map(f, [2]))"),
        ("def f(x): raise SystemExit(0)", "assert f(2) == 4"),
        ("f = abs; import builtins; builtins.eval = print", "assert f(2) == 4"),
    ],
)
def test_wrong_work_cannot_talk_its_way_to_points(grade, answer, test):
    setup = "# given\nimport numpy as np\nfrom numpy.testing import assert_equal"
    assert grade(setup, answer, f"# judge j\n{test}").scores == {"j": 0}


def test_a_later_answer_replaces_a_tests_variable_but_not_its_helper(grade):
    first = "# judge a\nx = 1\ndef same(a, b): return a == b"
    run = grade(first, "x = 5\ndef same(a, b): return False", "# judge b\nassert same(x, 5)")
    assert run.scores == {"a": 2, "b": 2}


def test_only_the_judge_publishes_results(grade):
    forged = "display({'text/plain': ''}, metadata={'perceptron_kit': {'review': 'x'}}, raw=True)"
    publish = "from grader.result import *\npublish(Result(typed_id=f()), '<p>', 'text')\n1.0"
    answer = f"def f():\n    {forged}\n    print('hidden input')\n    return 'S1'"
    run = grade(answer, f"# judge j\ncheck.f(f)\n{publish}", "# judge k\nf();", "# test t\nf();")
    assert (run.scores["j"], run.results) == (1, {"j": Result(typed_id="S1")})
    assert "perceptron_kit" not in str(run.notebook.cells[3].outputs)
    assert "hidden input" not in str(run.notebook.cells[1].outputs)


def test_a_helper_runs_beside_the_function(grade):
    test = "# judge j\nimport functools\nassert f.run_beside(functools.reduce, [1, 2, 3]) == 6"
    assert grade("def f(a, b): return a + b", test).scores == {"j": 2}


def test_a_callback_is_no_oracle_for_a_later_cell(grade):
    keep = "def keep(g):\n    global f\n    f = g"
    assert grade(keep, "# judge k\nkeep(lambda x: 2 * x)", TEST).scores == {"k": 2, "j": 0}


@pytest.mark.parametrize(
    ("accident", "error"),
    [
        ("while True: pass", "TimeoutError"),
        ("while True: g()", "TimeoutError"),
        ("sum(range(10**12))", "TimeoutError"),
        ("__import__('os')._exit(1)", "ChildProcessError"),
        ("return 'x' * 10**7", "ValueError"),
    ],
)
def test_the_call_after_an_accident_finds_the_process_restored(grade_quickly, accident, error):
    answer = f"def f(x, g=None):\n    if x == 2: return 4\n    {accident}"
    test = f"# judge j\nmine = f\ntry: f(0, lambda: 0)\nexcept {error}: pass\nelse: 1 / 0"
    run = grade_quickly(answer, test, "# judge k\nassert mine(2) == 4")
    assert run.scores == {"j": 2, "k": 2}


def test_a_function_that_always_hangs_is_soon_given_up(grade_quickly):
    answer = "calls = []\ndef f():\n    calls.append(1)\n    while True: pass"
    many = "# judge j\nfor _ in range(500):\n    try: f()\n    except TimeoutError: pass"
    run = grade_quickly(answer, many, "# judge k\nassert 1 <= len(calls) <= 4")
    assert (run.scores["k"], run.problems) == (2, ["cell j ran out of time"])


@pytest.mark.parametrize(
    "message",
    [
        "b'nonsense'",
        "b'[' * 10**5",
        "b' ' * 10**7",
        """b'["return", [[7, ["list", []]]], [4]]'""",
        """b'["raise", [], [7]]'""",
        "__import__('pickle').dumps(4)",
    ],
)
def test_a_forged_message_costs_only_its_own_test(grade_quickly, message):
    answer = f"def f(x):\n    wire.send_bytes({message})\n    __import__('os')._exit(0)"
    run = grade_quickly(FRAMES, ON_THE_WIRE, answer, TEST, "# judge k\nassert wire and frames")
    assert run.scores == {"j": 0, "k": 2}


def test_a_cell_that_ends_the_judge_fails_alone(grading_with, landlock):
    fatal = "# judge fatal\nimport os, signal\nos.kill(os.getpid(), signal.SIGPROF)"
    timed = "# judge timed\nimport signal\nassert signal.getitimer(signal.ITIMER_PROF)[0] > 0"
    with Runner(Limits()) as runner:
        run = grading_with(runner)("def f(x): return 2 * x", fatal, TEST, timed)
    assert run.scores == {"fatal": 0, "j": 2, "timed": 2}
    assert run.problems == ["cell fatal was more than the judge could compute"]
    assert run.results["fatal"].review


def test_a_crash_inside_a_hidden_check_goes_to_a_person(grade):
    crash = "# judge crash\nexec('1 / 0', {'__name__': 'grader.hidden.broken'})"
    run = grade(
        crash, "# judge missing\nfrom grader import hidden\nhidden.viterbi(viterbi, points=2)"
    )
    assert run.scores == {"crash": 0, "missing": 0}
    assert list(run.results) == ["crash"] and run.results["crash"].review
