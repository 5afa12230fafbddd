"""pyplot's figures reach a page through Jupyter's own inline backend. This is what a page does differently."""

import ast
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
from matplotlib.artist import Artist
from matplotlib.container import Container

from cutline.draw.calls import watch_drawing_calls
from cutline.execute.tracking.patching import is_instance, when_imported

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SET_LIMITS = ("axis", "xlim", "ylim", "set_xlim", "set_ylim", "set_zlim", "set_xlim3d", "set_ylim3d", "set_zlim3d")
_MOST_DEPTH, _MOST_PARTS = 3, 200  # how far into a value to look


def is_figure(value: Any) -> "TypeGuard[Figure]":
    return is_instance(value, "matplotlib.figure", "Figure")


def watch_figures() -> None:
    """Notes the calls that draw on figures, once a page can have any."""
    when_imported("matplotlib.figure", lambda _: watch_drawing_calls())


def send_figures_to(show: Callable[["Figure"], None]) -> None:
    """Has the inline backend call `show` where it would display a figure."""

    def adapt(inline: ModuleType) -> None:
        vars(inline)["display"] = lambda figure, **_: show(figure)
        vars(inline)["_fetch_figure_metadata"] = lambda _: None  # it would lay out every tick once more
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.uninstall_repl_displayhook()  # or each figure is first drawn for a window

    when_imported("matplotlib_inline.backend_inline", adapt)


def open_figures() -> list["Figure"]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not (numbers := pyplot.get_fignums()):
        return []
    current = pyplot.gcf()
    figures = [pyplot.figure(number) for number in numbers]
    pyplot.figure(current)
    return figures


def close(figure: "Figure") -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def is_blank(figure: "Figure") -> bool:
    return figure.get_children() == [figure.patch]


def is_left_by_plotting(value: Any, code: str) -> bool:
    """Whether a cell's last value is only what a plotting call hands back, such as `[<Line2D>]`."""
    if is_figure(value):
        return is_blank(value)
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return False
    parts = [part for part in islice(_parts(value), _MOST_PARTS) if part is not None]
    drawn = [part for part in parts if _is_drawn(part)]
    if drawn and len(drawn) == len(parts):
        return True
    if not drawn and type(value) not in (tuple, list):
        return False
    # What is left are numbers, alone or beside artists. They are a result unless matplotlib itself returned them.
    name, has_arguments = _last_call(code)
    if drawn:
        return hasattr(pyplot.Axes, name) or hasattr(pyplot, name)
    return has_arguments and name in (*_SET_LIMITS, "set") and bool(pyplot.get_fignums())


def _parts(value: Any, depth: int = 0) -> Iterator[Any]:
    if type(value) is dict:
        value = list(value.values())
    elif type(value) is np.ndarray and value.dtype == object:
        value = list(value.flat[:_MOST_PARTS])
    is_list = type(value) in (list, tuple) or (isinstance(value, list) and _is_of_matplotlib(value))
    if is_list and depth < _MOST_DEPTH:
        for item in value:
            yield from _parts(item, depth + 1)
    else:
        yield value


def _is_of_matplotlib(value: Any) -> bool:
    return type(value).__module__.startswith(("matplotlib.", "mpl_toolkits."))


def _is_drawn(value: Any) -> bool:
    """An artist, or an object that holds artists and shows only its own name, as seaborn's grids do."""
    if isinstance(value, Artist | Container):
        return True
    kind: Any = type(value)
    if kind.__repr__ is not object.__repr__ or any(name.startswith(("_repr_", "_ipython_")) for name in dir(kind)):
        return False
    return any(isinstance(held, Artist) for held in getattr(value, "__dict__", {}).values())


def _last_call(code: str) -> tuple[str, bool]:
    """The name of the function that the code ends by calling, and whether it gives it arguments."""
    match ast.parse(code).body:
        case [*_, ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(id=name), arguments, keywords))]:
            return name, bool(arguments or keywords)
    return "", False
