"""Judges one equality: which line it goes on from, by which rules, and what is wrong if none do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from coursekit.proofs.atoms import Form
from coursekit.proofs.chains import Chains
from coursekit.proofs.counterexample import counterexample
from coursekit.proofs.elimination import Fact, Multipliers
from coursekit.proofs.grounds import ABOVE, MAX_RULES, Derivation, Grounds
from coursekit.proofs.marks import Part, Status, Step
from coursekit.proofs.reasons import HYPOTHESIS, Reasons
from coursekit.proofs.syntax import Node
from coursekit.proofs.threads import GOAL, Thread

Search = Callable[[Form, Sequence[Fact]], Derivation | None]
Sides = tuple[Node, Node]

BACK_ON_TRACK = "This follows from your last right line, so the slip above counts once."
FROM_A_FAULT = "This follows, but from a line that is at fault."
ITS_OWN_REASON = "This is the very thing to be shown here, so it cannot be its own reason."
NOT_A_REWRITING = f"This is true, but not the line above rewritten by {MAX_RULES} rules or fewer."
OUT_OF_REACH = "This seems true, but the checker cannot get it from the rules."


@dataclass(frozen=True)
class Outcome:
    """The verdict on one equality, and the thread after it."""

    thread: Thread
    status: Status
    message: str = ""
    names: tuple[str, ...] = ()
    step: Step | None = None


@dataclass(frozen=True)
class Reading:
    """One way to take a line: `start` goes on to its right side, with `free` for nothing."""

    start: Thread
    free: Sequence[Fact] = ()


class Judge:
    """Judges the equalities of one part of a proof, and remembers what they join."""

    def __init__(self, part: Part, grounds: Grounds, chains: Chains, goal: Form) -> None:
        self.part, self.grounds, self.chains, self.goal = part, grounds, chains, goal
        self.solver, self.algebra, self.numbers = grounds.solver, chains.algebra, chains.numbers

    def fact(self, thread: Thread) -> Fact:
        """The equation that a thread has reached."""
        form = self.algebra.minus(thread.head, thread.last)
        sound = not thread.slips and not thread.wanted
        return Fact(thread.label or ABOVE, form, thread.support, sound)

    def link(self, thread: Thread, right: Form, node: Node, reasons: Reasons) -> Outcome:
        """`= right`, as the next line of a chain."""
        sides = thread.node, node
        for status, search in self._searches(reasons):
            if outcome := self._follow([Reading(thread)], right, sides, status, search):
                return outcome
        return self._recover(thread, right, sides) or self._slip(thread, right, sides, reasons)

    def equation(
        self, new: Thread, left: Node, reasons: Reasons, earlier: Sequence[Thread], follows: bool
    ) -> Outcome:
        """`A = B` on a line of its own. With `follows` it says it comes from the line above."""
        target, sides = self.fact(new).form, (left, new.node)
        alone = replace(new, last=new.head, node=left)
        same = [thread for thread in earlier if thread.head == new.head and not thread.wanted][-1:]
        above = earlier[-1] if earlier else alone
        readings = [Reading(alone), *map(Reading, same)]
        mended = [Reading(other) for thread in same for other in thread.before]
        only_assumed = {name for name, _ in above.support} == {HYPOTHESIS}
        if not above.wanted and (follows or not only_assumed or len(reasons.rules) == 1):
            readings += [Reading(alone, [self.fact(above)])]
            mended += [Reading(alone, [self.fact(other)]) for other in above.before]

        cited, inferred = self._searches(reasons)
        outcome = self._follow(readings, new.last, sides, *cited, whole=True)
        if not outcome and (known := self.chains.prove(target)):
            outcome = self._follow([Reading(alone, [known])], new.last, sides, *cited)
        if not outcome and above.wanted:
            outcome = self._equivalent(new, above, *cited)
        if not outcome and (again := self._follow(mended, new.last, sides, *inferred, whole=True)):
            outcome = _back_on_track(again)
        if outcome := outcome or self._follow(readings, new.last, sides, *inferred, whole=True):
            label = new.label or outcome.thread.label
            return replace(outcome, thread=replace(outcome.thread, label=label))

        if scale := self.algebra.ratio(target, self.goal):  # from here on, it is what is wanted
            fault = self._fault(target, [self.fact(above)] * follows, sides, reasons)
            return Outcome(replace(new, support={GOAL: scale}), *fault)
        if above.wanted:
            return self.backward(new, left, reasons, above)
        if follows:
            fault = self._fault(target, [self.fact(above)], sides, reasons)
            return Outcome(self._astray(new, above), *fault)
        return self._slip(next((t for t in same if not t.slips), alone), new.last, sides, reasons)

    def backward(self, new: Thread, left: Node, reasons: Reasons, wanted: Thread) -> Outcome:
        """`<=> A = B`: what was wanted comes down to this."""
        for start in (wanted, *wanted.before):
            for status, search in self._searches(reasons):
                if outcome := self._equivalent(new, start, status, search):
                    return outcome if start is wanted else _back_on_track(outcome)
        status, message = self._fault(self.fact(new).form, [], (left, new.node), reasons)
        message = NOT_A_REWRITING if status is Status.LEAP else message
        return Outcome(self._astray(new, wanted), status, message)

    def _searches(self, reasons: Reasons) -> list[tuple[Status, Search]]:
        """A step holds by what it cites. If it holds by something else, its reason is at fault."""
        cited = partial(self.grounds.derive, self.grounds.cited(reasons))
        return [(Status.HOLDS, cited), (Status.REASON, self.grounds.infer)]

    def _follow(
        self,
        readings: Sequence[Reading],
        right: Form,
        sides: Sides,
        status: Status,
        search: Search,
        whole: bool = False,
    ) -> Outcome | None:
        """The first reading that holds. A `whole` line restates the head of its chain."""
        for reading in readings:
            target = self.algebra.minus(reading.start.last, right)
            if found := search(target, reading.free):
                thread = self._advance(reading.start, right, sides[1], found.used)
                if not all(fact.sound for fact in found.used) or (whole and thread.slips):
                    return Outcome(thread, Status.CARRIED, FROM_A_FAULT)
                support = self.solver.support(found.used)
                self.chains.join(reading.start.last, right, support)
                step = Step(*sides, thread.support if whole else support)
                return Outcome(thread, status, "", found.names or (ABOVE,) * bool(found.used), step)
        return None

    def _advance(self, thread: Thread, right: Form, node: Node, used: Multipliers) -> Thread:
        """The thread one accepted step on. What it would be without a slip moves along with it."""
        n, change = self.numbers, self.algebra.minus(right, thread.last)
        return replace(
            thread,
            last=right,
            node=node,
            support=n.combine(thread.support, n.one, self.solver.support(used)),
            slips=max(thread.slips, any(not f.sound and GOAL not in f.support for f in used)),
            before=tuple(
                self._advance(other, n.combine(other.last, n.one, change), node, used)
                for other in thread.before
                if other.head == thread.head
            ),
        )

    def _equivalent(
        self, new: Thread, wanted: Thread, status: Status, search: Search
    ) -> Outcome | None:
        """`new` in place of `wanted`, if each gives the other."""
        n, old, stated = self.numbers, self.fact(wanted), Fact("", self.fact(new).form, {})
        outright = search(old.form, []) if status is Status.HOLDS else None
        if not (found := outright or search(old.form, [stated])):
            return None
        rules = dict(found.used)
        share = rules.pop(stated, None)
        if share is None and search(stated.form, [old]):  # nothing is left to show
            new, share = replace(new, head=new.last), n.one
        if not self.algebra.is_unit(share):
            return None
        used = n.combine({}, n.over(n.one, share), n.combine({old: n.one}, n.minus_one, rules))
        thread = self._advance(replace(new, slips=wanted.slips), new.last, new.node, used)
        if thread.slips > wanted.slips:
            return Outcome(thread, Status.CARRIED, FROM_A_FAULT)
        return Outcome(thread, status, "", found.names)

    def _recover(self, thread: Thread, right: Form, sides: Sides) -> Outcome | None:
        """A line that is wrong only in that it leaves an earlier slip behind."""
        readings = [Reading(other) for other in thread.before if other.head == thread.head]
        outcome = self._follow(readings, right, sides, Status.HOLDS, self.grounds.infer)
        return outcome and _back_on_track(outcome)

    def _slip(self, thread: Thread, right: Form, sides: Sides, reasons: Reasons) -> Outcome:
        """The fault in a link. The next line may go on from this one, or as if it were right."""
        target = self.algebra.minus(thread.last, right)
        status, message = self._fault(target, [], sides, reasons)
        cites_the_claim = reasons.words.intersection(self.algebra.theory.claim_aliases)
        if cites_the_claim and self.algebra.ratio(
            self.algebra.minus(thread.head, right), self.goal
        ):
            status, message = Status.CIRCULAR, ITS_OWN_REASON
        before = [replace(thread, before=())]
        slipped = replace(thread, last=right, node=sides[1], slips=thread.slips + 1)
        if status is Status.FALSE and (miss := self.grounds.near_miss(target, reasons)):
            residue, used = miss
            mended = self.numbers.combine(right, self.numbers.one, residue)
            before.append(self._advance(replace(slipped, before=()), mended, sides[1], used))
        return Outcome(replace(slipped, before=tuple(before)), status, message)

    def _astray(self, new: Thread, above: Thread) -> Thread:
        """An equation that does not follow from the one above it."""
        before = (replace(above, before=()),)
        return replace(new, support=above.support, slips=above.slips + 1, before=before)

    def _fault(
        self, target: Form, free: Sequence[Fact], sides: Sides, reasons: Reasons
    ) -> tuple[Status, str]:
        if reasons.rules == {HYPOTHESIS} and self.algebra.ratio(target, self.goal):
            return Status.CIRCULAR, ITS_OWN_REASON
        needed = self.grounds.rules_needed(target, [fact for fact in free if fact.sound])
        if needed is not None:
            limit = f"a line may use {MAX_RULES}. Put in the lines between"
            return Status.LEAP, f"This is true, but needs {needed} rules at once, and {limit}."
        if example := counterexample(*sides, self.part, self.solver):
            return Status.FALSE, f"This is false. {example}"
        return Status.BEYOND, OUT_OF_REACH


def _back_on_track(outcome: Outcome) -> Outcome:
    """A line that follows from the one before a slip. Its reason was meant for the slip."""
    if outcome.status is Status.CARRIED:
        return outcome
    return replace(outcome, status=Status.HOLDS, message=BACK_ON_TRACK, step=None)
