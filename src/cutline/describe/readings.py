"""The values of bars, boxes and cells as text, which sentences and the table share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.describe.marks import Bars, Grid, Wedge
from cutline.describe.scales import Floats, LabelledScale, NumberScale, Scale


def places(scale: Scale, centres: Floats) -> list[str]:
    """Where each of some bars or boxes stands."""
    if labels := scale.nearest_ticks(centres):
        return labels
    if scale.readable:
        return scale.column(centres)
    ranks = (-centres if scale.reverse else centres).argsort().argsort()
    return [f"position {rank + 1} from the {'left' if scale.symbol == 'x' else 'bottom'}" for rank in ranks]


def spans(scale: Scale, lows: Floats, highs: Floats, *, grouped: bool = True) -> list[str]:
    """'3 to 5' for each pair, or nothing where it is NaN."""
    ends = zip(scale.column(lows, grouped=grouped), scale.column(highs, grouped=grouped), strict=True)
    return [f"{low} to {high}" if low and high else "" for low, high in ends]


def bin_scale(bars: Bars) -> Scale:
    """Matplotlib fits the view to a histogram's bars, whose outer bins can then end just beyond it."""
    scale = bars.place_scale
    low, high = scale.value_at(np.array([-0.1, 1.1])).tolist()
    first, last = float(bars.starts[0]), float(bars.ends[-1])
    return replace(
        scale,
        low=first if low < first < scale.low else scale.low,
        high=last if scale.high < last < high else scale.high,
    )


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


def is_floating(bars: Bars) -> bool:
    """Its bars start at different values, with nothing under them."""
    return not bars.stacked and bool(np.ptp(bars.bases) > 0)


def bar_values(bars: Bars, *, grouped: bool = True) -> list[str] | None:
    """None where neither the axis nor a label on each bar gives values."""
    scale = bars.value_scale
    if bars.printed or not scale.readable:
        return bars.printed
    if is_floating(bars):
        return spans(scale, bars.bases, bars.tips, grouped=grouped)
    if bars.stacked:
        return thicknesses(scale, bars.bases, bars.tips, grouped=grouped)
    return scale.column(bars.tips, grouped=grouped)


def thicknesses(scale: Scale, lows: Floats, highs: Floats, *, grouped: bool = True) -> list[str]:
    """The size of each part of a stack."""
    if not isinstance(scale, NumberScale):
        return spans(scale, lows, highs, grouped=grouped)
    starts = np.where(lows == 0, 0, scale.clip(lows))
    whole = (scale.holds(highs) & (scale.holds(lows) | (lows == 0))).tolist()
    texts = scale.lengths(scale.clip(highs) - starts, grouped=grouped)
    return [text if seen else f"{text} in view" for text, seen in zip(texts, whole, strict=True)]


def cell_headings(scale: Scale, centres: Floats, chosen: Sequence[int], noun: str) -> list[str]:
    """The names of some rows or columns of a grid. One that has no label is counted from the top or the left."""
    if isinstance(scale, LabelledScale):
        half_cell = np.abs(np.diff(centres)).min() / 2 if len(centres) > 1 else 0.5
        ticks, labels = np.array(list(scale.ticks)), list(scale.ticks.values())
        gaps = [np.abs(ticks - centres[index]) for index in chosen]
        known = [labels[gap.argmin()] if gap.min() < half_cell * 0.99 else "" for gap in gaps]
    else:
        known = scale.column(centres[list(chosen)]) if scale.readable else [""] * len(chosen)
    counts_upwards = (centres[-1] >= centres[0]) == (scale.reverse if scale.symbol == "y" else not scale.reverse)
    return [
        label or f"{noun} {index + 1 if counts_upwards else len(centres) - index}"
        for label, index in zip(known, chosen, strict=True)
    ]


def cell_value(grid: Grid, row: int, column: int) -> str:
    """What is written in a cell, or else what its colour says. Empty where neither gives a value."""
    if printed := grid.printed.get((row, column)):
        return printed
    return grid.colour_scale.show(float(grid.values[row, column])) if grid.colour_scale.readable else ""


def share(wedge: Wedge) -> str:
    """A slice's share of its pie, with what is written on it."""
    if wedge.printed.endswith("%") and wedge.printed[0].isdigit():
        return wedge.printed
    percent = "under 1%" if wedge.share < 0.005 else f"{wedge.share:.0%}"
    return f"{percent} ({wedge.printed})" if wedge.printed else percent
