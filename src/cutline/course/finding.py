"""Finds a course's settings and pages."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cutline.article import Link
from cutline.course.branding import find_branding
from cutline.course.contents import Entry, every_entry, with_the_rest, without_pages
from cutline.course.launching import course_offer, missing_pyodide
from cutline.course.listings import Listing
from cutline.course.page_files import PageFile, PageFinder, read_start
from cutline.course.settings import Settings, is_for_cutline, read_settings, repository, site_url, with_edit_links
from cutline.course.source_folders import git_root
from cutline.errors import CutlineError, Fault, Kind, Place, warning
from cutline.file_names import SavedNames
from cutline.read.reading import Defaults
from cutline.term import ALWAYS, doubts_of_solutions

SOURCE_FOLDERS = ("content", "figures", "templates")
PDF_IN_SITE = "course.pdf"
BOOK_FILES = tuple(stem + suffix for stem in ("_toc", "myst", "_quarto") for suffix in (".yml", ".yaml"))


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
    drafts: frozenset[str] = frozenset()  # the files of the pages that are not published yet
    excluded: frozenset[str] = frozenset()  # the files that would be pages, but for the book's settings or Git's
    listings: Mapping[str, tuple[Listing, ...]] = {}  # by the name of the page that shows them
    resources: Mapping[str, tuple[Link, ...]] = {}  # by the name of the page that asks for them, or '' for the site
    redirects: Mapping[str, str] = {}  # the name of a page, by a name that it used to have
    now: datetime = ALWAYS  # one moment for the whole build
    for_teacher: bool = False  # so what is held back is shown, and marked
    offers_pdf: bool = False  # so the header links to it
    held_sources: frozenset[str] = frozenset()  # the files of the pages that hold anything back
    unreleased: frozenset[str] = frozenset()  # the files of those that wait whole for their day
    held_files: frozenset[Path] = frozenset()  # all that links will publish once nothing is held back

    @property
    def holds_anything(self) -> bool:
        return bool(self.held_sources or self.drafts)

    @property
    def is_book(self) -> bool:
        """Whether it is laid out for another tool, rather than with a content/ folder."""
        return self.content == self.root

    @property
    def templates(self) -> Path:
        """A book's own templates/ folder is for something else, unless the book has settings for Cutline."""
        is_a_theme = not self.is_book or is_for_cutline(self.root)
        return self.root / "templates" if is_a_theme else self.root / ".cutline/no-templates"


def find_course(
    root: Path, base_url: str = "", timeout: float | None = None, execute: bool = True, for_teacher: bool = False
) -> Course:
    root = root.resolve()
    course = _book(root) if _is_book(root) else _own_course(root)
    settings = course.settings._replace(
        bibliography=tuple(map(SavedNames(root), course.settings.bibliography)),
        url=site_url(base_url or course.settings.url),
        repo=course.settings.repo or repository(os.environ.get("GITHUB_REPOSITORY", "")),
        timeout=timeout or course.settings.timeout,
    )
    branding, faults = find_branding(settings, root, course.boundary)
    offer = course_offer(course.defaults.offer, settings, root if course.is_book else None)
    return course._replace(
        settings=with_edit_links(settings, root),
        defaults=course.defaults._replace(may_execute=execute, offer=offer, language=settings.language),
        branding=branding,
        now=datetime.now(UTC),
        for_teacher=for_teacher,
        faults=[*course.faults, *faults, *missing_pyodide(settings, course.templates)],
    )


def _is_book(root: Path) -> bool:
    """A content/ folder makes a course Cutline's own, unless another tool's contents lead into it."""
    if not (root / "content").is_dir():
        return True
    if not any((root / name).is_file() for name in BOOK_FILES) or is_for_cutline(root):
        return False
    from cutline.course.books import read_book

    finder = PageFinder(root, root)
    finder.resolve(read_book(finder).settings.pages)
    return bool(finder.found)


def _book(root: Path) -> Course:
    from cutline.course.books import read_book
    from cutline.course.books.choosing import choose_pages

    if not any((root / name).is_file() for name in BOOK_FILES) and not _has_notebooks(root):
        cause = f"{root} has no content/ folder, no _toc.yml, myst.yml or _quarto.yml, and no notebooks."
        raise CutlineError(Fault(cause, "Name a course's folder, or start one with: cutline new DIR"))
    finder = PageFinder(root, root)
    book = read_book(finder)
    settings = read_settings(root, book.settings)
    if settings.pages != book.settings.pages:  # those that cutline.toml names are pages, whatever the tool would do
        book = book._replace(exclusions=book.exclusions._replace(overrule_contents=False))
    chosen = choose_pages(book._replace(settings=settings), finder)
    missing = [
        warning("This bibliography is missing.", "Correct its path in the settings.", Place(file), kind=Kind.CITATION)
        for file in settings.bibliography
        if not (root / finder.as_saved(file)).is_file()
    ]
    faults, doubts = doubts_of_solutions([*book.faults, *finder.faults, *missing])
    return Course(
        root=root,
        content=root,
        boundary=git_root(root) or root.parent,  # books keep pictures and scripts beside their folder
        settings=settings,
        defaults=book.defaults._replace(doubts=doubts),
        pages=chosen.pages,
        contents=chosen.contents,
        faults=faults,
        other_sites=book.other_sites,
        drafts=chosen.drafts,
        excluded=chosen.excluded,
        listings=chosen.tops.listings,
        resources={"": book.resources, **chosen.tops.resources},
        redirects=book.redirects,
    )


def _has_notebooks(root: Path) -> bool:
    paths = PageFinder(root, root).unlisted()
    return any(not path.endswith(".md") or "{code-cell}" in read_start(root / path) for path in paths)


def _own_course(root: Path) -> Course:
    settings = read_settings(root, Settings())
    finder = PageFinder(root, root / "content")
    listed = finder.resolve(settings.pages)
    contents = with_the_rest(listed, finder.take_the_rest())
    if not finder.found and not finder.faults:
        raise CutlineError(f"{root / 'content'} has no pages. Write one, such as content/index.md.")
    contents = without_pages(contents, {"index"})
    pages = finder.read(["index", *(entry.page for entry in every_entry(contents) if entry.page)])
    return Course(root, root / "content", root, settings, Defaults(), pages, contents, finder.faults)
