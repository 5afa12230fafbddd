"""Faults in a user's content or data, as opposed to bugs in Cutline."""

from collections.abc import Iterable
from typing import NamedTuple


class Fault(NamedTuple):
    """One thing to fix. The message gives the cause, then the remedy."""

    message: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}" if self.file else self.message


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
    message = f"{error.strerror or error}. Check the path, its permissions and the free space on the disk."
    return [Fault(message, str(error.filename or ""))]


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """' Did you mean "x"?' for the nearest choice, or nothing when none is near."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in sorted(choices)}
    nearest = get_close_matches(wrong.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
