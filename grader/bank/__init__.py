"""Right and wrong answers to the coding exercises, model-written in the ways that students write.

The checks are tested against them, and the sample class is drawn from them. Those in `blind/`
were written from the exercises' texts alone, without sight of the checks.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Answer:
    """One answer cell."""

    name: str
    code: str
    right: bool
    mistake: str | None = None  # the id of the diagnosis that it should get


@cache
def answers(exercise: str) -> list[Answer]:
    """The answers to an exercise, such as "viterbi" or "hand_trace"."""
    own, blind = (files(__package__) / f"{folder}{exercise}.toml" for folder in ("", "blind/"))
    return [
        Answer(**answer)
        for file in ([own, blind] if blind.is_file() else [own])
        for answer in tomllib.loads(file.read_text("utf-8"))["answer"]
    ]
