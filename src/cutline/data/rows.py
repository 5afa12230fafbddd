"""Turns rows that were read one at a time into a batch."""

from array import array
from collections.abc import Sequence

import pyarrow as pa

from cutline.data.arrays import text_column
from cutline.data.header import wrong_width
from cutline.data.source import Batch, Row


def batch_of(rows: Sequence[Row], width: int, wanted: list[int]) -> Batch:
    for row in rows:
        if len(row.cells) > width:
            raise wrong_width(row, len(row.cells), width)
    columns: list[pa.ChunkedArray] = [
        text_column([row.cells[position] if position < len(row.cells) else "" for row in rows]) for position in wanted
    ]
    return Batch(columns, array("q", [row.line for row in rows]))
