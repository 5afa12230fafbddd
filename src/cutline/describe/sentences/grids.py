"""Sentences about heat maps and contours."""

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import extent
from cutline.describe.marks import (
    Contours,
    Grid,
)
from cutline.describe.scales import Floats, LabelledScale, Scale
from cutline.describe.series import is_confusion_matrix
from cutline.formatting import counted, listing

_FEW_CELLS = 9


def grid_sentences(grid: Grid, subject: str) -> str:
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


def contour_sentences(contours: Contours, subject: str) -> str:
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
