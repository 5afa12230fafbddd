"""Reads a Vega-Lite chart whose data is in it, and which computes no more than bins and aggregates."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.describe.marks import Panel, Picture
from cutline.describe.web.bins import bin_of, vega_bins
from cutline.describe.web.traces import (
    Axis,
    Cells,
    Item,
    Slices,
    Trace,
    Unreadable,
    fit_axes,
    fitted_panel,
    label_of,
    text_of,
)

Json = Mapping[str, Any]

_AGGREGATES = {"average": "mean", "count": "size", "distinct": "nunique", "stdev": "std", "variance": "var"}
_AGGREGATES |= {name: name for name in ("max", "mean", "median", "min", "sum")}
_KINDS = {"area": "area", "bar": "bars", "boxplot": "boxes", "line": "line", "trail": "line", "rule": "rule"}
_KINDS |= dict.fromkeys(("circle", "point", "square", "tick"), "points")
_SERIES_CHANNELS = ("color", "fill", "stroke", "shape", "strokeDash", "detail", "xOffset", "yOffset")
_FACETS = ("row", "column", "facet")


class _View(NamedTuple):
    """One mark with its encoding, after inheriting from the charts around it."""

    mark: Json
    encoding: dict[str, Json]
    rows: pd.DataFrame | None  # None if they come from elsewhere, or pass through a transform


def picture_of(spec: Json) -> Picture:
    is_concatenated = any(key in spec for key in ("concat", "hconcat", "vconcat"))
    panels = list(_panels(spec, spec, titled=False))
    title = text_of(spec.get("title"))
    if title and len(panels) == 1 and not is_concatenated:
        panels[0].title, title = title, ""
    return Picture(panels, title)


def _panels(spec: Json, root: Json, *, titled: bool) -> Iterator[Panel]:
    inherited = {key: spec[key] for key in ("data", "transform") if key in spec}
    if parts := spec.get("concat") or spec.get("hconcat") or spec.get("vconcat"):
        for part in parts:
            yield from _panels(inherited | part, root, titled=True)
        return
    if "repeat" in spec or "independent" in str(spec.get("resolve")):
        raise ValueError("scales that differ from panel to panel")
    inner = spec
    if "facet" in spec:
        facets = {"facet": spec["facet"]} if "field" in spec["facet"] else spec["facet"]
        inner = inherited | spec["spec"] | {"encoding": spec["spec"].get("encoding", {}) | facets}
    views = list(_views(inner, root))
    x, y = (_axis(views, channel, root) for channel in "xy")
    items: dict[str, list[Item]] = {}
    for view in views:
        for title, item in _items(view, x, y):
            items.setdefault(title, []).append(item)
    for found in items.values():
        fit_axes(found, x, y)
    own_title = text_of(spec.get("title")) if titled else ""
    for title, found in items.items():
        panel = fitted_panel(found, x, y, ": ".join(filter(None, (own_title, title))))
        keys = (_title(view.encoding[channel]) for view in views for channel in _named_channels(view))
        panel.legend_title = " and ".join(dict.fromkeys(filter(None, keys)))
        yield panel


def _views(spec: Json, root: Json) -> Iterator[_View]:
    for layer in spec.get("layer", ()):
        inherited = {key: spec[key] for key in ("data", "transform") if key in spec}
        yield from _views(inherited | layer | {"encoding": spec.get("encoding", {}) | layer.get("encoding", {})}, root)
    if "mark" in spec:
        data = spec.get("data", {})
        values = data.get("values") or root.get("datasets", {}).get(data.get("name"))
        rows = pd.DataFrame(values) if isinstance(values, list) and not spec.get("transform") else None
        mark = {"type": spec["mark"]} if isinstance(spec["mark"], str) else spec["mark"]
        encoding = {
            channel: _unconditional(definition)
            for channel, definition in spec.get("encoding", {}).items()
            if isinstance(definition, Mapping) and channel != "tooltip"
        }
        # A tooltip's fields split an aggregate as any others do.
        tooltips = spec.get("encoding", {}).get("tooltip", [])
        encoding |= {
            f"tooltip{at}": each for at, each in enumerate(tooltips if isinstance(tooltips, list) else [tooltips])
        }
        shown = {channel: each for channel, each in encoding.items() if {"field", "aggregate", "datum"} & set(each)}
        yield _View(mark, shown, rows)


def _unconditional(definition: Json) -> Json:
    """Before anything is selected, every mark meets a selection's condition."""
    condition = definition.get("condition")
    is_met = isinstance(condition, Mapping) and "param" in condition and condition.get("empty", True)
    return condition if is_met and isinstance(condition, Mapping) else definition


def _title(definition: Json) -> str:
    guide = definition.get("axis") or definition.get("legend") or {}
    for holder in (guide, definition):
        if "title" in holder:
            return text_of(holder["title"])
    field, aggregate = str(definition.get("field", "")).replace("\\", ""), definition.get("aggregate")
    if aggregate == "count":
        return "Count of Records"
    if isinstance(aggregate, str):
        return f"{aggregate.title()} of {field}"
    if unit := definition.get("timeUnit"):
        return f"{field} ({unit})" if isinstance(unit, str) else field
    return f"{field} (binned)" if definition.get("bin") not in (None, False, "binned") else field


def _is_discrete(definition: Json) -> bool:
    is_measure = (
        definition.get("aggregate") or definition.get("bin") or isinstance(definition.get("datum"), int | float)
    )
    return definition.get("type", "quantitative" if is_measure else "nominal") in ("nominal", "ordinal")


def _axis(views: list[_View], channel: str, root: Json) -> Axis:
    definitions = [view.encoding[channel] for view in views if channel in view.encoding]
    if not definitions:
        return Axis(kind="category", has_labels=False)
    first = definitions[0]
    guide, scale = first.get("axis", {}), first.get("scale") or {}
    options = {**root.get("config", {}).get("axis", {}), **(guide or {})}
    if scale.get("type", "linear") not in ("linear", "log", "time", "utc", "band", "point") or "labelExpr" in options:
        raise ValueError("a scale that isn't read")
    is_shown = guide is not None and not options.get("disable")
    kind = (
        "category"
        if _is_discrete(first) and not first.get("bin")
        else "date"
        if first.get("type") == "temporal"
        else "number"
    )
    form = options.get("format", "%" if first.get("stack") == "normalize" else "")
    # A layer's own title takes the place of the titles that the other layers would get from their columns.
    titled = [each for each in definitions if "title" in each or "title" in (each.get("axis") or {})] or definitions
    axis = Axis(
        title=", ".join(dict.fromkeys(filter(None, map(_title, titled)))) if is_shown else "",
        kind=kind,
        log=scale.get("type") == "log",
        reverse=bool(scale.get("reverse")) != (kind == "category" and channel == "y"),
        has_labels=is_shown and options.get("labels", True),
        percent=kind == "number" and form.endswith("%"),
        prefix="$" if "$" in form else "",
    )
    if isinstance(scale.get("domain"), list) and kind == "category":
        axis.categories = [label_of(value) for value in scale["domain"]]
    elif isinstance(scale.get("domain"), list) and (any(view.mark.get("clip") for view in views) or "params" in root):
        axis.view = scale["domain"]  # unless they are clipped, marks beyond the domain are still drawn
    elif kind == "number" and not axis.log and not first.get("bin") and scale.get("zero", "domain" not in scale):
        axis.extent = [0]
    return axis


def _named_channels(view: _View) -> list[str]:
    return [
        channel
        for channel in _series_channels(view)
        if channel not in ("detail", "xOffset", "yOffset") and view.encoding[channel].get("legend", {}) is not None
    ]


def _series_channels(view: _View) -> list[str]:
    return [
        channel for channel in _SERIES_CHANNELS if channel in view.encoding and _is_discrete(view.encoding[channel])
    ]


def _items(view: _View, x: Axis, y: Axis) -> Iterator[tuple[str, Item]]:
    """Each with the title of its panel."""
    kind, encoding = view.mark["type"], view.encoding
    if kind == "text":
        return
    is_computed = any(
        each.get("timeUnit") or each.get("impute") or each.get("bin") == "binned" for each in encoding.values()
    )
    has_ranges = kind != "rule" and ("x2" in encoding or "y2" in encoding)
    if view.rows is None or is_computed or has_ranges or kind not in (*_KINDS, "arc", "rect"):
        yield "", Unreadable("map" if kind == "geoshape" else "chart")
        return
    table = _by_channel(view.rows, encoding)
    for channel, axis in (("x", x), ("y", y)):
        if channel in table and axis.kind == "category":
            axis.places(table[channel].dropna().drop_duplicates().sort_values())
    for title, rows in _split(table, [channel for channel in _FACETS if channel in table]):
        if kind == "arc":
            sizes = rows["theta"].groupby(rows["color"].map(label_of)).sum()
            yield (
                title,
                Slices({str(name): size for name, size in sizes.items()})
                if _named_channels(view)
                else Unreadable("pie chart"),
            )
        elif kind == "rect":
            yield title, _cells(rows, encoding, x, y)
        else:
            yield from ((title, trace) for trace in _traces(view, rows, x, y))


def _split(table: pd.DataFrame, channels: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    if not channels:
        yield "", table
        return
    for key, rows in table.groupby(channels, dropna=False):
        yield ", ".join(dict.fromkeys("null" if pd.isna(value) else label_of(value) for value in key)), rows


def _by_channel(rows: pd.DataFrame, encoding: dict[str, Json]) -> pd.DataFrame:
    """A column for each channel, binned and aggregated. A binned channel also gets its bins' ends, as CHANNEL_end."""
    table = pd.DataFrame(index=rows.index)
    for channel, definition in encoding.items():
        table[channel] = (
            rows[definition["field"].replace("\\", "")] if "field" in definition else definition.get("datum", 1)
        )
        if binning := definition.get("bin"):
            options, values = binning if isinstance(binning, Mapping) else {}, table[channel].to_numpy(float)
            if set(options) - {"maxbins", "step", "extent"}:
                raise ValueError("bins that aren't read")
            low, high = options.get("extent", (np.nanmin(values), np.nanmax(values)))
            edges = vega_bins(
                low, high, options.get("maxbins", 10 if channel in ("x", "y") else 6), options.get("step")
            )
            is_binned = (values >= edges[0] - 1e-12) & (values <= edges[-1] + 1e-12)
            numbers = np.where(is_binned, bin_of(values, edges).clip(0, len(edges) - 2), np.nan)
            table[channel] = edges[0] + numbers * (edges[1] - edges[0])
            table[f"{channel}_end"] = table[channel] + (edges[1] - edges[0])
    measures = {channel: _AGGREGATES[each["aggregate"]] for channel, each in encoding.items() if "aggregate" in each}
    if not measures:
        return table
    keys = [column for column in table if column not in measures] or np.zeros(len(table))
    return table.groupby(keys, dropna=False).agg(measures).reset_index()


def _cells(rows: pd.DataFrame, encoding: dict[str, Json], x: Axis, y: Axis) -> Item:
    if "color" not in rows or _is_discrete(encoding["color"]) or rows.duplicated(["x", "y"]).any():
        return Unreadable("heat map")
    across, up = (
        axis.places((rows[channel] + rows[f"{channel}_end"]) / 2 if f"{channel}_end" in rows else rows[channel])
        for channel, axis in (("x", x), ("y", y))
    )
    grid = pd.DataFrame({"x": across, "y": up, "value": rows["color"].to_numpy(float)}).dropna()
    grid = grid.pivot(index="y", columns="x", values="value")
    return Cells(
        grid.columns.to_numpy(float), grid.index.to_numpy(float), grid.to_numpy(float), _colour_axis(encoding["color"])
    )


def _colour_axis(definition: Json) -> Axis:
    has_legend = definition.get("legend", {}) is not None and definition.get("type") != "temporal"
    return Axis(_title(definition) if has_legend else "", has_labels=has_legend)


def _traces(view: _View, table: pd.DataFrame, x: Axis, y: Axis) -> Iterator[Item]:
    encoding, kind = view.encoding, _KINDS[view.mark["type"]]
    if kind == "rule" and ({"x2", "y2"} & set(encoding) or {"x", "y"} <= set(encoding)):
        yield Unreadable("drawing of segments")
        return

    def is_measure(channel: str) -> bool:
        return (
            channel in encoding and not encoding[channel].get("bin") and (x if channel == "x" else y).kind == "number"
        )

    if kind == "rule":
        horizontal = "x" in encoding
    else:
        only_x_is_aggregated = "aggregate" in encoding.get("x", {}) and "aggregate" not in encoding.get("y", {})
        horizontal = kind != "points" and is_measure("x") and (not is_measure("y") or only_x_is_aggregated)
    place, value = "yx" if horizontal else "xy"
    along, value_axis = (y, x) if horizontal else (x, y)
    stacking = encoding.get(value, {}).get("stack", True)
    is_stacked = kind in ("bars", "area") and stacking not in (None, False) and not value_axis.log
    if is_stacked and stacking == "normalize":
        table = table.assign(
            **{value: table[value] / table.groupby(table.get(place, lambda _: 0))[value].transform("sum")}
        )
    named, offset = _named_channels(view), [channel for channel in ("xOffset", "yOffset") if channel in table]
    # Vega-Lite puts the first series on top of a vertical stack.
    groups = list(_split(table, _series_channels(view)))
    for _, rows in groups[::-1] if is_stacked and not horizontal else groups:
        places = along.places(rows[place] if place in rows else [""] * len(rows))
        trace = Trace(
            kind, places, value_axis.places(rows[value] if value in rows else [""] * len(rows)), horizontal=horizontal
        )
        trace.name = next(_split(rows.iloc[:1], named))[0]
        if f"{place}_end" in rows and kind == "bars":
            trace.ends = rows[f"{place}_end"].to_numpy(float)
        elif f"{place}_end" in rows:
            trace.places = (trace.places + rows[f"{place}_end"].to_numpy(float)) / 2
        if is_stacked:
            trace.stack = id(view), next(_split(rows.iloc[:1], offset))[0]
        _finish(trace, view, rows)
        yield trace


def _finish(trace: Trace, view: _View, rows: pd.DataFrame) -> None:
    encoding = view.encoding
    if trace.kind == "line":
        order = np.argsort(rows["order"].to_numpy() if "order" in rows else trace.places, kind="stable")
        trace.places, trace.values = trace.places[order], trace.values[order]
        trace.kind = "step line" if view.mark.get("interpolate", "").startswith("step") else "line"
    elif trace.kind == "boxes":
        extent = view.mark.get("extent", 1.5)
        trace.whisker_reach = np.inf if extent == "min-max" else extent
    elif trace.kind == "points":
        if "size" in rows and not _is_discrete(encoding["size"]):
            trace.sizes, trace.size_title = rows["size"].to_numpy(float), _colour_axis(encoding["size"]).title
        if "color" in rows and not _is_discrete(encoding["color"]):
            trace.colour_axis = _colour_axis(encoding["color"])
            trace.colours = trace.colour_axis.places(rows["color"])
    elif trace.kind == "bars" and trace.stack is not None:
        trace.add_up_repeats()
