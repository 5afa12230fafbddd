"""What the reader of a page knows about its course, and what it gathers on the way."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from cutline.decoding import decoded
from cutline.errors import CutlineError, Fault, Kind, Place, Severity
from cutline.file_names import composed
from cutline.outputs import Output
from cutline.page import DeckSettings, Dialect, Nodes, Page
from cutline.page.notebook_offer import NO_OFFER, NotebookOffer
from cutline.read.book_settings import figure_size
from cutline.read.included_text import included_path, refers_to_metadata, with_includes
from cutline.read.schedule import read_schedule
from cutline.read.yaml_text import load_as_text
from cutline.term import doubts_of_solutions

MOST_PAGE_BYTES = 5_000_000
MOST_NOTEBOOK_BYTES = 200_000_000  # a notebook also holds its pictures
_MOST_INCLUDES = 1000
_MARK_IN_PROSE = r"(<!--|===) *BEGIN (SOLUTION|MARK SCHEME)"  # Otter's and nbgrader's


class Defaults(NamedTuple):
    """What a book's settings say about each of its pages."""

    dialect: Dialect = Dialect.NATIVE  # of its .md files
    cell_options: Mapping[str, Any] = {}
    variables: Mapping[str, Any] = {}  # MyST's substitutions, or Quarto's metadata
    macros: Mapping[str, str] = {}
    executes: bool = True  # a page's own front matter can say otherwise
    may_execute: bool = True  # False with --no-execute, which nothing overrides
    not_executed: tuple[str, ...] = ()  # patterns of files
    hidden_directives: tuple[str, ...] = ()
    field_lists: bool = False  # MyST's extension for them is on
    profiles: tuple[str, ...] = ()
    runs_in_root: bool = False
    runs_in_temp: bool = False
    front_matter: Mapping[str, Any] = {}  # what each page starts with
    offer: NotebookOffer = NO_OFFER
    language: str = "en"  # of the prose
    doubts: tuple[Fault, ...] = ()  # as in a Schedule


class Reading:
    """`boundary` is the folder outside which no file may be included."""

    def __init__(
        self, root: Path, file: str, dialect: Dialect, defaults: Defaults, boundary: Path, text: str = ""
    ) -> None:
        self.root, self.file, self.dialect, self.defaults = root, file, dialect, defaults
        self._boundary = boundary
        self.text = text  # of the page's own file
        self.meta = dict(defaults.front_matter)
        self.meta_places: dict[str, Place] = {}
        self.front_matter: dict[str, Any] = {}  # as typed, with the place of each name and value
        self.folder_settings: dict[str, Any] = {}  # Quarto's, as are the next two
        self.own_settings: dict[str, Any] = {}
        self.format = "html"
        self.given_deck: DeckSettings | None = None  # by Quarto's settings
        self.cell_types: set[str] = set()  # those of Jupyter's slideshow that its cells have
        self.saved_outputs: dict[int, list[Output]] = {}  # from _freeze, by each line of their cell
        self.cell_defaults = dict(defaults.cell_options)
        self.variables = dict(defaults.variables)
        self.language = "python"
        self.bibliography: list[str] = []  # besides the course's and the front matter's
        self.attachments: dict[tuple[Place, str], tuple[str, str]] = {}
        self.macros = dict(defaults.macros)
        self.executes = defaults.executes
        self.runs_in_temp = defaults.runs_in_temp
        self.offer = defaults.offer
        self.obstacle: Fault | None = None  # to holding back its solutions
        self.well_formed = True
        self.faults: list[Fault] = []
        self._included: list[str] = []
        self._including = [file]
        self.settings_files: dict[str, Any] = {}

    @property
    def deck(self) -> DeckSettings | None:
        if self.given_deck or self.meta.get("slides") is False:
            return self.given_deck
        if self.cell_types - {"skip"}:
            return DeckSettings(shows_everything=True)
        return DeckSettings() if self.meta.get("slides") is True else None

    @property
    def knows_slides(self) -> bool:
        """Whether the markup for slides means that here. It still does on a page that has turned them off."""
        return bool(self.deck) or self.meta.get("slides") is False

    def page(self, nodes: Nodes) -> Page:
        inherited = self.variables if self.dialect is Dialect.QUARTO else {}  # from its folder and its project
        schedule, faults = read_schedule(inherited | self.meta, self.meta_places, Place(self.file, 1))
        self.faults += faults
        if schedule.solutions:
            schedule = schedule._replace(
                expects_solutions="solutions" in self.meta, is_in_a_condition=self.refers_to("solutions")
            )
        if "BEGIN " in self.text and (mark := re.search(_MARK_IN_PROSE, self.text)):
            at = Place(self.file, 1 if self.file.endswith(".ipynb") else self.text.count("\n", 0, mark.start()) + 1)
            remedy = "Put what it marks in a solution block, or tag those cells as solution, and remove it."
            self.obstacle = Fault(f'"{mark[0].strip("#=<!- ")}" holds nothing back.', remedy, at)
        self.faults[:], doubts = doubts_of_solutions(self.faults)
        return Page(
            file=self.file,
            dialect=self.dialect,
            meta=self.meta,
            meta_places=self.meta_places,
            nodes=nodes,
            faults=self.faults,
            well_formed=self.well_formed,
            executes=self.executes and self._may_run(),
            attachments=self.attachments,
            macros=self.macros,
            included=self._included,
            bibliography=(
                *self.bibliography,
                *(self.path_of(name, Place(self.file)) for name in self.meta.get("bibliography", ())),
            ),
            schedule=schedule._replace(obstacle=self.obstacle, doubts=(*self.defaults.doubts, *doubts)),
            deck=self.deck,
            variables=self.variables,
            format=self.format,
            profiles=self.defaults.profiles,
            runs_in_root=self.defaults.runs_in_root,
            runs_in_temp=self.runs_in_temp,
            offer=self.offer,
            figure_size=figure_size(self.variables) if self.dialect is Dialect.QUARTO else None,
        )

    def refers_to(self, setting: str) -> bool:
        """Whether the page, or a file that it includes, shows the setting or has a condition on it."""
        return refers_to_metadata(setting, with_includes(self.text, self.file, self.root))

    def fault(self, cause: str, remedy: str, at: Place, kind: Kind = Kind.MARKUP) -> None:
        """A slip in the markup. Other tools build past one, so in their books it is only a warning."""
        severity = Severity.ERROR if self.dialect.slips_are_errors else Severity.WARNING
        self.faults.append(Fault(cause, remedy.strip(), at, severity, kind))

    def fatal(self, cause: str, remedy: str, at: Place) -> None:
        self.faults.append(Fault(cause, remedy, at))
        self.well_formed = False

    def path_of(self, typed: str, at: Place) -> str:
        """A file's path in the course. It is typed from the folder of the file that names it, or from / for the top."""
        return included_path(typed, at.file, self.root)

    def settings_file(self, file: str) -> Any:
        """The values in a YAML file that shapes the page, or None if it is not there."""
        if file not in self.settings_files:
            content = self.optional_bytes(file)
            values = load_as_text(decoded(content or b"", file), Place(file, 1), "This file")
            self.settings_files[file] = None if content is None else values or {}
        return self.settings_files[file]

    def text_of(self, typed: str, at: Place) -> str:
        """The text of a file that includes nothing in its turn."""
        with self.including(typed, at) as (text, _):
            return text

    @contextmanager
    def including(self, typed: str, at: Place, reported_at: Place | None = None) -> Iterator[tuple[str, str]]:
        """Gives another file's text and path. The text is empty, with a fault, where it can't be included."""
        file = self.path_of(typed, at)
        self._included.append(file)
        if at.file != self.file and not (self.root / file).is_file():
            # In an included file, tools differ on which folder a path starts from.
            from_the_page = self.path_of(typed, Place(self.file))
            self._included.append(from_the_page)
            if (self.root / from_the_page).is_file():
                file = from_the_page
        text = self._text_to_include(file, reported_at or at)
        self._including.append(file)
        try:
            yield text, file
        finally:
            self._including.pop()

    def optional_bytes(self, file: str) -> bytes | None:
        """The content of a file of the project that shapes the page if it is there."""
        if file not in self._included:
            self._included.append(file)
        path = self.root / file
        is_in_project = os.path.isfile(path) and path.resolve().is_relative_to(self._boundary)
        return read_limited(path, file) if is_in_project else None

    def _may_run(self) -> bool:
        path = PurePosixPath(composed((self.root / self.file).as_posix()))  # as in MyST-NB, a pattern names its end
        is_excluded = any(path.match(composed(it)) for it in self.defaults.not_executed if PurePosixPath(it).parts)
        return self.defaults.may_execute and self.language == "python" and not is_excluded

    def _text_to_include(self, file: str, at: Place) -> str:
        path = self.root / file
        if file in self._including:
            chain = " includes ".join([*self._including, file])
            self.fatal(f"This include loops: {chain}.", "Remove one of them.", at)
        elif len(self._included) > _MOST_INCLUDES:
            self.fatal(f"This page includes files over {_MOST_INCLUDES:,} times.", "Look for one that multiplies.", at)
        elif not path.is_file():
            remedy = "Paths start from the folder of this file."
            self.fault(f"There is no file {file} to include.", remedy, at, Kind.MISSING_FILE)
        elif not path.resolve().is_relative_to(self._boundary):
            self.fault(f"{file} is outside the project, so it is not included.", "Copy it into the project.", at)
        else:
            return decoded(read_limited(path, file), file)
        return ""


def read_limited(path: Path, file: str) -> bytes:
    holds_outputs = file.lower().endswith(".ipynb") or file.startswith("_freeze/")
    limit = MOST_NOTEBOOK_BYTES if holds_outputs else MOST_PAGE_BYTES
    if path.stat().st_size > limit:
        raise CutlineError(Fault(f"A page holds at most {limit // 10**6} MB.", "Split it.", Place(file, 1)))
    return path.read_bytes()
