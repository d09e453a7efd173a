"""Keeps hidden tests out of the pages that `nbgrader generate_feedback` writes."""

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor
from nbgrader.utils import is_locked, is_task

from grader.result import KEY


class HideTests(NbGraderPreprocessor):
    """Removes hidden tests and marking schemes, and every output that could quote them."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, index: int
    ) -> tuple[NotebookNode, dict]:
        """Only the instructor's cells are read for markers: a student's may hold anything."""
        if is_locked(cell) or is_task(cell):
            whole = cell.source
            for remover in (ClearHiddenTests, ClearMarkScheme):
                remover(parent=self, enforce_metadata=False).preprocess_cell(cell, resources, index)
            if cell.cell_type == "code" and cell.source != whole:
                cell.outputs = [safe for output in cell.outputs for safe in _safe(output)]
        return cell, resources


def _safe(output: NotebookNode) -> list[NotebookNode]:
    """A check's own feedback stays, and of an error its name."""
    if output.output_type == "error":
        return [new_output("error", ename=output.ename, evalue="", traceback=[output.ename])]
    return [output] if KEY in output.get("metadata", {}) else []
