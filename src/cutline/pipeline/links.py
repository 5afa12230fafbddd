"""Resolves each link to a page, a label or a file, and finds the files to publish."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from cutline.article import Article, Label, Link, formatted, keys_to_try
from cutline.errors import CutlineError, Fault, Severity, suggestion
from cutline.execute.inputs import digest
from cutline.pipeline.course import Course
from cutline.pipeline.page_files import SUFFIXES, PageFile
from cutline.pipeline.records import PageState

_MOST_SUGGESTIONS = 50  # each searches every name in the course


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


class Links:
    """A file of the course is published only when a page links to it or lists it."""

    def __init__(self, course: Course, states: list[PageState]) -> None:
        self._course = course
        self._prefix = "" if course.is_book else "content/"
        self._articles = {state.file.name: state.written.article for state in states if state.written}
        self._is_whole = len(self._articles) == len(states)  # or else a label may be on a page that failed
        self._by_file = {page.file.removeprefix(self._prefix): page for page in course.pages}
        self._by_name = {page.name: page for page in course.pages}
        self._by_address = {path: page for page in course.pages for path in (page.path, page.folder.rstrip("/") or ".")}
        self._labels: dict[str, list[tuple[PageFile, Label]]] = {}
        self._glued: dict[str, str] = {}
        for name, article in self._articles.items():
            self._glued |= article.glued
            for key, label in article.labels.items():
                self._labels.setdefault(key, []).append((self._by_name[name], label))
        self._listings: dict[Path, set[str]] = {}
        self.targets: dict[str, list[Target]] = {}
        self.published: dict[str, Path] = dict(course.branding)
        self.faults: list[Fault] = []
        for name, article in self._articles.items():
            self.targets[name] = [self._checked(self._by_name[name], article, link) for link in article.links]
            for link in article.listed:
                self._checked(self._by_name[name], article, link._replace(target=quote(link.target)))

    def _checked(self, page: PageFile, article: Article, link: Link) -> Target:
        site, _, name = link.target.partition(":")
        if link.kind == "page" and site in self._course.other_sites:
            return Target("", f"{self._course.other_sites[site].rstrip('/')}/{quote(name)}.html", name)
        try:
            if link.kind == "mention" and not self._labelled(link.target, link.kind):
                return Target("", words=f"@{link.target}")
            if link.kind == "glued":
                return self._glued_value(link)
            if link.kind in ("address", "page", "file"):
                return self._to_path(page, article, link)
            return self._to_label(page, article, link, link.target)
        except ValueError as error:
            fault = error.faults[0] if isinstance(error, CutlineError) else _broken(link, f"{error}.").faults[0]
            severity = Severity.ERROR if article.is_native else Severity.WARNING
            if self._is_whole or link.kind in ("address", "page", "file"):
                self.faults.append(fault._replace(at=link.at, severity=severity))
            return Target("", words=link.target.removeprefix("term-") if link.needs_words else "")

    def _glued_value(self, link: Link) -> Target:
        if link.target not in self._glued:
            cause = f'No cell glues a value named "{link.target}", and a figure can be pasted only on its own page.'
            raise CutlineError(Fault(cause, self._suggestion(link.target, self._glued)))
        return Target("", words=formatted(self._glued[link.target], link.wording))

    def _labelled(self, name: str, link_kind: str) -> list[tuple[PageFile, Label]]:
        return next((self._labels[key] for key in keys_to_try(name, link_kind) if key in self._labels), [])

    def _to_label(self, page: PageFile, article: Article, link: Link, name: str) -> Target:
        found = self._labelled(name, link.kind)
        if not found:
            cause = f'No figure, table, equation or section is labelled "{name}".'
            plain = ", or write \\@ for a plain sign" if article.is_native else ""
            raise CutlineError(
                Fault(
                    cause,
                    self._suggestion(name, (key.rpartition("\n")[2] for key in self._labels))
                    or f"Give one this label{plain}.",
                )
            )
        if len(found) > 1 and article.is_native:
            cause = f'Both {found[0][0].file} and {found[1][0].file} have the label "{name}".'
            raise CutlineError(Fault(cause, "Rename one."))
        other, label = found[0]
        title = self._articles[other.name].title
        words = label.words(link.kind, link.wording)
        if label.number and not link.wording and words != label.title and other is not page:
            words += f" ({title.text})" if label.kind != "equation" else f", “{title.text}”"  # each page counts from 1
        return Target(other.path, f"#{quote(label.id)}", words)

    def _to_path(self, page: PageFile, article: Article, link: Link) -> Target:
        target = link.target.removeprefix("project:").removeprefix("path:")
        parts = urlsplit(target)
        typed, anchor = unquote(parts.path), unquote(parts.fragment)
        query = f"?{quote(parts.query, '=&%+')}" if parts.query else ""
        if typed in article.file_names:
            return Target(page.folder + typed, query + (f"#{quote(anchor)}" if anchor else ""))
        # As in the source tree, which is what GitHub and editors follow; or else as in the built site.
        path, address = (
            posixpath.normpath(posixpath.join(base, typed).lstrip("/") or ".")
            for base in (posixpath.dirname(page.name), page.folder)
        )
        if typed.startswith("/") and not self._is_file(path):
            path = self._from_the_repository(path)
        other = self._by_file.get(path) if typed else page
        wants_file = link.kind == "file" or link.target.startswith("path:")
        if (other is None or wants_file) and link.kind != "page" and self._is_file(path):
            return Target(
                self._publish(path, link),
                query + (f"#{quote(anchor)}" if anchor else ""),
                typed if link.needs_words else "",
            )
        stem, suffix = posixpath.splitext(path)
        other = other or self._by_address.get(path) or self._by_address.get(address) or self._by_name.get(path)
        if other is None and (suffix == ".html" or (suffix in SUFFIXES and not article.is_native)):
            other = self._by_name.get(stem)
        is_label = not article.is_native and self._labelled(typed or anchor, link.kind)
        if is_label and (other is None or (not typed and anchor not in article.ids)):
            return self._to_label(page, article, link, typed or anchor)
        if other is None:
            raise self._why_missing(page, path, link)
        other_article = self._articles.get(other.name)
        words = other_article.title.text if other_article and link.needs_words else ""
        if anchor and anchor != "top" and other_article:
            anchor = self._anchor(anchor, other, other_article, link)
        return Target(other.path, query + (f"#{quote(anchor)}" if anchor else "#top" if other is page else ""), words)

    def _anchor(self, anchor: str, page: PageFile, article: Article, link: Link) -> str:
        if anchor in article.ids:
            return anchor
        if not article.is_native:  # Jupyter, Sphinx and Pandoc each make a heading's anchor in their own way
            for id_ in sorted(article.ids):
                if _letters(id_) == _letters(anchor):
                    return id_
        remedy = self._suggestion(anchor, article.ids) or "Check the heading, or give it an id with {#name}."
        raise _broken(link, f'{page.file} has no anchor "{anchor}".', remedy)

    def _from_the_repository(self, path: str) -> str:
        """On GitHub a path that starts with / starts from the top of the repository."""
        folders = self._course.content.parts
        for start in range(1, len(folders)):
            if path.startswith(prefix := "/".join(folders[start:]) + "/"):
                return path.removeprefix(prefix)
        return path

    def _is_file(self, path: str) -> bool:
        """In this very letter case, as on the server, even where the builder's disk ignores case."""
        folder = self._course.content
        for name in path.split("/"):
            if folder not in self._listings:
                self._listings[folder] = set(os.listdir(folder)) if folder.is_dir() else set()
            if name not in self._listings[folder] and not (name == ".." and self._course.is_book):
                return False
            folder /= name
        return folder.is_file()

    def _publish(self, path: str, link: Link) -> str:
        course = self._course
        file = (course.content / path).resolve()
        if not (file.is_relative_to(course.boundary) or file.is_relative_to(course.content.resolve())):
            how = "" if path.startswith("../") else " through a symbolic link"
            raise _broken(
                link, f"it leads out of the course{how}.", f"Copy the file into {self._prefix or 'the course'}."
            )
        if path.startswith("../"):
            path = f"files/{digest(path)[:10]}/{file.name}"
        elif path in self._by_file:
            raise _broken(
                link, "a page's own file is not published, as it holds what the page leaves out.", "Link to a copy."
            )
        self.published[path] = file
        return path

    def _why_missing(self, page: PageFile, path: str, link: Link) -> CutlineError:
        if path.startswith("..") and self._prefix:
            remedy = "Move the file, or use a full address."
            return _broken(link, "it leads out of content/, where published files live.", remedy)
        if "\\" in path:
            return _broken(link, "write / between folders, also on Windows.")
        if "/www." in f"/{path}":
            return _broken(link, "an address on the web starts with https://.")
        folder, start = posixpath.dirname(path), f"/{posixpath.dirname(page.name)}"
        remedy = ""
        if len(self.faults) < _MOST_SUGGESTIONS:
            nearby = [posixpath.join(folder, name) for name in self._listings.get(self._course.content / folder, ())]
            choices = {posixpath.relpath(f"/{choice}", start) for choice in (*self._by_file, *nearby)}
            remedy = self._suggestion(posixpath.relpath(f"/{path}", start), choices)
        return _broken(link, f"there is no {self._prefix}{path}.", remedy or "Paths start from the page's own folder.")

    def _suggestion(self, wrong: str, choices: Iterable[str]) -> str:
        return suggestion(wrong, choices).strip() if len(self.faults) < _MOST_SUGGESTIONS else ""


def _broken(link: Link, why: str, remedy: str = "") -> CutlineError:
    return CutlineError(Fault(f'The link "{link.target}" is broken: {why}', remedy))


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor.casefold())
