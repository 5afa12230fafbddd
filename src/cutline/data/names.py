"""Finds a column by name, whatever its letter case and spacing."""

import unicodedata
from collections.abc import Iterable

from cutline.data.source import quoted
from cutline.errors import suggestion
from cutline.formatting import listing

_SHOWN = 30


def positions_of(wanted: str, names: Iterable[object]) -> list[int]:
    """The columns with exactly this name, or else those that differ only in case and spacing."""
    texts = {position: name for position, name in enumerate(names) if isinstance(name, str)}
    exact = [position for position, name in texts.items() if name == wanted]
    return exact or [position for position, name in texts.items() if _key(name) == _key(wanted)]


def no_such_column(wanted: str, names: Iterable[object]) -> str:
    texts = [str(name) for name in names if name != ""]
    more = [f"{len(texts) - _SHOWN:,} more"] if len(texts) > _SHOWN else []
    shown = listing([*map(quoted, texts[:_SHOWN]), *more])
    return f"There is no column {quoted(wanted)}. The columns are {shown}.{suggestion(wanted, texts)}"


def repeated_column(name: str) -> str:
    return f"More than one column is called {quoted(name)}. Give each its own name."


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
