"""Finds the reasons in a line, in brackets or in words, and works out what they cite."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from coursekit.proofs.spelling import WITHIN_SUMS, outside_brackets, vocabulary
from coursekit.proofs.syntax import equation
from coursekit.proofs.theory import Theory

HYPOTHESIS = "IH"
HYPOTHESIS_WORDS = ("ih", "hyp", "induc", "assum", "claim")
EARLIER = re.compile(
    r"\b(?:lines? ?[\d, -]+|above|previous|earlier|before|lemma|case|base|hint)\b"
    r"|\b(?:subst|plug|combin)\w*"
)
NUMBERS_ONLY = re.compile(r"[ (]*(?:(?:q?\d(?:\.\d|\d)?|[a-h]\d?|l\d|\*+)(?:[ (),;]+|$))+")
ONE_NAME = re.compile(r"[ ?]*|(?: ?[a-z]\w* ?(?:[,;]|$))+")


@dataclass(frozen=True)
class Reasons:
    """What a line says that it follows from."""

    rules: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()  # among them, any names of lemmas
    earlier: bool = False  # it points to a line above

    def __or__(self, other: "Reasons") -> "Reasons":
        earlier = self.earlier or other.earlier
        return Reasons(self.rules | other.rules, self.words | other.words, earlier)


def take_bracketed(text: str, theory: Theory) -> tuple[str, list[str]]:
    """The text without its bracketed reasons, and those reasons."""
    found = []
    for group in reversed(list(re.finditer(r"[(\[{]\0*[)\]}]", outside_brackets(text)))):
        before, after = text[: group.start()], text[group.end() :]
        if _is_reason(before, text[group.start() : group.end()], after, theory):
            found.append(text[group.start() : group.end()])
            text = f"{before} {after}"
    return text, found


def _is_reason(before: str, group: str, after: str, theory: Theory) -> bool:
    words, inside = vocabulary(theory), group[1:-1]
    if re.search(rf"(?:{words.sequence}|sum|frac|[-+*/^_])$", before.rstrip()[-40:]) and not (
        before.endswith(" ") and words.english(inside) and not words.mentions_a_term(inside)
    ):
        return False
    english = [
        word for word in words.english(inside) if word[0] not in WITHIN_SUMS or "sum" not in inside
    ]
    if english or re.search("=", outside_brackets(inside)):
        return True
    if re.search(r"\b(?:by|from|using|eq|eqn|equation)\.? ?$", before[-40:]):
        return bool(NUMBERS_ONLY.fullmatch(inside))
    if re.search(r"(?:^|=) ?$", before) or not re.match(r" *(?:$|[=.,;\[(]|[a-z]{2,} )", after):
        return False
    if group[0] == "[":
        names = ONE_NAME.fullmatch(inside) and not words.mentions_a_term(inside)
        return bool(NUMBERS_ONLY.fullmatch(inside) or (names and inside not in ("t", "eta")))
    return before.endswith(" ") and bool(NUMBERS_ONLY.fullmatch(inside))


def lemma_name(text: str) -> str:
    """`Lemma 1` as the one word `lemma1`, and `lemma A` as `a`."""
    text = re.sub(r"\b(lemma|fact|claim) (?=\d)", r"\1", text)
    return re.sub(r"\b(?:lemma|fact|claim) (?=[a-z]\b)", "", text)


def read_reasons(texts: list[str], theory: Theory) -> Reasons:
    """The rules and lemmas that these pieces of a line cite."""
    text = lemma_name(", ".join(texts))
    clauses = set(re.split(r"[,;]|\b(?:and|then)\b", EARLIER.sub(" ", text))) - {"", " "}
    rules = frozenset(name for clause in clauses for name in _cited(clause, theory))
    return Reasons(rules, frozenset(re.findall(r"\w+|\*+", text)), bool(EARLIER.search(text)))


def _cited(clause: str, theory: Theory) -> set[str]:
    """`eq. 3`, `recurrence`, `definition of S` and `S(1) = 0` all cite the same rule."""
    sequence = vocabulary(theory).sequence
    prose = re.sub(
        rf"\b{sequence}_?(?:\([^()]*\)|\d+)|[-=/*] ?\d+|[tn] ?\+ ?\d+|recall", " ", clause
    )
    words = re.findall(r"\d+(?:\.\d)?|[a-z]+", prose)
    named = {r.name for r in theory.rules if _any_match(words, (r.name.lower(), *r.aliases))}
    if _any_match(words, HYPOTHESIS_WORDS + theory.claim_aliases):
        return named | {HYPOTHESIS}
    rule_word = r"(?:def|rec|upd|rule|formula)\w*\.?"
    subject = re.search(
        rf"{rule_word} (?:rule )?(?:(?:of|for|on) )?(?:the )?({sequence})(?![a-z])"
        rf"|\b({sequence})(?:_\w|\(\w\)|'s)?[ -]{rule_word}",
        clause,
    )
    if not subject and not named and not re.search("split|term", clause):
        subject = re.search(rf"\b({sequence})(?![a-z]|_?\(?0)", clause)
    if not subject:
        return named
    name = vocabulary(theory).sequences[subject[subject.lastindex or 0]][1:]
    return {r.name for r in theory.rules if equation(r.equation, theory)[0][1] == name} or named


def _any_match(words: list[str], names: tuple[str, ...]) -> bool:
    stems = tuple(name for name in names if len(name) > 2 and name.isalpha())
    long = [stem for stem in stems if len(stem) > 5]  # only these are told from a slip of typing
    return any(
        word in names or word.startswith(stems) or get_close_matches(word, long, cutoff=0.8)
        for word in words
    )
