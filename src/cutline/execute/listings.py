"""Each disk lists a folder in its own order. Sorted, a glob gives the same page everywhere."""

import os
from typing import Any, Self

_listdir, _scandir = os.listdir, os.scandir


class _SortedEntries:
    def __init__(self, path: Any = ".") -> None:
        with _scandir(path) as entries:
            self._entries = iter(sorted(entries, key=lambda entry: entry.name))

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def close(self, *_: object) -> None:
        """The real listing is closed already."""

    __enter__, __exit__ = __iter__, close


def sort_folder_listings() -> None:
    os.listdir = lambda path=".": sorted(_listdir(path))  # type: ignore[assignment]
    os.scandir = _SortedEntries  # type: ignore[assignment]
