"""Checks a whole proof: its base cases, then its step for every t that they leave."""

import re
from collections.abc import Mapping
from dataclasses import replace

from coursekit.proofs.chains import Chains
from coursekit.proofs.coefficients import Coefficients
from coursekit.proofs.elimination import Fact, Solver
from coursekit.proofs.forms import Algebra
from coursekit.proofs.grounds import Grounds
from coursekit.proofs.limits import MAX_INDEX, LineError, Refused
from coursekit.proofs.marking import Marker
from coursekit.proofs.marks import MarkedProof, Part
from coursekit.proofs.outline import outline
from coursekit.proofs.reading import read
from coursekit.proofs.reasons import HYPOTHESIS
from coursekit.proofs.theories import AVERAGING
from coursekit.proofs.theory import Theory

LATEX = re.compile(r"\\(?:[dt]?frac|sum|bar|overline|begin)(?![a-z])")


def check_proof(
    text: str, theory: Theory = AVERAGING, cases: tuple[int, ...] | None = None
) -> MarkedProof:
    """Mark a proof of the theory's claim by induction, or with `cases` for those t alone."""
    blank = MarkedProof(theory, cases)
    if not isinstance(text, str):
        return replace(blank, refusal='A proof is a string: put it between `r"""` and `"""`.')
    numbers = Coefficients([parameter.name for parameter in theory.parameters])
    allowed = {p.name: p.allowed for p in theory.parameters if p.allowed is not None}
    try:
        statements = read(text, theory)
        if LATEX.search(text):
            blank = replace(
                blank, unchecked="It is written in LaTeX, which the checker may misread."
            )
        for settings in [{}, allowed][: 1 + bool(allowed)]:
            parts = outline(statements, theory, induction=cases is None)
            _mark(parts, theory, numbers, settings)
            proof = replace(blank, parts=tuple(parts), settings=settings)
            if proof.complete:
                break
    except (Refused, LineError) as error:
        return replace(blank, refusal=str(error))
    return proof


def _mark(
    parts: list[Part], theory: Theory, numbers: Coefficients, settings: Mapping[str, int]
) -> None:
    algebra = Algebra(theory, numbers, settings)
    grounds, chains = Grounds(Solver(algebra)), Chains(algebra)
    proved: dict[int, Fact] = {}
    for part in parts:
        if part.case is not None:
            if part.case > MAX_INDEX:
                raise Refused(f"A base case may go up to t = {MAX_INDEX}.")
            grounds.hypotheses = [proved[part.case - 1]] if part.case - 1 in proved else []
            marker = Marker(part, grounds, chains)
            marker.run()
            if part.proved:
                proved[part.case] = Fact(HYPOTHESIS, marker.goal, part.certificate or {})
        else:
            uncovered = theory.first + 1
            while uncovered in proved:
                uncovered += 1
            part.lowest = uncovered - part.shift
            general = Algebra(theory, numbers, settings, part.lowest)
            Marker(part, Grounds(Solver(general)), Chains(general)).run()
