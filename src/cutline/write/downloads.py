"""A table as a CSV file."""

import csv
import io
import re
from functools import cache

from cutline.outputs import TableOutput, transposed

_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?%?")
# A spreadsheet runs a cell that starts with one of these signs as a formula. Where it expects semicolons or tabs
# between cells, it ignores our quoting, so a cell can start after those and after a line break too.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=(?:[^\S\t\r\n]|")*[-=+@－＝＋＠])|^(?=[\t\r])""")
_NUMBERS = re.compile(rf"(?:(?:{_NUMBER.pattern})?+\n)*+")  # one to a line
_SIGN = re.compile(r"[-=+@－＝＋＠,\t\r]")


def as_csv(table: TableOutput) -> bytes:
    """With a BOM, without which Excel misreads anything but ASCII."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_field, table.file_columns or table.columns))
    writer.writerows(zip(*map(_fields, table.file_cells or transposed(table.rows)), strict=True))
    return text.getvalue().encode("utf-8-sig", "replace")


def _fields(column: list[str]) -> list[str]:
    """Nearly every column holds only numbers or a few names, so it needn't be gone through cell by cell."""
    lines = "\n".join([*column, ""])
    if not _SIGN.search(lines):
        return column
    if lines.count("\n") == len(column) and _NUMBERS.fullmatch(lines):
        return lines.replace(",", "").splitlines() if "," in lines else column
    return list(map(cache(_field), column))


def _field(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return cell.replace(",", "")
    return _FORMULA_START.sub("'", cell)
