"""Pictures made of squares: the entries of a sparse vector, and the updates in an average."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.patches import Patch, Rectangle
from numpy.typing import ArrayLike

from coursekit.plots.canvas import BLUE, ORANGE, PALE_ORANGE, panels, show


def entries(vector: ArrayLike, across: int) -> None:
    """A square for each entry, so many to a row, with the non-zeros marked by their sign."""
    values = np.asarray(vector, float)
    figure, [ax] = panels(9, 1.3 + 8 * len(values) / across**2)
    kinds = [(0, "#E4E4E4", "s", "zero"), (1, BLUE, "^", "positive"), (-1, ORANGE, "v", "negative")]
    for sign, colour, marker, name in kinds:
        rows, columns = np.divmod(np.flatnonzero(np.sign(values) == sign), across)
        ax.scatter(columns, rows * across, s=125, c=colour, marker=marker, lw=0, label=name)
    ax.set(xlabel="position in the row", ylabel="first index of the row", xlim=(-1, across))
    ax.set_ylim(len(values), -across)
    ax.spines[:].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    show(figure, f"A vector of {len(values)} entries, {np.count_nonzero(values)} of them not zero")


def staircase(*sizes: int) -> None:
    """For each t, a square that shows which of t updates are in each of t weight vectors."""
    figure, axes = panels(4 * len(sizes), 4.4, columns=len(sizes))
    inside: dict[str, Any] = {"facecolor": BLUE, "edgecolor": "white"}
    outside: dict[str, Any] = {"facecolor": PALE_ORANGE, "edgecolor": "white", "hatch": "//"}
    for ax, t in zip(axes, sizes, strict=True):
        steps = range(1, t + 1)
        for k, j in product(steps, steps):
            look = inside if j <= k else outside
            ax.add_patch(Rectangle((j - 0.5, k - 0.5), 1, 1, lw=2, **look))
            ink = "white" if j <= k else "black"
            ax.text(j, k, f"$g_{{{j}}}$", ha="center", va="center", color=ink, fontsize=12)
        ax.set(xlim=(0.5, t + 0.5), ylim=(t + 0.5, 0.5), aspect="equal", title=f"t = {t}")
        ax.set(xticks=steps, xlabel="update", ylabel="weights")
        ax.set_yticks(steps, [rf"$\theta_{{{k}}}$" for k in steps], fontsize=12)
        ax.spines[:].set_visible(False)
    key = [Patch(label="in these weights", **inside), Patch(label="not yet made", **outside)]
    figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    show(figure, "The updates in each weight vector fill the lower triangle of a square")
