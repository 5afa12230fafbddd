"""Describes any figure: artists become marks, and marks become sentences and a table."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cutline.describe.description import Description
from cutline.outputs import FigureOutput

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Description", "figure_output", "web_chart_description"]


def figure_output(figure: "Figure") -> FigureOutput:
    """Draws and describes a matplotlib figure of any kind."""
    from cutline.describe.figure_description import chart_from_figure
    from cutline.draw.figures import draw_figure
    from cutline.errors import CutlineError

    try:
        return chart_from_figure(figure).output()._replace(name_is_caption=False)
    except CutlineError:
        drawing = draw_figure(figure, "Figure")
        return FigureOutput(drawing, "Figure", ["A figure."], None, described=False, name_is_caption=False)


def web_chart_description(mime: str, spec: Mapping[str, Any]) -> Description:
    """Describes a Plotly figure or a Vega-Lite chart from its JSON."""
    return Description("Chart", ["A chart."], None, described=False)
