"""Faults in a user's content or data, as opposed to bugs in Cutline."""

import sys
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from cutline.open_files import may_be_open

_LONG_PATH = 248  # from which Windows refuses a folder, unless it is set to allow long paths


class Severity(StrEnum):
    ERROR = "error"  # stops a build
    WARNING = "warning"  # lets a build finish, and fails `cutline check`


class Kind(StrEnum):
    """What a warning is about. `ignore` in cutline.toml takes these names."""

    ACCESSIBILITY = "accessibility"  # headings, links or tables that a screen reader can't make sense of
    ALT_TEXT = "alt-text"  # a picture without a description
    CITATION = "citation"  # a citation or a bibliography that can't be used
    CONDITION = "condition"  # a block that is held back, as its condition is unclear
    CONTENTS = "contents"  # an entry of the contents that leads to no page
    FILTER = "filter"  # a filter or script that is not run
    IGNORED = "ignored"  # a setting or option that has no effect
    INPUTS = "inputs"  # what a page reads, and the order in which pages run
    LINK = "link"  # a link or reference that leads nowhere, or to two places
    LIVE = "live"  # a live cell that won't work in a browser
    MARKUP = "markup"  # a slip in the markup, or markup that is not supported
    MATHS = "maths"  # a formula that can't be typeset
    MISSING_FILE = "missing-file"  # a picture or another file that is not there
    MISSPELT = "misspelt"  # a setting or option that is nearly one that exists
    OUTPUT = "output"  # a cell's output that can't be shown as it is
    PDF = "pdf"  # a book asks for a PDF, which the build was not told to make
    STDERR = "stderr"  # what a cell wrote to the error stream, or raised unseen
    UNPUBLISHED = "unpublished"  # a file that looks like a page, and is not published


class Place(NamedTuple):
    """A file and a line in it or, in a notebook, a cell and a line in that. Both count from 1; 0 is unknown."""

    file: str = ""
    line: int = 0
    cell: int = 0

    def __str__(self) -> str:
        if self.cell:
            return f"{self.file}, cell {self.cell}:{self.line or 1}"
        return f"{self.file}:{self.line}" if self.line else self.file

    def down(self, lines: int) -> "Place":
        return self._replace(line=self.line + lines)


class Fault(NamedTuple):
    """One thing to fix: what is wrong, and what to do about it."""

    cause: str
    remedy: str = ""
    at: Place = Place()
    severity: Severity = Severity.ERROR
    kind: Kind | None = None  # every warning has one
    subject: str = ""  # a filter's name, by which it alone can be accepted, or that of a setting in doubt

    @property
    def message(self) -> str:
        return f"{self.cause} {self.remedy}".strip()

    def __str__(self) -> str:
        return f"{self.at}: {self.message}" if self.at.file else self.message


def warning(cause: str, remedy: str = "", at: Place | None = None, *, kind: Kind) -> Fault:
    return Fault(cause, remedy, at or Place(), Severity.WARNING, kind)


def ignored(what: str, name: str, at: Place, known: Collection[str] = (), remedy: str = "") -> Fault:
    """A warning that a name has no effect. The command line gathers these into one summary.

    `what` is the sort of name, such as "cell option". `known` has the names that exist there, supported or not.
    """
    meant = "" if name in known else suggestion(name, known, likeness=0.8)
    return warning(
        f'The {what} "{name}" is ignored.', meant.strip() or remedy, at, kind=Kind.MISSPELT if meant else Kind.IGNORED
    )


class CutlineError(ValueError):
    """Raised with every fault that was found. The command line prints them and exits with 1."""

    def __init__(self, *faults: Fault | str) -> None:
        self.faults = [Fault(fault) if isinstance(fault, str) else fault for fault in faults]
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def faults_of(error: CutlineError | OSError) -> list[Fault]:
    """A file that can't be read or written is the user's to fix as well."""
    if isinstance(error, CutlineError):
        return error.faults
    path = str(error.filename2 or error.filename or "")
    return [Fault(f"{error.strerror or error}".rstrip(".") + ".", _remedy_for(error), Place(path))]


def _remedy_for(error: OSError) -> str:
    if may_be_open(error):
        return "Close any program that has it open, and check its permissions."
    if sys.platform == "win32" and max(len(str(error.filename)), len(str(error.filename2))) >= _LONG_PATH:
        return "The path may be too long for Windows. Move the course to a shorter one, or enable long paths."
    return "Check the path, its permissions and the free space on the disk."


def suggestion(wrong: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """' Did you mean "x"?' for the nearest choice, or nothing when none is near."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in sorted(choices)}
    nearest = get_close_matches(wrong.lower(), by_lower_case, n=1, cutoff=likeness)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
