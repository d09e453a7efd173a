"""An nbgrader course directory: its configuration, its folders and its assignments."""

import os
import sysconfig
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from grader.errors import UserError

CONFIG_FILE = "nbgrader_config.py"

# nbgrader runs `alembic` by name to create a gradebook, and our environment may not be activated.
os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])


class Course:
    """The course in `root`, as its `nbgrader_config.py` describes it."""

    def __init__(self, root: Path = Path()) -> None:
        root = root.resolve()
        config_file = root / CONFIG_FILE
        if not config_file.is_file() and not (root / "source").is_dir():
            raise UserError(
                f"{root} is not a course (it has no {CONFIG_FILE}): "
                "change to your course's folder, or create one with `perceptron-kit init DIR`."
            )
        loader = PyFileConfigLoader(str(config_file))
        try:
            self.config = loader.load_config() if config_file.is_file() else loader.config
        except Exception as error:
            raise UserError(f"{config_file} does not run ({error!r}): correct it.") from error
        self.config.CourseDirectory.root = str(root / self.config.CourseDirectory.get("root", ""))
        self.coursedir = CourseDirectory(config=self.config)
        self.root = Path(self.coursedir.root)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where `step` (source, release, submitted, autograded or feedback) keeps this work."""
        directory = getattr(self.coursedir, f"{step}_directory")
        return Path(self.coursedir.format_path(directory, student, assignment))

    def assignment(self, name: str | None = None) -> str:
        """`name` if the course has that assignment; without a name, its only one."""
        source = self.root / self.coursedir.source_directory
        names = sorted({notebook.parent.name for notebook in source.glob("[!.]*/*.ipynb")})
        if not names:
            raise UserError(f"{source} has no assignment: put its notebooks in a folder there.")
        if name is None and len(names) == 1:
            return names[0]
        if name is None or name not in names:
            problem = f"has no assignment {name!r}" if name else "has several assignments"
            raise UserError(f"{source} {problem}: name one of {', '.join(names)}.")
        return name

    def gradebook(self) -> Gradebook:
        """Open the gradebook; use it in a `with` statement."""
        return Gradebook(self.coursedir.db_url, self.coursedir.course_id)
