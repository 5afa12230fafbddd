"""Leaves out the points, bars and stretches of lines that lie behind something solid."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path

from cutline.describe.crop import keeping
from cutline.describe.facts.geometry import nearest
from cutline.describe.marks import Band, Bars, Contours, Grid, Line, Located, Mark, Points, Reference, Shape
from cutline.describe.scales import Floats

# Sizes are shares of an axis.
_HAIR = 0.001
_SEEN_THROUGH = 0.02  # the eye carries a line on behind anything that is less than twice as wide as this
_ALONG = np.linspace(0, 1, 21)
_AREAS = Bars | Band | Reference | Shape | Grid | Contours
_FEW_POINTS = 100


class Painted(NamedTuple):
    mark: Mark
    is_solid: bool  # it is filled with a colour that nothing shows through
    reach: float = 0  # how far its markers or edges reach beyond its places
    as_drawn: Bars | None = None  # where that differs, as the bars of a histogram may from its bins


def uncovered(painted: list[Painted]) -> list[Mark | None]:
    """What can be seen of each mark, if anything. They are given from the back to the front."""
    solid = [at for at, each in enumerate(painted) if each.is_solid and isinstance(each.mark, _AREAS)]
    seen: list[Mark | None] = [each.mark for each in painted]
    if not solid or not solid[-1]:
        return seen
    boxes = np.array([box_of(each.as_drawn or each.mark) for each in painted[: solid[-1] + 1]])
    positions, (lows, highs) = np.array(solid), boxes[solid].swapaxes(0, 1)
    for at, each in enumerate(painted[: solid[-1]]):
        meets = (positions > at) & (lows < boxes[at, 1]).all(axis=1) & (highs > boxes[at, 0]).all(axis=1)
        covers = [painted[other].as_drawn or painted[other].mark for other in positions[meets]]
        if covers and all(getattr(each.mark, name, None) is None for name in ("errors", "x_errors", "y_errors")):
            seen[at] = _seen_part(each.mark, each, covers)
    return seen


def box_of(mark: Mark) -> Floats:
    """The low and high corner of a box that holds it, in shares of the axes."""
    if isinstance(mark, Bars):
        corners = np.concatenate([mark.at(mark.starts, mark.bases), mark.at(mark.ends, mark.tips)])
    elif isinstance(mark, Band):
        corners = np.concatenate([mark.at(mark.places, mark.lows), mark.at(mark.places, mark.highs)])
    elif isinstance(mark, Located | Shape):
        corners = mark.points
    else:
        return np.array([(-np.inf, -np.inf), (np.inf, np.inf)])
    across, up = ([np.fmin.reduce(side, initial=np.inf), np.fmax.reduce(side, initial=-np.inf)] for side in corners.T)
    shares = np.column_stack([mark.x.fraction(np.array(across)), mark.y.fraction(np.array(up))])
    return np.where(np.isnan(shares), [[-np.inf], [np.inf]], shares)  # such as zero on a log scale


@singledispatch
def _seen_part(mark: Mark, painted: Painted, covers: list[Mark]) -> Mark | None:
    return mark


@_seen_part.register
def _points(mark: Points, painted: Painted, covers: list[Mark]) -> Mark | None:
    # A diamond twice as wide holds a marker of any shape, so none peeps out past a sloping edge.
    return without(mark, _are_hidden(_around(mark, mark.points, 2 * painted.reach), covers))


@_seen_part.register
def _bars(mark: Bars, painted: Painted, covers: list[Mark]) -> Mark | None:
    """A bar's value is read at its end, so it is hidden if both corners and the middle of that are."""
    bars, scale = painted.as_drawn or mark, mark.value_scale
    starts, ends = mark.place_scale.fraction(bars.starts), mark.place_scale.fraction(bars.ends)
    tips = scale.fraction(scale.clip(bars.tips)) + np.sign(bars.tips - bars.bases) * (painted.reach - _HAIR / 10)
    inset = (ends - starts) / 100 - painted.reach
    is_hidden = _are_hidden(
        [mark.at(along, tips) for along in ((starts + ends) / 2, starts + inset, ends - inset)], covers
    )
    is_empty = mark.tips == mark.bases
    is_hidden[is_empty] = is_hidden[~is_empty].all() and not is_empty.all()
    return without(mark, is_hidden)


@_seen_part.register
def _line(mark: Line, painted: Painted, covers: list[Mark]) -> Mark | None:
    path = mark.points if mark.path is None else mark.path
    # A line of few points may come out from behind between them.
    between = np.linspace(path[:-1], path[1:], len(_ALONG)).reshape(-1, 2) if len(path) < _FEW_POINTS else path
    if _are_hidden(_around(mark, between[np.isfinite(between).all(axis=1)], painted.reach), covers).all():
        return None
    gaps = [_are_hidden(_around(mark, each, _SEEN_THROUGH), covers)[:, None] for each in (mark.points, path)]
    if not gaps[0].any():
        return mark
    points, path = np.where(gaps[0], np.nan, mark.points), np.where(gaps[1], np.nan, path)
    return replace(mark, points=points, path=path, covered=True)


@_seen_part.register
def _band(mark: Band, painted: Painted, covers: list[Mark]) -> Mark | None:
    """An area is left out only as a whole."""
    along = mark.place_scale.fraction(mark.places)
    lows, highs = mark.value_scale.fraction(mark.lows) + _HAIR, mark.value_scale.fraction(mark.highs) - _HAIR
    is_drawn = lows < highs
    along = along.clip(along.min() + _HAIR / 10, along.max() - _HAIR / 10)[is_drawn]
    edges = [mark.at(along, edge[is_drawn]) for edge in (highs, lows)]
    return None if is_drawn.any() and _are_hidden(edges, covers).all() else mark


@_seen_part.register
def _reference(mark: Reference, painted: Painted, covers: list[Mark]) -> Mark | None:
    low, high = mark.value_scale.fraction(np.array([mark.low, mark.high]))
    edges = [mark.at(_ALONG.clip(_HAIR, 1 - _HAIR), np.full(len(_ALONG), edge)) for edge in (low - _HAIR, high + _HAIR)]
    return None if _are_hidden(edges, covers).all() else mark


def without(mark: Mark, is_hidden: Any) -> Mark | None:
    if not is_hidden.any():
        return mark
    part = keeping(mark, ~is_hidden)
    return replace(part, covered=True) if part else None


def shares_of(mark: Mark, points: Floats) -> Floats:
    return np.column_stack([mark.x.fraction(points[:, 0]), mark.y.fraction(points[:, 1])])


def _around(mark: Mark, points: Floats, reach: float) -> Iterator[Floats]:
    shares = shares_of(mark, points)
    return (shares + reach * np.array(aside) for aside in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)))


def _are_hidden(samples: Iterable[Floats], covers: list[Mark]) -> Any:
    """Each sample has a place for every item, in shares of the axes. An item is hidden if all its places are."""
    is_hidden = None
    for places in samples:
        is_hidden = np.ones(len(places), dtype=bool) if is_hidden is None else is_hidden
        if not is_hidden.any():
            break
        is_hidden[is_hidden] = np.any([_is_under(cover, places[is_hidden]) for cover in covers], axis=0)
    return is_hidden


def is_over(mark: Mark, places: Floats) -> Any:
    """Which of these places, in shares of the axes, may have some of the mark at them."""
    if isinstance(mark, _AREAS):
        return _is_under(mark, places)
    if isinstance(mark, Points):
        own, cells = (np.floor(each / _SEEN_THROUGH) @ (1, 1j) for each in (shares_of(mark, mark.points), places))
        return np.isin(cells, own)
    low, high = box_of(mark)
    return ((low <= places) & (places <= high)).all(axis=1)


def _is_under(cover: Mark, places: Floats) -> Any:
    points = np.column_stack([cover.x.value_at(places[:, 0]), cover.y.value_at(places[:, 1])])
    along, up = points.T[::-1] if getattr(cover, "horizontal", False) else points.T
    match cover:
        case Bars():  # they are in order, and don't overlap
            own = np.searchsorted(cover.starts, along, side="right") - 1
            is_between = (cover.bases[own] < up) != (cover.tips[own] < up)
            return (own >= 0) & (along <= cover.ends[own]) & is_between
        case Band():
            low, high = (np.interp(along, cover.places, side, np.nan, np.nan) for side in (cover.lows, cover.highs))
            return (low < up) & (up < high)
        case Reference():
            return (cover.low < up) & (up < cover.high)
        case Grid():
            columns, rows = nearest(cover.columns, along), nearest(cover.rows, up)
            return (columns >= 0) & (rows >= 0) & ~np.isnan(cover.values[rows, columns])
        case Contours():
            return _is_inside([level.points for level in cover.levels], points)
        case Shape():
            return _is_inside([cover.points], points)


def _is_inside(outlines: list[Floats], points: Floats) -> Any:
    """NaN parts one loop from the next, and a loop inside another is a hole."""
    is_inside = np.zeros(len(points), dtype=bool)
    for outline in outlines:
        for loop in np.split(outline, np.flatnonzero(np.isnan(outline[:, 0]))):
            is_inside ^= Path(loop[~np.isnan(loop[:, 0])]).contains_points(points)
    return is_inside
