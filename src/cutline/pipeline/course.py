"""Finds a course's settings and pages."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Fault, Place, suggestion

SETTINGS_FILE = "cutline.toml"
SOURCE_FOLDERS = ("content", "figures", "templates")
MOST_PAGE_BYTES = 5_000_000


class Settings(NamedTuple):
    title: str = ""
    description: str = ""
    language: str = "en"
    url: str = ""
    repo: str = ""
    pages: tuple[str, ...] = ()
    reset: str = ""
    timeout: float = 600


class Page(NamedTuple):
    name: str  # its path under content/, without .md
    content: bytes

    @property
    def file(self) -> str:
        return f"content/{self.name}.md"

    @property
    def folder(self) -> str:
        """Its folder in the site: '' for the home page, or else like 'intro/'."""
        return re.sub(r"(^|(?<=/))index/$", "", f"{self.name}/")

    @property
    def path(self) -> str:
        return f"{self.folder}index.html"

    @property
    def to_root(self) -> str:
        return "../" * self.folder.count("/")


class Course(NamedTuple):
    root: Path
    settings: Settings
    pages: list[Page]
    faults: list[Fault]

    @property
    def content(self) -> Path:
        return self.root / "content"


def find_course(root: Path, base_url: str = "", timeout: float | None = None) -> Course:
    root = root.resolve()
    if not (root / "content").is_dir():
        raise CutlineError(f"{root} has no content/ folder. Name a course's folder, or start one with: cutline new DIR")
    # In any letter case, or a course that works on a Mac would lose its settings in CI.
    found = sorted(path for path in root.iterdir() if path.name.lower() == SETTINGS_FILE)
    text = decoded(found[-1].read_bytes(), SETTINGS_FILE) if found else ""
    settings = _read_settings(text)
    repo = settings.repo or os.environ.get("GITHUB_REPOSITORY", "")
    settings = settings._replace(url=site_url(base_url or settings.url), repo=_repository(repo, _line_of("repo", text)))
    settings = settings._replace(timeout=timeout or settings.timeout)
    pages, faults = _find_pages(root / "content")
    order = ["index", *(name.removesuffix(".md") for name in settings.pages)]
    for name in order:
        if name not in pages:
            hint = suggestion(name, pages) or " Remove it from the list, or write the page."
            faults.append(
                Fault(f"There is no page content/{name}.md.{hint}", at=Place(SETTINGS_FILE, _line_of(name, text)))
            )
    ordered = [name for name in dict.fromkeys([*order, *sorted(pages, key=_natural_order)]) if name in pages]
    return Course(root, settings, [pages[name] for name in ordered], faults)


def site_url(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s/?#\"'<>]+(/[^\s?#\"'<>]*)?", url):
        raise CutlineError(f'The site\'s address must look like https://example.org/course/, not "{url}".')
    return url and url.rstrip("/") + "/"


def decoded(content: bytes, file: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CutlineError(
            Fault("This file is not UTF-8 text. Save it again as UTF-8.", at=Place(file, line))
        ) from None


def _find_pages(content: Path) -> tuple[dict[str, Page], list[Fault]]:
    pages, faults = {}, []
    by_path: dict[str, Page] = {}
    for folder, folders, files in os.walk(content):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "_")))
        for file in sorted(files):
            path = Path(folder, file)
            if path.suffix.lower() != ".md" or file.startswith((".", "_")):
                continue
            with path.open("rb") as opened:
                page = Page(path.relative_to(content).as_posix()[:-3], opened.read(MOST_PAGE_BYTES + 1))
            other = by_path.setdefault(page.path.casefold(), page)
            if len(page.content) > MOST_PAGE_BYTES:
                faults.append(
                    Fault(f"A page holds at most {MOST_PAGE_BYTES // 10**6} MB. Split it.", at=Place(page.file, 1))
                )
            elif other is not page:
                faults.append(
                    Fault(f"This page and {other.file} have the same address. Rename one.", at=Place(page.file, 1))
                )
            else:
                pages[page.name] = page
    if not pages and not faults:
        raise CutlineError(f"{content} has no pages. Write one, such as content/index.md.")
    return {"index": Page("index", b""), **pages}, faults


def _read_settings(text: str) -> Settings:
    if not text:
        return Settings()
    import tomllib

    try:
        given: dict[str, Any] = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        message = f'This is not valid TOML: {error}. Text needs quotes, as in title = "My course".'
        raise CutlineError(
            Fault(message, at=Place(SETTINGS_FILE, int(line[1]) if line else text.count("\n") + 1))
        ) from None
    faults = []
    for name, value in given.items():
        if name not in Settings._fields:
            hint = suggestion(name, Settings._fields) or f" The settings are {', '.join(Settings._fields)}."
            message = f'There is no setting "{name}".{hint}'
        elif name == "pages":
            fine = isinstance(value, list) and all(isinstance(page, str) for page in value)
            message = "" if fine else '"pages" must be a list of names, such as ["intro", "next"].'
        elif name == "timeout":
            message = "" if type(value) in (int, float) and value > 0 else '"timeout" must be seconds, above 0.'
        else:
            message = "" if isinstance(value, str) else f'"{name}" must be text, in quotes.'
        if message:
            faults.append(Fault(message, at=Place(SETTINGS_FILE, _line_of(name, text))))
    if faults:
        raise CutlineError(*faults)
    return Settings(**given)._replace(pages=tuple(given.get("pages", ())))


def _repository(repo: str, line: int) -> str:
    match = re.fullmatch(r"(?:(?:https?://)?github\.com/|git@github\.com:)?([\w.-]+/[\w.-]+?)(?:\.git)?/?", repo)
    if repo and not match:
        raise CutlineError(
            Fault(f'"repo" is a GitHub repository as OWNER/NAME, not "{repo}".', at=Place(SETTINGS_FILE, line))
        )
    return match[1] if match else ""


def _line_of(word: str, text: str) -> int:
    match = re.search(rf"""^[ \t[]*{re.escape(word)}\b|["']{re.escape(word)}["'.]""", text, re.M)
    return text.count("\n", 0, match.start()) + 1 if match else 0


def _natural_order(name: str) -> list[tuple[int, str]]:
    """'lesson-2' before 'lesson-10'."""
    return [(int(digits or 0), letters) for digits, letters in re.findall(r"(\d*)(\D*)", name.casefold())]
