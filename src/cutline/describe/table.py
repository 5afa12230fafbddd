"""The numbers of a figure as one table: a sample for the page, and more for the CSV file."""

from collections.abc import Iterable
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import outline_of
from cutline.describe.marks import (
    Band,
    Bars,
    Boxes,
    Contours,
    Grid,
    Intervals,
    Line,
    Located,
    Mark,
    Panel,
    Points,
    Violins,
    Wedges,
)
from cutline.describe.scales import Floats, Scale
from cutline.describe.series import Series
from cutline.outputs import TableOutput

_MOST_COLUMNS = 8  # beyond this, axes with different titles share the columns "x" and "y"
_MOST_GRID_COLUMNS = 16


class _Limit(NamedTuple):
    """How many rows to give."""

    points: int  # of one line or cloud
    items: int  # of one series of bars, boxes or cells
    in_all: int
    grouped: bool  # numbers have commas


_PAGE = _Limit(points=24, items=60, in_all=240, grouped=True)
_FILE = _Limit(points=500, items=2_500, in_all=5_000, grouped=False)


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    axis: str = ""  # "x" or "y", if its heading is that axis's title


class _Block(NamedTuple):
    """The rows of one mark."""

    columns: list[_Column]
    complete: bool = True


def table_of(panels: list[Panel], series: list[list[Series]]) -> TableOutput | None:
    titles = [panel.title for panel in panels]
    labelled = [
        (title if title and titles.count(title) == 1 else f"Panel {number}{f': {title}' if title else ''}", each)
        for number, (title, found) in enumerate(zip(titles, series, strict=True), 1)
        for each in found
        if _rows.dispatch(type(each.mark)) is not _rows.dispatch(Mark)
    ]
    file = _blocks(labelled, _FILE)
    if not file:
        return None
    page = _blocks(labelled, _PAGE)
    headings = list(dict.fromkeys(column.heading for *_, block in file for column in block.columns))
    by_axis = len(panels) > 1 and len(headings) > _MOST_COLUMNS
    if by_axis:
        headings = list(dict.fromkeys(column.axis or column.heading for *_, block in file for column in block.columns))
    has_panels = len(panels) > 1
    has_series = any(each.mark.name for _, each, _ in file) or len({panel for panel, *_ in file}) < len(file)

    def rows(blocks: list[tuple[str, Series, _Block]]) -> list[list[str]]:
        found: list[list[str]] = []
        for panel, each, block in blocks:
            count = len(block.columns[0].cells)
            cells = {(by_axis and column.axis) or column.heading: column.cells for column in block.columns}
            if by_axis and each.mark.x.title and each.mark.y.title:
                panel += f" ({each.mark.y.title} by {each.mark.x.title})"
            leading = [[text] * count for text, shown in ((panel, has_panels), (each.label, has_series)) if shown]
            found += map(list, zip(*leading, *(cells.get(name) or [""] * count for name in headings), strict=True))
        return found

    note = "Values are rounded to what can be read from the figure."
    if len(page) < len(file) or not all(block.complete for *_, block in page):
        whole = len(labelled) <= _FILE.in_all // 4 and all(block.complete for *_, block in file)
        note += f" This is a sample of the marks in view; the CSV file has {'them all' if whole else 'more'}."
    leading = [name for name, shown in (("Panel", has_panels), ("Series", has_series)) if shown]
    return TableOutput([*leading, *headings], rows(page), note=note, file_rows=rows(file))


def _blocks(labelled: list[tuple[str, Series]], limit: _Limit) -> list[tuple[str, Series, _Block]]:
    labelled = labelled[: limit.in_all // 4]
    share = limit.in_all // max(len(labelled), 1)
    limit = limit._replace(points=min(limit.points, share), items=min(limit.items, share))
    blocks = [(panel, each, _rows(each.mark, limit)) for panel, each in labelled]
    return [
        (panel, each, _with_distinct_headings(block))
        for panel, each, block in blocks
        if block.columns and block.columns[0].cells
    ]


def _with_distinct_headings(block: _Block) -> _Block:
    seen: set[str] = set()
    columns = []
    for column in block.columns:
        heading = column.heading
        while heading in seen:
            heading += f" ({column.axis or 'again'})"
        seen.add(heading)
        columns.append(column._replace(heading=heading))
    return block._replace(columns=columns)


def _titled(scale: Scale, cells: list[str]) -> _Column:
    heading = scale.title or scale.symbol
    return _Column(f"{heading} ({scale.side} axis)" if scale.side else heading, cells, scale.symbol)


def _spread(count: int, most: int, *extremes_of: Floats) -> Any:
    """Evenly spaced positions, with those of the highest and lowest values."""
    if count <= most:
        return np.arange(count)
    extremes = {int(end) for values in extremes_of for end in (values.argmin(), values.argmax())}
    steps = max(most - 2 * len(extremes_of), 2) - 1
    return np.array(sorted(extremes.union((step * (count - 1) + steps // 2) // steps for step in range(steps + 1))))


def _bounds(scale: Scale, ends: Floats, limit: _Limit, noun: str = "Interval") -> list[_Column]:
    if not scale.readable:
        return []
    sides = (("from", ends[:, 0]), ("to", ends[:, 1]))
    return [_Column(f"{noun} {word}", scale.column(side, grouped=limit.grouped)) for word, side in sides]


@singledispatch
def _rows(mark: Mark, limit: _Limit) -> _Block:
    return _Block([])


@_rows.register
def _line(line: Line, limit: _Limit) -> _Block:
    points = line.points
    if len(points) < 2 and line.path is not None:  # it only passes through the view
        points = line.path[~np.isnan(line.path[:, 0])]
        return _Block(_coordinates(line, points, limit))
    if limit.points < len(points) and limit.points > _PAGE.points:
        chosen = outline_of(points[:, 1], limit.points // 2 - 2)
    else:
        chosen = _spread(len(points), limit.points, points[:, 1])
    return _located(line, chosen, limit)


@_rows.register
def _points(points: Points, limit: _Limit) -> _Block:
    xy = points.points
    chosen = _spread(len(xy), limit.points, xy[:, 0], xy[:, 1])
    # In the order of the picture: the order of the author's rows is not in it.
    chosen = chosen[np.lexsort((xy[chosen, 1], xy[chosen, 0]))]
    block = _located(points, chosen, limit)
    if block.columns and points.colours is not None and (scale := points.colour_scale) and scale.readable:
        block.columns.append(
            _Column(scale.title or "Colour", scale.column(points.colours[chosen], grouped=limit.grouped))
        )
    return block


def _coordinates(mark: Located, points: Floats, limit: _Limit) -> list[_Column]:
    return [
        _titled(scale, scale.column(values, grouped=limit.grouped))
        for scale, values in ((mark.x, points[:, 0]), (mark.y, points[:, 1]))
        if scale.readable
    ]


def _located(mark: Located, chosen: Any, limit: _Limit) -> _Block:
    columns = _coordinates(mark, mark.points[chosen], limit)
    both = mark.x_errors is not None and mark.y_errors is not None
    for scale, errors in ((mark.x, mark.x_errors), (mark.y, mark.y_errors)):
        if errors is not None:
            columns += _bounds(scale, errors[chosen], limit, f"Interval of {scale.name}" if both else "Interval")
    return _Block(columns, len(chosen) == len(mark.points))


@_rows.register
def _bars(bars: Bars, limit: _Limit) -> _Block:
    values = readings.bar_values(bars, grouped=limit.grouped)
    if not values:
        return _Block([])
    chosen = _spread(len(values), limit.items, readings.bar_sizes(bars))
    columns = [
        _titled(scale, [cells[index] for index in chosen.tolist()])
        for scale, cells in ((bars.place_scale, readings.bar_places(bars)), (bars.value_scale, values))
    ]
    if bars.errors is not None:
        columns += _bounds(bars.value_scale, bars.errors[chosen], limit)
    return _Block(columns, len(chosen) == len(values))


@_rows.register
def _between(mark: Band | Intervals, limit: _Limit) -> _Block:
    along, scale = mark.place_scale, mark.value_scale
    if not (along.readable and scale.readable):
        return _Block([])
    chosen = _spread(len(mark.places), limit.points, mark.highs - mark.lows)
    lows, highs = mark.lows[chosen], mark.highs[chosen]
    columns = [_titled(along, along.column(mark.places[chosen], grouped=limit.grouped))]
    if isinstance(mark, Band) and (mark.stacked or mark.density):
        columns.append(_titled(scale, readings.thicknesses(scale, lows, highs, grouped=limit.grouped)))
    else:
        columns += _bounds(scale, np.column_stack([lows, highs]), limit, scale.title or scale.symbol)
    return _Block(columns, len(chosen) == len(mark.places))


def _summaries(mark: Boxes | Violins, items: list[Any], fields: dict[str, str], limit: _Limit) -> _Block:
    """A row for each box or violin. `fields` gives the heading for each of its values."""
    if not mark.value_scale.readable:
        return _Block([])
    places = readings.places(mark.place_scale, np.array([item.place for item in items]))
    columns = [_titled(mark.place_scale, places[: limit.items])]
    for name, heading in fields.items():
        cells = mark.value_scale.column([getattr(item, name) for item in items], grouped=limit.grouped)
        if any(cells):
            columns.append(_Column(heading, cells[: limit.items]))
    return _Block(columns, len(items) <= limit.items)


_QUARTILES = {"lower_quartile": "Lower quartile", "median": "Median", "upper_quartile": "Upper quartile"}


@_rows.register
def _boxes(mark: Boxes, limit: _Limit) -> _Block:
    fields = {"low": "Lower whisker", **_QUARTILES, "high": "Upper whisker", "mean": "Mean"}
    block = _summaries(mark, mark.boxes, fields, limit)
    if block.columns and any(len(box.outliers) for box in mark.boxes):
        counts = [str(len(box.outliers)) for box in mark.boxes[: limit.items]]
        block.columns.append(_Column("Number of outliers", counts))
    return block


@_rows.register
def _violins(mark: Violins, limit: _Limit) -> _Block:
    return _summaries(mark, mark.violins, {"low": "From", **_QUARTILES, "high": "To", "widest": "Widest at"}, limit)


@_rows.register
def _wedges(pie: Wedges, limit: _Limit) -> _Block:
    wedges = pie.wedges[: limit.items]
    names = [wedge.name or f"Slice {number}" for number, wedge in enumerate(wedges, 1)]
    return _Block([_Column("Slice", names), _Column("Share", list(map(readings.share, wedges)))], wedges == pie.wedges)


@_rows.register
def _grid(grid: Grid, limit: _Limit) -> _Block:
    """A small grid keeps its shape. A large one gets a row for each of a sample of its cells."""
    height, width = grid.values.shape
    scale = grid.colour_scale
    if not (scale.readable or grid.printed):
        return _Block([])

    def values(cells: Iterable[tuple[int, int]]) -> list[str]:
        cells = list(cells)
        numbers = [float(grid.values[cell]) for cell in cells]
        colours = scale.column(numbers, grouped=limit.grouped) if scale.readable else [""] * len(cells)
        return [grid.printed.get(cell, colour) for cell, colour in zip(cells, colours, strict=True)]

    if width <= _MOST_GRID_COLUMNS:
        rows = _spread(height, limit.items).tolist()
        columns = [_titled(grid.y, readings.cell_headings(grid.y, grid.rows, rows, "row"))]
        for column, heading in enumerate(readings.cell_headings(grid.x, grid.columns, range(width), "column")):
            title = f"{grid.x.title}: {heading}" if grid.x.title else heading
            columns.append(_Column(title, values((row, column) for row in rows)))
        return _Block(columns, len(rows) == height)
    side = max(int(min(limit.items, 2 * limit.points) ** 0.5), 2)
    whole = height * width <= limit.items
    rows, across = (_spread(count, count if whole else side).tolist() for count in (height, width))
    downs = readings.cell_headings(grid.y, grid.rows, rows, "row")
    acrosses = readings.cell_headings(grid.x, grid.columns, across, "column")
    columns = [
        _titled(grid.y, [heading for heading in downs for _ in across]),
        _titled(grid.x, acrosses * len(rows)),
        _Column(scale.title or "Value", values((row, column) for row in rows for column in across)),
    ]
    return _Block(columns, whole)


@_rows.register
def _contours(contours: Contours, limit: _Limit) -> _Block:
    if not (contours.x.readable and contours.y.readable):
        return _Block([])
    chosen = _spread(len(contours.levels), limit.items).tolist()
    levels, scale = [contours.levels[index] for index in chosen], contours.colour_scale
    if not scale.readable:
        names = [f"{index + 1} from the lowest" for index in chosen]
    elif contours.filled:
        names = readings.spans(scale, *np.array([(level.low, level.high) for level in levels]).T)
    else:
        names = scale.column([level.low for level in levels])
    columns = [_Column(scale.title or "Level", names)]
    for side, axis in enumerate((contours.x, contours.y)):
        ends = np.array([(level.points[:, side].min(), level.points[:, side].max()) for level in levels])
        columns += _bounds(axis, ends, limit, axis.title or axis.symbol)
    return _Block(columns, len(levels) == len(contours.levels))
