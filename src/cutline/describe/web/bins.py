"""The bins that Plotly chooses in the browser, which a chart's JSON doesn't hold."""

import math
from collections.abc import Mapping

import numpy as np

from cutline.describe.marks import NotRead
from cutline.describe.scales import Floats

_MOST_BINS = 5_000


def plotly_bins(values: Floats, most: int | None, given: Mapping[str, float]) -> Floats:
    """Their edges. `given` has any of the start, end and size that the author set."""
    low, high = float(values.min()), float(values.max())
    width = given.get("size") or _width(values, most)
    start = (math.ceil((low - (high - low) * 1e-4) / width) - 1) * width
    start = given.get("start", _off_the_data(start, width, values))
    count = 1 + math.floor((min(high, given.get("end", np.inf) - width * 1e-6) - start) / width)
    if not 0 < count <= _MOST_BINS:
        raise NotRead("no bins, or too many")
    return start + width * np.arange(count + 1, dtype=float)


def _width(values: Floats, most: int | None) -> float:
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise NotRead("one value")
    if most:
        rough = (high - low) / most
    else:
        gaps = np.diff(np.unique(values))
        gap = float(gaps[gaps > (high - low) / (len(values) - 1) / 10_000].min())
        unit = 10.0 ** math.floor(math.log10(gap))
        finest = unit * max((step for step in (0.9, 1.9, 4.9, 9.9) if step < gap / unit), default=0.9)
        rough = max(finest, 2 * float(values.std()) / len(values) ** 0.4)
    unit = 10.0 ** math.floor(math.log10(rough))
    return unit * next((step for step in (2, 5) if step > rough / unit), 10)


def _off_the_data(start: float, width: float, values: Floats) -> float:
    """Plotly shifts bins whose edges the values would sit on."""
    low = float(values.min())
    if not (values % 1).any():
        if width < 1:
            return low - width / 2
        return start - 0.5 + (width if start - 0.5 + width < low else 0)

    def on_an_edge(places: Floats) -> np.ndarray:
        return np.asarray((1 + (places - start) * 100 / width) % 100 < 2)

    on_edges = on_an_edge(values).mean() > 0.3 or on_an_edge(np.array([low, values.max()])).any()
    if on_edges and on_an_edge(values + width / 2).mean() < 0.1:
        return start + (width / 2 if start + width / 2 < low else -width / 2)
    return start


def bin_of(values: Floats, bin_edges: Floats) -> np.ndarray:
    """The number of each value's bin, which holds its lower edge but not its upper."""
    return np.asarray(np.floor((values - bin_edges[0]) / (bin_edges[1] - bin_edges[0]) + 1e-9))
