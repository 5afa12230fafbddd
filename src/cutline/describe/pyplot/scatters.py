"""Reads scatter plots, whose one collection may hold several series in different colours or markers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection

from cutline.describe.marks import Points
from cutline.describe.pyplot.drawn import Drawn, Layer
from cutline.describe.pyplot.fields import colour_scale_of
from cutline.describe.pyplot.legend import Entry, varying
from cutline.describe.pyplot.lines import rug_of
from cutline.describe.pyplot.looks import look_of
from cutline.draw.formulas import plain

_MOST_UNEXPLAINED = 10  # so many colours are groups, even if no legend names them
_MOST_CLASSES = 25  # more values are amounts, and not the numbers of groups
_SAMPLE = 1000


def read_scatters(layer: Layer, legend: list[Entry]) -> Iterator[Drawn]:
    for collection in list(layer.unread.values()):
        is_scatter = isinstance(collection, PathCollection)
        if _is_hexbin(collection) or (
            is_scatter and collection.get_offset_transform().contains_branch(layer.axes.transData)
        ):
            layer.take(collection)
            if len(collection.get_offsets()):
                yield from _scatter(layer, collection, legend)


def _is_hexbin(collection: Any) -> bool:
    paths: Any = collection.get_paths() if type(collection) is PolyCollection else ()
    return len(paths) == 1 and len(paths[0].vertices) == 7 and collection.get_array() is not None


def _scatter(layer: Layer, collection: Any, legend: list[Entry]) -> Iterator[Drawn]:
    is_hexbin = _is_hexbin(collection)
    xy = layer.in_data(
        collection.get_offsets(), layer.axes.transData if is_hexbin else collection.get_offset_transform()
    )
    count, label = len(xy), str(collection.get_label())
    values = collection.get_array()
    if values is not None and len(collection.get_facecolor()) < count:
        collection.update_scalarmappable()
    paints = collection.get_facecolor() if len(collection.get_facecolor()) else collection.get_edgecolor()
    sizes = collection.get_sizes() if len(collection.get_sizes()) == count > 1 else None
    seen = np.ones(count, dtype=bool) if sizes is None else sizes > 0
    if len(paints) == count:
        seen &= paints[:, 3] > 0
    if is_hexbin:
        seen &= np.ma.filled(values != 0, False)
    if not seen.any():
        return

    def series(members: Any, **colouring: Any) -> Drawn:
        points = Points(**layer.scales, points=xy[members], kind="hexagon" if is_hexbin else "point", **colouring)
        if sizes is not None:
            points.sizes, points.size_title = sizes[members], varying(legend, lambda look: look.size) or ""
        first = 0 if isinstance(members, slice) else int(members[0])
        look = look_of(collection, first)
        return Drawn(
            rug_of(layer, points.points, look) or points, collection, look, label, many_colours=bool(colouring)
        )

    everything = slice(None) if seen.all() else np.flatnonzero(seen)
    shading: dict[str, Any] = {}
    if values is not None:
        scale = colour_scale_of(collection, layer)
        shading = {"colours": np.ma.getdata(values).astype(float)[everything], "colour_scale": scale}
    if shading and (scale.readable or is_hexbin):
        yield series(everything, **shading)
        return
    groups = _groups(collection, paints, seen, legend)
    if groups is not None and len(groups) == 1:
        if look_of(collection, int(seen.argmax())):
            yield series(everything)
    elif groups is None or any(entry.text == plain(label) for entry in legend):
        are_shades = groups is None and shading and len(np.unique(shading["colours"][:_SAMPLE])) > _MOST_CLASSES
        title = varying(legend, lambda look: look.colour) or ""
        yield series(everything, colour_title=title, **(shading if are_shades else {}))
    else:
        yield from map(series, groups)


def _groups(collection: Any, paints: Any, seen: Any, legend: list[Entry]) -> list[Any] | None:
    """The members that share a colour and a marker, or None if the colours are shades of a value."""
    count, paths = len(seen), collection.get_paths()
    if len(paints) <= 1 and len(paths) <= 1:
        return [np.flatnonzero(seen)]
    explained = [int(entry.look.colour[1:], 16) for entry in legend]

    def packed(rows: Any) -> Any:
        return np.rint(rows[:, :3] * 255).astype(np.int64) @ (65_536, 256, 1)

    def are_groups(colours: Any) -> bool:
        distinct = np.unique(colours)
        return len(distinct) <= _MOST_UNEXPLAINED or bool(np.isin(distinct, explained).all())

    if not are_groups(packed(paints[:_SAMPLE])) or not are_groups(keys := np.resize(packed(paints), count)):
        return None
    if len(paths) > 1:
        numbers: dict[int, int] = {}
        keys = keys + (np.resize([numbers.setdefault(id(path), len(numbers)) for path in paths], count) << 24)
    groups = [np.flatnonzero((keys == key) & seen) for key in np.unique(keys[seen])[: _SAMPLE + 1]]
    return sorted(groups, key=lambda members: members[0]) if len(groups) <= _SAMPLE else None
