"""Judges one equality: from which line it goes on, by which rules, and what is wrong if none do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coursekit.proofs.chains import Chains
from coursekit.proofs.counterexample import counterexample
from coursekit.proofs.elimination import Fact
from coursekit.proofs.forms import Form
from coursekit.proofs.grounds import ABOVE, MAX_RULES, Derivation, Grounds
from coursekit.proofs.marks import Part, Status, Step
from coursekit.proofs.reasons import HYPOTHESIS, Reasons
from coursekit.proofs.syntax import Node
from coursekit.proofs.threads import GOAL, Thread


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
    """One way to take a line: `target` is to follow, with `free` for nothing, to give `thread`."""

    thread: Thread
    target: Form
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
        readings = [self._onward(start, right, node) for start in (thread, *thread.before)]
        outcome = self._first(readings[:1], reasons, (thread.node, node))
        if outcome:
            return outcome
        for reading in readings[1:]:
            if found := self.grounds.infer(reading.target):
                message = "This is back on track, so the slip above counts once."
                return Outcome(self._advance(reading, found), Status.HOLDS, message, found.names)
        status, message = self._fault(readings[0].target, (), (thread.node, node), reasons)
        if any(self.grounds.rules_needed(reading.target) is not None for reading in readings[1:]):
            status, message = Status.CARRIED, "This does not follow from the slip above."
        before = [replace(thread, before=())]
        if status is Status.FALSE and (miss := self.grounds.near_miss(readings[0].target, reasons)):
            residue, used = miss
            support = self.numbers.combine(
                thread.support, self.numbers.one, self.solver.support(used)
            )
            mended = self.numbers.combine(right, self.numbers.one, residue)
            before.append(
                replace(thread, last=mended, support=support, slips=thread.slips + 1, before=())
            )
        after = replace(readings[0].thread, slips=thread.slips + 1, before=tuple(before))
        return Outcome(after, status, message)

    def equation(
        self, new: Thread, left: Node, reasons: Reasons, earlier: Sequence[Thread], follows: bool
    ) -> Outcome:
        """`A = B` on a line of its own. With `follows`, it says that it comes from the line above."""
        target, nodes = self.fact(new).form, (left, new.node)
        readings = [Reading(new, target)]
        above = earlier[-1] if earlier else None
        if same := [t for t in earlier if t.head == new.head and not t.wanted]:
            readings += [self._onward(t, new.last, new.node) for t in (same[-1], *same[-1].before)]
        if (
            above
            and not above.wanted
            and (
                follows or {n for n, _ in above.support} != {HYPOTHESIS} or len(reasons.rules) == 1
            )
        ):
            readings += [Reading(new, target, [self.fact(t)]) for t in (above, *above.before)]
        outcome = self._first(readings, reasons, nodes, infer=False)
        if not outcome and (known := self.chains.prove(target)):
            outcome = self._first([Reading(new, target, [known])], Reasons(), nodes)
        if not outcome and above and above.wanted:
            backward = self.backward(new, left, reasons, above)
            outcome = backward if backward.status is Status.HOLDS else None
        outcome = outcome or self._first(readings, reasons, nodes)
        if outcome:
            return replace(
                outcome, thread=replace(outcome.thread, label=new.label or outcome.thread.label)
            )
        if above and above.wanted and not self.algebra.ratio(target, self.goal):
            return self.backward(new, left, reasons, above)
        free = [self.fact(above)] if above and follows else []
        status, message = self._fault(target, free, nodes, reasons)
        if scale := self.algebra.ratio(target, self.goal):
            return Outcome(replace(new, support={GOAL: scale}), status, message)
        if above and follows:
            new = replace(new, support=above.support, slips=above.slips, before=(above,))
        return Outcome(replace(new, slips=new.slips + 1), status, message)

    def backward(self, new: Thread, left: Node, reasons: Reasons, wanted: Thread) -> Outcome:
        """`<=> A = B`: what was wanted comes down to this."""
        target, cited = self.fact(new).form, self.grounds.cited(reasons)
        for start in (wanted, *wanted.before):
            old = self.fact(start)
            for status, search in (
                (Status.HOLDS, lambda form, free: self.grounds.derive(form, cited, free)),
                (Status.REASON, self.grounds.infer),
            ):
                found = search(target, [old])
                if found is None:
                    continue
                closing = (
                    None if status is Status.REASON and old in found.used else search(old.form, [])
                )
                if closing:  # what was wanted follows outright, and so then does this line
                    used = self.numbers.combine(
                        {old: self.numbers.one}, self.numbers.minus_one, closing.used
                    )
                    found, new = Derivation(used, closing.names), replace(new, head=new.last)
                elif not self.algebra.is_unit(found.used.get(old, 0)):
                    continue
                thread = self._advance(Reading(new, target), found)
                return Outcome(
                    replace(thread, slips=start.slips), status, _cite(found, status), found.names
                )
        old = self.fact(wanted)
        status, message = self._fault(target, [old], (left, new.node), reasons)
        if status is Status.LEAP:
            message = "This is true, but it is not the line above rewritten by at most two rules."
        after = replace(new, support=wanted.support, slips=wanted.slips + 1, before=(wanted,))
        return Outcome(after, status, message)

    def _onward(self, thread: Thread, right: Form, node: Node) -> Reading:
        after = replace(thread, last=right, node=node, before=())
        return Reading(after, self.algebra.minus(thread.last, right))

    def _advance(self, reading: Reading, found: Derivation) -> Thread:
        thread, step = reading.thread, self.solver.support(found.used)
        unsound = any(not fact.sound and GOAL not in fact.support for fact in found.used)
        support = self.numbers.combine(thread.support, self.numbers.one, step)
        return replace(thread, support=support, slips=max(thread.slips, unsound))

    def _first(
        self,
        readings: list[Reading],
        reasons: Reasons,
        nodes: tuple[Node, Node],
        infer: bool = True,
    ) -> Outcome | None:
        """The first reading that follows from what is cited, or failing that from anything."""
        cited = self.grounds.cited(reasons)
        for status in (Status.HOLDS, Status.REASON)[: 1 + infer]:
            for reading in readings:
                if status is Status.HOLDS:
                    found = self.grounds.derive(reading.target, cited, reading.free)
                else:
                    found = self.grounds.infer(reading.target, reading.free)
                if found:
                    return self._accept(reading, found, status, nodes, reading is readings[0])
        return None

    def _accept(
        self,
        reading: Reading,
        found: Derivation,
        status: Status,
        nodes: tuple[Node, Node],
        own: bool,
    ) -> Outcome:
        thread, support = self._advance(reading, found), self.solver.support(found.used)
        if not all(fact.sound for fact in found.used):
            return Outcome(
                thread, Status.CARRIED, "This follows, but from a line that is at fault."
            )
        start = self.numbers.combine(thread.last, self.numbers.one, reading.target)
        self.chains.join(start, thread.last, support)
        if (
            not own and start != thread.head
        ):  # `A = C` after `A = B`: the whole chain vouches for it
            if thread.slips:
                return Outcome(
                    thread, Status.CARRIED, "This follows, but from a line that is at fault."
                )
            support = thread.support
        names = found.names or (ABOVE,) * bool(found.used)
        return Outcome(thread, status, _cite(found, status), names, Step(*nodes, support))

    def _fault(
        self, target: Form, free: Sequence[Fact], nodes: tuple[Node, Node], reasons: Reasons
    ) -> tuple[Status, str]:
        if (
            HYPOTHESIS in reasons.rules
            and len(reasons.rules) == 1
            and self.algebra.ratio(target, self.goal)
        ):
            return (
                Status.CIRCULAR,
                "This is the very thing to be shown here, so it cannot be its own reason.",
            )
        needed = self.grounds.rules_needed(target, [fact for fact in free if fact.sound])
        if needed is not None:
            return Status.LEAP, (
                f"This is true, but needs {needed} rules at once, and a line may use {MAX_RULES}. "
                "Put in the lines between."
            )
        if example := counterexample(*nodes, self.part, self.solver):
            return Status.FALSE, f"This is false. {example}"
        return Status.BEYOND, "This seems true, but the checker cannot get it from the rules."


def _cite(found: Derivation, status: Status) -> str:
    if status is Status.HOLDS:
        return ""
    return f"This follows, but its reason should be `[{', '.join(found.names)}]`."
