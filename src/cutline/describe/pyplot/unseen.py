"""Finds marks that are in view but can't be seen: wholly behind solid rectangles, or in the colour of the ground."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from cutline.describe.marks import Bars, Line, Located, Reference
from cutline.describe.pyplot.drawn import Drawn, Layer
from cutline.describe.scales import Floats
from cutline.draw.palette import hex_of


class _Covers(NamedTuple):
    """Solid rectangles, with a row for each. Corners are in the units of the axes."""

    lows: Floats
    highs: Floats
    levels: Floats  # matplotlib's zorder
    positions: Floats  # among artists of one level, the later is in front


def ground_of(axes: Any) -> str:
    """The colour behind the marks."""
    paints = [to_rgba(axes.get_figure(root=True).get_facecolor())]
    if axes.axison and axes.get_frame_on() and axes.patch.get_visible():
        paints.insert(0, to_rgba(axes.get_facecolor()))
    return next((hex_of(paint) for paint in paints if paint[3]), "#ffffff")


def without_unseen(layer: Layer, drawn: list[Drawn]) -> list[Drawn]:
    if len(drawn) < 2:
        return drawn
    is_alone = len(layer.axes.get_shared_x_axes().get_siblings(layer.axes)) == 1
    if is_alone and not layer.unread and all(_is_stroke(each) for each in drawn):
        ground = ground_of(layer.axes)
        drawn = [each for each in drawn if not _has_only(each, ground)]
    covers = _covers(layer)
    return [each for each in drawn if not (covers and _is_behind(each, covers, layer))]


def _is_stroke(each: Drawn) -> bool:
    """Whether it is a thin line, which can't serve as a ground for another mark."""
    is_line = isinstance(each.mark, Line) or (isinstance(each.mark, Reference) and each.mark.low == each.mark.high)
    return is_line and each.look is not None and not each.look.marker and each.look.size < 3


def _has_only(each: Drawn, colour: str) -> bool:
    return each.look is not None and each.look.colour == colour and not each.artist.get_path_effects()


def _covers(layer: Layer) -> _Covers | None:
    corners, ranks = [], []
    for patch in layer.axes.patches:
        if _is_solid_rectangle(patch):
            (left, right), (bottom, top) = _sides(layer, patch)
            corners.append(((left, bottom), (right, top)))
            ranks.append((patch.get_zorder(), layer.order[id(patch)]))
    if not corners:
        return None
    levels, positions = np.array(ranks, dtype=float).T
    return _Covers(np.min(corners, axis=1), np.max(corners, axis=1), levels, positions)


def _is_solid_rectangle(patch: Any) -> bool:
    return isinstance(patch, Rectangle) and patch.get_visible() and not patch.angle and _is_opaque(patch)


def _is_opaque(patch: Any) -> bool:
    *_, opacity = patch.get_facecolor()
    return bool(opacity == 1)


def _sides(layer: Layer, patch: Any) -> tuple[tuple[float, float], tuple[float, float]]:
    """Where a rectangle begins and ends on each axis. NaN, which covers nothing, if it isn't placed by the axes."""
    left, bottom, width, height = patch.get_x(), patch.get_y(), patch.get_width(), patch.get_height()
    if all(isinstance(number, float | int | np.number) for number in (left, bottom, width, height)):
        across, up, transform = (left, left + width), (bottom, bottom + height), patch.get_data_transform()
        if transform is layer.axes.transData:
            return across, up
        if layer.crossing(transform) == "x" and up == (0, 1):
            return across, (-np.inf, np.inf)
        if layer.crossing(transform) == "y" and across == (0, 1):
            return (-np.inf, np.inf), up
    return (np.nan, np.nan), (np.nan, np.nan)


def _is_behind(each: Drawn, covers: _Covers, layer: Layer) -> bool:
    last = each.last_artist or each.artist
    level, position = last.get_zorder(), layer.order[id(last)]
    in_front = (covers.levels > level) | ((covers.levels == level) & (covers.positions > position))
    if not in_front.any():
        return False
    lows, highs = covers.lows[in_front], covers.highs[in_front]
    parts = _parts(each)
    return len(parts) > 0 and all(((lows <= low) & (high <= highs)).all(axis=1).any() for low, high in parts)


def _parts(each: Drawn) -> Any:
    """The low and high corner of each part that one rectangle would have to hide. None are known for most kinds."""
    mark = each.mark
    if isinstance(mark, Bars) and mark.errors is None and not mark.printed and each.look and not each.look.edge:
        lows = np.column_stack([mark.starts, np.minimum(mark.bases, mark.tips)])
        highs = np.column_stack([mark.ends, np.maximum(mark.bases, mark.tips)])
        corners = np.stack([lows, highs], axis=1)
        return np.flip(corners, axis=2) if mark.horizontal else corners
    if isinstance(mark, Located) and mark.x_errors is None and mark.y_errors is None and len(mark.points):
        # A stroke on the very edge of a rectangle shows beside it.
        low, high = np.fmin.reduce(mark.points), np.fmax.reduce(mark.points)
        return [(np.nextafter(low, -np.inf), np.nextafter(high, np.inf))]
    return []
