"""Describes an ordinary matplotlib figure from its axes, lines, bars and points."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.container import BarContainer
from matplotlib.dates import ConciseDateConverter, DateConverter, num2date
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator

from cutline.charts.chart import Chart
from cutline.charts.table import Table
from cutline.charts.trend import trend
from cutline.errors import CutlineError
from cutline.formatting import counted, listing, num, sentence_case, short

_MOST_SERIES = 12
_FEW_POINTS = 6
_ROWS_PER_SERIES = 24


class _Undescribable(Exception):
    pass


class _Scale(NamedTuple):
    name: str
    show: Callable[[float], str]
    named: bool  # its values are categories or dates


class _Series(NamedTuple):
    kind: str
    name: str
    text: str
    points: list[tuple[str, str]]
    sampled: bool = False


def chart_from_figure(figure: Figure, *, alt: str = "", caption: str = "") -> Chart:
    """`alt` comes first in the description, and is required where the figure holds marks that can't be read."""
    panels = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    try:
        if not panels or len(panels) > _MOST_SERIES:
            raise _Undescribable("many panels" if panels else "no lines, bars or points")
        series = [list(_read(axes)) for axes in panels]
    except _Undescribable as reason:
        if not alt:
            raise CutlineError(
                f"This figure has {reason}, so Cutline can't describe it for readers who can't see it. "
                "Add '#| fig-alt: ...' at the top of the cell, saying what it shows."
            ) from None
        return Chart(figure, name=caption or alt.split(". ")[0], description=alt, caption=caption)

    several = len(panels) > 1
    paragraphs, rows = [alt], []
    for number, (axes, found) in enumerate(zip(panels, series, strict=True), 1):
        panel = f"Panel {number}: " * several
        paragraphs.append(sentence_case(panel + _overview(axes, found)) + " " + " ".join(each.text for each in found))
        rows += [(panel + each.name, *point) for each in found for point in each.points]
    first = panels[0]
    x, y = ("x", "y") if several else (_scale(first.xaxis).name, _scale(first.yaxis).name)
    sampled = any(each.sampled for found in series for each in found)
    note = f"Long series are shown at {_ROWS_PER_SERIES} evenly spaced points." * sampled
    subject = f" of {first.get_ylabel()} by {first.get_xlabel()}" if first.get_xlabel() and first.get_ylabel() else ""
    made_up = f"Figure with {len(panels)} panels" if several else sentence_case(_kind(series[0]) + subject)
    name = figure.get_suptitle() or (not several and first.get_title()) or made_up
    table = Table(["Series", x, y], rows, note=note) if rows else None
    return Chart(figure, name=" ".join(name.split()), description=paragraphs, table=table, caption=caption)


def _kind(series: list[_Series]) -> str:
    kinds = dict.fromkeys(each.kind for each in series if each.kind)
    return f"{listing(kinds) or 'line'} chart"


def _overview(axes: Axes, series: list[_Series]) -> str:
    def about(axis: Axis, side: str) -> str:
        name = axis.get_label_text()
        details = ["on a log scale"] * (axis.get_scale() == "log") + ["in reverse order"] * bool(axis.get_inverted())
        return f" The {side} axis {' '.join(['shows', name or 'values', *details])}." if name or details else ""

    title = f' titled "{axes.get_title()}"' if axes.get_title() else ""
    return f"a {_kind(series)}{title}.{about(axes.xaxis, 'horizontal')}{about(axes.yaxis, 'vertical')}"


def _read(axes: Axes) -> Iterator[_Series]:
    bars = [container for container in axes.containers if isinstance(container, BarContainer) and len(container)]
    if axes.name != "rectilinear":
        raise _Undescribable(f"{axes.name} axes")
    if axes.images:
        raise _Undescribable("an image")
    if len(axes.patches) > sum(map(len, bars)) or any(line.get_label() == "_nolegend_" for line in axes.lines):
        raise _Undescribable("shapes other than lines, bars and points")
    if len(axes.lines) + len(bars) + len(axes.collections) > _MOST_SERIES:
        raise _Undescribable(f"more than {_MOST_SERIES} series")
    x, y = _scale(axes.xaxis), _scale(axes.yaxis)
    names = _legend_names(axes, [*axes.lines, *axes.collections, *bars])

    def name_of(marks: Any, noun: str, among: Any) -> tuple[str, str]:
        """Its name in the table, and in a sentence."""
        plain = noun if len(among) == 1 else f"{noun} {list(among).index(marks) + 1}"
        given = names.get(id(marks))
        return given or sentence_case(plain), f'The {noun} "{given}"' if given else sentence_case(
            f"the {plain}" if len(among) == 1 else plain
        )

    for line in axes.lines:
        if line.get_linestyle() == "None":
            yield _points(np.asarray(line.get_xydata()), *name_of(line, "series", axes.lines), x, y)
        else:
            yield _line(axes, line, *name_of(line, "line", axes.lines), x, y)
    for container in bars:
        yield _bars(container, *name_of(container, "series", bars), x, y)
    for marks in axes.collections:
        if isinstance(marks, PathCollection) and marks.get_array() is None:
            offsets: Any = np.ma.filled(np.ma.asarray(marks.get_offsets(), dtype=float), np.nan)
            yield _points(offsets, *name_of(marks, "series", axes.collections), x, y)
        elif isinstance(marks, PolyCollection) and marks.get_array() is None and axes.lines:
            name, subject = name_of(marks, "band", axes.collections)
            yield _Series("", name, f"{subject} is shaded.", [])
        else:
            raise _Undescribable("colours or shapes that carry data")


def _legend_names(axes: Axes, series: list[Any]) -> dict[int, str]:
    names = {}
    for marks in series:
        # A histogram puts its label on its first bar.
        labels = [marks.get_label(), marks[0].get_label() if isinstance(marks, BarContainer) else ""]
        if given := next((str(label) for label in labels if label and not str(label).startswith("_")), ""):
            names[id(marks)] = given
    legend = axes.get_legend()
    if not names and legend and len(legend.texts) == len(series):
        return {id(marks): text.get_text() for marks, text in zip(series, legend.texts, strict=True)}
    return names


def _scale(axis: Axis) -> _Scale:
    name = axis.get_label_text() or ("x" if axis is axis.axes.xaxis else "y")
    converter = axis.get_converter()
    if hasattr(axis, "freq"):  # pandas plots a regular time series by the number of its period
        import pandas as pd

        return _Scale(name, lambda at: str(pd.Period(ordinal=round(at), freq=axis.freq)), True)
    if isinstance(converter, DateConverter | ConciseDateConverter) or "Date" in type(converter).__name__:
        return _Scale(name, _date, True)
    if converter is not None or isinstance(axis.get_major_locator(), FixedLocator):
        places = np.asarray(axis.get_majorticklocs())
        labels = axis.get_major_formatter().format_ticks(places.tolist())
        numeric = all(label.replace("−", "-") in (f"{at:g}", f"{at:.1f}") for label, at in zip(labels, places))  # noqa: B905

        def nearest(value: float) -> str:
            position = int(np.abs(places - value).argmin())
            whole_steps = len(places) < 2 or np.allclose(np.diff(places), 1)
            return (
                labels[position] if abs(places[position] - value) < (0.5 if whole_steps else 1e-9) else _number(value)
            )

        if not numeric:
            return _Scale(name, nearest, True)
    return _Scale(name, _number, False)


def _date(day: float) -> str:
    return f"{num2date(day):%Y-%m-%d %H:%M}".removesuffix(" 00:00")  # type: ignore[no-untyped-call]


def _number(value: float) -> str:
    return f"{value:.0f}" if 1000 <= value < 3000 else short(value, 3)  # without a comma, as it may be a year


def _line(axes: Axes, line: Line2D, name: str, subject: str, x: _Scale, y: _Scale) -> _Series:
    points = np.asarray(line.get_xydata(), dtype=float)
    transform = line.get_transform()
    if transform is axes.get_yaxis_transform("grid"):
        return _Series("", name, f"{subject} is level, at {y.name} {y.show(points[0, 1])}.", [])
    if transform is axes.get_xaxis_transform("grid"):
        return _Series("", name, f"{subject} is vertical, at {x.name} {x.show(points[0, 0])}.", [])
    if transform is not axes.transData:
        return _Series("", name, f"{subject} is a guide line.", [])
    points = points[np.isfinite(points).all(axis=1)]
    steps = np.diff(points[:, 0])
    if (steps <= 0).all():
        points = points[::-1]
    elif (steps < 0).any():
        return _points(points, name, subject, x, y)._replace(kind="line")
    text = trend(subject, points[:, 1], y.show, lambda position: f"at {x.name} {x.show(points[position, 0])}")
    middle = int(np.searchsorted(points[:, 0], points[:, 0][[0, -1]].mean())) if len(points) > 2 else 0
    if 0 < middle < len(points) - 1 and np.ptp(points[:, 1]):
        text += f" On the way it passes {y.show(points[middle, 1])} at {x.name} {x.show(points[middle, 0])}."
    return _Series("line", name, text, _sample(points, x, y), len(points) > _ROWS_PER_SERIES)


def _bars(bars: BarContainer, name: str, subject: str, x: _Scale, y: _Scale) -> _Series:
    level = bars.orientation == "horizontal"
    place, size = (y, x) if level else (x, y)
    points = np.array([(bar.get_center()[int(level)], bar.get_width() if level else bar.get_height()) for bar in bars])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return _Series("bar", name, f"{subject} has no bars.", [])

    def bar(position: Any) -> str:
        where = f"for {place.show(points[position, 0])}" if place.named else None
        return f"{size.show(points[position, 1])}, {where or f'near {place.name} {place.show(points[position, 0])}'}"

    heights = points[:, 1]
    if heights.min() == heights.max():
        text = f"{subject} has {counted(len(points), 'bar')}, with the value {size.show(heights[0])}."
    else:
        largest, smallest = bar(heights.argmax()), bar(heights.argmin())
        text = f"{subject} has {len(points):,} bars. The largest value is {largest}; the smallest is {smallest}."
    return _Series(
        "bar", name, text, _sample(points[:, ::-1] if level else points, x, y), len(points) > _ROWS_PER_SERIES
    )


def _points(points: Any, name: str, subject: str, x: _Scale, y: _Scale) -> _Series:
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) <= _FEW_POINTS:
        places = listing(f"{y.name} {y.show(up)} at {x.name} {x.show(across)}" for across, up in points)
        text = f"{subject} has {counted(len(points), 'point')}{': ' * bool(places)}{places}."
        return _Series("scatter", name, text, _sample(points, x, y))
    low, high = points.min(axis=0), points.max(axis=0)
    spans = [f"{scale.name} from {scale.show(low[i])} to {scale.show(high[i])}" for i, scale in enumerate((x, y))]
    text = f"{subject} has {len(points):,} points, with {listing(spans)}."
    if (high > low).all() and not (x.named or y.named):
        correlation = float(np.corrcoef(*points.T)[0, 1])
        direction = "rise" if correlation > 0 else "fall"
        relation = f"As {x.name} rises, {y.name} tends to {direction}"
        relation = relation if abs(correlation) >= 0.3 else "They show little or no straight-line trend"
        size = "-" * (correlation < 0) + num(abs(correlation), 2) if abs(correlation) >= 0.01 else "near 0"
        text += f" {relation} (correlation {size})."
    ordered = points[np.argsort(points[:, 0], kind="stable")]
    return _Series("scatter", name, text, _sample(ordered, x, y), len(points) > _ROWS_PER_SERIES)


def _sample(points: Any, x: _Scale, y: _Scale) -> list[tuple[str, str]]:
    rows = np.linspace(0, len(points) - 1, min(len(points), _ROWS_PER_SERIES)).round().astype(int)
    return [(x.show(across), y.show(up)) for across, up in points[rows].tolist()]
