"""Quarto: _quarto.yml with its profiles, and the files that it renders."""

import io
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from cutline.course.books.book import Book, TheRest, site_settings
from cutline.course.books.header import announcement, header_links
from cutline.course.books.looks import quarto_look
from cutline.course.books.patterns import Matcher, or_a_folder, quarto_matcher, shell_matcher
from cutline.course.books.quarto_pages import read_tops
from cutline.course.books.resources import find_resources
from cutline.course.books.settings_files import SettingsFiles, mapping, text, texts, words_of_footer
from cutline.course.books.toc import TocReader
from cutline.course.contents import Entry, every_entry, nested_by_folder, with_numbering
from cutline.course.page_files import SUFFIXES, Exclusions, PageFinder, read_start
from cutline.course.settings import PAPER_SIZES, Settings
from cutline.course.website import RepositoryLinks, is_outside, repository_links
from cutline.errors import Fault, Kind, Place, ignored, warning
from cutline.page import Dialect
from cutline.page.notebook_offer import NO_OFFER
from cutline.read.book_settings import cell_defaults
from cutline.read.declared_settings import QUARTO_BOOK, QUARTO_PROJECT, Table
from cutline.read.filters import quarto_filters, unrun
from cutline.read.included_text import refers_to_metadata, with_includes
from cutline.read.notebook_settings import with_quartos
from cutline.read.quarto_settings import resolved
from cutline.read.reading import Defaults
from cutline.read.yaml_text import as_list, dig, listed, merged, place_of, switch

_PERCENT_SCRIPT = re.compile(r"^\s*#\s*%%+\s+\[(markdown|raw)\]", re.M)
_NEVER_RENDERED = re.compile(
    r"(.*/)?(?:(?:[_.][^/]*|node_modules|renv|packrat|rsconnect|venv|env)/.*|[_.][^/]*|README\.[Rrq]?md"
    r"|(?:CLAUDE|AGENTS)(?:\.local)?\.md|[^/]*\.(?:llms|html)\.md)"
)


def read_quarto_project(quarto: Any, files: SettingsFiles, finder: PageFinder) -> Book:
    root = finder.root
    local = files.optional("_quarto.yml.local") or files.optional("_quarto.yaml.local") or {}
    layers = [quarto, *_metadata_files([quarto], files)]
    profiles = _active_profiles(_combined(layers), local, root)
    of_profiles = [*(files.first(f"_quarto-{profile}") or {} for profile in reversed(profiles)), local]
    layers += [*of_profiles, *_metadata_files(of_profiles, files)]
    quarto = _combined(layers)

    if dig(quarto, "project", "type") in ("website", "default"):
        quarto.pop("book", None)
    is_book = bool(quarto.get("book"))
    site = mapping(quarto.get("book") or quarto.get("website"))
    is_left_out, faults = _files_left_out(quarto, finder)
    reader = TocReader(partial(_matching, finder, is_left_out), partial(_is_pattern, finder))
    pages = _chapters(quarto, reader) if is_book else _menus(site, reader)
    the_rest = TheRest.OUTSIDE_THE_MENU if _has_menu(site) else TheRest.IN_THE_MENU
    homes = [f"index{suffix}" for suffix in SUFFIXES if finder.has_file(f"index{suffix}")]
    if not is_book and not all(map(is_left_out, homes)):
        title = next((entry.title for entry in every_entry(pages) if entry.page.lstrip("./") in homes), "")
        pages = (Entry("index", title), *pages)
    faults += _without_effect(layers, files, finder, QUARTO_BOOK if is_book else QUARTO_PROJECT)
    defaults = Defaults(
        dialect=Dialect.QUARTO,
        variables=_without_lists(quarto),
        executes=switch(resolved(quarto, {}, {})["execute"].get("enabled")) is not False,
        profiles=profiles,
        offer=with_quartos(NO_OFFER, quarto, faults),
        runs_in_root=dig(quarto, "project", "execute-dir") == "project",
    )
    return Book(
        _site_settings(quarto, site, pages, faults)._replace(look=quarto_look(resolved(quarto, {}, {}), files)),
        defaults,
        TheRest.WARNED_OF if is_book else the_rest,
        Exclusions(is_left_out, overrule_contents=not is_book),
        more_files=tuple(_named_files(quarto, finder)),
        read_tops=partial(read_tops, quarto, files, finder, _output_folder(quarto)),
        resources=find_resources(dig(quarto, "project", "resources"), "", finder, _output_folder(quarto)),
        faults=(*faults, *reader.faults),
    )


def _site_settings(quarto: Any, site: Any, pages: tuple[Entry, ...], faults: list[Fault]) -> Settings:
    sidebar = site.get("sidebar")
    settings = site_settings(
        quarto | site,
        faults,
        pages=pages,
        language=quarto.get("lang"),
        url=site.get("site-url"),
        logo=dig(sidebar[0] if sidebar and isinstance(sidebar, list) else sidebar, "logo")
        or dig(site, "navbar", "logo"),
        favicon=site.get("favicon"),
        repo=site.get("repo-url"),
        bibliography=quarto.get("bibliography") or site.get("bibliography"),
    )
    footer = site.get("page-footer")
    notices = [footer, *(dig(footer, side) for side in ("left", "center", "right"))]
    sidebars = as_list(sidebar)
    return settings._replace(
        footer=" · ".join(filter(None, map(words_of_footer, texts(notices)))),
        links=header_links(
            *(dig(site, "navbar", side) for side in ("left", "right", "tools")),
            *(dig(bar, "tools") for bar in sidebars),
        ),
        announcement=announcement(dig(site, "announcement", "content") or site.get("announcement")),
        repository_links=_repository_links(site),
        paper=_paper(quarto, faults),
    )


def _paper(quarto: Any, faults: list[Fault]) -> str:
    groups = (dig(quarto, "format", "pdf"), dig(quarto, "format", "typst"), quarto)
    typed = next(filter(None, (dig(group, "papersize") for group in groups)), "")
    name = text(typed).lower().removeprefix("us-").removesuffix("paper")
    if name and name not in PAPER_SIZES:
        faults.append(ignored("paper size", name, place_of(typed), remedy=f"A PDF can be {', '.join(PAPER_SIZES)}."))
        return ""
    return name


def _repository_links(site: Any) -> RepositoryLinks:
    branch, folder = text(site.get("repo-branch")) or "main", text(site.get("repo-subdir"))
    links = repository_links(text(site.get("repo-url")), branch, folder, set(texts(site.get("repo-actions"))))
    return links._replace(issue=text(site["issue-url"])) if is_outside(text(site.get("issue-url"))) else links


def _output_folder(quarto: Any) -> Matcher:
    return or_a_folder(shell_matcher(texts(dig(quarto, "project", "output-dir"))))


def _combined(layers: list[Any]) -> dict[str, Any]:
    combined: dict[str, Any] = {}
    for layer in layers:
        combined = merged(combined, layer)
    return combined


def _metadata_files(layers: list[Any], files: SettingsFiles) -> list[Any]:
    settings = _combined(layers)
    names = (*listed(settings.get("metadata-file")), *listed(settings.get("metadata-files")))
    return [files.named(name, place_of(name)) for name in names]


def _active_profiles(quarto: Any, local: Any, root: Path) -> tuple[str, ...]:
    """The first has the last word. One of each group is always active."""
    asked_for = (
        os.environ.get("QUARTO_PROFILE")
        or _profile_in(root / "_environment.local")
        or _profile_in(root / "_environment")
        or " ".join(texts(dig(local, "profile", "default")) or texts(dig(quarto, "profile", "default")))
    )
    active = re.findall(r"[\w.-]+", asked_for)
    groups = dig(quarto, "profile", "group")
    if not (isinstance(groups, list) and any(isinstance(group, list) for group in groups)):
        groups = [groups]
    for group in map(texts, groups):
        if not set(group) & set(active):
            active += group[:1]
    return tuple(active)


def _profile_in(file: Path) -> str:
    if not file.is_file():
        return ""
    from dotenv import dotenv_values

    return dotenv_values(stream=io.StringIO(read_start(file))).get("QUARTO_PROFILE") or ""


def _render_list(quarto: Any) -> list[str]:
    """A book renders its chapters, whatever `render` says."""
    return [] if quarto.get("book") else listed(dig(quarto, "project", "render"))


def _named_files(quarto: Any, finder: PageFinder) -> list[str]:
    """A page that the list names by its path is rendered, even if its name starts with _."""
    paths = [posixpath.normpath(pattern).lstrip("/") for pattern in _render_list(quarto)]
    return [path for path in paths if path.endswith(SUFFIXES) and finder.has_file(path)]


def _files_left_out(quarto: Any, finder: PageFinder) -> tuple[Matcher, list[Fault]]:
    """Tells the files that Quarto doesn't render."""
    root, patterns, named = finder.root, _render_list(quarto), _named_files(quarto, finder)
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    is_wanted = quarto_matcher(wanted, root, names_match_anywhere=False)
    is_unwanted = quarto_matcher([pattern[1:] for pattern in patterns if pattern.startswith("!")], root)
    is_output = _output_folder(quarto)

    def is_rendered(path: str) -> bool:
        if (_NEVER_RENDERED.fullmatch(path) and path not in named) or is_output(path):
            return False
        if path.endswith(".py") and not _PERCENT_SCRIPT.search(read_start(root / path)):
            return False
        if not wanted or "." in wanted or "./" in wanted:
            return not is_unwanted(path)
        return or_a_folder(lambda part: is_wanted(part) and not is_unwanted(part))(path)

    # Quarto takes a folder that is named whole, even with files in it that are excluded.
    cause = 'This file is not published, as "render" excludes it, though Quarto would render it with its folder.'
    remedy = "Write the folder as a pattern, such as part/*.qmd."
    conflicts = [path for path in finder.unlisted() if is_unwanted(path) and is_rendered(path)] if wanted else []
    faults = [warning(cause, remedy, Place(path, 1), kind=Kind.UNPUBLISHED) for path in conflicts]
    return lambda path: is_unwanted(path) or not is_rendered(path), faults


def _is_pattern(finder: PageFinder, typed: str) -> bool:
    root, typed = finder.root, finder.as_saved(typed.lstrip("/")) or typed
    is_page = not typed.endswith("/") and any(os.path.isfile(root / f"{typed}{suffix}") for suffix in SUFFIXES)
    is_folder = bool(typed) and os.path.isdir(root / typed.lstrip("/")) and not is_page
    return is_folder or bool(re.search(r"[*?{\[]", typed) and not os.path.isfile(root / typed))


def _matching(finder: PageFinder, is_left_out: Matcher, pattern: str, at: Place) -> tuple[Entry, ...]:
    matches = quarto_matcher([pattern], finder.root)
    paths = [path for path in finder.files_for_patterns(SUFFIXES) if matches(path) and not is_left_out(path)]
    top = posixpath.normpath(pattern).strip("/")
    if "*" in top:
        top = posixpath.dirname(top.partition("*")[0])
    if not all(path.startswith(f"{top}/") for path in paths):
        top = ""
    return nested_by_folder([Entry(path, at=at) for path in paths], top)


def _chapters(quarto: Any, reader: TocReader) -> tuple[Entry, ...]:
    book, settings = quarto["book"], resolved(quarto, {}, {})
    chapters = reader.entries(dig(book, "chapters")) + reader.entries(dig(book, "references"))
    appendices = reader.entries(dig(book, "appendices"))
    if switch(settings.get("number-sections")) is not False:
        depth = text(settings.get("number-depth"))
        levels = int(depth) if depth in tuple("123456") else 6
        chapters = with_numbering(chapters, "1", levels, parents_are_parts=True)
        appendices = with_numbering(appendices, "A", levels, parents_are_parts=True)
    if appendices:
        chapters += (Entry(title="Appendices", children=appendices),)
    return chapters


def _has_menu(site: Any) -> bool:
    return any(isinstance(site.get(name), dict | list) for name in ("sidebar", "navbar"))


def _menus(site: Any, reader: TocReader) -> tuple[Entry, ...]:
    """A website's sidebars and navbar, as one list. The navbar's links to other sites are only in the header."""
    sidebars = site.get("sidebar")
    pages: list[Entry] = []
    for sidebar in as_list(sidebars):
        entries = reader.entries(dig(sidebar, "contents"))
        title = text(dig(sidebar, "title")) if isinstance(sidebars, list) else ""
        pages += [Entry(title=title, children=entries)] if title and entries else entries
    for entry in (*reader.entries(dig(site, "navbar", "left")), *reader.entries(dig(site, "navbar", "right"))):
        if any(below.page for below in every_entry([entry])):
            pages.append(entry)
    return tuple(pages)


def _without_effect(layers: list[Any], files: SettingsFiles, finder: PageFinder, table: Table) -> Iterator[Fault]:
    """Each file is looked at by itself, so that each fault has its place."""

    @cache
    def all_pages() -> str:
        root, paths = finder.root, [*finder.unlisted(), *_named_files(_combined(layers), finder)]
        return "\n".join(with_includes(read_start(root / path), path, root) for path in paths)

    for layer in layers:
        cell_defaults(layer, Place("_quarto.yml"))  # refuses values that are unclear
        yield from table.unused(layer, "setting", lambda name: refers_to_metadata(name, all_pages()))
        for mode in listed(dig(layer.get("book") or layer.get("website"), "draft-mode")):
            if mode != "gone":
                yield ignored("draft-mode", mode, place_of(mode), remedy="Drafts are never published.")
    manifests = [
        file for start in ("*", "*/*") for file in sorted(files.root.glob(f"_extensions/{start}/_extension.yml"))
    ]
    extensions = [files.optional(file.relative_to(files.root).as_posix()) for file in manifests]
    added = [dig(extension, "contributes", "metadata") for extension in extensions]
    for kind in listed(dig(_combined(layers), "project", "type")):
        of_kind = [extension for file, extension in zip(manifests, extensions, strict=True) if file.parent.name == kind]
        added += [dig(extension, "contributes", "project") for extension in of_kind]
        if kind not in ("website", "book", "default"):
            yield ignored("type of project", kind, place_of(kind))
    for layer in (*layers, *added):
        yield from quarto_filters(layer, files.root, files.optional)
        yield from (unrun("script", name) for name in listed(dig(layer, "project", "post-render")))


def _without_lists(settings: Any) -> Any:
    """No page can show a list, and with the list of chapters every page would be written again when it changes."""
    if not isinstance(settings, dict):
        return settings
    return {name: _without_lists(value) for name, value in settings.items() if not isinstance(value, list)}
