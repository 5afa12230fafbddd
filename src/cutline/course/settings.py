"""A course's settings, from cutline.toml."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from cutline.course.contents import Entry
from cutline.course.website import Look, Prose, RepositoryLinks, is_outside, place_in_git, repository_links
from cutline.decoding import decoded
from cutline.errors import CutlineError, Fault, Kind, Place, Severity, suggestion
from cutline.term import ALWAYS, HOW_TO_WRITE_A_DATE, moment_of

SETTINGS_FILE = "cutline.toml"
# Width and height in millimetres.
PAPER_SIZES = {"a4": (210, 297), "a5": (148, 210), "b5": (176, 250), "letter": (215.9, 279.4), "legal": (215.9, 355.6)}
_LISTS = {"bibliography", "ignore"}
_ADDRESS = r"https?://[^\s/?#\"'<>]+(/[^\s?#\"'<>]*)?"
_ONLY_FROM_BOOKS = ("repository_links", "look", "footer")
_LINKS_REMEDY = 'Write it as [{ title = "Forum", url = "https://example.org" }, { title = "More", links = [...] }].'
_PAGES_REMEDY = 'Write it as ["intro", { title = "Part 1", pages = ["a", "b"] }, { page = "c", pages = ["d"] }].'


class Settings(NamedTuple):
    title: str = ""
    description: str = ""
    language: str = "en"
    url: str = ""
    repo: str = ""
    pages: tuple[Entry, ...] = ()
    links: tuple[Entry, ...] = ()  # in the header. Each `url` is as it was typed, and may name a page or a file
    announcement: Prose = Prose()
    edit_links: bool = False  # to edit a page on GitHub, and to report a problem
    repository_links: RepositoryLinks = RepositoryLinks()
    look: Look = Look()
    bibliography: tuple[str, ...] = ()  # BibTeX files, from the course's folder
    logo: str = ""  # a picture, from the course's folder, as is the favicon
    favicon: str = ""
    author: str = ""  # these three are credited at the foot of each page
    copyright: str = ""
    license: str = ""
    footer: str = ""  # the words of a book's own
    jupyterhub: str = ""  # its address
    binder: bool | str | None = None  # or the address of another BinderHub; None leaves it to the book
    paper: str = ""  # of the PDF, unless it is the usual one for the language
    live: bool | None = None  # readers can run the cells in every page; None leaves it to the book
    pyodide: str = ""  # the address of its distribution, if not the public one
    reset: str = ""
    solutions: datetime = ALWAYS  # from when they are published
    timeout: float = 600
    ignore: tuple[str, ...] = ()  # the kinds of warning that the author accepts, and filters as filter:NAME


def read_settings(root: Path, defaults: Settings) -> Settings:
    # In any letter case, or a course that works on a Mac would lose its settings in CI.
    found = sorted(path for path in root.iterdir() if path.name.lower() == SETTINGS_FILE)
    if not found:
        return defaults
    text = decoded(found[-1].read_bytes(), SETTINGS_FILE)
    given = _parse(text)
    faults = [fault for name, value in given.items() if (fault := _fault_in(name, value, _place_of(name, text)))]
    if faults:
        raise CutlineError(*faults)
    if "pages" in given:
        given["pages"] = _entries(given["pages"], text)
    if "solutions" in given:
        given["solutions"] = moment_of(given["solutions"])
    if "links" in given:
        given["links"] = _links(given["links"], text)
    if "announcement" in given:
        given["announcement"] = Prose(" ".join(given["announcement"].split()), _place_of("announcement", text))
    if "edit_links" in given:
        given["repository_links"] = RepositoryLinks()
    for name in _LISTS & given.keys():
        given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
    if given.get("repo"):
        given["repo"] = repository(given["repo"])
        if not given["repo"]:
            raise CutlineError(Fault('"repo" is a GitHub repository as OWNER/NAME.', at=_place_of("repo", text)))
    return defaults._replace(**given)


def with_edit_links(settings: Settings, root: Path) -> Settings:
    """Comes once the repository is known."""
    if not settings.edit_links:
        return settings
    links = repository_links(settings.repo, *place_in_git(root), wanted={"edit", "issue"})
    return settings._replace(repository_links=links)


def is_for_cutline(root: Path) -> bool:
    """Whether the folder has Cutline's settings. To accept a book's warnings must not change what the book is."""
    file = root / SETTINGS_FILE
    return file.is_file() and _parse(decoded(file.read_bytes(), SETTINGS_FILE)).keys() != {"ignore"}


def judged(faults: Iterable[Fault], settings: Settings) -> list[Fault]:
    """Without the warnings that the author accepts. A filter that is not run is an error until it is accepted."""
    kept = [
        fault
        for fault in faults
        if fault.severity is Severity.ERROR or {fault.kind, _acceptance(fault)}.isdisjoint(settings.ignore)
    ]
    filters = sorted({_acceptance(fault) for fault in kept if fault.kind is Kind.FILTER})
    line = f"ignore = {json.dumps([*settings.ignore, *filters], ensure_ascii=False)}"
    condition = "it hides nothing" if len(filters) == 1 else "none of them hides anything"
    advice = f"If {condition}, put this line in {SETTINGS_FILE}: {line}"
    return [
        fault._replace(severity=Severity.ERROR, remedy=f"{fault.remedy} {advice}".strip())
        if fault.kind is Kind.FILTER
        else fault
        for fault in kept
    ]


def _acceptance(fault: Fault) -> str:
    """What `ignore` lists to accept one filter, and not the next one that is added."""
    return f"{fault.kind}:{fault.subject}"


def site_url(url: str) -> str:
    if url and not re.fullmatch(_ADDRESS, url):
        raise CutlineError(f'The site\'s address must look like https://example.org/course/, not "{url}".')
    return url.rstrip("/") + "/" if url else ""


def repository(address: str) -> str:
    """OWNER/NAME, from that or a GitHub address. Nothing, from anything else."""
    match = re.fullmatch(r"(?:(?:https?://)?github\.com/|git@github\.com:)?([\w.-]+/[\w.-]+?)(?:\.git)?/?", address)
    return match[1] if match else ""


def _parse(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        at = Place(SETTINGS_FILE, int(line[1]) if line else text.count("\n") + 1)
        remedy = 'Text needs quotes, as in title = "My course".'
        raise CutlineError(Fault(f"This is not valid TOML: {error}.", remedy, at)) from None


def _fault_in(name: str, value: Any, at: Place) -> Fault | None:
    names = [field for field in Settings._fields if field not in _ONLY_FROM_BOOKS]
    if name not in names:
        remedy = suggestion(name, names).strip() or f"The settings are {', '.join(names)}."
        return Fault(f'There is no setting "{name}".', remedy, at)
    if name == "links":
        return None if _is_list_of_links(value) else Fault('Each of "links" has a title and a url.', _LINKS_REMEDY, at)
    if name in ("edit_links", "live"):
        return None if isinstance(value, bool) else Fault(f'"{name}" is true or false.', at=at)
    if name == "pyodide":
        is_folder = isinstance(value, str) and re.fullmatch(rf"{_ADDRESS}|(?!//)[^\s:?#\\]+", value)
        if is_folder and not value.endswith((".js", ".mjs", ".json")):
            return None
        remedy = 'Write "https://example.org/pyodide/" or, from the top of the site, "assets/pyodide/".'
        return Fault('"pyodide" is the address of the folder that holds pyodide.mjs.', remedy, at)
    if name == "pages":
        return None if _is_list_of_pages(value) else Fault('"pages" must be a list of names.', _PAGES_REMEDY, at)
    if name in ("jupyterhub", "binder"):
        is_address = isinstance(value, str) and re.fullmatch(_ADDRESS, value)
        if is_address or (name == "binder" and isinstance(value, bool)):
            return None
        expected = "true, false or an address" if name == "binder" else "an address"
        return Fault(f'"{name}" must be {expected}.', 'Write an address as "https://hub.example.edu".', at)
    if name == "solutions":
        return None if moment_of(value) else Fault('"solutions" is true, false or a date.', HOW_TO_WRITE_A_DATE, at)
    if name == "paper":
        is_known = isinstance(value, str) and value.lower() in PAPER_SIZES
        return None if is_known else Fault(f'"paper" is one of {", ".join(PAPER_SIZES)}, in quotes.', at=at)
    if name == "timeout":
        is_valid = type(value) in (int, float) and value > 0
        return None if is_valid else Fault('"timeout" must be seconds, above 0.', at=at)
    texts = value if name in _LISTS and isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        return Fault(f'"{name}" must be text, in quotes.', at=at)
    if name == "ignore" and Kind.FILTER in texts:
        cause = '"filter" would also accept one that is added later, and that may hide answers.'
        return Fault(cause, 'Name each, as in "filter:tidy.lua". Without this, the build gives the line.', at)
    kinds = [kind.value for kind in Kind]
    if name == "ignore" and (
        unknown := [text for text in texts if text not in kinds and not text.startswith("filter:")]
    ):
        remedy = suggestion(unknown[0], kinds).strip() or f"The kinds are {', '.join(kinds)}."
        return Fault(f'There is no kind of warning "{unknown[0]}".', remedy, at)
    return None


def _is_list_of_pages(value: Any) -> bool:
    def is_group(item: Any) -> bool:
        names = [item[key] for key in ("title", "page", "url") if key in item] if isinstance(item, dict) else []
        has_names = bool(names) and all(isinstance(name, str) for name in names)
        if has_names and "url" in item:
            return set(item) <= {"title", "url"}
        return has_names and item.keys() <= {"title", "page", "pages"} and _is_list_of_pages(item.get("pages", []))

    return isinstance(value, list) and all(isinstance(item, str) or is_group(item) for item in value)


def _entries(items: list[Any], text: str) -> tuple[Entry, ...]:
    entries = []
    for item in items:
        group: dict[str, Any] = {"page": item} if isinstance(item, str) else item
        page, title = group.get("page") or group.get("url", ""), group.get("title", "")
        at = _place_of(page or title, text)
        if is_outside(page):
            entries.append(Entry(title=title, url=page, at=at))
        else:
            entries.append(Entry(page, title, _entries(group.get("pages", []), text), at=at))
    return tuple(entries)


def _is_list_of_links(value: Any) -> bool:
    def is_link(item: Any) -> bool:
        if not isinstance(item, dict) or not isinstance(item.get("title"), str):
            return False
        if item.keys() == {"title", "links"}:
            return _is_list_of_links(item["links"])
        return item.keys() == {"title", "url"} and isinstance(item["url"], str) and bool(item["url"].strip())

    return isinstance(value, list) and all(map(is_link, value))


def _links(items: list[Any], text: str) -> tuple[Entry, ...]:
    return tuple(
        Entry(
            title=item["title"],
            url=item.get("url", "").strip(),
            children=_links(item.get("links", []), text),
            at=_place_of(item["title"], text),
        )
        for item in items
    )


def _place_of(word: str, text: str) -> Place:
    match = re.search(rf"""^[ \t[]*{re.escape(word)}\b|["']{re.escape(word)}["'.]""", text, re.M)
    return Place(SETTINGS_FILE, text.count("\n", 0, match.start()) + 1 if match else 0)
