"""Divides a proof into base cases and inductive steps, with or without their headings."""

from functools import lru_cache

from coursekit.proofs.limits import MAX_LINES
from coursekit.proofs.marks import Part
from coursekit.proofs.reading import Kind, Statement
from coursekit.proofs.syntax import Node, equation, walk
from coursekit.proofs.theory import Theory


def outline(statements: list[Statement], theory: Theory, induction: bool) -> list[Part]:
    """The parts of the proof: its base cases in order of t, then its steps."""
    unheaded = induction and not any(s.kind in (Kind.STEP, Kind.ASSUME) for s in statements)
    blocks: list[list[Statement]] = [[]]
    for statement in statements:
        if _starts_a_block(statement, blocks[-1], unheaded, theory):
            blocks.append([])
        blocks[-1].append(statement)

    parts: dict[tuple[int | None, int], Part] = {}
    for block in filter(None, blocks):
        case = _case(block, theory)
        place = (case, 0 if case is not None else _shift(block, statements))
        parts.setdefault(place, Part(*place)).statements.extend(block)
    return sorted(parts.values(), key=lambda part: (part.case is None, part.case or 0))


def _starts_a_block(new: Statement, block: list[Statement], unheaded: bool, theory: Theory) -> bool:
    """With `unheaded`, there is to be a step and nothing says where it begins."""
    if new.kind in (Kind.BASE, Kind.STEP):
        in_step = any(s.kind in (Kind.STEP, Kind.ASSUME) for s in block)
        return new.kind is Kind.BASE or new.value is not None or not in_step
    if not new.sides or new.kind not in (Kind.ASSUME, Kind.EQUATION, Kind.WANT):
        return False
    if not any(s.sides or s.kind is Kind.STEP or s.value is not None for s in block):
        return False
    case = _case(block, theory)
    if new.letter:
        # Under a base case's heading, t may stand for that case's number.
        in_numbers = any(s.sides for s in block) and not any(s.letter for s in block if s.sides)
        begins = unheaded and (in_numbers or any(_offsets(new, "letter")))
        return case is not None and (
            begins or new.kind is Kind.ASSUME or block[0].kind is not Kind.BASE
        )
    subject = _terms(equation(theory.claim, theory))[0][1]
    numbers = [_offset(term[2], "number") for term in _terms(new.sides) if term[1] == subject]
    return any(n is not None and (case is None or n > case) for n in numbers)


def _case(block: list[Statement], theory: Theory) -> int | None:
    """The t of a base case, or None for a step."""
    if block[0].kind is Kind.BASE and block[0].value is not None:
        return block[0].value
    general = any(s.kind in (Kind.STEP, Kind.ASSUME) or (s.sides and s.letter) for s in block)
    numbers = [n for s in block for n in _offsets(s, "number")]
    if block[0].kind is Kind.BASE or (numbers and not general):
        return max(numbers, default=theory.first)
    return None


def _shift(block: list[Statement], everything: list[Statement]) -> int:
    """1 for a step to t+1 and 0 for a step to t. The lines count for more than the heading."""
    heading = next((s.value for s in block if s.kind is Kind.STEP), None)
    if not any(s.kind in (Kind.STEP, Kind.ASSUME) for s in block):
        block = everything  # a preamble belongs to the step that follows
    offsets = [n for s in block for n in _offsets(s, "letter")]
    if heading is not None and 1 not in offsets:
        return heading
    return int(offsets.count(1) > offsets.count(-1)) if heading != 1 else 1


@lru_cache(maxsize=2 * MAX_LINES)
def _offsets(statement: Statement, kind: str) -> set[int]:
    found = (_offset(term[2], kind) for term in _terms(statement.sides))
    return {offset for offset in found if offset is not None}


def _terms(sides: tuple[Node, ...]) -> list[Node]:
    return [node for side in sides for node in walk(side) if node[0] == "term"]


def _offset(index: Node, kind: str) -> int | None:
    """The c of an index written `c` (kind "number") or `t + c` (kind "letter")."""
    match index, kind:
        case ("number", digits), "number" if digits.isdigit():
            return int(digits)
        case ("letter", _), "letter":
            return 0
        case ("add" | "sub" as op, ("letter", _), ("number", digits)), "letter" if digits.isdigit():
            return int(digits) if op == "add" else -int(digits)
    return None
