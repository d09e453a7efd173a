"""Each notebook, blank and solved, in a real kernel."""

import nbformat
from nbclient import NotebookClient

from grader.bundle import NOTEBOOKS, SOLUTIONS

NOTES = ("This cell is waiting", "This cell uses", "This cell was stopped")


def run(path, folder):
    """The notebook's code cells with their outputs. An error in any cell fails the test."""
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [c.id for c in cells for output in c.outputs if output.get("name") == "stderr"]
    return cells


def texts(cell):
    return [output.get("text") or output.data.get("text/plain", "") for output in cell.outputs]


def test_a_blank_notebook_runs_and_shows_nothing_that_waits_for_an_answer(name, tmp_path):
    waiting = [cell for cell in run(NOTEBOOKS / name, tmp_path) if "with using(" in cell.source]
    assert waiting
    for cell in waiting:
        assert texts(cell)[-1].startswith("This cell is waiting for"), cell.id
        assert not any("image/png" in output.get("data", {}) for output in cell.outputs), cell.id


def test_a_solved_notebook_shows_everything_and_earns_every_point(name, tmp_path):
    for cell in run(SOLUTIONS / name, tmp_path):
        assert not any(text.startswith(NOTES) for text in texts(cell)), texts(cell)
        if "with using(" in cell.source:
            assert cell.outputs, cell.id
        if "judge" in cell.metadata.get("tags", []):
            assert float(texts(cell)[-1]) == cell.metadata.nbgrader.points, cell.id


def test_a_guess_at_the_small_cases_unlocks_no_cell_that_shows_them(tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "04_averaging.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace(" = ...\n", " = g1\n")
    nbformat.write(notebook, tmp_path / "guessed.ipynb")
    cells = {cell.id: cell for cell in run(tmp_path / "guessed.ipynb", tmp_path)}
    assert "image/png" in cells["update_shares"].outputs[0].data  # it shows only the guess
    for spoiler in ("staircase", "sympy_cases", "near_miss", "tie_together"):
        [note] = texts(cells[spoiler])
        assert note.startswith("This cell is waiting for"), spoiler
