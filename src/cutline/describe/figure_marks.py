"""Reads the lines, bars and points of one matplotlib Axes, and says what each shows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.lines import Line2D

from cutline.charts.trend import trend
from cutline.draw.axis_scale import Scale, plain, scale_of
from cutline.formatting import counted, listing, num, sentence_case

MOST_SERIES = 12
_FEW_POINTS = 6
_NO_POINTS = np.empty((0, 2))


class Undescribable(Exception):
    """Its message names what the figure holds."""


class Marks(NamedTuple):
    kind: str  # empty for a guide, which doesn't decide what kind of chart it is
    text: str
    points: Any = _NO_POINTS
    name: str = ""


def read_marks(axes: Axes) -> Iterator[Marks]:
    bars = [container for container in axes.containers if isinstance(container, BarContainer) and len(container)]
    errors = [container for container in axes.containers if isinstance(container, ErrorbarContainer)]
    whiskers = {id(part) for container in errors for part in (*container.lines[1], *container.lines[2])}
    measured = {id(container.lines[0]): container for container in errors}
    lines = [line for line in axes.lines if id(line) not in whiskers]
    collections = [marks for marks in axes.collections if id(marks) not in whiskers]
    spans = [patch for patch in axes.patches if _guide_axis(axes, patch.get_data_transform())]
    if axes.name != "rectilinear":
        raise Undescribable(f"{axes.name} axes")
    if axes.images:
        raise Undescribable("an image or heat map")
    if len(axes.patches) > sum(map(len, bars)) + len(spans):
        raise Undescribable("filled shapes, such as wedges or boxes")
    if any(line.get_label() == "_nolegend_" and id(line) not in measured for line in lines):
        raise Undescribable("marks made of several lines, such as boxes or stems")
    if len(lines) + len(bars) + len(collections) > MOST_SERIES:
        raise Undescribable(f"more than {MOST_SERIES} series")

    x, y = scale_of(axes.xaxis), scale_of(axes.yaxis)
    names = _names(axes, [*lines, *collections, *bars], measured)
    for group in (lines, bars, collections):
        for number, marks in enumerate(group, 1):
            noun = "line" if isinstance(marks, Line2D) and marks.get_linestyle() != "None" else "series"
            name = names.get(id(marks)) or sentence_case(noun if len(group) == 1 else f"{noun} {number}")
            subject = f'The {noun} "{name}"' if id(marks) in names else f"The {noun}" if len(group) == 1 else name
            yield _read(axes, marks, subject, x, y)._replace(name=name)
    for span in spans:
        side = _guide_axis(axes, span.get_data_transform())
        ends = span.get_patch_transform().transform(span.get_path().vertices)[:, int(side == "y")]
        scale = y if side == "y" else x
        yield Marks("", f"A band is shaded from {scale.at(ends.min())} to {scale.show(ends.max())}.")
    if errors:
        yield Marks("", "Error bars are drawn as well.")


def _read(axes: Axes, marks: Any, subject: str, x: Scale, y: Scale) -> Marks:
    if isinstance(marks, BarContainer):
        return _bars(marks, subject, x, y)
    if isinstance(marks, Line2D):
        points = np.asarray(marks.get_xydata(), dtype=float)
        if side := _guide_axis(axes, marks.get_transform()):
            place = f"level, at {y.at(points[0, 1])}" if side == "y" else f"vertical, at {x.at(points[0, 0])}"
            return Marks("", f"{subject} is {place}.")
        if marks.get_transform() is not axes.transData:
            return Marks("", f"{subject} is a guide line.")
        return (_scatter if marks.get_linestyle() == "None" else _line)(_finite(points), subject, x, y)
    if isinstance(marks, PathCollection) and marks.get_array() is None:
        return _scatter(_finite(np.ma.filled(np.ma.asarray(marks.get_offsets(), dtype=float), np.nan)), subject, x, y)
    if isinstance(marks, PolyCollection) and marks.get_array() is None and axes.lines:
        return Marks("", f"{subject} is a shaded band.")
    raise Undescribable("colours or areas that carry data")


def _guide_axis(axes: Axes, transform: object) -> str:
    """For a line or band that crosses the whole panel, the axis on which it has its place."""
    return "y" if transform is axes.get_yaxis_transform() else "x" if transform is axes.get_xaxis_transform() else ""


def _names(axes: Axes, series: list[Any], containers: dict[int, Any]) -> dict[int, str]:
    names = {}
    for marks in series:
        # A histogram puts its label on its first bar, and error bars put it on their container.
        holders = [marks, marks[0] if isinstance(marks, BarContainer) else containers.get(id(marks), marks)]
        labels = [plain(holder.get_label() or "_") for holder in holders]
        if given := next((label for label in labels if not label.startswith("_")), ""):
            names[id(marks)] = given
    legend = axes.get_legend()
    if not names and legend and len(legend.texts) == len(series):
        return {id(marks): plain(text.get_text()) for marks, text in zip(series, legend.texts, strict=True)}
    return names


def _finite(points: Any) -> Any:
    return points[np.isfinite(points).all(axis=1)]


def _line(points: Any, subject: str, x: Scale, y: Scale) -> Marks:
    steps = np.diff(points[:, 0])
    if (steps <= 0).all():
        points = points[::-1]
    elif (steps < 0).any():
        # A fitted line over unsorted x goes back and forth along itself. Anything else is only a set of points.
        points = points[np.argsort(points[:, 0], kind="stable")]
        if len(set(np.sign(np.diff(points[:, 1]).round(9)).tolist()) - {0}) > 1:
            return _scatter(points, subject, x, y)._replace(kind="line")
    text = trend(subject, points[:, 1], y.show, lambda position: f"at {x.at(points[position, 0])}")
    middle = int(np.searchsorted(points[:, 0], points[[0, -1], 0].mean())) if len(points) > 2 else 0
    if 0 < middle < len(points) - 1 and text.count(" at ") == 2:  # so far, only its two ends are told
        text += f" On the way it passes {y.show(points[middle, 1])} at {x.at(points[middle, 0])}."
    return Marks("line", text, points)


def _bars(bars: BarContainer, subject: str, x: Scale, y: Scale) -> Marks:
    level = bars.orientation == "horizontal"
    place, size = (y, x) if level else (x, y)
    boxes = _finite(np.array([bar.get_bbox().bounds for bar in bars]))
    starts, bases, widths, heights = boxes.T[[1, 0, 3, 2] if level else [0, 1, 2, 3]]
    centres = starts + widths / 2
    is_histogram = len(boxes) > 1 and not place.named and np.allclose(starts[1:], (starts + widths)[:-1])

    def extreme(value: float) -> str:
        found = np.flatnonzero(heights == value)
        if len(found) > 3:
            return f"{size.show(value)}, in {len(found)} bars"
        spans = (f"{place.show(starts[at])} to {place.show(starts[at] + widths[at])}" for at in found)
        where = f"for {listing(spans)}" if is_histogram else f"at {listing(place.at(centres[at]) for at in found)}"
        return f"{size.show(value)}, {where}"

    text = f"{subject} has {counted(len(boxes), 'bar')}" + ", stacked on others" * bool(bases.any())
    if len(set(heights.tolist())) > 1:
        text += f". The largest is {extreme(heights.max())}; the smallest is {extreme(heights.min())}"
    elif len(heights):
        text += f", with the value {size.show(heights[0])}"
    points = np.column_stack([heights, centres] if level else [centres, heights])
    return Marks("histogram" if is_histogram else "bar", text + ".", points)


def _scatter(points: Any, subject: str, x: Scale, y: Scale) -> Marks:
    points = points[np.argsort(points[:, 0], kind="stable")]
    if len(points) <= _FEW_POINTS:
        places = listing(f"{y.show(up)} at {x.at(across)}" for across, up in points)
        return Marks("scatter", f"{subject} has {counted(len(points), 'point')}{': ' * bool(places)}{places}.", points)
    low, high = points.min(axis=0), points.max(axis=0)
    spans = [f"{scale.name} from {scale.show(low[i])} to {scale.show(high[i])}" for i, scale in enumerate((x, y))]
    text = f"{subject} has {len(points):,} points, with {listing(spans)}."
    if (high > low).all() and not (x.named or y.named):
        correlation = float(np.corrcoef(*points.T)[0, 1])
        relation = f"As {x.name} rises, {y.name} tends to {'rise' if correlation > 0 else 'fall'}"
        relation = relation if abs(correlation) >= 0.3 else "They show little or no straight-line trend"
        size = "-" * (correlation < 0) + num(abs(correlation), 2) if abs(correlation) >= 0.01 else "near 0"
        text += f" {relation} (correlation {size})."
    return Marks("scatter", text, points)
