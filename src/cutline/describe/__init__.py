"""Describes any figure: what it draws becomes marks, and marks become facts, words and a table."""

from collections.abc import Callable, Mapping
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING, Any

from cutline.describe.description import Description
from cutline.outputs import FigureOutput

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cutline.describe.marks import Picture

__all__ = ["Description", "drawn_altair", "figure_output", "plotly_description"]


def figure_output(figure: "Figure", name: str = "") -> FigureOutput:
    """Draws and describes a matplotlib figure of any kind. `name` is the drawing's title, if not the computed one."""
    from cutline.describe.pyplot.panels import picture_of
    from cutline.draw.figures import finished, render
    from cutline.draw.style import is_themed
    from cutline.theme.wording import worded

    renderer = render(figure)

    def read() -> "Picture":
        if type(figure.get_layout_engine()).__module__.startswith("plotnine"):
            from cutline.describe import ggplot

            return ggplot.picture_of(figure, renderer.window())
        return picture_of(figure, renderer, names_black=not is_themed())

    description = _described(read, lambda: picture_of(figure, renderer, with_marks=False))
    return description.of(finished(renderer, figure, name or worded(description.name)))


def plotly_description(spec: Mapping[str, Any]) -> Description:
    from cutline.describe.web.plotly import picture_of
    from cutline.describe.web.traces import text_of

    return _described(lambda: picture_of(spec), lambda: _unread(text_of(spec["layout"]["title"])))


def drawn_altair(spec: dict[str, Any]) -> tuple[str, Description]:
    """The SVG of a Vega-Lite chart, and its description. Raises ValueError if Vega can't draw it."""
    import vl_convert

    from cutline.describe.web import vega
    from cutline.describe.web.traces import text_of
    from cutline.describe.web.vega_probes import Probed, without_probes
    from cutline.describe.web.vega_scene import Scene

    svg = ""

    def read() -> "Picture":
        nonlocal svg
        probed = Probed(vl_convert.vegalite_to_vega(spec))
        svg = vl_convert.vega_to_svg(probed.spec, allowed_base_urls=[])
        return vega.picture_of(Scene(probed, svg))

    description = _described(read, lambda: _unread(text_of(spec["title"])))
    if description.fault:  # the probes may have spoilt the drawing
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]), description
    return without_probes(svg), description


def _described(read: Callable[[], "Picture"], read_titles: Callable[[], "Picture"]) -> Description:
    """Any library may put anything in a figure, so a failure gives the titles alone and doesn't stop the build."""
    import numpy as np

    from cutline.describe.compose import describe
    from cutline.describe.marks import NotRead

    with np.errstate(all="ignore"):
        try:
            return describe(read())
        except Exception as error:
            fault = "" if isinstance(error, NotRead) else _with_its_place(error)
        try:
            return describe(read_titles())._replace(fault=fault)
        except Exception:
            return describe(_unread(""))._replace(fault=fault)


def _with_its_place(error: Exception) -> str:
    package = Path(__file__).parent.parent
    frame = [frame for frame in extract_tb(error.__traceback__) if Path(frame.filename).is_relative_to(package)][-1]
    place = f"{Path(frame.filename).relative_to(package.parent).as_posix()}, line {frame.lineno}"
    return f"{type(error).__name__} in {place}: {str(error).partition(chr(10))[0]}".removesuffix(": ")


def _unread(title: str) -> "Picture":
    from cutline.describe.marks import Panel, Picture, Unknown
    from cutline.describe.scales import Scale

    x, y = (Scale(symbol=symbol, low=0, high=1) for symbol in "xy")
    return Picture([Panel(x=x, y=y, marks=[Unknown(x=x, y=y, kind="chart")], axis_titles=[])], title)
