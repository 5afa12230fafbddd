"""Finds the row of column names below any title or export notes."""

import re
from collections import Counter
from collections.abc import Sequence

from cutline.data.numbers import is_number
from cutline.data.source import Row, fault, quoted
from cutline.errors import CutlineError
from cutline.formatting import counted
from cutline.option_names import option

SAMPLE_ROWS = 60


def find_header(rows: Sequence[Row], line: int | None) -> int:
    """The header's position among the first rows that aren't empty."""
    if not rows:
        raise fault("The file is empty.", "Export the table again, with column names and rows.")
    if line is not None:
        for position, row in enumerate(rows):
            if row.line == line:
                return position
        raise fault(
            f"The header is said to be in line {line}, but that line is empty or past the end.", "Lines count from 1."
        )
    width = _usual_width(rows)
    position = next((at for at, row in enumerate(rows) if not _is_note(row, width)), 0)
    position += _notes_as_wide_as_the_table(rows[position:])
    _require_names(rows, position)
    return position


def _usual_width(rows: Sequence[Row]) -> int:
    lengths = Counter(len(row.cells) for row in rows if _filled(row) > 1)
    if len(rows[0].cells) == 1 and sum(len(row.cells) == 1 for row in rows) > max(lengths.total(), len(rows) * 0.8):
        return 1
    return max(lengths, key=lambda length: (lengths[length], length), default=1)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_note(row: Row, width: int) -> bool:
    if width == 1:
        return row.cells[0].startswith("#")
    is_remark = row.cells[0].startswith(("# ", "##")) and len(row.cells) != width
    is_sparse = _filled(row) + (not row.cells[0]) <= width / 2
    return len(row.cells) < width or is_sparse or is_remark or (row.cells[0].endswith(":") and _filled(row) <= 2)


def _notes_as_wide_as_the_table(rows: Sequence[Row]) -> int:
    """Above a narrow table, 'Exported by, Ann' is as wide as a header. It shows by the gap and the names below it."""
    for position in range(1, min(len(rows) - 1, 12)):
        above, row, below = rows[position - 1 : position + 2]
        if is_number(above.cells[0]) or not above.cells[0]:
            break
        if row.line > above.line + 1 and not any(map(is_number, row.cells)) and any(map(is_number, below.cells)):
            is_table = position > 1 and all(any(map(is_number, note.cells)) for note in rows[1:position])
            return 0 if is_table else position
    return 0


def _require_names(rows: Sequence[Row], position: int) -> None:
    header = rows[position]
    numbers = [cell for cell in header.cells if is_number(cell)]
    years = all(re.fullmatch(r"(1[89]|20)\d\d", cell) for cell in numbers)
    counting = numbers == [str(number) for number in range(len(numbers))]  # as pandas names the columns of an array
    follows_names = position > 0 and _filled(rows[position - 1]) > 1 and rows[position - 1].line == header.line - 1
    if numbers and follows_names and not years:
        raise wrong_width(header, len(header.cells), len(rows[position - 1].cells))
    if len(numbers) == _filled(header) or not (years or counting):
        raise fault(
            f"Expected column names, but this line holds the number {quoted(numbers[0])}.",
            f"Add a row of names above the data. If these are the names, pass {option('header_line', header.line)}.",
            header.line,
        )


def wrong_width(row: Row, cells: int, names: int) -> CutlineError:
    remedy = (
        "Name every column, and put quotes around a cell that holds the separator."
        if cells > names
        else "Complete the row, or remove it if it is a note."
    )
    cause = f"This row has {counted(cells, 'cell')}, but the header has {names}. It starts with {quoted(row.cells[0])}."
    return fault(cause, remedy, row.line)


def no_rows(header_line: int) -> CutlineError:
    return fault("There are column names but no rows below them.", "Export the table again with its rows.", header_line)
