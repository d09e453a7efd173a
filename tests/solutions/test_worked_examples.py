"""Values that the notebooks state, so as not to give away the code that computes them."""

from itertools import product
from unittest.mock import Mock

import pytest

from perceptron_lib import brute_force, perceptron_trace, sequence_score


@pytest.fixture
def run_cell(sources):
    """The names that a cell binds, and under `plots` a record of what it draws."""

    def run(notebook, cell_id):
        [cell] = [cell for cell in sources[notebook].cells if cell.id == cell_id]
        names = {"plots": Mock()}
        exec("import numpy as np\n" + cell.source, names)
        return names

    return run


def test_the_six_steps_and_the_journey_are_the_perceptrons(run_cell):
    six = run_cell("01_perceptron_2d.ipynb", "six_steps")
    trace = perceptron_trace(six["six_xs"].tolist() * 4, six["six_ys"].tolist() * 4)
    assert six["six_ws"] == trace[:7]
    assert run_cell("04_averaging.ipynb", "wandering")["journey"] == trace[1:]


def test_each_node_of_the_trellis_holds_the_best_score_of_a_path_into_it(run_cell):
    cell = run_cell("03_structured.ipynb", "boat_trellis")
    words, tagset = cell["boat"], cell["boat_tagset"]
    unfinished = {key: w for key, w in cell["boat_weights"].items() if "</s>" not in key}
    for i, tag in product(range(len(words)), tagset):
        paths = [(*start, tag) for start in product(tagset, repeat=i)]
        best = max(sequence_score(words[: i + 1], path, unfinished) for path in paths)
        assert cell["boat_values"][tag][i] == best


def test_the_paths_on_the_trellis_score_what_their_labels_say(run_cell):
    cell = run_cell("03_structured.ipynb", "boat_trellis")
    words, theta = cell["boat"], cell["boat_weights"]
    paths = cell["plots"].trellis.call_args.kwargs["paths"]
    assert paths["the best path, 25"] == brute_force(words, cell["boat_tagset"], theta)
    for label, path in paths.items():
        assert label.endswith(f", {sequence_score(words, path, theta)}")
