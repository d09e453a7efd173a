"""A generated class, for the demo and the benchmarks. Its students differ as real ones do."""

import json
import re
import tomllib
from copy import deepcopy
from pathlib import Path
from random import Random

from coursekit.check import my_points
from grader import bank
from grader.bundle import ASSIGNMENT
from grader.course import Course
from perceptron_lib import perceptron_trace

WRITTEN = tomllib.loads(Path(__file__).with_name("written.toml").read_text(encoding="utf-8"))
MARKERS = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def write_class(course: Course, size: int, seed: int = 0, start: Path | None = None) -> list[str]:
    """Hand in work for `size` students, and return their IDs.

    The first and third are right throughout, the second hands in the notebooks untouched, and the
    rest have a skill of their own. They write in the notebooks in `start`, by default the release.
    """
    solutions = _read(course.folder("source", ASSIGNMENT))
    blanks = _read(start or course.folder("release", ASSIGNMENT))
    models = {c["id"]: "".join(c["source"]) for nb in solutions.values() for c in nb["cells"]}
    students = [f"s{number:03}" for number in range(1, size + 1)]
    for index, student in enumerate(students):
        rng = Random(f"{seed} {student}")
        skill = 1.0 if index in (0, 2) else rng.uniform(0.35, 0.95)
        folder = course.folder("submitted", ASSIGNMENT, student)
        folder.mkdir(parents=True)
        for name, notebook in deepcopy(blanks).items():
            for cell in notebook["cells"]:
                if index != 1 and cell["metadata"].get("nbgrader", {}).get("solution"):
                    model = MARKERS.sub("", models[cell["id"]])
                    answer = _answer(cell["id"], model, student, rng.random() < skill, rng)
                    cell["source"] = answer or cell["source"]
            (folder / name).write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return students


def damage(course: Course) -> None:
    """Accidents for three students: a renamed download, lost metadata, a file cut short."""
    renamed, stripped, cut = (
        course.folder("submitted", ASSIGNMENT, student) / "03_structured.ipynb"
        for student in ("s005", "s007", "s011")
    )
    renamed.rename(renamed.with_stem("03_structured (1)"))
    notebook = json.loads(stripped.read_bytes())
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    stripped.write_text(json.dumps(notebook), encoding="utf-8")
    cut.write_bytes(cut.read_bytes()[:4096])


def _read(folder: Path) -> dict[str, dict]:
    return {file.name: json.loads(file.read_bytes()) for file in sorted(folder.glob("*.ipynb"))}


def _answer(cell: str, model: str, student: str, right: bool, rng: Random) -> str | None:
    """What this student writes in an answer cell; None leaves it as it came."""
    question = cell.removesuffix("_answer")
    if cell == "name_and_collaborators":
        return f'my_name = "{student}"\ncollaborators = ""'
    if cell == "student_id":
        return f'student_id = "{student}"'
    if question == "warm_up":
        return model
    if not right and rng.random() < 0.1:
        return None
    if question == "hand_trace":
        return _hand_trace(student, right, rng)
    if question in WRITTEN:
        choice = rng.choice(WRITTEN[question]["right" if right else "wrong"])
        return choice if isinstance(choice, str) else model.replace(*choice) if choice else model
    fitting = [a for a in bank.answers(question) if (a.right if right else a.mistake)]
    return rng.choice(fitting).code


def _hand_trace(student: str, right: bool, rng: Random) -> str:
    xs, ys = my_points(student)
    ws = [(int(w1), int(w2)) for w1, w2 in perceptron_trace(xs, ys)]
    scores = [int(w[0] * x[0] + w[1] * x[1]) for w, x in zip(ws, xs, strict=False)]
    if not right:
        scores[rng.randrange(1, len(scores))] += rng.choice([-2, 1, 2])
    rows = [f"    {(score, ws[t] != ws[t + 1], ws[t + 1])},\n" for t, score in enumerate(scores)]
    return f"my_trace = [\n{''.join(rows)}]"
