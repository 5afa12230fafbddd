"""Reads numbers as people write them: 0.5, 0,5, 50%, 1,234.5, 1 234,5, (12) and $12."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.arrays import as_numpy, keep_where, matching
from cutline.data.source import LineNumbers, TableSource, fault, quoted
from cutline.metrics.inputs import Flags
from cutline.option_names import option

MISSING = r"|na|n/a|#n/a|nan|null|<na>|\\N"
_CURRENCIES = "$€£¥₹"
_OTHER = {".": ",", ",": "."}
_GAP = "[ \xa0\u202f'’]"


def _pattern(mark: str) -> str:
    groups = "|".join(f"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+" for gap in (f"[{_OTHER[mark]}]", _GAP))
    size = f"(?:(?:[0-9]+|{groups})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:e[-+]?[0-9]+|{_GAP}?%)?"
    return rf"[-+−]?(?:{size}|inf|infinity)|\({size}\)|{size}-"


_NUMBER = {mark: _pattern(mark) for mark in _OTHER}
_COMPILED = {mark: re.compile(pattern, re.IGNORECASE) for mark, pattern in _NUMBER.items()}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _COMPILED.values())


def _marks_shown(cells: Sequence[str]) -> str | None:
    """The decimal mark, if the cells that can be read only one way agree on it."""
    readings = ([mark for mark, pattern in _COMPILED.items() if pattern.fullmatch(cell)] for cell in set(cells))
    marks = {marks[0] for marks in readings if len(marks) == 1}
    return marks.pop() if len(marks) == 1 else None


class _Cell(NamedTuple):
    line: int
    text: str


def _has_size(numbers: pa.ChunkedArray) -> Flags:
    """Zero and infinity are the same with a % sign as without."""
    values = as_numpy(numbers)
    return np.asarray(np.isfinite(values) & (values != 0))


def _first(wanted: Flags, cells: pa.ChunkedArray, lines: LineNumbers) -> _Cell | None:
    row = int(wanted.argmax())
    return _Cell(lines[row], cells[row].as_py()) if wanted[row] else None


class NumberReader:
    """Reads one column of text, a batch at a time, with one decimal mark throughout."""

    def __init__(self, name: str, source: TableSource, decimal: str | None) -> None:
        if decimal not in (None, *_OTHER):
            raise fault(f"{decimal!r} is not a decimal mark.", 'Give "." or ",".')
        self._name, self._source, self._mark = name, source, decimal
        self._currency = ""
        self._first_percentage: _Cell | None = None
        self._first_plain: _Cell | None = None

    def read(self, cells: pa.ChunkedArray, lines: LineNumbers) -> tuple[pa.ChunkedArray, Flags | None]:
        """Floats, with NaN for the rest; and which cells are neither numbers nor missing, if any are."""
        start = cells[:20].drop_null().to_pylist()
        # Only the column's first currency is removed, so that dollars and euros are never added up.
        self._currency = self._currency or "".join(re.findall(f"[{_CURRENCIES}]", "".join(start))[:1])
        if self._currency:
            cells = pc.replace_substring_regex(cells, f"{_GAP}?[{self._currency}]{_GAP}?", "")
        self._mark = self._mark or _marks_shown(start) or self._find_mark(cells, lines)
        mark = self._mark or "."
        plain = cells
        if mark == ",":
            # Points are doubled, which Arrow refuses, so that 1.234 is never taken for a fraction.
            plain = pc.replace_substring(pc.replace_substring(cells, ".", ".."), ",", ".")
        with suppress(pa.ArrowInvalid):
            plain[:100].cast(pa.float64())  # a cast is slow to fail, so try a few first
            numbers = plain.cast(pa.float64())
            self._first_plain = self._first_plain or _first(_has_size(numbers), cells, lines)
            return numbers, None
        valid = matching(cells, _NUMBER[mark])
        strays = ~valid & ~matching(cells, MISSING)
        plain = pc.replace_substring_regex(cells, f"[{_OTHER[mark]}]|{_GAP}", "")
        plain = pc.replace_substring_regex(plain, r"^(?:\((.*)\)|(.*)-|−(.*))$", r"-\1\2\3")
        # As an exponent, because 12.3 / 100 is not the float nearest to 0.123.
        plain = pc.replace_substring(pc.replace_substring(plain, "%", "e-2"), ",", ".")
        numbers = keep_where(valid, plain).cast(pa.float64())
        percentages = valid & matching(cells, ".*%.*")
        self._first_percentage = self._first_percentage or _first(percentages, cells, lines)
        self._first_plain = self._first_plain or _first(_has_size(numbers) & ~percentages, cells, lines)
        return numbers, strays if strays.any() else None

    def require_one_unit(self, other_remedy: str = "") -> None:
        """Beside 51%, nobody can tell whether 52 is a percentage that lost its sign."""
        if self._first_percentage and self._first_plain:
            first, second = sorted([self._first_percentage, self._first_plain])
            raise fault(
                f"Column {quoted(self._name)} is ambiguous: some cells have a % sign and some do not, such as "
                f"{quoted(first.text)} and {quoted(second.text)}.",
                f"Write all of them with the sign, or all without. {other_remedy}".strip(),
                0 if self._source.typed else second.line,
            )

    def _find_mark(self, cells: pa.ChunkedArray, lines: LineNumbers) -> str | None:
        if not matching(cells, ".*[.,].*").any():
            return None
        point, comma = (matching(cells, _NUMBER[mark]) for mark in ".,")
        if (point != comma).any():
            return "." if point.sum() >= comma.sum() else ","
        unclear = np.flatnonzero(point & matching(cells, ".*[.,].*"))
        if not len(unclear):
            return None
        if elsewhere := _marks_shown([cell for row in self._source.sample for cell in row.cells]):
            return elsewhere
        # Programs write 1.234 for a fraction. It is in doubt only with semicolons, which go with decimal commas.
        doubtful = unclear if self._source.separator == ";" else unclear[matching(cells, ".*,.*")[unclear]]
        if not len(doubtful):
            return "."
        cell = cells[int(doubtful[0])].as_py()
        raise fault(
            f"{quoted(cell)} in column {quoted(self._name)} could mean {re.sub('[.,]', '', cell)} or a number with "
            "decimals, and nothing else in the file says which.",
            f"Pass {option('decimal', '.')} or {option('decimal', ',')} for the decimal mark, or save the file with "
            "decimal points and no thousands separators.",
            lines[doubtful[0]],
        )
