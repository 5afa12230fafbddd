"""Draws an ordinary matplotlib figure for a page."""

import re
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.collections import PathCollection, QuadMesh, TriMesh
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams
from matplotlib.text import Text

from cutline.charts.palette import SERIES, Colour
from cutline.charts.svg import SvgRenderer
from cutline.outputs import Drawing

_MOST_VECTOR_MARKS = 2_000
_MATHS = re.compile(r"\$[^\s$]([^$]*[^\s$])?\$(?!\d)")

STYLE: dict[Any, Any] = {
    "axes.edgecolor": Colour.MUTED.value,
    "axes.facecolor": "none",
    "axes.labelcolor": Colour.INK.value,
    "axes.prop_cycle": cycler(color=[colour.value for colour in SERIES]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.facecolor": "none",
    "figure.figsize": (6, 4),  # with this font, the largest that a phone shows whole
    "figure.max_open_warning": 0,
    "figure.subplot.bottom": 0.15,
    "figure.subplot.left": 0.16,
    "figure.subplot.right": 0.97,
    "figure.subplot.top": 0.92,
    "font.size": 15,
    "grid.color": Colour.GRID.value,
    "legend.edgecolor": Colour.GRID.value,
    "legend.facecolor": Colour.PAPER.value,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 2,
    "savefig.facecolor": "white",
    "text.color": Colour.INK.value,
    "xtick.color": Colour.MUTED.value,
    "ytick.color": Colour.MUTED.value,
}


def use_page_style() -> None:
    """Matplotlib's defaults and the theme's colours, whatever the builder's own matplotlibrc says."""
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE)


def draw_figure(figure: Figure, name: str) -> Drawing:
    colour_mapped = False
    for axes in figure.axes:
        legend = axes.get_legend()
        _keep_prices([axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts, *(legend.texts if legend else ())])
        colour_mapped |= bool(axes.images) or any(marks.get_array() is not None for marks in axes.collections)
        for marks in axes.collections:
            if isinstance(marks, TriMesh | QuadMesh) or len(_instances(marks)) > _MOST_VECTOR_MARKS:
                marks.set_rasterized(True)
        for line in axes.lines:
            if line.get_marker() not in ("None", "none", "") and len(line.get_xydata()) > _MOST_VECTOR_MARKS:  # type: ignore[arg-type]
                line.set_rasterized(True)
    _keep_prices(figure.texts)
    if len(figure.axes) > 1 and _has_default_layout(figure):
        figure.tight_layout()  # or the labels of one panel would run into the next
    inches, dpi = figure.get_size_inches(), figure.dpi
    renderer = SvgRenderer(*(inches * 72).tolist(), literal_colours=colour_mapped)
    figure.dpi = 72
    try:
        figure.draw(MixedModeRenderer(figure, inches[0], inches[1], 144, renderer))  # type: ignore[no-untyped-call, arg-type]
    finally:
        figure.dpi = dpi
    return renderer.drawing(name, fluid=False)


def _has_default_layout(figure: Figure) -> bool:
    sides = ("left", "right", "bottom", "top", "wspace", "hspace")
    untouched = all(getattr(figure.subplotpars, side) == getattr(SubplotParams(), side) for side in sides)
    return untouched and figure.get_layout_engine() is None and all(axes.get_subplotspec() for axes in figure.axes)


def _instances(marks: Any) -> Any:
    return marks.get_offsets() if isinstance(marks, PathCollection) else marks.get_paths()


def _keep_prices(texts: list[Text]) -> None:
    """'$5 to $10' is not maths, by the same rule as in prose."""
    for text in texts:
        if not _MATHS.search(text.get_text()):
            text.set_parse_math(False)
