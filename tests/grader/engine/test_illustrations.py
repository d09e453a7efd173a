import pytest

from grader.engine.illustrations import needed
from grader.engine.steps import read_steps


@pytest.mark.parametrize(
    ("reader", "runs"),
    [
        ("print(w)", True),
        ("def f(): return w", True),
        ("w += 1", True),
        ("w = w + 1", True),
        ("if flag: w = 1\nprint(w)", True),
        ("def f():\n    global w\n    w = w + 1", True),
        ("%time print(w)", True),
        ("eval('w')", True),
        ("# judge j\nassert w", True),
        ("def f(w): return w", False),
        ("def f():\n    w = 0\n    w += 1", False),
        ("w = 1\nprint(w)", False),
        ("print(other.w, 'w')  # w", False),
        ("# illustration\nprint(w)", False),
    ],
)
def test_an_illustration_runs_only_if_its_name_is_read(notebook, reader, runs):
    steps = read_steps(notebook("# illustration\nw = draw()", reader).cells)
    assert (steps[0] in needed(steps)) == runs


def test_a_function_may_use_a_later_illustration_that_uses_an_earlier_one(grade):
    run = grade(
        "# illustration\na = 20",
        "def f(): return b",
        "# illustration\nb = a + 1",
        "# illustration\nprint('skipped')",
        "# judge j\nassert f() == 21",
    )
    assert run.scores == {"j": 2}
    assert run.notebook.cells[3].outputs == []
