"""The files that are published because a page links to them or lists them."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from cutline.article import Article, Link
from cutline.course.finding import Course
from cutline.course.page_files import SUFFIXES, may_be_a_page, without_suffix
from cutline.course.source_folders import TEACHERS_MARK
from cutline.decoding import skimmed
from cutline.errors import CutlineError, Fault, Kind, warning
from cutline.execute.inputs import digest
from cutline.file_names import FolderTree

_REMOVES_SOMETHING = re.compile(
    r"remove[-_](?:cell|input|output)|\| ?(?:echo|include|output): *false|\.content-(?:hidden|visible)|\{only\}"
)
_NOT_FOR_THE_WEB = re.compile(r"<!--|^%|\{raw\}|\{=\w+\}", re.M)
_RENDERED = (".html", ".pdf", ".docx", ".pptx", ".tex")


def broken(link: Link, why: str, remedy: str = "") -> CutlineError:
    return CutlineError(Fault(f'The link "{link.target}" is broken: {why}', remedy))


class LinkedFiles:
    """Paths start from the course's content folder. `published` has each file by its path in the site."""

    def __init__(self, course: Course, articles: Mapping[str, Article]) -> None:
        self._course, self._articles = course, articles
        self.tree = FolderTree(course.content)
        self._teachers_folders: dict[Path, bool] = {}
        self.published: dict[str, Path] = dict(course.branding)
        self.held_resources: set[str] = set()

    def exists(self, path: str) -> bool:
        return (self._course.is_book or not path.startswith("../")) and self.tree.has_file(path)

    def publish(self, path: str, link: Link) -> str:
        """Gives the file's path in the site."""
        course = self._course
        file = (course.content / path).resolve()
        if not (file.is_relative_to(course.boundary) or file.is_relative_to(course.content.resolve())):
            how = "" if path.startswith("../") else " through a symbolic link"
            remedy = f"Copy the file into {'the course' if course.is_book else 'content/'}."
            raise broken(link, f"it leads out of the course{how}.", remedy)
        if self._is_in_teachers_copy(file.parent):
            raise broken(link, "it leads into a teacher's copy of the site.", "Link to the page itself.")
        if self._is_held_source(file) or self._is_rendered_from(self._course.unreleased, file):
            raise broken(link, "it holds what is not published yet.")
        article = self._articles.get(self._pages.get(file, "")) if file.suffix.lower() in SUFFIXES else None
        if file.suffix.lower() in SUFFIXES and not (article and article.shows_its_file):
            self._check_it_hides_nothing(file, link)
        if path.startswith("../"):
            path = f"files/{digest(path)[:10]}/{file.name}"
        self.published[path] = file
        return path

    def publish_resources(self) -> list[Fault]:
        """Comes once every link is resolved. A pattern can't tell what a page hides, so it takes no page's source."""
        owners = {"", *(page.name for page in self._course.pages)}
        resources = self._course.resources
        of_held_pages = {link.target for name in resources.keys() - owners for link in resources[name]}
        wanted = [link for link in resources.get("", ()) if link.target not in of_held_pages]
        wanted += [link for page in self._course.pages for link in resources.get(page.name, ())]
        faults = []
        for link in wanted:
            file = (self._course.content / link.target).resolve()
            if link.target in self.published or file in self._pages:
                continue
            if self.is_held(file):
                self.held_resources.add(link.target)
                continue
            if may_be_a_page(file) or self._is_made_from_unpublished_page(file):
                cause = f"The resource {link.target} is not published, as it may hold a page that the site leaves out."
                remedy = "Link to it from a page, or leave it out of the resources with a ! before its path."
                faults.append(warning(cause, remedy, link.at, kind=Kind.UNPUBLISHED))
                continue
            try:
                self.publish(link.target, link)
            except CutlineError as error:
                faults += [warning(f.cause, f.remedy, link.at, kind=Kind.MISSING_FILE) for f in error.faults]
        return faults

    def _is_made_from_unpublished_page(self, file: Path) -> bool:
        """As exam.pdf is, beside a draft exam.qmd."""
        if file.suffix.lower() not in _RENDERED:
            return False
        sources = (file.with_suffix(suffix) for suffix in SUFFIXES)
        return any(source.is_file() and may_be_a_page(source) and source not in self._pages for source in sources)

    def is_held(self, file: Path) -> bool:
        """Whether a pattern must pass it over. Ask once every link is resolved."""
        is_only_for_held_links = file in self._course.held_files and file not in self._linked
        is_a_twin = self._is_held_source(file) or self._is_rendered_from(self._course.held_sources, file)
        return is_only_for_held_links or is_a_twin or self._is_in_teachers_copy(file.parent)

    def _is_rendered_from(self, pages: frozenset[str], file: Path) -> bool:
        """As key.pdf is from key.qmd, by a tool that holds nothing back."""
        root = self._course.root
        if not pages or file.suffix.lower() not in _RENDERED or not file.is_relative_to(root):
            return False
        return any(file.relative_to(root).with_suffix(suffix).as_posix() in pages for suffix in SUFFIXES)

    def _is_held_source(self, file: Path) -> bool:
        """A page's twin in another format holds the same. A module of its name does not."""
        if file.suffix.lower() not in SUFFIXES or without_suffix(str(file)) not in self._stems_of_held_pages:
            return False
        return file.suffix.lower() != ".py" or "%%" in skimmed(file.read_bytes())

    def _is_in_teachers_copy(self, folder: Path) -> bool:
        if folder not in self._teachers_folders:
            is_in_one = folder != folder.parent and self._is_in_teachers_copy(folder.parent)
            self._teachers_folders[folder] = is_in_one or (folder / TEACHERS_MARK).exists()
        return self._teachers_folders[folder]

    def _check_it_hides_nothing(self, file: Path, link: Link) -> None:
        if file in self._pages:
            why = "a page's own file is not published, as it holds what the page leaves out."
            raise broken(link, why, "Give that page notebook: true, which offers the rest, or link to a copy.")
        if not self._course.is_book:
            return
        if any(file == (self._course.root / draft).resolve() for draft in self._course.drafts):
            raise broken(link, "it leads to a draft.", "Publish that page, or remove the link.")
        if link.kind != "file" and any(file == (self._course.root / name).resolve() for name in self._course.excluded):
            raise broken(link, "the book leaves that file out.", "Publish it as a page, or offer it with {download}.")
        is_asked_for = link.kind == "file" and without_suffix(str(file)) not in self._stems_of_pages
        if not is_asked_for and _holds_what_a_page_would_hide(file):
            why = "the file is not a page, and as it is it holds comments, cells or blocks that a page would hide."
            raise broken(link, why, "Add it to the contents, or link to a copy without them.")

    @cached_property
    def _linked(self) -> set[Path]:
        return set(self.published.values())

    @cached_property
    def _pages(self) -> dict[Path, str]:
        """The name of each, by its file."""
        return {(self._course.root / page.file).resolve(): page.name for page in self._course.pages}

    @cached_property
    def _stems_of_held_pages(self) -> set[str]:
        return {without_suffix(str((self._course.root / file).resolve())) for file in self._course.held_sources}

    @cached_property
    def _stems_of_pages(self) -> set[str]:
        return {without_suffix(str(file)) for file in self._pages}


def _holds_what_a_page_would_hide(file: Path) -> bool:
    text, is_markdown = skimmed(file.read_bytes()), file.suffix.lower() in (".md", ".qmd")
    return bool(_REMOVES_SOMETHING.search(text) or (is_markdown and _NOT_FOR_THE_WEB.search(text)))
