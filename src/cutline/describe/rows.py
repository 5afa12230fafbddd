"""The rows of each kind of mark, with where each is drawn and how high its value lies."""

from functools import singledispatch
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cutline.describe import marks, readings
from cutline.describe.facts.diagrams import neighbours_of
from cutline.describe.facts.geometry import extremes_of, runs_of
from cutline.describe.marks import Band, Bars, Boxes, Intervals, Located, Mark, Points, Violins
from cutline.describe.readings import english, with_aside
from cutline.describe.scales import Floats, LabelledScale, NumberScale, Scale
from cutline.describe.words.values import name
from cutline.phrases import Phrase, phrase

_MOST_GRID_COLUMNS = 16
_FEWEST_OUTLINED = 24  # with room for fewer points of a line, they are evenly spaced
_SIDES = {
    "left-hand": phrase("left-hand axis"),
    "right-hand": phrase("right-hand axis"),
    "top": phrase("top axis"),
    "bottom": phrase("bottom axis"),
}


class Limit(NamedTuple):
    """How many rows to give."""

    points: int  # of one line or cloud
    items: int  # of one series of bars, boxes or cells
    in_all: int
    series: int

    def shared_by(self, count: int) -> "Limit":
        share = self.in_all // max(min(count, self.series), 1)
        return self._replace(points=min(self.points, share), items=min(self.items, share))


class Column(NamedTuple):
    heading: str
    cells: list[str]
    axis: str = ""  # "x" or "y", if its heading is that axis's title


class Block(NamedTuple):
    """The rows of one mark."""

    columns: list[Column]
    total: int = 0  # how many it would have, if it is only a sample
    spots: Floats = np.empty((0, 2))  # where each is drawn, in the units of the scales
    levels: Floats = np.empty(0)  # the size of each one's value, from 0 to 1
    across: int = 0  # the cells in a row, if they are those of a grid
    is_dense: bool = False  # its rows are points, of which a page needs fewer than it does of bars
    as_grid: list[Column] | None = None  # the same cells in the shape of a grid that is narrow enough for a table


def _levels(scale: Scale, values: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(scale.fraction(scale.rounded(values)), 0), 1))


def _length_levels(scale: Scale, lengths: Floats) -> Floats:
    """For values that are lengths along the axis, such as the parts of a stack. The longest is 1."""
    lengths = scale.rounded_lengths(lengths) if isinstance(scale, NumberScale) else lengths
    least = lengths.min(initial=0)
    return (lengths - float(least)) / float(lengths.max(initial=0) - least or 1)


def _if_sampled(chosen: Any, total: int) -> int:
    return total if len(chosen) < total else 0


def _titled(scale: Scale, cells: list[str]) -> Column:
    heading = scale.title or scale.symbol
    return Column(with_aside(heading, english(_SIDES[scale.side])) if scale.side else heading, cells, scale.symbol)


def spread(count: int, most: int, *measures: Floats) -> Any:
    """Evenly spaced positions, with those of the highest and lowest values."""
    if count <= most:
        return np.arange(count)
    steps = max(most - 2 * len(measures), 2) - 1
    even = (np.arange(steps + 1) * (count - 1) + steps // 2) // steps
    return _in_order(np.concatenate([even, *map(_ends, measures)]))


def _in_order(positions: Any) -> Any:
    """As np.unique, which takes far longer to start."""
    ordered = np.sort(positions)
    return ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]


def _ends(values: Floats) -> tuple[Any, Any]:
    """The positions of the lowest and the highest, which NaN is not."""
    if not np.isnan(values[lowest := values.argmin()]):  # it would have found any NaN
        return lowest, values.argmax()
    return np.fmin(values, np.inf).argmin(), np.fmax(values, -np.inf).argmax()


def _bounds(scale: Scale, ends: Floats, noun: str = "") -> list[Column]:
    if not scale.readable:
        return []
    noun = noun or english(phrase("Interval"))
    headings = phrase("{name} from", name=noun), phrase("{name} to", name=noun)
    return [
        Column(english(heading), readings.cells(scale, side)) for heading, side in zip(headings, ends.T, strict=True)
    ]


@singledispatch
def rows_of(mark: Mark, limit: Limit) -> Block:
    return Block([])


@rows_of.register
def _line(line: marks.Line, limit: Limit) -> Block:
    points = line.points
    if len(points) < 2 and line.path is not None:  # it only passes through the view
        points = line.path[~np.isnan(line.path[:, 0])]
        return Block(_coordinates(line, points), 0, points, _levels(line.y, points[:, 1]))
    if limit.points < len(points) and limit.points > _FEWEST_OUTLINED:
        chosen = _in_order(extremes_of(runs_of(points[:, 1], limit.points // 2 - 2), len(points)))
    else:
        chosen = spread(len(points), limit.points, points[:, 1])
    return _located(line, chosen)


@rows_of.register
def _points(points: Points, limit: Limit) -> Block:
    xy = points.points
    chosen = spread(len(xy), limit.points, xy[:, 0], xy[:, 1])
    # In the order of the picture: the order of the author's rows is not in it.
    chosen = chosen[np.lexsort((xy[chosen, 1], xy[chosen, 0]))]
    block = _located(points, chosen)
    if block.columns and points.colours is not None and (scale := points.colour_scale) and scale.readable:
        heading = scale.title or english(phrase("Colour"))
        block.columns.append(Column(heading, readings.cells(scale, points.colours[chosen])))
        if points.kind == "hexagon":
            return block._replace(levels=_levels(scale, points.colours[chosen]))
    return block


def _coordinates(mark: Located, points: Floats) -> list[Column]:
    return [
        _titled(scale, readings.cells(scale, values))
        for scale, values in ((mark.x, points[:, 0]), (mark.y, points[:, 1]))
        if scale.readable
    ]


def _located(mark: Located, chosen: Any) -> Block:
    spots = mark.points[chosen]
    columns = _coordinates(mark, spots)
    both = mark.x_errors is not None and mark.y_errors is not None
    for scale, errors in ((mark.x, mark.x_errors), (mark.y, mark.y_errors)):
        if errors is not None:
            noun = english(phrase("Interval of {name}", name=name(scale))) if both else ""
            columns += _bounds(scale, errors[chosen], noun)
    # Where the vertical axis only names the rows, as in a dot plot, the values are on the horizontal one.
    is_dot_plot = isinstance(mark, Points) and isinstance(mark.x, NumberScale) and isinstance(mark.y, LabelledScale)
    side = 0 if is_dot_plot else 1
    levels = _levels((mark.x, mark.y)[side], spots[:, side])
    return Block(columns, _if_sampled(chosen, len(mark.points)), spots, levels, is_dense=True)


@rows_of.register
def _bars(bars: Bars, limit: Limit) -> Block:
    values = readings.bar_values(bars)
    if not values:
        return Block([])
    sizes, scale = readings.bar_sizes(bars), bars.value_scale
    chosen = spread(len(values), limit.items, sizes)
    columns = [
        _titled(scale, [cells[index] for index in chosen.tolist()])
        for scale, cells in ((bars.place_scale, readings.bar_places(bars)), (bars.value_scale, values))
    ]
    if bars.errors is not None:
        columns += _bounds(bars.value_scale, bars.errors[chosen])
    if bars.printed:  # which may be finer than the axis
        levels = (sizes - sizes.min(initial=0)) / (np.ptp(np.append(sizes, 0)) or 1)
    elif bars.stacked or (isinstance(scale, NumberScale) and scale.unsigned):
        levels = _length_levels(scale, sizes)
    else:
        levels = _levels(scale, sizes)
    spots = bars.at(bars.centres, bars.tips)
    return Block(columns, _if_sampled(chosen, len(values)), spots[chosen], levels[chosen])


@rows_of.register
def _between(mark: Band | Intervals, limit: Limit) -> Block:
    along, scale = mark.place_scale, mark.value_scale
    if not (along.readable and scale.readable):
        return Block([])
    chosen = spread(len(mark.places), limit.points, mark.highs - mark.lows)
    lows, highs = mark.lows[chosen], mark.highs[chosen]
    middles = (scale.clip(lows) + scale.clip(highs)) / 2
    columns = [_titled(along, readings.cells(along, mark.places[chosen]))]
    if isinstance(mark, Band) and (mark.stacked or mark.density):
        columns.append(_titled(scale, readings.thicknesses(scale, lows, highs)))
        levels = _length_levels(scale, scale.clip(highs) - scale.clip(lows))
    else:
        columns += _bounds(scale, np.column_stack([lows, highs]), scale.title or scale.symbol)
        # An area that stands on one level is told by its other edge.
        levels = _levels(scale, middles if np.ptp(lows) and np.ptp(highs) else lows if np.ptp(lows) else highs)
    spots = mark.at(mark.places[chosen], middles)
    return Block(columns, _if_sampled(chosen, len(mark.places)), spots, levels, is_dense=True)


def _summaries(mark: Boxes | Violins, items: list[Any], fields: dict[str, Phrase], limit: Limit) -> Block:
    """A row for each box or violin. `fields` gives the heading for each of its values."""
    if not mark.value_scale.readable:
        return Block([])
    places = readings.places(mark.place_scale, np.array([item.place for item in items]))
    columns = [_titled(mark.place_scale, places[: limit.items])]
    for field, heading in fields.items():
        cells = readings.cells(mark.value_scale, [getattr(item, field) for item in items])
        if any(cells):
            columns.append(Column(english(heading), cells[: limit.items]))
    shown = items[: limit.items]
    middles = np.array([item.median if np.isfinite(item.median) else getattr(item, "widest", np.nan) for item in shown])
    spots = mark.at(np.array([item.place for item in shown]), middles)
    return Block(columns, _if_sampled(shown, len(items)), spots, _levels(mark.value_scale, middles))


_QUARTILES = {
    "lower_quartile": phrase("Lower quartile"),
    "median": phrase("Median"),
    "upper_quartile": phrase("Upper quartile"),
}
_BOX = {"low": phrase("Lower whisker"), **_QUARTILES, "high": phrase("Upper whisker"), "mean": phrase("Mean")}
_VIOLIN = {"low": phrase("From"), **_QUARTILES, "high": phrase("To"), "widest": phrase("Widest at")}


@rows_of.register
def _boxes(mark: Boxes, limit: Limit) -> Block:
    block = _summaries(mark, mark.boxes, _BOX, limit)
    if block.columns and any(len(box.outliers) for box in mark.boxes):
        counts = [str(len(box.outliers)) for box in mark.boxes[: limit.items]]
        block.columns.append(Column(english(phrase("Number of outliers")), counts))
    return block


@rows_of.register
def _violins(mark: Violins, limit: Limit) -> Block:
    return _summaries(mark, mark.violins, _VIOLIN, limit)


@rows_of.register
def _wedges(pie: marks.Wedges, limit: Limit) -> Block:
    wedges = pie.wedges[: limit.items]
    names = [
        wedge.name or english(phrase("Slice {number}", number=str(number))) for number, wedge in enumerate(wedges, 1)
    ]
    columns = [
        Column(english(phrase("Slice")), names),
        Column(english(phrase("Share")), list(map(readings.share, wedges))),
    ]
    levels = np.array([wedge.share if wedge.printed else round(wedge.share, 2) for wedge in wedges])
    return Block(columns, _if_sampled(wedges, len(pie.wedges)), np.array([wedge.at for wedge in wedges]), levels)


@rows_of.register
def _network(network: marks.Network, limit: Limit) -> Block:
    """A row for each node, with the nodes that its links lead to."""
    if not network.is_whole:
        return Block([])
    nodes, counts = network.nodes, np.array(list(map(len, neighbours_of(network))))
    names = [node.label or f"#{at}" for at, node in enumerate(nodes, 1)]
    targets: list[list[str]] = [[] for _ in nodes]
    for start, end, directed, label in network.links:
        for own, other in {(start, end)} if directed else {(start, end), (end, start)}:
            targets[own].append(f"{names[other]} ({label})" if label else names[other])
    chosen = spread(len(nodes), limit.items, counts).tolist()
    columns = [
        Column(english(phrase("Node")), [names[at] for at in chosen]),
        Column(english(phrase("Neighbours")), [str(counts[at]) for at in chosen]),
        Column(english(phrase("Leads to")), ["; ".join(targets[at]) for at in chosen]),
    ]
    spots = np.array([nodes[at].at for at in chosen])
    return Block(columns, _if_sampled(chosen, len(nodes)), spots, counts[chosen] / max(counts.max(), 1))


@rows_of.register
def _grid(grid: marks.Grid, limit: Limit) -> Block:
    """A small grid keeps its shape. A large one gets a row for each of a sample of its cells."""
    height, width = grid.values.shape
    scale = grid.colour_scale
    if not (scale.readable or grid.printed):
        return Block([])

    keeps_shape, most = width <= _MOST_GRID_COLUMNS, limit.items
    if keeps_shape:
        rows, across = spread(height, most), np.arange(width)
    elif height * width <= most:
        rows, across = np.arange(height), np.arange(width)
    else:
        side = max(int(min(most, 2 * limit.points) ** 0.5), 2)
        highest_and_lowest = np.unravel_index(_ends(grid.values.ravel()), (height, width))
        rows, across = (
            np.union1d(spread(count, max(side - 2, 2)), extremes)
            for count, extremes in zip((height, width), highest_and_lowest, strict=True)
        )
    # From the top left of the picture, whichever way its axes run.
    rows = rows[np.argsort(grid.rows[rows] * (1 if grid.y.reverse else -1))]
    across = across[np.argsort(grid.columns[across] * (-1 if grid.x.reverse else 1))]
    numbers = grid.values[np.ix_(rows, across)].ravel()
    texts = readings.cells(scale, numbers) if scale.readable else [""] * len(numbers)
    if grid.printed:
        cells = product(rows.tolist(), across.tolist())
        texts = [grid.printed.get(cell, text) for cell, text in zip(cells, texts, strict=True)]
    downs = readings.cell_headings(grid.y, grid.rows, rows.tolist())
    acrosses = readings.cell_headings(grid.x, grid.columns, across.tolist())
    columns = [
        _titled(grid.y, [heading for heading in downs for _ in acrosses]),
        _titled(grid.x, acrosses * len(rows)),
        Column(scale.title or english(phrase("Value")), texts),
    ]
    as_grid = [
        Column(f"{grid.x.title}: {heading}" if grid.x.title else heading, texts[column::width])
        for column, heading in enumerate(acrosses if keeps_shape else ())
    ]
    return Block(
        columns,
        _if_sampled(numbers, grid.values.size),
        np.column_stack([np.tile(grid.columns[across], len(rows)), grid.rows[rows].repeat(len(across))]),
        scale.fraction(numbers).clip(0, 1) if grid.printed else _levels(scale, numbers),
        across=len(across),
        as_grid=[_titled(grid.y, downs), *as_grid] if keeps_shape else None,
    )


@rows_of.register
def _contours(contours: marks.Contours, limit: Limit) -> Block:
    if not (contours.x.readable and contours.y.readable):
        return Block([])
    chosen = spread(len(contours.levels), limit.items).tolist()
    levels, scale = [contours.levels[index] for index in chosen], contours.colour_scale
    if not scale.readable:
        names = [english(phrase("{number} from the lowest", number=str(index + 1))) for index in chosen]
    elif contours.filled:
        names = readings.spans(scale, *np.array([(level.low, level.high) for level in levels]).T)
    else:
        names = readings.cells(scale, [level.low for level in levels])
    columns = [Column(scale.title or english(phrase("Level")), names)]
    for side, axis in enumerate((contours.x, contours.y)):
        ends = np.array([(np.nanmin(level.points[:, side]), np.nanmax(level.points[:, side])) for level in levels])
        columns += _bounds(axis, ends, axis.title or axis.symbol)
    spots = np.array([level.points[0] for level in levels])
    heights = np.array(chosen) / max(len(contours.levels) - 1, 1)
    return Block(columns, _if_sampled(levels, len(contours.levels)), spots, heights)
