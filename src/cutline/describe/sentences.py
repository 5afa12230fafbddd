"""What each kind of mark shows, in a few sentences."""

from functools import singledispatch

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import course, extent, pair, point, turning_points
from cutline.describe.marks import (
    Arrow,
    Band,
    Bars,
    Boxes,
    Contours,
    Grid,
    Intervals,
    Line,
    Located,
    Mark,
    Points,
    Reference,
    Rug,
    Shape,
    Violins,
    Wedges,
)
from cutline.describe.scales import Floats, LabelledScale, NumberScale, Scale
from cutline.describe.series import is_confusion_matrix
from cutline.formatting import counted, listing, sentence_case

_FEW = 6  # so many points, bars or boxes are told one by one
_TOO_SHORT_TO_SEE = 0.002  # of an axis
_FEW_BINS = 4
_FEW_BOXES = 4
_FEW_CELLS = 9
_FEW_WEDGES = 8


@singledispatch
def sentences(mark: Mark, subject: str) -> str:
    """`subject` is how to begin, such as 'The line "North"'."""
    return ""


@sentences.register
def _line(line: Line, subject: str) -> str:
    assert line.path is not None
    return f"{subject} {course(line.path, line.x, line.y, steps=line.kind == 'step line')}{_error_bars(line)}"


def _error_bars(mark: Located) -> str:
    text = ""
    for errors, scale, other in ((mark.y_errors, mark.y, 0), (mark.x_errors, mark.x, 1)):
        if errors is not None:
            places = mark.points[:, other]
            text += _interval_sentence(errors, scale, (mark.x, mark.y)[other], places)
    return text


def _interval_sentence(errors: Floats, scale: Scale, place_scale: Scale, places: Floats) -> str:
    drawn = np.flatnonzero(errors[:, 1] > errors[:, 0])
    if not len(drawn):
        return ""
    if not scale.readable:
        return " It has error bars."
    lead = "Its error bars give intervals:"
    if len(drawn) > _FEW / 2:
        lengths = np.diff(scale.clip(errors[drawn]))[:, 0]
        drawn, lead = drawn[[lengths.argmax()]], "Its error bars give intervals, and none is wider than"
    where = _placed(place_scale, places)
    spans = readings.spans(scale, errors[drawn, 0], errors[drawn, 1])
    return f" {lead} {listing(f'{span} at {where[index]}' for span, index in zip(spans, drawn, strict=True))}."


def _placed(scale: Scale, centres: Floats) -> list[str]:
    """Places as they read after 'at'."""
    labels = readings.places(scale, centres)
    return [scale.named(label) for label in labels]


@sentences.register
def _points(points: Points, subject: str) -> str:
    x, y, xy = points.x, points.y, points.points
    count = counted(len(xy), "occupied hexagon" if points.kind == "hexagon" else points.kind)
    if len(xy) == 1:
        text = f"{subject} is at {pair(x, y, *xy[0])}."
    elif not (x.readable or y.readable):
        text = f"{subject} has {count}.{_relation(points)}"
    elif len(xy) <= _FEW and x.readable and y.readable:
        in_order = xy[np.argsort(xy[:, 0], kind="stable")].tolist()
        text = f"{subject} has {count}: {listing(point(x, y, *each) for each in in_order)}."
    elif isinstance(x, LabelledScale) != isinstance(y, LabelledScale) and (strips := _strips(points)):
        text = f"{subject} has {count}. {strips}"
    else:
        text = f"{subject} has {count}, with {extent(x, y, xy)}.{_relation(points)}"
    return text + _error_bars(points) + _colours_and_sizes(points)


def _strips(points: Points) -> str:
    """Points that stand over categories."""
    by_x = isinstance(points.x, LabelledScale)
    categories, scale = (points.x, points.y) if by_x else (points.y, points.x)
    places, values = points.points.T if by_x else points.points.T[::-1]
    if not (isinstance(categories, LabelledScale) and categories.reach > 0.1 and scale.readable):
        return ""
    present = np.unique(np.rint(places))
    if len(present) > _FEW:
        highest, lowest = values.argmax(), values.argmin()
        ends = [f"{scale.show(values[index])} at {categories.at(places[index])}" for index in (highest, lowest)]
        return f"The highest is {ends[0]}, and the lowest is {ends[1]}."
    groups = [(place, values[np.rint(places) == place]) for place in present]
    told = [
        f"{len(group):,} at {categories.at(place)} ({scale.span(group.min(), group.max())})" for place, group in groups
    ]
    return f"It has {listing(told)}."


def correlation(points: Points) -> float:
    """Of the places where the points are drawn, so that it suits a log scale. NaN where it means nothing."""
    if isinstance(points.x, LabelledScale) or isinstance(points.y, LabelledScale) or len(points.points) <= _FEW:
        return np.nan
    return _correlation(points.x.fraction(points.points[:, 0]), points.y.fraction(points.points[:, 1]))


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    # einsum, because a dot product would wake a pool of threads in every page's process.
    joint, *squares = (np.einsum("i,i", *pair) for pair in ((first, second), (first, first), (second, second)))
    return float(joint / np.sqrt(squares[0] * squares[1])) if min(squares) > 1e-18 else np.nan


def _relation(points: Points) -> str:
    x, y = points.x, points.y
    linear = correlation(points)
    if np.isnan(linear) or points.kind == "hexagon":
        return ""
    if points.kind == "stem":
        return f" The highest is {point(x, y, *points.points[points.points[:, 1].argmax()])}."
    sample = points.points[:: max(len(points.points) // 2000, 1)]
    if bend := _bend(x.fraction(sample[:, 0]), y.fraction(sample[:, 1])):
        return f" As {x.name} rises, {y.name} tends to {bend}."
    size = f"{round(linear, 2) + 0.0:.2f}"
    basis = "correlation" if x.spacing == y.spacing == "linear" else "correlation as drawn"
    if abs(linear) < 0.3:
        return f" It shows little or no straight-line trend ({basis} {size})."
    return f" As {x.name} rises, {y.name} tends to {'rise' if linear > 0 else 'fall'} ({basis} {size})."


def _bend(across: Floats, up: Floats) -> str:
    """Whether a cloud is an arch or a trough, which a correlation would miss."""
    if not np.ptp(across) or len(across) < 10:
        return ""
    fifth = np.minimum(((across - across.min()) / np.ptp(across) * 5).astype(int), 4)
    counts = np.bincount(fifth, minlength=5)
    if counts.min() < max(2, 0.03 * len(across)):  # a few stray points make no trend
        return ""
    means = np.bincount(fifth, up) / counts
    scatter = float(np.std(up - means[fifth]))
    turns = turning_points(means.tolist(), max(1.5 * scatter, 0.15 * float(np.ptp(means))))
    if len(turns) > 1:
        return "go up and down"
    if not turns:
        return ""
    return "rise and then fall" if means[turns[0]] > means[0] else "fall and then rise"


def _colours_and_sizes(points: Points) -> str:
    text, x, y = "", points.x, points.y
    if points.colours is not None and (scale := points.colour_scale):
        colours = points.colours
        text += f" Colour shows {scale.title or 'a value'}"
        if scale.readable:
            text += f", {scale.span(colours.min(), colours.max())}"
        if scale.holds(colours.max()) and (colours == colours.max()).sum() == 1:
            text += f", and is highest at {pair(x, y, *points.points[colours.argmax()])}"
        text += "."
    elif points.colour_title is not None:
        text += f" Colour shows {points.colour_title}." if points.colour_title else " They vary in colour."
    if points.sizes is not None and np.ptp(points.sizes) > 0:
        text += f" Size shows {points.size_title}" if points.size_title else " They vary in size"
        if (points.sizes == points.sizes.max()).sum() == 1:
            text += f", and the largest is at {pair(x, y, *points.points[points.sizes.argmax()])}"
        text += "."
    return text


@sentences.register
def _bars(bars: Bars, subject: str) -> str:
    sizes, values = readings.bar_sizes(bars), readings.bar_values(bars)
    scale = bars.place_scale
    if bars.histogram and len(sizes) > _FEW_BINS:
        return _histogram(bars, subject, values)
    if bars.histogram:
        where = [f"for {place}" for place in readings.bar_places(bars)]
    else:
        where = [f"at {place}" for place in _placed(scale, bars.centres)]
    text = f"{subject} has {counted(len(sizes), 'bar')}"
    if values and len(sizes) <= _FEW:
        told = [f"{value} {place}" for value, place in zip(values, where, strict=True)]
        from_the_start = scale.reverse == bars.horizontal or bars.histogram
        text += f": {listing(told if from_the_start else told[::-1])}."
    elif readings.is_floating(bars):
        text += f", which together reach {bars.value_scale.span(bars.bases.min(), bars.tips.max())}."
    elif np.ptp(sizes) < 1e-12:
        text += f", each of {values[0]}." if values else ", all of one length in view."
    else:
        largest, smallest = (_extreme(sizes, size, values, where) for size in (sizes.max(), sizes.min()))
        text += f". The largest is {largest}; the smallest is {smallest}."
    if bars.errors is not None:
        text += _interval_sentence(bars.errors, bars.value_scale, scale, bars.centres)
    return text


def _extreme(sizes: Floats, size: float, values: list[str] | None, where: list[str]) -> str:
    found = np.flatnonzero(np.abs(sizes - size) <= 1e-9 * abs(size))
    places = f"in {len(found)} bars" if len(found) > 3 else listing(where[index] for index in found)
    return f"{values[found[0]]}, {places}" if values else places


def _histogram(bars: Bars, subject: str, values: list[str] | None) -> str:
    scale, sizes = bars.place_scale, readings.bar_sizes(bars)
    tips, bases = (bars.value_scale.fraction(bars.value_scale.clip(ends)) for ends in (bars.tips, bars.bases))
    heights = np.where(np.abs(tips - bases) < _TOO_SHORT_TO_SEE, 0, np.abs(sizes))
    filled = np.flatnonzero(heights)
    if not len(filled):
        return f"{subject} has no bar that is long enough to see."
    text = subject
    if scale.readable:
        bins = readings.bin_scale(bars)
        text += f" runs {bins.span(*bins.clip([bars.starts[filled[0]], bars.ends[filled[-1]]]))}"
    else:
        text += " has no bin edges marked"
    where = [f"for {place}" if scale.readable else f"at {place}" for place in readings.bar_places(bars)]
    if len(filled) > 1 and np.ptp(heights[filled]) < 1e-9 * heights.max():
        return f"{text}, with {len(filled)} equal bars{f' of {values[filled[0]]}' if values else ''}."
    text += _histogram_shape(bars, heights)
    longest = "longest" if bars.horizontal else "tallest"
    return f"{text}. Its {longest} bar is {_extreme(heights, heights.max(), values, where)}."


def _histogram_shape(bars: Bars, heights: Floats) -> str:
    """Only a shape that is plain to see is named."""
    filled = np.flatnonzero(heights)
    occupied = slice(filled[0], filled[-1] + 1)
    scale = bars.place_scale
    is_cut = not bars.value_scale.holds(bars.tips[filled]).all() or bars.value_scale.spacing != "linear"
    if len(filled) < 5 or is_cut or isinstance(scale, LabelledScale):
        return ""
    starts, ends = (scale.fraction(scale.clip(side[occupied])) for side in (bars.starts, bars.ends))
    heights, centres = heights[occupied] / heights.max(), (starts + ends) / 2
    centres = (centres - starts[0]) / (ends[-1] - starts[0])
    if heights.min() > 0.8:
        return " and is roughly flat"
    shares = heights * (ends - starts) / (heights @ (ends - starts))
    mean = shares @ centres
    skew = shares @ (centres - mean) ** 3 / (shares @ (centres - mean) ** 2) ** 1.5
    smooth = np.convolve(np.r_[0, heights, 0], [0.25, 0.5, 0.25])
    peaks = [turn - 2 for turn in turning_points(smooth.tolist(), 0.2 * smooth.max())[::2]]
    is_even = np.ptp(ends - starts) < 0.01 * (ends - starts).max()
    if len(peaks) == 2 and scale.readable and is_even and min(abs(heights.argmax() - at) for at in peaks) <= 1:
        return f", with two peaks, near {listing(scale.column(scale.clip(bars.centres[occupied][peaks])))}"
    if len(peaks) != 1:
        return ""
    peak = centres[heights.argmax()]
    if skew > 0.8 and peak < 0.35:
        return ", with a long tail of higher values"
    if skew < -0.8 and peak > 0.65:
        return ", with a long tail of lower values"
    if abs(skew) < 0.2 and abs(peak - 0.5) < 0.12 and max(heights[0], heights[-1]) < 0.4:
        return " and is roughly symmetric"
    return ""


@sentences.register
def _intervals(intervals: Intervals, subject: str) -> str:
    scale, count = intervals.value_scale, len(intervals.places)
    direction = "horizontal" if intervals.horizontal else "vertical"
    lows, highs = intervals.lows, intervals.highs
    if intervals.kind == "segment":
        lows, highs = scale.clip(lows), scale.clip(highs)
    if count > _FEW / 2:
        places = (
            f"{intervals.place_scale.name} {intervals.place_scale.span(intervals.places.min(), intervals.places.max())}"
        )
        reach = f"{scale.name} {scale.span(lows.min(), highs.max())}"
        return f"{subject} has {count:,} {direction} ones, with {places} and {reach}."
    where = _placed(intervals.place_scale, intervals.places)
    told = listing(
        f"at {place} ({scale.name} {scale.span(low, high)})"
        for place, low, high in zip(where, lows, highs, strict=True)
    )
    return f"{subject} is {direction}, {told}."


@sentences.register
def _rug(rug: Rug, subject: str) -> str:
    scale = rug.place_scale
    return f"{subject} marks {counted(len(rug.places), 'value')}, {scale.span(rug.places.min(), rug.places.max())}."


@sentences.register
def _band(band: Band, subject: str) -> str:
    along, scale = band.place_scale, band.value_scale
    lows, highs = scale.clip(band.lows), scale.clip(band.highs)
    reach = along.span(band.places[0], band.places[-1])
    lengths = highs - lows
    is_cut = not (scale.holds(band.highs).all() and (band.stacked or scale.holds(band.lows).all()))

    def interval(index: int) -> str:
        return f"{scale.show(band.lows[index])} to {scale.show(band.highs[index])} at {along.at(band.places[index])}"

    if band.stacked and isinstance(scale, NumberScale):
        told = sorted({0, int(lengths.argmax()), len(lengths) - 1})
        sizes = readings.thicknesses(scale, band.lows[told], band.highs[told])
        places = [f"{size} at {along.at(band.places[index])}" for size, index in zip(sizes, told, strict=True)]
        thickest = f" It is thickest in between: {places.pop(1)}." if len(places) == 3 else ""
        return f"{subject} has a thickness of {listing(places)}.{thickest}"
    for base, edge in ((lows, band.highs), (highs, band.lows)):
        if not np.ptp(base) and not band.around and not band.stacked:
            if band.horizontal or (scale.clip(edge) != edge).any():
                break
            shape = course(np.column_stack([band.places, edge]), along, scale)
            return (
                f"{subject} {shape}"
                if band.density
                else f"{subject} reaches from {scale.show(base[0])} to an edge that {shape}"
            )
    if not scale.readable:
        return f"{subject} covers {along.name} {reach}."
    widest = int(lengths.argmax())
    if is_cut or widest in (0, len(lengths) - 1) or lengths[widest] < 1.2 * lengths[[0, -1]].max():
        middle = ""
    else:
        middle = f" It is widest in between: {interval(widest)}."
    if not (band.around or middle) and (
        np.ptp(np.r_[lows, highs]) > 1.02 * np.ptp(np.r_[lows[[0, -1]], highs[[0, -1]]])
    ):
        middle += f" In all it reaches {scale.span(band.lows.min(), band.highs.max())}."
    return f"{subject} spans {interval(0)}, and {interval(-1)}.{middle}"


@sentences.register
def _boxes(mark: Boxes, subject: str) -> str:
    scale, boxes = mark.value_scale, mark.boxes
    where = _placed(mark.place_scale, np.array([box.place for box in boxes]))
    text = f"{subject} has {counted(len(boxes), 'box', 'boxes')}."
    medians = [box.median for box in boxes]
    if len(boxes) > 2 * _FEW_BOXES or not scale.readable:
        return text + _ranked("median", medians, scale, where)
    if len(boxes) > _FEW_BOXES and not np.isnan(medians).any():
        told = (f"{median} at {place}" for median, place in zip(scale.column(medians), where, strict=True))
        return f"{text} Their medians are {listing(told)}."
    for box, place in zip(boxes, where, strict=True):
        median, *ends = scale.column([box.median, box.lower_quartile, box.upper_quartile, box.low, box.high])
        parts = [f"the median is {median}" if median else ""]
        parts += [f"the box spans {ends[0]} to {ends[1]}"]
        parts += [f"the whiskers {ends[2]} to {ends[3]}" if ends[2] else ""]
        outliers = f", with {counted(len(box.outliers), 'outlier')}" if len(box.outliers) else ""
        text += f" {_standing_at(place, mark, len(boxes), listing(filter(None, parts)))}{outliers}."
    return text


@sentences.register
def _violins(mark: Violins, subject: str) -> str:
    scale, violins = mark.value_scale, mark.violins
    where = _placed(mark.place_scale, np.array([violin.place for violin in violins]))
    text = f"{subject} has {counted(len(violins), 'violin')}."
    if len(violins) > _FEW_BOXES or not scale.readable:
        return text + _ranked("widest part", [violin.widest for violin in violins], scale, where)
    for violin, place in zip(violins, where, strict=True):
        low, widest, high, median = scale.column([violin.low, violin.widest, violin.high, violin.median])
        told = f"the shape reaches from {low} to {high} and is widest at {widest}"
        text += f" {_standing_at(place, mark, len(violins), told)}{f', with a median of {median}' if median else ''}."
    return text


def _standing_at(place: str, mark: Boxes | Violins, count: int, told: str) -> str:
    return sentence_case(told) if count == 1 and not mark.place_scale.readable else f"At {place}, {told}"


def _ranked(what: str, values: list[float], scale: Scale, where: list[str]) -> str:
    if np.isnan(values).any() or not np.ptp(scale.clip(values)):
        return ""
    ends = [
        f"{scale.show(values[index])}, at {where[index]}" if scale.readable else f"at {where[index]}"
        for index in (int(np.argmax(values)), int(np.argmin(values)))
    ]
    return f" The highest {what} is {ends[0]}; the lowest is {ends[1]}."


@sentences.register
def _wedges(pie: Wedges, subject: str) -> str:
    largest = sorted(pie.wedges, key=lambda wedge: -wedge.share)[:_FEW_WEDGES]
    told = listing(f"{wedge.name or 'an unnamed slice'} {readings.share(wedge)}" for wedge in largest)
    lead = ":" if len(largest) == len(pie.wedges) else ". The largest are"
    return f"{subject} has {counted(len(pie.wedges), 'slice')}{lead} {told}."


@sentences.register
def _grid(grid: Grid, subject: str) -> str:
    height, width = grid.values.shape
    scale = grid.colour_scale
    text = f"{subject} has {counted(height, 'row')} and {counted(width, 'column')}."
    if scale.title:
        text += f" Colour shows {scale.title}."
    if height * width <= _FEW_CELLS and (scale.readable or len(grid.printed) == np.isfinite(grid.values).sum()):
        rows = readings.cell_headings(grid.y, grid.rows, range(height), "row")
        columns = readings.cell_headings(grid.x, grid.columns, range(width), "column")
        for row, heading in enumerate(rows):
            cells = [
                f"{value} at {_heading(grid.x, columns[column], 'column')}"
                for column in range(width)
                if (value := readings.cell_value(grid, row, column))
            ]
            if cells:
                text += f" For {_heading(grid.y, heading, 'row')}: {listing(cells)}."
        return text
    is_symmetric = height == width > 1 and grid.x.column(grid.columns[:50]) == grid.y.column(grid.rows[:50])
    if is_symmetric and (diagonal := _diagonal(grid)):
        return text + diagonal
    return text + _highest_and_lowest_cells(grid, grid.values, "The")


def _diagonal(grid: Grid) -> str:
    """In a confusion or correlation matrix, what matters most is off the diagonal."""
    if not (is_confusion_matrix(grid) or isinstance(grid.x, LabelledScale)) or np.isnan(grid.values.diagonal()).any():
        return ""
    diagonal = grid.values.diagonal()
    low, high = (readings.cell_value(grid, int(index), int(index)) for index in (diagonal.argmin(), diagonal.argmax()))
    rest = grid.values.copy()
    np.fill_diagonal(rest, np.nan)
    if not low or np.isnan(rest).all():
        return ""
    text = f" The diagonal is all {low}." if low == high else f" The diagonal holds values from {low} to {high}."
    return text + _highest_and_lowest_cells(grid, rest, "Off it, the")


def _highest_and_lowest_cells(grid: Grid, values: Floats, lead: str) -> str:
    if not grid.printed:
        values = grid.colour_scale.clip(values)
    high, low = np.nanmax(values), np.nanmin(values)
    if high == low:
        return f" {lead} cells are all alike."
    told = []
    for extreme, alike in ((high, high), (low, low + (0 if grid.printed else (high - low) * 1e-3))):
        found = np.flatnonzero((values >= extreme) & (values <= alike))
        cells = [divmod(int(index), values.shape[1]) for index in found[:2]]
        value = readings.cell_value(grid, *cells[0])
        where = (
            f"in {len(found):,} cells" if len(found) > 2 else ", and ".join(_cell_place(grid, *cell) for cell in cells)
        )
        told.append(f"{value}, {where}" if value else where)
    return f" {lead} highest value is {told[0]}; the lowest is {told[1]}."


def _cell_place(grid: Grid, row: int, column: int) -> str:
    (down,) = readings.cell_headings(grid.y, grid.rows, [row], "row")
    (across,) = readings.cell_headings(grid.x, grid.columns, [column], "column")
    return f"for {_heading(grid.y, down, 'row')} at {_heading(grid.x, across, 'column')}"


def _heading(scale: Scale, label: str, noun: str) -> str:
    """Says whether a label is a row's or a column's, which the label alone may not."""
    if not scale.ticks or label.startswith(noun):
        return scale.named(label)
    return f"{scale.name if scale.title == scale.name else noun} {label}"


@sentences.register
def _contours(contours: Contours, subject: str) -> str:
    scale, levels = contours.colour_scale, contours.levels
    noun = "shaded band" if contours.filled else "level"
    text = f"{subject} has {counted(len(levels), noun)}"
    if scale.readable:
        text += f", {scale.span(*scale.clip([levels[0].low, levels[-1].high]))}"
        text += f" in {scale.title}" if scale.title else ""
    highest, lowest = (extent(contours.x, contours.y, level.points) for level in (levels[-1], levels[0]))
    if len(levels) == 1:
        return f"{text}. It lies within {highest}."
    return f"{text}. The highest lies within {highest}; the lowest within {lowest}."


@sentences.register
def _reference(reference: Reference, subject: str) -> str:
    scale = reference.value_scale
    if reference.low == reference.high:
        return f"{subject} is at {scale.at(reference.low)}."
    return f"{subject} covers {scale.name} {scale.span(*scale.clip([reference.low, reference.high]))}."


@sentences.register
def _arrow(arrow: Arrow, subject: str) -> str:
    return f"{subject} points from {pair(arrow.x, arrow.y, *arrow.tail)} to {pair(arrow.x, arrow.y, *arrow.head)}."


@sentences.register
def _shape(shape: Shape, subject: str) -> str:
    in_view = np.column_stack([shape.x.clip(shape.points[:, 0]), shape.y.clip(shape.points[:, 1])])
    return f"{subject} lies within {extent(shape.x, shape.y, in_view)}."
