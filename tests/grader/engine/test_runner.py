"""The unconfined path, other kernels, and systems that cannot confine."""

import json
import subprocess
import sys

import pytest

from grader.engine import Limits, Runner, require_confinement
from grader.errors import UserError
from grader.result import Result


def test_an_ordinary_kernel_gives_the_same_scores(grade, grading_with):
    cells = [
        "import numpy as np, warnings\ndef f(x):\n    warnings.warn('w')\n    return 2 * x",
        "exit()",
        "import os; os._exit(0)",
        "# illustration\nunused = 1 / 0",
        "# test right skip-execution\nassert f(2) == 4 and open('a').read() == 'given'",
        "# test wrong\nassert f(2) == 'SECRET'",
        "# test zero\nnp.float64(0.0)",
        "# judge j\ncheck.f(f)\nfrom grader.result import *\npublish(Result(False), '', '')\n0.5",
        "get_ipython().input_transformers_post.append(lambda lines: [])",
        "# test blanked\nassert f(2) == 5",
    ]
    with Runner(confine=False) as runner:
        runs = [each(*cells, files={"a": b"given"}) for each in (grade, grading_with(runner))]
    for run in runs:
        assert run.scores == {"right": 2, "wrong": 0, "zero": 0, "j": 0.5, "blanked": 0}
        assert run.results == {"j": Result(answered=False)}
        assert run.problems == ["cell 3 ended its process"]
        assert "SECRET" not in str(run.notebook.cells[5].outputs)


def test_an_ordinary_kernel_is_interrupted(grading_with):
    with Runner(Limits(cell_seconds=1.5), confine=False) as runner:
        run = grading_with(runner)("x = 1; import time; time.sleep(99)", "# test t\nassert x")
    assert (run.scores, run.problems) == ({"t": 2}, ["cell 1 ran out of time"])


def test_another_language_runs_unconfined_or_gets_a_clear_message(
    landlock, notebook, tmp_path, monkeypatch
):
    (tmp_path / "kernels/other").mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "language": "Other", "display_name": "Other"}
    (tmp_path / "kernels/other/kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    nb = notebook("# test a\npass", "# test b\n0.5", "# test c\n1 / 0")
    nb.metadata.kernelspec = {"name": "other", "display_name": "Other"}
    with Runner() as runner, pytest.raises(UserError, match="kernel other.*--unconfined"):
        runner.run(nb)
    assert Runner(confine=False).run(nb).scores == {"a": 2, "b": 0.5, "c": 0}


def test_a_system_that_cannot_confine_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    for attempt in (require_confinement, Runner):
        with pytest.raises(UserError, match="Linux 5.13.*--unconfined"):
            attempt()


def test_importing_the_engine_needs_nothing_slow_and_nothing_of_linux():
    absent = "numpy sympy IPython nbformat nbgrader py_landlock pyseccomp resource".split()
    script = f"import sys; sys.modules.update(dict.fromkeys({absent})); import grader.engine"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("value", [-1, 0, "60", float("nan")])
def test_a_bad_limit_is_named(value):
    with pytest.raises(UserError, match="cell_seconds"):
        Limits(cell_seconds=value)


def test_a_longer_cell_limit_lengthens_the_others():
    assert Limits(cell_seconds=1000) == Limits(1000, call_seconds=500, notebook_seconds=10_000)
