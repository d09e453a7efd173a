"""Write the examples of the visible checks: `python -m grader.hidden.examples`.

They come from the hidden checks' generators, under another seed. Students get inputs, answers and
digests of wrong answers, but none of the code that produced them.
"""

from itertools import product
from pathlib import Path

import coursekit.check
from coursekit.check.exercises import EXERCISES
from coursekit.check.marking import Case
from grader.hidden.keys import DecodingCase, answer_key

FOLDER = Path(coursekit.check.__file__).parent / "examples"
SEED = "visible"
MAX_SEQUENCES = 1000  # above this, a test shows that the best sequence has no tie


def examples_text(name: str) -> str:
    """The contents of an exercise's file of examples."""
    key = answer_key(name, SEED)
    lines: list[tuple] = []
    for tested, cases in key.cases.items():
        lines += [("case", tested, (case.inputs, case.expected, _ties(case))) for case in cases]
        lines.append(("lookalikes", tested, key.lookalikes(tested)))
    return "".join(f"{line!r}\n" for line in lines)


def _ties(case: Case) -> list[list[str]]:
    if not isinstance(case, DecodingCase):
        return []
    tagset, n = case.inputs["tagset"], len(case.inputs["words"])
    sequences = map(list, product(tagset, repeat=n)) if len(tagset) ** n <= MAX_SEQUENCES else []
    return [tags for tags in sequences if tags != case.expected and case.accepts(tags)]


if __name__ == "__main__":
    for exercise in EXERCISES:
        (FOLDER / f"{exercise}.txt").write_text(examples_text(exercise), "utf-8")
