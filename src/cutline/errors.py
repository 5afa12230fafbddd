"""Faults in a user's content or data, as opposed to bugs in Cutline."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    ERROR = "error"  # stops a build
    WARNING = "warning"  # lets a build finish, and fails `cutline check`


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

    @property
    def message(self) -> str:
        return f"{self.cause} {self.remedy}".strip()

    @property
    def kind(self) -> str:
        """What faults that differ only in their subject share: the words before it."""
        return " ".join(self.cause.partition('"')[0].split()[:4])

    def __str__(self) -> str:
        return f"{self.at}: {self.message}" if self.at.file else self.message


def warning(cause: str, remedy: str = "", at: Place | None = None) -> Fault:
    return Fault(cause, remedy, at or Place(), Severity.WARNING)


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
    remedy = "Check the path, its permissions and the free space on the disk."
    return [Fault(f"{error.strerror or error}.", remedy, Place(str(error.filename or "")))]


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """' Did you mean "x"?' for the nearest choice, or nothing when none is near."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in sorted(choices)}
    nearest = get_close_matches(wrong.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
