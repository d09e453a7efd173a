"""`perceptron-kit COMMAND`. Each command is the function of its name in the module of its name.

The command modules import what they need inside the function, so that `--help` is quick.
"""

import atexit
import gc
import sys
from importlib import import_module

import typer

from grader.errors import UserError

COMMANDS = "demo lab verify init release due collect grade feedback export gradescope".split()

app = typer.Typer(
    help="Perceptron coursework in Jupyter notebooks, with an autograder.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for name in COMMANDS:
    app.command()(getattr(import_module(f"grader.cli.{name}"), name))


def main() -> None:
    """Run the command line, reporting bad input in one line."""
    # A third of the time that importing nbgrader and exiting take is the collector walking modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (UserError, OSError) as error:
        file = getattr(error, "filename", None)
        cause = f"{file}: {error.args[-1]}: check the path." if file else error
        sys.exit(f"Error: {cause}")
