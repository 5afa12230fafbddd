"""Reads what the probes in an SVG of Vega's report: its views, their items, and their axes and legends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from cutline.describe.marks import NotRead
from cutline.describe.scales import Floats
from cutline.describe.web.vega_probes import FIELD, ITEM, Json, Layer, Probed

_SHIFT = re.compile(r"translate\(([^,]+),([^)]+)\)")


@dataclass(eq=False)
class Items:
    """What one layer drew in one view, or one of its lines or areas."""

    layer: Layer
    values: dict[str, list[str]]  # by property, with a value for each item
    shift: Floats  # of its group within the view
    _numbers: dict[str, Floats] = field(default_factory=dict)

    def numbers(self, name: str) -> Floats:
        """NaN where an item has no such property."""
        if name not in self._numbers:
            texts = self.values.get(name, [""])
            is_constant = texts.count(texts[0]) == len(texts)  # as most properties are
            parsed = [float(text or "nan") for text in (texts[:1] if is_constant else texts)]
            self._numbers[name] = np.broadcast_to(parsed, len(self.values["x"]))
        return self._numbers[name]


class Ends(NamedTuple):
    """The first and last value of a scale, and the pixels at which they are drawn. Categories count from 0."""

    values: Floats
    pixels: Floats
    reach: Floats  # the pixels at the ends of its range


class Label(NamedTuple):
    text: str
    at: list[str]  # its pixel on an axis; in a legend, its value and then its look in each of the legend's channels


class Guide(NamedTuple):
    """An axis or a legend."""

    spec: Json
    title: str
    labels: list[Label]
    date_format: str


@dataclass(eq=False)
class View:
    """One panel."""

    origin: Floats  # its top left, in the drawing
    size: Floats
    titles: list[str]
    ends: dict[str, Ends]  # by scale
    items: list[Items] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)


class Scene:
    """What the probes report."""

    def __init__(self, probed: Probed, text: str) -> None:
        self._probed, svg = probed, fromstring(text)
        self.scales = probed.scales
        self.size = np.array([svg.get("width"), svg.get("height")], dtype=float)
        self.views: list[View] = []
        self.guides: list[Guide] = []
        (canvas,) = (child for child in svg if child.tag.endswith("}g"))
        root = canvas[0][0]
        self.title, self.subtitle = _titles_in(root)
        self._read_group(root, _shift(canvas), None, [])

    def _read_group(self, group: Element, origin: Floats, view: View | None, titles: list[str]) -> None:
        origin = origin + _shift(group)
        marks = [(mark, self._probed.subject(mark)) for mark in _marks_in(group)]
        for mark, subject in marks:
            if isinstance(subject, list):
                view = self._view(subject, _fields(mark[0]), origin, titles)
                self.views.append(view)
        for mark, subject in marks:
            if isinstance(subject, Layer) and view:
                values = dict(zip(subject.properties, (each.split(ITEM) for each in _fields(mark[0])), strict=True))
                if any(map(any, values.values())):
                    view.items.append(Items(subject, values, origin - view.origin))
            elif isinstance(subject, dict):
                self.guides.append(_guide(subject, mark))
                if view:
                    view.guides.append(self.guides[-1])
            elif _role(mark) not in ("mark", "probe", "title"):
                for inner in mark:
                    own = _facet_titles(group, inner) if _role(mark) == "scope" else []
                    self._read_group(inner, origin, view, [*titles, *own])

    def _view(self, scales: list[str], fields: list[str], origin: Floats, titles: list[str]) -> View:
        ends = {}
        for name, text in zip(scales, fields[2:], strict=True):
            numbers = np.array([each or "nan" for each in text.split(ITEM)], dtype=float)
            is_counted = self.scales[name].get("type") in ("band", "point")
            if numbers[6] > 2 and np.isfinite(numbers[2:4]).all() and self.scales[name].get("type") == "linear":
                raise NotRead("a scale of several straight pieces")
            ends[name] = Ends(np.array([0, numbers[6] - 1]) if is_counted else numbers[:2], numbers[2:4], numbers[4:6])
        return View(origin, np.array([each or 0 for each in fields[:2]], dtype=float), titles, ends)


def _marks_in(group: Element) -> Iterator[Element]:
    """Vega writes a group as its background, a `g` that holds its marks, and its foreground."""
    return (mark for child in group if child.tag.endswith("}g") for mark in child)


def _role(mark: Element) -> str:
    return mark.get("class", "").partition("role-")[2].partition(" ")[0]


def _shift(element: Element) -> Floats:
    found = _SHIFT.match(element.get("transform", ""))
    return np.array(found.groups() if found else (0, 0), dtype=float)


def _fields(element: Element) -> list[str]:
    return element.get("aria-label", "").split(FIELD)


def _words(element: Element) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _text_of(role: str, element: Element) -> str:
    return next((_words(each) for each in element.iter() if _role(each) == role), "")


def _titles_in(group: Element) -> tuple[str, str]:
    title = next((mark for mark in _marks_in(group) if _role(mark) == "title"), Element("g"))
    return _text_of("title-text", title), _text_of("title-subtitle", title)


def _facet_titles(parent: Element, cell: Element) -> list[str]:
    """Such as "shop = North". A cell has its own title, or those of the row and column that it is in."""
    marks = {_role(mark): mark for mark in _marks_in(parent)}
    names = {way: _words(marks[f"{way}-title"]) for way in ("row", "column") if f"{way}-title" in marks}
    values = [("column", _titles_in(cell)[0])]
    for way, side in (("row", 1), ("column", 0)):
        for header in (*marks.get(f"{way}-header", ()), *marks.get(f"{way}-footer", ())):
            if abs(_shift(header)[side] - _shift(cell)[side]) < 2:
                values.append((way, _titles_in(header)[0]))
    return [f"{names[way]} = {value}" if names.get(way) else value for way, value in values if value]


def _guide(spec: Json, mark: Element) -> Guide:
    labels, date_format = [], ""
    for text in (text for each in mark.iter() if _role(each) in ("axis-label", "legend-label") for text in each):
        whole, date_format, *at = _fields(text)
        shown = _words(text)
        labels.append(Label(whole if shown.endswith("…") and whole.startswith(shown[:-1]) else shown, at))
    return Guide(spec, _text_of("axis-title", mark) or _text_of("legend-title", mark), labels, date_format)
