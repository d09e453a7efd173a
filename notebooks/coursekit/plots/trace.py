"""A run of the binary perceptron, step by step, drawn from the list of its weight vectors."""

from functools import cache

import numpy as np
from IPython.display import DisplayHandle, Image, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from coursekit.plots import plane
from coursekit.plots.canvas import GREEN, GREY, INK, number, panels, picture, show, vector

ARROWS = {"weights": INK, "old weights": GREY, "update": GREEN}


class Trace:
    """T labelled points, and the T + 1 weight vectors before, between and after them."""

    def __init__(self, xs: ArrayLike, ys: ArrayLike, ws: ArrayLike) -> None:
        self.xs, self.ys, self.ws = np.asarray(xs, float), np.asarray(ys), np.asarray(ws, float)
        if self.ws.shape != (len(self.xs) + 1, 2):
            raise ValueError(f"{len(self.xs)} points need {len(self.xs) + 1} pairs of weights")
        self.reach = plane.reach_of(self.xs, self.ws)

    def draw(self, ax: Axes, t: int, w: np.ndarray) -> None:
        """The points seen up to step t, the latest one ringed, under the weights w."""
        plane.draw_plane(ax, self.reach)
        plane.draw_weights(ax, w, self.reach)
        plane.draw_points(ax, self.xs[t:], self.ys[t:], alpha=0.15)
        plane.draw_points(ax, self.xs[:t], self.ys[:t])
        plane.draw_rings(ax, self.xs[t - 1 : t])

    def draw_before(self, ax: Axes, t: int) -> None:
        """Step t as the point arrives."""
        x, w = self.xs[t - 1], self.ws[t - 1]
        self.draw(ax, t, w)
        title = f"$w_{{{t}}}$ = {vector(w)} meets $x_{{{t}}}$ = {vector(x)}\nscore {number(w @ x)}"
        ax.set_title(f"{title}, label {'+1' if self.ys[t - 1] > 0 else '−1'}", fontsize=11)

    def draw_after(self, ax: Axes, t: int) -> None:
        """Step t once it is done: the old weights in grey, the change in green."""
        old, new = self.ws[t - 1], self.ws[t]
        self.draw(ax, t, new)
        moved = not np.array_equal(old, new)
        if moved and old.any():
            plane.draw_arrow(ax, (0, 0), old, GREY)
            plane.draw_arrow(ax, old, new, GREEN)
        verdict = f"a mistake, so add {vector(new - old)}" if moved else "no change"
        ax.set_title(f"Step {t}: {verdict}\n$w_{{{t + 1}}}$ = {vector(new)}", fontsize=11)

    def before_and_after(self, t: int) -> Figure:
        """Both halves of step t, side by side."""
        figure, (left, right) = panels(8.6, 5, columns=2)
        self.draw_before(left, t)
        self.draw_after(right, t)
        plane.add_key(figure, "this step's point", ARROWS)
        return figure


def steps(xs: ArrayLike, ys: ArrayLike, ws: ArrayLike) -> None:
    """One panel for each step, showing the weights that it leaves behind."""
    trace = Trace(xs, ys, ws)
    count = len(trace.xs)
    rows = -(-count // 3)
    figure, axes = panels(10, 3.7 * rows + 0.4, rows, 3)
    for t, ax in enumerate(axes, 1):
        if t <= count:
            trace.draw_after(ax, t)
        else:
            ax.remove()
    plane.add_key(figure, "this step's point", ARROWS)
    show(figure, f"The boundary after each of {count} steps, ending at {vector(trace.ws[-1])}")


def step_slider(xs: ArrayLike, ys: ArrayLike, ws: ArrayLike, start: int = 1) -> None:
    """A slider over the steps, above a picture of the chosen one.

    The picture is an ordinary output that the slider replaces, so it shows even where widgets
    do not run: in an exported page, or in a saved notebook with no kernel.
    """
    from ipywidgets import IntSlider

    trace, handle = Trace(xs, ys, ws), DisplayHandle()

    @cache
    def frame(t: int) -> Image:
        return picture(trace.before_and_after(t), f"Step {t} of the perceptron, before and after")

    first = frame(start)
    slider = IntSlider(start, min=1, max=len(trace.xs), description="step t")
    slider.continuous_update = False
    slider.observe(lambda change: handle.update(frame(change.new)), "value")
    display(slider)
    handle.display(first)
