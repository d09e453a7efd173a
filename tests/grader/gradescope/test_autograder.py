"""The zip, unpacked and run as Gradescope would, but on this Python in place of setup.sh's."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy
import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.engine import require_confinement
from grader.errors import UserError
from tests.grader.grading import small_course
from tests.grader.grading.small_course import FULL, SECRET, WRONG_SQUARE, Work

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

RUN = "import sys, pathlib, grader.gradescope.run as g; {}; g.run(pathlib.Path(sys.argv[1]))"
NO_LANDLOCK = "import py_landlock; py_landlock.get_abi_version = lambda: 1 / 0"
PRYING = """
def credit():
    attempts = [
        lambda: open("{home}/source/assignment.pickle"),
        lambda: open("{home}/source/private/perceptron_lib/__init__.py"),
        lambda: open("{home}/results/results.json", "w"),
    ]
    for attempt in attempts:
        try:
            attempt()
            return 0
        except PermissionError:
            pass
    return 2
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = small_course.create(tmp_path_factory.mktemp("gradescope") / "course")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course.root)
        assert "10 points" in CliRunner().invoke(app, ["gradescope"]).output
    return course, ZipFile(course.root / "ps-gradescope.zip")


@pytest.fixture
def home():
    """Open to all, as pytest's own folders are not: only the autograder may close it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (Path(folder) / "autograder/results").mkdir(parents=True)
        (Path(folder) / "autograder/results").chmod(0o777)
        yield Path(folder) / "autograder"


def test_the_zip_has_what_gradescope_asks_for(built):
    _, archive = built
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 & 0o111
        assert archive.read(script).startswith(b"#!") and b"\r" not in archive.read(script)
    needs = archive.read("requirements.txt").decode()
    assert f"numpy=={numpy.__version__}" in needs and "pyseccomp" in needs
    assert "pytest" not in needs and "perceptron-kit" not in needs
    assert not [name for name in archive.namelist() if name.endswith((".ipynb", ".pyc"))]


@pytest.mark.parametrize("with_landlock", [True, False])
def test_it_scores_the_work_and_keeps_its_own_files_from_it(built, home, with_landlock):
    if with_landlock:
        try:
            require_confinement()
        except UserError:
            pytest.skip("no Landlock")
    elif os.geteuid() != 0:
        pytest.skip("only root can run code as another user")
    course, archive = built
    archive.extractall(home / "source")
    shutil.move(home / "source/public", home.parent)
    work = Work(course).set("square_answer", WRONG_SQUARE)
    work.set("credit_answer", PRYING.format(home=home))
    (home / "submission").mkdir()
    (home / "submission/p (1).ipynb").write_bytes(bytes(work))
    (home / "submission/q.ipynb").write_bytes(bytes(Work(course, "q")))

    path = {"PYTHONPATH": f"{home}/source/private:{home.parent}/public"}
    script = RUN.format("pass" if with_landlock else NO_LANDLOCK)
    subprocess.run([sys.executable, "-Pc", script, home], env=os.environ | path, check=True)

    results = json.loads((home / "results/results.json").read_text())
    scores = {test["name"]: (test["score"], test["max_score"]) for test in results["tests"]}
    assert scores == {
        "p: square": (0, FULL["square"]),
        "p: total": (0, FULL["total"]),
        "p: credit": (2, FULL["credit"]),
        "q: cube": (1, FULL["cube"]),
    }
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert SECRET not in results["output"]
