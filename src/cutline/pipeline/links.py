"""Resolves each link to a page, an anchor or a file, and finds the files to publish."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from cutline.errors import CutlineError, Fault, Place, suggestion
from cutline.markup.article import Article
from cutline.outputs import FAILED
from cutline.pipeline.course import Course, Page


class Target(NamedTuple):
    path: str  # in the site
    suffix: str  # the query and the anchor

    def from_page(self, page: Page) -> str:
        if self.path == page.path and self.suffix:
            return self.suffix
        return quote(posixpath.relpath(f"/{self.path}", f"/{page.folder}")) + self.suffix


class Links:
    """A file under content/ is published only when a page links to it or lists it."""

    def __init__(self, course: Course, articles: dict[str, Article]) -> None:
        self._course, self._articles = course, articles
        self._by_file = {f"{page.name}.md": page for page in course.pages}
        self._by_address = {path: page for page in course.pages for path in (page.path, page.folder.rstrip("/") or ".")}
        self._listings: dict[Path, list[str]] = {}
        self.targets: dict[str, list[Target]] = {}
        self.published: dict[str, Path] = {}
        self.faults: list[Fault] = []
        for page in course.pages:
            if article := articles.get(page.name):
                self.targets[page.name] = [self._checked(page, *link) for link in article.links]
                for link in article.listed:
                    self._checked(page, quote(link.target), link.line)

    def _checked(self, page: Page, target: str, line: int) -> Target:
        try:
            return self._resolve(page, target)
        except ValueError as error:
            if FAILED not in target:
                self.faults.append(Fault(f'The link "{target}" is broken: {error}', at=Place(page.file, line)))
            return Target("", "")

    def _resolve(self, page: Page, target: str) -> Target:
        parts = urlsplit(target)
        typed, anchor = unquote(parts.path), unquote(parts.fragment)
        suffix = f"?{quote(parts.query, '=&%+')}" * bool(parts.query) + f"#{quote(anchor)}" * bool(anchor)
        if typed in self._articles[page.name].files:
            return Target(page.folder + typed, suffix)
        # As in the source tree, which is what GitHub and editors follow; or else as in the built site.
        path, address = (
            posixpath.normpath(posixpath.join(base, typed).lstrip("/"))
            for base in (posixpath.dirname(page.name), page.folder)
        )
        other = self._by_file.get(path) if typed else page
        if other is None and self._is_file(path):
            self.published[path] = self._inside_content(path)
            return Target(path, suffix)
        other = (
            other
            or self._by_address.get(path)
            or self._by_address.get(address)
            or self._by_file.get(path.removesuffix(".html") + ".md")
        )
        if other is None:
            raise CutlineError(self._why_missing(page, path))
        article = self._articles.get(other.name)
        if anchor and anchor != "top" and article and anchor not in article.ids:
            hint = suggestion(anchor, article.ids) or " Check the heading, or give it an id with {#name}."
            raise CutlineError(f'{other.file} has no anchor "{anchor}".{hint}')
        return Target(other.path, suffix or "#top" * (other is page))

    def _is_file(self, path: str) -> bool:
        """In this very letter case, as on the server, even where the builder's disk ignores case."""
        folder = self._course.content
        for name in path.split("/"):
            if folder not in self._listings:
                self._listings[folder] = os.listdir(folder) if folder.is_dir() else []
            if name not in self._listings[folder]:
                return False
            folder /= name
        return folder.is_file()

    def _inside_content(self, path: str) -> Path:
        file = (self._course.content / path).resolve()
        if not (file.is_relative_to(self._course.root) or file.is_relative_to(self._course.content.resolve())):
            raise CutlineError("it leads out of the course through a symbolic link. Copy the file into content/.")
        return file

    def _why_missing(self, page: Page, path: str) -> str:
        if path.startswith(".."):
            return "it leads out of content/, where published files live. Move the file, or use a full address."
        if "\\" in path:
            return "write / between folders, also on Windows."
        if "/www." in f"/{path}":
            return "an address on the web starts with https://."
        folder = posixpath.dirname(path)
        nearby = [posixpath.join(folder, name) for name in self._listings.get(self._course.content / folder, [])]
        start = f"/{posixpath.dirname(page.name)}"
        choices = {posixpath.relpath(f"/{choice}", start) for choice in (*self._by_file, *nearby)}
        hint = suggestion(posixpath.relpath(f"/{path}", start), choices) or " Paths start from the page's own folder."
        return f"there is no content/{path}.{hint}"
