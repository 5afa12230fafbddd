"""Applies the settings of a book's page: those of its folders, its front matter and a notebook's metadata."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from cutline.errors import Kind, Place, ignored, warning
from cutline.page import Dialect
from cutline.read import declared_settings, notebook_settings, quarto_settings, schedule, slides
from cutline.read.book_settings import cell_defaults, macros_of, web_formats
from cutline.read.filters import quarto_filters
from cutline.read.front_matter import take_front_matter
from cutline.read.reading import Reading
from cutline.read.yaml_text import dig, listed, merged, place_of, switch

_SHOWN_TEXTS = ("title", "subtitle", "description", "abstract", "nocite")
_DETAILS = ("author", "date", "date-format", "categories", "image", "image-alt", "order")  # for bylines and listings
_DATES_THAT_MOVE = ("today", "now", "last-modified")
_CELL_IN_OTHER_LANGUAGE = re.compile(r"^ *`{3,} *\{(r|julia)\b", re.M | re.I)


def apply_folder_settings(reading: Reading) -> None:
    """Comes before all other settings. Only Quarto has any for a folder."""
    if reading.dialect is Dialect.QUARTO:
        folder = posixpath.dirname(reading.file)
        reading.folder_settings, faults = quarto_settings.folder_settings(folder, _loader(reading))
        reading.faults += faults
        reading.offer = notebook_settings.with_quartos(reading.offer, reading.folder_settings, reading.faults)
        _apply_quartos({}, reading, Place(reading.file, 1))


def take_settings(text: str, at: Place, reading: Reading) -> tuple[str, Place]:
    """Applies the front matter, and gives the rest of the page's text and its place."""
    body, body_at = take_front_matter(text, at, reading)
    meta = reading.meta
    apply_settings(reading.front_matter, reading, at)
    if reading.dialect is Dialect.QUARTO:
        inherited = reading.folder_settings | reading.own_settings
        meta |= {key: str(inherited[key]) for key in _SHOWN_TEXTS if key not in meta and listed(inherited.get(key))}
        meta |= {key: inherited[key] for key in _DETAILS if key not in meta and inherited.get(key)}
        if meta.get("date") in _DATES_THAT_MOVE:
            remedy = "It would differ from one build to the next, so write the date."
            reading.faults.append(ignored("date", meta.pop("date"), reading.meta_places.get("date", at), remedy=remedy))
    meta |= {key: merged(of_project, meta[key]) for key, of_project in reading.defaults.front_matter.items()}
    if isinstance(meta.get("subtitle"), str):
        meta.setdefault("description", meta["subtitle"])
    if reading.file.lower().endswith(".qmd"):
        body = _as_frozen(text, body, body_at, reading)
    return body, body_at


def apply_settings(settings: Any, reading: Reading, at: Place) -> None:
    """Those of front matter, a notebook's metadata, or a later block of settings in a Quarto page."""
    if not isinstance(settings, Mapping):
        return
    reading.meta |= {name: settings[name] for name in schedule.SETTINGS if settings.get(name) is not None}
    reading.meta |= {name: is_on for name in ("slides", "live") if (is_on := switch(settings.get(name))) is not None}
    reading.faults += declared_settings.unused_in_page(settings, reading.dialect, reading.refers_to, at)
    if reading.dialect is Dialect.QUARTO:
        _apply_quartos(settings, reading, at)
    else:
        _apply_mysts(settings, reading, at)
    kernel = dig(settings, "kernelspec") or dig(settings, "jupyter", "kernelspec")
    language = str(dig(kernel, "language") or dig(settings, "language_info", "name") or "python").lower()
    if "python" not in language and language != reading.language:
        reading.language = language
        if reading.executes and reading.defaults.may_execute:
            cause = f'Only Python is run, and this page is in "{language}".'
            remedy = "Any outputs saved in it are shown. Turn its execution off to say that this is meant."
            reading.faults.append(warning(cause, remedy, at, kind=Kind.OUTPUT))


def _apply_mysts(settings: Mapping[str, Any], reading: Reading, at: Place) -> None:
    reading.cell_defaults |= cell_defaults(settings, at)
    reading.macros |= macros_of(settings.get("math"))
    if reading.dialect is not Dialect.JUPYTER_BOOK:
        reading.offer = notebook_settings.with_mysts(reading.offer, settings, reading.file, reading.faults)
    for variables in (settings.get("substitutions"), dig(settings, "myst", "substitutions")):
        if isinstance(variables, Mapping):
            reading.variables |= variables
    modes = (settings.get("execute"), dig(settings, "execute", "enabled"), dig(settings, "mystnb", "execution_mode"))
    skips = (dig(settings, "execute", "skip"), settings.get("skip_execution"))
    if any(switch(mode) is False for mode in modes) or any(map(switch, skips)):
        reading.executes = False
    elif any(switch(mode) or mode in ("force", "cache", "auto", "inline") for mode in modes):
        reading.executes = True
    if (in_temp := switch(dig(settings, "mystnb", "execution_in_temp"))) is not None:
        reading.runs_in_temp = in_temp


def _apply_quartos(settings: Mapping[str, Any], reading: Reading, at: Place) -> None:
    """A page's format decides which of the project's settings hold, so all are worked out again."""
    load = _loader(reading)
    reading.faults += quarto_filters(settings, reading.root, load)
    cell_defaults(settings, at)  # refuses values that are unclear
    own, faults = quarto_settings.with_metadata_files(settings, posixpath.dirname(reading.file), load)
    reading.faults += faults
    reading.offer = notebook_settings.with_quartos(reading.offer, own, reading.faults)
    reading.own_settings = merged(reading.own_settings, own)
    levels = reading.defaults.variables, reading.folder_settings, reading.own_settings
    holding = quarto_settings.resolved(*levels)
    reading.variables, reading.format = holding, holding["format"].rpartition("-")[2]
    formats = web_formats({"format": quarto_settings.formats_of(*levels)})
    reading.given_deck = None
    if name := next((name for name in formats if name.endswith("revealjs")), ""):
        reading.given_deck = slides.quartos_deck(quarto_settings.resolved(*levels, name), reading)
    if switch(dig(holding, "live", "show-solutions")) is False:
        holding.setdefault("solutions", "false")
    reading.cell_defaults = {**reading.defaults.cell_options, **cell_defaults(holding, at)}
    if reading.format != "html":
        reading.cell_defaults.setdefault("echo", False)  # slides and dashboards show no code unless asked to
    reading.executes = _is_running_on(holding["execute"], reading)
    named = (*listed(reading.folder_settings.get("bibliography")), *listed(own.get("bibliography")))
    from_other_files = [name for name in named if place_of(name).file not in ("", reading.file)]
    reading.bibliography = [reading.path_of(name, place_of(name)) for name in from_other_files]


def _is_running_on(execute: Mapping[str, Any], reading: Reading) -> bool:
    if execute.get("engine") == "markdown":
        return False
    names = ("ipynb", "enabled") if reading.file.lower().endswith(".ipynb") else ("enabled",)
    given = [switch(execute.get(name)) for name in names]
    return next((is_on for is_on in given if is_on is not None), reading.defaults.executes)


def _loader(reading: Reading) -> quarto_settings.Load:
    """Also reports what each file of settings asks for in vain."""

    def load(file: str) -> Any:
        is_new = file not in reading.settings_files
        settings = reading.settings_file(file)
        if is_new and isinstance(settings, Mapping) and not file.endswith("/_extension.yml"):
            reading.faults += declared_settings.QUARTO_PAGE.unused(settings, "setting", is_metadata=lambda _: True)
            reading.faults += quarto_filters(settings, reading.root, reading.settings_file)
            cell_defaults(settings, Place(file, 1))  # refuses values that are unclear
        return settings

    return load


def _as_frozen(text: str, body: str, at: Place, reading: Reading) -> str:
    """The body as Quarto saved it, if the page is frozen, or if it can't be run and has not changed since."""
    freeze = dig(reading.variables, "execute", "freeze")
    can_run = reading.defaults.may_execute and not (freeze == "auto" and _CELL_IN_OTHER_LANGUAGE.search(body))
    if not reading.executes or switch(freeze) is False or (can_run and not switch(freeze)):
        return body
    from cutline.read.frozen import find_frozen, lost_marks, thawed

    frozen = find_frozen(text, reading)
    if frozen is None:
        return body
    if not frozen.is_current:
        outcome = "the text of that time is published, as in Quarto" if switch(freeze) else "they are not shown"
        cause = f"This page has changed since its results were saved in _freeze, so {outcome}."
        reading.faults.append(warning(cause, "Render it with Quarto again.", Place(reading.file, 1), kind=Kind.OUTPUT))
        if not switch(freeze):
            return body
    reading.executes, reading.obstacle = False, lost_marks(frozen, body, reading.file)
    return thawed(frozen, body, at, reading)
