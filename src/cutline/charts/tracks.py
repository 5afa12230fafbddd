"""The points of a built-in chart, for a reader to explore."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cutline.draw.canvas import WIDTH, Plot
from cutline.outputs import Track
from cutline.phrases import Wording

Column = tuple[Wording, Iterable[str]]  # a heading, and a cell for each point


def track(
    plot: Plot,
    x: ArrayLike,
    y: ArrayLike,
    columns: Sequence[Column],
    *,
    name: Wording = "",
    panel: Wording = "",
    levels: ArrayLike | None = None,
    total: int = 0,
) -> Track:
    """Points in the plot's coordinates. Without `levels`, the pitch follows their height on its y axis."""
    spots = plot.position(x, y) / (WIDTH, plot.canvas.height)
    if levels is None:
        levels = (np.asarray(y, dtype=float) - plot.y[0]) / (plot.y[1] - plot.y[0])
    heights = np.asarray(levels, dtype=float).round(5)
    return Track(
        panel,
        name,
        headings=[heading for heading, _ in columns],
        columns=[list(cells) for _, cells in columns],
        spots=[None if math.isnan(across + down) else (across, down) for across, down in spots.round(3).tolist()],
        levels=[None if math.isnan(level) else level for level in heights.tolist()],
        total=total if total > len(spots) else 0,
    )
