"""Reads a Plotly figure."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.describe.marks import Line, Mark, Note, NotRead, Panel, Picture, Reference, Shape, Unknown
from cutline.describe.scales import Floats
from cutline.describe.tidy import tidied
from cutline.describe.web import traces as fitting
from cutline.describe.web.bins import bin_of, plotly_bins
from cutline.describe.web.plotly_options import (
    Json,
    array_of,
    error_bars,
    height_function,
    is_array,
    leaves_ink,
    limits_of,
    references_of,
)
from cutline.describe.web.traces import DATE, Axis, Cells, Item, Slices, Trace, Unreadable, label_of, panel_of, text_of

_KINDS = {
    "3-D plot": "scatter3d|surface|mesh3d|cone|volume|isosurface|streamtube",
    "map": ".*(geo|map|mapbox|choropleth)(?<!heatmap)(?<!treemap)",
    "polar plot": ".*polar.*",
    "violin plot": "violin",
    "contour plot": ".*contour",
    "heat map": "histogram2d|heatmap",
    "histogram": "histogram",
    "box plot": "box",
    "image": "image",
    "table": "table",
}
_ON_AXES = re.compile(
    "scatter|scattergl|bar|box|violin|histogram.*|heatmap|contour|image|waterfall|funnel|candlestick|ohlc"
)
_PATTERNS = {
    "dot": "dotted",
    "dash": "dashed",
    "longdash": "dashed",
    "dashdot": "dash-dotted",
    "longdashdot": "dash-dotted",
}
_STEPS = {"vh": 0, "hvh": 0.5, "hv": 1}
_MOST_WITH_MARKERS = 19  # points of a line, unless its mode is given
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


class _Domain(NamedTuple):
    """Where a panel is, as shares of the figure."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def of(cls, holder: Json) -> "_Domain":
        domain = holder.get("domain", {})
        column, row = domain.get("column", 0), domain.get("row", 0)  # of a grid, which gives only an order
        return cls(*domain.get("x", (column, column + 1)), *domain.get("y", (-row, 1 - row)))


class _Placed(NamedTuple):
    panel: Panel
    domain: _Domain


def picture_of(spec: Json) -> Picture:
    layout = spec.get("layout", {})
    every_trace = spec.get("data", ())
    traces = [trace for trace in every_trace if trace.get("visible", True) is True]
    on_axes = [trace for trace in traces if _ON_AXES.fullmatch(_type(trace))]
    figure = _Figure(layout, on_axes, every_trace)
    others = _panels_without_axes(layout, [each for each in traces if not _ON_AXES.fullmatch(_type(each))], every_trace)
    placed = sorted([*figure.panels(), *others], key=lambda each: (-each.domain.top, each.domain.left))
    for panel, domain in placed if len(placed) > 1 else ():
        panel.title = panel.title or figure.title_over(domain)
    panels = [each.panel for each in placed]
    notes = figure.notes_left
    if spec.get("frames") and panels:
        panels[0].marks.append(Unknown(x=panels[0].x, y=panels[0].y, kind="animation"))
    return Picture(panels, text_of(layout.get("title")), tuple(notes))


def _type(trace: Json) -> str:
    return str(trace.get("type", "scatter"))


def _subplot(trace: Json) -> tuple[str, str]:
    return trace.get("xaxis", "x"), trace.get("yaxis", "y")


def _unreadable(trace: Json) -> Unreadable:
    return Unreadable(next((kind for kind, types in _KINDS.items() if re.fullmatch(types, _type(trace))), "chart"))


def _panels_without_axes(layout: Json, traces: list[Json], all_traces: list[Json]) -> list[_Placed]:
    panels: dict[object, _Placed] = {}
    for trace in traces:
        if _type(trace) == "pie":
            sizes: dict[str, float] = defaultdict(float)
            values = array_of(trace["values"]) if "values" in trace else [1] * len(array_of(trace["labels"]))
            for label, size in zip(array_of(trace.get("labels", range(len(values)))), values, strict=False):
                if size is not None and size > 0 and label not in layout.get("hiddenlabels", ()):
                    sizes[label_of(label)] += size
            pie = panel_of([Slices(sizes, all_traces.index(trace))], Axis(), Axis(), text_of(trace.get("title")))
            panels[id(trace)] = _Placed(pie, _Domain.of(trace))
        else:
            kind, scene = _unreadable(trace), trace.get("scene", "scene")
            panel = panel_of([kind], Axis(), Axis())
            panels[kind, scene] = _Placed(panel, _Domain.of(layout.get(scene, trace)))
            if kind.kind == "3-D plot":
                titles = (text_of(layout.get(scene, {}).get(f"{name}axis", {}).get("title")) for name in "xyz")
                panel.axis_titles = list(filter(None, titles))
                if [each for each in traces if each.get("scene", "scene") == scene] == [trace]:
                    panel.marks = _surface(trace, layout.get(scene, {})) or panel.marks
    return list(panels.values())


def _surface(trace: Json, scene: Json) -> list[Mark]:
    """A surface over a rectangle, with plain axes, is a grid of heights."""
    options = [scene.get(f"{letter}axis", {}) for letter in "xyz"]
    if _type(trace) != "surface" or any(set(each) - {"title"} for each in options):
        return []
    heights = np.array(array_of(trace["z"]), dtype=float)
    across, up = (
        np.array(array_of(trace.get(letter, range(count))))
        for letter, count in zip("xy", heights.shape[::-1], strict=True)
    )
    across, up = np.broadcast_arrays(across, up[:, None] if up.ndim == 1 else up)
    if {across.dtype.kind, up.dtype.kind} - set("if") or np.ptp(across, axis=0).any() or np.ptp(up, axis=1).any():
        return []
    x, y, z = (Axis(text_of(each.get("title")), letter) for each, letter in zip(options, "xyz", strict=True))
    return panel_of([Cells(across[0].astype(float), up[:, 0].astype(float), heights, z)], x, y).marks


class _Figure:
    """The traces that are drawn on x and y axes."""

    def __init__(self, layout: Json, traces: list[Json], all_traces: list[Json]) -> None:
        self._layout, self._traces, self._all_traces = layout, traces, all_traces
        self._axes: dict[str, Axis] = {}
        self._colour_axes: dict[object, Axis] = {}
        self._last_lines: dict[tuple[str, str], Trace] = {}  # which the next trace of a subplot may fill the way to
        self.notes_left = [text for note in layout.get("annotations", ()) if (text := text_of(note))]

    def panels(self) -> list[_Placed]:
        items: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for trace in self._traces:
            across, up = (self._under(trace.get(f"{name}axis", name)) for name in "xy")
            item = self._item(trace)
            if isinstance(item, Trace) and trace.get("opacity") == 0:
                item.kind = ""
            items[across, up].append(item)
        for (across, up), own in items.items():
            fitting.fit_axes(own, self._axis(across), self._axis(up))
            for shape in self._shapes():  # an axis stretches over these too
                for name in {across, up} & set(references_of(shape)):
                    self._axis(name).reach(self._ends(shape, name))
        panels = []
        for (across, up), own in items.items():
            panel = fitting.fitted_panel(own, self._axis(across), self._axis(up))
            panel.legend_title = text_of(self._layout.get("legend", {}).get("title"))
            self._add_annotations(panel, across, up)
            self._add_shapes(panel, across, up)
            panels.append(_Placed(tidied(panel), _Domain(*self._domain(across), *self._domain(up))))
        return panels

    def _options(self, name: str) -> Json:
        return self._layout.get(f"{name[0]}axis{name[1:]}", {})  # type: ignore[no-any-return]

    def _under(self, name: str) -> str:
        """The axis whose panel this one is drawn in."""
        return str(self._options(name).get("overlaying", name))

    def _domain(self, name: str) -> list[float]:
        return list(self._options(name).get("domain", (0, 1)))

    def _axis(self, name: str) -> Axis:
        """Axes that match one another, as those of facets do, are one."""
        name = self._options(name).get("matches") or name
        if name not in self._axes:
            self._axes[name] = self._new_axis(name)
        return self._axes[name]

    def _new_axis(self, name: str) -> Axis:
        options, letter = self._options(name), name[0]
        others = {key: value for key, value in self._layout.items() if key.startswith(f"{letter}axis")}
        group = [options, *(other for other in others.values() if other.get("matches") == name)]
        shown = [each for each in group if each.get("visible", True)]
        kind = options.get("type", "-")
        if kind == "multicategory":
            raise NotRead("nested categories")
        axis = Axis(
            title=next(filter(None, (text_of(each.get("title")) for each in shown)), ""),
            kind=self._kind_of_values(name) if kind == "-" else "number" if kind in ("linear", "log") else kind,
            log=kind == "log",
            reverse="reversed" in str(options.get("autorange")),
            has_labels=any(each.get("showticklabels", True) for each in shown),
            percent=options.get("tickformat", "").endswith("%"),
            prefix=options.get("tickprefix", "$" if "$" in options.get("tickformat", "") else ""),
            suffix=options.get("ticksuffix", ""),
            categories=[label_of(value) for value in array_of(options.get("categoryarray", ()))],
        )
        if axis.kind == "category" and " " in options.get("categoryorder", ""):
            axis.categories = self._sorted_categories(name, *options["categoryorder"].split(" ", 1))
        axis.view, axis.bounds = limits_of(options, is_log=axis.log)
        if "tickvals" in options:
            axis.has_labels &= len(array_of(options["tickvals"])) > 0
            if "ticktext" in options:
                axis.renamed = dict(
                    zip(array_of(options["tickvals"]), map(label_of, options["ticktext"]), strict=False)
                )
        if options.get("overlaying") or any(other.get("overlaying") == name for other in others.values()):
            side = options.get("side", "left" if letter == "y" else "bottom")
            axis.side = f"{side}-hand" if letter == "y" else side
        return axis

    def _sorted_categories(self, name: str, by: str, direction: str) -> list[str]:
        letter, other = "xy" if name[0] == "x" else "yx"
        columns = []
        for each in self._traces:
            if letter in each and each.get(f"{letter}axis", letter) == name:
                labels = list(map(label_of, array_of(each[letter])))
                sizes = pd.Series(array_of(each[other]) if other in each else 1, index=labels)
                is_binned = _type(each) == "histogram"
                columns.append(
                    sizes.groupby(level=0, sort=False).agg(height_function(each, other)) if is_binned else sizes
                )
        groups, is_rising = pd.concat(columns).groupby(level=0, sort=False), direction == "ascending"
        if by == "category":
            return sorted(map(str, groups.groups), reverse=not is_rising)
        if by not in ("total", "sum", "min", "max", "mean", "median"):
            raise NotRead(by)
        return list(groups.agg("sum" if by == "total" else by).sort_values(ascending=is_rising, kind="stable").index)

    def _kind_of_values(self, name: str) -> str:
        letter = name[0]
        own = (each for each in self._traces if each.get(f"{letter}axis", letter) == name)
        trace = next((each for each in own if each.get(letter, True)), {})
        if letter not in trace and _type(trace) == "box":
            return "category"
        trace = {letter: [trace.get(f"{letter}0", 0)], **trace}
        if isinstance(trace[letter], Mapping):
            return "number"
        # Plotly goes by the distinct values of a sample, and wants two to one against numbers.
        sample = trace[letter][:: max(len(trace[letter]) // 1000, 1)]
        if any(map(is_array, sample)):
            raise NotRead("nested categories")
        values = set(sample) - {None}
        texts = [value for value in values if isinstance(value, str)]
        numbers = sum(type(value) in (int, float) for value in values)
        numerals = sum(bool(_NUMBER.fullmatch(text)) for text in texts)
        if sum(bool(DATE.match(text)) for text in texts) > 2 * (numbers + numerals):
            return "date"
        if self._layout.get("template", {}).get("layout", {}).get("autotypenumbers") != "strict":
            numbers += numerals
        return "category" if len(values) - numbers > 2 * numbers else "number"

    def _name(self, trace: Json) -> str:
        """A facet's trace is named by the entry of its group, which another panel's trace put in the legend."""
        listed = [each for each in self._all_traces if each.get("showlegend", True) and each.get("visible", True)]
        has_legend = self._layout.get("showlegend", len(listed) > 1 or any(each.get("showlegend") for each in listed))
        if not has_legend:
            return ""
        if trace.get("showlegend", True):
            return text_of(trace.get("name", f"trace {self._number(trace)}"))
        group = trace.get("legendgroup")
        has_entry = group and any(
            all(each.get(key) == trace.get(key) for key in ("legendgroup", "name"))
            and (each.get("mode"), trace.get("mode")) != ("markers", "lines")  # that of its points names no trend line
            for each in listed
        )
        return text_of(trace.get("name")) if has_entry else ""

    def _number(self, trace: Json) -> int:
        return next(at for at, each in enumerate(self._all_traces) if each is trace)

    def _colour(self, trace: Json) -> str:
        """Empty if it has several."""
        parts = (
            ("line", "marker")
            if _type(trace).startswith("scatter") and "lines" in trace.get("mode", "lines")
            else ("marker", "line")
        )
        for colour in (trace.get(part, {}).get("color") for part in parts):
            if colour is not None:
                return colour if isinstance(colour, str) else ""
        cycle = self._layout.get("colorway") or self._layout.get("template", {}).get("layout", {}).get("colorway")
        return str(cycle[self._number(trace) % len(cycle)]) if cycle else ""

    def _item(self, trace: Json) -> Item:
        axes = self._axis(trace.get("xaxis", "x")), self._axis(trace.get("yaxis", "y"))
        kind = _type(trace)
        if kind == "heatmap":
            return self._heat_map(trace, *axes)
        is_normalised = self._layout.get("barnorm") if kind in ("bar", "histogram") else trace.get("groupnorm")
        has_own_quartiles = (
            "q1" in trace or trace.get("sizemode") == "sd" or trace.get("quartilemethod", "linear") != "linear"
        )
        if kind not in ("scatter", "scattergl", "bar", "box", "histogram") or is_normalised or has_own_quartiles:
            return _unreadable(trace)
        if kind.startswith("scatter"):
            horizontal = trace.get("orientation") == "h" and "stackgroup" in trace
        else:
            only = "y" if kind == "histogram" else "x"
            horizontal = trace.get("orientation", "h" if {"x", "y"} & set(trace) == {only} else "v") == "h"
        place, value = "yx" if horizontal else "xy"
        along, value_axis = axes[::-1] if horizontal else axes
        found = Trace(kind, np.empty(0), np.empty(0), self._name(trace), horizontal, axes=axes, subplot=_subplot(trace))
        found.colour, found.pattern = self._colour(trace), _PATTERNS.get(trace.get("line", {}).get("dash"), "")
        if kind == "histogram":
            return self._histogram(trace, found, along)
        columns = {letter: array_of(trace[letter]) for letter in "xy" if letter in trace}
        count = min(map(len, columns.values()), default=0)
        found.values, found.places = (
            axis.places(columns[letter][:count]) if letter in columns else self._counted(trace, letter, axis, count)
            for letter, axis in ((value, value_axis), (place, along))
        )
        found.errors = error_bars(trace.get(f"error_{value}", {}), found.values)
        found.place_errors = error_bars(trace.get(f"error_{place}", {}), found.places)
        if kind == "box" and trace.get("boxpoints") == "all" and not leaves_ink(trace.get("line", {})):
            # This is how Plotly Express draws a strip or a rug.
            found.kind = "rug" if str(trace.get("marker", {}).get("symbol")).startswith("line-") else "points"
        elif kind == "box":
            found.kind = "boxes"
            found.whisker_reach = np.inf if trace.get("boxpoints") is False else 1.5
        elif kind == "bar":
            self._as_bars(trace, found)
        else:
            return self._scatter(trace, found)
        return found

    def _counted(self, trace: Json, letter: str, axis: Axis, count: int) -> Floats:
        """The places of a trace that lists none on this axis."""
        if _type(trace) == "box":
            name = trace.get("name", f"trace {self._number(trace)}")
            return axis.places([trace.get(f"{letter}0", name)]).repeat(count)
        step = trace.get(f"d{letter}", 1) / (86_400_000 if axis.kind == "date" else 1)
        return np.asarray(axis.positions([trace.get(f"{letter}0", 0)]) + step * np.arange(count))

    def _as_bars(self, trace: Json, found: Trace) -> None:
        found.kind, found.is_diverging = "bars", self._layout.get("barmode") != "stack"
        if "base" in trace:
            assert found.axes
            value_axis = found.axes[0 if found.horizontal else 1]
            found.bases = np.zeros(len(found.values)) + value_axis.places(np.atleast_1d(array_of(trace["base"])))
            found.values = found.values + found.bases
        elif self._layout.get("barmode") in ("stack", "relative"):
            found.stack = found.axes, trace.get("offsetgroup") or ""
        if found.bases is None and self._layout.get("barmode") != "overlay":
            found.add_up_repeats()

    def _scatter(self, trace: Json, found: Trace) -> Item:
        mode = trace.get("mode", "lines" if len(found.values) > _MOST_WITH_MARKERS else "lines+markers")
        line, marker = trace.get("line", {}), trace.get("marker", {})
        last = self._last_lines.get(found.subplot)
        if trace.get("connectgaps") and found.errors is None and found.place_errors is None and "lines" in mode:
            known = np.isfinite(found.places + found.values)
            found.places, found.values = found.places[known], found.values[known]
        if trace.get("stackgaps", "infer zero") != "infer zero" or line.get("shape") == "vhv":
            return Unreadable("chart")
        if trace.get("stackgroup"):
            found.kind, found.stack = "area", (trace["stackgroup"], found.axes)
        elif trace.get("fill", "none") == "tozeroy" or (trace.get("fill") == "tonexty" and not last):
            found.kind = "area"
        elif trace.get("fill") == "toself":
            found.kind = "shape"
        elif trace.get("fill") == "tonexty" and last and np.array_equal(last.places, found.places):
            found.kind, found.bases = "area", last.values
        elif trace.get("fill", "none") != "none" or not ("lines" in mode or "markers" in mode):
            return Unreadable("drawing of shapes")
        elif "lines" in mode and len(found.values) > 1 and leaves_ink(line):
            found.kind, found.step = "line", _STEPS.get(line.get("shape"))
        elif "markers" not in mode or not leaves_ink(marker):
            found.kind = ""
        else:
            found.kind = "points"
            if is_array(marker.get("size")):
                found.sizes = np.asarray(array_of(marker["size"]), dtype=float)[: len(found.values)]
            if is_array(marker.get("color")):
                found.colour_axis = self._colour_axis(marker, "c", has_bar="colorbar" in marker)
                found.colours = found.colour_axis.places(array_of(marker["color"]))
        if not found.stack:
            self._last_lines[found.subplot] = found
        return found

    def _colour_axis(self, holder: Json, prefix: str, *, has_bar: bool) -> Axis:
        key: object = id(holder)
        if shared := holder.get("coloraxis"):
            key, holder, prefix, has_bar = shared, self._layout.get(shared, {}), "c", True
        ends = holder.get(f"{prefix}min"), holder.get(f"{prefix}max")
        bar = holder.get("colorbar", {})
        axis = Axis(text_of(bar.get("title")), view=None if None in ends else ends)
        axis.has_labels = holder.get("showscale", has_bar) and "ticktext" not in bar
        return self._colour_axes.setdefault(key, axis)

    def _heat_map(self, trace: Json, x: Axis, y: Axis) -> Item:
        values = np.array(array_of(trace["z"]), dtype=float)
        if values.ndim != 2 or trace.get("transpose"):
            return _unreadable(trace)
        rows, columns = (
            axis.places(array_of(trace[letter])[: count + 1])
            if letter in trace
            else self._counted(trace, letter, axis, count)
            for letter, axis, count in zip("yx", (y, x), values.shape, strict=True)
        )
        if (len(rows), len(columns)) != values.shape:
            return _unreadable(trace)
        return Cells(columns, rows, values, self._colour_axis(trace, "z", has_bar=True), _subplot(trace))

    def _histogram(self, trace: Json, found: Trace, along: Axis) -> Item:
        place, value = "yx" if found.horizontal else "xy"
        function = height_function(trace, value)
        if along.kind == "date" or along.log or trace.get("cumulative", {}).get("enabled"):
            return _unreadable(trace)
        numbers = places = along.places(array_of(trace.get(place, ())))
        if np.isnan(places).all():
            return found
        if along.kind == "number":
            bin_edges = self._bins(trace, place, along)
            numbers = bin_of(places, bin_edges)
            numbers[(numbers < 0) | (numbers >= len(bin_edges) - 1)] = np.nan
        weights = pd.Series(np.ones(len(places)) if function == "count" else np.asarray(array_of(trace[value]), float))
        sizes = weights.groupby(numbers).agg(function)
        found.places, found.values, width = sizes.index.to_numpy(float), sizes.to_numpy(float), 1.0
        if along.kind == "number" and function not in ("count", "sum"):  # such heights make no distribution
            width = bin_edges[1] - bin_edges[0]
            found.places = bin_edges[0] + (found.places + 0.5) * width
        elif along.kind == "number":
            occupied = np.arange(found.places.min(), found.places.max() + 1)
            found.values, width = sizes.reindex(occupied, fill_value=0).to_numpy(float), bin_edges[1] - bin_edges[0]
            found.places, found.ends = bin_edges[occupied.astype(int)], bin_edges[occupied.astype(int) + 1]
        total = found.values.sum()
        divisors = {
            "": 1,
            "percent": total / 100,
            "probability": total,
            "density": width,
            "probability density": total * width,
        }
        found.values = found.values / divisors[trace.get("histnorm", "")]
        self._as_bars(trace, found)
        return found

    def _bins(self, trace: Json, letter: str, axis: Axis) -> Any:
        """Histograms share their bins if they are in one group, or side by side or stacked in one panel."""

        def shares_bins(other: Json) -> bool:
            if _type(other) != "histogram" or letter not in other:
                return False
            in_one_panel = all(other.get(f"{name}axis") == trace.get(f"{name}axis") for name in "xy")
            in_one_group = "bingroup" in trace and other.get("bingroup") == trace["bingroup"]
            return other is trace or in_one_group or (in_one_panel and self._layout.get("barmode") != "overlay")

        group = list(filter(shares_bins, self._traces))
        values = np.concatenate([axis.places(array_of(each[letter])) for each in group])
        values = values[np.isfinite(values)]
        given = {key: value for each in reversed(group) for key, value in each.get(f"{letter}bins", {}).items()}
        most = next((each[f"nbins{letter}"] for each in group if f"nbins{letter}" in each), None)
        return plotly_bins(values, most, given)

    def _add_annotations(self, panel: Panel, across: str, up: str) -> None:
        x, y = self._axis(across), self._axis(up)
        for note in self._notes_on(across, up) if not (x.log or y.log) else ():
            at = float(x.positions([note["x"]])[0]), float(y.positions([note["y"]])[0])
            panel.notes.append(Note(self._taken(note), at))

    def title_over(self, domain: _Domain) -> str:
        """Subplots and facets have notes for their titles."""
        notes = self._notes_on("paper", "paper")
        # In a grid of facets, a title over the top row is its whole column's.
        tops = [domain.top, 1] if any(note.get("textangle") == 90 for note in notes) else [domain.top]

        def is_title(note: Json) -> bool:
            if note.get("textangle") == 90:
                return bool(np.isclose(note["y"], (domain.bottom + domain.top) / 2))
            return bool(np.isclose(note["x"], (domain.left + domain.right) / 2) and np.isclose(note["y"], tops).any())

        return ", ".join(map(self._taken, filter(is_title, notes)))

    def _notes_on(self, across: str, up: str) -> list[Json]:
        notes = (note for note in self._layout.get("annotations", ()) if references_of(note) == (across, up))
        return [note for note in notes if text_of(note) and None not in (note.get("x"), note.get("y"))]

    def _taken(self, note: Json) -> str:
        text = text_of(note)
        self.notes_left = [each for each in self.notes_left if each != text]
        return text

    def _shapes(self) -> list[Json]:
        shapes = (shape for shape in self._layout.get("shapes", ()) if shape.get("visible", True) is True)
        return [shape for shape in shapes if {"x0", "x1", "y0", "y1"} <= set(shape)]

    def _ends(self, shape: Json, name: str) -> Floats:
        return self._axis(name).positions([shape[f"{name[0]}0"], shape[f"{name[0]}1"]])

    def _add_shapes(self, panel: Panel, across: str, up: str) -> None:
        for shape in self._shapes():
            references, kind = references_of(shape), shape.get("type", "rect")
            if references == (across, up):
                x, y = self._ends(shape, across), self._ends(shape, up)
                if kind == "line":
                    panel.marks.append(Line(x=panel.x, y=panel.y, points=np.column_stack([x, y])))
                else:
                    corners = np.column_stack([x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]])
                    panel.marks.append(Shape(x=panel.x, y=panel.y, points=corners, is_oval=kind == "circle"))
            for name, other in ((across, up), (up, across)):
                if set(references) in ({name, f"{other} domain"}, {name, "paper"}):
                    low, high = sorted(self._ends(shape, name).tolist())
                    if low == high or kind == "rect":
                        panel.marks.append(
                            Reference(x=panel.x, y=panel.y, horizontal=name == across, low=low, high=high)
                        )
