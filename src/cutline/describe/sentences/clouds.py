"""Puts the shape of a cloud of points into words: a trend, an arch, separate groups or a path."""

import numpy as np

from cutline.describe.curves import point, turning_points
from cutline.describe.marks import Points
from cutline.describe.scales import Floats, LabelledScale
from cutline.describe.sentences.common import FEW

_FEWEST_HEIGHTS = 12
_FEWEST_FOR_A_SHAPE = 18


def correlation(points: Points) -> float:
    """Of the places where the points are drawn, so that it suits a log scale. NaN where it means nothing."""
    if isinstance(points.x, LabelledScale) or isinstance(points.y, LabelledScale) or len(points.points) <= FEW:
        return np.nan
    return _correlation(points.x.fraction(points.points[:, 0]), points.y.fraction(points.points[:, 1]))


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    # einsum, because a dot product would wake a pool of threads in every page's process.
    joint, *squares = (np.einsum("i,i", *pair) for pair in ((first, second), (first, first), (second, second)))
    return float(joint / np.sqrt(squares[0] * squares[1])) if min(squares) > 1e-18 else np.nan


def relation(points: Points) -> str:
    x, y = points.x, points.y
    linear = correlation(points)
    if np.isnan(linear) or points.kind == "hexagon":
        return ""
    if points.kind == "stem":
        return f" The highest is {point(x, y, *points.points[points.points[:, 1].argmax()])}."
    sample = points.points[:: max(len(points.points) // 2000, 1)]
    across, up = x.fraction(sample[:, 0]), y.fraction(sample[:, 1])
    basis = "correlation" if x.spacing == y.spacing == "linear" else "correlation as drawn"
    size = f"{round(linear, 2) + 0.0:.2f}"
    if _is_a_turning_path(across, up):
        return " They trace a path that turns back on itself."
    if _has_gaps(across, up):
        return f" They lie in groups or strands with gaps between ({basis} {size})."
    fifths = _slices(across, 5)
    counts = np.bincount(fifths, minlength=5)
    means = np.bincount(fifths, up, minlength=5) / np.maximum(counts, 1)
    # A few stray points make no arch or trough.
    if counts.min() >= max(2, 0.03 * len(sample)) and (bend := _bend(means, float(np.std(up - means[fifths])))):
        return f" As {x.name} rises, {y.name} tends to {bend}."
    if abs(linear) < 0.3:
        return f" It shows little or no straight-line trend ({basis} {size})."
    onward = means[counts > 0] * np.sign(linear)
    turns_back = (np.maximum.accumulate(onward) - onward).max() > max(0.75 * np.ptp(onward), 0.05)
    if turns_back or not _is_borne_out(linear, across, up):
        return f" It has no steady trend, though its {basis} is {size}."
    return f" As {x.name} rises, {y.name} tends to {'rise' if linear > 0 else 'fall'} ({basis} {size})."


def _slices(across: Floats, count: int) -> np.ndarray:
    """Which of so many upright slices of equal width each point is in."""
    return np.asarray(np.minimum(((across - across.min()) / (np.ptp(across) or 1) * count).astype(int), count - 1))


def _is_borne_out(linear: float, across: Floats, up: Floats) -> bool:
    """A few far points can make a correlation that the order of the others doesn't show."""
    farthest = (np.sign(linear) * (across - across.mean()) * (up - up.mean())).argmax()
    across, up = np.delete(across, farthest), np.delete(up, farthest)
    return _correlation(_ranks(across), _ranks(up)) / linear > 0.4


def _is_a_turning_path(across: Floats, up: Floats) -> bool:
    """Whether the points follow one another along a curve that doubles back, as the steps of a process may."""
    steps, size = np.hypot(np.diff(across), np.diff(up)), np.hypot(np.ptp(across), np.ptp(up))
    is_path = len(steps) >= _FEWEST_FOR_A_SHAPE and steps.sum() < 3 * size and steps.max() < size / 4
    return bool(is_path and turning_points(across.tolist(), 0.1 * float(np.ptp(across))))


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _has_gaps(across: Floats, up: Floats) -> bool:
    """Whether some points lie well above the rest, overall or in several slices. No one trend describes those."""
    order, count = up.argsort(), min(max(len(up) // _FEWEST_FOR_A_SHAPE, 4), 16)
    heights, slices = up[order], _slices(across, count)[order]
    if np.count_nonzero(np.diff(heights)) < _FEWEST_HEIGHTS:
        return False  # ratings and outcomes always lie in rows
    reach = heights[-1] - heights[0]
    if _widest_gap(heights) > 0.3 * reach:
        return True
    parts = [part for number in range(count) if len(part := heights[slices == number])]
    with_gaps = sum(_widest_gap(part) > max(0.12 * reach, 0.35 * (part[-1] - part[0])) for part in parts)
    return with_gaps > max(1, count / 6)


def _widest_gap(ordered: Floats) -> float:
    """The widest gap that has a fair share of the values on each side. Few values leave gaps by chance."""
    if len(ordered) < _FEWEST_FOR_A_SHAPE:
        return 0.0
    margin = len(ordered) // 6
    return float(np.diff(ordered[margin:-margin]).max())


def _bend(means: Floats, scatter: float) -> str:
    """Whether a cloud is an arch or a trough, which a correlation would miss. `means` run from left to right."""
    turns = turning_points(means.tolist(), max(1.5 * scatter, 0.15 * float(np.ptp(means))))
    if len(turns) > 1:
        return "go up and down"
    if not turns:
        return ""
    return "rise and then fall" if means[turns[0]] > means[0] else "fall and then rise"
