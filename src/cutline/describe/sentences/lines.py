"""Sentences about lines and the areas between them."""

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import course
from cutline.describe.marks import (
    Band,
    Line,
)
from cutline.describe.scales import NumberScale
from cutline.describe.sentences.common import error_bar_sentences
from cutline.formatting import listing


def line_sentences(line: Line, subject: str) -> str:
    assert line.path is not None
    return f"{subject} {course(line.path, line.x, line.y, steps=line.kind == 'step line')}{error_bar_sentences(line)}"


def band_sentences(band: Band, subject: str) -> str:
    along, scale = band.place_scale, band.value_scale
    lows, highs = scale.clip(band.lows), scale.clip(band.highs)
    reach = along.span(band.places[0], band.places[-1])
    lengths = highs - lows
    is_cut = not (scale.holds(band.highs).all() and (band.stacked or scale.holds(band.lows).all()))

    def interval(index: int) -> str:
        return f"{scale.show(band.lows[index])} to {scale.show(band.highs[index])} at {along.at(band.places[index])}"

    if band.stacked and isinstance(scale, NumberScale):
        told = sorted({0, int(lengths.argmax()), len(lengths) - 1})
        sizes = readings.thicknesses(scale, band.lows[told], band.highs[told])
        places = [f"{size} at {along.at(band.places[index])}" for size, index in zip(sizes, told, strict=True)]
        thickest = f" It is thickest in between: {places.pop(1)}." if len(places) == 3 else ""
        return f"{subject} has a thickness of {listing(places)}.{thickest}"
    for base, edge in ((lows, band.highs), (highs, band.lows)):
        if not np.ptp(base) and not band.around and not band.stacked:
            if band.horizontal or (scale.clip(edge) != edge).any():
                break
            shape = course(np.column_stack([band.places, edge]), along, scale)
            return (
                f"{subject} {shape}"
                if band.density
                else f"{subject} reaches from {scale.show(base[0])} to an edge that {shape}"
            )
    if not scale.readable:
        return f"{subject} covers {along.name} {reach}."
    widest = int(lengths.argmax())
    if is_cut or widest in (0, len(lengths) - 1) or lengths[widest] < 1.2 * lengths[[0, -1]].max():
        middle = ""
    else:
        middle = f" It is widest in between: {interval(widest)}."
    if not (band.around or middle) and (
        np.ptp(np.r_[lows, highs]) > 1.02 * np.ptp(np.r_[lows[[0, -1]], highs[[0, -1]]])
    ):
        middle += f" In all it reaches {scale.span(band.lows.min(), band.highs.max())}."
    return f"{subject} spans {interval(0)}, and {interval(-1)}.{middle}"
