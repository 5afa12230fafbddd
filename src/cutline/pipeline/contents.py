"""The order and nesting of a course's pages."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cutline.errors import Place


class Entry(NamedTuple):
    """A page, a link to another site or, with neither, a part that only has a title."""

    page: str = ""  # as typed in the contents, and once it is found, its name
    title: str = ""  # in the menu, where that is not the page's own
    children: "tuple[Entry, ...]" = ()
    url: str = ""
    at: Place = Place()


def every_entry(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        yield from every_entry(entry.children)
