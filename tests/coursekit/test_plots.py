import base64

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib.figure import Figure

from coursekit import plots
from coursekit.plots.trace import Trace

XS, YS, WS = [(-2, 2), (-2, -3), (2, -1)], [1, -1, 1], [(0, 0), (-2, 2), (-2, 2), (0, 1)]
WORDS, TAGS = ["her", "$", "5"], ["PRP$", "$", "CD"]
PIXELS = np.arange(128).reshape(2, 64) - 64

PICTURES = {
    "alignment": (WORDS, TAGS, TAGS[::-1]),
    "bars": ({("trans", "PRP$", "$"): 2, "b": -1}, "value", "feature"),
    "blocks": ({"f": np.ones(640)},),
    "boundaries": (XS, YS, {"zero": (0, 0), "last": (0, 1)}),
    "curves": ({"line": {1: 2, 2: 3}}, "x", "y"),
    "entries": ([0, 1, 0, -1, 0], 2),
    "images": (PIXELS, "ab"),
    "margin": (XS, YS, (0.6, 0.8), 0.4, 3.6),
    "regions": (XS, YS, {"flat": lambda point: 0, "tilted": sum}),
    "staircase": (2, 3),
    "step_slider": (XS, YS, WS),
    "steps": (XS, YS, WS),
    "transitions": ({("trans", "<s>", "$"): 1}, TAGS),
    "trellis": (WORDS, TAGS, {"path": TAGS}, {"CD": [1, 2, 3]}),
    "wander": (WS[1:], (0, 1)),
    "weight_images": (PIXELS, "ab"),
}


@pytest.fixture
def drawn(monkeypatch):
    """The figures that were shown. The notebooks' tests render them; here that is skipped."""
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    return figures


@pytest.fixture
def shell():
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"table"}))
def test_every_picture_has_labelled_axes(name, drawn):
    getattr(plots, name)(*PICTURES[name])
    [figure] = drawn
    for ax in figure.axes:
        assert ax.get_xlabel() or figure.get_supxlabel() or ax.get_label() == "<colorbar>"
        assert ax.get_ylabel() or figure.get_supylabel()


def test_the_two_labels_differ_in_shape_as_well_as_colour(drawn):
    plots.boundaries(XS, YS, {"w": (0, 1)})
    positive, negative = drawn[0].axes[0].collections
    assert positive.get_offsets().tolist() == [[-2, 2], [2, -1]]
    assert len(positive.get_paths()[0].vertices) != len(negative.get_paths()[0].vertices)


@pytest.mark.parametrize("w, wrong", [((0, 1), [[2, -1]]), ((3, 3), [[-2, 2]]), ((3, 4), [])])
def test_wrong_points_are_ringed_and_a_zero_score_is_wrong(w, wrong, drawn):
    plots.boundaries(XS, YS, {"w": w})
    assert drawn[0].axes[0].lines[-1].get_xydata().tolist() == wrong


def test_a_step_shows_the_score_before_and_the_weights_after():
    before, after = Trace(XS, YS, WS).before_and_after(3).axes
    assert "score −6, label +1" in before.get_title()
    assert after.get_title() == "Step 3: a mistake, so add (2, −1)\n$w_{4}$ = (0, 1)"


def test_a_trace_of_the_wrong_length_says_how_long_it_should_be():
    with pytest.raises(ValueError, match="3 points need 4 pairs of weights"):
        plots.steps(XS, YS, WS[1:])


def test_the_slider_comes_with_a_still_for_where_widgets_do_not_run(shell):
    with capture_output() as captured:
        plots.step_slider(XS, YS, WS)
    slider, still = captured.outputs
    assert "application/vnd.jupyter.widget-view+json" in slider.data
    assert base64.b64decode(still.data["image/png"]).startswith(b"\x89PNG")


def test_a_table_keeps_text_as_text(shell):
    with capture_output() as captured:
        plots.table(["<s>"], [["<b>"]])
    html = captured.outputs[0].data["text/html"]
    assert "&lt;s&gt;" in html and "&lt;b&gt;" in html
