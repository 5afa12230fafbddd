"""Reads the settings and contents of a book that was written for Jupyter Book, MyST or Quarto."""

import posixpath
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Fault, Place
from cutline.page import Dialect
from cutline.pipeline.contents import Entry, numbered
from cutline.pipeline.page_files import SUFFIXES, natural_order
from cutline.pipeline.settings import Settings, repository, site_url
from cutline.read.book_settings import cell_defaults, dig, macros_of
from cutline.read.reading import Defaults, decoded, read_limited
from cutline.read.yaml_text import load_as_text, switch

_LISTS = ("parts", "chapters", "sections", "subtrees", "entries", "children", "contents", "menu")
_NO_TIME_LIMIT = 1e9


class Book(NamedTuple):
    settings: Settings  # its `pages` are the contents, from the first page
    defaults: Defaults
    excluded: tuple[str, ...] = ()  # patterns of files that are not pages
    unlisted: tuple[str, ...] = ()  # patterns of files that are pages, though the contents leave them out
    other_sites: Mapping[str, str] = {}  # addresses by the names that references use


def read_book(root: Path) -> Book:
    """A folder without any tool's settings is a folder of notebooks."""
    if quarto := _load(root, "_quarto"):
        return _quarto(root, quarto)
    myst = _load(root, "myst")
    for name in _texts(dig(myst, "extends")):
        if "://" not in name:
            myst["project"] = {
                **(dig(_load(root, posixpath.splitext(name)[0]), "project") or {}),
                **(myst.get("project") or {}),
            }
    toc = _load(root, "_toc", allow_list=True)
    if myst and (dig(myst, "project", "toc") or not toc or not _load(root, "_config")):
        return _myst(root, myst, toc)
    if toc:
        return _jupyter_book(root, toc, _load(root, "_config"))
    return Book(Settings(), Defaults(Dialect.MYST), unlisted=("*",))


def _jupyter_book(root: Path, toc: Any, config: Any) -> Book:
    sphinx = dig(config, "sphinx", "config")
    mathjax = dig(sphinx, "mathjax3_config", "tex", "macros") or dig(sphinx, "mathjax_config", "TeX", "Macros")
    mode = dig(sphinx, "nb_execution_mode") or dig(config, "execute", "execute_notebooks")
    timeout = str(dig(config, "execute", "timeout") or "")
    settings = _settings(
        config,
        pages=_toc_entries(root, toc),
        language=dig(sphinx, "language"),
        url=dig(config, "html", "baseurl"),
        logo=dig(config, "logo"),
        favicon=dig(config, "html", "favicon"),
        repo=dig(config, "repository", "url"),
        bibliography=dig(config, "bibtex_bibfiles") or dig(sphinx, "bibtex_bibfiles"),
    )
    if timeout.lstrip("-").isdigit():
        settings = settings._replace(
            timeout=max(settings.timeout, int(timeout)) if int(timeout) > 0 else _NO_TIME_LIMIT
        )
    defaults = Defaults(
        dialect=Dialect.MYST,
        cell_options=cell_defaults(config),
        variables=_plain(dig(config, "parse", "myst_substitutions") or dig(sphinx, "myst_substitutions")),
        macros=macros_of(mathjax),
        executes=switch(mode) is not False,
        not_executed=_texts(dig(config, "execute", "exclude_patterns")),
    )
    sites = dig(sphinx, "intersphinx_mapping")
    other_sites = (
        {str(name): _texts(site)[0] for name, site in sites.items() if _texts(site)} if isinstance(sites, dict) else {}
    )
    return Book(settings, defaults, _texts(dig(config, "exclude_patterns")), (), other_sites)


def _myst(root: Path, myst: Any, toc: Any) -> Book:
    project = dig(myst, "project")
    pages = _entries(root, dig(project, "toc"), myst) if dig(project, "toc") else _toc_entries(root, toc) if toc else ()
    if switch(dig(project, "numbering", "title")) or switch(dig(project, "numbering", "titles")):
        pages = (*pages[:1], *numbered(pages[1:], count(1)))
    bibliography = dig(project, "bibliography") or [
        path.relative_to(root).as_posix()
        for pattern in ("*.bib", "[!._]*/*.bib")
        for path in sorted(root.glob(pattern))
    ]
    settings = _settings(
        project,
        pages=pages,
        repo=dig(project, "github"),
        logo=dig(myst, "site", "options", "logo"),
        favicon=dig(myst, "site", "options", "favicon"),
        bibliography=bibliography,
    )
    if not settings.title:
        settings = settings._replace(title=_text(dig(myst, "site", "title")))
    defaults = Defaults(Dialect.MYST, macros=macros_of(dig(project, "math")))
    return Book(settings, defaults, _texts(dig(project, "exclude")), () if pages else ("*",))


def _quarto(root: Path, quarto: Any) -> Book:
    site = dig(quarto, "book") or dig(quarto, "website")
    rendered = _texts(dig(quarto, "project", "render"))
    pages = _entries(root, dig(site, "chapters"), quarto)
    if switch(dig(quarto, "number-sections") or dig(quarto, "format", "html", "number-sections")) is not False:
        pages = (*pages[:1], *numbered(pages[1:], count(1)))
    if appendices := _entries(root, dig(site, "appendices"), quarto):
        pages += (Entry(title="Appendices", children=appendices),)
    if not pages:
        sidebars = dig(site, "sidebar")
        pages = _entries(root, sidebars if isinstance(sidebars, list) else dig(sidebars, "contents"), quarto)
        for side in ("left", "right"):
            pages += tuple(entry for entry in _entries(root, dig(site, "navbar", side), quarto) if not entry.url)
        if any((root / f"index{suffix}").is_file() for suffix in SUFFIXES):
            pages = (Entry("index"), *pages)
    settings = _settings(
        site or quarto,
        pages=pages,
        language=dig(quarto, "lang"),
        url=dig(site, "site-url"),
        logo=dig(site, "sidebar", "logo") or dig(site, "navbar", "logo"),
        favicon=dig(site, "favicon"),
        repo=dig(site, "repo-url"),
        bibliography=dig(quarto, "bibliography") or dig(site, "bibliography"),
    )
    is_off = switch(dig(quarto, "execute")) is False or switch(dig(quarto, "execute", "enabled")) is False
    excluded = (
        *(pattern[1:] for pattern in rendered if pattern.startswith("!")),
        _text(dig(quarto, "project", "output-dir")),
    )
    # A website has every page that it renders, whether or not its menus list it.
    unlisted = (
        () if dig(quarto, "book") else tuple(pattern for pattern in rendered if not pattern.startswith("!")) or ("*",)
    )
    return Book(settings, Defaults(Dialect.QUARTO, cell_defaults(quarto), executes=not is_off), excluded, unlisted)


def _settings(
    group: Any,
    pages: tuple[Entry, ...],
    bibliography: Any,
    repo: Any,
    logo: Any,
    favicon: Any,
    language: Any = None,
    url: Any = None,
) -> Settings:
    try:
        address = site_url(_text(url))
    except CutlineError:
        address = ""
    return Settings(
        title=_text(dig(group, "title")),
        description=_text(dig(group, "description")),
        author=", ".join(_names(dig(group, "authors") or dig(group, "author"))),
        copyright=_text(dig(group, "copyright")),
        license=_text(dig(group, "license")) or _text(dig(group, "license", "content")),
        language=_text(language).replace("_", "-") or "en",
        url=address,
        repo=repository(_text(repo)),
        pages=pages,
        logo=_text(logo),
        favicon=_text(favicon),
        bibliography=tuple(posixpath.normpath(file) for file in _texts(bibliography)),
    )


def _names(authors: Any) -> tuple[str, ...]:
    """Each author is a name, or settings that hold one."""
    listed = authors if isinstance(authors, list) else [authors]
    return _texts([dig(author, "name") or author for author in listed])


def _toc_entries(root: Path, toc: Any) -> tuple[Entry, ...]:
    if isinstance(toc, list):  # as Jupyter Book wrote it before 0.11
        return _entries(root, toc, toc)
    if not _text(toc.get("root")):
        remedy = "Name the first page, as in root: intro."
        raise CutlineError(Fault("These contents have no root.", remedy, _place_of(toc)))
    chapters = count(1)
    below: tuple[Entry, ...] = ()
    for group in toc["parts"] if isinstance(toc.get("parts"), list) else [toc]:
        entries = _children(root, toc) if group is toc else _entries(root, [group], toc)
        switches = (dig(group, "numbered"), dig(group, "options", "numbered"), dig(toc, "defaults", "numbered"))
        is_numbered = any(switch(value) or _text(value).isdigit() for value in switches)
        below += numbered(entries, chapters) if is_numbered else entries
    return (Entry(_text(toc["root"]), children=below, at=toc["root"].at),)


def _entries(root: Path, items: Any, around: Any) -> tuple[Entry, ...]:
    """The three tools nest their contents alike, under other keys."""
    if items is None:
        return ()
    if isinstance(items, str | dict):
        items = [items]
    entries: list[Entry] = []
    for item in items:
        if isinstance(item, str):
            item = (
                {"auto": "true"} if item == "auto" else {"glob" if "*" in item or item.endswith("/") else "file": item}
            )
        if item is None or dig(item, "file") == "---":
            continue
        if not isinstance(item, dict):
            raise CutlineError(
                Fault("This entry of the contents is a list.", "Check its indents.", _place_of(item or around))
            )
        entries += _entry(root, item)
    return tuple(entries)


def _entry(root: Path, item: dict[str, Any]) -> Iterable[Entry]:
    at = _place_of(item)
    children = _children(root, item)
    if pattern := _text(item.get("glob") or item.get("pattern") or item.get("auto")):
        return [Entry(path, at=at) for path in _matching(root, "**/*" if pattern == "true" else pattern)]
    file = _text(item.get("file") or item.get("href") or item.get("url"))
    title = _text(
        item.get("title") or item.get("caption") or item.get("text") or item.get("section") or item.get("part")
    )
    if not file and posixpath.splitext(title)[1] in SUFFIXES:  # Quarto's part may be a page
        file, title = title, ""
    if "://" in file or file.startswith("mailto:"):
        return [Entry(title=title, url=file, at=at)] if file.startswith(("http://", "https://")) else []
    if file or (title and children):
        return [Entry(file, title, children, at=at)]
    if children or title or item.keys() & {*_LISTS, "icon", "id"}:
        return children
    remedy = "Give it a file, as in - file: intro."
    raise CutlineError(Fault(f'This entry of the contents names no page: "{next(iter(item), "")}".', remedy, at))


def _children(root: Path, item: dict[str, Any]) -> tuple[Entry, ...]:
    return tuple(entry for key in _LISTS for entry in _entries(root, item.get(key), item))


def _matching(root: Path, pattern: str) -> list[str]:
    pattern = pattern.lstrip("/")
    if (root / pattern).is_dir():
        pattern = posixpath.join(pattern, "**/*")
    patterns = [pattern] if pattern.endswith(SUFFIXES) else [pattern + suffix for suffix in SUFFIXES if suffix != ".py"]
    paths = {path.relative_to(root).as_posix() for each in patterns for path in root.glob(each.replace("**.", "**/*."))}
    shown = [path for path in paths if not any(part.startswith((".", "_")) for part in path.split("/"))]
    return sorted(shown, key=natural_order)


def _load(root: Path, stem: str, allow_list: bool = False) -> Any:
    for file in (f"{stem}.yml", f"{stem}.yaml"):
        if (root / file).is_file():
            loaded = load_as_text(decoded(read_limited(root / file, file), file), Place(file, 1), "This file")
            if isinstance(loaded, dict) or (allow_list and isinstance(loaded, list)):
                return loaded
            if loaded is not None or allow_list:
                raise CutlineError(Fault("This file holds no settings.", "Write each as name: value.", Place(file, 1)))
            return {"empty": None}
    return None


def _place_of(value: Any) -> Place:
    while isinstance(value, list | dict) and value:
        value = next(iter(value))
    return getattr(value, "at", Place())


def _text(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(_text(item) for item in (value if isinstance(value, list) else [value]) if _text(item))


def _plain(values: Any) -> dict[str, str]:
    return {str(name): str(value) for name, value in values.items()} if isinstance(values, dict) else {}
