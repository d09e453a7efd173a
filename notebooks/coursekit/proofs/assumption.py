"""Judges an `assume` line. It must be the claim one step back, rearranged or written out."""

from coursekit.proofs.atoms import Index
from coursekit.proofs.counterexample import counterexample
from coursekit.proofs.elimination import Fact
from coursekit.proofs.marks import Status
from coursekit.proofs.reading import Statement
from coursekit.proofs.reasons import HYPOTHESIS
from coursekit.proofs.steps import Judge, Outcome
from coursekit.proofs.threads import Thread


def assume(statement: Statement, t: Index, own_letter: bool, judge: Judge) -> Outcome | None:
    """The verdict on the line, or None if it only repeats something that the rules give.

    With `own_letter`, as in "for all k < t", the line's letter may stand for the step before.
    """
    algebra, solver, grounds = judge.algebra, judge.solver, judge.grounds
    goal_at, back = t.plus(judge.part.shift), t.plus(judge.part.shift - 1)
    abbreviations = [rule.name for rule in algebra.theory.rules if rule.abbreviation]
    claim = grounds.hypotheses[-1:]
    for at in (back, t) if own_letter else (t,):
        bound = {statement.letter: at, "claim": back}
        first, *rest = (algebra.form(side, bound) for side in statement.sides)
        thread = Thread(first, rest[-1], statement.sides[-1], label=statement.label)
        found = [solver.solve(algebra.minus(first, form), abbreviations, claim) for form in rest]
        if claim and None not in found and found[-1] and algebra.is_unit(found[-1].get(claim[0])):
            stated = Fact(HYPOTHESIS, judge.fact(thread).form, solver.support(found[-1]))
            grounds.hypotheses = claim if len(found[-1]) == 1 else [stated, *claim]
            thread = Thread(first, rest[-1], thread.node, stated.support, label=thread.label)
            return Outcome(thread, Status.HOLDS, names=(HYPOTHESIS,))

    form, nothing = judge.fact(thread).form, Thread({}, {}, thread.node)
    if solver.solve(form, solver.rules) is not None and not algebra.ratio(form, judge.goal):
        return None
    if example := counterexample(statement.sides[0], thread.node, judge.part, solver):
        return Outcome(nothing, Status.FALSE, f"This is not the claim at {back}. {example}")
    ahead = any(atom.power is None and atom.at >= goal_at for atom in form)
    if ahead and grounds.rules_needed(form) is not None:
        message = f"This assumes the claim at {goal_at}, which is what must be shown."
        return Outcome(nothing, Status.CIRCULAR, message)
    return Outcome(nothing, Status.BEYOND, f"The checker can assume only the claim at {back}.")
