"""Labelled points in the plane, and the weight vectors that try to separate them."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from coursekit.plots.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE_BLUE,
    PALE_ORANGE,
    number,
    panels,
    show,
    vector,
)

LOOKS = {+1: (BLUE, "o"), -1: (ORANGE, "s")}
DASHES = {INK: "-", GREY: ":", GREEN: "--"}


def boundaries(xs: ArrayLike, ys: ArrayLike, weights: Mapping[str, ArrayLike]) -> None:
    """One panel for each named weight vector, with the points that it gets wrong ringed."""
    points, size = np.asarray(xs, float), min(4.6, 11 / len(weights))
    figure, axes = panels(max(5.6, size * len(weights)), size + 0.6, columns=len(weights))
    reach = reach_of(points, list(weights.values()))
    for ax, (name, w) in zip(axes, weights.items(), strict=True):
        draw_plane(ax, reach)
        draw_weights(ax, w, reach)
        draw_points(ax, points, ys)
        draw_rings(ax, points[np.asarray(ys) * (points @ np.asarray(w, float)) <= 0])
        ax.set_title(f"{name}: {vector(w)}", fontsize=11)
    add_key(figure, "wrong", {"weights": INK})
    show(figure, f"Labelled points and the boundary of each of: {', '.join(weights)}")


def margin(xs: ArrayLike, ys: ArrayLike, direction: ArrayLike, gamma: float, radius: float) -> None:
    """The empty corridor of half-width `gamma` along a boundary, and the circle of this radius."""
    figure, [ax] = panels(5.6, 5.4)
    reach, u = 1.2 * radius, np.asarray(direction, float)
    draw_plane(ax, reach)
    along = 2 * reach * np.array([-u[1], u[0]])
    corners = np.array([along, -along, -along, along]) + gamma * np.array([u, u, -u, -u])
    ax.fill(*corners.T, color=GREEN, alpha=0.25, label=f"within γ = {number(gamma)} of the line")
    ax.axline((0, 0), tuple(along), color=INK, lw=1)
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = radius * np.cos(angles), radius * np.sin(angles)
    ax.plot(*circle, "--", color=GREY, label=f"radius R = {number(radius)}")
    draw_arrow(ax, (0, 0), u, INK)
    ax.annotate("$u$", tuple(u), xytext=(3, 3), textcoords="offset points")
    draw_points(ax, xs, ys)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    show(figure, "The points lie inside a circle and outside a narrow corridor along the boundary")


def regions(xs: ArrayLike, ys: ArrayLike, scores: Mapping[str, Callable[[Any], Any]]) -> None:
    """One panel for each named scoring function of a point, shaded by the sign of its score."""
    figure, axes = panels(max(5, 4 * len(scores)), 4.3, columns=len(scores))
    reach = 1.6 * np.abs(xs).max()
    ticks = np.linspace(-reach, reach, 60)
    for ax, (name, score) in zip(axes, scores.items(), strict=True):
        draw_plane(ax, reach)
        grid = np.array([[float(score((a, b))) for a in ticks] for b in ticks])
        if grid.min() < 0 < grid.max():
            levels = [grid.min(), 0, grid.max()]
            ax.contourf(ticks, ticks, grid, levels, colors=[PALE_ORANGE, PALE_BLUE])
            ax.contour(ticks, ticks, grid, [0], colors=INK, linewidths=1)
        draw_points(ax, xs, ys)
        ax.set_title(name, fontsize=11)
    figure.legend(
        *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    show(figure, f"Labelled points and the regions given to each label by: {', '.join(scores)}")


def wander(history: ArrayLike, average: ArrayLike) -> None:
    """The path of the weights from zero, with how long each value lasted, and their average."""
    visited = np.asarray(history, float)
    figure, [ax] = panels(6.4, 5)
    path = np.vstack([(0, 0), visited])
    hop = {"arrowstyle": "-|>", "color": GREY, "lw": 1.5, "shrinkA": 4, "shrinkB": 12}
    for start, end in pairwise(path):
        ax.annotate("", tuple(end), tuple(start), arrowprops=hop, zorder=2)
    stays = Counter(map(tuple, visited))
    for (a, b), count in stays.items():
        ax.scatter(a, b, s=150 + 70 * count, color=BLUE, zorder=3)
        ax.text(a, b, str(count), color="white", ha="center", va="center", weight="bold")
    ax.scatter([], [], s=90, color=BLUE, label="weights (number of steps spent there)")
    ax.scatter(0, 0, color=INK, marker="x", label="start")
    mean = np.asarray(average, float)
    ax.plot(*mean, "*", ms=17, color=ORANGE, zorder=4, label=f"average {vector(mean)}")
    ax.set(xlabel="first weight", ylabel="second weight", aspect="equal")
    ax.margins(0.12)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    show(figure, f"The weights jump about, and their average is {vector(mean)}")


def reach_of(*vectors: Any) -> float:
    """Half the side of a square about the origin that holds all these rows of vectors."""
    return 1.2 * max(np.abs(np.asarray(rows, float)).max() for rows in vectors)


def draw_plane(ax: Axes, reach: float) -> None:
    """Square, labelled axes about the origin."""
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.set(xlabel="first coordinate", ylabel="second coordinate")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True))
    ax.axhline(0, color=GREY, lw=0.4)
    ax.axvline(0, color=GREY, lw=0.4)


def draw_points(ax: Axes, xs: ArrayLike, ys: ArrayLike, alpha: float = 1) -> None:
    """Positive points as blue discs, negative ones as orange squares."""
    for label, (colour, marker) in LOOKS.items():
        a, b = np.asarray(xs, float).reshape(-1, 2)[np.asarray(ys) == label].T
        name = f"label {label:+d}".replace("-", "−")
        ax.scatter(a, b, s=55, c=colour, marker=marker, alpha=alpha, zorder=4, label=name)


def draw_rings(ax: Axes, points: np.ndarray) -> None:
    """A ring around each point."""
    ax.plot(*points.T, "o", ms=16, mfc="none", mec=INK, mew=1.3, zorder=5)


def draw_weights(ax: Axes, weights: ArrayLike, reach: float) -> None:
    """The weight vector, its boundary, and a tint on each side. Zero has none of these."""
    w = np.asarray(weights, float)
    if w.any():
        out = 3 * reach * w / np.linalg.norm(w)
        along = np.array([-out[1], out[0]])
        for side, tint in (out, PALE_BLUE), (-out, PALE_ORANGE):
            corners = np.array([along, along + side, side - along, -along])
            ax.fill(*corners.T, color=tint, zorder=0)
        ax.axline((0, 0), tuple(along), color=INK, lw=1)
        draw_arrow(ax, (0, 0), w, INK)


def draw_arrow(ax: Axes, start: Any, end: Any, colour: str) -> None:
    """An arrow, unless it would have no length."""
    if not np.array_equal(start, end):
        ax.plot(*np.transpose([start, end]), DASHES[colour], color=colour, lw=2, zorder=6)
        neck = np.add(0.01 * np.asarray(start), 0.99 * np.asarray(end))
        head = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(end), tuple(neck), arrowprops=head, zorder=6)


def add_key(figure: Figure, ring: str, arrows: Mapping[str, str]) -> None:
    """The legend for points, rings and the arrows of these colours, under the figure."""
    marks = {
        "label +1": Line2D([], [], ls="", color=BLUE, marker="o"),
        "label −1": Line2D([], [], ls="", color=ORANGE, marker="s"),
        ring: Line2D([], [], ls="", color=INK, marker="o", ms=13, mfc="none"),
    }
    for name, colour in arrows.items():
        marks[name] = Line2D([], [], color=colour, lw=2, ls=DASHES[colour])
    spacing = {"ncols": len(marks), "columnspacing": 1.2, "handletextpad": 0.4}
    figure.legend(marks.values(), marks, loc="outside lower center", frameon=False, **spacing)
