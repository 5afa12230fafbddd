"""The phases that bring pages up to date. Each page gets no more than its changes need.

Readers, templates and writers are slow to import, so each phase imports its own: a build with no change needs none.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from cutline.errors import CutlineError, Fault, Place, Severity
from cutline.execute.inputs import Input, describe_change, digest, folder_digest, state_of
from cutline.execute.jobs import Computed, job_for, nothing_computed
from cutline.execute.pool import Pool
from cutline.page import Dialect, Page, every_step, signature, steps_of
from cutline.pipeline.bibliographies import Bibliographies
from cutline.pipeline.cache import Cache
from cutline.pipeline.changes import Change, data_changed, moved_values
from cutline.pipeline.course import Course
from cutline.pipeline.page_files import PageFile
from cutline.pipeline.progress import Progress
from cutline.pipeline.records import ArticleRecord, PageCache, PageState, RunRecord, StoredBody, StoredRun

if TYPE_CHECKING:
    from cutline.write.templates import Templates

_SIGNS_OF_STEPS = (b"{{", b"{python}", b"{code-cell}", b'"code"', b"%%")
_WAY_OUT = "To publish the book without running its code, add --no-execute."


@lru_cache(maxsize=1)
def _templates(folder: Path, language: str, _version: str) -> "Templates":
    from cutline.write.templates import Templates

    return Templates(folder, language)


class PagePhases:
    """Without a cache, every page is run and nothing is stored."""

    def __init__(
        self, course: Course, software: str, cache: Cache | None, progress: Progress, keep_documents: bool = False
    ) -> None:
        self._course, self._software, self._progress = course, software, progress
        self._keep_documents = keep_documents
        self.cache = PageCache(cache)
        self.bibliographies = Bibliographies(course, cache, software)
        self._figures = "" if course.is_book else folder_digest(course.root / "figures")
        self.templates_version = folder_digest(course.templates)
        settings = course.settings
        self._surroundings = digest(
            software,
            self.templates_version,
            course.defaults,
            settings.url,
            settings.repo,
            settings.language,
            settings.bibliography,
        )
        self._states: dict[Input, str] = {}
        self.changes: list[Change] = []
        self.ran = 0

    def templates(self) -> "Templates":
        return _templates(self._course.templates, self._course.settings.language, self.templates_version)

    def compare_with_cache(self, clean: bool = False) -> list[PageState]:
        states = [self.cache.load_state(file) for file in self._course.pages]
        for state in states:
            state.reason_to_run = "a clean build was asked for" if clean else self._reason_to_run(state.run)
            written = state.written
            if written and not clean and written.made_from == self._made_from(state.file):
                has_its_results = not state.reason_to_run and state.run and state.run.version == written.run_version
                state.is_current = bool(has_its_results or not written.run_version) and not self._changed(
                    written.included
                )
                state.faults = list(written.warnings) if state.is_current else []
        return states

    def start_workers(self, states: list[PageState], pool: Pool) -> None:
        """They load their libraries while this process reads the pages."""
        likely = [s for s in states if s.reason_to_run and any(sign in s.file.content for sign in _SIGNS_OF_STEPS)]
        if likely and self._course.defaults.may_execute and self._course.defaults.executes:
            pool.warm(len(likely))

    def read(self, states: list[PageState]) -> Iterator[PageState]:
        for state in states:
            from cutline.read.formats import read_page

            course = self._course
            try:
                state.page = read_page(
                    course.root, state.file.file, state.file.content, course.defaults, course.boundary
                )
            except CutlineError as error:
                state.faults, state.written = error.faults, None
                continue
            state.faults = list(state.page.faults)
            yield state

    def run(self, states: Iterator[PageState], pool: Pool) -> Iterator[PageState]:
        """Gives each page as soon as it has its results: first those that need no run, then the rest as they end."""
        ready, running = [], {}
        for state in states:
            assert state.page
            if self._reuse_results(state, state.page):
                ready.append(state)
            else:
                self._progress.reason(state.file.file, state.reason_to_run or "its cells or expressions changed")
                pool.submit(job_for(self._course.root, state.page))
                running[state.file.file] = state
        self.ran = len(running)
        with self._progress.counting(len(running)) as count:
            yield from ready
            for job, computed in pool.results(self._course.settings.timeout) if running else ():
                self._keep_results(running[job.file], computed)
                yield running[job.file]
                count(job.file)

    def write(self, state: PageState) -> None:
        from cutline.document.assembly import assemble
        from cutline.document.context import Surroundings
        from cutline.execute.bundles import settled
        from cutline.write.article import write_article
        from cutline.write.notebook import NotebookPlace

        page, file, computed, settings = state.page, state.file, state.computed, self._course.settings
        assert page
        state.written = None
        if not page.well_formed or (computed and computed.faults and not computed.results):
            return
        place = NotebookPlace(file.name, file.to_root, settings.url + quote(file.folder), settings.url, settings.repo)
        bibliography = self.bibliographies.files_of(page)
        try:
            works = self.bibliographies.works(bibliography)
            surroundings = Surroundings(
                self.templates().own_blocks, works, page.macros, self.templates().language, settled
            )
            document = assemble(
                page, computed.results if computed else None, surroundings, bool(computed and computed.faults)
            )
            article, state.body = write_article(
                document, self.templates(), place, computed.attachments if computed else {}
            )
        except CutlineError as error:
            state.faults += error.faults
            return
        if not (computed and computed.faults) or page.dialect is Dialect.NATIVE:  # a book's page stops at its fault
            state.faults += document.faults
        run_version = state.run.version if state.run and computed and computed.results else ""
        included = {
            given: self._state_of(given) for given in (Input("file", name) for name in (*page.included, *bibliography))
        }
        version = digest(self._made_from(file), included, run_version)
        state.written = ArticleRecord(self._made_from(file), included, run_version, article, state.faults, version)
        if not any(fault.severity is Severity.ERROR for fault in state.faults):
            self.cache.store_body(state, StoredBody(version, state.body))
            self.cache.store_state(state)
        if self._keep_documents:
            state.document = document
        else:
            state.page = state.computed = None  # so that memory holds one page's results at a time

    def _reuse_results(self, state: PageState, page: Page) -> bool:
        """Says whether the page needs no run, and then gives it any results that it has."""
        signatures = _signatures(page)
        if not page.executes or not page.well_formed:
            return True
        if not signatures:
            state.computed = nothing_computed([])
            return True
        if state.reason_to_run or not state.run or state.run.steps != _steps_digest(page):
            return False
        stored = self.cache.load_run(state)
        state.computed = stored.computed if stored else None
        return stored is not None

    def _keep_results(self, state: PageState, computed: Computed) -> None:
        page = state.page
        assert page
        self._progress.warn(computed.log)
        before = self.cache.load_run(state)
        if before and data_changed(before.computed.inputs, computed.inputs):
            self.changes += moved_values(before.signatures, before.computed.results, page, computed.results)
        way_out = "" if page.dialect is Dialect.NATIVE else _WAY_OUT
        state.faults += [fault._replace(remedy=f"{fault.remedy} {way_out}".strip()) for fault in computed.faults]
        state.computed = computed
        state.run = RunRecord(
            software=self._software,
            figures=self._figures,
            steps=_steps_digest(page),
            inputs=computed.inputs,
            written=computed.written,
            unknown_inputs=computed.unknown_inputs,
            version=digest([result._replace(seconds=0) for result in computed.results], computed.attachments),
        )
        if not computed.faults:
            self.cache.store_run(state, StoredRun(state.run.version, _signatures(page), computed))
            state.written = None
            self.cache.store_state(state)

    def _reason_to_run(self, run: RunRecord | None) -> str:
        if run is None:
            return "it is not in the cache"
        if run.software != self._software:
            return "Python, Cutline, a library or one of their settings changed"
        if run.figures != self._figures:
            return "a file in figures/ changed"
        if run.unknown_inputs:
            return f"its inputs can't be known: {run.unknown_inputs}"
        changed = self._changed(run.inputs)
        return describe_change(changed) if changed else ""

    def _changed(self, states: dict[Input, str]) -> Input | None:
        return next((given for given, state in states.items() if self._state_of(given) != state), None)

    def _state_of(self, given: Input) -> str:
        if given not in self._states:
            self._states[given] = state_of(given, self._course.root)
        return self._states[given]

    def _made_from(self, file: PageFile) -> str:
        return digest(file.content, file.folder, self._surroundings)


def faults_of_shared_files(states: list[PageState]) -> Iterator[Fault]:
    """Pages run in any order, so one that reads what another writes would get the old file or the new by chance."""
    runs = {state.file.file: state.run for state in states if state.run and state.written and state.written.run_version}
    writers = {given: file for file, run in runs.items() for given in run.written if given.kind == "file"}
    for file, run in runs.items():
        for given in (run.inputs.keys() - run.written) & writers.keys():
            cause = f"This page reads {given.name}, which {writers[given]} writes. Pages run in no set order."
            yield Fault(cause, "Move the shared work to a helper module or the data script.", Place(file, 1))


def _signatures(page: Page) -> list[tuple[object, ...]]:
    return [signature(step) for step in every_step(steps_of(page.nodes))]


def _steps_digest(page: Page) -> str:
    return digest(_signatures(page), page.dialect, page.meta.get("inputs"))
