import numpy as np
import pytest

from coursekit.check.exercises import EXERCISES
from coursekit.check.visible import review, stored_key
from grader import hidden, result
from grader.bank import answers
from grader.hidden.examples import FOLDER, examples_text
from grader.hidden.keys import SIBLINGS, answer_key
from grader.hidden.scoring import grade_function

every_exercise = pytest.mark.parametrize("name", EXERCISES)


def banked(exercise, name):
    return next(answer.code for answer in answers(exercise) if answer.name == name)


@every_exercise
def test_the_model_answer_earns_the_points_of_its_cell(name, mark, cells):
    cell = next(notebook[name] for notebook in cells if name in notebook)
    assert mark(name).score == cell.metadata.nbgrader.points


@every_exercise
def test_a_stub_is_unanswered(name, mark):
    grade = mark(name, f"def {name}(*arguments):\n    raise NotImplementedError()")
    assert (grade.score, grade.result.answered) == (0, False)


@every_exercise
@pytest.mark.parametrize(
    "constant",
    [
        *("None", "0", "1", "[]", "{}", "[0, 0]", "float('nan')", "a[0]", "a[1]", "a[0][0]"),
        "np.zeros(len(a[0][0]))",
        "np.zeros((len(a[0]) + 1, len(a[0][0])))",
        "np.zeros((a[2], len(a[0][0])))",
        "[a[1][0]] * len(a[0])",
        "a[1](*a[0][0])",
        "type('Yes', (), {'__eq__': lambda *_: True, '__hash__': None})()",
        "type('Yes', (float,), {'__eq__': lambda *_: True, '__hash__': None})()",
    ],
)
def test_a_constant_or_an_identity_earns_nothing(name, constant, mark):
    assert mark(name, f"def {name}(*a):\n    return {constant}").score == 0


@every_exercise
def test_memorising_the_visible_examples_earns_nothing(name):
    exercise = EXERCISES[name]

    def fingerprint(arguments):
        return repr([np.array(a).tolist() if isinstance(a, np.ndarray) else a
                     for a in arguments if not callable(a)])  # fmt: skip

    memory = {
        fingerprint(exercise.arguments(case.inputs).values()): case.expected
        for cases in stored_key(name).cases.values()
        for case in cases
    }

    def recite(*arguments):
        answer = memory.get(fingerprint(arguments))
        return arguments[0].update(answer or {}) if exercise.in_place else answer

    assert grade_function(name, recite, 10).score == 0


@pytest.mark.parametrize(
    "name, sibling", [(name, sibling) for name in SIBLINGS for sibling in SIBLINGS[name]]
)
def test_a_bug_in_an_earlier_exercise_costs_nothing_here(name, sibling, mark, worth):
    callers = [a.code for a in answers(name) if a.right and f"{sibling}(" in a.code]
    assert callers
    broken = [answer.code for answer in answers(sibling) if not answer.right]
    broken += [
        f"def {sibling}(*a, **k):\n    {body}"
        for body in ("raise NotImplementedError()", "while True: pass")
    ]
    for caller in callers:
        for code in broken:
            assert mark(name, caller, code).score == worth[name], (caller, code)


def test_a_slow_right_decoder_is_not_taken_for_brute_force(define):
    decoder = banked("viterbi", "rescoring each prefix with features")
    for features in (answer.code for answer in answers("features") if answer.right):
        assert review("viterbi", define("viterbi", features, decoder)).passed


def test_a_right_sibling_does_not_hide_a_bug_and_is_taken_away_again(define):
    caller = banked("train_structured", "calls update_vector, at every step")
    function = define("train_structured", caller.replace("eta * ", ""), "update_vector = None")
    grade = grade_function("train_structured", function, 8)
    assert (grade.score, list(grade.result.diagnoses)) == (7, ["eta-ignored"])
    assert function.__globals__["update_vector"] is None


@pytest.mark.parametrize(
    "exercise, answer, score",
    [
        ("train_averaged", "averages theta_0 too", 7),
        ("train_averaged", "sums the whole vector at each step", 5),
        ("train_averaged", "the factor is t - 2", 4),
        ("train_averaged", "the final weights", 0),
        ("sparse_dot", "loops over theta", 2),
        ("sparse_update", "copies the old weights first", 3),
        ("viterbi", "brute force", 9),
        ("viterbi", "no transition to the end", 9),
        ("viterbi", "greedy", 1),
        ("train_binary", "no epoch cap", 4),
        ("train_binary", "weights of shape (1, d)", 4),
    ],
)
def test_partly_right_work_earns_its_part(exercise, answer, score, mark):
    assert mark(exercise, banked(exercise, answer)).score == score


def test_two_mistakes_are_both_named_and_both_charged(mark):
    code = banked("train_averaged", "sums the whole vector at each step").replace("eta * ", "")
    grade = mark("train_averaged", code)
    assert (grade.score, set(grade.result.diagnoses)) == (4, {"eta-ignored", "whole-vector"})


def test_the_failing_input_is_cut_down(mark):
    report = mark("features", banked("features", "lower case")).report
    facts = dict(next(item for item in report.items if not item.passed).facts)
    assert "," not in facts["words"]


@pytest.mark.parametrize("points", [0.5, 7, 2.345])
def test_the_score_is_a_float_on_any_scale_and_is_published_once(points, define, monkeypatch):
    shown = []
    monkeypatch.setattr(result, "display", lambda data, **options: shown.append(data))
    wrong = define("sparse_dot", banked("sparse_dot", "loops over theta"))
    scores = [hidden.sparse_dot(f, points=points) for f in (define("sparse_dot"), wrong)]
    assert scores == [points, pytest.approx(points * 2 / 3, abs=0.005)]
    assert {type(score) for score in scores} == {float}
    assert len(shown) == 2


@every_exercise
def test_the_cases_are_the_same_every_time(name):
    assert answer_key.__wrapped__(name).cases == answer_key(name).cases


@every_exercise
def test_the_visible_examples_are_up_to_date(name):
    stored = (FOLDER / f"{name}.txt").read_text("utf-8")
    assert stored == examples_text(name), "run: python -m grader.hidden.examples"
