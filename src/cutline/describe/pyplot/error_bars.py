"""Reads error bars, and gives each to the bar or the point that it belongs to."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.lines import Line2D

from cutline.describe.marks import Bars, Intervals, Located, Mark
from cutline.describe.pyplot.drawn import Drawn, Layer
from cutline.describe.pyplot.lines import intervals_of
from cutline.describe.pyplot.looks import look_of
from cutline.draw.calls import purpose_of


class ErrorBars(NamedTuple):
    intervals: Intervals
    artist: Any
    centres: list[Any]  # the artists that they were drawn for, if that is known
    label: str


def take_error_bars(layer: Layer) -> list[ErrorBars]:
    found = []
    containers = layer.axes.containers
    bars_of: dict[int, list[Any]] = {
        id(bars.errorbar): bars.patches for bars in containers if isinstance(bars, BarContainer)
    }
    for container in containers:
        if isinstance(container, ErrorbarContainer):
            line, caps, all_strokes = container.lines
            for strokes in filter(layer.has, all_strokes):
                paths = [path.vertices for path in strokes.get_paths()]
                if look_of(strokes) and (intervals := intervals_of(layer, paths, strokes.get_transform())):
                    centres = bars_of.get(id(container)) or ([line] if line and look_of(line) else [])
                    found.append(ErrorBars(intervals, strokes, centres, str(container.get_label())))
            layer.take(*caps, *all_strokes)
    for line in [each for each in layer.unread.values() if isinstance(each, Line2D) and purpose_of(each) == "interval"]:
        layer.take(line)
        points = np.asarray(line.get_xydata())
        stroke = points if len(points) == 2 else points[3:5]  # between its two caps
        if look_of(line) and (intervals := intervals_of(layer, [stroke], line.get_transform())):
            found.append(ErrorBars(intervals, line, [], ""))
    return found


def attach(layer: Layer, all_errors: list[ErrorBars], drawn: list[Drawn]) -> list[Drawn]:
    """Returns the error bars that belong to nothing, as marks of their own."""
    by_artist = {id(each.artist): each for each in drawn}
    for container in layer.axes.containers:
        if isinstance(container, ErrorbarContainer) and (each := by_artist.get(id(container.lines[0]))):
            each.label = str(container.get_label())
    alone = []
    for errors in all_errors:
        look = look_of(errors.artist)
        owners = [by_artist[id(artist)] for artist in errors.centres if id(artist) in by_artist]
        if not errors.centres:  # libraries draw error bars straight after their marks
            position = layer.order[id(errors.artist)]
            earlier = [each for each in drawn if layer.order[id(each.artist)] < position]
            owners = sorted(earlier, key=lambda each: layer.order[id(each.artist)])[-1:]
            owners = [
                owner for owner in owners if purpose_of(errors.artist) or _passes_through(owner.mark, errors.intervals)
            ]
        given = [_give(errors.intervals, owner.mark) for owner in owners]
        if not any(given):
            if (errors.intervals.highs > errors.intervals.lows).any():
                alone.append(Drawn(errors.intervals, errors.artist, look, errors.label))
        elif look and errors.centres:
            for owner in owners:
                owner.other_colours += (look.colour,)
    return alone


def _passes_through(mark: Mark, intervals: Intervals) -> bool:
    if isinstance(mark, Located):
        values = mark.points[:, 0 if intervals.horizontal else 1]
    else:
        values = mark.tips if isinstance(mark, Bars) else np.empty(0)
    return len(values) == len(intervals.lows) and bool(((intervals.lows <= values) & (values <= intervals.highs)).all())


def _give(intervals: Intervals, mark: Mark) -> bool:
    if isinstance(mark, Bars) and mark.horizontal == intervals.horizontal:
        places, field = mark.centres, "errors"
    elif isinstance(mark, Located):
        places, field = (mark.points[:, 1], "x_errors") if intervals.horizontal else (mark.points[:, 0], "y_errors")
    else:
        return False
    ends = np.column_stack([intervals.lows, intervals.highs])
    if len(places) == len(ends) and np.allclose(places, intervals.places, rtol=1e-12):
        setattr(mark, field, ends)
        return True
    known, wanted = (np.round(intervals.place_scale.fraction(each), 7).tolist() for each in (places, intervals.places))
    index_at = {place: index for index, place in enumerate(known)}
    matches = [(index_at[place], row) for row, place in enumerate(wanted) if place in index_at]
    if not matches or len(index_at) < len(known):
        return False
    if getattr(mark, field) is None:
        setattr(mark, field, np.full((len(places), 2), np.nan))
    indexes, rows = np.array(matches).T
    getattr(mark, field)[indexes] = ends[rows]
    return True
