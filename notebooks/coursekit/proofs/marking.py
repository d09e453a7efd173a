"""Walks through one part of a proof, statement by statement."""

from contextlib import suppress
from dataclasses import replace

from coursekit.proofs.assumption import assume
from coursekit.proofs.atoms import Form, Index, T
from coursekit.proofs.chains import Chains
from coursekit.proofs.elimination import Fact, Support
from coursekit.proofs.grounds import MAX_RULES, Grounds
from coursekit.proofs.limits import Beyond, LineError, Undefined, Unreadable
from coursekit.proofs.marks import FAULTS, Mark, Part, Status
from coursekit.proofs.reading import Kind, Statement
from coursekit.proofs.reasons import HYPOTHESIS, Reasons
from coursekit.proofs.steps import Judge, Outcome
from coursekit.proofs.syntax import Node
from coursekit.proofs.threads import GOAL, Thread, earned, scale_of

ERRORS = {Unreadable: Status.UNREADABLE, Undefined: Status.UNDEFINED, Beyond: Status.BEYOND}
ARROWS = (Kind.IMPLIES, Kind.IFF)
NOT_JUDGED = "This may rest on a line that could not be judged."
FROM_THE_CLAIM = (
    "`=>` draws a conclusion from the claim, which is not known yet. "
    "If the step can be reversed, write `<=>`."
)


class Marker:
    """Marks a base case or a step. `grounds` and `chains` may hold the results of earlier cases."""

    def __init__(self, part: Part, grounds: Grounds, chains: Chains) -> None:
        self.part, self.grounds, self.chains = part, grounds, chains
        self.algebra, self.solver, self.numbers = chains.algebra, grounds.solver, chains.numbers
        self.theory = self.algebra.theory
        self.t = T if part.case is None else Index("", part.case)
        self.at = self.t.plus(part.shift)  # where the claim is to be shown
        self.too_early = part.case is not None and part.case < self.theory.first
        self.sides = self._claim(Index("", self.theory.first) if self.too_early else self.at)
        self.goal = self.algebra.minus(*self.sides)
        self.judge = Judge(part, grounds, chains, self.goal)
        self.threads: list[Thread] = []  # each line of argument, as it now stands
        self.history: list[Thread] = []  # and as it stood after each step
        self.announcements: set[Statement] = set()  # lines whose only fault is to state the claim
        self.lost = False  # the line above had no value

    def run(self) -> None:
        """Fill in the part's marks, and how far it got."""
        part, inherited = self.part, self.grounds.results
        if part.case is None:
            back = self.at.plus(-1)
            form = self.algebra.minus(*self._claim(back))
            self.grounds.hypotheses = [
                Fact(HYPOTHESIS, form, {(HYPOTHESIS, back): self.numbers.one})
            ]
        for statement, following in zip(part.statements, [*part.statements[1:], None], strict=True):
            try:
                part.marks.append(self._mark(statement, following))
                self.lost = self.lost and not statement.sides
            except LineError as error:
                part.marks.append(Mark(statement, ERRORS[type(error)], str(error)))
                self._lose(statement)
            known = [thread for thread in self.threads if thread.support and not thread.wanted]
            self.grounds.results = inherited + [self.judge.fact(thread) for thread in known]
        if self.too_early:
            self._reject_heading()
        else:
            self._conclude()

    def _claim(self, at: Index) -> tuple[Form, Form]:
        return self.algebra.sides(self.theory.claim, at)

    def _form(self, node: Node, statement: Statement) -> Form:
        return self.algebra.form(node, {statement.letter: self.t, "claim": self.at})

    def _lose(self, statement: Statement) -> None:
        """After a line with no value, its chain may still go on from its left side."""
        self.lost = True
        if statement.kind is Kind.EQUATION:
            self.threads.append(Thread({}, {}, ("number", "0")))
            with suppress(LineError, IndexError):
                head = self._form(statement.sides[0], statement)
                self.threads[-1] = Thread(head, head, statement.sides[0])

    def _mark(self, statement: Statement, following: Statement | None) -> Mark:
        if statement.error:
            raise Unreadable(statement.error)
        sides = [(self._form(node, statement), node) for node in statement.sides]
        if len(sides) > 1 and self._only_names_a_side(sides):
            del sides[0]
        if sides and statement.kind is Kind.LINK:
            self._resume(sides[0][0])
        outcomes = []
        if statement.kind is Kind.ASSUME and len(sides) > 1:
            own_letter = bool(following and following.letter not in ("", statement.letter))
            if outcome := assume(statement, self.t, own_letter, self.judge):
                self.threads.append(outcome.thread)
                return Mark(statement, outcome.status, outcome.message, outcome.names)
        if sides and (statement.kind is not Kind.LINK or not self.threads):
            head, left = sides.pop(0)
            thread = Thread(head, head, left, label=statement.label)
            if sides:
                right, node = sides.pop(0)
                new = replace(thread, last=right, node=node)
                outcomes.append(
                    self._excuse(self._equation(statement, left, new, following), statement)
                )
                thread = outcomes[-1].thread
            self.threads.append(thread)
            self.history.append(thread)
        stated = [self.judge.fact(outcome.thread).form for outcome in outcomes]
        for right, node in sides:
            stated.append(self.algebra.minus(self.threads[-1].last, right))
            outcome = self.judge.link(self.threads[-1], right, node, statement.reasons)
            outcomes.append(outcome if outcomes else self._excuse(outcome, statement))
            self.threads[-1] = outcome.thread
            self.history.append(outcome.thread)
        wrong = [f for f, o in zip(stated, outcomes, strict=True) if o.status is not Status.HOLDS]
        if len(wrong) == 1 and self.algebra.ratio(wrong[0], self.goal):
            self.announcements.add(statement)
        return _one_mark(statement, outcomes)

    def _only_names_a_side(self, sides: list[tuple[Form, Node]]) -> bool:
        """As in `LHS = t*avg(t) = ...`, whichever side of the claim that is."""
        (_, first), (form, second) = sides[:2]
        is_a_side = any(self.algebra.ratio(form, side) for side in self.sides)
        return first[0] == "side" and second[0] != "side" and is_a_side

    def _resume(self, right: Form) -> None:
        """A side note does not break the chain that began at a side of the claim."""
        main = [
            i for i, thread in enumerate(self.threads) if scale_of(thread, self.sides, self.algebra)
        ]
        if main and main[-1] != len(self.threads) - 1:
            note, chain = (self.algebra.minus(self.threads[i].last, right) for i in (-1, main[-1]))
            if not self.grounds.infer(note) and self.grounds.infer(chain):
                self.threads.append(self.threads.pop(main[-1]))

    def _excuse(self, outcome: Outcome, statement: Statement) -> Outcome:
        """A line is not blamed for failing to follow from one that could not be judged."""
        beyond = any(mark.status is Status.BEYOND for mark in self.part.marks)
        if beyond and outcome.status in (Status.LEAP, Status.REASON):
            return Outcome(outcome.thread, Status.CARRIED, NOT_JUDGED)
        goes_on = statement.kind in (Kind.LINK, *ARROWS)
        if self.lost and goes_on and outcome.status is not Status.HOLDS:
            return Outcome(outcome.thread, Status.CARRIED, NOT_JUDGED)
        return outcome

    def _equation(
        self, statement: Statement, left: Node, new: Thread, following: Statement | None
    ) -> Outcome:
        kind, reasons, form = statement.kind, statement.reasons, self.judge.fact(new).form
        to_be_reduced = following and following.kind is Kind.IFF and not self.chains.prove(form)
        if (kind is Kind.WANT or to_be_reduced) and (scale := self.algebra.ratio(form, self.goal)):
            return Outcome(replace(new, support={GOAL: scale}), Status.NOTE)
        if kind is Kind.WANT:
            return self._want(statement, left, new)
        if kind in ARROWS and self.threads and self.threads[-1].wanted and not self._proof():
            outcome = self.judge.backward(new, left, reasons, self.threads[-1])
            if kind is Kind.IFF or outcome.status in FAULTS:
                return outcome
            return replace(outcome, status=Status.CIRCULAR, message=FROM_THE_CLAIM)
        if not (self.threads and self.threads[-1].wanted and reasons.rules - {HYPOTHESIS}):
            for assumed in self.grounds.hypotheses:
                if share := self.algebra.ratio(form, assumed.form):
                    support = self.numbers.combine({}, share, assumed.support)
                    self.chains.join(new.head, new.last, support)
                    return Outcome(replace(new, support=support), Status.HOLDS, names=(HYPOTHESIS,))
        if self.algebra.ratio(form, self.goal):  # a conclusion need not cite the lines above it
            reasons = replace(reasons, earlier=True)
        return self.judge.equation(new, left, reasons, self.threads, kind in ARROWS)

    def _want(self, statement: Statement, left: Node, new: Thread) -> Outcome:
        """Something other than the claim itself, set out as what is to be shown."""
        goal = Thread(*self.sides, left, {GOAL: self.numbers.one})
        abbreviations = {rule.name for rule in self.theory.rules if rule.abbreviation}
        reasons = replace(statement.reasons, rules=statement.reasons.rules | abbreviations)
        outcome = self.judge.backward(new, left, reasons, goal)
        if outcome.status is Status.HOLDS and self.judge.fact(outcome.thread).form:
            return replace(outcome, status=Status.NOTE)
        if outcome.status is Status.FALSE:
            return outcome
        return Outcome(replace(new, head=new.last), Status.NOTE)

    def _proof(self) -> Support | None:
        """The goal as a sum of rules, if chains join its sides or those of what it came down to."""
        n = self.numbers
        if known := self.chains.prove(self.goal):
            return known.support
        for thread in self.history:
            reduced = thread.wanted and not thread.slips
            if reduced and (rest := self.chains.prove(self.judge.fact(thread).form)):
                support = n.combine(rest.support, n.minus_one, thread.support)
                return n.combine({}, n.over(n.minus_one, support.pop(GOAL)), support)
        return None

    def _conclude(self) -> None:
        part = self.part
        part.certificate = self._proof()
        if self.announcements and self.chains.prove(self.goal):
            held = (mark.statement for mark in part.marks if mark.status is Status.HOLDS)
            cited = {rule for statement in held for rule in statement.reasons.rules}
            part.marks = [
                replace(mark, status=Status.NOTE, message="")
                if mark.statement in self.announcements and _only_announces(mark, cited)
                else mark
                for mark in part.marks
            ]
        if part.case is not None:
            shown = [f for side in self.sides for f in self.chains.equals(side) if f != side]
            part.worked = any(self.solver.unroll(form) == form for form in shown)
        elif not part.proved:
            used = self.solver.solve(self.goal, self.solver.rules, self.grounds.hypotheses[-1:])
            needed = self.solver.support(used or {})
            for thread in self.history:
                part.earned |= earned(thread, self.sides, needed, self.algebra)

    def _reject_heading(self) -> None:
        """A base case before the claim begins is either undefined, or about another claim."""
        marks, first = self.part.marks, self.theory.first
        if any(mark.status in FAULTS for mark in marks):
            message = f"The claim begins at t = {first}, and so must the proof."
            marks[0] = replace(marks[0], status=Status.UNDEFINED, message=message)
        elif any(mark.status is Status.HOLDS for mark in marks):
            message = f"The checker follows only inductions that start at t = {first}."
            marks[0] = replace(marks[0], status=Status.BEYOND, message=message)


def _only_announces(mark: Mark, cited: set[str]) -> bool:
    """A statement of the claim needs no reasons if the lines that prove it give them."""
    bare = mark.status is Status.REASON and not mark.statement.reasons.rules
    return mark.status in FAULTS or (bare and set(mark.rules) <= cited)


def _reason_wanted(given: Reasons, names: tuple[str, ...]) -> str:
    wanted = f"`[{', '.join(names)}]`"
    if not given.rules:
        return f"This follows, but it names no rule. Its reason is {wanted}."
    return f"This follows, but by {wanted}, not `[{', '.join(sorted(given.rules))}]`."


def _one_mark(statement: Statement, outcomes: list[Outcome]) -> Mark:
    """The mark of a line, which may hold several equalities: that of the worst."""
    if not outcomes:
        return Mark(statement, Status.NOTE)
    worst = max(outcomes, key=lambda outcome: list(Status).index(outcome.status))
    names = tuple(dict.fromkeys(name for outcome in outcomes for name in outcome.names))
    steps = tuple(outcome.step for outcome in outcomes if outcome.step)
    status, message, cited = worst.status, worst.message, len(statement.reasons.rules)
    if status is Status.REASON:
        message = _reason_wanted(statement.reasons, names)
    elif status is Status.HOLDS and cited > MAX_RULES * len(outcomes):
        status, message = (
            Status.REASON,
            f"This follows, but cite only what it uses, not {cited} rules.",
        )
    return Mark(statement, status, message, names, steps)
