"""Vectors of 64 numbers, shown as the 8 by 8 images that they are."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from coursekit.plots.canvas import GREY, SIGNED, panels, show

SIDE, MOST_COLUMNS = 8, 10


def images(vectors: ArrayLike, titles: Iterable[object]) -> None:
    """Handwritten digits, dark ink on white."""
    figure = _gallery(np.asarray(vectors, float), titles, MOST_COLUMNS, cmap="gray_r")
    show(figure, "Handwritten digits of 8 by 8 pixels")


def weight_images(vectors: ArrayLike, titles: Iterable[object]) -> None:
    """Weight vectors: blue where ink raises the score, orange with a dash where it lowers it."""
    weights = np.asarray(vectors, float)
    limit = np.abs(weights).max() or 1
    figure = _gallery(weights, titles, 5, cmap=SIGNED, vmin=-limit, vmax=limit)
    for ax, image in zip(figure.axes, weights.reshape(-1, SIDE, SIDE), strict=True):
        for sign, marker in (1, "+"), (-1, "_"):
            rows, columns = np.nonzero(sign * image > limit / 4)
            ax.scatter(columns, rows, s=18, marker=marker, color="black", linewidths=0.7)
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label="weight", shrink=0.9)
    show(figure, "Weight vectors as images, with the largest weights marked + and −")


def blocks(vectors: Mapping[str, ArrayLike]) -> None:
    """Long vectors made of one image for each class, one vector to a row."""
    rows = np.array(list(vectors.values()), float).reshape(len(vectors), -1, SIDE, SIDE)
    count, classes, limit = len(rows), rows.shape[1], np.abs(rows).max() or 1
    figure, [ax] = panels(10, 0.7 + 0.8 * count)
    mosaic = rows.transpose(0, 2, 1, 3).reshape(count * SIDE, classes * SIDE)
    extent = (-0.5, classes - 0.5, count - 0.5, -0.5)
    image = ax.imshow(mosaic, cmap=SIGNED, vmin=-limit, vmax=limit, extent=extent)
    ax.vlines(np.arange(classes - 1) + 0.5, -0.5, count - 0.5, color=GREY, lw=0.6)
    ax.hlines(np.arange(count - 1) + 0.5, -0.5, classes - 0.5, color=GREY, lw=0.6)
    ax.set(xticks=range(classes), xlabel="block of 64 entries, by class", ylabel="vector")
    ax.set_yticks(range(count), vectors)
    figure.colorbar(image, label="value", shrink=0.8, pad=0.02)
    show(figure, f"Joint feature vectors, block by block: {', '.join(vectors)}")


def _gallery(vectors: np.ndarray, titles: Iterable[object], across: int, **colours: Any) -> Figure:
    columns = max(1, min(across, len(vectors)))
    rows, size = max(1, -(-len(vectors) // columns)), min(1.7, 9.5 / columns)
    figure, axes = panels(size * columns + 1, (size + 0.3) * rows + 0.4, rows, columns)
    for ax, pixels, title in zip(axes, vectors, titles, strict=False):
        ax.imshow(pixels.reshape(SIDE, SIDE), **colours)
        ax.set(xticks=[], yticks=[])
        ax.set_title(str(title), fontsize=10)
    for ax in axes[len(vectors) :]:
        ax.remove()
    figure.supxlabel("pixel column", fontsize=10)
    figure.supylabel("pixel row", fontsize=10)
    return figure
