import re
from zipfile import ZipFile

import nbformat

from grader.bundle import NOTEBOOKS, SOLUTIONS

HIDDEN = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN TESTS)", re.DOTALL)


def unzipped(course):
    with ZipFile(course.root / "perceptron.zip") as archive:
        return {name.removeprefix("perceptron/"): archive.read(name) for name in archive.namelist()}


def test_the_notebooks_folder_is_exactly_what_students_get(pristine_course):
    committed = {
        file.relative_to(NOTEBOOKS).as_posix(): file.read_bytes()
        for file in NOTEBOOKS.rglob("*")
        if file.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(file.parts)
    }
    released = unzipped(pristine_course)
    drifted = [name for name in committed | released if committed.get(name) != released.get(name)]
    assert not drifted, "run `python -m grader.bundle`"


def test_the_zip_holds_no_solution_hidden_test_or_rubric(pristine_course):
    files = unzipped(pristine_course)
    texts = [
        "\n".join(cell.source for cell in nbformat.reads(data.decode(), 4).cells)
        if name.endswith(".ipynb")
        else data.decode()
        for name, data in files.items()
    ]
    everything = "".join("".join(texts).split())
    regions = [
        "".join(region.strip("#= \n").split())
        for file in SOLUTIONS.glob("*.ipynb")
        for cell in nbformat.read(file, 4).cells
        for region in HIDDEN.findall(cell.source)
    ]
    assert len(regions) > 35
    secrets = [*regions, "Rubric", "Modelanswer", "perceptron_lib", "fromgrader"]
    assert [secret for secret in secrets if secret in everything] == []


def test_solutions_are_stored_without_outputs():
    cells = [cell for file in SOLUTIONS.glob("*.ipynb") for cell in nbformat.read(file, 4).cells]
    assert cells and not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
