"""Brings each page up to date, doing no more than its changes need: nothing, render it, or run and render it."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from cutline.errors import CutlineError, Fault, Place
from cutline.execute.inputs import Input, describe_change, digest, folder_digest, state_of
from cutline.execute.jobs import Computed, Job, prose_only
from cutline.execute.pool import Pool
from cutline.markup.article import Article
from cutline.pipeline.cache import Cache
from cutline.pipeline.changes import Change, data_changed, moved_values
from cutline.pipeline.course import Course, Page, decoded
from cutline.pipeline.progress import Progress
from cutline.steps import Step

if TYPE_CHECKING:  # these are slow to import, and a build with no change needs none of them
    from cutline.markup.document import Document
    from cutline.markup.source import Source
    from cutline.markup.templates import Templates


class Entry(NamedTuple):
    """What the cache holds for a page."""

    software: str
    figures: str
    steps: list[Step]
    computed: Computed
    rendered_from: str  # a digest of the page's text, the templates and the settings
    article: Article | None
    version: str  # a digest of the article


class Pages:
    """What a build knows about all its pages."""

    def __init__(self) -> None:
        self.articles: dict[str, Article] = {}
        self.versions: dict[str, str] = {}
        self.faults: list[Fault] = []
        self.changes: list[Change] = []
        self.inputs: set[Input] = set()
        self.written: set[Input] = set()
        self.ran = 0


@lru_cache(maxsize=1)
def _templates(root: Path, _version: str) -> "Templates":
    from cutline.markup.templates import Templates

    return Templates(root / "templates")


class Updater:
    """Without a cache, every page is run and nothing is stored."""

    def __init__(self, course: Course, software: str, cache: Cache | None, progress: Progress) -> None:
        self._course, self._software, self._cache, self._progress = course, software, cache, progress
        self._figures = folder_digest(course.root / "figures")
        self.templates_version = folder_digest(course.root / "templates")
        self._states: dict[Input, str] = {}
        self._pages = Pages()
        self._files: dict[str, tuple[set[Input], set[Input]]] = {}  # what each page reads, and what it writes
        self.rendered: dict[Page, tuple[Document, Computed]] | None = None  # set it to a dictionary to keep them

    def update(self, pool: Pool, clean: bool = False) -> Pages:
        stale = []
        for page in self._course.pages:
            entry = self._load(page)
            reason = "a clean build was asked for" if clean else self._reason_to_run(entry)
            if entry and entry.article and not reason and entry.rendered_from == self._rendered_from(page):
                self._keep(page, entry)
            else:
                stale.append((page, reason))
        # Workers load their libraries while this process parses.
        if certain := sum(
            bool(reason) and (b"{{" in page.content or b"{python}" in page.content) for page, reason in stale
        ):
            pool.warm(certain)

        running: dict[str, tuple[Page, Source]] = {}
        ready: list[tuple[Page, Source, Computed]] = []
        for page, reason in stale:
            if (source := self._parse(page)) is None:
                continue
            entry = None if reason else self._load(page)
            if not source.steps or not source.runnable:
                ready.append((page, source, prose_only(0 if source.runnable else -1, [])))
            elif entry and entry.steps == source.steps:
                ready.append((page, source, entry.computed))
            else:
                self._progress.reason(page.file, reason or "its cells or expressions changed")
                pool.submit(Job(self._course.root, page.file, source.steps, source.lines))
                running[page.file] = page, source
        self._pages.ran = len(running)
        with self._progress.counting(len(running)) as count:
            for page, source, computed in ready:
                self._render(page, source, computed)
            for job, computed in pool.results(self._course.settings.timeout) if running else ():
                page, source = running.pop(job.file)
                self._progress.warn(computed.warnings)
                if (before := self._load(page)) and data_changed(before.computed.inputs, computed.inputs):
                    self._pages.changes += moved_values(before.steps, before.computed.events, source, computed.events)
                self._render(page, source, computed)
                count(page.file)
        self._pages.faults += self._faults_of_shared_files()
        return self._pages

    def templates(self) -> "Templates":
        return _templates(self._course.root, self.templates_version)

    def _faults_of_shared_files(self) -> Iterator[Fault]:
        """Pages run in any order, so one that reads what another writes would get the old file or the new by chance."""
        writers = {
            given: file for file, (_, written) in self._files.items() for given in written if given.kind == "file"
        }
        for file, (read, written) in self._files.items():
            for given in (read - written) & writers.keys():
                message = f"This page reads {given.name}, which {writers[given]} writes. Pages run in no set order."
                yield Fault(f"{message} Move the shared work to a helper module or the data script.", at=Place(file, 1))

    def _load(self, page: Page) -> Entry | None:
        return self._cache.load(page.file, Entry) if self._cache else None

    def _reason_to_run(self, entry: Entry | None) -> str:
        if entry is None:
            return "it is not in the cache"
        if entry.software != self._software:
            return "Python, Cutline, a library or one of their settings changed"
        if entry.steps and entry.figures != self._figures:
            return "a file in figures/ changed"
        if entry.computed.unknown_inputs:
            return f"its inputs can't be known: {entry.computed.unknown_inputs}"
        for given, state in entry.computed.inputs.items():
            if given not in self._states:
                self._states[given] = state_of(given, self._course.root)
            if self._states[given] != state:
                return describe_change(given)
        return ""

    def _rendered_from(self, page: Page) -> str:
        return digest(page.content, self.templates_version, self._course.settings.url, self._course.settings.repo)

    def _parse(self, page: Page) -> "Source | None":
        from cutline.markup.source import read_source

        try:
            return read_source(decoded(page.content, page.file), page.file)
        except CutlineError as error:
            self._pages.faults += error.faults
            return None

    def _render(self, page: Page, source: "Source", computed: Computed) -> None:
        from cutline.markup.document import Document
        from cutline.markup.notebook import NotebookPlace
        from cutline.markup.render import Renderer

        settings, article = self._course.settings, None
        document = Document(source, computed.events, incomplete=bool(computed.faults))
        place = NotebookPlace(page.name, page.to_root, settings.url + quote(page.folder), settings.url, settings.repo)
        try:
            article = Renderer(document, self.templates(), place).article(computed.attachments)
        except CutlineError as error:
            document.faults += error.faults
        self._pages.faults += [*source.faults, *computed.faults, *document.faults]
        if self.rendered is not None:
            self.rendered[page] = document, computed
        rendered_from = self._rendered_from(page)
        entry = Entry(self._software, self._figures, source.steps, computed, "", article, "")
        if computed.events:
            entry = entry._replace(version=digest(rendered_from, computed.events, computed.attachments))
            self._keep(page, entry)
        if self._cache and source.runnable and not computed.faults:
            faultless = not (source.faults or document.faults)
            self._cache.store(page.file, entry._replace(rendered_from=rendered_from * faultless))

    def _keep(self, page: Page, entry: Entry) -> None:
        self._files[page.file] = set(entry.computed.inputs), entry.computed.written
        self._pages.inputs.update(entry.computed.inputs)
        self._pages.written |= entry.computed.written
        if entry.article:
            self._pages.articles[page.name], self._pages.versions[page.name] = entry.article, entry.version
