"""Round numbers for the edges of bands and bars."""

import math

import numpy as np

from cutline.metrics.inputs import Floats


def logarithmic_edges(low: float, high: float, most: int) -> Floats:
    """1, 2, 5, 10 and so on, or fewer in each decade, from at most `low` to at least `high`. Both are above 0.

    There can be more than `most` where even whole decades are too many.
    """
    decades = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        edges = np.array([float(f"{digit}e{decade}") for decade in decades for digit in digits])
        edges = edges[np.searchsorted(edges, low, "right") - 1 : np.searchsorted(edges, high) + 1]
        if len(edges) <= most:
            break
    return edges


def even_edges(low: float, high: float, most: int) -> Floats:
    """At most `most` equal steps of 1, 2 or 5 times a power of ten, from at most `low` to at least `high`."""
    decade = math.floor(math.log10((high - low) / most))
    for digit in (1, 2, 5, 10, 20):
        step = digit * 10.0**decade
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= most:
            break
    # From text, so that a score of 0.3 falls in the band from 0.3 and not below one from 0.30000000000000004.
    return np.array([float(f"{multiple * digit}e{decade}") for multiple in range(first, last + 1)])
