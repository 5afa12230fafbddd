"""The phases that bring pages up to date. Each page gets no more than its changes need.

Readers, templates and writers are slow to import, so each phase imports its own: a build with no change needs none.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from cutline.cache.memos import Memos
from cutline.cache.records import ArticleRecord, PageCache, PageState, StoredBody, code_entry
from cutline.cache.store import Cache
from cutline.course.finding import Course
from cutline.course.page_files import PageFile
from cutline.errors import CutlineError, Fault, Kind, Place, Severity, warning
from cutline.execute.inputs import Input, digest, folder_digest
from cutline.execute.jobs import Computed, Reuse
from cutline.execute.pool import Pool
from cutline.outputs import ERROR, Output
from cutline.page import Page, every_step, steps_of
from cutline.pipeline.bibliographies import Bibliographies
from cutline.pipeline.progress import Progress
from cutline.pipeline.running import RunPhase
from cutline.term import NEVER, Schedule, held_at

if TYPE_CHECKING:
    from cutline.document.outcomes import Embeddable
    from cutline.write.templates import Templates

TEMPLATES_ENTRY = "the compiled templates"
_SIGNS_OF_STEPS = (b"{{", b"{python}", b"{code-cell}", b'"code"', b"%%")


@lru_cache(maxsize=1)
def _templates(folder: Path, language: str, _version: str) -> "Templates":
    from cutline.write.templates import Templates

    return Templates(folder, language)


class PagePhases:
    """Without a cache, every page is run and nothing is stored."""

    def __init__(
        self,
        course: Course,
        software: str,
        cache: Cache | None,
        pool: Pool,
        progress: Progress,
        reuse: Reuse,
        keep_documents: bool = False,
    ) -> None:
        self._course, self._pool, self._is_clean = course, pool, reuse is Reuse.NOTHING
        self.running = RunPhase(course, software, cache, pool, progress, reuse)
        self.for_teacher = course.for_teacher
        self._keep_documents = keep_documents
        self._names = {file.name.casefold() for file in course.pages}
        self.cache = PageCache(cache)
        self._memos = Memos(cache, software)
        self._templates: Templates | None = None
        self.bibliographies = Bibliographies(course, self._memos)
        self.templates_version = folder_digest(course.templates)
        settings = course.settings
        self._surroundings = digest(
            software,
            self.templates_version,
            "" if course.is_book else folder_digest(course.root / "figures"),  # a page may now use other files there
            course.defaults,
            settings.url,
            settings.repo,
            settings.language,
            settings.bibliography,
            course.for_teacher,
        )

    def templates(self) -> "Templates":
        if self._templates is None:
            self._templates = _templates(self._course.templates, self._course.settings.language, self.templates_version)
            self._templates.compiled |= self._memos.load(TEMPLATES_ENTRY) | self._templates.compiled
        return self._templates

    def keep_compiled_templates(self) -> None:
        if self._templates:
            self._memos.store(TEMPLATES_ENTRY, self._templates.compiled)

    def compare_with_cache(self) -> list[PageState]:
        states = [self.cache.load_state(file) for file in self._course.pages]
        for state in states:
            state.reason_to_run = self.running.reason_to_run(state.run)
            written = state.written
            self._hold(state, written.schedule if written else Schedule())
            if written and not self._is_clean and written.made_from == self._made_from(state):
                has_its_results = not state.reason_to_run and state.run and state.run.version == written.run_version
                state.is_current = bool(has_its_results or not written.run_version) and not self._changed(
                    written.included
                )
                state.faults = list(written.warnings) if state.is_current else []
        # So that the servers' delay passes while the edited pages are read.
        unedited = (state.run for state in states if state.is_current and state.run and not state.reason_to_run)
        self.running.input_states.ask_servers(given for run in unedited for given in run.footprint.reads)
        return states

    def start_workers(self, states: list[PageState]) -> None:
        """They load their libraries while this process reads the pages."""
        likely = [state for state in states if self._is_likely_to_run(state)]
        if likely and self._course.defaults.may_execute and self._course.defaults.executes:
            self._pool.warm(len(likely))

    def read(self, state: PageState) -> bool:
        """Says whether the page could be read."""
        from cutline.read.formats import read_page

        course = self._course
        try:
            state.page = read_page(course.root, state.file.file, state.file.content, course.defaults, course.boundary)
        except (CutlineError, RecursionError) as error:
            state.faults, state.written = _faults_in(error, state.file), None
            return False
        state.faults = list(state.page.faults)
        self._hold(state, state.page.schedule)
        if state.is_left_as_draft:
            state.page = state.page._replace(executes=False)
        return True

    def run(self, states: list[PageState]) -> Iterator[PageState]:
        return self.running.run(states, self.read, self._prepare_to_write)

    def write(
        self, state: PageState, embedded: "Mapping[str, Embeddable] | None" = None, embedded_version: str = ""
    ) -> None:
        """`embedded` has the outputs of other pages that it shows."""
        from cutline.document.context import Surroundings
        from cutline.pipeline.editions import make_editions
        from cutline.write.article import write_article
        from cutline.write.code import Highlighter
        from cutline.write.files import NotebookPlace
        from cutline.write.held_notes import held_note

        page, file, computed, settings = state.page, state.file, state.computed, self._course.settings
        assert page
        state.written = None
        if not page.well_formed or (computed and computed.faults and not computed.results):
            return
        place = NotebookPlace(file.name, file.to_root, settings.url + quote(file.folder), settings.url, settings.repo)
        place = place._replace(solutions_name=self._solutions_name(file))
        highlighter = Highlighter(self._memos.load(code_entry(file)))
        bibliography = self.bibliographies.files_of(page)
        try:
            works = self.bibliographies.works(bibliography)
            surroundings = Surroundings(
                self.templates().own_blocks,
                works,
                self.templates().language,
                _normalized,
                file.chapter,
                embedded or {},
            )
            editions = make_editions(page, computed, surroundings, state.held, self.for_teacher)
            document = editions.shown
            if file.file.lower().endswith(".ipynb") and not document.has_lost_parts:
                from cutline.write.own_notebook import shows_its_file

                place = place._replace(shows_its_file=shows_its_file(document, file.content))
            note = held_note(editions.held, self.for_teacher, self.templates())
            attachments = computed.attachments if computed else {}
            article, state.body = write_article(document, self.templates(), place, attachments, highlighter, note)
        except (CutlineError, RecursionError) as error:
            state.faults += _faults_in(error, file)
            return
        if not (computed and computed.faults) or not page.dialect.stops_at_first_error:
            state.faults += document.faults
        state.faults += _unseen_exceptions(page, computed) if computed else []
        run_version = state.run.version if state.run and computed and computed.results else ""
        included = {
            given: self._state_of(given) for given in (Input("file", name) for name in (*page.included, *bibliography))
        }
        state.written = ArticleRecord(
            self._made_from(state), included, run_version, article, state.faults, embedded_version, page.schedule
        )
        state.written = editions.noted_in(state.written, attachments)
        if not any(fault.severity is Severity.ERROR for fault in state.faults):
            self._memos.store(code_entry(file), highlighter.used)
            self.cache.store_body(state, StoredBody(state.written.version, state.body))
            self.cache.store_state(state)
        if self._keep_documents:
            state.document = editions.whole
        else:
            state.page = state.computed = None  # so that memory holds one page's results at a time

    def _prepare_to_write(self) -> None:
        for module in ("document.assembly", "document.maths", "write.article", "write.outputs", "pipeline.layout"):
            import_module(f"cutline.{module}")
        with suppress(CutlineError):  # writing reports it
            self.templates().compile_ahead(self._pool.is_loading)

    def _is_likely_to_run(self, state: PageState) -> bool:
        if state.reason_to_run:
            return not state.is_current and any(sign in state.file.content for sign in _SIGNS_OF_STEPS)
        if not state.run or state.run.footprint.writes:
            return False
        return bool(self._changed({it: found for it, found in state.run.footprint.reads.items() if not it.is_remote}))

    def _changed(self, states: dict[Input, str]) -> Input | None:
        return next((given for given, state in states.items() if self._state_of(given) != state), None)

    def _state_of(self, given: Input) -> str:
        return self.running.input_states[given]

    def _hold(self, state: PageState, schedule: Schedule) -> None:
        course = self._course
        schedule = schedule._replace(page=NEVER) if state.file.is_draft else schedule
        state.held = held_at(course.now, schedule, course.settings.solutions)
        state.is_left_as_draft = schedule.is_draft and not course.for_teacher

    def _made_from(self, state: PageState) -> str:
        file = state.file
        return digest(
            file.content, file.folder, file.chapter, state.held, self._solutions_name(file), self._surroundings
        )

    def _solutions_name(self, file: PageFile) -> str:
        """A free name for its solutions notebook, if a page has the usual one for its own notebook."""
        if f"{file.name}-solutions".casefold() not in self._names:
            return ""
        names = (f"{file.name}-solutions-{number}" for number in count(2))
        return next(name for name in names if name.casefold() not in self._names)


def _normalized(saved: Output) -> Output:
    from cutline.execute.bundles import normalized  # only a notebook's saved outputs need the readers of charts

    return normalized(saved)


def _unseen_exceptions(page: Page, computed: Computed) -> list[Fault]:
    """Where a book allows errors, one in a hidden cell would leave later figures and values wrong with no sign."""
    steps = list(every_step(steps_of(page.nodes)))
    remedy = "Errors are allowed here, but the rest of the cell did not run. Fix it, or show the cell's output."
    return [
        warning(f'A hidden cell raised "{output.content}".', remedy, steps[result.key].at, kind=Kind.STDERR)
        for result in computed.results
        for output in result.outputs
        if output.mime == ERROR and output.is_hidden
    ]


def _faults_in(error: CutlineError | RecursionError, file: PageFile) -> list[Fault]:
    if isinstance(error, CutlineError):
        return error.faults
    return [
        Fault("This page nests its blocks too deeply.", "Look for blocks that are never closed.", Place(file.file, 1))
    ]
