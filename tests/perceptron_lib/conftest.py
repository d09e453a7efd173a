import pytest


@pytest.fixture
def lecture():
    return [(-2, 2), (-2, -3), (2, -1), (1, -4), (2, 2), (2, 2)], [1, -1, 1, -1, 1, 1]
