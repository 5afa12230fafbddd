"""Draws an ordinary matplotlib figure for a page."""

from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.collections import PathCollection, QuadMesh, TriMesh
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams
from matplotlib.text import Text

from cutline.draw.axis_scale import MATHS
from cutline.draw.palette import SERIES, Colour
from cutline.draw.svg import FIXED_COLOURS, SvgRenderer
from cutline.outputs import Drawing

_MOST_VECTOR_MARKS = 2_000
_GROWTH = (1, 1.25, 1.55, 1.95)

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


def use_page_style(themed: bool = True) -> None:
    """Sets how a page's figures look, whatever the builder's own matplotlibrc says.

    A themed page gets the theme's colours and text sized for a phone. Any other gets what Jupyter would show.
    """
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE if themed else {"figure.max_open_warning": 0})
    matplotlib.rcParams["backend"] = "module://cutline.draw.pyplot_backend"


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
    for text in (text for axes in figure.axes for text in axes.texts):
        if text.get_bbox_patch() or (isinstance(text.axes, Axes) and (text.axes.images or _has_mesh(text.axes))):
            text.set_gid(FIXED_COLOURS)  # its ground doesn't change with the theme
    lay_out = len(figure.axes) > 1 and _has_default_layout(figure)
    inches, dpi = figure.get_size_inches(), figure.dpi
    figure.dpi = 72
    try:
        # Text here is larger than in a notebook, for phones. Where labels then collide, a larger figure parts them.
        attempts = []
        for growth in _GROWTH:
            figure.set_size_inches(inches[0] * growth, inches[1] * growth, forward=False)
            if lay_out:
                figure.tight_layout()
            attempts.append(_render(figure, colour_mapped))
            if not attempts[-1].collisions():
                break
    finally:
        figure.set_size_inches(inches[0], inches[1], forward=False)
        figure.dpi = dpi
    return (attempts[0] if attempts[-1].collisions() * 2 > attempts[0].collisions() else attempts[-1]).drawing(
        name, fluid=False
    )


def _render(figure: Figure, colour_mapped: bool) -> SvgRenderer:
    width, height = figure.get_size_inches().tolist()
    renderer = SvgRenderer(width * 72, height * 72, literal_colours=colour_mapped)
    figure.draw(MixedModeRenderer(figure, width, height, 144, renderer))  # type: ignore[no-untyped-call, arg-type]
    return renderer


def _has_default_layout(figure: Figure) -> bool:
    sides = ("left", "right", "bottom", "top", "wspace", "hspace")
    untouched = all(getattr(figure.subplotpars, side) == getattr(SubplotParams(), side) for side in sides)
    return untouched and figure.get_layout_engine() is None and all(axes.get_subplotspec() for axes in figure.axes)


def _has_mesh(axes: Axes) -> bool:
    return any(isinstance(marks, TriMesh | QuadMesh) for marks in axes.collections)


def _instances(marks: Any) -> Any:
    return marks.get_offsets() if isinstance(marks, PathCollection) else marks.get_paths()


def _keep_prices(texts: list[Text]) -> None:
    for text in texts:
        if not MATHS.search(text.get_text()):
            text.set_parse_math(False)
