"""Sentences about points."""

import numpy as np

from cutline.describe.curves import extent, pair, point
from cutline.describe.marks import (
    Points,
)
from cutline.describe.scales import LabelledScale
from cutline.describe.sentences.clouds import relation
from cutline.describe.sentences.common import FEW, error_bar_sentences
from cutline.formatting import counted, listing


def point_sentences(points: Points, subject: str) -> str:
    x, y, xy = points.x, points.y, points.points
    count = counted(len(xy), "occupied hexagon" if points.kind == "hexagon" else points.kind)
    if len(xy) == 1:
        text = f"{subject} is at {pair(x, y, *xy[0])}."
    elif not (x.readable or y.readable):
        text = f"{subject} has {count}.{relation(points)}"
    elif len(xy) <= FEW and x.readable and y.readable:
        in_order = xy[np.argsort(xy[:, 0], kind="stable")].tolist()
        text = f"{subject} has {count}: {listing(point(x, y, *each) for each in in_order)}."
    elif isinstance(x, LabelledScale) != isinstance(y, LabelledScale) and (strips := _strips(points)):
        text = f"{subject} has {count}. {strips}"
    else:
        text = f"{subject} has {count}, with {extent(x, y, xy)}.{relation(points)}"
    return text + error_bar_sentences(points) + _colours_and_sizes(points)


def _strips(points: Points) -> str:
    """Points that stand over categories."""
    by_x = isinstance(points.x, LabelledScale)
    categories, scale = (points.x, points.y) if by_x else (points.y, points.x)
    places, values = points.points.T if by_x else points.points.T[::-1]
    if not (isinstance(categories, LabelledScale) and categories.reach > 0.1 and scale.readable):
        return ""
    present = np.unique(np.rint(places))
    if len(present) > FEW:
        highest, lowest = values.argmax(), values.argmin()
        ends = [f"{scale.show(values[index])} at {categories.at(places[index])}" for index in (highest, lowest)]
        return f"The highest is {ends[0]}, and the lowest is {ends[1]}."
    groups = [(place, values[np.rint(places) == place]) for place in present]
    told = [
        f"{len(group):,} at {categories.at(place)} ({scale.span(group.min(), group.max())})" for place, group in groups
    ]
    return f"It has {listing(told)}."


def _colours_and_sizes(points: Points) -> str:
    text, x, y = "", points.x, points.y
    if points.colours is not None and (scale := points.colour_scale):
        colours = points.colours
        text += f" Colour shows {scale.title or 'a value'}"
        if scale.readable:
            text += f", {scale.span(colours.min(), colours.max())}"
        if scale.holds(colours.max()) and (colours == colours.max()).sum() == 1:
            text += f", and is highest at {pair(x, y, *points.points[colours.argmax()])}"
        text += "."
    elif points.colour_title is not None:
        text += f" Colour shows {points.colour_title}." if points.colour_title else " They vary in colour."
    if points.sizes is not None and np.ptp(points.sizes) > 0:
        text += f" Size shows {points.size_title}" if points.size_title else " They vary in size"
        if (points.sizes == points.sizes.max()).sum() == 1:
            text += f", and the largest is at {pair(x, y, *points.points[points.sizes.argmax()])}"
        text += "."
    return text
