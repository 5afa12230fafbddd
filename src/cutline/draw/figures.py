"""Draws an ordinary matplotlib figure for a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import matplotlib
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path

from cutline.draw.calls import results_of
from cutline.draw.crowds import rasterise_crowds
from cutline.draw.dark import contrast, is_grey, over, reads_in_the_dark
from cutline.draw.formulas import keep_prices
from cutline.draw.internals import is_placed_automatically, legend_columns
from cutline.draw.layout import Inches, Layout, layout_of, roomy_size
from cutline.draw.palette import Colour, hex_of
from cutline.draw.style import STYLE, is_themed
from cutline.draw.svg import SvgRenderer
from cutline.draw.ticks import quick_ticks
from cutline.outputs import Drawing

_MOST_TEXTS_ON_SHAPES = 10_000  # texts times shapes
_MOST_LEGEND_ROWS_INSIDE = 5
_NEARLY_A_PHONE = 380  # pixels
_WHITE = (1.0, 1.0, 1.0)
# Pixels for each point: as in Jupyter, or fewer for the theme's larger text.
_JUPYTER_ZOOM, _THEMED_ZOOM = 100 / 72, 1.14


def draw_figure(figure: Figure, name: str) -> Drawing:
    return finished(render(figure), figure, name)


def render(figure: Figure) -> SvgRenderer:
    """Draws a figure, which also settles its limits, ticks and colours."""
    keep_prices()
    rasterise_crowds(figure)
    size = tuple(figure.get_size_inches().tolist())
    if not is_themed():
        return _render(figure, size)
    for axes in figure.axes:
        _lighten_marks_on_dark_shapes(axes)
    if len(figure.axes) == 1:
        _move_tall_legend_aside(figure.axes[0].get_legend())
    if layout := layout_of(figure):
        lay_out = partial(_lay_out, figure, layout)
        roomy = roomy_size(figure, layout, _size_of_plain_enlargement(figure), lay_out)
        if roomy != size:
            lay_out(size := roomy)
    renderer = _render(figure, size)
    # The theme's text is larger than a notebook's, for phones. Where labels then collide, a larger figure parts them.
    if (growth := renderer.crowding()) > 1:
        size = (size[0] * growth * 1.05, size[1] * growth * 1.05)
        if layout:
            _lay_out(figure, layout, size)
        return _render(figure, size)
    return renderer


def _size_of_plain_enlargement(figure: Figure) -> Inches:
    plain = matplotlib.rcParamsDefault
    width, height = figure.get_size_inches().tolist()
    if (width, height) == STYLE["figure.figsize"]:
        width, height = plain["figure.figsize"]
    is_own_text = matplotlib.rcParams["font.size"] == STYLE["font.size"]
    scale = STYLE["font.size"] / plain["font.size"] if is_own_text else 1
    return width * scale, height * scale


def _lay_out(figure: Figure, layout: Layout, size: Inches) -> bool:
    with _measured_by(SvgRenderer(size[0] * 72, size[1] * 72), figure):
        return layout.apply(figure)


def finished(renderer: SvgRenderer, figure: Figure, name: str) -> Drawing:
    """The drawing follows the theme where that is safe. Otherwise it keeps its colours, on its own ground."""
    follows_theme = is_themed() and not renderer.has_images and _has_plain_colours(figure)
    ground = None if follows_theme and reads_in_the_dark(renderer.strokes) else _ground(figure)
    drawing = renderer.drawing(name, fluid=False, ground=ground)
    if is_themed():
        # To scroll by a few pixels would only look like a figure with its edge cut off.
        least_width = 0 if drawing.least_width <= _NEARLY_A_PHONE else drawing.least_width
        return drawing._replace(natural_width=round(drawing.width * _THEMED_ZOOM), least_width=least_width)
    # Jupyter's text is too small for a phone at any size that fits one, so there the figure is shown whole.
    return drawing._replace(natural_width=round(drawing.width * _JUPYTER_ZOOM), least_width=0)


def _render(figure: Figure, size: Inches) -> SvgRenderer:
    width, height = size
    renderer = SvgRenderer(width * 72, height * 72)
    with _measured_by(renderer, figure):
        figure.draw(MixedModeRenderer(figure, width, height, 144, renderer))  # type: ignore[no-untyped-call, arg-type]
    return renderer


@contextmanager
def _measured_by(renderer: SvgRenderer, figure: Any) -> Iterator[None]:
    """Gives the figure the renderer's size and text, and no ground, so that it can be trimmed to what it shows."""
    inches, dpi, has_frame = figure.get_size_inches(), figure.dpi, figure.get_frameon()
    figure.dpi = 72
    figure.set_size_inches(renderer.width / 72, renderer.height / 72, forward=False)
    figure.set_frameon(False)
    figure.canvas.get_renderer = lambda: renderer
    try:
        with quick_ticks(figure):
            yield
    finally:
        del figure.canvas.get_renderer
        figure.set_frameon(has_frame)
        figure.set_size_inches(inches, forward=False)
        figure.dpi = dpi


def _move_tall_legend_aside(legend: Any) -> None:
    """In the theme's larger text it would cover the marks wherever it stood. One that the author placed stays."""
    is_tall = legend is not None and len(legend.texts) > _MOST_LEGEND_ROWS_INSIDE * legend_columns(legend)
    if is_tall and is_placed_automatically(legend):
        legend.set_loc("upper left")
        legend.set_bbox_to_anchor((1, 1))


def _lighten_marks_on_dark_shapes(axes: Any) -> None:
    """The theme's colours are darker than matplotlib's, so medians and labels that sit on them need to be light."""
    for parts in results_of(axes, "bxp"):
        for box, median in zip(parts["boxes"], parts["medians"], strict=False):
            if hasattr(box, "get_facecolor") and _is_lost_on(box, median.get_color()):
                median.set_color(Colour.PAPER.value)
    labels = [text for text in axes.texts if text.get_color() == Colour.INK and not text.get_bbox_patch()]
    if len(labels) * len(axes.patches) > _MOST_TEXTS_ON_SHAPES:
        return
    shapes = [patch for patch in axes.patches if _is_lost_on(patch, Colour.INK)] if labels else []
    for label in labels if shapes else ():
        centre = label.get_window_extent(SvgRenderer(0, 0)).get_points().mean(axis=0)
        under = [patch for patch in axes.patches if patch.get_fill() and _covers(patch, centre)]
        if under and under[-1] in shapes:
            label.set_color(Colour.PAPER.value)


def _covers(shape: Any, point: Any) -> bool:
    return any(Path(corners).contains_point(point) for corners in shape.get_path().to_polygons(shape.get_transform()))


def _is_lost_on(shape: Any, colour: Any) -> bool:
    *rgb, opacity = shape.get_facecolor()
    ground = over((rgb[0], rgb[1], rgb[2]), opacity, _WHITE)
    return contrast(to_rgb(colour), ground) < 3 <= contrast(_WHITE, ground)


def _has_plain_colours(figure: Figure) -> bool:
    """No colour stands for a value, and the author chose no ground but white or a pale grey."""
    grounds = [to_rgba(figure.get_facecolor()), *(to_rgba(axes.get_facecolor()) for axes in figure.axes)]
    is_plain = all(not ground[3] or (is_grey(hex_of(ground)) and min(ground[:3]) > 0.85) for ground in grounds)
    return is_plain and all(marks.get_array() is None for axes in figure.axes for marks in axes.collections)


def _ground(figure: Figure) -> str:
    """The figure's own ground. One that has none gets white, or black if its text is made for a dark page."""
    red, green, blue, opacity = to_rgba(figure.get_facecolor())
    inks = [to_rgb(axes.xaxis.label.get_color()) for axes in figure.axes[:1]]
    page = (0.0, 0.0, 0.0) if inks and contrast(inks[0], _WHITE) < 2 else _WHITE
    return hex_of(over((red, green, blue), opacity if figure.get_frameon() else 0, page))
