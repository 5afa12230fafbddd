"""Reads a column of dates in one of the common spellings."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.data.source import LineNumbers, fault, quoted

_DATE_AND_TIME = re.compile(r"(.+?)(?:(,? |T)\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[AaPp][Mm])?(Z| ?[-+]\d\d:?\d\d)?)?")
# Where there are two formats, the first puts the day first.
_FORMATS = {
    r"\d{4}([-/.])\d\d?\1\d\d?": ["%Y_%m_%d"],
    r"\d\d?(\.)\d\d?\.\d{4}": ["%d_%m_%Y"],
    r"\d\d?([-/])\d\d?\1\d{4}": ["%d_%m_%Y", "%m_%d_%Y"],
    r"\d\d?(/)\d\d?/\d\d": ["%d_%m_%y", "%m_%d_%y"],
    r"\d\d?([- ])[A-Za-z]{3,9}\1\d{4}": ["%d_%b_%Y", "%d_%B_%Y"],
    r"\d\d?(-)[A-Za-z]{3}-\d\d": ["%d_%b_%y"],
    r"[A-Za-z]{3,9}( )\d\d?, \d{4}": ["%b_%d,_%Y", "%B_%d,_%Y"],
}


def read_dates(name: str, cells: pa.ChunkedArray, lines: LineNumbers, day_first: bool | None) -> Any:
    """A pandas Series with NaT for cells that aren't dates, or None if the first filled cell isn't one."""
    import pandas as pd

    formats = _formats(cells.drop_null()[0].as_py())
    if not formats:
        return None
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.timestamp("us")).to_pandas()
    if formats[0].startswith("%Y-"):
        formats = ["ISO8601"]
    elif day_first is not None and formats[-1].startswith("%m"):
        formats = [formats[0] if day_first else formats[1]]
    texts, zoned = cells.to_pandas(), bool(re.search(r":\d\d.*(Z|[-+]\d\d:?\d\d)$", cells.drop_null()[0].as_py()))
    readings = [pd.to_datetime(texts, format=spelling, errors="coerce", utc=True) for spelling in formats]
    best, *others = sorted(readings, key=lambda dates: -dates.count())
    for other in others:
        if other.count() == best.count() and len(differing := np.flatnonzero((best != other) & best.notna())):
            raise fault(
                f"{quoted(texts[differing[0]])} in column {quoted(name)} could have the day or the month first, and "
                "no other date says which.",
                "Pass day_first=True or day_first=False, or write dates as 2026-05-31.",
                lines[differing[0]],
            )
    return (best if zoned else best.dt.tz_localize(None)).dt.as_unit("us")


def _formats(cell: str) -> list[str]:
    if not (parts := _DATE_AND_TIME.fullmatch(cell)):
        return []
    date, gap, seconds, fraction, half_day, zone = parts.groups("")
    time = ""
    if gap:
        time = gap + ("%I:%M" if half_day else "%H:%M")
    if seconds:
        time += ":%S"
    if fraction:
        time += ".%f"
    time += re.sub(r"\w+", "%p", half_day) + re.sub(r"\S+", "%z", zone)
    for pattern, formats in _FORMATS.items():
        if found := re.fullmatch(pattern, date):
            return [spelling.replace("_", found[1]) + time for spelling in formats]
    return []
