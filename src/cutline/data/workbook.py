"""Reads one sheet of an xlsx workbook. A row's line is its number in the spreadsheet."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cutline.data import limits
from cutline.data.header import SAMPLE_ROWS, find_header
from cutline.data.rows import batch_of
from cutline.data.source import Batch, Options, Row, TableSource, fault, make_row, quoted
from cutline.data.totals import refuse_named_total
from cutline.errors import suggestion
from cutline.formatting import listing
from cutline.option_names import option

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)([0-9]+)"[^>]*(?<!/)>')
_SAVE_AS_CSV = "Save the sheet as CSV."


def workbook_source(file: BinaryIO, options: Options) -> TableSource:
    try:
        _require_modest_size(file)
        file.seek(0)
        rows, hint = _read_sheet(CalamineWorkbook.from_filelike(file), options.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise fault("The workbook is damaged or cut short.", "Open it and save it again, as xlsx or CSV.") from None
    position = find_header(rows[: SAMPLE_ROWS + (options.header_line or 0)], options.header_line)
    header, body = rows[position], rows[position + 1 :]

    def batches(wanted: list[int]) -> Iterator[Batch]:
        if body and not options.keep_totals:
            refuse_named_total(body[-1])
        for start in range(0, len(body), 100_000):
            yield batch_of(body[start : start + 100_000], len(header.cells), wanted)

    return TableSource(header.cells, batches, header.line, body[:SAMPLE_ROWS], hint=hint)


def _require_modest_size(file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise fault("This is a zip archive, but not an xlsx workbook.", "Unpack it, or save it as xlsx or CSV.")
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        limits.require_within(unpacked, limits.WORKBOOK_BYTES, "bytes when unpacked", _SAVE_AS_CSV)
        for part in parts:
            if part.filename.startswith("xl/worksheets/"):
                # The library allots the whole rectangle, so one stray cell far away would fill the memory.
                with archive.open(part) as sheet:
                    cells = _rectangle(iter(lambda: sheet.read(1 << 24), b""))
                remedy = f"Delete any stray cells far from the table. {_SAVE_AS_CSV}"
                limits.require_within(cells, limits.WORKBOOK_CELLS, "cells in a sheet", remedy)


def _rectangle(chunks: Iterator[bytes]) -> int:
    height, columns, tail = 0, set(), b""
    for chunk in chunks:
        cells = _FILLED_CELL.findall(tail + chunk)
        columns |= {letters for letters, _ in cells}
        height, tail = max([height, *(int(number) for _, number in cells)]), chunk[-200:]
    widths = (sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) for letters in columns)
    return height * max(widths, default=0)


def _read_sheet(workbook: CalamineWorkbook, wanted: str | None) -> tuple[list[Row], str]:
    """The named sheet, or else the first visible one with more than a column of notes."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    all_sheets = f"The sheets are {listing(map(quoted, names))}."
    if wanted is not None and wanted not in names:
        raise fault(f"There is no sheet {quoted(str(wanted))}. {all_sheets}", suggestion(str(wanted), names).strip())
    candidates = [wanted] if wanted else [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    chosen = None
    for name in candidates:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        is_table = sheet.width > 1 and sheet.height > 1
        if is_table or (chosen is None and sheet.start):
            chosen = sheet
        if is_table:
            break
    if chosen is None or chosen.start is None:
        return [], ""
    numbered = enumerate(chosen.to_python(), start=chosen.start[0] + 1)
    rows = [row for line, cells in numbered if (row := make_row(line, [*map(_as_text, cells)])).cells]
    hint = f"That is in sheet {quoted(chosen.name)}. {all_sheets} Choose another with {option('sheet')}."
    return rows, hint if len(names) > 1 else ""


def _as_text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        return f"{value!r}0" if repr(value)[-4:-3] == "." else repr(value)
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)
