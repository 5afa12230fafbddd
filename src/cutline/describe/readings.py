"""The values of bars, boxes and cells as they are read off the picture, as numbers and as text for the table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.describe.marks import Bars, Grid, Wedge
from cutline.describe.scales import Floats, LabelledScale, NumberScale, Scale
from cutline.describe.words.values import value
from cutline.phrases import English, Wording, phrase
from cutline.theme.wording import worded


def english(wording: Wording) -> str:
    """Its text, which the writer can still put into another language."""
    if isinstance(wording, str):
        return wording
    text = English(worded(wording))
    text.wording = wording
    return text


def cells(scale: Scale, values: Sequence[float] | Floats) -> list[str]:
    """Each value on a scale that gives values, or nothing for NaN."""
    texts = scale.column(values)
    if all(texts):
        return texts
    return [
        text or ("" if math.isnan(number) else _in_words(scale, number))
        for text, number in zip(texts, values, strict=True)
    ]


def _in_words(scale: Scale, number: float) -> str:
    if isinstance(scale, LabelledScale):
        return english(value(scale, number))
    (limit,) = scale.column([scale.clip(number)])
    message = phrase("above {limit}") if number > scale.high else phrase("below {limit}")
    return english(message._replace(fields={"limit": limit}))


def places(scale: Scale, centres: Floats) -> list[str]:
    """Where each of some bars or boxes stands."""
    if labels := scale.nearest_ticks(centres):
        return labels
    if scale.readable:
        return cells(scale, centres)
    numbers = map(str, (-centres if scale.reverse else centres).argsort().argsort() + 1)
    if scale.symbol == "x":
        return [english(phrase("position {number} from the left", number=number)) for number in numbers]
    return [english(phrase("position {number} from the bottom", number=number)) for number in numbers]


def spans(scale: Scale, lows: Floats, highs: Floats) -> list[str]:
    """'3 to 5' for each pair, or nothing where it is NaN."""
    ends = zip(cells(scale, lows), cells(scale, highs), strict=True)
    return [english(phrase("{low} to {high}", low=low, high=high)) if low and high else "" for low, high in ends]


def bin_scale(bars: Bars) -> Scale:
    """Matplotlib fits the view to a histogram's bars, whose outer bins can then end just beyond it."""
    scale = bars.place_scale
    low, high = scale.value_at(np.array([-0.1, 1.1])).tolist()
    first, last = float(bars.starts[0]), float(bars.ends[-1])
    low, high = first if low < first < scale.low else scale.low, last if scale.high < last < high else scale.high
    return replace(scale, low=low, high=high)


def bar_places(bars: Bars) -> list[str]:
    scale = bars.place_scale
    if bars.histogram and scale.readable and not isinstance(scale, LabelledScale):
        return spans(bin_scale(bars), bars.starts, bars.ends)
    return places(scale, bars.centres)


def bar_sizes(bars: Bars) -> Floats:
    """What a reader compares: each bar's value, up to the edge of the view."""
    tips: Floats = bars.value_scale.clip(bars.tips)
    sizes = tips - np.where(bars.bases == 0, 0, bars.value_scale.clip(bars.bases)) if bars.stacked else tips
    return np.abs(sizes) if isinstance(bars.value_scale, NumberScale) and bars.value_scale.unsigned else sizes


def bar_values(bars: Bars) -> list[str] | None:
    """None where neither the axis nor a label on each bar gives values."""
    scale = bars.value_scale
    if bars.printed or not scale.readable:
        return bars.printed
    if np.ptp(bars.bases) and not bars.stacked:  # they start at different values, with nothing under them
        return spans(scale, bars.bases, bars.tips)
    if bars.stacked:
        return thicknesses(scale, bars.bases, bars.tips)
    return cells(scale, bars.tips)


def thicknesses(scale: Scale, lows: Floats, highs: Floats) -> list[str]:
    """The size of each part of a stack."""
    if not isinstance(scale, NumberScale):
        return spans(scale, lows, highs)
    starts = np.where(lows == 0, 0, scale.clip(lows))
    whole = (scale.holds(highs) & (scale.holds(lows) | (lows == 0))).tolist()
    texts = scale.lengths(scale.clip(highs) - starts)
    return [
        text if seen else english(phrase("{size} in view", size=text)) for text, seen in zip(texts, whole, strict=True)
    ]


def cell_headings(scale: Scale, centres: Floats, chosen: Sequence[int]) -> list[str]:
    """The names of some rows or columns of a grid. One that has no label is counted from the top or the left."""
    if isinstance(scale, LabelledScale):
        half_cell = np.abs(np.diff(centres)).min() / 2 if len(centres) > 1 else 0.5
        ticks, labels = np.array(list(scale.ticks)), list(scale.ticks.values())
        gaps = [np.abs(ticks - centres[index]) for index in chosen]
        known = [labels[gap.argmin()] if gap.min() < half_cell * 0.99 else "" for gap in gaps]
    else:
        known = cells(scale, centres[list(chosen)]) if scale.readable else [""] * len(chosen)
    counts_upwards = (centres[-1] >= centres[0]) == (scale.reverse if scale.symbol == "y" else not scale.reverse)
    numbers = [str(index + 1 if counts_upwards else len(centres) - index) for index in chosen]
    counted = [
        phrase("row {label}", label=n) if scale.symbol == "y" else phrase("column {label}", label=n) for n in numbers
    ]
    return [label or english(count) for label, count in zip(known, counted, strict=True)]


def share(wedge: Wedge) -> str:
    """A slice's share of its pie, with what is written on it."""
    if wedge.printed.endswith("%") and wedge.printed[0].isdigit():
        return wedge.printed
    percent = english(phrase("below {limit}", limit="1%")) if wedge.share < 0.005 else f"{wedge.share:.0%}"
    return with_aside(percent, wedge.printed) if wedge.printed else percent


def with_aside(main: str, aside: str) -> str:
    return english(phrase("{main} ({aside})", main=main, aside=aside))


def is_confusion_matrix(grid: Grid) -> bool:
    titles = f"{grid.x.title} {grid.y.title}".lower()
    compares = "predict" in titles and any(word in titles for word in ("true", "actual"))
    return compares and grid.x.column(grid.columns) == grid.y.column(grid.rows)
