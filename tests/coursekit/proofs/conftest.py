import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

AS_TYPED = tomllib.loads(Path(__file__).with_name("as_typed.toml").read_text("utf-8"))


def pytest_generate_tests(metafunc):
    for question, proofs in AS_TYPED.items():
        if f"typed_{question}" in metafunc.fixturenames:
            metafunc.parametrize(f"typed_{question}", proofs.values(), ids=proofs.keys())


@pytest.fixture(scope="session")
def model():
    return files("grader").joinpath("model_proof.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def right_proofs(model):
    return [model, *AS_TYPED["induction"].values(), *AS_TYPED["small_cases"].values()]
