"""Reads lines, reference lines, segments and stems."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.container import StemContainer
from matplotlib.lines import Line2D

from cutline.describe.marks import Intervals, Line, Mark, Points, Reference, Rug, Unknown
from cutline.describe.pyplot.drawn import Drawn, Layer
from cutline.describe.pyplot.looks import Look, look_of, marker_named
from cutline.describe.scales import Floats, LabelledScale
from cutline.draw.calls import purpose_of

_MOST_PATHS = 200  # of one collection, to be read as lines of their own
_FOOT_OR_HEAD = 0.3  # how far from the middle of the axis a rug lies, at least


def read_stems(layer: Layer) -> Iterator[Drawn]:
    for stems in layer.axes.containers:
        if isinstance(stems, StemContainer) and layer.has(stems.stemlines):
            layer.take(stems.markerline, stems.stemlines, stems.baseline)
            look = look_of(stems.stemlines)
            points = Points(**layer.scales, points=np.asarray(stems.markerline.get_xydata()), kind="stem")
            heads = look_of(stems.markerline) or look
            yield Drawn(points, stems.stemlines, look, str(stems.get_label()), (heads.colour,) if heads else ())


def read_lines(layer: Layer) -> Iterator[Drawn]:
    for line in layer.take_all(Line2D):
        if len(line.get_xydata()) and (look := look_of(line)):
            yield Drawn(_line(layer, line, look), line, look, str(line.get_label()))
    for collection in layer.take_all(LineCollection):
        if collection.get_paths() and (look := look_of(collection)):
            label = str(collection.get_label())
            yield from (Drawn(mark, collection, its_look, label) for mark, its_look in _paths(layer, collection, look))


def _line(layer: Layer, line: Any, look: Look) -> Mark:
    transform = line.get_transform()
    if (side := layer.crossing(transform)) and not np.ptp(values := line.get_xydata()[:, "xy".index(side)]):
        return Reference(**layer.scales, horizontal=side == "x", low=values[0], high=values[0])
    points = layer.in_data(line.get_xydata(), transform)
    if look.family == "marker" or (look.marker and np.isnan(points[1:] + points[:-1]).any(axis=1).all()):
        if rug := rug_of(layer, points, look):
            return rug
        every = line.get_markevery()
        return Points(**layer.scales, points=points[::every] if isinstance(every, int) else points)
    if line.get_drawstyle() != "default":
        corners = _without_infinities(layer.in_data(line.get_path().vertices, transform))
        return Line(**layer.scales, points=points, path=corners, kind="step line")
    is_density = purpose_of(line) in ("density", "histogram") and len(points) > 50
    kind, has_markers = "density curve" if is_density else "line", bool(look.marker) and line.get_markevery() is None
    return Line(**layer.scales, points=points, kind=kind, weight=(look.size, look.opacity), has_markers=has_markers)


def rug_of(layer: Layer, points: Floats, look: Look | None) -> Rug | None:
    """Strokes such as "|" that stand in one row, at the foot or the head of the panel."""
    for side, (stroke, across) in enumerate((("|", layer.y), ("_", layer.x))):
        if look and look.marker == marker_named(stroke) and len(points) > 1 and not np.ptp(points[:, 1 - side]):
            is_at_an_edge = abs(across.fraction(points[0, 1 - side]) - 0.5) > _FOOT_OR_HEAD
            if is_at_an_edge and not isinstance(across, LabelledScale):
                return Rug(**layer.scales, horizontal=side == 1, places=points[:, side])
    return None


def _without_infinities(corners: Floats) -> Floats:
    """A cumulative distribution starts at minus infinity, which matplotlib leaves out."""
    return np.asarray(corners[~np.isinf(corners).any(axis=1)])


def _paths(layer: Layer, collection: Any, look: Look) -> Iterator[tuple[Mark, Look | None]]:
    paths, transform = [path.vertices for path in collection.get_paths()], collection.get_transform()
    side = layer.crossing(transform)
    if side and np.ptp(paths[0][:, "yx".index(side)]) < 0.5:
        places = np.array([path[0, "xy".index(side)] for path in paths])
        yield Rug(**layer.scales, horizontal=side == "y", places=places), look
    elif not side and len(paths) > 1 and _are_chained(paths):  # one line, cut up to give each piece a colour
        yield Line(**layer.scales, points=layer.in_data([*(path[0] for path in paths), paths[-1][-1]], transform)), None
    elif collection.get_array() is not None:
        yield Unknown(**layer.scales, kind="plot of lines coloured by value"), look
    elif side:
        for place in (path[0, "xy".index(side)] for path in paths):
            yield Reference(**layer.scales, horizontal=side == "x", low=place, high=place), look
    elif len(collection.get_edgecolor()) == 1 and (segments := intervals_of(layer, paths, transform)):
        segments.kind = "segment"
        yield segments, look
    elif len(paths) > _MOST_PATHS:
        yield Unknown(**layer.scales, kind="drawing of many lines"), look
    else:
        for index, path in enumerate(paths):
            if its_look := look_of(collection, index):
                yield Line(**layer.scales, points=layer.in_data(path, transform)), its_look


def _are_chained(paths: list[Any]) -> bool:
    if any(len(path) != 2 for path in paths):
        return False
    ends = np.array(paths)
    return np.array_equal(ends[1:, 0], ends[:-1, 1])


def intervals_of(layer: Layer, paths: list[Any], transform: Any) -> Intervals | None:
    """None unless every path is one stroke, and they are all vertical or all horizontal."""
    if not paths or any(len(path) != 2 for path in paths):
        return None
    ends = layer.in_data(np.concatenate(paths), transform).reshape(-1, 2, 2)
    ends = ends[np.isfinite(ends).all(axis=(1, 2))]
    for along in (0, 1):
        if len(ends) and (ends[:, 0, along] == ends[:, 1, along]).all():
            lows, highs = np.sort(ends[:, :, 1 - along]).T
            return Intervals(**layer.scales, horizontal=along == 1, places=ends[:, 0, along], lows=lows, highs=highs)
    return None
