"""Turns the lines of a proof into statements: headings, equations with reasons, and remarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from coursekit.proofs import limits
from coursekit.proofs.limits import Refused, Unreadable
from coursekit.proofs.reasons import Reasons, lemma_name, read_reasons, take_bracketed
from coursekit.proofs.spelling import outside_brackets, tidy, vocabulary, without_lookalikes
from coursekit.proofs.syntax import Node, letters, parse
from coursekit.proofs.theory import Theory


class Kind(Enum):
    """What a statement does."""

    BASE = auto()
    STEP = auto()
    ASSUME = auto()
    WANT = auto()
    EQUATION = auto()  # A = B, or a lone A that starts a chain
    LINK = auto()  # = B
    IMPLIES = auto()
    IFF = auto()
    REMARK = auto()


@dataclass(frozen=True, eq=False)
class Statement:
    """A line, or one of several things said on a line."""

    line: int
    source: str
    kind: Kind
    sides: tuple[Node, ...] = ()
    reasons: Reasons = Reasons()
    label: str = ""
    value: int | None = None  # a base case's t, or 1 for a step to t+1 and 0 for a step to t
    letter: str = "t"  # what it calls t
    prose: bool = False  # it says something in words, which only a person can judge
    error: str = ""  # why it cannot be read


COMMENT_SIGNS = ("#", "//", "%")
BULLET = re.compile(
    r"^(?:[*•>] |- (?=[a-z]{4,}\b[^(\[_])|(?:\d+[.):]|\(\d+\)|\(?[a-c]\)) (?![-+*/]))"
)
DASHED = re.compile(r"^\s*- (?=[^#]*?(?<![kij])=)")
OPENING = r"\W*(?:(?:the|our|first|now|next|check|for|then|in|part \w|step \d|proof)\W+)*"
BASE = re.compile(OPENING + r"(?:induction )?(?:base ?(?:case|step)?s?|basis|initial case)\b")
STEP = re.compile(OPENING + r"(?:induct\w+[ _-]?(?:step|case)|step|induction(?= ?[:(]|\W*$))\b")
CASE = re.compile(
    r"\W*(?:(?:step \d|case|for|when|at|let|if|with|is|now|next|take|check|and|\d\b)\W+)*"
    r"[tnk] ?= ?(\d{1,6})\b(?! ?[*/^=]| ?[-+] ?\d|\.[.\d])[ )\]:,.-]*"
)
ARROW = re.compile(r"\b([a-z])( ?- ?1)?\)? ?(?:=>|\bto\b) ?\(?\1(?(2)\b| ?\+ ?1)\)?")
ASSUME = re.compile(r"\b(?:assume|assuming|suppose)\b|^\W*(?:\w+ )?(?:ih|hyp\w*|assumption)\b")
WANT = re.compile(r"\b(?:want|wts|goal|show|prove|claim|need|rtp|verify|theorem)\b")
CITING = re.compile(r"\b(?:by|from|using|use|apply\w*|since|because|as|with|where|substitut\w+)\b")
QUOTING = re.compile(r"\b(?:know|recall|given)\b")  # before a rule that is written out
CONCLUDING = re.compile(r"\b(?:so|thus|hence|therefore|shown|proved|proves|holds)\b")
SEPARATOR = re.compile(r"<?=>|[;,]|\. |\b(?:and|so|hence|thus|therefore|while|then|but)\b")
EQUALS = re.compile(r"(?<!<)=(?!>)")
LABEL = re.compile(r" *\(?(\w+|\*+)\)? ?: *")
WORDS_ALONE, WORDS_BESIDE_MATHS = 3, 5  # from this many on, a line is prose


def read(text: str, theory: Theory) -> list[Statement]:
    """The statements of a proof, in order."""
    statements: list[Statement] = []
    for number, source in _lines(text, theory):
        for statement in _line(number, source, theory):
            above = statements[-1] if statements else statement
            if above.kind is Kind.REMARK and statement.sides and not statement.reasons.rules:
                statement = replace(statement, reasons=statement.reasons | above.reasons)
            statements.append(statement)
            if len(statements) > limits.MAX_LINES:
                raise Refused(f"A proof may have at most {limits.MAX_LINES} statements.")
    return statements


def _lines(text: str, theory: Theory) -> list[tuple[int, str]]:
    """Numbered lines, with one that was wrapped put together again."""
    if len(text) > limits.MAX_CHARACTERS:
        raise Refused(f"A proof may have at most {limits.MAX_CHARACTERS:,} characters.")
    lines = without_lookalikes(text, theory).splitlines()
    if len(lines) > limits.MAX_LINES:
        raise Refused(f"A proof may have at most {limits.MAX_LINES} lines.")
    if sum(bool(DASHED.match(line)) for line in lines) > 1:  # bullets, and not minus signs
        lines = [DASHED.sub("", line) for line in lines]
    joined: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        line = " ".join(line.split())
        if not line or line.startswith(COMMENT_SIGNS):
            continue
        if joined and _continues(joined[-1][1], line, theory):
            joined[-1] = joined[-1][0], f"{_split_comment(joined[-1][1])[0]} {line}"
        else:
            joined.append((number, line))
    return joined


def _split_comment(source: str) -> tuple[str, str]:
    code, *comment = re.split(
        r"#| // | <-+ | -- | \|+ | - (?=by |def|rec|upd|IH)", source, maxsplit=1
    )
    return code.strip(), "".join(comment)


def _continues(above: str, line: str, theory: Theory) -> bool:
    if len(above) + len(line) > limits.MAX_LINE_LENGTH or "=" not in above:
        return False
    above, line = (tidy(_split_comment(text)[0]) for text in (above, line))
    rest, bracketed = take_bracketed(line, theory)
    if re.search(r"[\w)\]}] ?[-+*/=]$", take_bracketed(above, theory)[0].rstrip()):
        return not line.startswith("=")
    if EQUALS.search(outside_brackets(line)) or STEP.match(line) or BASE.match(line):
        return False
    wrapped = bool(re.match(r"[-+*/] ?[\w(]", line)) and not vocabulary(theory).english(rest)
    return wrapped or bool(bracketed and not rest.strip()) or bool(re.match(r"by .*[^:,]$", line))


def _line(number: int, source: str, theory: Theory) -> Iterator[Statement]:
    blank = Statement(number, source, Kind.REMARK)
    code, comment = _split_comment(source)
    if len(code) > limits.MAX_LINE_LENGTH or len(text := tidy(code)) > 2 * limits.MAX_LINE_LENGTH:
        error = f"A line may have at most {limits.MAX_LINE_LENGTH} characters."
        yield replace(blank, kind=Kind.EQUATION, source=source[:60] + " ...", error=error)
        return
    heading, text = _heading(blank, BULLET.sub("", text), theory)
    if heading:
        yield heading
    commented = read_reasons([tidy(comment[: limits.MAX_LINE_LENGTH])] * bool(comment), theory)
    for piece in _pieces(text):
        statement = _statement(blank, piece, theory)
        if not statement.reasons.rules:
            statement = replace(statement, reasons=statement.reasons | commented)
        if not heading or statement.kind is not Kind.REMARK or statement.prose:
            yield statement


def _heading(blank: Statement, text: str, theory: Theory) -> tuple[Statement | None, str]:
    """The heading with which the text starts, if any, and the rest of the text."""
    base = BASE.match(text)
    rest = text[base.end() :] if base else text
    case = CASE.match(rest)
    if base or case:
        heading = replace(blank, kind=Kind.BASE, value=int(case[1]) if case else None)
        return heading, rest[case.end() :] if case else rest
    step, arrow = STEP.match(text), ARROW.search(text)
    if arrow and not vocabulary(theory).mentions_a_term(text[: arrow.start()]):
        return replace(blank, kind=Kind.STEP, value=0 if arrow[2] else 1), text[arrow.end() :]
    return (replace(blank, kind=Kind.STEP), text[step.end() :]) if step else (None, text)


def _pieces(text: str) -> Iterator[str]:
    """The separate equations of a line such as `A = B, so C = D`."""
    top, start = outside_brackets(text), 0
    for cut in SEPARATOR.finditer(top):
        first = EQUALS.search(top, start, cut.start())
        second = EQUALS.search(top, cut.end())
        if first and second and not CITING.search(top, first.end(), second.start()):
            yield text[start : cut.start()]
            start = cut.start()
    yield text[start:]


def _statement(blank: Statement, text: str, theory: Theory) -> Statement:
    words = vocabulary(theory)
    bare, bracketed = take_bracketed(text, theory)
    lead, maths, tail = _around_the_maths(bare, theory)
    kind = _kind(lead, maths)
    said = [*bracketed, tail] + ([] if kind in (Kind.ASSUME, Kind.WANT) else [lead])
    said += [maths] * bool(QUOTING.search(lead))
    english = [word[0] for word in words.english(f"{lead} {tail}")]
    prose = len(english) >= (WORDS_BESIDE_MATHS if maths else WORDS_ALONE)
    prose = prose or not "".join(english).isascii()
    remark = replace(blank, reasons=read_reasons(said, theory), prose=prose)
    if not maths or _is_a_setting(maths, theory):
        return remark
    try:
        sides = tuple(parse(side, theory) for side in _sides(maths))
        letter = _letter(sides)
    except Unreadable as error:
        meant_as_maths = EQUALS.search(maths) or words.mentions_a_term(maths)
        return (
            replace(remark, kind=kind, error=str(error)) if meant_as_maths and not prose else remark
        )
    if len(sides) == 1 and kind is not Kind.LINK and sides[0][0] in ("number", "letter"):
        return remark
    label = LABEL.fullmatch(lemma_name(lead))
    return replace(remark, kind=kind, sides=sides, letter=letter, label=label[1] if label else "")


def _is_a_setting(maths: str, theory: Theory) -> bool:
    """As in `let eta = 1`, or `now for t = k+1`."""
    settings = [f"{p.name}={p.allowed}" for p in theory.parameters]
    return bool(re.fullmatch("|".join([*settings, r"[a-z]=[a-z]([-+]1)?"]), maths.replace(" ", "")))


def _around_the_maths(text: str, theory: Theory) -> tuple[str, str, str]:
    """The words before an equation, the equation, and the words after it."""
    top = outside_brackets(text)
    equals = EQUALS.search(top)
    middle = equals.start() if equals else len(top)
    words = vocabulary(theory).english(top)
    breaks = [*words, *re.finditer(r"<?=>|[:,;]|(?<!\.)\.(?![.\d])|[!?]|[≥>≤<] ?\w+", top)]
    if not equals and (words or not top.strip(" .:")):
        return text, "", ""
    start = max(
        (b.end() for b in breaks if b.end() <= middle and top[b.end() :].strip()), default=0
    )
    end = min((b.start() for b in breaks if b.start() >= start), default=len(top))
    return text[:start], text[start:end].strip(), text[end:]


def _kind(lead: str, maths: str) -> Kind:
    if maths.startswith("="):
        return Kind.LINK
    if "<=>" in lead:
        return Kind.IFF
    wants, assumes = list(WANT.finditer(lead)), ASSUME.search(lead)
    if assumes and not CITING.search(lead, 0, assumes.end()):
        return Kind.WANT if any(w[0] != "claim" for w in wants) else Kind.ASSUME
    if wants and not CONCLUDING.search(lead, wants[-1].end()):
        return Kind.WANT
    return Kind.IMPLIES if "=>" in lead else Kind.EQUATION


def _sides(maths: str) -> list[str]:
    cuts = [-1, *(m.start() for m in EQUALS.finditer(outside_brackets(maths))), len(maths)]
    sides = [maths[a + 1 : b] for a, b in zip(cuts, cuts[1:], strict=False)]
    if not (found := [side for side in sides if side.strip()]):
        raise Unreadable("Something must follow `=`.")
    return found


def _letter(sides: tuple[Node, ...]) -> str:
    free = sorted(set().union(*map(letters, sides)))
    if len(free) > 1:
        raise Unreadable(
            f"This uses both `{free[0]}` and `{free[1]}`. "
            "Outside a sum, use one letter for the step, and no names of your own."
        )
    return free[0] if free else ""
