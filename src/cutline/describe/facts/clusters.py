"""Finds the groups in points that are all drawn alike."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutline.describe.facts.chance import bound
from cutline.describe.facts.clouds import Ring
from cutline.describe.facts.geometry import FINEST, Point, binned, drawn, is_all_round, point_at
from cutline.describe.marks import Mark, Points
from cutline.describe.scales import Floats

_SMALLEST = 0.05  # of the points; fewer are outliers
_FEWEST_VALUES = 12  # ratings and counts always lie in rows
_COARSEST, _FINEST_GRID = 10, 26  # cells along a side; between them, there are about two cells for each point
_DEEP, _DEEP_IN_A_WAVE, _SHALLOW = 0.25, 0.05, 0.5  # a saddle's share of the lower hill
_PLAIN_SADDLE = 2.5  # standard errors, once one saddle has shown that it isn't noise
_CUT_OFF = 25  # so many points with no other near them are a group, however thinly they lie


class Clusters(NamedTuple):
    """The density of the points has separate hills, with these medians, 5% of the points each and 90% in all.

    Density is the count in three by three cells of a grid. Between any two hills it falls to under half of the lower,
    by 2.5 standard errors, and between some two to under a quarter, beyond chance (a twentieth if the points rise and
    fall, since a wave bunches at its crests). An empty gap around 25 points will do too. It is a `Ring` if there are
    two hills, and one lies all round the other. Each hill is searched again on a grid of its own, and there are no
    `centres` if that leaves their number in doubt.
    """

    mark: Mark
    centres: list[Point]


def clusters_of(mark: Points, risk: float, *, is_wavy: bool) -> Clusters | Ring | None:
    places = np.column_stack(drawn(mark, mark.points))
    plain = (_PLAIN_SADDLE, _SHALLOW)
    sure = (bound(risk * 9 / _side(len(places)) ** 2), _DEEP_IN_A_WAVE if is_wavy else _DEEP)
    if not (_groups(places, *sure) and (groups := _groups(places, *plain))):
        return None
    inner, outer = sorted(groups[:2], key=lambda own: np.ptp(own))
    if len(groups) == 2 and is_all_round(*(outer - np.median(inner, axis=0)).T):
        return Ring(mark, point_at(mark, *np.median(inner, axis=0)), has_core=True)
    # A far group makes the grid too coarse to part those that are near each other.
    parts = [_groups(group, *plain) for group in groups]
    if any(found and not _groups(group, *sure) for found, group in zip(parts, groups, strict=True)):
        return Clusters(mark, [])
    groups = [part for found, group in zip(parts, groups, strict=True) for part in found or [group]]
    return Clusters(mark, sorted(point_at(mark, *np.median(group, axis=0)) for group in groups))


def _side(count: int) -> int:
    return int(np.clip(1.3 * np.sqrt(count), _COARSEST, _FINEST_GRID))


def _groups(places: Floats, errors: float, depth: float) -> list[Floats]:
    """The points of each hill, if there are several."""
    across, up = places.T
    if min(np.count_nonzero(np.bincount(binned(each, FINEST))) for each in (across, up)) < _FEWEST_VALUES:
        return []
    side = _side(len(up))
    columns, rows = binned(across, side), binned(up, side)
    cells = (rows + 1) * (side + 2) + columns + 1  # with an empty border
    counts = np.bincount(cells, minlength=(side + 2) ** 2).reshape(side + 2, -1)
    density = np.pad(sliding_window_view(counts, (3, 3)).sum(axis=(2, 3)), 1)
    hills = _hills(density, errors, depth)
    sizes = np.bincount(hills, counts.ravel(), minlength=density.size)
    is_hill = (sizes >= _CUT_OFF) | _stands_above(density.ravel(), 0, errors)
    tops = np.flatnonzero(is_hill & (sizes >= _SMALLEST * len(up)))
    if len(tops) < 2 or sizes[tops].sum() < (1 - 2 * _SMALLEST) * len(up):
        return []
    return [places[hills[cells] == top] for top in tops]


def _stands_above(peak: Any, saddle: int, errors: float) -> Any:
    """On this scale the difference of two counts has a standard error of 1 (Anscombe)."""
    return (2 * peak + 0.75) ** 0.5 - (2 * saddle + 0.75) ** 0.5 > errors


def _hills(density: np.ndarray, errors: float, depth: float) -> np.ndarray:
    """For each cell, the top of its hill. From the top down, a hill joins the next unless a deep saddle parts them."""
    heights, width = density.ravel().tolist(), len(density)
    steps = [down * width + aside for down, aside in product((-1, 0, 1), repeat=2) if down or aside]
    parents: dict[int, int] = {}

    def top_of(cell: int) -> int:
        while parents[cell] != cell:
            cell = parents[cell]
        return cell

    for cell in np.argsort(-density, axis=None)[: np.count_nonzero(density)].tolist():
        near = {top_of(cell + step) for step in steps if cell + step in parents}
        highest, *others = sorted(near, key=lambda top: -heights[top]) or [cell]
        parents[cell], saddle = highest, heights[cell]
        for top in others:
            if saddle >= depth * heights[top] or not _stands_above(heights[top], saddle, errors):
                parents[top] = highest
    return np.array([top_of(cell) if cell in parents else 0 for cell in range(density.size)])
