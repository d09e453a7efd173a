"""No labels: whatever the checker accepts in a mutated proof must hold in models built here.

For a longer run: MUTANTS=5000 pytest -s tests/coursekit/proofs/test_soundness.py
"""

import os
import random
import re
from fractions import Fraction

from coursekit.check.proof_questions import INDUCTION
from coursekit.proofs import NEAR_MISS, Status, check_proof
from coursekit.proofs.reading import Kind

MUTANTS = int(os.environ.get("MUTANTS", 300))
RULES = {"def", "update", "rec", "IH"}
HORIZON = 12
SWAPS = [
    (r"t ?- ?1", ["t", "t-2", "t+1"]),
    (r"(?<![a-z])t(?![a-z])", ["(t-1)", "(t+1)", "2", "(t-2)"]),
    (r"[-+]", ["+", "-", "*"]),
    (r"\b[123]\b", ["0", "1", "2", "3"]),
    (r"theta|avg|\bS\b|\bg\b", ["theta", "avg", "S", "g"]),
    (r"def|IH|update|rec", ["def", "IH", "update", "rec", "def, IH", "update, rec", "above", ""]),
    (r"\beta\b", ["1", "2", "eta^2", "t"]),
    (r"/t\b", ["", "/t*(t-2)/(t-2)", "/t*(t-1)/(t-1)", "/(t-3)*(t-3)/t"]),
    (r"<=>|=>|want|assume", ["<=>", "=>", "want", "assume", ""]),
]


def mutants(proofs, count, seed):
    rng = random.Random(seed)
    donors = [line for proof in proofs for line in proof.splitlines() if "=" in line]
    for _ in range(count):
        lines = rng.choice(proofs).splitlines()
        for _ in range(rng.choice([1, 1, 2, 3])):
            i, j, move = rng.randrange(len(lines)), rng.randrange(len(lines)), rng.random()
            if move < 0.1:
                lines[i] = ""
            elif move < 0.2:
                lines[i], lines[j] = lines[j], lines[i]
            elif move < 0.3:
                lines.insert(i, rng.choice(donors))
            else:
                swaps = [(m, new) for old, new in SWAPS for m in re.finditer(old, lines[i])]
                for match, new in rng.sample(swaps, min(1, len(swaps))):
                    lines[i] = lines[i][: match.start()] + rng.choice(new) + lines[i][match.end() :]
        yield "\n".join(lines)


def random_model(rules, eta, assumed, rng):
    """Sequences that obey these rules, and the claim at `assumed` under IH, and are else random."""

    def run():
        m = {"theta": {0: 0}, "S": {0: 0}, "g": {}, "avg": {}}
        for t in range(1, HORIZON):
            g, theta, S, avg = (Fraction(rng.randint(-9999, 9999)) for _ in range(4))
            m["g"][t] = g
            m["theta"][t] = m["theta"][t - 1] + eta * g if "update" in rules else theta
            m["S"][t] = m["S"][t - 1] + (t - 1) * eta * g if "rec" in rules else S
            m["avg"][t] = sum(m["theta"].values()) / t if "def" in rules else avg
        return m

    a, b = run(), run()
    if "IH" not in rules or not gap(b, assumed):
        return b
    share = gap(a, assumed) / gap(b, assumed)
    return {name: {t: a[name][t] - share * b[name][t] for t in a[name]} for name in a}


def gap(model, t):
    return model["avg"][t] - (model["theta"][t] - model["S"][t] / t)


def value(node, model, eta, t, shift, bound):
    """The naive meaning of an expression. It raises where the expression has none."""

    def of(part, **more):
        return value(part, model, eta, t, shift, bound | more)

    def index(part):
        assert of(part).denominator == 1
        return int(of(part))

    def last_term(part):
        if part[0] == "term":
            return part
        return next(filter(None, (last_term(p) for p in part[:0:-1] if isinstance(p, tuple))), None)

    match node:
        case ("number", digits):
            return Fraction(digits)
        case ("letter", letter):
            return Fraction(bound.get(letter, t))
        case ("parameter", "eta"):
            return Fraction(eta)
        case ("term", name, at):
            return Fraction(model[name][index(at)])
        case ("side", side):
            return model["avg"][t + shift] - gap(model, t + shift) * (side == "rhs")
        case ("group", a):
            return of(a)
        case ("neg", a):
            return -of(a)
        case ("add" | "sub" as op, a, b):
            return of(a) + of(b) * (1 if op == "add" else -1)
        case ("mul", a, b):
            return of(a) * of(b)
        case ("div", a, b):
            return of(a) / of(b)
        case ("pow", a, b):
            return of(a) ** index(b)
        case ("sum", body, letter, low, high):
            terms = (of(body, **{letter: k}) for k in range(index(low), index(high) + 1))
            return sum(terms, Fraction(0))
        case ("dots", before, ("term", name, high)):
            up_to = [
                sum(map(model[name].get, range(1, index(i) + 1)))
                for i in (high, last_term(before)[2])
            ]
            return of(before) + up_to[0] - up_to[1]
    raise AssertionError(node)


def rules_behind(step, mark, part):
    """The rules that the mark names, or those behind the lemmas and earlier lines that it uses."""
    behind = {name for name, _ in step.support}
    if mark.statement.kind is Kind.LINK and part.case is None and set(mark.rules) <= RULES:
        written_out = behind & {"def"} if "IH" in mark.rules else set()
        return set(mark.rules) | written_out
    return behind


def test_every_accepted_step_holds_in_random_models_of_only_its_rules(right_proofs):
    rng, steps, complete = random.Random(0), 0, 0
    for text in mutants(right_proofs, MUTANTS, seed=1):
        answer = INDUCTION.mark(text)
        proof = answer.proof
        eta = proof.settings.get("eta", Fraction(3, 7))
        for part in proof.parts:
            times = [part.lowest, part.lowest + 1, 5] if part.case is None else [part.case]
            for mark, step, t in ((m, s, t) for m in part.marks for s in m.steps for t in times):
                model = random_model(rules_behind(step, mark, part), eta, t + part.shift - 1, rng)
                sides = [value(s, model, eta, t, part.shift, {}) for s in (step.left, step.right)]
                assert sides[0] == sides[1], f"line {mark.statement.line} at t = {t}\n{text}"
            steps += sum(len(mark.steps) for mark in part.marks)
            for t in times * part.reached:
                rules = {name for name, _ in part.certificate}
                model = random_model(rules, eta, t + part.shift - 1, rng)
                assert gap(model, t + part.shift) == 0, text
        assert (answer.share == 1) == proof.complete, text
        complete += proof.complete
    print(f"{MUTANTS} mutants, {steps} accepted steps, {complete} mutants still complete")
    assert steps > 3 * MUTANTS and 0 < complete < MUTANTS / 2


def test_a_recurrence_that_fails_only_from_t_4_has_no_accepted_proof(right_proofs, model):
    factor = "(t-1)*(1 + (t-2)*(t-3))*eta"
    adapted = [proof.replace("(t-1)*eta", factor) for proof in right_proofs]
    for text in [*right_proofs, *adapted, *mutants(right_proofs + adapted, MUTANTS // 6, seed=2)]:
        assert not any(part.proved for part in check_proof(text, NEAR_MISS).steps), text


def test_the_counterexample_is_searched_beyond_t_3(model):
    proof = check_proof(model, NEAR_MISS)
    (false,) = [mark for mark in proof.marks if mark.status is Status.FALSE]
    assert "t = 4" in false.message
