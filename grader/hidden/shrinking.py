"""Cut a failing input down, so that the student can follow it by hand."""

from collections.abc import Iterator
from dataclasses import replace

from coursekit.check.arguments import Inputs
from coursekit.check.calling import Function
from coursekit.check.exercises import Exercise
from coursekit.check.marking import Trial, run_trial
from grader.hidden.keys import solved

MAX_ROUNDS = 12
MAX_CANDIDATES = 12  # in a round

_ALIGNED = [("xs", "ys"), ("words", "tags"), ("words",), ("tagset",), ("examples",)]


def shrunk(function: Function, exercise: Exercise, trial: Trial) -> Trial:
    """The trial, with the smallest failure of the same kind that turns up put first."""
    case, outcome = trial.failures[0]
    for _ in range(MAX_ROUNDS if outcome.kind in ("returned", "raised") else 0):
        smaller = [solved(exercise.name, inputs) for inputs in _candidates(case.inputs)]
        if not smaller:
            break
        failures = run_trial(function, exercise, trial.tested, smaller, trial.setup).failures
        alike = [failure for failure in failures if failure[1].kind == outcome.kind]
        if not alike:
            break
        case, outcome = alike[0]
    return replace(trial, failures=[(case, outcome), *trial.failures])


def _candidates(inputs: Inputs) -> list[Inputs]:
    return [_tidied(inputs | change) for change in list(_changes(inputs))[:MAX_CANDIDATES]]


def _changes(inputs: Inputs) -> Iterator[Inputs]:
    for name in ("epochs", "max_epochs"):
        if 1 < inputs.get(name, 0) <= 10:
            yield {name: inputs[name] - 1}
    for names in _ALIGNED:
        if names == ("words",) and "tags" in inputs:
            continue
        length = len(inputs[names[0]]) if all(name in inputs for name in names) else 0
        for i in reversed(range(length if length > 1 else 0)):
            yield {name: _without(inputs[name], i) for name in names}
    for i, (x, y) in enumerate(examples := inputs.get("examples", [])):
        for j in range(len(x) if len(x) > 1 else 0):
            yield {
                "examples": [*examples[:i], (_without(x, j), _without(y, j)), *examples[i + 1 :]]
            }
    for name, vector in inputs.items():
        if isinstance(vector, dict) and "tagset" not in inputs:
            yield from ({name: {k: v for k, v in vector.items() if k != key}} for key in vector)
    if "tagset" in inputs:
        theta = inputs["theta"]
        for key in sorted(theta, key=lambda key: abs(theta[key])):
            yield {"theta": {k: v for k, v in theta.items() if k != key}}


def _without(items: list, position: int) -> list:
    return items[:position] + items[position + 1 :]


def _tidied(inputs: Inputs) -> Inputs:
    """Without the weights of words and tags that a decoder is no longer asked about."""
    if "tagset" not in inputs:
        return inputs
    alive = {"emit", "trans", "<s>", "</s>", *inputs["words"], *inputs["tagset"]}
    alive |= {word.lower() for word in inputs["words"]}
    return inputs | {"theta": {k: v for k, v in inputs["theta"].items() if alive.issuperset(k)}}
