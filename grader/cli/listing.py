"""How commands print the students or files that need the instructor's attention."""

from collections.abc import Sequence

import typer


def print_list(heading: str, lines: Sequence[str]) -> None:
    """Print a heading with a count and a line for each item; nothing if there are none."""
    if lines:
        typer.secho(f"\n{heading} ({len(lines)}):", bold=True)
        for line in lines:
            typer.echo("  " + "".join(c if c.isprintable() else " " for c in line))
