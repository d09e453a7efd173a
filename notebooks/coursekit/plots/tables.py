"""Results that are read and not drawn."""

from collections.abc import Iterable, Sequence
from html import escape

from IPython.display import display


def table(headings: Sequence[object], rows: Iterable[Iterable[object]]) -> None:
    """Display rows of values, as plain text, under their headings."""
    lines = [[str(cell) for cell in row] for row in [headings, *rows]]
    html = _row("th", lines[0]) + "".join(_row("td", line) for line in lines[1:])
    text = "\n".join(" | ".join(line) for line in lines)
    display({"text/html": f"<table>{html}</table>", "text/plain": text}, raw=True)


def _row(tag: str, cells: list[str]) -> str:
    opening = f'<{tag} style="text-align: left; padding: 0.3em 1em">'
    return "<tr>" + "".join(f"{opening}{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
