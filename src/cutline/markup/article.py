"""A rendered page, before its links are resolved and a layout is put around it."""

from typing import Any, NamedTuple


class Link(NamedTuple):
    target: str
    line: int


class Heading(NamedTuple):
    level: int
    id: str
    text: str


class Section(NamedTuple):
    """The prose under one heading, for search."""

    id: str
    heading: str
    text: str


class Article(NamedTuple):
    title: str
    meta: dict[str, Any]
    html: str  # holds a stand-in for each of `links`
    links: list[Link]
    listed: list[Link]  # the files that the front matter publishes
    ids: frozenset[str]
    headings: list[Heading]
    sections: list[Section]
    files: dict[str, bytes]  # published beside the page
    notebooks: dict[str, str]  # JSON with stand-ins for links, by path in the site
    minutes: int
