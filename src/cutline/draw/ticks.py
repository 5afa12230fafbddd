"""Spares matplotlib most of its work on ticks, which would be half the time that it takes to draw a plain chart."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from matplotlib.axis import Axis, XTick, YTick
from matplotlib.figure import Figure

from cutline.draw.internals import TICK_PLACERS

Part = TypeVar("Part")


@contextmanager
def quick_ticks(figure: Figure) -> Iterator[None]:
    """For as long as matplotlib alone works on the figure, to lay it out or draw it."""
    plain = [axes for axes in figure.axes if axes.name == "rectilinear" and axes.axison and axes.get_visible()]
    every_axis = [axis for axes in plain for axis in (axes.xaxis, axes.yaxis) if axis.get_visible()]
    try:
        for axis in every_axis:
            _fill(axis.majorTicks, len(axis.get_majorticklocs()))
            if minor_places := len(axis.get_minor_locator()()):
                _fill(axis.minorTicks, minor_places)
            vars(axis).update({name: _once_for_each_view(axis, getattr(axis, name)) for name in TICK_PLACERS})
        yield
    finally:
        for axis in every_axis:
            for name in TICK_PLACERS:
                vars(axis).pop(name, None)


def _once_for_each_view(axis: Axis, place: Callable[..., Any]) -> Callable[..., Any]:
    """The title, the axis's label and its spine each have the ticks placed anew, though nothing has moved."""
    view, placed = None, None

    def place_if_moved(*arguments: Any, **options: Any) -> Any:
        nonlocal view, placed
        if view != (now := (axis.axes.bbox.bounds, axis.axes.viewLim.bounds)):
            view, placed = now, place(*arguments, **options)
        return placed

    return place_if_moved


def _fill(ticks: list[Any], wanted: int) -> None:
    """matplotlib builds each tick from nothing and then gives it the look of the first, so a copy is the same.

    Once there are more than one, the author may have changed the first in ways that matplotlib wouldn't pass on.
    """
    if len(ticks) == 1 and type(ticks[0]) in (XTick, YTick):
        ticks += [_copy_of_tick(ticks[0]) for _ in range(wanted - 1)]


def _copy_of_tick(first: Any) -> Any:
    tick = _copy(first)
    tick.tick1line, tick.tick2line, tick.gridline = map(_copy, (first.tick1line, first.tick2line, first.gridline))
    tick.label1, tick.label2 = _copy(first.label1), _copy(first.label2)
    for label in (tick.label1, tick.label2):
        label.set_fontproperties(label.get_fontproperties())  # which gives it a font of its own
    return tick


def _copy(part: Part) -> Part:
    """copy.copy would go through pickling's hooks, which leave parts out."""
    twin = object.__new__(type(part))
    vars(twin).update(vars(part))
    return twin
