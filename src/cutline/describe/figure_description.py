"""Makes a Chart of an ordinary matplotlib figure: its name, its description and its data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cutline.charts.chart import Chart
from cutline.charts.table import Table
from cutline.describe.figure_marks import MOST_SERIES, Marks, Undescribable, read_marks
from cutline.draw.axis_scale import plain, scale_of
from cutline.errors import CutlineError
from cutline.formatting import listing, sentence_case

_SHOWN_POINTS, _SAVED_POINTS = 24, 2_000  # of each series: in the page's table, and in the CSV file


def chart_from_figure(figure: Figure, *, alt: str = "", caption: str = "") -> Chart:
    """`alt` comes first in the description, and is required where the figure holds marks that can't be read."""
    panels = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    try:
        if not panels or len(panels) > MOST_SERIES:
            raise Undescribable("many panels" if panels else "no lines, bars or points")
        marks = [list(read_marks(axes)) for axes in panels]
    except Undescribable as reason:
        if not alt:
            raise CutlineError(
                f"This figure has {reason}, so Cutline can't describe it for readers who can't see it. "
                "Add '#| fig-alt: ...' at the top of the cell, saying what it shows."
            ) from None
        return Chart(figure, name=caption or alt.split(". ")[0], description=alt, caption=caption)

    twins = len(panels) == 2 and panels[0].get_position().bounds == panels[1].get_position().bounds
    numbered = [f"Panel {n}: " for n in range(1, len(panels) + 1)] if len(panels) > 1 else [""]
    leads = ["On the first scale: ", "On the second scale: "] if twins else numbered
    paragraphs = [
        " ".join([sentence_case(lead + _overview(axes, found)), *(each.text for each in found)])
        for lead, axes, found in zip(leads, panels, marks, strict=True)
    ]
    name = plain(figure.get_suptitle()) or _name(panels, marks, twins)
    table = _table(panels, marks, leads)
    return Chart(figure, name=name, description=[alt, *paragraphs], table=table, caption=caption)


def _name(panels: list[Axes], marks: list[list[Marks]], twins: bool) -> str:
    titles = [plain(axes.get_title()) for axes in panels]
    if len(panels) > 1 and not twins:
        return listing(titles) if all(titles) and len(titles) <= 4 else f"Figure with {len(panels)} panels"
    kind, x = _kind([each for found in marks for each in found]), plain(panels[0].get_xlabel())
    y = listing(filter(None, (plain(axes.get_ylabel()) for axes in panels)))
    subject = x if kind == "histogram" else f"{y} by {x}" if x and y else y
    return max(titles) or sentence_case(kind + f" of {subject}" * bool(subject))


def _kind(marks: list[Marks]) -> str:
    kinds = list(dict.fromkeys(each.kind for each in marks if each.kind))
    return "histogram" if kinds == ["histogram"] else f"{listing(kinds) or 'line'} chart"


def _overview(axes: Axes, marks: list[Marks]) -> str:
    sentences = [f"a {_kind(marks)}" + f' titled "{plain(axes.get_title())}"' * bool(axes.get_title())]
    for axis, side in ((axes.xaxis, "horizontal"), (axes.yaxis, "vertical")):
        scale = scale_of(axis)
        details = ["on a log scale"] * (axis.get_scale() == "log") + ["in reverse order"] * bool(axis.get_inverted())
        if scale.label or details:
            letter = f" ({scale.name})" * (scale.name != scale.label)
            sentences.append(" ".join([f"The {side} axis{letter} shows {scale.label or 'values'}", *details]))
    return ". ".join(sentences) + "."


def _table(panels: list[Axes], marks: list[list[Marks]], leads: list[str]) -> Table | None:
    shown, saved = [], []
    for lead, axes, found in zip(leads, panels, marks, strict=True):
        x, y = scale_of(axes.xaxis), scale_of(axes.yaxis)
        for each in found:
            name = lead + each.name
            shown += [[name, x.show(a), y.show(b)] for a, b in _sample(each.points, _SHOWN_POINTS)]
            saved += [[name, x.exact(a), y.exact(b)] for a, b in _sample(each.points, _SAVED_POINTS)]
    if not shown:
        return None
    columns = ["x", "y"] if len(panels) > 1 else [x.label or "x", y.label or "y"]
    longest = max(len(each.points) for found in marks for each in found)
    in_file = "all of them" if longest <= _SAVED_POINTS else f"about {_SAVED_POINTS:,}"
    note = f"Of a long series, this shows an even spread of the points, and its extremes. The CSV file has {in_file}."
    table = Table(["Series", *columns], shown, note=note * (longest > _SHOWN_POINTS))
    table.file_rows = saved
    return table


def _sample(points: Any, most: int) -> Any:
    if len(points) <= most:
        return points.tolist()
    spread = np.linspace(0, len(points) - 1, most).round().astype(int)
    return points[np.union1d(spread, [*points.argmin(axis=0), *points.argmax(axis=0)])].tolist()
