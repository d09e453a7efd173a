"""The student process behaves as a Jupyter kernel does."""

import pytest


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("print('a', 1)", "'text': 'a 1\\n'"),
        ("6 * 7", "'text/plain': '42'"),
        ("import sympy; sympy.Symbol('x') ** 2", "text/latex"),
        ("from IPython.display import HTML; display(HTML('<b>'))", "'text/html': '<b>'"),
        ("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1]);", "image/png"),
        ("n = 3\n!echo {n}$((1 + 1))", "32"),
        ("lines = !cat data/a.txt\nlines", "['given']"),
        ("%%bash\necho $((6 * 7)) | cat", "42"),
        ("%autosave 0\n%load_ext autoreload\n%time x = 6 * 7\nx", "'42'"),
        ("%%writefile m.py\nx = 1", "Writing m.py"),
        ("import asyncio\nawait asyncio.sleep(0, 42)", "'42'"),
        ("import helper; helper.x", "'42'"),
        ("import shutil; open(shutil.copy2('data/a.txt', 'b')).read()", "given"),
        ("import tempfile; tempfile.TemporaryFile().write(b'abc')", "'3'"),
        ("!python -c 'import sqlite3; print(6 * 7)'", "42"),
        ("from multiprocessing import Pool\nwith Pool(2) as p: print(p.map(abs, [-42]))", "[42]"),
        ("input()", "StdinNotImplementedError"),
        ("def f(:", "SyntaxError"),
        ("def f():\n    return 1 / 0\nf()", "return 1 / 0"),
    ],
)
def test_a_cell_shows_what_a_kernel_would(grade, source, shown):
    run = grade(source, files={"data/a.txt": b"given", "helper.py": b"x = 42"})
    outputs = run.notebook.cells[0].outputs
    assert shown in str(outputs)
    assert any("ename" in output for output in outputs) == ("Error" in shown or "/ 0" in shown)


def test_a_test_cell_may_use_magics_and_await(grade):
    tests = "# test a\n%time y = x + 1\nassert y == 2", "# test b\nawait asyncio.sleep(0, 0.5)"
    assert grade("import asyncio; x = 1", *tests).scores == {"a": 2, "b": 0.5}


def test_nothing_carries_over_to_the_next_notebook(grade):
    grade("import numpy; numpy.mark = x = 1; open('left', 'w').close()", "# judge j\ny = 1")
    fresh = "# test t\nimport numpy, os\nassert not (hasattr(numpy, 'mark') or os.listdir())"
    assert grade(fresh, "# test x\nx", "# judge y\ny").scores == {"t": 2, "x": 0, "y": 0}
