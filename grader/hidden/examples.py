"""Write the examples of the visible checks: `python -m grader.hidden.examples`.

They come from the hidden checks' generators, under another seed. Students get inputs, answers and
digests of wrong answers, but none of the code that produced them.
"""

from pathlib import Path

import coursekit.check
from coursekit.check.exercises import EXERCISES
from coursekit.check.marking import Case
from grader.hidden.keys import DecodingCase, answer_key
from perceptron_lib import sequence_score

FOLDER = Path(coursekit.check.__file__).parent / "examples"
SEED = "visible"


def examples_text(name: str) -> str:
    """The contents of an exercise's file of examples."""
    key = answer_key(name, SEED)
    lines: list[tuple] = []
    for tested, cases in key.cases.items():
        lines += [("case", tested, (case.inputs, case.expected, _ties(case))) for case in cases]
        lines.append(("lookalikes", tested, key.lookalikes(tested)))
    return "".join(f"{line!r}\n" for line in lines)


def _ties(case: Case) -> list[list[str]]:
    """The other best sequences: Viterbi, keeping every best path into each tag."""
    if not isinstance(case, DecodingCase):
        return []
    words, tagset, theta = (case.inputs[name] for name in ("words", "tagset", "theta"))

    def best(paths: list[list[str]]) -> list[list[str]]:
        scores = [sequence_score(words[: len(path)], path, theta) for path in paths]
        return [path for path, score in zip(paths, scores, strict=True) if score == max(scores)]

    paths: list[list[str]] = [[]]
    for _ in words:
        paths = [kept for tag in tagset for kept in best([[*path, tag] for path in paths])]
    return [path for path in best(paths) if path != case.expected]


if __name__ == "__main__":
    for exercise in EXERCISES:
        (FOLDER / f"{exercise}.txt").write_text(examples_text(exercise), "utf-8")
