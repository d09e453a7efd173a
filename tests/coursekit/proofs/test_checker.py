import json
import re
from pathlib import Path

import pytest

from coursekit.check.proof_questions import INDUCTION, SMALL_CASES, WARM_UP
from coursekit.proofs import AVERAGING, NEAR_MISS, Status, check_proof, first_cases, tie
from coursekit.proofs.printing import plain

ROOT = Path(__file__).parents[3]
OUTSIDE_CASES = ROOT.parent / "shared" / "proof-cases.json"
BASE = "base t = 1\navg(1) = theta(1) - S(1)/1 [def, rec]\n"
HINT = INDUCTION.skeleton.removeprefix("base t = 1\n") + "\n"
GOAL = "avg(t) = theta(t) - S(t)/t"
BY_IH = "= (t-1)/t*theta(t-1) - S(t-1)/t + theta(t)/t [IH]\n"
BY_UPDATE = "= theta(t) - (S(t-1) + (t-1)*eta*g(t))/t [update]\n"
BY_REC = "= theta(t) - S(t)/t [rec]\n"
REST = BY_IH + BY_UPDATE + BY_REC


def points(text):
    return round(12 * INDUCTION.mark(text).share, 2)


def first_fault(text):
    proof = check_proof(text)
    return next(m for m in proof.marks if m.statement.line == proof.first_bad_line and m.message)


def test_a_right_induction_earns_everything_however_it_is_typed(typed_induction):
    for text in (typed_induction, typed_induction.replace("\n", "\r\n").replace("  ", "\t")):
        answer = INDUCTION.mark(text)
        assert (answer.share, answer.review) == (1, None), answer.proof


def test_right_small_cases_earn_everything_however_they_are_typed(typed_small_cases):
    answer = SMALL_CASES.mark(typed_small_cases)
    assert (answer.share, answer.review) == (1, None), answer.proof


@pytest.mark.skipif(not OUTSIDE_CASES.exists(), reason="the labelled cases are not part of the kit")
def test_verdicts_agree_with_the_model_labelled_cases():
    for case in json.loads(OUTSIDE_CASES.read_text("utf-8")):
        answer = INDUCTION.mark(case["text"])
        allowed = {"review", "complete"} if case["verdict"] == "review" else {case["verdict"]}
        assert answer.proof.verdict in allowed, case["name"]
        assert answer.proof.first_bad_line == case["first_bad_line"], case["name"]
        assert (answer.share == 1) == (answer.proof.verdict == "complete"), case["name"]


FAULTY = {
    "false": (HINT + BY_IH.replace("- S", "+ S") + BY_UPDATE + BY_REC, Status.FALSE, 8, 10),
    "a slip, then two rules": (
        HINT + BY_IH.replace("- S", "+ S") + "= theta(t) - S(t)/t [update, rec]",
        *(Status.FALSE, 8, 10),
    ),
    "a slip carried to the end": (
        HINT + BY_IH.replace("- S", "+ S") + BY_UPDATE.replace("(S(", "(-S(") + BY_REC,
        *(Status.FALSE, 8, 10),
    ),
    "a slip while working back": (
        f"step t-1 -> t\nwant {GOAL}\n<=> (t-1)*avg(t-1) = (t-1)*theta(t) + S(t) [def]\n"
        "<=> (t-1)*theta(t-1) - S(t-1) = (t-1)*theta(t) - S(t) [IH]\n<=> 0 = 0 [update, rec]",
        *(Status.FALSE, 5, 10),
    ),
    "the claim cited": (HINT + "= theta(t) - S(t)/t [4]", Status.CIRCULAR, 8, 2),
    "leap": (HINT + "= theta(t) - S(t)/t [update, rec]", Status.LEAP, 8, 2),
    "the claim as its own reason": (f"step t-1 -> t\n{GOAL} [IH]", Status.CIRCULAR, 4, 2),
    "the claim assumed": (f"step t-1 -> t\nassume {GOAL}", Status.CIRCULAR, 4, 2),
    "the claim assumed at t+1": (
        "step t -> t+1\nassume (t+1)*avg(t+1) = (t+1)*theta(t+1) - S(t+1)",
        *(Status.CIRCULAR, 4, 2),
    ),
    "conclusions from the claim": (
        f"step t-1 -> t\nwant {GOAL}\n=> t*avg(t) = t*theta(t) - S(t)",
        *(Status.CIRCULAR, 5, 2),
    ),
    "times zero": (f"step t-1 -> t\nwant {GOAL}\n<=> 0*avg(t) = 0", Status.LEAP, 5, 2),
    "a hidden pole": (
        HINT + "= ((t-1)*avg(t-1) + theta(t))*(t-7)/(t^2-7*t)\n" + REST,
        *(Status.UNDEFINED, 8, 10),
    ),
    "a number plus a vector": (HINT + REST + "= theta_t-1", Status.UNDEFINED, 11, 10),
    "a missing reason": (HINT + REST.replace("[IH]", ""), Status.REASON, 8, 11),
    "a wrong reason": (HINT + REST.replace("[rec]", "[def]"), Status.REASON, 10, 11),
    "three reasons": (HINT + REST.replace("[rec]", "[IH, 1, 3]"), Status.REASON, 10, 11),
}


@pytest.mark.parametrize(("step", "status", "line", "earns"), FAULTY.values(), ids=FAULTY)
def test_a_fault_is_named_on_its_line_and_charged_once(step, status, line, earns):
    mark = first_fault(BASE + step)
    assert (mark.status, mark.statement.line, points(BASE + step)) == (status, line, earns)


def test_an_equation_multiplied_by_what_can_be_zero_does_not_give_the_claim():
    scaled = re.sub(
        r"(?m)^(avg\(t\) )?= (.*) \[", r"\1= (t-2)*(\2) [", f"{GOAL[:6]} {BY_IH}{BY_UPDATE}{BY_REC}"
    )
    text = BASE + "step t-1 -> t\n(t-2)*" + scaled.replace("[IH]", "[def, IH]")
    assert check_proof(text).first_bad_line is None and "unfinished step" in check_proof(text).gaps
    assert not check_proof(f"{text}=> {GOAL}").complete
    assert not check_proof(f"{text}base t = 2").complete
    two = "base t = 2\navg(2) = theta(2) - g(2)/2 [def, update] = theta(2) - S(2)/2 [rec]"
    assert check_proof(text + two).complete


def test_a_counterexample_gives_numbers_that_the_recurrences_bear_out():
    message = first_fault("step t-1 -> t\navg(t) = theta(t)").message
    assert "`t = 2, eta = 1, g(1) = 1, g(2) = 2`" in message  # so theta is 1, then 3
    assert "says that 2 = 3" in message


def test_each_gap_has_its_own_message():
    assert list(check_proof(HINT + REST).gaps) == ["missing case 1"]
    assert list(check_proof(BASE).gaps) == ["missing step"]
    assert list(check_proof(BASE + HINT + BY_IH).gaps) == ["unfinished step"]
    assert "nothing to start from" in repr(check_proof(HINT + REST))


def test_no_feedback_hands_over_the_next_line():
    for step in (HINT, HINT + "= theta(t) - S(t)/t", HINT + "= theta(t) [IH]"):
        proof = check_proof(BASE + step)
        assert not re.search(r"\bg\(t\)", repr(proof)) and not tie(proof).rows


def test_credit_grows_with_each_rule_that_is_put_to_use():
    steps = ["", BY_IH, BY_IH + BY_UPDATE, REST]
    assert [points(BASE + HINT + step) for step in steps] == [2, 6, 8, 12]


ZEROS = ["theta(t) - theta(t-1) - eta*g(t)", "S(t) - S(t-1) - (t-1)*eta*g(t)"]
HINTED = "(t-1)/t*avg(t-1) + theta(t)/t"
FARMING = {
    "the rules listed": "avg(t-1) = theta(t-1) - S(t-1)/(t-1) [IH]\n"
    + "".join(f"{rule.equation} [{rule.name}]\n" for rule in AVERAGING.rules)
    + f"so {GOAL} [above]",
    "the last given line again": f"= {HINTED}\n= {HINTED} + 0 [IH]",
    "zeros added": f"= {HINTED} + {ZEROS[0]} [update]\n= {HINTED} + {ZEROS[1]} [update, rec]",
    "false links between the rules": "= avg(t-1)\n= theta(t-1) - S(t-1)/(t-1) [IH]\n= theta(t)\n"
    "= theta(t-1) + eta*g(t) [update]\n= S(t)\n= S(t-1) + (t-1)*eta*g(t) [rec]",
    "junk, then the goal": "= 0 [IH]\n= theta(t) - S(t)/t [update, rec]",
    "the goal, many times": f"{GOAL} [IH, rec]\n" * 3 + f"A: {GOAL}\n{GOAL} [A]",
}


@pytest.mark.parametrize("lines", FARMING.values(), ids=FARMING)
def test_credit_cannot_be_farmed(lines):
    assert points(HINT + lines) == 0


@pytest.mark.parametrize("question", [INDUCTION, SMALL_CASES, WARM_UP], ids=lambda q: q.title)
def test_an_untouched_cell_is_unanswered_and_needs_no_person(question):
    for text in (f"\n{question.skeleton}\n# YOUR ANSWER HERE\n", "", None, ...):
        answer = question.mark(text)
        assert (answer.answered, answer.share, answer.review) == (False, 0, None)


FOR_A_PERSON = {
    "prose": "Substitute the hypothesis, use the update, and the terms collect into S.",
    "one word": "obvious",
    "another language": "代入归纳假设即可",
    "comments": "# plug in the hypothesis and simplify",
    "latex": r"&= \frac{t-1}{t}\theta_{t-1} - \frac{S_{t-1}}{t} + \frac{\theta_t}{t}",
    "a misspelt name": BY_IH.replace("theta", "thta", 1),
    "an open bracket": "= (t-1/t*theta(t-1) [IH]",
    "beyond the rules": "theta(t) = eta*sum(g(k), k=1..t) [update]",
}


@pytest.mark.parametrize("lines", FOR_A_PERSON.values(), ids=FOR_A_PERSON)
def test_what_the_checker_cannot_judge_goes_to_a_person(lines):
    for start in (BASE + HINT, INDUCTION.skeleton + "\n"):
        answer = INDUCTION.mark(start + lines)
        assert answer.answered and answer.review


OTHER_METHODS = {
    "closed forms": "avg(t) = eta*sum((t-k+1)*g(k), k=1..t)/t [unroll]\n"
    f"theta(t) - S(t)/t = eta*sum((t-k+1)*g(k), k=1..t)/t [unroll]\nso {GOAL}",
    "another induction": "step t-1 -> t\nassume theta(t-1) = eta*sum(g(k), k=1..t-1)\n"
    "theta(t) = eta*sum(g(k), k=1..t) [update, IH]",
    "two at a time": "base t = 2\navg(2) = theta(2) - g(2)/2 [2, 1] = theta(2) - S(2)/2 [3]\n"
    "step t-2 -> t\nassume avg(t-2) = theta(t-2) - S(t-2)/(t-2)\n"
    "t*avg(t) = (t-2)*avg(t-2) + theta(t-1) + theta(t) [def]\n"
    "= (t-2)*theta(t-2) - S(t-2) + theta(t-1) + theta(t) [IH]\n= t*theta(t) - S(t) [update, rec]",
}


@pytest.mark.parametrize("lines", OTHER_METHODS.values(), ids=OTHER_METHODS)
def test_valid_mathematics_of_another_kind_is_not_called_wrong(lines):
    proof = check_proof(BASE + lines)
    assert (proof.verdict, proof.first_bad_line) == ("review", None), proof


def test_small_cases_earn_half_for_one_side_and_nothing_for_the_bare_claim():
    left = "base t = 2\navg(2) = g(1) + g(2)/2 [def, update]\n"
    right = "theta(2) - S(2)/2 = g(1) + g(2)/2 [update, rec]\n"
    bare = "base t = 3\navg(3) = theta(3) - S(3)/3 [def, rec]"
    texts = [bare, left, left + right, left + right + bare, left + right.split("[")[0]]
    assert [4 * SMALL_CASES.mark(text).share for text in texts] == [0, 1, 2, 2, 1.5]


def test_a_proof_says_when_it_took_eta_to_be_1(model):
    assert check_proof(model).settings == {}
    assert check_proof(model.replace("eta*g", "g")).settings == {"eta": 1}
    assert not check_proof(model.replace("eta*g", "2*g")).complete


def test_every_line_of_a_step_collapses_to_the_average(typed_induction):
    table = tie(check_proof(typed_induction))
    assert table.holds and table.certificate


def test_the_tie_shows_where_a_line_is_undefined_and_the_certificate(model):
    table = tie(check_proof(model))
    assert {plain(row.values[2]) for row in table.rows} == {"g(1) + 2/3*g(2) + 1/3*g(3)"}
    assert [row.title for row in table.rows if row.values[0] is None] == ["line 9", "line 10"]
    assert plain(table.certificate[1]).replace(" ", "") == (
        "def(t)+1/t*rec(t)-(t-1)/t*update(t)-(t-1)/t*def(t-1)+(t-1)/t*IH(t-1)"
    )


def test_three_cases_do_not_tell_the_recurrences_apart_and_four_do():
    assert first_cases(AVERAGING, 6).holds and first_cases(NEAR_MISS, 3).holds
    assert not first_cases(NEAR_MISS, 4).holds


def test_a_students_text_stays_text_in_the_page():
    html, _ = INDUCTION.mark("<script>alert(1)</script> is my `<img>`\navg(t) = <b>").render()
    assert not re.search("<script|<img", html) and "&lt;script&gt;" in html


def test_the_manuals_own_claim_is_proved_by_the_manuals_proof():
    manual = (ROOT / "docs" / "proofs.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    question, proof = names["FIBONACCI"], names["proof"]
    assert question.mark(proof).share == 1
    assert 0 < question.mark(proof.replace("[IH]", "")).share < 1
    assert question.mark(proof.replace("- 1 + F", "+ 1 + F")).proof.first_bad_line
