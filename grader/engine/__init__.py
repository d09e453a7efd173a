"""Runs one repaired notebook and scores its test cells. docs/containment.md has the design."""

from grader.engine.limits import Limits
from grader.engine.runner import Confinement, Run, Runner, require_confinement

__all__ = ["Confinement", "Limits", "Run", "Runner", "require_confinement"]
