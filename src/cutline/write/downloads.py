"""A table as a CSV file."""

import csv
import io
import re

from cutline.outputs import TableOutput

_NUMBER = re.compile(r"-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?(e[-+]?\d+)?%?")


def as_csv(table: TableOutput) -> bytes:
    """With a BOM, without which Excel misreads anything but ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(
        map(_field, row) for row in (table.file_columns or table.columns, *(table.file_rows or table.rows))
    )
    return text.getvalue().encode("utf-8-sig", "replace")


def _field(cell: str) -> str:
    if cell[:1].isalnum() and "," not in cell:  # nearly every cell, and there can be many
        return cell
    if _NUMBER.fullmatch(cell):
        return cell.replace(",", "")
    # A spreadsheet would run these as formulas.
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
