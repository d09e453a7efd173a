"""The notebooks' pictures. Each function draws the values that it is given, and learns nothing."""

from coursekit.plots.charts import bars, curves
from coursekit.plots.digits import blocks, images, weight_images
from coursekit.plots.grids import entries, staircase
from coursekit.plots.plane import boundaries, margin, regions, wander
from coursekit.plots.tables import table
from coursekit.plots.tagging import alignment, transitions, trellis
from coursekit.plots.trace import step_slider, steps

__all__ = [
    "alignment",
    "bars",
    "blocks",
    "boundaries",
    "curves",
    "entries",
    "images",
    "margin",
    "regions",
    "staircase",
    "step_slider",
    "steps",
    "table",
    "transitions",
    "trellis",
    "wander",
    "weight_images",
]
