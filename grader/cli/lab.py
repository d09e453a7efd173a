"""`perceptron-kit lab`."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer


def lab(
    directory: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("perceptron-notebooks"),
    start: Annotated[bool, typer.Option(help="Start JupyterLab after copying.")] = True,
    allow_root: Annotated[
        bool, typer.Option("--allow-root", help="Let JupyterLab run as root, as in a container.")
    ] = False,
) -> None:
    """Copy the student notebooks to DIR, never over existing work, and open JupyterLab."""
    from grader.bundle import student_folder
    from grader.errors import UserError

    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file: name a folder for the notebooks.")
    with student_folder() as folder:
        files = [file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file()]
        missing = [file for file in files if not (directory / file).exists()]
        for file in missing:
            (directory / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, directory / file)
    print(f"{directory}: copied {len(missing)} files, kept {len(files) - len(missing)} of yours.")
    if start:
        command = [sys.executable, "-m", "jupyterlab", "01_perceptron_2d.ipynb"]
        raise typer.Exit(subprocess.call(command + ["--allow-root"] * allow_root, cwd=directory))
