"""Decides how a Python value appears on a page, where Cutline knows better than IPython's formatters."""

import json
import math
import os
import sys
from collections.abc import Mapping
from copy import deepcopy
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

import cutline
from cutline.describe import figure_output
from cutline.errors import CutlineError
from cutline.execute import animations, frames
from cutline.execute.bundles import normalized, without_addresses
from cutline.execute.pyplot_figures import close, is_figure, watch_figures
from cutline.execute.tracking.patching import is_instance, when_imported, wrap_function
from cutline.execute.web_charts import PLOTLY, VEGA_LITE
from cutline.formatting import Rounded, num
from cutline.outputs import FIGURE, HTML, LATEX, MARKDOWN, ROUNDED, TEXT, Output, as_a_terminal_shows, exhibited, plain

_PARCEL = "cutline"
_MOST_CHARACTERS = 20_000


class Parcel(NamedTuple):
    """An output on its way through IPython, which passes on only a bundle and its metadata."""

    output: Output
    source: Any = None  # the figure or widget that it shows

    def packed(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return dict(self.output.data), {**self.output.meta, _PARCEL: self}

    @classmethod
    def unpacked(cls, data: Mapping[str, Any], metadata: Mapping[str, Any] | None) -> "Parcel":
        meta = dict(metadata or {})
        parcel = meta.pop(_PARCEL, None) or cls(Output({}))
        return cls(parcel.output._replace(data=data, meta=meta), parcel.source)


def adapt_libraries() -> None:
    """Has libraries that would open a browser or a window show their work on the page."""
    watch_figures()
    when_imported("plotly.io", _show_plotly_on_the_page)
    when_imported("plotnine", _show_plotnine_on_the_page)
    when_imported("bokeh.io.state", _show_bokeh_on_the_page)
    when_imported("matplotlib.animation", animations.watch)


def in_sentence(value: Any) -> Output:
    """The value of an expression. A frame takes the polished form of a `Table`."""
    if is_instance(value, "polars", "DataFrame") or is_instance(value, "pyarrow", "Table"):
        value = value.to_pandas()
    if is_instance(value, "pandas", "DataFrame") or is_instance(value, "pandas", "Series"):
        value = cutline.Table.from_frame(value)
    if is_instance(value, "markupsafe", "Markup") or is_instance(value, "IPython.display", "HTML"):
        return Output({HTML: str(value.__html__()), TEXT: str(value.__html__())})
    if is_figure(value):
        close(value)
    if own := own_output(value):
        return normalized(own)
    if type(value).__module__.startswith(("IPython.", "PIL.")):
        from IPython.core.formatters import format_display_data

        rich = Parcel.unpacked(*format_display_data(value)).output
        if rich.mime in (MARKDOWN, LATEX) or rich.kind == "figure":
            return normalized(rich)
    if value is None:
        raise CutlineError("This expression has no value (None). Does its function return one?")
    if callable(value) and hasattr(value, "__name__"):
        raise CutlineError(f"This is the function itself, not its result. Call it: {value.__name__}(...).")
    if isinstance(value, Rounded):
        return Output({TEXT: str(value), ROUNDED: value.places})
    value = without_numpy(value)
    text = num(value) if isinstance(value, float) and math.isnan(value) else without_addresses(str(value))
    if len(text) > _MOST_CHARACTERS:
        raise CutlineError(f"This value is {len(text):,} characters long. Show a summary, or publish it as a file.")
    return plain(as_a_terminal_shows(text) if "\x1b" in text else text)


def own_output(value: Any) -> Output | None:
    """The bundle of a value that Cutline shows in its own way, or None to leave the value to IPython."""
    if figure := figure_in_chart(value):
        close(figure)
    if any(is_instance(value, "cutline.charts", name) for name in ("Chart", "Table", "Widget")):
        return exhibited(value.output())
    if is_instance(value, "plotnine", "ggplot") or is_instance(value, "plotnine.composition", "Compose"):
        value = deepcopy(value).draw()  # drawing changes a plot
        close(value)
    if is_figure(value):
        drawn = figure_output(value)
        value.stale = False  # until the cell changes it
        return Output({FIGURE: drawn}, warnings=animations.warnings_about(value))
    if is_instance(value, "matplotlib.animation", "Animation"):
        recorded, figure = animations.record(value)
        close(figure)
        return exhibited(recorded)
    if is_instance(value, "plotly.basedatatypes", "BaseFigure"):
        return Output({PLOTLY: json.loads(value.to_json())})
    if is_instance(value, "holoviews", "Element") or is_instance(value, "holoviews", "Overlay"):
        return _holoviews_output(value)
    if is_instance(value, "altair", "TopLevelMixin"):
        # Any other transformer leaves the rows in a file or a server, which the site won't have.
        with sys.modules["altair"].data_transformers.enable("default", max_rows=None):
            return Output({VEGA_LITE: value.to_dict()})
    if is_instance(value, "pandas", "Series"):
        return frames.series_output(value)
    if is_instance(value, "pandas.io.formats.style", "Styler"):
        return frames.styler_output(value)
    if is_instance(value, "pyarrow", "Table"):
        frame = value.to_pandas()
        return Output({HTML: frame.to_html(notebook=True, max_rows=60, show_dimensions=True), TEXT: repr(frame)})
    if is_instance(value, "markupsafe", "Markup"):
        return Output({HTML: str(value), TEXT: str(value)})
    return None


def figure_in_chart(value: Any) -> Any:
    """The matplotlib figure that an author has made into a `Chart`, or None for any other value."""
    return value.drawing if is_instance(value, "cutline.charts", "Chart") and is_figure(value.drawing) else None


def _holoviews_output(element: Any) -> Output | None:
    """With another backend than Bokeh, it is that library's figure."""
    holoviews = sys.modules["holoviews"]
    if holoviews.Store.current_backend not in holoviews.Store.renderers.keys() - {"bokeh"}:
        return None
    figure = holoviews.render(element)
    if is_figure(figure):
        close(figure)
        return own_output(figure)
    return Output({PLOTLY: json.loads(import_module("plotly.io").to_json(figure, validate=False))})


def _show_plotly_on_the_page(plotly_io: ModuleType) -> None:
    def show(_original: Any, fig: Any, renderer: Any = None, validate: bool = True, **options: Any) -> None:
        from IPython.display import display

        spec = json.loads(plotly_io.to_json(fig, validate))
        spec.setdefault("layout", {}).update({name: options[name] for name in ("width", "height") if name in options})
        display({PLOTLY: spec | {"config": options.get("config") or {}}}, raw=True)

    wrap_function(plotly_io, "show", show)


def _show_plotnine_on_the_page(plotnine: ModuleType) -> None:
    """Its own show() displays a PNG, which can't be described."""
    from IPython.display import display

    for kind in (plotnine.ggplot, getattr(sys.modules.get("plotnine.composition"), "Compose", plotnine.ggplot)):
        kind.show = lambda plot: display(plot)


def _show_bokeh_on_the_page(state: ModuleType) -> None:
    """As if the page had called output_notebook()."""
    os.environ["BOKEH_BROWSER"] = "none"
    state.curstate().output_notebook()


def without_numpy(value: Any) -> Any:
    """0.5 rather than np.float64(0.5), also inside a list."""
    if type(value) in (list, tuple) and len(value) < 1000:
        return type(value)(item.item() if isinstance(item, np.float64 | np.integer) else item for item in value)
    return value.item() if isinstance(value, np.float64 | np.integer | np.bool_) else value
