"""A checker for proofs by induction: each line must follow from its reasons."""

from coursekit.proofs.checker import check_proof
from coursekit.proofs.marks import MarkedProof, Status
from coursekit.proofs.theories import AVERAGING, NEAR_MISS, ODD_NUMBERS, SUM_OF_UPDATES
from coursekit.proofs.theory import Parameter, Rule, Sequence, Theory
from coursekit.proofs.unrolling import first_cases, tie

__all__ = [
    "AVERAGING",
    "NEAR_MISS",
    "ODD_NUMBERS",
    "SUM_OF_UPDATES",
    "MarkedProof",
    "Parameter",
    "Rule",
    "Sequence",
    "Status",
    "Theory",
    "check_proof",
    "first_cases",
    "tie",
]
