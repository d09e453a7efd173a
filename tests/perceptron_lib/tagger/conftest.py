import pytest

from coursekit.corpus import load_corpus
from perceptron_lib import Tagger


@pytest.fixture(scope="session")
def train():
    """The bundled training set, as (sentences, tags)."""
    return tuple(zip(*load_corpus()[0], strict=True))


@pytest.fixture(scope="session")
def held_out():
    return tuple(zip(*load_corpus()[1], strict=True))


@pytest.fixture(scope="session")
def tagger(train):
    return Tagger().fit(*train)
