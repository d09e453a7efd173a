"""The palette, and the way from a figure to a notebook's output.

Figures are made without pyplot, so they neither depend on a student's own plots nor disturb them.
"""

import io
from typing import Any

from IPython.display import Image, display
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
INK, GREY, PALE_BLUE, PALE_ORANGE = "#222222", "#8A8A8A", "#E1EFF8", "#FCEBDD"
SIGNED = LinearSegmentedColormap.from_list("signed", [ORANGE, "white", BLUE])

PIXELS_PER_INCH = 80


def panels(
    width: float, height: float, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure of this size in inches, and its axes in reading order."""
    layout = ConstrainedLayoutEngine(h_pad=0.09, w_pad=0.09, compress=True)
    figure = Figure(figsize=(width, height), layout=layout, facecolor="white")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for ax in axes:
        ax.spines[:].set_color(GREY)
        ax.tick_params(color=GREY, labelsize=9)
    return figure, axes


def picture(figure: Figure, description: str) -> Image:
    """The figure as an image, sharp on a fine screen, with a description for screen readers."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=2 * PIXELS_PER_INCH)
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    return Image(png.getvalue(), width=width, alt=description)


def show(figure: Figure, description: str) -> None:
    """Display the figure."""
    display(picture(figure, description))


def number(value: Any) -> str:
    """A number to three figures, with a true minus sign."""
    return f"{float(value) + 0.0:.3g}".replace("-", "−")


def vector(values: Any) -> str:
    """A vector as it is written in the text: (−2, 2)."""
    return f"({', '.join(map(number, values))})"
