"""Reads what Vega drew as marks. Bins, transforms, layers and facets are all worked out by then."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from cutline.describe import marks as kinds
from cutline.describe.colours import colour_name, is_opaque, pattern_of
from cutline.describe.covers import Painted, uncovered
from cutline.describe.grammar import Span, key_of, line_of, rectangles_of, rules_of
from cutline.describe.marks import Mark, Panel, Picture
from cutline.describe.scales import Floats
from cutline.describe.tidy import tidied
from cutline.describe.web.vega_marks import Series, area_of, bars_of, boxes_of, notes_of, pie_of
from cutline.describe.web.vega_probes import LOOKS
from cutline.describe.web.vega_scales import Ruler, colour_scale_of, legend_of, names_in, ruler_of, side_of
from cutline.describe.web.vega_scene import Items, Scene, View

_STEPS = {"step-before": 0, "step": 0.5, "step-after": 1}
_STEPPED = ("bin-ordinal", "quantile", "quantize", "threshold")
_NO_PAINT = ("", "transparent", "none")
_MOST_UNEXPLAINED = 10  # so many colours are groups, even if no legend names them


def picture_of(scene: Scene) -> Picture:
    views = sorted(scene.views, key=lambda view: (round(view.origin[1]), view.origin[0]))
    views = [view for view in views if view.items] or views
    panels = [_Reader(scene, view).panel() for view in views]
    title = scene.title
    if len(panels) == 1 and not panels[0].title:
        panels[0].title, title = title, ""
    return Picture(panels, title, tuple(filter(None, [scene.subtitle])), len({round(view.origin[1]) for view in views}))


class _Reader:
    def __init__(self, scene: Scene, view: View) -> None:
        self._scene, self._view = scene, view
        self._legend_titles: dict[str, None] = {}
        self._rulers = {symbol: self._rulers_of(symbol) for symbol in "xy"}

    def panel(self) -> Panel:
        x, y = (next(iter(self._rulers[symbol].values())).scale for symbol in "xy")
        panel = Panel(x=x, y=y, title=", ".join(self._view.titles))
        box_parts: dict[str, list[Series]] = defaultdict(list)
        painted: list[Painted] = []
        rings: list[list[Series]] = []
        around_a_pie: list[Series] = []
        for items in self._view.items:
            kind, style = items.layer.kind, items.layer.styles[-1]
            found = self._series(items)
            is_solid = all(map(is_opaque, set(items.values["fill"]))) and not np.any(
                [items.numbers(name) < 1 for name in ("opacity", "fillOpacity")]
            )
            if style.startswith("boxplot-"):
                box_parts[style.removeprefix("boxplot-")] += found
            elif kind == "text" and any(items.values["theta"]):
                around_a_pie += found
            elif kind == "text":
                panel.notes += [note for series in found for note in notes_of(series)]
            elif kind == "arc":
                rings.append(found)
            elif kind == "rect" and style == "rect":
                painted += [Painted(mark, is_solid) for mark in (self._rectangles(found) if found else ())]
            elif style != "errorbar-ticks":
                reach = np.sqrt(np.nanmax(items.numbers("size"), initial=0)) / 2 / self._view.size.min()
                painted += [Painted(mark, is_solid, reach) for series in found for mark in self._marks(series)]
        panel.marks += filter(None, uncovered(painted))
        panel.marks += [boxes_of(box, box_parts) for box in box_parts["box"]]
        panel.marks += [pie_of(ring, around_a_pie, x, y, self._view) for ring in rings if ring]
        panel.legend_title = " and ".join(self._legend_titles)
        return tidied(panel)

    def _rulers_of(self, symbol: str) -> dict[str, Ruler]:
        pixels: dict[str, list[Floats]] = defaultdict(list)
        for items in self._view.items:
            if name := _scale_name(items, symbol):
                pixels[name].append(np.empty(0) if items.layer.clipped else items.numbers(_main(items, symbol)))
        rulers = {
            name: ruler_of(self._scene, self._view, name, symbol, np.concatenate(overhang))
            for name, overhang in (pixels or {"": [np.empty(0)]}).items()
        }
        for name, ruler in rulers.items():
            ruler.scale.side = side_of(self._view, name) if len(rulers) > 1 else ""
        return rulers

    def _span(self, items: Items, symbol: str) -> Span:
        name, rulers = _scale_name(items, symbol), self._rulers[symbol]
        scale, values_at, is_continuous = rulers.get(name) or next(iter(rulers.values()))
        shift = items.shift["xy".index(symbol)]
        start = np.nan_to_num(items.numbers(symbol)) + shift
        length = np.nan_to_num(items.numbers("width" if symbol == "x" else "height"))
        end = items.numbers(f"{symbol}2") + shift
        first, last = values_at(start), values_at(np.where(np.isnan(end), start + length, end))
        has_two_ends = _has_two_ends(items, symbol)
        if name and is_continuous:
            main = values_at(items.numbers(_main(items, symbol)))
            if has_two_ends:  # one that is not on the scale is the edge of the view
                exact = values_at(items.numbers(f"exact_{symbol}2"))
                further = np.where(abs(first - main) > abs(last - main), first, last)
                first, last = main, np.where(np.isnan(exact), further, exact)
            else:
                first, last = main - abs(last - first) / 2, main + abs(last - first) / 2
        else:
            main = first if items.layer.kind == "rule" else (first + last) / 2
        other = last if has_two_ends else main
        if "defined" in items.values:  # a line or an area has a gap where it is not
            main = np.where(np.array(items.values["defined"]) == "false", np.nan, main)
        return Span(scale, main, other, np.minimum(first, last), np.maximum(first, last), bool(name))

    def _series(self, items: Items) -> list[Series]:
        """Splits items by their looks, and names each part by the legends."""
        values, layer = items.values, items.layer
        paints = list(map(_paint, values["fill"], values["stroke"]))
        keyed = [channel for channel in LOOKS if self._is_keyed(layer.scales.get(channel, ""))]
        # Colours that no scale chose pick out a few bars of one series, or are too many to be groups.
        is_one = not keyed and len(set(paints)) > (1 if "bar" in layer.styles else _MOST_UNEXPLAINED)
        shading = self._shading(items)
        # A few shades that stand on one another are read as series, each named by its value.
        is_layered = "bar" in layer.styles and len(set(paints)) <= _MOST_UNEXPLAINED and _is_stacked(items)
        key = colour_scale_of(self._scene, self._view, shading) if shading and is_layered else None
        is_shaded = (is_one or shading) and not key
        self._legend_titles |= {key.title: None} if key and key.title else {}
        looks = zip([""] * len(paints) if is_shaded else paints, *(values[channel] for channel in keyed), strict=True)
        is_seen = (items.numbers("opacity") != 0) & (items.numbers("size") != 0) & ~np.isin(paints, _NO_PAINT)
        groups = defaultdict(list)
        for index, look in enumerate(looks):
            if is_seen[index]:
                groups[look].append(index)
        names = []
        for channel in keyed:
            legend = legend_of(self._scene, self._view, layer.scales[channel])
            names.append(names_in(legend, layer.scales[channel]) if legend else {})
            self._legend_titles |= {legend.title: None} if legend and legend.title else {}
        across, up, found = self._span(items, "x"), self._span(items, "y"), []
        measured = "".join(symbol for symbol in "xy" if self._is_measured(items, symbol))
        for (paint, *keys), members in groups.items():
            name = ", ".join(dict.fromkeys(filter(None, map(dict.get, names, keys))))
            if key and not name:
                name = key.show(items.numbers("exact_colour")[members[0]])
            dashes = [float(length) for length in values["strokeDash"][members[0]].split(",") if length]
            x, y = across.of(members), up.of(members)
            common = {"x": x.scale, "y": y.scale, "name": name, "colour": paint, "pattern": pattern_of(dashes)}
            found.append(Series(x, y, common | {"colour_name": colour_name(paint)}, items, members, measured))
        return found

    def _is_measured(self, items: Items, symbol: str) -> bool:
        name = _scale_name(items, symbol)
        return bool(name) and self._rulers[symbol][name].is_continuous and _has_two_ends(items, symbol)

    def _is_keyed(self, scale: str) -> bool:
        return self._scene.scales.get(scale, {}).get("type") in ("ordinal", "point", "band")

    def _shading(self, items: Items) -> str:
        """The scale by which colour shows an amount, if it does. A whole line of one shade is only a line."""
        name = items.layer.scales.get("fill") or items.layer.scales.get("stroke", "")
        return "" if self._is_keyed(name) or items.layer.kind in ("line", "area", "trail") else name

    def _marks(self, series: Series) -> Iterator[Mark]:
        layer = series.items.layer
        if layer.kind == "shape" or layer.is_projected:
            yield kinds.Unknown(**series.common, kind="map")  # a projection places its marks, and no scale
        elif layer.kind == "symbol" or "tick" in layer.styles:
            yield self._points(series)
        elif layer.kind in ("line", "trail"):
            yield line_of(series, _STEPS.get(series.first("interpolate")))
        elif layer.kind == "area":
            yield area_of(series)
        elif layer.kind == "rect":
            yield bars_of(series)
        elif layer.kind == "rule":
            yield from rules_of(series, "error bar" if "errorbar-rule" in layer.styles else "segment")
        else:
            yield kinds.Unknown(**series.common, kind="image")

    def _points(self, series: Series) -> Mark:
        scales = series.items.layer.scales
        for horizontal in (False, True):
            places, across, upright = series.upright(horizontal)
            if "tick" in series.items.layer.styles and not across.is_scaled and across.scale.readable:
                return kinds.Rug(**upright, places=places.main)
        points = kinds.Points(**series.common, points=series.points)
        points.marker = series.first("shape"), series.first("size"), series.first("opacity")
        if "size" in scales and not self._is_keyed(scales["size"]):
            legend = legend_of(self._scene, self._view, scales["size"])
            points.sizes, points.size_title = series.numbers("size"), legend.title if legend else ""
        if shading := self._shading(series.items):
            key = colour_scale_of(self._scene, self._view, shading)
            if key.readable and np.isfinite(shades := series.numbers("exact_colour")).all():
                points.colours, points.colour_scale = shades, key
            else:
                points.colour_title = key.title
        return points

    def _rectangles(self, found: list[Series]) -> Iterator[Mark]:
        if shading := self._shading(found[0].items):
            shades = np.concatenate([each.numbers("exact_colour") for each in found])
            if self._scene.scales[shading].get("type") in _STEPPED:  # cells of one colour look equal
                fills = np.array([each.items.values["fill"][index] for each in found for index in each.members])
                _, first, colours = np.unique(fills, return_index=True, return_inverse=True)
                shades = shades[first][colours]
            return rectangles_of(found, colour_scale_of(self._scene, self._view, shading), shades)
        names = [each.common["name"] for each in found]
        is_grid = len(found) > 1 and all(names) and found[0].x.is_scaled and found[0].y.is_scaled
        shades = np.repeat(np.arange(len(found), dtype=float), [len(each.members) for each in found])
        return rectangles_of(found, key_of(names, " and ".join(self._legend_titles)) if is_grid else None, shades)


@lru_cache(512)
def _paint(fill: str, stroke: str) -> str:
    is_hollow = fill in _NO_PAINT or (stroke and colour_name(fill) == "white")
    return stroke if is_hollow else fill


def _scale_name(items: Items, symbol: str) -> str:
    return next(filter(None, map(items.layer.scales.get, (symbol, f"{symbol}c", f"{symbol}2"))), "")


def _has_two_ends(items: Items, symbol: str) -> bool:
    return bool({f"{symbol}2", f"exact_{symbol}2"} & set(items.layer.encoding))


def _is_stacked(items: Items) -> bool:
    """Whether one bar begins where another at its place ends."""
    column = items.values.get
    return any(
        {*zip(column(along, ()), column(f"exact_{up}", ()), strict=False)}
        & {*zip(column(along, ()), column(f"exact_{up}2", ()), strict=False)}
        for along, up in (("x", "y"), ("y", "x"))
        if "offset" not in str(items.layer.encoding.get(up))
    )


def _main(items: Items, symbol: str) -> str:
    return next((name for name in (f"exact_{symbol}", f"exact_{symbol}c") if name in items.values), symbol)
