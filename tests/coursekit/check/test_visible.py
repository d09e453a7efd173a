"""The visible checks, as a student meets them in a notebook."""

import sys
from functools import partial

import pytest

from coursekit import check
from coursekit.check import report
from coursekit.check.exercises import EXERCISES

RIGHT_DOT = "return sum(theta.get(key, 0) * value for key, value in f.items())"


@pytest.fixture
def shown(monkeypatch, capsys):
    """Calls a check, and gives what it returned and the one thing that it displayed."""

    def call(visible_check, *arguments):
        outputs = []
        monkeypatch.setattr(report, "display", lambda data, raw: outputs.append(data))
        returned = visible_check(*arguments)
        assert capsys.readouterr() == ("", "")
        (output,) = outputs
        return returned, output["text/plain"], output["text/html"]

    return call


def function(*lines):
    namespace = {"__name__": "__main__"}
    exec("\n    ".join(["def answer(theta, f):", *lines]), namespace)
    return namespace["answer"]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_stub_is_reported_as_unanswered_and_fails_validation(name, shown):
    def stub(*arguments):
        raise NotImplementedError()

    stub.__code__ = stub.__code__.replace(co_name=name)
    returned, text, _ = shown(getattr(check, name), stub)
    assert repr(returned) == "0" and "not answered yet" in text


def test_a_noisy_right_answer_passes_in_silence(shown):
    noise = "import sys, warnings, logging; print(1); print(2, file=sys.stderr)"
    noisy = function(noise, "warnings.warn('w'); logging.getLogger('x').error('e')", RIGHT_DOT)
    returned, text, _ = shown(check.sparse_dot, noisy)
    assert returned is None and "all 3 checks pass" in text


def test_a_callable_that_is_no_function_is_checked_too(shown):
    assert shown(check.sparse_dot, partial(function(RIGHT_DOT)))[0] is None


@pytest.mark.parametrize(
    "body, said",
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("raise BaseException('oh')", "oh"),
        ("return answer(theta, f)", "RecursionError"),
        ("while True: pass", "never ends"),
        ("while True:\n        try: f = len(theta)\n        except: pass", "never ends"),
        (
            "while True:\n        try:\n            while True: f = 1\n        except: pass",
            "never ends",
        ),
        ("while True: yield 1", "too large"),
        ("x = []; x.append(x); return x", "too large"),
        ("return 10**999", "too large"),
        ("return type('Odd', (), {'__repr__': lambda self: 1 / 0})()", "expected"),
        ("print('looking at', len(f)); return 7", "looking at 2"),
    ],
)
def test_whatever_the_code_does_the_check_explains_and_does_not_raise(body, said, shown):
    tracer = sys.gettrace()
    returned, text, _ = shown(check.sparse_dot, function(body))
    assert repr(returned) == "0" and said in text
    assert sys.gettrace() is tracer


@pytest.mark.parametrize("body", ["return {!r}", "raise ValueError({!r})", "print({!r})"])
def test_the_students_text_stays_text(body, shown):
    _, _, html = shown(check.sparse_dot, function(body.format("<img src=x>")))
    assert "<img" not in html and "&lt;img" in html


def test_the_hand_trace_asks_for_an_id_and_gives_no_value_away(shown):
    assert "type your ID" in shown(check.hand_trace, "", [])[1]
    (x, *_), (y, *_) = check.my_points("S1")
    returned, text, _ = shown(check.hand_trace, "S1", [(0, True, (77, 77))])
    assert repr(returned) == "0" and "0 of 5" in text
    assert f"True, {(y * x[0], y * x[1])}" not in text
