"""Walks through one part of a proof, statement by statement."""

from dataclasses import replace

from coursekit.proofs.chains import Chains
from coursekit.proofs.counterexample import counterexample
from coursekit.proofs.elimination import Fact
from coursekit.proofs.forms import Form, Index
from coursekit.proofs.grounds import MAX_RULES, Grounds
from coursekit.proofs.limits import Beyond, LineError, Undefined, Unreadable
from coursekit.proofs.marks import FAULTS, Mark, Part, Status
from coursekit.proofs.reading import Kind, Statement
from coursekit.proofs.reasons import HYPOTHESIS
from coursekit.proofs.steps import Judge, Outcome
from coursekit.proofs.threads import GOAL, Thread, earned

ERRORS = {Unreadable: Status.UNREADABLE, Undefined: Status.UNDEFINED, Beyond: Status.BEYOND}
WORST_LAST = list(Status)


class Marker:
    """Marks a base case or a step. `grounds` and `chains` may hold the results of earlier cases."""

    def __init__(self, part: Part, grounds: Grounds, chains: Chains) -> None:
        self.part, self.grounds, self.chains = part, grounds, chains
        self.algebra, self.solver, self.numbers = chains.algebra, grounds.solver, chains.numbers
        self.t = Index("t", 0) if part.case is None else Index("", part.case)
        self.at = self.t.plus(part.shift)
        first = self.algebra.theory.first
        self.too_early = part.case is not None and part.case < first
        self.sides = self._claim(Index("", first) if self.too_early else self.at)
        self.goal = self.algebra.minus(*self.sides)
        self.judge = Judge(part, grounds, chains, self.goal)
        self.threads: list[Thread] = []  # each line of argument, as it now stands
        self.history: list[Thread] = []
        self.announced: list[int] = []  # marks of lines that only state the claim
        self.lost = False  # the line above had no value

    def _claim(self, at: Index) -> tuple[Form, Form]:
        return self.algebra.sides(self.algebra.theory.claim, at)

    def run(self) -> None:
        """Fill in the part's marks, and how far it got."""
        part, inherited = self.part, self.grounds.results
        if part.case is None:
            form = self.algebra.minus(*self._claim(self.at.plus(-1)))
            support = {(HYPOTHESIS, self.at.plus(-1)): self.numbers.one}
            self.grounds.hypotheses = [Fact(HYPOTHESIS, form, support)]
        for statement, following in zip(part.statements, [*part.statements[1:], None], strict=True):
            try:
                part.marks.append(self._mark(statement, following))
                self.lost = self.lost and not statement.sides
            except LineError as error:
                part.marks.append(Mark(statement, ERRORS[type(error)], str(error)))
                self.lost = True
            known = [thread for thread in self.threads if not thread.wanted and thread.support]
            self.grounds.results = inherited + [self.judge.fact(thread) for thread in known]
        self._conclude()

    def _mark(self, statement: Statement, following: Statement | None) -> Mark:
        if statement.error:
            raise Unreadable(statement.error)
        if not statement.sides:
            return Mark(statement, Status.NOTE)
        bound = {statement.letter: self.t, "claim": self.at}
        forms = [self.algebra.form(side, bound) for side in statement.sides]
        nodes, reasons = statement.sides, statement.reasons
        if (
            nodes[0][0] == "side"
            and len(nodes) > 1
            and nodes[1][0] != "side"
            and any(self.algebra.ratio(forms[1], side) for side in self.sides)
        ):
            forms, nodes = forms[1:], nodes[1:]  # `LHS =` only says which side comes next
            statement = replace(statement, sides=nodes)
        if statement.kind is Kind.ASSUME and len(forms) > 1:
            return self._assume(statement, following)
        outcomes, start = [], 0
        if statement.kind is not Kind.LINK or not self.threads:
            start = 2
            new = Thread(forms[0], forms[:2][-1], nodes[:2][-1], label=statement.label)
            if len(forms) == 1:
                self.threads.append(new)
                return Mark(statement, Status.NOTE)
            outcomes.append(self._equation(statement, new, following))
            self._record(outcomes[-1].thread, fresh=True)
        for form, node in zip(forms[start:], nodes[start:], strict=True):
            outcome = self.judge.link(self.threads[-1], form, node, reasons)
            if self.lost and not outcomes and outcome.status is not Status.HOLDS:
                outcome = Outcome(
                    outcome.thread,
                    Status.CARRIED,
                    "This goes on from the line above, so it is not judged.",
                )
            elif outcome.status in FAULTS and self.algebra.ratio(
                self.algebra.minus(self.threads[-1].last, form), self.goal
            ):
                self.announced.append(len(self.part.marks))
            outcomes.append(outcome)
            self._record(outcome.thread, fresh=False)
        return self._summary(statement, outcomes)

    def _record(self, thread: Thread, fresh: bool) -> None:
        self.threads[len(self.threads) - (not fresh) :] = [thread]
        self.history.append(thread)

    def _summary(self, statement: Statement, outcomes: list[Outcome]) -> Mark:
        """One mark for a line, which may hold several equalities."""
        worst = max(outcomes, key=lambda outcome: WORST_LAST.index(outcome.status))
        names = tuple(dict.fromkeys(name for outcome in outcomes for name in outcome.names))
        steps = tuple(outcome.step for outcome in outcomes if outcome.step)
        status, message = worst.status, worst.message
        if sum(outcome.status in (*FAULTS, Status.REASON) for outcome in outcomes) > 1:
            self.announced = [i for i in self.announced if i != len(self.part.marks)]
        cited = statement.reasons.rules
        if status is Status.HOLDS and len(cited) > MAX_RULES * len(outcomes):
            status = Status.REASON
            message = f"This follows, but cites {len(cited)} rules. Cite only what the line uses."
        elif status is Status.REASON:
            message = f"This follows, but its reason should be `[{', '.join(names)}]`."
        return Mark(statement, status, message, names, steps)

    def _equation(self, statement: Statement, new: Thread, following: Statement | None) -> Outcome:
        left, reasons, kind = statement.sides[0], statement.reasons, statement.kind
        form = self.judge.fact(new).form
        scale = self.algebra.ratio(form, self.goal)
        above = self.threads[-1] if self.threads else None
        reduced_next = following is not None and following.kind is Kind.IFF
        if scale and (kind is Kind.WANT or reduced_next and not self.chains.prove(form)):
            return Outcome(replace(new, support={GOAL: scale}), Status.NOTE)
        if kind is Kind.WANT:
            return self._want(statement, new)
        for hypothesis in self.grounds.hypotheses:
            if share := self.algebra.ratio(form, hypothesis.form):
                support = self.numbers.combine({}, share, hypothesis.support)
                return Outcome(replace(new, support=support), Status.HOLDS, names=(HYPOTHESIS,))
        if (
            above
            and above.wanted
            and kind in (Kind.IFF, Kind.IMPLIES)
            and not self.chains.prove(self.goal)
        ):
            outcome = self.judge.backward(new, left, reasons, above)
            if kind is Kind.IFF or outcome.status in FAULTS:
                return outcome
            message = (
                "`=>` draws a conclusion from the claim, which is not known yet. "
                "If the step can be reversed, write `<=>`."
            )
            return replace(outcome, status=Status.CIRCULAR, message=message)
        follows = kind in (Kind.IFF, Kind.IMPLIES)
        outcome = self.judge.equation(new, left, reasons, self.threads, follows)
        if self.lost and follows and outcome.status is Status.LEAP:
            return Outcome(
                outcome.thread,
                Status.CARRIED,
                "This goes on from the line above, so it is not judged.",
            )
        if scale and outcome.status in FAULTS:
            self.announced.append(len(self.part.marks))
        return outcome

    def _want(self, statement: Statement, new: Thread) -> Outcome:
        """Something other than the claim itself, set out as what is to be shown."""
        left = statement.sides[0]
        goal = Thread(*self.sides, left, {GOAL: self.numbers.one})
        abbreviations = {rule.name for rule in self.algebra.theory.rules if rule.abbreviation}
        reasons = replace(statement.reasons, rules=statement.reasons.rules | abbreviations)
        outcome = self.judge.backward(new, left, reasons, goal)
        if outcome.status is Status.HOLDS and self.judge.fact(outcome.thread).form:
            return replace(outcome, status=Status.NOTE)
        if example := counterexample(left, new.node, self.part, self.solver):
            return Outcome(replace(new, slips=1), Status.FALSE, f"This is false. {example}")
        return Outcome(replace(new, head=new.last), Status.NOTE)

    def _assume(self, statement: Statement, following: Statement | None) -> Mark:
        """The hypothesis must be the claim one step back, perhaps rearranged or written out."""
        own_letter = following and following.letter not in ("", statement.letter)
        abbreviations = [rule.name for rule in self.algebra.theory.rules if rule.abbreviation]
        for t in (self.t, self.at.plus(-1))[: 1 + bool(own_letter)]:  # as in "for all k < t"
            forms = [
                self.algebra.form(side, {statement.letter: t, "claim": self.at.plus(-1)})
                for side in statement.sides
            ]
            claim = self.grounds.hypotheses[-1:]
            found = [
                self.solver.solve(self.algebra.minus(forms[0], f), abbreviations, claim)
                for f in forms[1:]
            ]
            if (
                claim
                and None not in found
                and found[-1]
                and self.algebra.is_unit(found[-1].get(claim[0], 0))
            ):
                thread = Thread(
                    forms[0],
                    forms[-1],
                    statement.sides[-1],
                    self.solver.support(found[-1]),
                    label=statement.label,
                )
                stated = replace(self.judge.fact(thread), name=HYPOTHESIS)
                self.grounds.hypotheses = claim if len(found[-1]) == 1 else [stated, *claim]
                self.threads.append(thread)
                return Mark(statement, Status.HOLDS, rules=(HYPOTHESIS,))
        form = self.algebra.minus(forms[0], forms[-1])
        if self.solver.solve(form, self.solver.rules) is not None and not self.algebra.ratio(
            form, self.goal
        ):
            return self._mark(replace(statement, kind=Kind.EQUATION), following)  # a given, no more
        if example := counterexample(
            statement.sides[0], statement.sides[-1], self.part, self.solver
        ):
            return Mark(
                statement, Status.FALSE, f"This is not the claim at {self.at.plus(-1)}. {example}"
            )
        if self.solver.solve(form, abbreviations, [Fact("goal", self.goal, {})]) is not None:
            return Mark(
                statement,
                Status.CIRCULAR,
                f"This assumes the claim at {self.at}, which is what must be shown.",
            )
        return Mark(statement, Status.LEAP, f"Only the claim at {self.at.plus(-1)} may be assumed.")

    def _conclude(self) -> None:
        part, n = self.part, self.numbers
        if self.too_early:
            return self._reject_heading()
        if proof := self.chains.prove(self.goal):
            part.certificate = proof.support
            for i in self.announced:
                part.marks[i] = replace(part.marks[i], status=Status.NOTE, message="")
        for thread in self.history:
            if thread.wanted and not thread.slips and part.certificate is None:
                if rest := self.chains.prove(self.judge.fact(thread).form):
                    support = n.combine(rest.support, n.minus_one, thread.support)
                    part.certificate = n.combine(
                        {}, n.over(n.minus_one, support.pop(GOAL)), support
                    )
        part.reached = part.certificate is not None
        if part.case is not None:
            results = [
                form for side in self.sides for form in self.chains.equals(side) if form != side
            ]
            part.worked = any(self.solver.unroll(form) == form for form in results)
        elif not part.proved:
            used = self.solver.solve(self.goal, self.solver.rules, self.grounds.hypotheses[-1:])
            needed = self.solver.support(used or {})
            part.earned = set().union(
                *(earned(t, self.sides, needed, self.algebra) for t in self.history)
            )

    def _reject_heading(self) -> None:
        """A base case before the claim begins is either undefined, or about another claim."""
        first = self.algebra.theory.first
        if any(mark.status in FAULTS for mark in self.part.marks):
            status, message = (
                Status.UNDEFINED,
                f"The claim begins at t = {first}, and so must the proof.",
            )
        elif any(mark.status is Status.HOLDS for mark in self.part.marks):
            status, message = (
                Status.BEYOND,
                f"The checker follows only inductions that start at t = {first}.",
            )
        else:
            return
        self.part.marks[0] = replace(self.part.marks[0], status=status, message=message)
