import nbformat
import pytest

from grader.bundle import SOLUTIONS


@pytest.fixture(params=sorted(path.name for path in SOLUTIONS.glob("*.ipynb")))
def name(request):
    return request.param


@pytest.fixture(scope="session")
def sources():
    """The source notebooks, by file name."""
    return {path.name: nbformat.read(path, 4) for path in sorted(SOLUTIONS.glob("*.ipynb"))}
