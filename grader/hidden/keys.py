"""The answer keys: seeded cases, with the answers of the reference and of each wrong program."""

from collections.abc import Callable, Sized
from functools import cache
from random import Random
from typing import Any

import perceptron_lib
from coursekit.check.arguments import Inputs, as_task
from coursekit.check.exercises import EXERCISES
from coursekit.check.marking import Case, Key
from coursekit.check.values import plain, signature, written
from grader.hidden.sources import SOURCES, Source
from grader.hidden.wrong import PROGRAMS
from grader.hidden.wrong.sparse import updated

MAX_DRAWS = 5000


def _trace_from(xs: Any, ys: Any, *start: Any, **named: Any) -> list:
    """`perceptron_trace`, with the optional starting weights that students add to reuse it."""
    w: Any = next((w for w in (*start, *named.values()) if isinstance(w, Sized)), None)
    if w is None:
        return perceptron_lib.perceptron_trace(xs, ys)
    return perceptron_lib.perceptron_trace([w, *xs], [1, *ys])[1:]  # a first step that adds w


# The earlier exercises of the same notebook that an answer may call.
SIBLINGS: dict[str, dict[str, Callable[..., Any]]] = {
    "train_binary": {"perceptron_trace": _trace_from},
    "viterbi": {"features": perceptron_lib.features},
    "train_structured": {"update_vector": perceptron_lib.update_vector},
    "sparse_update": {"sparse_dot": perceptron_lib.sparse_dot},
}


class DecodingCase(Case):
    """A case in which any tag sequence with the best score is right."""

    def accepts(self, got: Any) -> bool:
        return self._score(got) == self._score(self.expected)

    def remark(self, got: Any) -> str:
        if (score := self._score(got)) is None:
            return "The result should be one tag of `tagset` for each word."
        best = self._score(self.expected)
        return f"Your tags score {written(score)}, and the best sequence scores {written(best)}."

    def _score(self, tags: Any) -> float | None:
        words, tagset = self.inputs["words"], self.inputs["tagset"]
        if isinstance(tags, list) and len(tags) == len(words) and all(t in tagset for t in tags):
            return float(perceptron_lib.sequence_score(words, tags, self.inputs["theta"]))
        return None


class TrainingCase(Case):
    """A case whose answer is built up step by step."""

    def history(self) -> list[dict]:
        return plain(perceptron_lib.weight_history(**as_task(self.inputs)))


def answer(name: str, program: Callable[..., Any], inputs: Inputs) -> Any:
    """What one of our own programs for the exercise `name` returns, as plain data."""
    arguments = as_task(inputs) if EXERCISES[name].arguments is as_task else inputs
    return plain(program(**{key: value for key, value in arguments.items() if key != "mappings"}))


def solved(name: str, inputs: Inputs) -> Case:
    """The case of these inputs, answered by the reference."""
    reference = updated if name == "sparse_update" else getattr(perceptron_lib, name)
    kind = DecodingCase if name == "viterbi" else TrainingCase if "examples" in inputs else Case
    return kind(inputs, answer(name, reference, inputs))


@cache
def answer_key(name: str, seed: str = "hidden") -> Key:
    """The key of an exercise. A seed gives the same one for every student and on every regrade."""
    cases = {
        tested: [_draw(name, source, size, Random(f"{seed} {name} {tested} {size}"))
                 for size in range(source.count)]
        for tested, source in SOURCES[name].items()
    }  # fmt: skip

    @cache
    def lookalikes(tested: str) -> dict[str, str]:
        return {
            mistake: signature([answer(name, program, case.inputs) for case in cases[tested]])
            for mistake, program in PROGRAMS[name].items()
        }

    return Key(EXERCISES[name], cases, lookalikes, SIBLINGS.get(name, {}))


def _draw(name: str, source: Source, size: int, random: Random) -> Case:
    turn = size // 2 % max(1, len(source.in_turn))
    mistakes = source.in_turn[turn : turn + 1] if size % 2 else source.exposes
    exposed = [PROGRAMS[name][mistake] for mistake in mistakes]
    for _ in range(MAX_DRAWS):
        if inputs := source.draw(random, size):
            case = solved(name, inputs)
            if not any(case.accepts(answer(name, program, inputs)) for program in exposed):
                return case
    raise AssertionError(f"no input of size {size} for {name} exposes {mistakes}")
