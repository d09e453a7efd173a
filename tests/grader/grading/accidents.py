"""Random things that happen to a notebook's cells."""

import nbformat
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell

STEPS = st.lists(
    st.tuples(
        st.sampled_from(["move", "copy", "delete", "retype", "markdown", "forget", "scratch"]),
        st.integers(0, 99),
        st.integers(0, 99),
    ),
    max_size=8,
)


def damaged(work, steps, strip, answers=()):
    """Accidents that lose no answer's text."""
    cells = work.cells
    for step, here, there in steps:
        here, there = here % len(cells), there % len(cells)
        cell = cells[here]
        is_named = cell.metadata.get("nbgrader", {}).get("solution")
        if step == "move":
            cells.insert(there, cells.pop(here))
        elif step == "copy":
            cells.insert(there, nbformat.from_dict(cell))
        elif step == "delete" and cell.source not in answers:
            del cells[here]
        elif step == "retype" and cell.cell_type == "code":
            cells.insert(there, new_code_cell(cells.pop(here).source))
        elif step == "markdown" and is_named and not strip:
            cell.cell_type = "markdown"
        elif step == "forget" and cell.cell_type == "code":
            cell.metadata = {}
        elif step == "scratch":
            cells.insert(there, new_code_cell("print(square(3))"))
    return work.strip() if strip else work
