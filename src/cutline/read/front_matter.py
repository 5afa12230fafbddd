"""The settings at the top of a page."""

import re
from typing import Any

from cutline.errors import CutlineError, Fault, Kind, Place, suggestion, warning
from cutline.page import Dialect
from cutline.read.reading import Reading
from cutline.read.schedule import SETTINGS as SCHEDULING
from cutline.read.yaml_text import load_as_text, load_typed
from cutline.term import holds_back_in_vain, moment_of

_FRONT_MATTER = re.compile(r"\s*?^---[ \t]*\n((?![ \t]*\n[^:\n]*\n).*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M)
_TEXTS = ("title", "description", "layout")
_LISTS = ("publish", "inputs", "bibliography")
_SWITCHES_AND_DATES = ("live", "slides", *SCHEDULING)
_KNOWN = (*_TEXTS, "publish", "inputs", "notebook", "minutes", *_SWITCHES_AND_DATES)
# To pass over these would publish what the author meant to hide.
_FROM_OTHER_TOOLS = {"execute": "To hide a cell's code, start the cell with #| echo: false."}


def front_matter_text(text: str) -> str:
    match = _FRONT_MATTER.match(text)
    return match[1] if match else ""


def without_front_matter(text: str, at: Place) -> tuple[str, Place]:
    match = _FRONT_MATTER.match(text)
    return (text[match.end() :], at.down(text.count("\n", 0, match.end()))) if match else (text, at)


def take_front_matter(text: str, at: Place, reading: Reading) -> tuple[str, Place]:
    """Puts the settings in `reading.meta`, and gives the rest of the text and its place.

    Unknown settings are kept for templates.
    """
    match = _FRONT_MATTER.match(text)
    if not match:
        if re.match(r"---[ \t]*\n\w+:", text):
            reading.faults.append(Fault("The front matter is never closed.", "End it with a line of ---.", at))
        return text, at
    body = without_front_matter(text, at)
    first_line = at.down(text.count("\n", 0, match.start(1)))
    try:
        as_typed = load_as_text(match[1], first_line, "The front matter") or {}
        meta = load_typed(match[1], first_line, "The front matter") or {}
    except CutlineError as error:
        reading.faults += error.faults
        return body
    if not isinstance(meta, dict):
        return text, at  # two horizontal rules with text between them
    reading.meta |= {key: value for key, value in meta.items() if value is not None}
    reading.meta_places |= {str(key): key.at for key in as_typed if key is not None}
    reading.front_matter = as_typed
    _check_values(reading, as_typed)
    if reading.dialect is Dialect.NATIVE:
        _check_names(reading)
    return body


def _check_values(reading: Reading, as_typed: dict[str, Any]) -> None:
    meta = reading.meta

    def refuse(key: str, expected: str) -> None:
        meta.pop(key)
        reading.fault(f'"{key}" must be {expected}.', "", reading.meta_places.get(key, Place(reading.file, 1)))

    if reading.dialect is not Dialect.NATIVE:
        for key in ("layout", "part", "minutes"):  # other tools mean other things by these
            meta.pop(key, None)
    for key in [key for key in _TEXTS if key in meta]:
        if isinstance(meta[key], list | dict):
            refuse(key, "text; put it in quotes")
        else:
            meta[key] = str(as_typed.get(key, meta[key]))
    for key in [key for key in _LISTS if key in meta]:
        if isinstance(meta[key], str):
            meta[key] = [meta[key]]
        if not (isinstance(meta[key], list) and all(isinstance(path, str) for path in meta[key])):
            refuse(key, "a list of files, such as [data/tickets.csv]")
    if reading.dialect is Dialect.QUARTO and isinstance(meta.get("live"), dict):
        del meta["live"]  # quarto-live's own settings
    for key in ("notebook", "live"):  # but not "slides", which a course may use for the address of its own
        if not isinstance(meta.get(key, False), bool):
            refuse(key, "true or false")
    if not isinstance(meta.get("minutes", 1), int):
        refuse("minutes", "a whole number")


def _check_names(reading: Reading) -> None:
    """Of a native page. Any name that is far from ours is for the course's templates."""
    unused = [known for known in _KNOWN if known not in reading.meta]
    for key, value in reading.meta.items():
        at = reading.meta_places.get(key, Place(reading.file, 1))
        if key == "slides" and not isinstance(value, bool | list | dict) and not re.search(r"/|\.\w", str(value)):
            cause = f'"slides" makes a deck only if it is true, and "{value}" is no address either.'
            reading.faults.append(warning(cause, "Write slides: true, without quotes.", at, kind=Kind.MISSPELT))
        if not isinstance(key, str) or key in _KNOWN:
            continue
        fitting = unused if moment_of(value) else [name for name in unused if name not in _SWITCHES_AND_DATES]
        if fault := holds_back_in_vain(key, value, reading.meta, at):
            reading.faults.append(fault)
        elif remedy := _FROM_OTHER_TOOLS.get(key) or suggestion(key, fitting, likeness=0.8):
            reading.faults.append(Fault(f'There is no setting "{key}".', remedy.strip(), at))
