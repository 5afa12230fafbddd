"""Resolves each link to a page, a label or a file."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from cutline.article import Article, Link
from cutline.course.finding import Course
from cutline.course.page_files import SUFFIXES, PageFile
from cutline.errors import CutlineError, Fault, Kind, Severity, suggestion
from cutline.execute.inputs import file_digest
from cutline.file_names import SavedNames
from cutline.links import site_links
from cutline.links.labels import Labels
from cutline.links.linked_files import LinkedFiles, broken
from cutline.links.old_addresses import faults_of_old_addresses

_MOST_SUGGESTIONS = 50  # each searches every name in the course
_PICTURE_FORMATS = ("svg", "png", "gif", "jpg", "jpeg", "webp")
_TO_PATHS = ("address", "page", "file")


class Target(NamedTuple):
    path: str  # in the site
    suffix: str = ""  # the query and the anchor, or the whole address of another site's page
    words: str = ""  # for a link that has none of its own

    @property
    def is_broken(self) -> bool:
        return not self.path and not self.suffix

    def from_page(self, page: PageFile) -> str:
        if not self.path or (self.path == page.path and self.suffix):
            return self.suffix
        return quote(posixpath.relpath(f"/{self.path}", f"/{page.folder}")) + self.suffix


class _Typed(NamedTuple):
    """The parts of an address, decoded."""

    path: str
    query: str
    anchor: str

    @property
    def suffix(self) -> str:
        query = f"?{quote(self.query, '=&%+')}" if self.query else ""
        return f"{query}#{quote(self.anchor)}" if self.anchor else query


class Links:
    """`targets` has where each of a page's links leads, and `published` the files that they bring into the site."""

    def __init__(self, course: Course, articles: Mapping[str, Article]) -> None:
        self._course = course
        self._prefix = "" if course.is_book else "content/"
        self._articles = articles  # by the name of each page that could be written
        self._is_whole = len(self._articles) == len(course.pages)  # or else a label may be on a page that failed
        self._by_file = {page.file.removeprefix(self._prefix): page for page in course.pages}
        self._by_name = {page.name: page for page in course.pages}
        self._by_address = {path: page for page in course.pages for path in (page.path, page.folder.rstrip("/") or ".")}
        self._labels = Labels((self._by_name[name], article) for name, article in self._articles.items())
        self._files = LinkedFiles(course, articles)
        self._as_saved = SavedNames(course.content)
        self._loose_ids: dict[str, dict[str, str]] = {}  # each page's anchors, by their letters alone
        self.published, self.held_resources = self._files.published, self._files.held_resources
        self.targets: dict[str, list[Target]] = {}
        self.listed: dict[str, list[str]] = {}  # the paths of the files under each page's `publish`
        self.faults: list[Fault] = []
        for name, article in self._articles.items():
            self.targets[name] = [self._checked(self._by_name[name], article, link) for link in article.links]
            listed = (link._replace(target=quote(link.target)) for link in article.listed)
            self.listed[name] = [self._checked(self._by_name[name], article, link).path for link in listed]
        self.from_settings: dict[str, Target] = {}  # by the address, as it would be typed at the top of the course
        self._in_listings: dict[str, set[str]] = {}  # the paths in the site that each page's listings lead to
        self._on_every_page: set[str] = set()
        self.faults += faults_of_old_addresses(course, articles)
        if course.pages and course.pages[0].name in articles:
            self._resolve_settings()

    def publish_resources(self) -> list[Fault]:
        """Adds to `published` the files that a book's settings name."""
        return self._files.publish_resources()

    def publish_made(self, path: str, file: Path) -> None:
        """Adds to `published` a file that was made from the site itself."""
        if path in self.published:
            raise CutlineError(Fault(f"Cutline writes its own {path} in the site.", "Rename the course's file."))
        self.published[path], self.digests[path] = file, file_digest(file)

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of each published file."""
        return {path: file_digest(file) for path, file in sorted(self.published.items())}

    def findable(self) -> set[str]:
        """The names of the pages that a reader can get to from the menu, by links and listings."""
        names = {page.path: page.name for page in self._course.pages}
        found = {page.name for page in self._course.pages if page.is_in_menu or page.path in self._on_every_page}
        unvisited = list(found) if len(found) < len(names) else []
        while unvisited:
            name = unvisited.pop()
            paths = {target.path for target in self.targets.get(name, ())} | self._in_listings.get(name, set())
            new = {names[path] for path in paths if path in names} - found
            found |= new
            unvisited += new
        return found

    def _resolve_settings(self) -> None:
        self._on_every_page = {self._from_setting(link).path for link in site_links.on_every_page(self._course)}
        for name in sorted(self._course.listings.keys() & self._articles.keys()):
            paths = self._in_listings[name] = set()
            for listing in self._course.listings[name]:
                for item in listing.shown(self._articles):
                    paths |= {self._from_setting(link).path for link in site_links.of_item(listing, item)}
                    self.faults += listing.doubts(item)
                    if item.page:
                        paths.add(self._by_name[item.page].path)

    def _from_setting(self, link: Link) -> Target:
        if link.target not in self.from_settings:
            home, known = self._course.pages[0], len(self.faults)
            self.from_settings[link.target] = self._checked(home, self._articles[home.name], link, is_a_setting=True)
            if len(self.faults) > known and any(
                fault.at == link.at for fault in self._course.faults if fault.kind is Kind.CONTENTS
            ):
                del self.faults[known:]  # it is in the menu too, where it has been warned of
        return self.from_settings[link.target]

    def _checked(self, page: PageFile, article: Article, link: Link, is_a_setting: bool = False) -> Target:
        """A link that leads nowhere gets a fault, and keeps its words."""
        try:
            if is_a_setting and not link.target.startswith("/"):
                raise broken(link, "it is no page, file, mailbox or address on the web.", "Start it with https://.")
            return self._target(page, article, link)
        except ValueError as error:
            [fault] = (error if isinstance(error, CutlineError) else broken(link, f"{error}.")).faults
        if self._is_whole or link.kind in _TO_PATHS:
            severity = Severity.ERROR if article.is_native else Severity.WARNING
            self.faults.append(fault._replace(at=link.at, severity=severity, kind=_kind_of(link)))
        return Target("", words=link.target.removeprefix("term-") if link.needs_words else "")

    def _target(self, page: PageFile, article: Article, link: Link) -> Target:
        site, _, name = link.target.partition(":")
        if link.kind == "page" and site in self._course.other_sites:
            return Target("", f"{self._course.other_sites[site].rstrip('/')}/{quote(name)}.html", name)
        if link.kind in _TO_PATHS:
            return self._to_path(page, article, link)
        if link.kind == "mention" and not self._labels.find(link.target, link.kind):
            return Target("", words=f"@{link.target}")
        return self._to_label(page, article, link, link.target)

    def _to_label(self, page: PageFile, article: Article, link: Link, name: str) -> Target:
        found = self._labels.find(name, link.kind)
        if not found and link.kind == "citation":
            raise CutlineError(Fault(f'The bibliography has no work "{name}".', "Add it, or correct the key."))
        if not found and link.kind == "term":
            remedy = self._suggestion(name, self._labels.names()).replace("term-", "") or "Add it to one."
            raise CutlineError(Fault(f'No glossary has the term "{name.removeprefix("term-")}".', remedy))
        if not found:
            cause = f'No figure, table, equation or section is labelled "{name}".'
            remedy = (
                "Give one this label, or write \\@ for a plain sign." if article.is_native else "Give one this label."
            )
            raise CutlineError(Fault(cause, self._suggestion(name, self._labels.names()) or remedy))
        first = found[0]
        if len(found) > 1:
            cause = f'Both {first.page.file} and {found[1].page.file} have the label "{name}".'
            if article.is_native:
                raise CutlineError(Fault(cause, "Rename one."))
            self.faults.append(
                Fault(cause, "This leads to the first. Rename one.", link.at, Severity.WARNING, Kind.LINK)
            )
        return Target(first.page.path, f"#{quote(first.label.id)}", first.words(link, page, article))

    def _to_path(self, page: PageFile, article: Article, link: Link) -> Target:
        parts = urlsplit(link.target.removeprefix("project:").removeprefix("path:"))
        typed = _Typed(unquote(parts.path), parts.query, unquote(parts.fragment))
        if typed.path in article.file_names:
            return Target(page.folder + typed.path, typed.suffix)
        path = self._source_path(page, article, link, typed.path)
        if path.endswith(".*") and not article.is_native:  # as in Sphinx and MyST, the best format that there is
            path = next(filter(self._files.exists, (path[:-1] + suffix for suffix in _PICTURE_FORMATS)), path)
        if link.kind == "file" and (notebook := self._made_notebook(path)):
            return Target(notebook, words=typed.path if link.needs_words else "")
        if self._means_a_file(path, link):
            return Target(self._files.publish(path, link), typed.suffix, typed.path if link.needs_words else "")
        other = self._page_at(path, page, article, typed.path) if typed.path else page
        # MyST also links to a label as [words](label) or [words](#label).
        name = typed.path or typed.anchor
        finds_nothing = other is None or (not typed.path and typed.anchor not in article.ids)
        if finds_nothing and not article.is_native and self._labels.find(name, link.kind):
            return self._to_label(page, article, link, name)
        if other is None:
            raise self._why_missing(page, path, link)
        target = self._to_page(other, typed, link, is_own=other is page)
        labelled = [found for found in self._labels.find(typed.anchor, link.kind) if found.page is other]
        return (
            target._replace(words=labelled[0].words(link, page, article)) if labelled and link.needs_words else target
        )

    def _source_path(self, page: PageFile, article: Article, link: Link, typed: str) -> str:
        """Where a path leads in the source tree, which is what GitHub and editors follow."""
        path = self._as_saved(_joined(posixpath.dirname(page.name), typed))
        if not typed or self._files.exists(path):
            return path
        if typed.startswith("/"):
            return self._as_saved(self._from_the_repository(path))
        # In an included file, tools differ on which folder a path starts from.
        other_path = self._as_saved(_joined(posixpath.dirname(link.at.file.removeprefix(self._prefix)), typed))
        if not article.is_native and (self._files.exists(other_path) or other_path in self._by_name):
            return path if path in self._by_name else other_path
        return path

    def _made_notebook(self, path: str) -> str:
        """The one to download in place of a page's notebook, where that hides something or is no file."""
        stem, suffix = posixpath.splitext(path)
        article = self._articles.get(stem) if suffix == ".ipynb" else None
        return article.notebook if article and not article.shows_its_file else ""

    def _means_a_file(self, path: str, link: Link) -> bool:
        if link.kind == "page" or not self._files.exists(path):
            return False
        stem, suffix = posixpath.splitext(path)
        is_paired = self._course.is_book and suffix in (".md", ".qmd", ".ipynb") and stem in self._by_name
        return link.kind == "file" or link.target.startswith("path:") or not (path in self._by_file or is_paired)

    def _page_at(self, path: str, page: PageFile, article: Article, typed: str) -> PageFile | None:
        """The page with this file, this address in the built site, or this name."""
        found = (
            self._by_file.get(path)
            or self._by_address.get(path)
            or self._by_address.get(self._as_saved(_joined(page.folder, typed)))
            or self._by_name.get(path)
        )
        stem, suffix = posixpath.splitext(path)
        if found is None and (suffix == ".html" or (suffix in SUFFIXES and not article.is_native)):
            return self._by_name.get(stem)
        return found

    def _to_page(self, page: PageFile, typed: _Typed, link: Link, is_own: bool) -> Target:
        article = self._articles.get(page.name)
        if is_own and not typed.suffix:
            typed = typed._replace(anchor="top")
        if article is None:
            return Target(page.path, typed.suffix)
        words = article.title.text
        if typed.anchor not in ("", "top"):
            typed = typed._replace(anchor=self._anchor(typed.anchor, page, article, link))
            if link.needs_words:
                words = next((heading.text for heading in article.headings if heading.id == typed.anchor), words)
        return Target(page.path, typed.suffix, words if link.needs_words else "")

    def _anchor(self, anchor: str, page: PageFile, article: Article, link: Link) -> str:
        if anchor in article.ids:
            return anchor
        if not article.is_native:  # Jupyter, Sphinx and Pandoc each make a heading's anchor in their own way
            if page.name not in self._loose_ids:
                self._loose_ids[page.name] = {_letters(id_): id_ for id_ in sorted(article.ids, reverse=True)}
            if id_ := self._loose_ids[page.name].get(_letters(anchor)):
                return id_
        remedy = self._suggestion(anchor, article.ids) or "Check the heading, or give it an id with {#name}."
        raise broken(link, f'{page.file} has no anchor "{anchor}".', remedy)

    def _from_the_repository(self, path: str) -> str:
        """On GitHub a path that starts with / starts from the top of the repository."""
        folders = self._course.content.parts
        for start in range(1, len(folders)):
            if path.startswith(prefix := "/".join(folders[start:]) + "/"):
                return path.removeprefix(prefix)
        return path

    def _why_missing(self, page: PageFile, path: str, link: Link) -> CutlineError:
        if path.startswith("..") and self._prefix:
            remedy = "Move the file, or use a full address."
            return broken(link, "it leads out of content/, where published files live.", remedy)
        if "\\" in path:
            return broken(link, "write / between folders, also on Windows.")
        if "/www." in f"/{path}":
            return broken(link, "an address on the web starts with https://.")
        start = f"/{posixpath.dirname(page.name)}"
        remedy = ""
        if len(self.faults) < _MOST_SUGGESTIONS:
            files = (*self._by_file, *self._files.tree.beside(path))
            choices = {posixpath.relpath(f"/{file}", start) for file in files}
            remedy = self._suggestion(posixpath.relpath(f"/{path}", start), choices)
        return broken(link, f"there is no {self._prefix}{path}.", remedy or "Paths start from the page's own folder.")

    def _suggestion(self, wrong: str, choices: Iterable[str]) -> str:
        return suggestion(wrong, choices).strip() if len(self.faults) < _MOST_SUGGESTIONS else ""


def _kind_of(link: Link) -> Kind:
    if link.kind == "citation":
        return Kind.CITATION
    is_picture = posixpath.splitext(link.target)[1][1:].lower() in _PICTURE_FORMATS
    return Kind.MISSING_FILE if link.kind == "file" or is_picture else Kind.LINK


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path).lstrip("/") or ".")


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor.casefold())
