"""Recognises a totals row, which would count every case twice."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.numbers import is_number
from cutline.data.source import Row, fault, quoted

_TOTAL = re.compile(
    r"((grand|sub|overall)[ -]?)?(total(s|e|es|t)?|totaal|sum|summe|summa|suma|somme|gesamt(summe|ergebnis)?)"
    r"( général| general| \(.*\))?\s*:?",
    re.IGNORECASE,
)
_REMEDY = "Remove it, or it would be counted as a case. If it is data, pass keep_totals=True to read_table."


def refuse_named_total(row: Row) -> None:
    words = [cell for cell in row.cells if any(map(str.isalpha, cell)) and not is_number(cell)]
    if len(words) == 1 and _TOTAL.fullmatch(words[0]):
        raise fault(f"This is a totals row: it says {quoted(words[0])}. {_REMEDY}", row.line)


def refuse_unnamed_total(columns: Sequence[NDArray[Any]], line: int) -> None:
    """For a last row that lacks a value which every other row has: are its numbers the sums of their columns?"""
    filled = [values for values in columns if len(values) > 3 and np.isfinite(values[-1]) and values[-1]]
    if filled and all(math.isclose(np.nansum(values[:-1]), values[-1], rel_tol=1e-6) for values in filled):
        raise fault(f"This is a totals row: its numbers are the sums of the rows above. {_REMEDY}", line)
