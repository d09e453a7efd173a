"""Line charts and bar charts."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from coursekit.plots.canvas import BLUE, GREEN, INK, ORANGE, PINK, panels, show

Series = Mapping[str, Mapping[float, float]]
LOOKS = [(BLUE, "o", "-"), (ORANGE, "s", "--"), (GREEN, "^", "-."), (PINK, "D", ":")]
MOST_MARKERS = 30


def curves(
    lines: Series, xlabel: str, ylabel: str, log: bool = False, dots: Series | None = None
) -> None:
    """Named series, each a mapping from x to y: `lines` are joined up and `dots` are not."""
    figure, [ax] = panels(7, 4)
    looks = cycle(LOOKS)
    for name, series in (dots or {}).items():
        colour, marker, _ = next(looks)
        ax.plot(*_columns(series), marker, color=colour, ms=4.5, alpha=0.8, label=name)
    for name, series in lines.items():
        colour, marker, dashes = next(looks)
        marker = marker if len(series) <= MOST_MARKERS and not dots else ""
        ax.plot(*_columns(series), marker + dashes, color=colour, ms=4.5, label=name)
    if log:
        ax.set(xscale="log", yscale="log")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    ax.legend(frameon=False)
    show(figure, f"{ylabel} against {xlabel}: {', '.join([*(dots or {}), *lines])}")


def bars(values: Mapping[Any, float], xlabel: str, ylabel: str) -> None:
    """A horizontal bar for each key: blue to the right of zero, hatched orange to the left."""
    heights = np.array(list(values.values()), float)
    figure, [ax] = panels(7, 1 + 0.3 * len(heights))
    for chosen, colour, hatch in (heights >= 0, BLUE, ""), (heights < 0, ORANGE, "//"):
        rows = np.flatnonzero(chosen)
        ax.barh(rows, heights[rows], 0.7, color=colour, hatch=hatch, edgecolor="white")
    ax.set_yticks(range(len(heights)), map(str, values), parse_math=False)
    ax.xaxis.set_major_locator(MaxNLocator(integer=bool(np.all(heights % 1 == 0))))
    ax.axvline(0, color=INK, lw=0.8)
    ax.invert_yaxis()
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    show(figure, f"Bar chart of {xlabel} by {ylabel}")


def _columns(series: Mapping[float, float]) -> np.ndarray:
    return np.array(sorted(series.items()), float).reshape(-1, 2).T
