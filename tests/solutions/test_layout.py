"""What the rest of the kit relies on in the source notebooks."""

import re

from coursekit.check.diagnosis import catalogue
from coursekit.check.exercises import EXERCISES
from grader.bundle import COURSEKIT
from grader.names import names


def code(notebook, illustration):
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code"
        and ("illustration" in cell.metadata.get("tags", [])) == illustration
    ]


def test_every_section_that_a_diagnosis_points_to_exists(sources):
    text = "\n".join(c.source for n in sources.values() for c in n.cells if c.cell_type != "code")
    cited = {entry.section for entry in [*catalogue().values(), *EXERCISES.values()]}
    for module in COURSEKIT.rglob("*.py"):
        cited.update(re.findall(r'section="(.+?)"', module.read_text(encoding="utf-8")))
    assert cited - {""} <= set(re.findall(r"^## (.+)", text, re.MULTILINE))


def test_each_question_is_headed_by_the_points_that_it_carries(name, sources):
    heading = ""
    for cell in sources[name].cells:
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            assert heading.endswith(f"({points} points)"), cell.id
        elif cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"^#+ .+", cell.source, re.MULTILINE)][-1]


def test_illustrations_bind_no_name_that_an_answer_or_a_test_uses(name, sources):
    graded = [names(cell.source) for cell in code(sources[name], illustration=False)]
    used = set().union(*(cell.reads | cell.binds for cell in graded))
    for cell in code(sources[name], illustration=True):
        assert not names(cell.source).binds & used, cell.id


def test_no_cell_is_stored_with_output_or_leans_on_the_reference(name, sources):
    for cell in sources[name].cells:
        assert not cell.get("outputs") and "perceptron_lib" not in cell.source, cell.id
