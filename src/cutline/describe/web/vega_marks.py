"""Makes a mark from the items of a Vega layer that look alike, where that takes more than their places."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.describe import grammar
from cutline.describe import marks as kinds
from cutline.describe.labels import amount_in
from cutline.describe.marks import Mark, Note
from cutline.describe.scales import Floats, Scale, WrittenScale
from cutline.describe.web.vega_scene import Items, View

_THINNEST = 0.01  # of a violin's width, at which it can still be seen
# Bins with such heights make no distribution.
_SUMMARIES = ("mean_", "average_", "median_", "min_", "max_", "q1_", "q3_", "stdev", "variance")


@dataclass
class Series(grammar.Series):
    items: Items
    members: Any  # which of them
    measured: str  # "x", "y", both or neither: the continuous scales that place both ends of each item

    def numbers(self, name: str) -> Floats:
        return np.asarray(self.items.numbers(name)[self.members])

    def first(self, name: str) -> str:
        return str(self.items.values.get(name, [""] * len(self.items.values["x"]))[self.members[0]])


def notes_of(series: Series) -> Iterator[Note]:
    is_placed = series.x.is_scaled or series.y.is_scaled
    for index, (across, up) in zip(series.members, series.points.tolist(), strict=True):
        if text := " ".join(series.items.values["text"][index].split()):
            yield Note(text, (across, up) if is_placed else None)


def area_of(series: Series) -> Mark:
    horizontal = series.first("orient") == "horizontal"
    values = series.x if horizontal else series.y
    is_density = values.scale.title.lower() == "density" or _field(series, values) == "density_end"
    band = grammar.area_of(series, horizontal=horizontal, is_density=is_density and not values.low.any())
    if not (band.lows.any() and _field(series, values).endswith("_end")):
        return band
    # It is in a stack. One that is centred stands on no axis, and is a violin if it is a lone density.
    widths, middles = band.highs - band.lows, (band.lows + band.highs) / 2
    if is_density and np.allclose(middles, middles[0]):
        seen = band.places[widths > _THINNEST * widths.max()]
        violin = kinds.Violin(middles[0], seen.min(), band.places[widths.argmax()], seen.max())
        return kinds.Violins(**series.common, horizontal=not horizontal, violins=[violin])
    return replace(band, stacked=bool(band.lows.min() >= 0))


def _field(series: Series, span: grammar.Span) -> str:
    """The column that places it along one axis. Vega-Lite names what it computes, as in "mean_tip" or "tip_end"."""
    rule = series.items.layer.encoding.get(span.scale.symbol)
    return str(rule.get("field", "")) if isinstance(rule, dict) else ""


def bars_of(series: Series) -> Mark:
    if not series.measured:
        return kinds.Points(**series.common, points=series.points)
    horizontal = series.measured == "x"
    if series.measured == "xy":  # the bars of a histogram are parted by a pixel
        horizontal = "offset" in str(series.items.layer.encoding.get("y")) or not series.x.other.any()
    places, values, _ = series.upright(horizontal)
    if f"exact_{values.scale.symbol}2" in series.items.values:  # or else they stand on the edge of the view
        series = replace(series, x=values.from_zero()) if horizontal else replace(series, y=values.from_zero())
    is_binned = series.measured == "xy" and not isinstance(places.scale, WrittenScale)
    is_histogram = is_binned and not _field(series, values).startswith(_SUMMARIES)
    return grammar.bars_of(series, horizontal=horizontal, is_histogram=is_histogram)


def boxes_of(box: Series, parts: dict[str, list[Series]]) -> Mark:
    horizontal = box.measured == "x"
    places, quartiles, upright = box.upright(horizontal)

    def values_at(place: float, part: str) -> Floats:
        found = [np.empty(0)]
        for at, values, _ in (series.upright(horizontal) for series in parts[part]):
            is_here = abs(at.main - place) < (places.high[0] - places.low[0]) / 4
            found += [values.main[is_here], *([values.other[is_here]] if part == "rule" else [])]
        return np.concatenate(found)

    boxes = []
    for place, lower, upper in sorted(zip(places.main, quartiles.low, quartiles.high, strict=True)):
        whiskers, outliers = values_at(place, "rule"), values_at(place, "outliers")
        median = next(iter(values_at(place, "median")), np.nan)
        low, high = whiskers.min(initial=lower), whiskers.max(initial=upper)
        boxes.append(kinds.Box(place, low, lower, median, upper, high, outliers))
    return kinds.Boxes(**upright, boxes=boxes)


def pie_of(found: list[Series], labels: list[Series], x: Scale, y: Scale, view: View) -> Mark:
    if "outerRadius" in found[0].items.layer.scales:
        return kinds.Unknown(x=x, y=y, kind="polar plot")
    written = [
        (theta, each.items.values["text"][index])
        for each in labels
        for theta, index in zip(each.numbers("theta"), each.members, strict=True)
    ]
    wedges = {}
    for series in found:
        lows, highs = np.sort(np.sort([series.numbers("startAngle"), series.numbers("endAngle")], axis=0))
        # Rows of one name that lie side by side look like a single slice.
        is_parted = ~np.isclose(lows[1:], highs[:-1]) | (not series.common["name"])
        radius = (np.nan_to_num(series.numbers("innerRadius")[0]) + series.numbers("outerRadius")[0]) / 2
        for low, high in zip(lows[np.append(True, is_parted)], highs[np.append(is_parted, True)], strict=True):
            middle, name = (low + high) / 2, series.common["name"]
            label = " ".join(text for theta, text in written if low < theta < high and text != name)
            name, printed = (name, label) if name or amount_in(label) else (label, "")
            at = series.points[0] + radius * np.array([math.sin(middle), math.cos(middle)]) / view.size
            wedges[middle] = kinds.Wedge(name, (high - low) / math.tau, printed, tuple(at))
    return kinds.Wedges(x=x, y=y, wedges=[wedges[middle] for middle in sorted(wedges) if wedges[middle].share > 0])
