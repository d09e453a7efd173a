import pytest

from tests.grader.lms.quiz import new_quiz


@pytest.fixture
def quiz(tmp_path, monkeypatch):
    """A small released course, as the current folder."""
    course = new_quiz(tmp_path / "course")
    monkeypatch.chdir(course.root)
    return course
