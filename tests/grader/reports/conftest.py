from tests.grader.lms.conftest import quiz  # noqa: F401
