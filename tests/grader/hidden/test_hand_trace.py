import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Symbol

from coursekit.check import by_hand, my_points
from grader.bank import answers
from grader.hidden.scoring import grade_trace, true_rows

IDS = st.text(min_size=1).filter(by_hand.normal_id)


def trace_with_slip(student_id, step, column):
    rows, w = [], (0, 0)
    for t, (x, y) in enumerate(zip(*my_points(student_id), strict=True)):
        wrong = column if t == step else None
        score = w[0] * x[0] + w[1] * x[1] + 3 * (wrong == "score")
        mistake = (y * score <= 0) != (wrong == "mistake")
        w = (w[0] + mistake * y * x[0] + (wrong == "weights"), w[1] + mistake * y * x[1])
        rows.append((score, mistake, w))
    return rows


@given(IDS)
def test_every_trace_has_a_late_zero_a_mistake_on_each_label_and_a_correct_step(student_id):
    rows, (_, ys) = true_rows(student_id), my_points(student_id)
    assert any(score == 0 for score, _, _ in rows[1:])
    assert {y for y, (_, mistake, _) in zip(ys, rows, strict=True) if mistake} == {-1, 1}
    assert not all(mistake for _, mistake, _ in rows)
    assert grade_trace(student_id, rows, 5).score == 5


@given(IDS, st.integers(0, 4), st.sampled_from(["score", "mistake", "weights"]))
def test_a_slip_that_is_carried_forward_is_charged_once(student_id, step, column):
    assert grade_trace(student_id, trace_with_slip(student_id, step, column), 5).score == 4


@given(IDS, st.integers(0, 4))
def test_a_slip_that_is_not_carried_forward_is_charged_once(student_id, step):
    rows = true_rows(student_id)
    rows[step] = (*rows[step][:2], [99, 99])
    assert grade_trace(student_id, rows, 5).score == 4


@pytest.mark.parametrize("opening", [(0, False, (0, 0)), (None, None, (0, 0)), ("score", "?", "w")])
def test_an_extra_opening_row_costs_nothing(opening):
    grade = grade_trace("S1", [opening, *true_rows("S1")], 5)
    assert (grade.score, grade.result.diagnoses) == (5, {})


@given(IDS)
def test_weights_from_before_each_step_are_named_as_that(student_id):
    rows = true_rows(student_id)
    before = [(0, 0), *(weights for _, _, weights in rows)]
    late = [(score, mistake, w) for (score, mistake, _), w in zip(rows, before, strict=False)]
    assert list(grade_trace(student_id, late, 5).result.diagnoses) == ["weights-before-step"]


def test_a_class_gets_different_points_and_an_id_always_the_same():
    assert len({repr(my_points(f"S{n:04}")) for n in range(1000)}) == 1000
    assert my_points(" s 001 ") == my_points("S001")
    assert my_points(1234) == my_points("1234")


def test_a_copied_trace_earns_next_to_nothing():
    scores = [grade_trace(f"S{n}", true_rows("S000"), 5).score for n in range(200)]
    assert max(scores) <= 2 and sum(scores) / len(scores) < 0.1


@pytest.mark.parametrize("answer", answers("hand_trace"), ids=lambda answer: answer.name)
def test_the_bank_is_marked_as_labelled(answer, define):
    grade = grade_trace("S007", define("my_trace", "student_id = 'S007'", answer.code), 5)
    assert (grade.score == 5) == answer.right
    assert list(grade.result.diagnoses) == ([answer.mistake] if answer.mistake else [])


@pytest.mark.parametrize("blank", [..., None, []])
def test_a_blank_trace_is_unanswered(blank):
    assert not grade_trace("S1", blank, 5).result.answered


@pytest.mark.parametrize(
    "junk", [5, "rows", {1: 2}, [[1]], [(0, True, (0, 0))] * 5, [...] * 5, [Symbol("w")]]
)
def test_junk_earns_nothing(junk):
    assert grade_trace("S1", junk, 5).score == 0


def test_a_trace_without_an_id_goes_to_a_person():
    assert grade_trace("", true_rows(""), 5).result.review
