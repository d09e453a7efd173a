import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pristine_course(tmp_path_factory):
    from grader.release import create_course

    return create_course(tmp_path_factory.mktemp("pristine") / "course")


@pytest.fixture
def course(pristine_course, tmp_path):
    """A private copy of a course as `init` leaves it."""
    from grader.course import Course

    return Course(shutil.copytree(pristine_course.root, tmp_path / "course"))


@pytest.fixture
def kit(tmp_path):
    """Run the real command line."""

    def run(*arguments, cwd=tmp_path):
        command = [sys.executable, "-c", "from grader.cli import main; main()", *arguments]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True)

    return run
