"""Makes marks for the libraries that follow the grammar of graphics, Vega and plotnine.

Both compute a table for each layer, with a row for each item and a column for each end of it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.describe import marks as kinds
from cutline.describe.labels import CATEGORY_REACH
from cutline.describe.marks import Mark
from cutline.describe.scales import Floats, LabelledScale, Scale

_MOST_SHAPES = 8


@dataclass
class Span:
    """Where some items lie along one axis, in the units of its scale."""

    scale: Scale
    main: Floats  # a point, the tip of a bar or the middle of a band
    other: Floats  # the far end; the same as `main` for what has no length
    low: Floats  # the sides of what is drawn
    high: Floats
    is_scaled: bool  # data places them, rather than the edges of the view or a number of pixels

    def of(self, members: Any) -> "Span":
        return replace(self, **{name: getattr(self, name)[members] for name in ("main", "other", "low", "high")})

    def from_zero(self) -> "Span":
        """With the end that is further from zero as the main one, whichever was given first."""
        is_below = self.high <= 0
        return replace(
            self, main=np.where(is_below, self.low, self.high), other=np.where(is_below, self.high, self.low)
        )


@dataclass
class Series:
    """The items of one layer that look alike."""

    x: Span
    y: Span
    common: dict[str, Any]  # the fields that every mark has

    def upright(self, horizontal: bool) -> tuple[Span, Span, dict[str, Any]]:
        """Its places, its values, and the fields of a mark that stands on one axis."""
        places, values = (self.y, self.x) if horizontal else (self.x, self.y)
        return places, values, {**self.common, "horizontal": horizontal}

    @property
    def points(self) -> Floats:
        return np.column_stack([self.x.main, self.y.main])


def key_of(names: list[str], title: str) -> Scale:
    """The scale of colours that stand for categories, which count from 0."""
    ticks = {float(number): name for number, name in enumerate(names)}
    return LabelledScale(symbol="colour", low=0, high=len(names) - 1, title=title, ticks=ticks, reach=CATEGORY_REACH)


def rectangles_of(found: Sequence[Series], key: Scale | None, shades: Floats) -> Iterator[Mark]:
    """They are the cells of a grid, strips across the view, or shapes. `shades` are their values on `key`."""
    left, right, bottom, top = np.hstack([[each.x.low, each.x.high, each.y.low, each.y.high] for each in found])
    (columns, across), (rows, down) = _lanes(left, right), _lanes(bottom, top)
    x, y = found[0].x, found[0].y
    if key and len(columns) and len(rows) and len(np.unique(across * len(rows) + down)) == len(left):
        cells = np.full((len(rows), len(columns)), np.nan)
        cells[down, across] = shades
        yield kinds.Grid(x=x.scale, y=y.scale, columns=columns, rows=rows, values=cells, colour_scale=key)
    elif x.is_scaled != y.is_scaled:
        for series in found:
            _, values, upright = series.upright(horizontal=x.is_scaled)
            for low, high in zip(values.low, values.high, strict=True):
                yield kinds.Reference(**upright, low=low, high=high)
    elif len(left) > _MOST_SHAPES:
        yield kinds.Unknown(x=x.scale, y=y.scale, kind="drawing of shapes")
    else:
        for each in found:
            for x1, x2, y1, y2 in zip(each.x.low, each.x.high, each.y.low, each.y.high, strict=True):
                corners = np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2)])
                yield kinds.Shape(**each.common, points=corners)


def _lanes(lows: Floats, highs: Floats) -> tuple[Floats, Any]:
    """The middles of the rows or columns that cells stand in, and which each is in. There are none if they overlap."""
    middles, first, lanes = np.unique(((lows + highs) / 2).round(9), return_index=True, return_inverse=True)
    overlaps = highs[first][:-1] - lows[first][1:] > (highs - lows)[first][1:] / 4
    return np.empty(0) if overlaps.any() else middles, lanes


def line_of(series: Series, step: float | None = None) -> Mark:
    """`step` is the share of the way from one point to the next at which a step line turns."""
    if step is None:
        return kinds.Line(**series.common, points=series.points)
    return kinds.Line(**series.common, points=series.points, path=stepped(series.points, step), kind="step line")


def stepped(points: Floats, step: float) -> Floats:
    """The corners of a step line, which turns at this share of the way from each point to the next."""
    turns = points[:-1, 0] + step * np.diff(points[:, 0])
    across = np.concatenate([points[:1, 0], turns.repeat(2), points[-1:, 0]])
    return np.column_stack([across, points[:, 1].repeat(2)])


def area_of(series: Series, *, horizontal: bool, is_density: bool = False) -> kinds.Band:
    places, values, upright = series.upright(horizontal)
    drawn = np.flatnonzero(np.isfinite(places.main + values.low + values.high))
    drawn = drawn[places.main[drawn].argsort(kind="stable")]
    return kinds.Band(
        **upright, places=places.main[drawn], lows=values.low[drawn], highs=values.high[drawn], density=is_density
    )


def bars_of(series: Series, *, horizontal: bool, is_histogram: bool) -> Mark:
    places, values, upright = series.upright(horizontal)
    order = np.lexsort((abs(values.other), places.low))
    starts, ends, bases, tips = places.low[order], places.high[order], values.other[order], values.main[order]
    # Rows of one series at one place are drawn one on another, and look like a single bar.
    continues = (starts[1:] == starts[:-1]) & (bases[1:] == tips[:-1])
    first, last = np.append(True, ~continues), np.append(~continues, True)
    bars = kinds.Bars(
        **upright, starts=starts[first], ends=ends[first], bases=bases[first], tips=tips[last], histogram=is_histogram
    )
    return with_empty_bins(bars) if is_histogram else bars


def with_empty_bins(bars: kinds.Bars) -> kinds.Bars:
    """An empty bin may have no row, and reads as a count of zero."""
    width = bars.ends[0] - bars.starts[0]
    numbers = (bars.starts - bars.starts[0]) / width
    if np.allclose(bars.ends - bars.starts, width) and np.allclose(numbers, numbers.round()):
        empty = bars.starts[0] + width * np.setdiff1d(np.arange(round(numbers[-1])), numbers.round())
        at = np.searchsorted(bars.starts, empty)
        bars.starts, bars.ends = np.insert(bars.starts, at, empty), np.insert(bars.ends, at, empty + width)
        bars.bases, bars.tips = np.insert(bars.bases, at, 0), np.insert(bars.tips, at, 0)
    return bars


def rules_of(series: Series, kind: str = "segment") -> Iterator[Mark]:
    for horizontal in (False, True):
        places, values, upright = series.upright(horizontal)
        if not places.is_scaled and values.is_scaled and (values.low == values.high).all():
            yield from (kinds.Reference(**upright, low=at, high=at) for at in np.unique(values.main).tolist())
            return
    for horizontal in (False, True):
        places, values, upright = series.upright(horizontal)
        if (places.low == places.high).all():
            order = places.main.argsort(kind="stable")
            lows, highs = values.low[order], values.high[order]
            yield kinds.Intervals(**upright, places=places.main[order], lows=lows, highs=highs, kind=kind)
            return
    for ends in np.stack([series.points, np.column_stack([series.x.other, series.y.other])], axis=1):
        yield kinds.Line(**series.common, points=ends)
