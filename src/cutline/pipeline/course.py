"""Finds a course's settings and pages."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from cutline.errors import CutlineError, Fault, Place, warning
from cutline.page import Dialect
from cutline.pipeline.branding import find_branding
from cutline.pipeline.contents import Entry, every_entry
from cutline.pipeline.page_files import PageFile, PageFinder, read_start
from cutline.pipeline.settings import SETTINGS_FILE, Settings, read_settings, repository, site_url
from cutline.read.reading import Defaults

SOURCE_FOLDERS = ("content", "figures", "templates")
BOOK_FILES = tuple(stem + suffix for stem in ("_toc", "myst", "_quarto") for suffix in (".yml", ".yaml"))
_ABOUT_THE_REPOSITORY = re.compile(
    r"readme|licen[cs]e.*|contributing|code.of.conduct|changelog|security|citation", re.I
)
_DRAFT = re.compile(rb"\A\W*---\s*\n(?:(?!---).*\n)*?draft *: *true\b")


class Course(NamedTuple):
    root: Path
    content: Path  # the folder whose files have the same paths in the site
    boundary: Path  # no file outside this folder is included or published
    settings: Settings
    defaults: Defaults
    pages: list[PageFile]  # in reading order, from the home page
    contents: tuple[Entry, ...]  # without the home page
    faults: list[Fault]
    other_sites: Mapping[str, str] = {}  # addresses by the names that a book's references use
    branding: Mapping[str, Path] = {}  # the logo and icon, by their paths in the site

    @property
    def is_book(self) -> bool:
        """Whether it is laid out for another tool, rather than with a content/ folder."""
        return self.content == self.root

    @property
    def templates(self) -> Path:
        """A book's own templates/ folder is for something else, unless the book has settings for Cutline."""
        is_for_cutline = not self.is_book or (self.root / SETTINGS_FILE).exists()
        return self.root / "templates" if is_for_cutline else self.root / ".cutline/no-templates"


def find_course(root: Path, base_url: str = "", timeout: float | None = None, execute: bool = True) -> Course:
    root = root.resolve()
    course = _book(root) if _is_book(root) else _own_course(root)
    settings = course.settings._replace(
        url=site_url(base_url or course.settings.url),
        repo=course.settings.repo or repository(os.environ.get("GITHUB_REPOSITORY", "")),
        timeout=timeout or course.settings.timeout,
    )
    branding, faults = find_branding(settings, root, course.boundary)
    return course._replace(
        settings=settings,
        defaults=course.defaults._replace(may_execute=execute),
        branding=branding,
        faults=[*course.faults, *faults],
    )


def _is_book(root: Path) -> bool:
    """A content/ folder makes a course Cutline's own, unless another tool's contents lead into it."""
    if not (root / "content").is_dir():
        return True
    if (root / SETTINGS_FILE).exists() or not any((root / name).is_file() for name in BOOK_FILES):
        return False
    from cutline.pipeline.books import read_book

    finder = PageFinder(root, root)
    finder.resolve(read_book(root).settings.pages)
    return bool(finder.found)


def _book(root: Path) -> Course:
    from cutline.pipeline.books import read_book

    book = read_book(root) if root.is_dir() else None
    finder = PageFinder(root, root)
    has_settings = any((root / name).is_file() for name in BOOK_FILES)
    if book is None or not (
        has_settings or any(not path.endswith(".md") or _has_cells(root / path) for path in finder.unlisted())
    ):
        cause = f"{root} has no content/ folder, no _toc.yml, myst.yml or _quarto.yml, and no notebooks."
        raise CutlineError(Fault(cause, "Name a course's folder, or start one with: cutline new DIR"))
    settings = read_settings(root, book.settings)
    contents = finder.resolve(settings.pages)
    rest = [path for path in finder.unlisted() if not _matches(path, book.excluded)]
    added = [path for path in rest if _matches(path, book.unlisted) and not _is_about_the_repository(path)]
    if not finder.found:  # without contents, an index or the README is the first page
        homes = [path for stem in ("index", "readme") for path in rest if posixpath.splitext(path)[0].lower() == stem]
        added = list(dict.fromkeys([*homes[:1], *added]))
    has_home = bool(finder.found) or bool(added and homes)
    contents += tuple(Entry(name) for name in finder.take_the_rest(added))
    for path in (*rest, *finder.in_other_formats()):
        name = posixpath.splitext(path)[0]
        if name not in finder.found and not _is_about_the_repository(path) and not _matches(path, book.excluded):
            cause = "This file is not in the contents, so it is not published."
            if path not in rest:
                cause = "Cutline can't read this format, so the file is not published."
            finder.faults.append(
                warning(cause, "List it as a page, exclude it, or start its name with _.", Place(path, 1))
            )
    if book.defaults.dialect is Dialect.QUARTO:
        for name, path in list(finder.found.items()):
            if _DRAFT.match(read_start(root / path)):
                contents = without_page(contents, name)
    names = [entry.page for entry in every_entry(contents) if entry.page]
    if not names:
        raise CutlineError(*finder.faults, Fault(f"{root} has no pages.", "Check the paths in its contents."))
    if not has_home:
        names.insert(0, "index")
        settings = settings._replace(title=settings.title or root.name)
    for file in settings.bibliography:
        if not (root / file).is_file():
            finder.faults.append(
                warning("This bibliography is missing.", "Correct its path in the settings.", Place(file))
            )
    pages = finder.read(names, home_title=settings.title)
    contents = without_page(contents, names[0])
    return Course(
        root, root, _project_of(root), settings, book.defaults, pages, contents, finder.faults, book.other_sites
    )


def _has_cells(path: Path) -> bool:
    return b"{code-cell}" in read_start(path)


def _project_of(book: Path) -> Path:
    """Books keep pictures and scripts beside their folder, anywhere in their repository."""
    return next((folder for folder in (book, *book.parents) if (folder / ".git").exists()), book.parent)


def _matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern names the file or a folder that it is in."""
    patterns = [pattern.removeprefix("./").strip("/") for pattern in patterns if pattern]
    return any(
        fnmatch(path, each) or fnmatch(path, f"{each}/*") for p in patterns for each in (p, p.replace("**/", ""))
    )


def _is_about_the_repository(path: str) -> bool:
    return bool(_ABOUT_THE_REPOSITORY.fullmatch(posixpath.splitext(posixpath.basename(path))[0]))


def _own_course(root: Path) -> Course:
    settings = read_settings(root, Settings())
    finder = PageFinder(root, root / "content")
    listed = finder.resolve(settings.pages)
    contents = (*listed, *(Entry(name) for name in finder.take_the_rest()))
    if not finder.found and not finder.faults:
        raise CutlineError(f"{root / 'content'} has no pages. Write one, such as content/index.md.")
    contents = without_page(contents, "index")
    pages = finder.read(["index", *(entry.page for entry in every_entry(contents) if entry.page)])
    return Course(root, root / "content", root, settings, Defaults(), pages, contents, finder.faults)


def without_page(entries: tuple[Entry, ...], name: str) -> tuple[Entry, ...]:
    kept: list[Entry] = []
    for entry in entries:
        children = without_page(entry.children, name)
        kept += children if entry.page == name else [entry._replace(children=children)]
    return tuple(kept)
