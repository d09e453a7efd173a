"""The course as the kit carries it. `python -m grader.bundle` regenerates `notebooks/`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import coursekit
from grader.course import CONFIG_FILE, Course
from grader.generate import generate

ASSIGNMENT = "perceptron"

PACKAGE = Path(__file__).parent
# A wheel carries these two folders inside the package; a checkout has them beside it.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
SOLUTIONS, NOTEBOOKS = HOME / "solutions", HOME / "notebooks"
COURSEKIT = Path(coursekit.__file__).parent


def lay_out(directory: Path) -> Course:
    """Write the configuration and the assignment's source into `directory`."""
    source = directory / "source" / ASSIGNMENT
    shutil.copytree(COURSEKIT, source / "coursekit", ignore=shutil.ignore_patterns("__pycache__"))
    for file in [
        *SOLUTIONS.glob("*.ipynb"),
        NOTEBOOKS / "README.md",
        NOTEBOOKS / "requirements.txt",
    ]:
        shutil.copyfile(file, source / file.name)
    shutil.copyfile(PACKAGE / "templates" / CONFIG_FILE, directory / CONFIG_FILE)
    return Course(directory)


@contextmanager
def student_folder() -> Iterator[Path]:
    """A temporary folder with exactly what a student gets."""
    with TemporaryDirectory() as directory:
        yield generate(lay_out(Path(directory)), ASSIGNMENT, draft=Path(directory, "draft"))


if __name__ == "__main__":
    with student_folder() as folder:
        for notebook in folder.glob("*.ipynb"):
            shutil.copyfile(notebook, NOTEBOOKS / notebook.name)
