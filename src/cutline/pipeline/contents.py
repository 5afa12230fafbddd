"""The order and nesting of a course's pages."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from cutline.errors import Place


class Entry(NamedTuple):
    """A page, a link to another site or, with neither, a part that only has a title."""

    page: str = ""  # as typed in the contents, and once it is found, its name
    title: str = ""  # in the menu, where that is not the page's own
    children: "tuple[Entry, ...]" = ()
    url: str = ""
    at: Place = Place()
    number: str = ""  # as in "7.2", in a book that numbers its chapters


def numbered(entries: Iterable[Entry], counter: Iterator[int], prefix: str = "") -> tuple[Entry, ...]:
    """Chapters count on through the parts, and their sections count from 1."""
    result = []
    for entry in entries:
        if entry.page:
            number = f"{prefix}{next(counter)}"
            entry = entry._replace(number=number, children=numbered(entry.children, count(1), f"{number}."))
        else:
            entry = entry._replace(children=numbered(entry.children, counter, prefix))
        result.append(entry)
    return tuple(result)


def every_entry(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        yield from every_entry(entry.children)
