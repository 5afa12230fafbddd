"""What every file format gives: column names, and rows in batches that know their lines."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pyarrow as pa

from cutline.errors import CutlineError, Fault, Place


class Row(NamedTuple):
    line: int
    cells: list[str]  # without surrounding spaces, and without the empty cells at the end


class LineNumbers(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, row: int, /) -> int: ...


class Batch(NamedTuple):
    columns: list[pa.ChunkedArray]
    lines: LineNumbers


class Lines:
    """The line of every row so far. Most batches give a range, which takes no memory."""

    def __init__(self) -> None:
        self._parts: list[LineNumbers] = []
        self._starts = [0]

    def extend(self, lines: LineNumbers) -> None:
        self._parts.append(lines)
        self._starts.append(len(self) + len(lines))

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: int) -> int:
        part = bisect_right(self._starts, row) - 1
        return self._parts[part][row - self._starts[part]]


@dataclass(frozen=True)
class Options:
    """What settles a file that can be read in more than one way."""

    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    sheet: str | None = None
    keep_totals: bool = False


@dataclass(frozen=True)
class TableSource:
    """An open table, whose rows are still to be read."""

    names: list[str]
    batches: Callable[[list[int]], Iterator[Batch]]  # of the columns at these positions; can be called once
    header_line: int = 0
    sample: Sequence[Row] = ()  # the first rows, which show how the file writes its numbers
    separator: str = ""
    typed: bool = False  # Parquet has types, and has rows where the others have lines
    known_rows: int = 0  # where the format says so before it is read
    likely_rows: int = 0  # a guess, to set aside room for them in one piece
    hint: str = ""  # where else a missing column might be


def fault(cause: str, remedy: str, line: int = 0) -> CutlineError:
    """An error in the file being read. `open_file` adds the file's name."""
    return CutlineError(Fault(cause, remedy, Place(line=line)))


def make_row(line: int, cells: Sequence[str]) -> Row:
    trimmed = [cell.strip() for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return Row(line, trimmed)


def quoted(text: str) -> str:
    """A cell as a message shows it: short, and on one line."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'
