"""The points to explore in an author's chart or in a widget: the rows of its table, or else the marks on its axes."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.charts.table import Table, is_number
from cutline.charts.tracks import track
from cutline.draw.canvas import WIDTH, Axis, Canvas, Plot
from cutline.formatting import short
from cutline.metrics.inputs import Floats
from cutline.outputs import Spot, Track

_MOST_MARKS = 500
# "75%", "$1,200", "5 kg", "116 (9.8%)" or "3 ÷ 4 = 0.75".
_QUANTITY = re.compile(
    r"(?:.*= )?(?P<sign>[-−+]?)[$€£]?(?P<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?P<fraction>\d+))?"
    r"(?:e(?P<power>[-+]?\d\d?))? ?(?P<unit>[^\d(]*?)(?: ?\(.*\))?"
)


class Quantity(NamedTuple):
    value: float = math.nan
    last_digit: float = math.nan  # what one in its last place is worth
    unit: str | None = None


def table_tracks(table: Table, canvas: Canvas | None = None, places: Sequence[Spot] = ()) -> list[Track]:
    """A track for each column of numbers, or a single one if there is none. Each row is a point.

    A row is marked at its place on the canvas, if those are given, or else on the one mark that has its value.
    """
    numbers = {column: found for column in range(1, len(table.columns)) if (found := _quantities(table, column))}
    words = [column for column in range(len(table.columns)) if column not in numbers]

    def of_columns(name: str, columns: list[int], quantities: list[Quantity]) -> Track:
        spots: list[Spot | None] = [None] * len(table.rows)
        if canvas and (points := np.array(places) if places else _drawn_at(canvas, quantities)) is not None:
            spots = _spots(points, canvas)
        return Track(
            panel="",
            name=name,
            headings=[table.columns[column] for column in columns],
            columns=[[row[column] for row in table.rows] for column in columns],
            spots=spots,
            levels=_levels([quantity.value for quantity in quantities]),
        )

    tracks = [of_columns(table.columns[column], [*words, column], found) for column, found in numbers.items()]
    return tracks or [of_columns("", words, [Quantity()] * len(table.rows))]


def mark_tracks(canvas: Canvas) -> list[Track]:
    """A track for each line, set of dots and set of bars on a panel that has a value axis."""
    from cutline.describe.rows import spread

    tracks = []
    for plot in canvas.plots:
        axes = [(side, axis) for side, axis in enumerate((plot.horizontal_axis, plot.vertical_axis)) if axis]
        for points in _distinct(_series(plot)) if axes else ():
            chosen = points[spread(len(points), _MOST_MARKS, points[:, 1])]
            columns = [(axis.title or "xy"[side], _readings(axis, chosen[:, side])) for side, axis in axes]
            tracks.append(track(plot, chosen[:, 0], chosen[:, 1], columns, total=len(points)))
    return tracks


def _quantities(table: Table, column: int) -> list[Quantity]:
    """Its cells as numbers, if most are numbers in one unit."""
    found = [_quantity(values[column], row[column]) for values, row in zip(table.values, table.rows, strict=True)]
    for unit, count in Counter(each.unit for each in found if each.unit is not None).most_common(1):
        if 2 * count >= len(found):
            return [each if each.unit == unit else Quantity() for each in found]
    return []


def _quantity(value: Any, cell: str) -> Quantity:
    """Only a cell that the author gave as text has to be read."""
    if is_number(value) and abs(value) < sys.float_info.max:
        number = float(value)  # the author may have rounded it as `num` does
        return Quantity(number, 1 if number.is_integer() else min(0.001, abs(number) / 10), "")
    if not (found := _QUANTITY.fullmatch(cell)):
        return Quantity()
    fraction = found["fraction"] or ""
    last_digit = 10.0 ** (int(found["power"] or 0) - len(fraction))
    size = float(found["whole"].replace(",", "") + fraction) * last_digit
    return Quantity(-size if found["sign"] in ("-", "−") else size, last_digit, found["unit"])


def _levels(values: list[float]) -> list[float | None]:
    known = [value for value in values if math.isfinite(value)] or [0]
    low, high = min(known), max(known)

    def level(value: float) -> float:
        if value in (low, high):
            return 0.5 if low == high else int(value == high)
        return min(max(round((value - low) / (high - low), 3), 0.001), 0.999)  # so that it ties with neither end

    return [level(value) if math.isfinite(value) else None for value in values]


def _spots(points: Floats, canvas: Canvas) -> list[Spot | None]:
    shares = (points / (WIDTH, canvas.height)).round(3).tolist()
    return [(across, down) if 0 <= across <= 1 and 0 <= down <= 1 else None for across, down in shares]


def _series(plot: Plot) -> Iterator[Floats]:
    """The points of each mark. Marks of one kind that have a single point were drawn in a loop, and are one series."""
    for marks in plot.marks.values():
        yield from (points for points in marks if len(points) > 1)
        if singles := [points for points in marks if len(points) == 1]:
            yield np.vstack(singles)


def _distinct(series: Iterator[Floats]) -> list[Floats]:
    """Dots on a line are that line. A gap in it is no point."""
    present = (points[np.isfinite(points).all(axis=1)] for points in series)
    return list({points.tobytes(): points for points in present if len(points)}.values())


def _drawn_at(canvas: Canvas, quantities: list[Quantity]) -> Floats | None:
    """Where on the canvas the series is whose heights, or else whose lengths, round to these, if only one's do."""
    values, last_digits = np.array([quantity[:2] for quantity in quantities]).reshape(-1, 2).T
    known = np.isfinite(values)
    scales = (1, 100) if any(quantity.unit == "%" for quantity in quantities) else (1,)
    for side in (1, 0) if known.any() else ():
        found = [
            plot.position(*points.T)
            for plot in canvas.plots
            for points in _series(plot)
            if len(points) == len(values)
            and any((abs(scale * points[:, side] - values) <= 0.51 * last_digits)[known].all() for scale in scales)
        ]
        if found:
            return found[0] if all(np.allclose(other, found[0], equal_nan=True) for other in found) else None
    return None


def _readings(axis: Axis, values: Floats) -> list[str]:
    """Between an author's own labels the axis may not be linear, so there it gives no value."""
    if axis.labels:
        return [axis.labels.get(round(value, 9), "") for value in values.tolist()]
    return list(map(short, values.tolist()))
