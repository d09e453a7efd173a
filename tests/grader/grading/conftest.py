import pytest

from tests.grader.grading import small_course


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The small course, not to be changed."""
    root = tmp_path_factory.mktemp("small") / "course"
    return small_course.create(root, settings="c.Execute.timeout = 1")


@pytest.fixture
def small(released, tmp_path):
    """A private copy of the small course."""
    return small_course.copy(released, tmp_path / "course")
