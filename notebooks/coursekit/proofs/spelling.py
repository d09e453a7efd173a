"""Many ways of typing a thing become one: symbols, brackets, LaTeX, and a theory's names."""

import re
import unicodedata
from functools import cache

from coursekit.proofs.limits import Unreadable
from coursekit.proofs.theory import Theory

SYMBOLS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑", "-"),
        **dict.fromkeys("·×⋅∙∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("’‘′´", "'"),
        **dict.fromkeys('“”"`$&∎□■✓✔\u200b\ufeff\u20d7', ""),
        **dict.fromkeys("⇒⟹∴", "=>"),
        **dict.fromkeys("⇔⟺↔", "<=>"),
        **dict.fromkeys("→⟶↦", "->"),
        **dict.fromkeys("Σ∑", " sum"),
        **dict.fromkeys("θϑΘ", "theta"),
        **dict.fromkeys("\u0304\u0305¯", "bar"),
        **dict.fromkeys("…⋯", ".."),
        "η": " eta ",
        "∀": " for all ",
        "∈": " in ",
        "≡": "=",
    }
)
INDEX = r"(?:_?[({\[][^(){}\[\]]*[)}\]]|_\w)"
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\(?:begin|end)\{\w+\*?\}|\\(?:left|right|big+|q?quad|limits|displaystyle)\b", " "),
        (r"\\[\\,;! ()\[\]]|\\$", " "),
        (r"\\(?:text|mathrm|tag) ?\{([^{}]*)\}", r" \1 "),
        (r"\\(?:cdot|times)\b", "*"),
        (r"\\[lc]?dots\b", ".."),
        (r"\\(?:implies|rightarrow)\b", "=>"),
        (r"\\(?=[a-z])", " "),
        (r"\s+", " "),
        (rf"\b(?:bar|overline) ?[({{] ?([a-z]+)({INDEX}?) ?[)}}]", r"\1bar\2"),
        (r"\b(?:bar|overline)[_ ]?(theta)", r"\1bar"),
        (rf"(theta)({INDEX}?)[_ -]?bar(?![a-z])", r"\1bar\2"),
        (r"<[=-]+>|\biff\b", "<=>"),
        (r"=+>|-+>|\bimplies\b", "=>"),
        (r"^([^=]*?)(?:\?=|=\?|≟)", r"want \1="),
        (r"//", "/"),
        (r"[!/~]=", "≠"),
        (r"<=(?!>)", "≤"),
        (r"(?<!=)>=", "≥"),
        (r"[:=]?=|\bequals\b", "="),
        (r"\b(\w+) ?≤ ?([a-z]'?) ?≤", r"\2=\1.."),
        (r"\.( ?\.)+", ".."),
        (r"\+ ?\.\. ?(?=[a-z(])", "+ .. + "),
        (r"\bi\. ?h\b\.?", "ih"),
        (r"\b([lr])\.h\.s\b\.?", r"\1hs"),
        (r"\b(?:the )?([lr])(?:eft|ight)(?:[ -]hand)?(?: side| ?(?=[:=]))", r"\1hs "),
        (r"\bq\.e\.d\b\.?", "qed"),
        (r"\bw\.t\.s\b\.?", "want"),
        (r"(?<![\w)\]] )(?<![\w)\]])\*\*([a-z][^*=]*(?:= ?\d\W*?)?)\*\*", r"\1"),
        (r"\*\*", "^"),
        (r"(\)|\b[tnk]|\beta ?)\.(?=\(|[a-z]+[(_]| ?eta\b)", r"\1*"),
        (r"( \[[a-z][a-z\d, ]*)$", r"\1]"),
    ]
]
KEYWORDS = {"sum": "sum", "summation": "sum", "sigma": "sum", "frac": "frac", "dfrac": "frac"}
SIDES = {"lhs": "%lhs", "rhs": "%rhs"}
WITHIN_SUMS = {"for": ",", "in": "=", "from": "=", "to": "..", "range": "range"}


def tidy(line: str) -> str:
    """A line in lower case, with one spelling for each symbol."""
    line = re.sub("[₀-₎ₐ-ₜᵢⱼ]+", r"_{\g<0>}", line)
    line = re.sub("[⁰¹²³⁴-⁹ᵗⁿ⁺⁻]+", r"^{\g<0>}", line)
    line = unicodedata.normalize("NFKC", line.translate(SYMBOLS)).translate(SYMBOLS).lower()
    for pattern, replacement in REWRITES:
        line = pattern.sub(replacement, line)
    return line.strip()


def without_lookalikes(text: str, theory: Theory) -> str:
    """A whole proof with `eta` for `n`, if it has no `eta` and only ever multiplies by `n`."""
    for parameter in (p for p in theory.parameters if p.lookalike):
        letter = rf"(?<![^\W_]){parameter.lookalike}\b"
        factor = rf"(?<![_./]){letter}(?= ?[*·] ?[\w(]| \w+\()"
        names = "|".join(filter(None, [parameter.name, parameter.symbol]))
        is_spelt_out = re.search(rf"(?<![a-z])(?:{names})", text)
        if not is_spelt_out and len(re.findall(letter, text)) == len(re.findall(factor, text)):
            text = re.sub(factor, parameter.name, text)
    return text


def outside_brackets(text: str) -> str:
    """The text with what is inside brackets blanked, so that a search sees only the top level."""
    depth, kept = 0, []
    for character in text:
        depth -= character in ")]}" and depth > 0
        kept.append("\0" if depth else character)
        depth += character in "([{"
    return "".join(kept)


class Vocabulary:
    """Tells a theory's mathematics from English, and spells it as the grammar expects."""

    def __init__(self, theory: Theory) -> None:
        self.sequences = {
            alias.lower(): f"@{s.name}" for s in theory.sequences for alias in (s.name, *s.aliases)
        }
        parameters = {
            alias.lower(): f"${p.name}" for p in theory.parameters for alias in (p.name, *p.aliases)
        }
        self.tokens = KEYWORDS | SIDES | parameters | self.sequences
        self.offered = ", ".join(
            [f"{s.name}(t)" for s in theory.sequences] + [p.name for p in theory.parameters]
        )
        self.sequence = _any_of(self.sequences)
        factor = _any_of([*parameters, "t", "n"])
        self._run_together = re.compile(f"({factor})?({factor})?(?:({self.sequence})([tnk])?)?")
        compounds = [name for name in self.tokens if not name.isalpha()]
        self._word = re.compile("|".join([*map(re.escape, compounds), r"[^\W\d_]+"]))

    def _spell(self, word: str) -> str | None:
        if word in self.tokens or len(word) == 1:
            return self.tokens.get(word, word)
        if parts := self._run_together.fullmatch(word):
            return " ".join(self.tokens.get(part, part) for part in parts.groups() if part)
        return None

    def english(self, text: str) -> list[re.Match[str]]:
        """The words that are not mathematics. A misspelt name, such as `thta(t)`, is not one."""
        return [
            word
            for word in self._word.finditer(text)
            if (self._spell(word[0]) is None or _noun(word, text))
            and (word[0] in ("by", "eq", "case") or not text.startswith(("(", "_"), word.end()))
        ]

    def mentions_a_term(self, text: str) -> bool:
        """Whether the text holds something like `theta(`, `g_` or `S1`."""
        return re.search(rf"(?<![a-z])(?:{self.sequence}|sum)[(\[_\d]", text) is not None

    def spell(self, expression: str) -> str:
        """The expression with each name marked by its kind, as in `$eta @g (t)`."""

        def token(word: re.Match[str]) -> str:
            spelt = self._spell(word[0]) or WITHIN_SUMS.get(word[0])
            if spelt is None:
                raise Unreadable(f"`{word[0]}` is not a name here. The names are {self.offered}.")
            return f" {spelt}"

        if stray := re.search("[@$%]", expression):
            raise Unreadable(f"`{stray[0]}` has no meaning here.")
        if "x" not in self.tokens:
            expression = re.sub(r"(?<=[\w)]) x (?=[\w(])", "*", expression)
        return self._word.sub(token, expression)


def _noun(word: re.Match[str], text: str) -> bool:
    """`sum` and `average` are English unless an index or a range follows."""
    return word[0] in ("sum", "average", "mean") and not re.match(
        r" ?[(\[{_^\d]", text[word.end() :]
    )


def _any_of(words: "list[str] | dict[str, str]") -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


vocabulary = cache(Vocabulary)
