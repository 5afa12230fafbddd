"""Reads a pandas DataFrame with the same checks as a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from cutline.data.source import Batch, TableSource, fault


@contextmanager
def open_frame(frame: Any) -> Iterator[TableSource]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise fault(f"Expected the path of a file or a pandas DataFrame, but got {type(frame).__name__}.", "")

    def batches(wanted: list[int]) -> Iterator[Batch]:
        columns = [frame.iloc[:, position] for position in wanted]
        # Arrow needs one type in a column, and pandas allows any mixture.
        columns = [column.astype("string") if column.dtype.kind == "O" else column for column in columns]
        if len(frame):
            yield Batch(pa.table(columns, names=list(map(str, wanted))).columns, range(1, len(frame) + 1))

    yield TableSource([str(name) for name in frame.columns], batches, typed=True, known_rows=len(frame))
