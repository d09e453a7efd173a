"""Solution stubs that let a fresh notebook run from top to bottom."""

from nbformat import NotebookNode
from nbgrader import preprocessors

COMMENT = "# YOUR ANSWER HERE"


class ClearSolutions(preprocessors.ClearSolutions):
    """As nbgrader's, but an unindented region leaves a comment where nbgrader's would raise."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        replaced = super()._replace_solution_region(cell, language)
        if replaced and cell.cell_type == "code" and language == "python":
            cell.source = f"\n{cell.source}".replace(
                f"\n{self.code_stub[language]}", f"\n{COMMENT}"
            )[1:]
        return replaced
