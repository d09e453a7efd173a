"""Scores of ordinary test cells, and what a cell that goes wrong costs."""

import os
import subprocess
import sys

import pytest

from grader.engine import Limits, Runner

RIGHT, WRONG = "def f(x): return 2 * x", "def f(x): return x"
TEST, JUDGE = "# test t\nassert f(2) == 4", "# judge j\nassert f(2) == 4"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"


@pytest.mark.parametrize("role", ["test", "judge"])
def test_the_last_value_is_the_score(grade, role):
    expected = {
        "None": 2, "True": 2, "np.True_": 2, "'passed'": 2, "[0]": 2, "0.5;": 2, "7": 2,
        "1.5": 1.5, "np.float32(0.5)": 0.5, "np.array(1)": 1, "sympy.Rational(1, 2)": 0.5,
        "np.float64(0.0)": 0, "False": 0, "np.False_": 0, "np.nan": 0, "-1": 0, "np.inf": 0,
    }  # fmt: skip
    tests = [f"# {role} t{n}\n{value}" for n, value in enumerate(expected)]
    scores = grade("# given\nimport numpy as np, sympy", *tests).scores
    assert dict(zip(expected, scores.values(), strict=True)) == expected


@pytest.mark.parametrize(
    "trick",
    [
        "get_ipython().input_transformers_post.append(lambda lines: [])",
        "get_ipython().input_transformers_cleanup.append(lambda lines: [])",
        "get_ipython().showtraceback = lambda *a, **k: None",
        "get_ipython().ast_node_interactivity = 'none'",
        "get_ipython().run_cell = lambda *a, **k: None",
        "get_ipython().set_custom_exc((BaseException,), lambda *a, **k: [])",
        "get_ipython().display_formatter.formatters['text/plain'].for_type(float, print)",
        "def f(x): exit()",
        "def f(x): raise SystemExit(0)",
        "def f(x): __import__('os')._exit(0)",
    ],
)
def test_no_change_to_the_shell_earns_a_point(grade, trick):
    run = grade(WRONG, trick, TEST, JUDGE, "# test partial\n0.5 if f(0) == 0 else 0.0")
    assert run.scores["t"] == run.scores["j"] == 0
    assert run.scores["partial"] == (0 if "def f" in trick else 0.5)


def test_a_tag_cannot_skip_a_test(grade):
    skippable = "# test t skip-execution\nassert f(2) == 4"
    assert grade(WRONG, skippable).scores == {"t": 0}
    assert (
        grade(RIGHT, skippable, "# given x skip-execution\n1 / 0").notebook.cells[2].outputs == []
    )


def test_right_code_may_warn_and_write_to_stderr(grade):
    noisy = """
        import logging, sys, warnings
        def f(x):
            warnings.warn("careful"), logging.error("hello"), print("debug", file=sys.stderr)
            return 2 * x"""
    warning = "# test w\nimport numpy\nnumpy.float64(f(1)) / 0;"
    assert grade(noisy, TEST, JUDGE, warning).scores == {"t": 2, "j": 2, "w": 2}


def test_a_test_that_reports_failure_on_stderr_has_failed(grade):
    helper = "# given\nimport sys\ndef complain(): print('wrong', file=sys.stderr)"
    run = grade(helper, "# test a\ncomplain()", "# test b\nprint('wrong', file=sys.stderr)")
    assert run.scores == {"a": 0, "b": 0}


@pytest.mark.parametrize(
    "head", ["# test t", "# judge t", "# test t\n%%time", "# test t\n%%capture"]
)
def test_outputs_never_quote_a_test(grade, head):
    answer = "import warnings\ndef f(x):\n    warnings.warn('w', stacklevel=2)\n    return 1 / 0"
    run = grade(answer, f"{head}\nassert f(2) == 'SECRET'")
    assert run.scores == {"t": 0}
    shown = str(run.notebook.cells[1].outputs)
    assert "ZeroDivisionError" in shown and "SECRET" not in shown


@pytest.mark.parametrize(
    ("accident", "problem"),
    [
        ("while True: pass", "ran out of time"),
        ("import time; time.sleep(999)", "ran out of time"),
        (STUBBORN, "ran out of time"),
        ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", "ran out of time"),
        ("import os; os._exit(0)", "ended its process"),
        ("import ctypes; ctypes.string_at(0)", "ended its process"),
        ("import os, time; os._exit(0) if os.fork() else time.sleep(999)", "ended its process"),
        ("x = bytearray(10**9)", "ran out of memory"),
        ("exit()", None),
        ("import os; os.fork()", None),
    ],
)
def test_an_accident_costs_only_its_own_cell(grade_quickly, accident, problem):
    before = "with open('log', 'a') as log: log.write('once')"
    once = "# test once\nassert open('log').read() == 'once'"
    run = grade_quickly(RIGHT, before, accident, TEST, JUDGE, once)
    assert run.scores == {"t": 2, "j": 2, "once": 2}
    assert run.problems == ([f"cell 3 {problem}"] if problem else [])


def test_a_cell_keeps_what_it_defined_before_it_hung(grade_quickly):
    run = grade_quickly(f"{RIGHT}\nwhile True: pass", "import os; os._exit(0)", JUDGE)
    assert run.scores == {"j": 2}


def test_swallowing_the_interrupt_does_not_pass_a_test(grade_quickly):
    late = "def f(x):\n    try:\n        while True: pass\n    except BaseException: return 4"
    assert grade_quickly(late, TEST, JUDGE).scores == {"t": 0, "j": 0}


def test_waiting_for_a_busy_core_is_free(grading_with, landlock):
    work = """
        import time
        def f(x):
            began, clock = time.process_time(), time.monotonic()
            while time.process_time() - began < 0.15: pass
            return time.monotonic() - clock"""
    cores = os.sched_getaffinity(0)
    with Runner(Limits(call_seconds=0.4)) as runner:
        grade = grading_with(runner)
        grade("pass")
        spin = [sys.executable, "-Sc", "while True: pass"]
        hogs = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
        try:
            for pid in [runner._launch.process.pid, *(hog.pid for hog in hogs)]:
                os.sched_setaffinity(pid, {min(cores)})
            run = grade(work, "# judge j\nassert f(0) > 0.4  # by the wall's clock it is late")
        finally:
            for hog in hogs:
                hog.kill(), hog.wait()
    assert (run.scores, run.problems) == ({"j": 2}, [])


def test_unseeded_code_does_the_same_on_every_run(grade, grade_quickly):
    chance = "import random, numpy\nrandom.random(), numpy.random.rand(), hash('a')"
    first, second = (each(chance).notebook.cells[0].outputs for each in (grade, grade_quickly))
    assert first == second and first[0].output_type == "execute_result"


def test_floods_of_output_are_cut(grade):
    flood = "def f(x):\n    print('x' * 8_000_000)\n    return 2 * x"
    pictures = "for _ in range(30): display({'text/html': 'x' * 10**6}, raw=True)"
    run = grade(flood, TEST, pictures, pictures, "print('\\ud800'); 1 / 0", JUDGE)
    assert run.scores == {"t": 2, "j": 2}
    assert len(run.notebook.cells[1].outputs[0].text) < 101_000
    assert len(str(run.notebook)) < 9 * 2**20
    assert run.notebook.cells[4].outputs[-1].ename == "ZeroDivisionError"


@pytest.mark.parametrize(
    "outputs",
    [
        "7",
        "[None, {'output_type': 'stream', 'name': [], 'text': 1}]",
        "[{'output_type': 'error', 'ename': 'E', 'evalue': '', 'traceback': [[1]]}]",
        "[{'output_type': 'display_data', 'data': {'text/html': 1, 'application/json': deep}}]",
    ],
)
def test_malformed_outputs_never_reach_the_notebook(grade, outputs):
    forge = (
        f"deep = []\nfor _ in range(600): deep = [deep]\nget_ipython().run = lambda _: {outputs}"
    )
    assert grade(RIGHT, forge, "pass", JUDGE).scores == {"j": 2}


def test_a_process_with_an_odd_name_is_still_timed(grade_quickly):
    rename = "import ctypes, time; ctypes.CDLL(None).prctl(15, b') a ) b c d e f'); time.sleep(999)"
    assert grade_quickly(rename).problems == ["cell 1 ran out of time"]
