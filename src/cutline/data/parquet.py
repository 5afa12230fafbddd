"""Reads Parquet a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from cutline.data import limits
from cutline.data.source import Batch, TableSource, fault

_BATCH_CELLS = 1 << 20


def parquet_source(path: str) -> TableSource:
    with _plain_errors():
        parquet = pq.ParquetFile(pa.OSFile(path), buffer_size=1 << 20, pre_buffer=False)
        names = [name for name in parquet.schema_arrow.names if not name.startswith("__index_level_")]
    limits.require_within(parquet.metadata.num_rows, limits.ROWS, "rows")

    def batches(wanted: list[int]) -> Iterator[Batch]:
        chosen, done = [names[position] for position in wanted], 0
        with _plain_errors():
            for batch in parquet.iter_batches(_BATCH_CELLS // len(chosen), columns=chosen):
                columns = [pa.chunked_array([batch[name]]) for name in chosen]
                yield Batch(columns, range(done + 1, done + 1 + len(batch)))
                done += len(batch)

    return TableSource([name.strip() for name in names], batches, typed=True, known_rows=parquet.metadata.num_rows)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is also an ArrowException
        raise
    except (pa.ArrowException, OSError, UnicodeError):
        raise fault("The Parquet file is damaged or cut short.", "Copy or export it again.") from None
