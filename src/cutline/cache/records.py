"""What the cache holds of a page, and what one build knows of it."""

from typing import TYPE_CHECKING, NamedTuple

from cutline.article import Article, Body
from cutline.cache.store import Cache
from cutline.course.page_files import PageFile
from cutline.errors import Fault
from cutline.execute.inputs import Footprint, Input, digest
from cutline.execute.jobs import Computed, Plan
from cutline.page import Page
from cutline.term import NEVER, Held, Schedule

if TYPE_CHECKING:
    from cutline.document.assembly import Document


class RunRecord(NamedTuple):
    """What a page's results depend on."""

    software: str
    steps: str  # a digest of their signatures
    footprint: Footprint
    seconds: float
    libraries: Plan
    is_unconfirmed: bool  # they came from a preview's snapshot, and no full run has confirmed them
    version: str  # a digest of the results, which have an entry of their own


class ArticleRecord(NamedTuple):
    made_from: str  # a digest of the page's text, the templates, the settings and the software
    included: dict[Input, str]  # the state of the other files that it was read from
    run_version: str  # of the results in it, or nothing if it has none
    article: Article
    warnings: list[Fault]
    embedded_version: str = ""  # a digest of the other pages whose outputs it shows
    schedule: Schedule = Schedule()
    has_held_solutions: bool = False
    whole: Article | None = None  # with the links and labels of its solutions, while those are held back
    held_outputs: frozenset[str] = frozenset()  # those among the article's that no other page may show
    has_notes: bool = False  # for the speaker
    shown_text: str | None = None  # of a Quarto page that holds parts back, to tell which resources only those use

    @property
    def own_version(self) -> str:
        return digest(self.made_from, self.included, self.run_version)

    @property
    def version(self) -> str:
        """A digest of all that its Body was made from, which has an entry of its own."""
        return self.own_version + self.embedded_version


class StoredRun(NamedTuple):
    version: str
    signatures: list[tuple[object, ...]]
    computed: Computed


class StoredBody(NamedTuple):
    version: str
    body: Body


class PageState:
    """Each phase of a build fills in more of it. It is no dataclass, as that module is slow to import."""

    def __init__(self, file: PageFile, run: RunRecord | None, written: ArticleRecord | None) -> None:
        self.file, self.run, self.written = file, run, written
        self.reason_to_run = ""
        self.is_current = False  # nothing is to be done for it
        self.held = Held()  # by its settings
        self.is_left_as_draft = False  # so it is not run, and its faults don't count
        self.page: Page | None = None
        self.computed: Computed | None = None  # None for a page that is not run
        self.document: Document | None = None
        self.body: Body | None = None
        self.faults: list[Fault] = []

    @property
    def holding(self) -> Held:
        """What it does hold back: a page may have no solutions."""
        has_solutions = self.written and self.written.has_held_solutions
        held = self.held._replace(notes=NEVER) if self.written and self.written.has_notes else self.held
        return held if has_solutions else held._replace(solutions=None)


def articles_of(states: list[PageState]) -> dict[str, Article]:
    return {state.file.name: state.written.article for state in states if state.written}


class PageRecords(NamedTuple):
    run: RunRecord | None = None
    written: ArticleRecord | None = None


def code_entry(file: PageFile) -> str:
    return f"highlighted code of {file.file}"


class PageCache:
    """Keeps the large parts of a page apart, so that a build loads only those that it needs. None stores nothing."""

    def __init__(self, cache: Cache | None) -> None:
        self._cache = cache

    @staticmethod
    def entry_names(file: PageFile) -> list[str]:
        return [file.file, f"results of {file.file}", f"body of {file.file}", code_entry(file)]

    def load_state(self, file: PageFile) -> PageState:
        records = self._cache.load(file.file, PageRecords) if self._cache else None
        return PageState(file, *(records or PageRecords()))

    def store_state(self, state: PageState) -> None:
        if self._cache:
            self._cache.store(state.file.file, PageRecords(state.run, state.written))

    def forget(self, file: PageFile) -> None:
        if self._cache:
            self._cache.store(file.file, PageRecords())

    def load_run(self, state: PageState) -> StoredRun | None:
        stored = self._cache.load(f"results of {state.file.file}", StoredRun) if self._cache and state.run else None
        return stored if stored and state.run and stored.version == state.run.version else None

    def store_run(self, state: PageState, stored: StoredRun) -> None:
        if self._cache:
            self._cache.store(f"results of {state.file.file}", stored)

    def load_body(self, state: PageState) -> Body | None:
        stored = self._cache.load(f"body of {state.file.file}", StoredBody) if self._cache else None
        return stored.body if stored and state.written and stored.version == state.written.version else None

    def store_body(self, state: PageState, stored: StoredBody) -> None:
        if self._cache:
            self._cache.store(f"body of {state.file.file}", stored)
