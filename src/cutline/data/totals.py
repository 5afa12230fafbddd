"""Recognises a totals row, which would count every case twice."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.data.arrays import filled, matching
from cutline.data.numbers import is_number
from cutline.data.source import LineNumbers, Row, fault, make_row, quoted
from cutline.errors import CutlineError
from cutline.option_names import option

_TOTAL = re.compile(
    r"((grand|sub|overall)[ -]?)?(total(s|e|es|t)?|totaal|sum|summe|summa|suma|somme|gesamt(summe|ergebnis)?)"
    r"( général| general| \(.*\))?\s*:?",
    re.IGNORECASE,
)


def _totals_row(evidence: str, line: int) -> CutlineError:
    remedy = f"Remove it, or it would be counted as a case. If it is data, pass {option('keep_totals', True)}."
    return fault(f"This is a totals row: {evidence}.", remedy, line)


def refuse_named_total(row: Row) -> None:
    words = [cell for cell in row.cells if any(map(str.isalpha, cell)) and not is_number(cell)]
    if len(words) == 1 and _TOTAL.fullmatch(words[0]):
        raise _totals_row(f"it says {quoted(words[0])}", row.line)


def refuse_totals(columns: Sequence[pa.ChunkedArray], numbers: Sequence[NDArray[Any]], lines: LineNumbers) -> None:
    """With the whole table at hand, finds subtotals above the last row, and a last row of sums that has no name."""
    if len(numbers) < len(columns):
        for row in np.flatnonzero(matching(columns[0], "(grand|sub)?[ -]?totals?:?")).tolist():
            refuse_named_total(make_row(lines[row], [cells[row].as_py() for cells in columns]))
    if any(not cells[-1].as_py() and filled(cells)[:-1].all() for cells in columns):
        ending = [values for values in numbers if len(values) > 3 and np.isfinite(values[-1]) and values[-1]]
        if ending and all(math.isclose(np.nansum(values[:-1]), values[-1], rel_tol=1e-6) for values in ending):
            raise _totals_row("its numbers are the sums of the rows above", lines[len(lines) - 1])
