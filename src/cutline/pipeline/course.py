"""Finds a course's settings and pages."""

import os
from pathlib import Path
from typing import NamedTuple

from cutline.errors import CutlineError, Fault
from cutline.pipeline.contents import Entry, every_entry
from cutline.pipeline.page_files import PageFile, PageFinder
from cutline.pipeline.settings import Settings, read_settings, repository, site_url
from cutline.read.reading import Defaults

SOURCE_FOLDERS = ("content", "figures", "templates")


class Course(NamedTuple):
    root: Path
    content: Path  # the folder whose files have the same paths in the site
    boundary: Path  # no file outside this folder is included or published
    settings: Settings
    defaults: Defaults
    pages: list[PageFile]  # in reading order, from the home page
    contents: tuple[Entry, ...]  # without the home page
    faults: list[Fault]

    @property
    def is_book(self) -> bool:
        """Whether it is laid out for another tool, rather than with a content/ folder."""
        return self.content == self.root


def find_course(root: Path, base_url: str = "", timeout: float | None = None, execute: bool = True) -> Course:
    root = root.resolve()
    course = _own_course(root)
    settings = course.settings._replace(
        url=site_url(base_url or course.settings.url),
        repo=course.settings.repo or repository(os.environ.get("GITHUB_REPOSITORY", "")),
        timeout=timeout or course.settings.timeout,
    )
    return course._replace(settings=settings, defaults=course.defaults._replace(may_execute=execute))


def _own_course(root: Path) -> Course:
    if not (root / "content").is_dir():
        raise CutlineError(f"{root} has no content/ folder. Name a course's folder, or start one with: cutline new DIR")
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
