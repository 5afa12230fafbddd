"""What the parts that finish one page's tree share."""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cutline.article import Work
from cutline.document.outcomes import Embeddable, Outcomes
from cutline.errors import Kind, Place, suggestion
from cutline.outputs import FAILED, Output
from cutline.page import Chapter, Page, Result
from cutline.read.reading import Defaults, Reading
from cutline.theme.languages import ENGLISH, Language

_MOST_SUGGESTIONS = 20


class Surroundings(NamedTuple):
    """What a page's course gives it."""

    own_blocks: Collection[str] = ()  # the blocks for which the course has a template
    works: Mapping[str, Work] = {}
    language: Language = ENGLISH
    normalize: Callable[[Output], Output] = lambda output: output  # chooses the form of an output that a notebook saved
    chapter: Chapter = Chapter()
    embedded: Mapping[str, Embeddable] = {}  # outputs of other pages
    holds_solutions: bool = False
    holds_notes: bool = False  # the speaker's
    curls_quotes: bool = True  # a report does not, as much of its prose is computed


class Context:
    def __init__(
        self, page: Page, results: Iterable[Result] | None, surroundings: Surroundings, incomplete: bool
    ) -> None:
        self.page, self.dialect, self.surroundings = page, page.dialect, surroundings
        self.language = surroundings.language
        self.quotes = self.language.code if surroundings.curls_quotes else ""  # whose marks a native page gets
        self.holds_solutions, self.holds_notes = surroundings.holds_solutions, surroundings.holds_notes
        self.was_run = results is not None
        self.incomplete = incomplete  # a step failed, so what it would have shown is missing
        self.outcomes = Outcomes(page, results, surroundings.normalize)
        # For the Markdown that is read only now: a native page's, and what cells made.
        defaults = Defaults(profiles=page.profiles, language=self.language.code)
        self.reading = Reading(Path(), page.file, page.dialect, defaults, Path())
        self.reading.format, self.reading.variables = page.format, dict(page.variables)
        self.reading.given_deck = page.deck
        if "slides" in page.meta:
            self.reading.meta["slides"] = page.meta["slides"]
        self.faults = self.reading.faults
        self.files: dict[str, bytes] = {}  # to publish beside the page
        self.cited: dict[str, Work] = {}
        self.wanted: set[str] = set()  # the outputs that it looked for on other pages
        self.has_notes = False  # for the speaker, or had until they were held back
        self.lost_solutions = 0  # how many were held back
        self.held_outputs: frozenset[str] = frozenset()  # the names of those that held cells gave

    @property
    def has_lost_parts(self) -> bool:
        return bool(self.lost_solutions) or (self.has_notes and self.holds_notes)

    def embeddable(self, name: str) -> Embeddable | None:
        """The outputs with this name, from this page or else from another."""
        if name in self.outcomes.offered:
            return self.outcomes.offered[name]
        self.wanted.add(name)
        return self.surroundings.embedded.get(name)

    def suggestion(self, wrong: str, choices: Iterable[str]) -> str:
        """Each one searches all the choices, so a page with many faults gets them for its first few."""
        return suggestion(wrong, choices) if len(self.faults) < _MOST_SUGGESTIONS else ""

    def fault(self, cause: str, remedy: str, at: Place, kind: Kind = Kind.MARKUP) -> None:
        if FAILED not in cause:  # that fault is reported where the value failed
            self.reading.fault(cause, remedy, at, kind)
