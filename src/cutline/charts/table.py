"""A table of strings, ready to show."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from numbers import Integral, Real
from typing import Any, Self

from cutline.errors import CutlineError, Fault
from cutline.formatting import listing, num, short
from cutline.outputs import TableOutput

Columns = Mapping[str, Iterable[object]]

MOST_ROWS = 2_000
_FRAME_ROWS, _FRAME_ENDS, _FRAME_COLUMNS = 60, 10, 30
_END_ROWS = [*range(_FRAME_ENDS), *range(-_FRAME_ENDS, 0)]


class Table:
    """The first cell of each row is its header. Numbers go through `num`; `marked` rows are emphasised.

    A figure's CSV file holds its table's cells, with plain numbers. `data` gives other columns for that file.
    """

    def __init__(
        self,
        columns: Iterable[object],
        rows: Iterable[Iterable[object]],
        *,
        caption: str = "",
        label: str = "",
        note: str = "",
        marked: Iterable[int] = (),
        data: Columns | None = None,
    ) -> None:
        self.columns = [str(column) for column in columns]
        self.values = [list(row) for row in islice(rows, MOST_ROWS + 1)]
        self.rows = [[_cell(value) for value in row] for row in self.values]
        self.caption, self.label, self.note, self.marked = caption, label, note, tuple(marked)
        self._row_headers = True
        self.in_english = self.caption_in_english = False
        if len(self.rows) > MOST_ROWS:
            raise CutlineError(
                Fault(f"A table holds at most {MOST_ROWS:,} rows.", "Summarise the data, or link to its file.")
            )
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.columns):
                raise CutlineError(f"Row {number} of the table has {len(row)} cells for {len(self.columns)} columns.")
        self.file_columns = None if data is None else list(data)
        by_column = zip(*self.values, strict=True) if data is None else map(_listed, data.values())
        self.file_cells = [list(map(_plain, column)) for column in by_column]
        if len(set(map(len, self.file_cells))) > 1:
            raise CutlineError("The columns of data must all have the same length.")

    @classmethod
    def from_frame(cls, frame: Any) -> Self:
        """A pandas DataFrame or Series. A large one shows only its ends, as it does in a notebook."""
        if frame.ndim == 1:
            frame = frame.to_frame("Value" if frame.name is None else frame.name)
        height, width = frame.shape
        notes = []
        # An index that only counts the rows from 0 says nothing.
        counts = frame.index.dtype.kind in "iu" and bool((frame.index == range(height)).all())
        show_index = any(name is not None for name in frame.index.names) or not counts
        if by := [str(name) for name in frame.columns.names if name is not None]:
            notes.append(f"The columns are by {listing(by)}.")
        if height > _FRAME_ROWS:
            frame = frame.iloc[_END_ROWS]
            notes.append(f"The first and last {_FRAME_ENDS} of {height:,} rows.")
        if width > _FRAME_COLUMNS:
            frame = frame.iloc[:, :_FRAME_COLUMNS]
            notes.append(f"The first {_FRAME_COLUMNS} of {width:,} columns.")
        names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
        series = [frame.iloc[:, position] for position in range(frame.shape[1])]
        if show_index:
            names[:0] = ["Row" if name is None else name for name in frame.index.names]
            series[:0] = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        table = cls(names, zip(*map(_frame_column, series), strict=True), note=" ".join(notes))
        table._row_headers = show_index
        return table

    def output(self) -> TableOutput:
        return TableOutput(
            self.columns,
            self.rows,
            caption=self.caption,
            label=self.label,
            note=self.note,
            marked=self.marked,
            row_headers=self._row_headers,
            file_cells=self.file_cells,
            file_columns=self.file_columns,
            in_english=self.in_english,
            caption_in_english=self.caption_in_english,
        )

    def __repr__(self) -> str:
        lines = [self.columns, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        body = row("th", self.columns) + "".join(row("td", cells) for cells in self.rows)
        return f"<table><caption>{escape(self.caption)}</caption>{body}</table>"


def _cell(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    return num(value) if value is None or is_number(value) else str(value)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _plain(value: object) -> str:
    """A cell as a spreadsheet or a program reads it. A number that is not defined is an empty cell."""
    # The concrete classes come first, as the abstract ones are slow to test.
    if not isinstance(value, float) and (isinstance(value, (str, int, Integral)) or not isinstance(value, Real)):
        return "" if value is None else str(value)
    if math.isnan(number := float(value) + 0.0):
        return ""
    return f"{number:.6g}" if abs(number) < 1 else f"{number:.12g}"


def _listed(values: Any) -> list[object]:
    """Python's own numbers are several times quicker to format than numpy's."""
    return list(values.tolist() if getattr(values, "dtype", None) in ("float64", "int64") else values)


def stacked(parts: Sequence[Columns]) -> Columns:
    """Sets of the same columns, one below the other."""
    return {name: [value for part in parts for value in _listed(part[name])] for name in parts[0]}


def _frame_column(series: Any) -> list[str]:
    """Whole numbers stay bare, as they may be years or ids. Rounded fractions keep their places; others get four."""
    values, missing = series.tolist(), series.isna().tolist()
    if series.dtype.kind == "f":
        present = [value for value, absent in zip(values, missing, strict=True) if not absent]
        places = next((n for n in range(9) if all(round(value, n) == value for value in present)), 4)
        texts = [num(value, places).replace(",", "") for value in values]
    elif series.dtype.kind == "M":
        texts = series.astype(str).tolist()
    else:
        texts = [short(v, 6) if isinstance(v, float) else str(v) for v in values]
    return ["missing" if absent else text for text, absent in zip(texts, missing, strict=True)]
