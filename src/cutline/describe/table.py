"""The numbers of a figure as one table: a sample for the page, and more for the CSV file."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cutline.describe.marks import Mark, Panel
from cutline.describe.readings import english, with_aside
from cutline.describe.rows import Block, Column, Limit, rows_of, spread
from cutline.describe.words.names import Names
from cutline.outputs import TableOutput, Track, transposed
from cutline.phrases import phrase, sentences

_MOST_COLUMNS = 8  # beyond this, axes with different titles share the columns "x" and "y"
_MOST_CALLED_BY_LOOK = 30  # more series than this are numbered
_PAGE = Limit(points=24, items=60, in_all=240, series=60)
_FILE = Limit(points=500, items=2_500, in_all=5_000, series=250)


class _Series(NamedTuple):
    panel: str
    label: str
    mark: Mark


def table_of(panels: list[Panel]) -> tuple[TableOutput | None, tuple[Track, ...]]:
    """The table with its CSV file, and the rows of that file as tracks to explore."""
    series = list(_series(panels))
    file = _blocks(series)
    if not file:
        return None, ()
    columns = [column for _, block in file for column in block.as_grid or block.columns]
    by_axis = len(panels) > 1 and len({column.heading for column in columns}) > _MOST_COLUMNS
    headings = list(dict.fromkeys((by_axis and column.axis) or column.heading for column in columns))
    has_panels = len(panels) > 1
    has_series = any(each.mark.name for each, _ in file) or len({each.panel for each, _ in file}) < len(file)

    def leading(panel: str, label: str) -> list[str]:
        return [text for text, is_shown in ((panel, has_panels), (label, has_series)) if is_shown]

    header = [*leading(english(phrase("Panel")), english(phrase("Series"))), *headings]
    file_cells: list[list[str]] = [[] for _ in header]
    page: list[list[str]] = []
    limit = _PAGE.shared_by(len(file))
    for number, ((panel, label, mark), block) in enumerate(file):
        own = block.as_grid or block.columns
        cells = {(by_axis and column.axis) or column.heading: column.cells for column in own}
        if by_axis and mark.x.title and mark.y.title:
            panel = with_aside(panel, english(phrase("{y} by {x}", y=mark.y.title, x=mark.x.title)))
        count = len(own[0].cells)
        parts = [[text] * count for text in leading(panel, label)]
        parts += [cells.get(heading) or [""] * count for heading in headings]
        for whole, part in zip(file_cells, parts, strict=True):
            whole += part
        if number < limit.series:
            extremes = () if block.as_grid else (block.levels,)
            chosen = spread(count, limit.points if block.is_dense else limit.items, *extremes).tolist()
            page += transposed(map(part.__getitem__, chosen) for part in parts)

    notes = [phrase("Values are rounded to what can be read from the figure.")]
    if len(series) > _FILE.series or any(block.total for _, block in file):
        notes.append(phrase("This is a sample of the marks in view; the CSV file has more."))
    elif len(page) < len(file_cells[0]):
        notes.append(phrase("This is a sample of the marks in view; the CSV file has them all."))
    tracks = tuple(
        _track(each.panel if has_panels else "", each.label if has_series else "", each.mark, block)
        for each, block in file
    )
    return TableOutput(header, page, note=english(sentences(notes)), file_cells=file_cells), tracks


def _series(panels: list[Panel]) -> Iterator[_Series]:
    """The marks that have rows, called what the description calls them."""
    titles, without_rows = [panel.title for panel in panels], rows_of.dispatch(Mark)
    for number, panel in enumerate(panels, 1):
        title = english(phrase("Panel {number}", number=str(number)))
        if panel.title:
            title = panel.title if titles.count(panel.title) == 1 else with_aside(title, panel.title)
        marks = [mark for mark in panel.marks if rows_of.dispatch(type(mark)) is not without_rows]
        names = Names(panel)
        labels = [
            mark.name or ("" if len(marks) > _MOST_CALLED_BY_LOOK else english(names.one(mark))) for mark in marks
        ]
        uses = Counter(labels)
        for position, (mark, label) in enumerate(zip(marks, labels, strict=True), 1):
            if not mark.name and (not label or uses[label] > 1):
                label = english(phrase("series {number}", number=str(position)))
            yield _Series(title, label, mark)


def _track(panel: str, label: str, mark: Mark, block: Block) -> Track:
    columns = [column.cells for column in block.columns]
    spots: list[Any] = [None] * len(columns[0])
    axes = ""
    if mark.x.placement and mark.y.placement:
        axes = mark.x.placement.axis + mark.y.placement.axis
        across, up = (
            placement.spots(np.fmin(np.fmax(values, scale.low), scale.high))
            for scale, placement, values in zip(
                (mark.x, mark.y), (mark.x.placement, mark.y.placement), block.spots.T, strict=True
            )
        )
        spots = list(zip(across, up, strict=True))
        for unplaced in (~np.isfinite(block.spots[:, 0] + block.spots[:, 1])).nonzero()[0].tolist():
            spots[unplaced] = None
    levels = block.levels.round(6).tolist()
    for unknown in np.isnan(block.levels).nonzero()[0].tolist():
        levels[unknown] = None
    headings = [column.heading for column in block.columns]
    return Track(panel, label, headings, columns, spots, levels, axes, block.across, block.total)


def _blocks(series: list[_Series]) -> list[tuple[_Series, Block]]:
    limit = _FILE.shared_by(len(series))
    blocks = [(each, rows_of(each.mark, limit)) for each in series[: limit.series]]
    return [
        (each, block._replace(columns=_distinct(block.columns), as_grid=_distinct(block.as_grid or [])))
        for each, block in blocks
        if block.columns and block.columns[0].cells
    ]


def _distinct(columns: list[Column]) -> list[Column]:
    """The same columns, of which no two have one heading."""
    found: dict[str, Column] = {}
    for column in columns:
        heading = column.heading
        while heading in found:
            heading = with_aside(heading, column.axis or str(len(found) + 1))
        found[heading] = column._replace(heading=heading)
    return list(found.values())
