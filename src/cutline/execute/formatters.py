"""Decides how a Python value appears on a page, where Cutline knows better than IPython's formatters."""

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
from cutline.outputs import HTML, LATEX, MARKDOWN, TEXT, Output, exhibited, plain

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")
_MOST_CHARACTERS = 20_000


def in_sentence(value: Any) -> Output:
    """The value of an expression."""
    if own := own_output(value):
        return own
    if type(value).__module__.startswith("IPython."):
        for mime, method in ((MARKDOWN, "_repr_markdown_"), (LATEX, "_repr_latex_")):
            if hasattr(value, method):
                return Output({mime: getattr(value, method)()})
    if value is None:
        raise CutlineError("This expression has no value (None). Does its function return one?")
    if callable(value) and hasattr(value, "__name__"):
        raise CutlineError(f"This is the function itself, not its result. Call it: {value.__name__}(...).")
    value = without_numpy(value)
    text = num(value) if isinstance(value, float) and math.isnan(value) else _ADDRESS.sub("", str(value))
    if len(text) > _MOST_CHARACTERS:
        raise CutlineError(f"This value is {len(text):,} characters long. Show a summary, or publish it as a file.")
    return plain(text)


def own_output(value: Any) -> Output | None:
    """A chart, figure or table as Cutline shows it, or None to leave the value to IPython."""
    library, kind = type(value).__module__.partition(".")[0], type(value).__name__
    if isinstance(value, Chart):
        close(value.figure)
    if isinstance(value, Chart | Table | Widget):
        return exhibited(value.output())
    if isinstance(value, Figure):
        from cutline.describe import figure_output

        close(value)
        return exhibited(figure_output(value))
    if library == "pandas" and kind == "Styler":
        return exhibited(Table.from_frame(value).output())
    if library in ("polars", "pyarrow") and kind in ("DataFrame", "Table"):
        value = value.to_pandas()
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame | pandas.Series):
        return exhibited(Table.from_frame(value).output())
    if library in ("markupsafe", "IPython") and hasattr(value, "__html__"):
        return Output({HTML: str(value.__html__()), TEXT: str(value.__html__())})
    return None


def tidied(output: Output) -> Output:
    """An output from IPython, the same in every run and of a size that a page can hold."""
    if TEXT not in output.data:
        return output
    text = _ADDRESS.sub("", str(output.data[TEXT]))
    if (more := len(text) - _MOST_CHARACTERS) > 0:
        text = f"{text[:_MOST_CHARACTERS]}… {more:,} characters left out"
    return output._replace(data={**output.data, TEXT: text})


def open_figures() -> list[Figure]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []


def close(figure: Figure) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def is_plotted(value: Any) -> bool:
    """Whether it is what a plotting call returned. That is not shown: its figure is."""
    if isinstance(value, list | tuple) and not isinstance(value, Container):
        return any(map(is_plotted, value[:5]))
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.size > 0 and is_plotted(value.flat[0])
    if isinstance(value, Figure) or any(hasattr(type(value), name) for name in ("_repr_html_", "_repr_png_")):
        return False
    plotting_library = type(value).__module__.startswith(("matplotlib", "seaborn"))
    return isinstance(value, Artist | Container) or plotting_library or type(value).__name__.endswith("Display")


def without_numpy(value: Any) -> Any:
    """0.5 rather than np.float64(0.5), also inside a list."""
    if type(value) in (list, tuple) and len(value) < 1000:
        return type(value)(item.item() if isinstance(item, np.float64 | np.integer) else item for item in value)
    return value.item() if isinstance(value, np.float64 | np.integer | np.bool_) else value
