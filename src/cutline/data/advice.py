"""The reader's messages name Python's options. Here they are reworded for callers that have others, or fewer."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from cutline.errors import CutlineError

WITHOUT_READ_TABLE = {r", or pass \w+= to read_table| If [\w ]+, pass \w+=\w+ to read_table\.": ""}
ON_THE_COMMAND_LINE = {
    r'decimal="\." or decimal=","': '--decimal "." or --decimal ","',
    r"Choose another with sheet=\.": "Choose another with --sheet.",
    r"Name it with positive=\.": "Name it with --positive.",
}


@contextmanager
def reworded(replacements: Mapping[str, str]) -> Iterator[None]:
    try:
        yield
    except CutlineError as error:
        faults = error.faults
        for pattern, text in replacements.items():
            faults = [fault._replace(remedy="", cause=re.sub(pattern, text, fault.message)) for fault in faults]
        raise CutlineError(*faults) from None
