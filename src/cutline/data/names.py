"""Finds a column by name, whatever its letter case and spacing."""

import unicodedata
from collections.abc import Iterable

from cutline.data.source import quoted
from cutline.errors import Fault, Place, suggestion
from cutline.formatting import shortened_listing

_SHOWN = 30


def positions_of(wanted: str, names: Iterable[object]) -> list[int]:
    """The columns with exactly this name, or else those that differ only in case and spacing."""
    texts = {position: name for position, name in enumerate(names) if isinstance(name, str)}
    exact = [position for position, name in texts.items() if name == wanted]
    return exact or [position for position, name in texts.items() if _key(name) == _key(wanted)]


def no_such_column(wanted: str, names: Iterable[object], line: int = 0, hint: str = "") -> Fault:
    texts = [str(name) for name in names if name != ""]
    shown = shortened_listing([*map(quoted, texts)], _SHOWN)
    remedy = f"{suggestion(wanted, texts)} {hint}".strip()
    return Fault(f"There is no column {quoted(wanted)}. The columns are {shown}.", remedy, Place(line=line))


def repeated_column(name: str, line: int) -> Fault:
    return Fault(f"More than one column is called {quoted(name)}.", "Give each its own name.", Place(line=line))


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
