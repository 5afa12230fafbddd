"""Makes marks from Plotly's traces: columns of values, on axes that fit themselves to them."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.describe import marks as kinds
from cutline.describe.colours import colour_name
from cutline.describe.grammar import stepped
from cutline.describe.labels import CATEGORY_REACH, scale_of_labels
from cutline.describe.marks import Band, Bars, Box, Boxes, Grid, Line, Mark, Panel, Points, Shape, Wedge, Wedges
from cutline.describe.scales import Floats, LabelledScale, NumberScale, Placement, Scale, WrittenScale, date_writer

_MARGIN = 0.05
_HALF_BAR = 0.4
# What Plotly takes for a date. It passes over a time zone.
DATE = re.compile(
    r"^\s*(\d{4}(?:-\d\d?(?:-\d\d?(?:[ T]\d\d?(?::\d\d){0,2}(?:\.\d+)?)?)?)?)(?:Z|[-+]\d\d:?(?:\d\d)?)?\s*$"
)


@dataclass(eq=False)
class Axis:
    title: str = ""
    symbol: str = "colour"  # of an axis that gives the values of cells: "z" for the heights of a surface
    kind: str = "number"  # or "date" or "category"
    log: bool = False
    view: Sequence[Any] | None = None  # its two ends, if the author set them
    bounds: tuple[Any, Any] = (None, None)  # which it doesn't reach beyond, where the author set them
    reverse: bool = False
    has_labels: bool = True
    percent: bool = False
    prefix: str = ""
    suffix: str = ""
    side: str = ""
    categories: list[str] = field(default_factory=list)  # in order; others are added as they are met
    renamed: dict[Any, str] | None = None  # the only labels that it shows, by value
    extent: list[float] = field(default_factory=list)  # of what has been drawn on it

    def places(self, values: Any) -> Floats:
        """Values as numbers: days for dates, and positions for categories. NaN where one is missing."""
        if self.kind == "category":
            codes, distinct = pd.factorize(np.fromiter(values, object))
            labels = list(map(label_of, distinct))
            self.categories[:] = dict.fromkeys([*self.categories, *labels])
            position = {label: index for index, label in enumerate(self.categories)}
            return np.array([*map(position.get, labels), np.nan], dtype=float)[codes]
        series = pd.Series(values)
        if self.kind == "date":
            if series.dtype.kind in "iuf":
                return np.asarray(series / 86_400_000, dtype=float)
            try:
                moments = pd.to_datetime(series, format="ISO8601").dt.tz_localize(None)
            except ValueError:  # some are no dates, or summer time changes their zone
                moments = pd.to_datetime(series.astype(str).str.extract(DATE)[0], format="ISO8601", errors="coerce")
            return np.asarray((moments - pd.Timestamp(0)) / pd.Timedelta(days=1), dtype=float)
        return np.asarray(pd.to_numeric(series, errors="coerce"), dtype=float)

    def positions(self, values: Sequence[Any]) -> Floats:
        """The places of a shape or a note, for which a number counts along the categories."""
        if self.kind != "category":
            return self.places(values)
        return np.array([self.places([value])[0] if isinstance(value, str) else value for value in values], dtype=float)

    def in_own_units(self, places: Floats) -> list[Any]:
        """The reverse of `places`. One beside a category, as a bar of a group is, stays a number."""
        if self.kind == "date":
            return list(np.datetime_as_string((places * 86_400_000).round().astype("datetime64[ms]")).tolist())
        labels = dict(enumerate(self.categories)) if self.kind == "category" else {}
        return [labels.get(place, float(f"{place:.6g}")) for place in places.tolist()]

    def reach(self, *arrays: Any) -> None:
        for values in (each for each in arrays if each is not None):
            shown = values[np.isfinite(values) & (values > 0 if self.log else True)]
            if len(shown):
                self.extent += [float(shown.min()), float(shown.max())]

    def scale(self, symbol: str) -> Scale:
        ends: Any
        spacing: dict[str, Any] = {"spacing": "log", "forward": np.log10, "backward": _power} if self.log else {}
        if self.view is not None:
            ends = np.asarray(self.view, dtype=float) if self.kind == "category" else self.places(self.view)
        else:
            drawn: Any = np.array([min(self.extent, default=1), max(self.extent, default=1)])
            even: Any = np.log10(drawn) if self.log else drawn
            even = even + np.array([-1, 1]) * (np.ptp(even) * _MARGIN or 1)
            ends = _power(even) if self.log else even
        least, most = (np.nan if end is None else self.positions([end])[0] for end in self.bounds)
        low, high = float(np.fmax(ends.min(), least)), float(np.fmin(ends.max(), most))
        common = {"symbol": symbol, "low": low, "high": high, "title": self.title}
        common |= {"reverse": self.reverse or bool(ends[0] > ends[1]), "side": self.side, **spacing}
        if not self.has_labels:
            return Scale(**common)  # type: ignore[arg-type]
        return self._labelled(common, high - low)

    def _labelled(self, common: dict[str, Any], length: float) -> Scale:
        if self.renamed:
            ticks = dict(zip(self.places(list(self.renamed)).tolist(), self.renamed.values(), strict=True))
            if self.kind == "category":
                return LabelledScale(**common, ticks=ticks, reach=CATEGORY_REACH)
            return scale_of_labels(ticks, common, may_be_rounded=False)
        if self.kind == "category":
            return LabelledScale(**common, ticks=dict(enumerate(self.categories)), reach=CATEGORY_REACH)
        if self.kind == "date":
            return WrittenScale(**common, write=date_writer(length))
        factor, suffix = (100, "%") if self.percent else (1, self.suffix)
        return NumberScale(**common, factor=factor, prefix=self.prefix, suffix=suffix)


def _power(exponents: Any) -> Any:
    return 10.0**exponents


@dataclass(eq=False)
class Trace:
    """One series. `places` and `values` are x and y, or y and x if it is horizontal."""

    kind: str  # "line", "points", "rug", "bars", "area", "boxes", "shape", or "" if it leaves no ink
    places: Floats
    values: Floats
    name: str = ""
    horizontal: bool = False
    stack: object = None  # traces that share one stand on each other
    is_diverging: bool = False  # its negative values have a stack of their own, downwards from zero
    ends: Floats | None = None  # of a histogram's bins, which `places` then begin
    bases: Floats | None = None
    errors: Floats | None = None
    place_errors: Floats | None = None
    step: float | None = None  # where a step line turns, as a share of the way from one point to the next
    colours: Floats | None = None
    colour_axis: Axis | None = None
    sizes: Floats | None = None
    colour: str = ""
    pattern: str = ""
    whisker_reach: float = 1.5
    axes: tuple[Axis, Axis] | None = None  # x and y, where they are not the panel's
    subplot: tuple[str, str] = ("", "")  # Plotly's names for them

    def add_up_repeats(self) -> None:
        """Bars of one series at one place are drawn one on another, and look like a single bar."""
        if self.ends is None and self.errors is None and (self.is_diverging or not (self.values < 0).any()):
            totals: Any = pd.Series(self.values).groupby([self.places, self.values < 0]).sum(min_count=1)
            self.places, self.values = totals.index.get_level_values(0).to_numpy(float), totals.to_numpy(float)


class Cells(NamedTuple):
    """A heat map."""

    columns: Floats
    rows: Floats
    values: Floats
    colour_axis: Axis
    subplot: tuple[str, str] = ("", "")


class Slices(NamedTuple):
    sizes: Mapping[str, float]
    trace: int = 0  # its number in the figure


class Unreadable(NamedTuple):
    kind: str


Item = Trace | Cells | Slices | Unreadable


def label_of(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(bool(value)).lower()
    return f"{value:.15g}" if isinstance(value, float) else text_of(str(value))


def text_of(title: Any) -> str:
    """A title, which may be given as text, as lines or as an object. Plotly allows a few HTML tags in it."""
    if isinstance(title, Mapping):
        title = title.get("text")
    if isinstance(title, list):
        title = " ".join(map(str, title))
    without_tags = re.sub(r"</?(b|i|em|sub|sup|span|a)\b[^<>]*>", "", re.sub(r"<br */?>", " ", str(title or "")))
    return " ".join(html.unescape(without_tags).split())


def panel_of(items: Sequence[Item], x: Axis, y: Axis, title: str = "") -> Panel:
    fit_axes(items, x, y)
    return fitted_panel(items, x, y, title)


def fit_axes(items: Sequence[Item], x: Axis, y: Axis) -> None:
    """Stacks the traces and stretches the axes over them. Panels that share axes must all be fitted first."""
    traces = [item for item in items if isinstance(item, Trace)]
    _stack([trace for trace in traces if trace.stack is not None])
    for trace in traces:
        across, up = trace.axes or (x, y)
        along, value_axis = (up, across) if trace.horizontal else (across, up)
        if trace.kind in ("bars", "area") and trace.bases is None:
            trace.bases = np.zeros(len(trace.values))
        along.reach(trace.places, trace.ends, trace.place_errors)
        value_axis.reach(trace.values, trace.bases, trace.errors)
    for item in items:
        if isinstance(item, Cells):
            x.reach(item.columns)
            y.reach(item.rows)


def _stack(traces: list[Trace]) -> None:
    """Turns each value into a base and a top."""
    for area in [trace for trace in traces if trace.kind == "area"]:  # each has a zero where only others have a value
        places = np.unique(np.concatenate([trace.places for trace in traces if trace.stack == area.stack]))
        values = np.zeros(len(places))
        values[np.searchsorted(places, area.places)] = np.nan_to_num(area.values)
        area.places, area.values = places, values
    tops: dict[tuple[object, float, bool], float] = defaultdict(float)
    has_signed_areas = any(trace.kind == "area" and (trace.values < 0).any() for trace in traces)
    for trace in traces:
        bases = []
        for place, value in zip(trace.places.tolist(), np.nan_to_num(trace.values).tolist(), strict=True):
            key = trace.stack, place, trace.is_diverging and value < 0
            bases.append(tops[key])
            tops[key] += value
        trace.bases = np.array(bases)
        if trace.kind == "bars" and (trace.values * trace.bases < 0).any():
            raise kinds.NotRead("bars that turn back over those under them")
        trace.values = trace.values + trace.bases
    if has_signed_areas or not any(trace.bases is not None and trace.bases.any() for trace in traces):
        for trace in traces:
            trace.stack = None


def fitted_panel(items: Sequence[Item], x: Axis, y: Axis, title: str = "") -> Panel:
    scales = {x: x.scale("x"), y: y.scale("y")}
    panel = Panel(x=scales[x], y=scales[y], title=title)
    for item in items:
        if isinstance(item, Trace):
            for axis, symbol in zip(item.axes or (), "xy", strict=False):
                if axis not in scales:
                    scales[axis] = axis.scale(symbol)
            across, up = item.axes or (x, y)
            for axis, name in zip((across, up), item.subplot, strict=True):
                scales[axis].placement = Placement(axis.in_own_units, name) if name else None
            look = {"colour": item.colour, "colour_name": colour_name(item.colour), "pattern": item.pattern}
            panel.marks += _marks(item, {"x": scales[across], "y": scales[up], "name": item.name, **look})
        else:
            if isinstance(item, Cells) and all(item.subplot):
                panel.x.placement = Placement(x.in_own_units, item.subplot[0])
                panel.y.placement = Placement(y.in_own_units, item.subplot[1])
            panel.marks.append(_whole_mark(item, {"x": panel.x, "y": panel.y}))
    return panel


def _whole_mark(item: Cells | Slices | Unreadable, common: dict[str, Any]) -> Mark:
    if isinstance(item, Unreadable):
        return kinds.Unknown(**common, kind=item.kind)
    if isinstance(item, Slices):
        total = sum(item.sizes.values())
        names = [name for name, size in item.sizes.items() if size > 0]
        # A slice is found in the browser by its trace's number and its label.
        x = Scale(symbol="x", low=0, high=1, placement=Placement(lambda at: [item.trace] * len(at), "pie"))
        y = Scale(symbol="y", low=0, high=len(names), placement=Placement(lambda at: [names[int(n)] for n in at]))
        wedges = [Wedge(name, item.sizes[name] / total, at=(0, number)) for number, name in enumerate(names)]
        return Wedges(x=x, y=y, wedges=wedges)
    key = _key(item.colour_axis, item.values)
    return Grid(**common, columns=item.columns, rows=item.rows, values=item.values, colour_scale=key)


def _key(axis: Axis, values: Floats) -> Scale:
    axis.reach(values)
    return axis.scale(axis.symbol)


def _marks(trace: Trace, common: dict[str, Any]) -> list[Mark]:
    upright = {**common, "horizontal": trace.horizontal}
    if not (trace.kind and len(trace.values)):
        return []
    if trace.kind == "rug":
        return [kinds.Rug(**common, horizontal=not trace.horizontal, places=trace.values)]
    if trace.kind == "shape":
        outline = np.column_stack([trace.places, trace.values])
        return [Shape(**common, points=outline[np.isfinite(outline).all(axis=1)])]
    if trace.kind == "boxes":
        return [Boxes(**upright, boxes=_boxes(trace))]
    if trace.bases is not None:
        drawn = np.flatnonzero(np.isfinite(trace.places + trace.values))
        drawn = drawn[np.argsort(trace.places[drawn], kind="stable")]
        places, bases, tips = trace.places[drawn], trace.bases[drawn], trace.values[drawn]
        is_stacked = trace.stack is not None
        if trace.kind == "area":
            lows, highs = np.minimum(bases, tips), np.maximum(bases, tips)
            return [Band(**upright, places=places, lows=lows, highs=highs, stacked=is_stacked)]
        half = _HALF_BAR * np.diff(np.unique(places)).min(initial=1)
        starts, ends = (places - half, places + half) if trace.ends is None else (places, trace.ends[drawn])
        bars = Bars(**upright, starts=starts, ends=ends, bases=bases, tips=tips, histogram=trace.ends is not None)
        bars.stacked, bars.errors = is_stacked, None if trace.errors is None else trace.errors[drawn]
        return [bars]
    points = np.column_stack([trace.values, trace.places] if trace.horizontal else [trace.places, trace.values])
    errors = (trace.errors, trace.place_errors) if trace.horizontal else (trace.place_errors, trace.errors)
    common = {**common, "points": points, "x_errors": errors[0], "y_errors": errors[1]}
    if trace.step is not None:
        return [Line(**common, kind="step line", path=stepped(points, trace.step))]
    if trace.kind == "line":
        return [Line(**common)]
    cloud = Points(**common, sizes=trace.sizes)
    if trace.colours is not None and trace.colour_axis:
        if (key := _key(trace.colour_axis, trace.colours)).readable and np.isfinite(trace.colours).all():
            cloud.colours, cloud.colour_scale = trace.colours, key
        else:
            cloud.colour_title = key.title
    return [cloud]


def _boxes(trace: Trace) -> list[Box]:
    boxes = []
    known = np.isfinite(trace.places + trace.values)
    for place in np.unique(trace.places[known]).tolist():
        values = trace.values[known & (trace.places == place)]
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75], method="hazen").tolist()
        reach = trace.whisker_reach * (upper - lower) if np.isfinite(trace.whisker_reach) else np.inf
        inside = (values >= lower - reach) & (values <= upper + reach)
        low, high = values[inside].min(initial=lower), values[inside].max(initial=upper)
        boxes.append(Box(place, low, lower, median, upper, high, values[~inside]))
    return boxes
