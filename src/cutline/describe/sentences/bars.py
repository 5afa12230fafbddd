"""Sentences about bars, histograms and pies."""

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import turning_points
from cutline.describe.marks import (
    Bars,
    Wedges,
)
from cutline.describe.scales import Floats, LabelledScale
from cutline.describe.sentences.common import FEW, interval_sentence, placed
from cutline.formatting import counted, listing

_FEW_BINS = 4
_FEW_WEDGES = 8
_TOO_SHORT_TO_SEE = 0.002  # of an axis


def bar_sentences(bars: Bars, subject: str) -> str:
    sizes, values = readings.bar_sizes(bars), readings.bar_values(bars)
    scale = bars.place_scale
    if bars.histogram and len(sizes) > _FEW_BINS:
        return _histogram(bars, subject, values)
    if bars.histogram:
        where = [f"for {place}" for place in readings.bar_places(bars)]
    else:
        where = [f"at {place}" for place in placed(scale, bars.centres)]
    text = f"{subject} has {counted(len(sizes), 'bar')}"
    if values and len(sizes) <= FEW:
        told = [f"{value} {place}" for value, place in zip(values, where, strict=True)]
        from_the_start = scale.reverse == bars.horizontal or bars.histogram
        text += f": {listing(told if from_the_start else told[::-1])}."
    elif readings.is_floating(bars):
        text += f", which together reach {bars.value_scale.span(bars.bases.min(), bars.tips.max())}."
    elif np.ptp(sizes) < 1e-12:
        text += f", each of {values[0]}." if values else ", all of one length in view."
    else:
        largest, smallest = (_extreme(sizes, size, values, where) for size in (sizes.max(), sizes.min()))
        text += f". The largest is {largest}; the smallest is {smallest}."
    if bars.errors is not None:
        text += interval_sentence(bars.errors, bars.value_scale, scale, bars.centres)
    return text


def _extreme(sizes: Floats, size: float, values: list[str] | None, where: list[str]) -> str:
    found = np.flatnonzero(np.abs(sizes - size) <= 1e-9 * abs(size))
    places = f"in {len(found)} bars" if len(found) > 3 else listing(where[index] for index in found)
    return f"{values[found[0]]}, {places}" if values else places


def _histogram(bars: Bars, subject: str, values: list[str] | None) -> str:
    scale, sizes = bars.place_scale, readings.bar_sizes(bars)
    tips, bases = (bars.value_scale.fraction(bars.value_scale.clip(ends)) for ends in (bars.tips, bars.bases))
    heights = np.where(np.abs(tips - bases) < max(_TOO_SHORT_TO_SEE, bars.blanked), 0, np.abs(sizes))
    filled = np.flatnonzero(heights)
    if not len(filled):
        return f"{subject} has no bar that is long enough to see."
    text = subject
    if scale.readable:
        bins = readings.bin_scale(bars)
        text += f" runs {bins.span(*bins.clip([bars.starts[filled[0]], bars.ends[filled[-1]]]))}"
    else:
        text += " has no bin edges marked"
    where = [f"for {place}" if scale.readable else f"at {place}" for place in readings.bar_places(bars)]
    if len(filled) > 1 and np.ptp(heights[filled]) < 1e-9 * heights.max():
        return f"{text}, with {len(filled)} equal bars{f' of {values[filled[0]]}' if values else ''}."
    text += _histogram_shape(bars, heights)
    longest = "longest" if bars.horizontal else "tallest"
    return f"{text}. Its {longest} bar is {_extreme(heights, heights.max(), values, where)}."


def _histogram_shape(bars: Bars, heights: Floats) -> str:
    """Only a shape that is plain to see is named."""
    filled = np.flatnonzero(heights)
    occupied = slice(filled[0], filled[-1] + 1)
    scale = bars.place_scale
    is_cut = not bars.value_scale.holds(bars.tips[filled]).all() or bars.value_scale.spacing != "linear"
    if len(filled) < 5 or is_cut or isinstance(scale, LabelledScale):
        return ""
    starts, ends = (scale.fraction(scale.clip(side[occupied])) for side in (bars.starts, bars.ends))
    heights, centres = heights[occupied] / heights.max(), (starts + ends) / 2
    centres = (centres - starts[0]) / (ends[-1] - starts[0])
    if heights.min() > 0.8:
        return " and is roughly flat"
    if (np.diff(heights) >= 0).all():
        return " and never drops from one bar to the next"
    shares = heights * (ends - starts) / (heights @ (ends - starts))
    mean = shares @ centres
    skew = shares @ (centres - mean) ** 3 / (shares @ (centres - mean) ** 2) ** 1.5
    smooth = np.convolve(np.r_[0, heights, 0], [0.25, 0.5, 0.25])
    peaks = [turn - 2 for turn in turning_points(smooth.tolist(), 0.2 * smooth.max())[::2]]
    is_even = np.ptp(ends - starts) < 0.01 * (ends - starts).max()
    if len(peaks) == 2 and scale.readable and is_even and min(abs(heights.argmax() - at) for at in peaks) <= 1:
        tops = [_tallest_beside(heights, peak) for peak in peaks]
        return f", with two peaks, near {listing(scale.column(scale.clip(bars.centres[occupied][tops])))}"
    has_wide_gap = np.diff(centres[heights > 0]).max() > 0.4  # what lies beyond it is an outlier, not a tail
    if len(peaks) != 1 or has_wide_gap:
        return ""
    peak = centres[heights.argmax()]
    if skew > 0.8 and peak < 0.35:
        return ", with a long tail of higher values"
    if skew < -0.8 and peak > 0.65:
        return ", with a long tail of lower values"
    if abs(skew) < 0.2 and abs(peak - 0.5) < 0.12 and max(heights[0], heights[-1]) < 0.4:
        return " and is roughly symmetric"
    return ""


def _tallest_beside(heights: Floats, index: int) -> int:
    """Smoothing can move a peak by one bar."""
    around = [near for near in (index, index - 1, index + 1) if 0 <= near < len(heights)]
    return max(around, key=lambda near: heights[near])


def pie_sentence(pie: Wedges, subject: str) -> str:
    largest = sorted(pie.wedges, key=lambda wedge: -wedge.share)[:_FEW_WEDGES]
    told = listing(f"{wedge.name or 'an unnamed slice'} {readings.share(wedge)}" for wedge in largest)
    lead = ":" if len(largest) == len(pie.wedges) else ". The largest are"
    return f"{subject} has {counted(len(pie.wedges), 'slice')}{lead} {told}."
