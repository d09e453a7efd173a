import signal
import sys

import numpy as np
import pytest

from coursekit import check
from coursekit.waiting import MAX_PRINTED, require, require_right, using


@pytest.fixture
def interruptible():
    """As in a kernel. A test run that was started in the background ignores interrupts."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("blank", [..., None, "", " \n"])
def test_a_block_goes_no_further_than_a_blank_answer(blank, capsys):
    with using("question 1"):
        require("answered", blank)
        print("the secret")
    shown = capsys.readouterr().out
    assert "waiting for question 1" in shown and "secret" not in shown


@pytest.mark.parametrize(("third", "runs"), [("g2 + 2*g3", True), ("g3", False), (..., False)])
def test_a_block_that_shows_the_answers_waits_in_silence_until_they_are_right(third, runs, capsys):
    with using("question 1.3"):
        require_right(check.running_sums, 0, "g2", third)
        print("the secret")
    shown = capsys.readouterr().out
    assert ("secret" in shown) == runs and "S_1" not in shown


def test_zero_and_arrays_are_answers(capsys):
    with using("question 1"):
        require(0, np.zeros(2), {})
        print("ran")
    assert capsys.readouterr().out == "ran\n"


@pytest.mark.parametrize("error", [TypeError("no good"), SystemExit("no good")])
def test_an_error_becomes_a_note_that_names_it(error, capsys):
    with using("your viterbi"):
        raise error
    assert f"{type(error).__name__}: no good" in capsys.readouterr().out


def test_an_endless_loop_is_stopped(interruptible, capsys):
    with using("your viterbi", seconds=0.05):
        while True:
            pass
    assert "stopped after 0.05 seconds" in capsys.readouterr().out


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt), using("your viterbi"):
        raise KeyboardInterrupt


def test_a_flood_of_printing_is_cut_short_and_kept_off_stderr(capsys):
    with using("your viterbi"):
        for _ in range(10_000):
            print("debugging", file=sys.stderr)
    shown = capsys.readouterr()
    assert MAX_PRINTED < len(shown.out) < MAX_PRINTED + 100 and not shown.err
