"""A table as a CSV file."""

import csv
import io
import re

from cutline.outputs import TableOutput

_NUMBER = re.compile(r"-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?(e[-+]?\d+)?%?")
# A spreadsheet runs a cell that starts with one of these signs as a formula. Where it expects semicolons or tabs
# between cells, it ignores our quoting, so a cell can start after those and after a line break too.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=(?:[^\S\t\r\n]|")*[-=+@－＝＋＠])|^(?=[\t\r])""")
_SIGN = re.compile(r"[-=+@－＝＋＠,\t\r]")


def as_csv(table: TableOutput) -> bytes:
    """With a BOM, without which Excel misreads anything but ASCII."""
    text = io.StringIO()
    rows = [table.file_columns or table.columns, *(table.file_rows or table.rows)]
    # Nearly every row needs nothing done to it, and there can be many.
    csv.writer(text).writerows(map(_field, row) if _SIGN.search("".join(row)) else row for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _field(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return cell.replace(",", "")
    return _FORMULA_START.sub("'", cell)
