"""Sentences about segments, rugs, reference lines, arrows and shapes."""

import numpy as np

from cutline.describe.curves import extent, pair
from cutline.describe.marks import (
    Arrow,
    Intervals,
    Reference,
    Rug,
    Shape,
)
from cutline.describe.sentences.common import FEW, placed
from cutline.formatting import counted, listing


def segment_sentences(intervals: Intervals, subject: str) -> str:
    scale, count = intervals.value_scale, len(intervals.places)
    direction = "horizontal" if intervals.horizontal else "vertical"
    lows, highs = intervals.lows, intervals.highs
    if intervals.kind == "segment":
        lows, highs = scale.clip(lows), scale.clip(highs)
    if count > FEW / 2:
        places = (
            f"{intervals.place_scale.name} {intervals.place_scale.span(intervals.places.min(), intervals.places.max())}"
        )
        reach = f"{scale.name} {scale.span(lows.min(), highs.max())}"
        return f"{subject} has {count:,} {direction} ones, with {places} and {reach}."
    where = placed(intervals.place_scale, intervals.places)
    told = listing(
        f"at {place} ({scale.name} {scale.span(low, high)})"
        for place, low, high in zip(where, lows, highs, strict=True)
    )
    return f"{subject} is {direction}, {told}."


def rug_sentence(rug: Rug, subject: str) -> str:
    scale = rug.place_scale
    return f"{subject} marks {counted(len(rug.places), 'value')}, {scale.span(rug.places.min(), rug.places.max())}."


def reference_sentence(reference: Reference, subject: str) -> str:
    scale = reference.value_scale
    if reference.low == reference.high:
        return f"{subject} is at {scale.at(reference.low)}."
    return f"{subject} covers {scale.name} {scale.span(*scale.clip([reference.low, reference.high]))}."


def arrow_sentence(arrow: Arrow, subject: str) -> str:
    return f"{subject} points from {pair(arrow.x, arrow.y, *arrow.tail)} to {pair(arrow.x, arrow.y, *arrow.head)}."


def shape_sentence(shape: Shape, subject: str) -> str:
    in_view = np.column_stack([shape.x.clip(shape.points[:, 0]), shape.y.clip(shape.points[:, 1])])
    return f"{subject} lies within {extent(shape.x, shape.y, in_view)}."
