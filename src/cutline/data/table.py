"""Reads a whole table for a lesson, and gives each column its type."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from cutline.data import limits
from cutline.data.arrays import as_numpy, filled, keep_where, matching
from cutline.data.dates import read_dates
from cutline.data.files import FilePath, open_source
from cutline.data.header import no_rows
from cutline.data.names import no_such_column, positions_of, repeated_column
from cutline.data.numbers import MISSING, NumberReader, is_number
from cutline.data.source import Lines, Options, TableSource, fault, quoted
from cutline.data.totals import refuse_totals
from cutline.errors import CutlineError
from cutline.metrics.inputs import Flags

if TYPE_CHECKING:
    import pandas as pd

_INDEX_NAMES = ("", "Unnamed: 0")


def read_table(
    path: FilePath,
    *,
    text: str | Iterable[str] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    keep_totals: bool = False,
) -> "pd.DataFrame":
    """Reads a CSV, TSV, gzip, Parquet or xlsx file as people save them.

    `text` names columns to keep as written. The other options settle what a file leaves in doubt, and the error
    says when one is needed.
    """
    from cutline.data.frame import DataFrame

    with open_source(path, Options(decimal, encoding, header_line, sheet, keep_totals)) as source:
        names = [name or f"column {position + 1}" for position, name in enumerate(source.names)]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise CutlineError(repeated_column(repeated[0], source.header_line))
        as_text = _positions([text] if isinstance(text, str) else text, source)
        columns, lines = _read_all(source)
        if source.typed:
            return DataFrame(pa.table(columns, names=names).to_pandas(date_as_object=False))
        values = {}
        for position, (name, cells) in enumerate(zip(names, columns, strict=True)):
            if position in as_text:
                values[name] = _text(cells)
            elif source.names[position] or filled(cells).any():
                values[name] = _typed(name, cells, lines, NumberReader(name, source, decimal), day_first)
        if source.names[0] in _INDEX_NAMES and names[0] in values and values[names[0]].dtype.kind == "i":
            del values[names[0]]  # the row numbers that pandas and R write
        if not keep_totals:
            refuse_totals(columns, [column for column in values.values() if column.dtype.kind in "if"], lines)
        return DataFrame(values, copy=False)


def _positions(names: Iterable[str], source: TableSource) -> set[int]:
    positions: set[int] = set()
    for name in names:
        if not (found := positions_of(name, source.names)):
            raise CutlineError(no_such_column(name, source.names, source.header_line))
        positions.update(found)
    return positions


def _read_all(source: TableSource) -> tuple[list[pa.ChunkedArray], Lines]:
    width, lines, batches = len(source.names), Lines(), []
    limits.require_within(source.known_rows * width, limits.TABLE_CELLS, "cells")
    for batch in source.batches(list(range(width))):
        batches.append(batch.columns)
        lines.extend(batch.lines)
        limits.require_within(len(lines) * width, limits.TABLE_CELLS, "cells")
    if not lines:
        raise no_rows(source.header_line)
    parts_by_column = zip(*batches, strict=True)
    return [pa.chunked_array([chunk for part in parts for chunk in part.chunks]) for parts in parts_by_column], lines


def _typed(name: str, cells: pa.ChunkedArray, lines: Lines, reader: NumberReader, day_first: bool | None) -> Any:
    start = cells[:100]
    with suppress(pa.ArrowInvalid):
        start[:5].cast(pa.int64())  # a cast is slow to fail, so try a few first
        start.cast(pa.int64())
        whole_numbers = as_numpy(cells.cast(pa.int64()))
        return _text(cells) if _holds_codes(cells) else whole_numbers
    if matching(start, f"{MISSING}|[0-9]+").all() and _holds_codes(cells):
        return _text(cells)
    if _may_be_numbers(start) and (numbers := _numbers(name, cells, lines, reader)) is not None:
        return numbers
    if matching(start, "true|false").all() and matching(cells, "true|false").all():
        return matching(cells, "true")
    present = ~matching(cells, MISSING)
    if present.any() and (dates := read_dates(name, keep_where(present, cells), lines, day_first)) is not None:
        strays = present & dates.isna().to_numpy()
        if not strays.any():
            return dates
        _refuse_few_strays(name, "a date", cells, lines, strays, dates.count())
    return _text(cells)


def _holds_codes(cells: pa.ChunkedArray) -> bool:
    """Whether any cell is like the postcode 02139, which would lose its zero as a number, or like 0x1F."""
    return bool(matching(cells, "0[0-9]+|0x[0-9a-f]+").any())


def _may_be_numbers(start: pa.ChunkedArray) -> bool:
    """Spares columns of words, dates and identifiers the full test."""
    if any(map(is_number, start[:5].to_pylist())):
        return True
    return bool(matching(start, rf"{MISSING}|\PL{{0,2}}[0-9][^a-z:/]*").mean() > 0.5)


def _numbers(name: str, cells: pa.ChunkedArray, lines: Lines, reader: NumberReader) -> Any:
    floats, strays = reader.read(cells, lines)
    numbers = as_numpy(floats)
    if strays is not None:
        _refuse_few_strays(name, "a number", cells, lines, strays, int(np.count_nonzero(~np.isnan(numbers))))
        return None
    if (abs(numbers) > 2**53).any() and matching(cells, f"{MISSING}|-?[0-9]+").all():
        return None  # long identifiers, which a float would change
    reader.require_one_unit(f"Or keep the column as text with text=[{quoted(name)}].")
    return numbers


def _refuse_few_strays(name: str, kind: str, cells: pa.ChunkedArray, lines: Lines, strays: Flags, others: int) -> None:
    """A slip in a column of numbers would turn it all into text. Many such cells mean that it is text."""
    first = int(strays.argmax())
    cell = cells[first].as_py()
    is_spreadsheet_error = cell.startswith("#") and cell.endswith(("!", "?"))
    if (others >= 4 and strays.sum() <= max(1, others / 50)) or (others and (is_spreadsheet_error or is_number(cell))):
        raise fault(
            f"{quoted(cell)} is not {kind} like the rest of column {quoted(name)}.",
            f"Correct or empty the cell, or keep the column as text with text=[{quoted(name)}].",
            lines[first],
        )


def _text(cells: pa.ChunkedArray) -> Any:
    return keep_where(filled(cells), cells).to_pandas()
