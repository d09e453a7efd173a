"""Tagged sentences: two taggings compared, paths through a trellis, and transition weights."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from coursekit.plots.canvas import BLUE, GREY, INK, ORANGE, SIGNED, number, panels, show

Tags = Sequence[str]
START, END = "<s>", "</s>"


def alignment(words: Sequence[str], gold: Tags, predicted: Tags = ()) -> None:
    """Gold tags above the words and any predicted ones below, with differing links picked out."""
    combs = [(1, gold, BLUE, "-"), (-1, predicted, ORANGE, "--")][: 2 if predicted else 1]
    figure, [ax] = panels(min(11, 2.8 + 0.95 * len(words)), 0.9 + 0.85 * len(combs))
    wrong = [False, *(a != b for a, b in zip(gold, predicted or gold, strict=True)), False]
    for row, tags, colour, dashes in combs:
        differs: dict[str, Any] = {"color": colour, "lw": 2.6, "ls": dashes}
        same = {"color": GREY, "lw": 0.8}
        for i in range(1, len(words) + 2):
            ax.plot([i - 1, i], [row, row], **(differs if wrong[i - 1] or wrong[i] else same))
            if i <= len(words):
                ax.plot([i, i], [row, 0], **(differs if wrong[i] else same))
        for i, tag in enumerate([START, *tags, END]):
            _box(ax, i, row, tag, colour if wrong[i] else GREY)
    for i, word in enumerate(words, 1):
        _box(ax, i, 0, word, "white")
    ax.set_yticks([1, 0, -1], ["gold", "words", "predicted"])
    ax.set(xticks=range(1, len(words) + 1), xlabel="position", ylabel="sequence")
    ax.set_ylim(-1.4 if predicted else -0.4, 1.4)
    ax.spines[:].set_visible(False)
    taggings = " and as ".join(" ".join(tags) for _, tags, _, _ in combs)
    show(figure, f"'{' '.join(words)}' tagged as {taggings}")


def trellis(
    words: Sequence[str],
    tagset: Tags,
    paths: Mapping[str, Tags],
    values: Mapping[str, Sequence[float]] | None = None,
) -> None:
    """A node for each word and tag, up to two named paths, and each tag's row of `values`."""
    figure, [ax] = panels(min(11, 2.5 + 1.3 * len(words)), 1.4 + 0.6 * len(tagset))
    middle, last = (len(tagset) - 1) / 2, len(words) + 1
    nodes = [[(i, row) for row in range(len(tagset))] for i in range(1, last)]
    layers: list[Sequence[tuple[float, float]]] = [[(0, middle)], *nodes, [(last, middle)]]
    edges = [edge for a, b in zip(layers, layers[1:], strict=False) for edge in product(a, b)]
    ax.add_collection(LineCollection(edges, colors="#D5D5D5", linewidths=0.6, zorder=0))
    looks = [(BLUE, "-", 5), (ORANGE, "--", 2.5)]
    for (name, tags), (colour, dashes, width) in zip(paths.items(), looks, strict=False):
        rows = [middle, *map(list(tagset).index, tags), middle]
        ax.plot(range(last + 1), rows, dashes, color=colour, lw=width, label=name, zorder=1)
    ax.plot(*np.concatenate(layers).T, "o", ms=23 if values else 11, mfc="white", mec=INK)
    for tag, row in (values or {}).items():
        for i, value in enumerate(row, 1):
            ax.text(i, list(tagset).index(tag), number(value), ha="center", va="center")
    ax.set_xticks(range(last + 1), [START, *words, END], fontsize=11, parse_math=False)
    ax.set_yticks(range(len(tagset)), tagset, fontsize=11, parse_math=False)
    ax.set(xlabel="word", ylabel="tag", ylim=(len(tagset) - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False, handlelength=3)
    show(figure, f"The trellis of '{' '.join(words)}', with these paths: {', '.join(paths)}")


def transitions(theta: Mapping[tuple, float], tagset: Tags) -> None:
    """The weight of each tag following each other, as a grid."""
    before, after = [START, *tagset], [*tagset, END]
    grid = np.array([[theta.get(("trans", a, b), 0) for b in after] for a in before], float)
    figure, [ax] = panels(7, 5.8)
    limit = np.abs(grid).max() or 1
    image = ax.imshow(grid, cmap=SIGNED, vmin=-1.3 * limit, vmax=1.3 * limit)
    for (row, column), weight in np.ndenumerate(grid):
        ax.text(column, row, number(weight), ha="center", va="center", fontsize=9)
    ax.set_xticks(range(len(after)), after, parse_math=False)
    ax.set_yticks(range(len(before)), before, parse_math=False)
    ax.set(xlabel="tag", ylabel="previous tag")
    figure.colorbar(image, label="weight", shrink=0.8)
    show(figure, "The weight of each transition from one tag to the next")


def _box(ax: Axes, x: float, y: float, text: str, edge: str) -> None:
    frame = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": edge, "lw": 1.4}
    ax.text(x, y, text, ha="center", va="center", bbox=frame, fontsize=11, parse_math=False)
