"""Decides how a Python value appears on a page."""

import math
import re
import sys
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure

from cutline.charts import Chart, Table, Widget
from cutline.errors import CutlineError
from cutline.formatting import num
from cutline.outputs import Exhibit, Html, Output, Printed, Value

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")
_MOST_CHARACTERS = 20_000


def in_sentence(value: Any) -> Output:
    """The value of an expression."""
    if rich := _rich(value):
        return rich
    if value is None:
        raise CutlineError("This expression has no value (None). Does its function return one?")
    if callable(value) and hasattr(value, "__name__"):
        raise CutlineError(f"This is the function itself, not its result. Call it: {value.__name__}(...).")
    value = _plain(value)
    text = num(value) if isinstance(value, float) and math.isnan(value) else _ADDRESS.sub("", str(value))
    if len(text) > _MOST_CHARACTERS:
        raise CutlineError(f"This value is {len(text):,} characters long. Show a summary, or publish it as a file.")
    return Value(text)


def under_cell(value: Any) -> Output | None:
    """The last value of a cell. What pyplot's calls return is not shown: their figure is."""
    if value is None or _is_plotted(value):
        return None
    if rich := _rich(value):
        return rich
    text = _ADDRESS.sub("", repr(_plain(value)))
    more = len(text) - _MOST_CHARACTERS
    return Printed(text if more <= 0 else f"{text[:_MOST_CHARACTERS]}… {more:,} characters left out")


def figure_output(figure: Figure, alt: str = "", caption: str = "") -> Exhibit:
    from cutline.describe.figure_description import chart_from_figure

    close(figure)
    return chart_from_figure(figure, alt=alt, caption=caption).output()


def open_figures() -> list[Figure]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []


def close(figure: Figure) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def _rich(value: Any) -> Output | None:
    library, kind = type(value).__module__.partition(".")[0], type(value).__name__
    if isinstance(value, Chart):
        close(value.figure)
    if isinstance(value, Chart | Table | Widget):
        return value.output()
    if isinstance(value, Figure):
        return figure_output(value)
    if library == "pandas" and kind == "Styler":
        return Table.from_frame(value).output()
    if library in ("polars", "pyarrow") and kind in ("DataFrame", "Table"):
        value = value.to_pandas()
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame | pandas.Series):
        return Table.from_frame(value).output()
    if library in ("markupsafe", "IPython") and hasattr(value, "__html__"):
        return Html(str(value.__html__()))
    return None


def _is_plotted(value: Any) -> bool:
    if isinstance(value, list | tuple) and not isinstance(value, Container):
        return any(map(_is_plotted, value[:5]))
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.size > 0 and _is_plotted(value.flat[0])
    plotting_library = type(value).__module__.startswith(("matplotlib", "seaborn"))
    return isinstance(value, Artist | Container) or plotting_library or type(value).__name__.endswith("Display")


def _plain(value: Any) -> Any:
    """0.5 rather than np.float64(0.5), also inside a list."""
    if type(value) in (list, tuple) and len(value) < 1000:
        return type(value)(item.item() if isinstance(item, np.float64 | np.integer) else item for item in value)
    return value.item() if isinstance(value, np.float64 | np.integer | np.bool_) else value
