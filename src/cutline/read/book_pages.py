"""What the formats of other tools share: their settings, and their Markdown in either dialect."""

import posixpath
from collections.abc import Mapping
from typing import Any

from cutline.errors import Place
from cutline.page import Dialect, Nodes
from cutline.read.book_settings import cell_defaults, dig, macros_of
from cutline.read.front_matter import take_front_matter
from cutline.read.myst import MystScanner
from cutline.read.quarto import QuartoScanner
from cutline.read.reading import Reading
from cutline.read.scanner import Scanner
from cutline.read.yaml_text import load_typed, switch


def read_markdown(text: str, reading: Reading) -> Nodes:
    """A MyST or Quarto page."""
    body, at = take_settings(text, Place(reading.file, 1), reading)
    return scanner_for(reading, body, at).scan()


def scanner_for(reading: Reading, text: str, at: Place) -> Scanner:
    return QuartoScanner(reading, text, at) if reading.dialect is Dialect.QUARTO else MystScanner(reading, text, at)


def take_settings(text: str, at: Place, reading: Reading) -> tuple[str, Place]:
    """Applies the front matter, and gives the rest of the text and its place."""
    rest = take_front_matter(text, at, reading)
    apply_settings(reading.meta, reading, at)
    if isinstance(reading.meta.get("subtitle"), str):
        reading.meta.setdefault("description", reading.meta["subtitle"])
    return rest


def apply_folder_settings(reading: Reading) -> None:
    """Quarto's _metadata.yml holds for every page under its folder."""
    folders = posixpath.dirname(reading.file).split("/")
    for depth in range(len(folders) + 1 if reading.dialect is Dialect.QUARTO else 0):
        at = Place(posixpath.join(*folders[:depth], "_metadata.yml"), 1)
        apply_settings(load_typed(reading.optional_file(at.file), at, "This file"), reading, at)


def apply_settings(settings: Any, reading: Reading, at: Place) -> None:
    """Those of a page's front matter, a notebook's metadata or a folder."""
    reading.cell_defaults |= cell_defaults(settings)
    reading.macros |= macros_of(dig(settings, "math"))
    for variables in (dig(settings, "substitutions"), dig(settings, "myst", "substitutions")):
        if isinstance(variables, Mapping):
            reading.variables |= variables
    switches = (
        dig(settings, "execute"),
        dig(settings, "execute", "enabled"),
        dig(settings, "mystnb", "execution_mode"),
    )
    skips = (dig(settings, "execute", "skip"), dig(settings, "skip_execution"))
    if any(switch(value) is False for value in switches) or any(map(switch, skips)):
        reading.executes = False
    elif any(switch(value) or value in ("force", "cache", "auto", "inline") for value in switches):
        reading.executes = True
    kernel = dig(settings, "kernelspec") or dig(settings, "jupyter", "kernelspec")
    language = str(dig(kernel, "language") or dig(settings, "language_info", "name") or "python").lower()
    if "python" not in language and language != reading.language:
        reading.language = language
        if reading.executes and reading.defaults.may_execute:
            remedy = "Any outputs saved in it are shown. Turn its execution off to say that this is meant."
            reading.fault(f'Only Python is run, and this page is in "{language}".', remedy, at)
