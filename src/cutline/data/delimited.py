"""Reads CSV and TSV in blocks of whole lines.

Arrow parses a block in which each line is one full row. Any other block goes to the csv module, which is slower but
knows the line of each row, so that it can pass over an empty one and name a damaged one.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from cutline.data import limits
from cutline.data.arrays import filled
from cutline.data.header import SAMPLE_ROWS, find_header, ragged
from cutline.data.rows import batch_of
from cutline.data.source import Batch, Options, Row, Source, fault, make_row
from cutline.data.totals import refuse_named_total

BLOCK = 1 << 22
ENCODING_SAMPLE = 1 << 22
_ARROW_BLOCK = 1 << 19
_POOL = pa.system_memory_pool()  # the default pool is slower to start in a forked process
_SEPARATORS = "\t;,|"  # in a draw the first wins: decimal commas can pass for separators, but not the reverse
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\n\x80-\U0010ffff])"?[,;\t]*\s*', re.IGNORECASE)
_UNCLOSED = "A quotation mark in this row is never closed. Close it, and write a quotation mark inside a cell twice."


def delimited_source(stream: io.BufferedIOBase, options: Options) -> Source:
    text = _Text(stream, options.encoding)
    head = list(islice(text, SAMPLE_ROWS + max(options.header_line or 0, 0)))
    head[:1] = [line.lstrip("\ufeff") for line in head[:1]]
    _require_table("".join(head))
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0])):
        separator, head[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(head, candidate))
    # A quoted cell can run on past these lines, and what it takes must be read again with the rest.
    sample = [row for row, _ in _rows(head.copy(), _recorded(text, head), separator, 1)]
    position = find_header(sample, options.header_line)
    header, sample = sample[position], sample[position + 1 :]
    text.put_back(head[sample[0].line - 1 :] if sample else [])
    reader = _Reader(text, separator, len(header.cells), options.keep_totals)
    return Source(header.cells, reader.batches, header.line, sample, separator)


class _Text:
    """Decoded text with any line ends, as single lines or as blocks of them."""

    def __init__(self, stream: io.BufferedIOBase, encoding: str | None) -> None:
        self._file = io.TextIOWrapper(stream, _encoding(stream, encoding))  # type: ignore[type-var]
        self._returned = ""
        self.lines_read = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._read(0):
            self.lines_read += 1
            yield line

    def put_back(self, lines: list[str]) -> None:
        self._returned = "".join(lines)
        self.lines_read -= len(lines)

    def block(self) -> str:
        block, self._returned = self._returned + self._read(BLOCK), ""
        self.lines_read += block.count("\n") + (block[-1:] not in "\n")
        return block

    def _read(self, size: int) -> str:
        try:
            start, end = self._file.read(size), self._file.readline(limits.LINE_CHARACTERS + 1)
        except UnicodeError:
            raise fault(
                f"The file starts as {self._file.encoding}, but some text from line {self.lines_read + 1:,} on isn't. "
                "Save the file as UTF-8, or pass encoding= to read_table."
            ) from None
        limits.require_within(len(end), limits.LINE_CHARACTERS, "characters in a line", "Check that it is a table.")
        return start + end


def _recorded(lines: Iterable[str], record: list[str]) -> Iterator[str]:
    for line in lines:
        record.append(line)
        yield line


def _encoding(stream: io.BufferedIOBase, given: str | None) -> str:
    if given:
        try:
            "a".encode(given)
            return given
        except LookupError:
            raise fault(f'"{given}" is not an encoding. Use a name such as "utf-8" or "cp1250".') from None
    sample = stream.read(ENCODING_SAMPLE)
    while sample[-1:] >= b"\x80" and len(sample) < ENCODING_SAMPLE + 1000 and (more := stream.read(2)):
        sample += more  # to end on a whole character
    stream.seek(0)
    # Tables aren't prose, so the library is asked only which of these decodes the bytes, not which reads best.
    found = from_bytes(
        sample,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if found is None:
        raise fault("This isn't text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8, Parquet or xlsx.")
    return found.encoding


def _require_table(start: str) -> None:
    if "\0" in start[: start.find("\n")]:
        raise fault("This isn't a table: it holds zero bytes. Save it as CSV in UTF-8, Parquet or xlsx.")
    if start.startswith("version https://git-lfs"):
        raise fault("This is a Git LFS pointer, not the data. Run `git lfs pull`.")
    if re.match(r'\s*(<!doctype|<html|<\?xml|\[?\s*\{\s*")', start, re.IGNORECASE):
        raise fault("This is a web page, XML or JSON, not a table. Save the data as CSV, Parquet or xlsx.")


def _regularity(lines: list[str], separator: str) -> float:
    """How many lines this separator splits into the same number of cells."""
    widths: Counter[int] = Counter()
    if any(separator in line for line in lines):
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    # Half a line for the comma, where nothing splits: a file of one column is a CSV like any other.
    return max((count for width, count in widths.items() if width > 1), default=0.5 * (separator == ","))


def _rows(lines: list[str], more: Iterable[str], separator: str, first_line: int) -> Iterator[tuple[Row, int]]:
    """The rows that start in `lines` and aren't empty, each with the number of cells it was written with."""
    taken: list[str] = []
    reader = csv.reader(_recorded(chain(lines, more), taken), delimiter=separator, skipinitialspace=True)
    while (done := reader.line_num) < len(lines):
        taken.clear()
        try:
            cells = next(reader)
            if len(taken) > 1 or (cells and cells[-1].endswith("\n")):
                # Only strict parsing tells a cell with line breaks from a stray quote that swallows rows.
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            too_long = f"A cell has more than {csv.field_size_limit():,} characters, which is the limit. Shorten it."
            raise fault(_UNCLOSED if '"' in taken[0] else too_long, first_line + done) from None
        if (row := make_row(first_line + done, cells)).cells:
            yield row, len(cells)


class _Reader:
    def __init__(self, text: _Text, separator: str, width: int, keep_totals: bool) -> None:
        self._text, self._separator, self._width, self._keep_totals = text, separator, width, keep_totals
        self._last_row: Row | None = None

    def batches(self, wanted: list[int]) -> Iterator[Batch]:
        ended = False
        while not ended:
            first_line = self._text.lines_read + 1
            block = self._text.block()
            ended = len(block) < BLOCK
            lines = range(first_line, self._text.lines_read + 1)
            batch = self._quickly(block, lines, wanted) or self._carefully(block, first_line, wanted)
            if ended and self._last_row:
                self._refuse_total(self._last_row)
            if batch.lines:
                yield batch

    def _quickly(self, block: str, lines: range, wanted: list[int]) -> Batch | None:
        if '"' in block and ' "' in block:
            return None  # Arrow doesn't take a quote after a space as a quote
        last_line = block[block.rfind("\n", 0, -1) + 1 :]
        if last_line.count('"') % 2:
            return None
        last = next(_rows([last_line], [], self._separator, lines.stop - 1), None)
        if last is None or last[1] < self._width:
            return None
        names = [str(position) for position in range(last[1])]
        trailing = names[self._width :]
        try:
            table = arrow_csv.read_csv(
                _in_arrow_memory(block),
                arrow_csv.ReadOptions(
                    column_names=names, block_size=_ARROW_BLOCK, use_threads=len(block) > _ARROW_BLOCK
                ),
                arrow_csv.ParseOptions(delimiter=self._separator),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=[names[position] for position in wanted] + trailing,
                    check_utf8=False,
                ),
                _POOL,
            )
        except pa.ArrowInvalid:
            return None
        columns = table.columns
        if any(padding in block for padding in " \t\xa0" if padding != self._separator):
            columns = [pc.utf8_trim_whitespace(column) for column in columns]
        columns, extra = columns[: len(wanted)], columns[len(wanted) :]
        if len(table) != len(lines) or _has_empty_row(columns) or any(filled(column).any() for column in extra):
            return None
        self._last_row = last[0]
        return Batch(columns, lines)

    def _carefully(self, block: str, first_line: int, wanted: list[int]) -> Batch:
        rows = []
        for row, written in _rows(list(io.StringIO(block)), self._text, self._separator, first_line):
            if written < self._width:
                self._refuse_total(row)
                raise ragged(row, written, self._width)
            rows.append(row)
            self._last_row = row
        return batch_of(rows, self._width, wanted)

    def _refuse_total(self, row: Row) -> None:
        if not self._keep_totals:
            refuse_named_total(row)


def _in_arrow_memory(block: str) -> pa.BufferReader:
    """A copy, because an Arrow thread that lets go of Python's bytes while Python exits aborts the process."""
    encoded = block.encode()
    buffer = pa.allocate_buffer(len(encoded), _POOL)
    pa.FixedSizeBufferWriter(buffer).write(encoded)
    return pa.BufferReader(buffer)


def _has_empty_row(columns: list[pa.ChunkedArray]) -> bool:
    empty = ~filled(columns[0])
    for column in columns[1:]:
        if not empty.any():
            break
        empty &= ~filled(column)
    return bool(empty.any())
