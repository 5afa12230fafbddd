"""Moves values between Arrow and numpy through their buffers. pyarrow's own conversions import pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.metrics.inputs import Flags

POOL = pa.system_memory_pool()  # the default pool is slower to start in a forked process


def arrow_buffer(text: str) -> pa.Buffer:
    """A copy, because an Arrow thread that lets go of Python's bytes while Python exits aborts the process."""
    encoded = text.encode()
    buffer = pa.allocate_buffer(len(encoded), POOL)
    pa.FixedSizeBufferWriter(buffer).write(encoded)
    return buffer


def text_column(texts: Sequence[str]) -> pa.ChunkedArray:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    cells = pa.StringArray.from_buffers(len(encoded), pa.py_buffer(ends), pa.py_buffer(b"".join(encoded)))
    return pa.chunked_array([cells])


def as_arrow(numbers: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def as_numpy(column: pa.ChunkedArray | pa.Array) -> NDArray[Any]:
    """A column of numbers. Missing ones become NaN."""
    if isinstance(column, pa.Array):
        column = pa.chunked_array([column])
    if column.null_count:
        column = pc.fill_null(column.cast(pa.float64(), safe=False), text_column(["nan"]).cast(pa.float64())[0])
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks if len(chunk)] or [np.empty(0)])


def filled(cells: pa.ChunkedArray) -> Flags:
    return as_numpy(pc.binary_length(cells)) > 0


def matching(cells: pa.ChunkedArray, pattern: str) -> Flags:
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True)
    return as_numpy(found.cast(pa.uint8())) > 0


def keep_where(flags: Flags, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells, with the others missing."""
    bits = pa.py_buffer(np.packbits(flags, bitorder="little"))
    return pc.if_else(pa.Array.from_buffers(pa.bool_(), len(flags), [None, bits]), cells, pa.nulls(1, cells.type)[0])
