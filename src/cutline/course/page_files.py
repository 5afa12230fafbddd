"""Tells which files are pages, and gives each its address."""

import json
import os
import posixpath
import re
from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from cutline.course.contents import Entry, hidden
from cutline.course.source_folders import MARKS
from cutline.decoding import skimmed
from cutline.errors import CutlineError, Fault, Kind, Place, Severity, suggestion, warning
from cutline.file_names import FolderTree, SavedNames
from cutline.page import Chapter
from cutline.read.reading import read_limited

SUFFIXES = (".md", ".qmd", ".ipynb", ".py")  # of two files with one name, the first here is the page
_OTHER_FORMATS = (".rst", ".rmd")
_MOST_SUGGESTIONS = 10
_PERCENT_SCRIPT = re.compile(r"^# ?%%.*\[(markdown|md)\]|^# +jupytext:", re.M)


class PageFile(NamedTuple):
    name: str  # its path in the content folder, without the suffix
    file: str  # its path in the course
    content: bytes
    folder: str  # in the site: '' for the home page, or else like 'intro/'
    chapter: Chapter = Chapter()
    is_stand_in: bool = False  # a home page that nobody wrote
    is_in_menu: bool = True
    is_draft: bool = False  # by its book's settings, whatever it says itself

    @property
    def path(self) -> str:
        return f"{self.folder}index.html"

    @property
    def to_root(self) -> str:
        return "../" * self.folder.count("/")


class Exclusions(NamedTuple):
    """The files of which a tool's rules make no page."""

    has: Callable[[str], bool] = lambda _: False
    overrule_contents: bool = False  # such a file is no page even where the contents name it
    are_forgotten: bool = False  # no link publishes one, and the pages under one are in no menu


NO_EXCLUSIONS = Exclusions()


class PageFinder:
    """`found` maps the name of each page to its path in the content folder."""

    def __init__(self, root: Path, content: Path) -> None:
        self.root, self._content = root, content
        self._prefix = "" if content == root else "content/"
        self.as_saved = SavedNames(content)
        self.has_file = FolderTree(content).has_file
        self.found: dict[str, str] = {}
        self.faults: list[Fault] = []

    def resolve(self, entries: tuple[Entry, ...], exclusions: Exclusions = NO_EXCLUSIONS) -> tuple[Entry, ...]:
        """The contents with each page's name in place of what was typed, and without those missing or excluded."""
        resolved: list[Entry] = []
        for entry in entries:
            if file := self._other_file(entry):
                link = entry._replace(
                    page="", url=quote(file), title=entry.title or posixpath.basename(file), children=()
                )
                resolved += [link, *self.resolve(entry.children, exclusions)]
                continue
            path = self._path_of(entry, exclusions.has) if entry.page else ""
            name = posixpath.splitext(path)[0]
            if not entry.page:
                resolved.append(entry._replace(children=self.resolve(entry.children, exclusions)))
            elif path and exclusions.has(path):
                cause = f"The contents name {path}, but the book's settings leave it out, so it is not published."
                remedy = "Remove it from the contents, or from what the settings exclude."
                self.faults.append(warning(cause, remedy, entry.at, kind=Kind.CONTENTS))
                below = self.resolve(entry.children, exclusions)
                resolved += hidden(below) if exclusions.are_forgotten else below
            elif path and name not in self.found:
                self.found[name] = path
                resolved.append(entry._replace(page=name, children=self.resolve(entry.children, exclusions)))
            else:
                resolved += self.resolve(entry.children, exclusions)
        return tuple(resolved)

    def take_the_rest(self, paths: list[str] | None = None) -> list[str]:
        """Makes pages of the files that the contents leave out, and gives their names in order."""
        names = []
        for path in self.unlisted() if paths is None else paths:
            name = posixpath.splitext(path)[0]
            if name in self.found:
                cause = f"This file is not a page, as {self._prefix}{self.found[name]} has its name."
                remedy = "Rename it to publish both, or start its name with _ to leave it out."
                self.faults.append(warning(cause, remedy, Place(self._prefix + path, 1), kind=Kind.UNPUBLISHED))
            else:
                self.found[name] = path
                names.append(name)
        return names

    def unlisted(self) -> list[str]:
        """The files that look like pages and are not yet found, in the order of their names."""
        found = set(self.found.values())
        return [path for path in self._candidates if path not in found]

    def files_for_patterns(self, suffixes: tuple[str, ...]) -> list[str]:
        """A pattern may also name the notes in a folder of data."""
        return [path for path in self._candidates_with_data if path.lower().endswith(suffixes)]

    def in_other_formats(self) -> list[str]:
        return sorted(path for path in self._files if path.lower().endswith(_OTHER_FORMATS))

    def read(self, names: list[str], home_title: str = "") -> list[PageFile]:
        """The first is the home page, which has only `home_title` if it has no file."""
        pages: dict[str, PageFile] = {}
        for position, name in enumerate(names):
            file = self._prefix + self.found.get(name, "index.md")
            folder = re.sub(r"(^|(?<=/))index/$", "", f"{name}/") if position else ""
            if position and not self._prefix and folder.casefold() in pages:
                folder = f"{name}/"  # a book may have both a.md and a/index.md
            if other := pages.get(folder.casefold()):
                self.faults.append(
                    Fault(f"This page and {other.file} have the same address.", "Rename one.", Place(file, 1))
                )
                continue
            content = self.title_page(name, home_title).content
            try:
                content = read_limited(self.root / file, file) if name in self.found else content
            except CutlineError as error:
                self.faults += error.faults
                content = b'{"cells": []}' if file.lower().endswith(".ipynb") else b""
            pages[folder.casefold()] = PageFile(name, file, content, folder, is_stand_in=name not in self.found)
        return list(pages.values())

    def title_page(self, name: str, title: str) -> PageFile:
        """A home page for a course that has none. It is no draft, whatever its folder's settings say."""
        content = f"---\ntitle: {json.dumps(title)}\ndraft: false\n---\n".encode() if title else b""
        return PageFile(name, f"{self._prefix}{name}.md", content, "", is_stand_in=True)

    def _other_file(self, entry: Entry) -> str:
        """The path of what an entry names, if that is a file to offer as it is, such as a PDF."""
        path = self.as_saved(_as_path(entry.page))
        stem, suffix = posixpath.splitext(path)
        if suffix.lower() in ("", ".tex", *SUFFIXES, *_OTHER_FORMATS) or not self.has_file(path):
            return ""
        pages = (f"{stem if suffix == '.html' else path}{each}" for each in SUFFIXES)
        return "" if any(map(self.has_file, pages)) else path

    def _path_of(self, entry: Entry, is_excluded: Callable[[str], bool]) -> str:
        """Of the files that it may mean, one that is excluded comes last."""
        typed = self.as_saved(_as_path(entry.page))
        has_suffix = posixpath.splitext(typed)[1].lower() in SUFFIXES
        paths = [typed] if has_suffix else [typed + s for suffix in SUFFIXES for s in (suffix, suffix.upper())]
        if not has_suffix and not self._prefix:  # Quarto's menus may also name a page by its address
            stem = typed.removesuffix(".html")
            paths += [posixpath.normpath(name + suffix) for name in (stem, f"{stem}/index") for suffix in SUFFIXES]
        existing = filter(self.has_file, paths)
        if typed.startswith("../"):
            cause, remedy = f"{typed} is outside the course, so it can't be a page.", "Move it, or link to its folder."
        elif first := next(existing, ""):
            return next(filterfalse(is_excluded, existing), first) if is_excluded(first) else first
        elif not self._prefix and self.has_file(typed):
            cause, remedy = (
                f"{typed} is not a page that Cutline can read, so it is in no menu.",
                "Link to it from a page.",
            )
        elif typed in ("index", "index.md") and self._prefix:
            return ""
        else:
            cause = f"There is no page {self._prefix}{typed if has_suffix or not self._prefix else paths[0]}."
            remedy = self._suggestion(typed) or "Remove it from the list, or write the page."
        severity = Severity.ERROR if self._prefix else Severity.WARNING
        self.faults.append(Fault(cause, remedy, entry.at, severity, Kind.CONTENTS))
        return ""

    def _suggestion(self, typed: str) -> str:
        """Each one searches the whole course, so only the first few faults get one."""
        if len(self.faults) >= _MOST_SUGGESTIONS:
            return ""
        return suggestion(typed, map(without_suffix, self._candidates)).strip()

    @cached_property
    def _candidates(self) -> list[str]:
        return self._like_pages(self._files)

    @cached_property
    def _candidates_with_data(self) -> list[str]:
        return self._like_pages(self.every_file)

    @cached_property
    def every_file(self) -> list[str]:
        """Apart from hidden ones, and those of built sites and environments."""
        return sorted(self._walk(enters_data=True))

    @cached_property
    def _files(self) -> list[str]:
        return self._walk(enters_data=False)

    def _like_pages(self, paths: list[str]) -> list[str]:
        def order(path: str) -> tuple[object, int]:
            name, suffix = posixpath.splitext(path)
            return natural_order(name), SUFFIXES.index(suffix.lower())

        def is_module(path: str) -> bool:
            """One that pages import is not a page, even if an editor's `# %%` lines divide it."""
            return path.lower().endswith(".py") and not _PERCENT_SCRIPT.search(read_start(self._content / path))

        return sorted((path for path in paths if path.lower().endswith(SUFFIXES) and not is_module(path)), key=order)

    def _walk(self, enters_data: bool) -> list[str]:
        """The files in the folders where a page may be."""
        paths = []
        for folder, folders, files in os.walk(self._content):
            start = folder.removeprefix(str(self._content)).replace(os.sep, "/").lstrip("/") or "."
            if start != "." and not set(MARKS).isdisjoint(files + folders):
                folders.clear()
                continue
            # A folder of data may be huge, and a note beside data is no page.
            if posixpath.basename(start).lower() == "data" and not enters_data:
                folders.clear()
                files = [] if self._prefix else [file for file in files if file.endswith((".ipynb", ".qmd"))]
            folders[:] = [name for name in folders if not name.startswith((".", "_")) and name != "node_modules"]
            paths += [file if start == "." else f"{start}/{file}" for file in files if not file.startswith((".", "_"))]
        return paths


def _as_path(typed: str) -> str:
    return posixpath.normpath(typed.strip().replace("\\", "/").lstrip("/"))


def with_folders(path: str) -> list[str]:
    """a, a/b and a/b/c.md, for a/b/c.md."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names) + 1)]


def may_be_a_page(file: Path) -> bool:
    """Whether it is in a page's format, for Cutline or for another tool."""
    if file.suffix.lower() == ".py":
        return bool(_PERCENT_SCRIPT.search(read_start(file)))
    return file.suffix.lower() in (*SUFFIXES, *_OTHER_FORMATS)


def without_suffix(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return stem if suffix.lower() in (*SUFFIXES, *_OTHER_FORMATS) else path


def read_start(path: Path) -> str:
    with path.open("rb") as file:
        return skimmed(file.read(100_000))


def natural_order(name: str) -> list[tuple[int, str]]:
    """'lesson-2' before 'lesson-10'."""
    return [(int(digits or 0), letters) for digits, letters in re.findall(r"(\d*)(\D*)", name.casefold())]
