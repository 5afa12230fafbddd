"""Figures, tables and widgets as HTML, with their numbers and downloads."""

import re
from collections.abc import Callable
from string import ascii_lowercase
from typing import NamedTuple

from markupsafe import Markup

from cutline import theme
from cutline.document.words import word_for
from cutline.outputs import (
    ID_PREFIX,
    Animation,
    Drawing,
    Exhibit,
    FigureOutput,
    TableOutput,
    WebChart,
    WidgetOutput,
)
from cutline.page.tree import Number
from cutline.phrases import English, Phrase
from cutline.read.placeholders import without_placeholders
from cutline.theme.languages import ENGLISH
from cutline.theme.wording import in_cell, is_translated, worded
from cutline.write.downloads import as_csv
from cutline.write.files import PageFiles
from cutline.write.media import Media
from cutline.write.templates import Templates
from cutline.write.tracks import tracks_script

_ENGLISH = Markup(' lang="en" dir="ltr"')
_NUMERIC = re.compile(r"(< ?)?[-−+$€£]?[\d.∞]([^A-Za-z]|to|e[-+]|\([A-Z]+\))*|not defined.*|missing|")


class Said(NamedTuple):
    """An item of a description."""

    text: str
    in_its_language: Markup  # the attributes that it needs if it is not in the page's language
    is_about_table: bool = False  # so it is not printed without that


class Exhibits:
    """`with_maths` turns a name into HTML, typesetting what is between dollar signs."""

    def __init__(self, templates: Templates, files: PageFiles, with_maths: Callable[[str], Markup]) -> None:
        self._templates, self._files, self.with_maths = templates, files, with_maths
        self.media = Media(templates, files)
        self._english = Markup() if templates.language.is_english else _ENGLISH
        self._scripts: set[str] = set()

    def html(self, exhibit: Exhibit, number: Number | None, caption: Markup, alt: str) -> Markup:
        language = self._templates.language
        is_foreign = exhibit.in_english and not language.is_english
        in_its_language = _ENGLISH if is_foreign else Markup()
        if isinstance(exhibit, TableOutput):
            content = self.table(exhibit, number.name if number else word_for("table", language), in_its_language)
            caption = _marked_if_ours(caption, exhibit) if is_foreign else caption
            return self.captioned(content, number, caption, "table") if number else content
        assert number
        name, description = worded(exhibit.name, language), self._description(exhibit, alt)
        drawings = [(name, exhibit.drawing)] if isinstance(exhibit, FigureOutput) else exhibit.drawings
        downloads, shown = [], []
        for position, (drawing_name, drawing) in enumerate(drawings):
            stem, kind = number.stem, "SVG"
            if len(drawings) > 1:
                stem, kind = stem + ascii_lowercase[position % 26], f"SVG {position + 1}"
            # The opening sentence is the picture's own text, so that it is heard without opening anything.
            opening = description[0] if description and position == 0 else Said(drawing_name, in_its_language)
            if is_foreign and not opening.in_its_language:  # an explorer's stage is marked as English
                opening = Said(opening.text, Markup(' lang="{}"').format(language.code))
            if isinstance(drawing, WebChart):
                shown.append(self.media.web_chart(drawing, number.name, opening.text, opening.in_its_language))
            elif isinstance(drawing, Animation):
                shown.append(self.media.animation(drawing, opening.text, opening.in_its_language))
            else:
                downloads.append(self._download(f"{stem}.svg", drawing.standalone.encode(), kind))
                shown.append(self._svg(drawing_name, drawing, stem, opening))
        table = exhibit.table
        if table:
            downloads.append(self._download(f"{number.stem}.csv", as_csv(table), "CSV"))
        if isinstance(exhibit, WidgetOutput):
            table = exhibit.table._replace(marked=(exhibit.start,))
        if not caption and (isinstance(exhibit, WidgetOutput) or exhibit.name_is_caption):
            caption = self.with_maths(name)
        caption = _marked_if_ours(caption, exhibit) if is_foreign else caption
        return self._templates.render(
            "parts/chart.html" if isinstance(exhibit, FigureOutput) else "parts/widget.html",
            exhibit=exhibit,
            number=number,
            caption=caption,
            drawings=shown,
            description=description,
            explore=self._explore(exhibit, number),
            table=table and self.table(table, language.say("Data of {figure}", figure=number.name), in_its_language),
            in_its_language=in_its_language,
            say_in_its_language=(ENGLISH if is_foreign else language).html,
            downloads=downloads,
        )

    def captioned(self, content: Markup, number: Number, caption: Markup, kind: str) -> Markup:
        return self._templates.render(
            "parts/captioned.html", content=content, number=number, caption=caption, kind=kind
        )

    def table(self, table: TableOutput, name: str, in_its_language: str = "") -> Markup:
        kinds = [_kind(column) for column in zip([""] * len(table.columns), *table.rows, strict=True)]
        language = self._templates.language
        if isinstance(table.note, English) and is_translated(table.note.wording, language):
            columns, *cells_by_row = ([in_cell(text, language) for text in row] for row in (table.columns, *table.rows))
            table = table._replace(columns=columns, rows=cells_by_row, note=in_cell(table.note, language))
            in_its_language = ""
        rows = []
        for number, row in enumerate(table.rows):
            cells, headers = list(zip(row, kinds, strict=True)), int(table.row_headers and bool(row[0].strip()))
            heading = [(_breakable(text) if kind == "t" else text, kind) for text, kind in cells[:headers]]
            rows.append((number in table.marked, heading, cells[headers:]))
        header = zip(map(self._heading, table.columns), kinds, strict=True)
        return self._templates.render(
            "parts/table.html", name=name, header=header, rows=rows, note=table.note, in_its_language=in_its_language
        )

    def script_on_demand(self, name: str) -> str:
        """The address of one of the theme's scripts that load on first use. A page gives it only once."""
        if name in self._scripts:
            return ""
        self._scripts.add(name)
        script = theme.script_on_demand(name, self._templates.language.translations).encode()
        return self._files.add_script(name, script)

    def _heading(self, column: str) -> Markup:
        return self.with_maths(column) if "$" in column else _breakable(without_placeholders(column))

    def _description(self, exhibit: FigureOutput | WidgetOutput, alt: str) -> list[Said]:
        """The opening and then the details. An author's own alt text opens it."""
        language = self._templates.language
        items = [Said(alt, Markup())] if alt else []
        for item in exhibit.description:
            is_english = exhibit.in_english if isinstance(item, str) else not is_translated(item, language)
            if (text := worded(item, language)) != alt:
                is_about_table = isinstance(item, Phrase) and "the table" in item.message.lower()
                items.append(Said(text, self._english if is_english else Markup(), is_about_table))
        return items

    def _explore(self, exhibit: FigureOutput | WidgetOutput, number: Number) -> dict[str, str] | None:
        """The addresses of what a chart's Explore button loads."""
        if not any(track.spots for track in exhibit.tracks):
            return None
        language = self._templates.language
        points = tracks_script(exhibit, language.say("Points of {figure}", figure=number.name), language)
        return {"points": self._files.add_by_content(points, "js"), "explorer": self.script_on_demand("explore")}

    def _svg(self, name: str, drawing: Drawing, stem: str, opening: Said) -> Markup:
        body = Markup(drawing.body.replace(ID_PREFIX, f"cl-{stem}"))
        return self._templates.render("parts/drawing.html", name=name, drawing=drawing, body=body, opening=opening)

    def _download(self, name: str, content: bytes, kind: str) -> dict[str, str]:
        name = self._files.download_name(name)
        return {"name": name, "url": self._files.add(name, content), "kind": kind}


def _marked_if_ours(caption: Markup, exhibit: Exhibit) -> Markup:
    """A built-in's own caption is English, unless a cell's option or a block has replaced it."""
    if exhibit.caption_in_english and caption.striptags() == exhibit.caption:
        return Markup("<span{}>{}</span>").format(_ENGLISH, caption)
    return caption


def _breakable(name: str) -> Markup:
    """A long name such as billing/refund_requested may wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/])(?=[^\W\d_])", name))


def _kind(column: tuple[str, ...]) -> Markup:
    """The class of a column's cells: numbers, short words that don't wrap, or text that does."""
    if all(map(_NUMERIC.fullmatch, column)):
        return Markup("n")
    return Markup("w" if max(map(len, column)) <= 14 else "t")
