"""Reads the few columns of a predictions file that a report needs, straight into numpy arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from cutline.data import limits
from cutline.data.advice import WITHOUT_READ_TABLE, reworded
from cutline.data.arrays import as_numpy
from cutline.data.files import FilePath, open_source
from cutline.data.header import NO_ROWS
from cutline.data.in_memory import open_frame
from cutline.data.names import no_such_column, positions_of, repeated_column
from cutline.data.numbers import NumberReader
from cutline.data.source import LineNumbers, Lines, Options, Source, fault, quoted
from cutline.errors import CutlineError
from cutline.metrics.inputs import Flags, Floats, RowError, as_scores, as_weights, coded_labels, name_places

if TYPE_CHECKING:
    import pandas as pd

_MOST_SPELLINGS = 256  # a label's code is one byte


@dataclass(frozen=True)
class Predictions:
    """Names are spelt as in the file. The arrays are read-only, so a Ranking uses them without a copy."""

    label_column: str
    labels: Flags
    positive: str
    scores: dict[str, Floats]
    weight_column: str | None = None
    weights: Floats | None = None

    @property
    def rows(self) -> int:
        return len(self.labels)


@reworded(WITHOUT_READ_TABLE)
def read_predictions(
    table: "FilePath | pd.DataFrame",
    *,
    label: str,
    scores: Sequence[str],
    weight: str | None = None,
    positive: object = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Predictions:
    """Every row must have a label and a number in each of the other columns. No row is left out."""
    asked = [label, *([scores] if isinstance(scores, str) else scores), *([] if weight is None else [weight])]
    options = Options(sheet=sheet)
    with open_source(table, options) if isinstance(table, str | PathLike) else open_frame(table) as source:
        positions = _positions(asked, source)
        label_column, *names = (source.names[position] for position in positions)
        roles = ["score"] * (len(names) - (weight is not None)) + ["weight"] * (weight is not None)
        labels = _Labels(label_column, source)
        numbers = [_Numbers(name, role, source, decimal) for name, role in zip(names, roles, strict=True)]
        lines = Lines()
        for batch in source.batches(positions):
            lines.extend(batch.lines)
            limits.require_within(len(lines), limits.ROWS, "rows")
            for column, cells in zip(numbers, batch.columns[1:], strict=True):
                column.add(cells, batch.lines)
            labels.add(batch.columns[0])
        if not lines:
            raise fault(NO_ROWS, source.header_line)
        try:
            flags, spelt = coded_labels(list(labels.codes), labels.values.finish(), positive)
        except RowError as error:
            raise _located(error, label_column, lines, source) from None
    pa.default_memory_pool().release_unused()
    flags.flags.writeable = False
    arrays = {name: column.values.finish() for name, column in zip(names, numbers, strict=True)}
    weight_column, weights = (None, None) if weight is None else arrays.popitem()
    return Predictions(label_column, flags, spelt, arrays, weight_column, weights)


def _positions(asked: list[str], source: Source) -> list[int]:
    positions: list[int] = []
    problems = []
    for name in asked:
        found = positions_of(name, source.names)
        if len(found) != 1:
            problems.append(repeated_column(name) if found else no_such_column(name, source.names) + source.hint)
        elif found[0] in positions:
            problems.append(f"Column {quoted(name)} is named twice. The label, each score and the weight must differ.")
        positions += found
    if problems:
        raise CutlineError(*(fault(problem, source.header_line).faults[0] for problem in problems))
    return positions


def _located(error: RowError, name: str, lines: LineNumbers, source: Source, detail: str = "") -> CutlineError:
    # Only the first few places are shown, so only those are looked up.
    places = error.rows.copy()
    places[:10] = [lines[row] for row in places[:10].tolist()]
    where = name_places("row" if source.typed else "line", places)
    message = f"{error.cause} in column {quoted(name)}, {where}{detail}. {error.remedy}"
    return fault(message, 0 if source.typed else int(places[0]))


class _Growing:
    """One array that grows in place. Joining batches at the end would need twice the memory."""

    def __init__(self, dtype: DTypeLike, rows: int) -> None:
        self._array, self._used = np.empty(rows, dtype), 0

    def extend(self, values: NDArray[Any]) -> None:
        start, self._used = self._used, self._used + len(values)
        if self._used > len(self._array):
            self._array.resize(self._used + self._used // 8, refcheck=False)
        self._array[start : self._used] = values

    def finish(self) -> NDArray[Any]:
        self._array.resize(self._used, refcheck=False)
        self._array.flags.writeable = False
        return self._array


class _Labels:
    def __init__(self, name: str, source: Source) -> None:
        self._name, self._source = name, source
        self.codes: dict[object, int] = {}
        self.values = _Growing(np.uint8, source.known_rows)

    def add(self, cells: pa.ChunkedArray) -> None:
        if pa.types.is_nested(cells.type):
            raise fault(f"Column {quoted(self._name)} holds {cells.type}. Give a column with one label in each row.")
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
        kinds = encoded.dictionary[: _MOST_SPELLINGS + 1].to_pylist()
        codes = [self.codes.setdefault(_plain_label(kind), len(self.codes)) for kind in kinds]
        if max(len(self.codes), len(kinds)) > _MOST_SPELLINGS:
            raise fault(
                f"Column {quoted(self._name)} has hundreds of different values, such as {quoted(str(kinds[0]))}, but "
                "labels must have two. Give the column that holds what really happened.",
                self._source.header_line,
            )
        self.values.extend(np.array(codes, dtype=np.uint8).take(as_numpy(pa.chunked_array([encoded.indices]))))


def _plain_label(kind: object) -> object:
    """1,0 is 1.0 with a decimal comma. NaN is missing, and as a key it wouldn't equal itself."""
    return re.sub(r"^(-?\d+),0{1,2}$", r"\1", kind) if isinstance(kind, str) else kind if kind == kind else None


class _Numbers:
    def __init__(self, name: str, role: str, source: Source, decimal: str | None) -> None:
        self._name, self._role, self._source = name, role, source
        self._reader = NumberReader(name, source, decimal)
        self.values = _Growing(np.float64, source.known_rows)

    def add(self, cells: pa.ChunkedArray, lines: LineNumbers) -> None:
        numbers = self._as_numbers(cells, lines)
        try:
            self.values.extend(as_weights(numbers) if self._role == "weight" else as_scores(numbers))
        except RowError as error:
            cell = cells[int(error.rows[0])].as_py()
            detail = "" if cell in ("", None) else f": {quoted(str(cell))}"
            raise _located(error, self._name, lines, self._source, detail) from None

    def _as_numbers(self, cells: pa.ChunkedArray, lines: LineNumbers) -> NDArray[Any]:
        kind = cells.type
        if pa.types.is_floating(kind) or pa.types.is_integer(kind):
            return as_numpy(cells)
        if pa.types.is_boolean(kind):
            return as_numpy(cells.cast(pa.uint8()))
        if self._source.typed:
            try:
                cells = pc.utf8_trim_whitespace(cells.cast(pa.string()))
            except pa.ArrowException:
                message = f"Column {quoted(self._name)} holds {kind}. Give a column with one {self._role} in each row."
                raise fault(message) from None
        return as_numpy(self._reader.read(cells, lines)[0])
