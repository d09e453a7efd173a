"""`perceptron-kit verify`."""

from pathlib import Path
from typing import Annotated

import typer

MODEL_PROOF = Path(__file__).parent.parent / "model_proof.txt"


def verify(
    file: Annotated[Path | None, typer.Argument(help="Default: the reference proof.")] = None,
) -> None:
    """Check the averaging identity for t = 1..3, the induction step, and a proof of it."""
    from coursekit.proofs import check_proof, tie
    from grader.errors import UserError
    from perceptron_lib.identity import step_residual, unroll

    file = file or MODEL_PROOF
    if not file.is_file():
        raise UserError(f"{file} is not a file: name a text file that holds a proof.")
    proof = check_proof(file.read_text(encoding="utf-8-sig", errors="replace"))
    cases, residual, lines = unroll(3, eta=1), step_residual(), tie(proof)

    print("Sympy unrolls the first cases, with eta = 1:\n")
    for case in cases:
        print(f"  t = {case.t}:  S = {case.S}")
        print(f"      by definition (2)  {case.by_definition}")
        print(
            f"      by formula (4)     {case.by_formula}   {'agrees' if case.holds else 'DIFFERS'}"
        )
    print(f"\nFor a symbolic t, given the claim at t-1:  (2) - (4) = {residual}")
    print(f"\n{proof}\n\n{lines}\n")
    holds = all(case.holds for case in cases) and residual == 0 and proof.complete and lines.holds
    print("All of it holds." if holds else "Not proved.")
    raise typer.Exit(0 if holds else 1)
