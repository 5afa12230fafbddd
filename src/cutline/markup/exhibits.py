"""Figures, tables and widgets as HTML, with their numbers and downloads."""

import re
from base64 import b64encode
from typing import NamedTuple

from markupsafe import Markup

from cutline.markup.downloads import as_csv
from cutline.markup.templates import Templates
from cutline.outputs import ID_PREFIX, Drawing, Exhibit, FigureOutput, TableOutput, WidgetOutput

_NUMERIC = re.compile(r"(< ?)?[-−+$€£]?[\d.∞]([^A-Za-z]|to|e[-+]|\([A-Z]+\))*|not defined.*|missing|")
_MEDIA_TYPES = {"svg": "image/svg+xml", "csv": "text/csv"}


class Number(NamedTuple):
    id: str
    name: str  # "Figure 2"

    @property
    def stem(self) -> str:
        return self.name.lower().replace(" ", "-")


class Exhibits:
    """`self_contained` puts downloads in the page itself rather than in `files`."""

    def __init__(self, templates: Templates, self_contained: bool) -> None:
        self._templates, self._self_contained = templates, self_contained
        self.files: dict[str, bytes] = {}

    def html(self, exhibit: Exhibit, number: Number | None, caption: str) -> Markup:
        if isinstance(exhibit, TableOutput):
            content = self.table(exhibit, number.name if number else "Table")
            return self.captioned(content, number, caption, "table") if number else content
        if number is None:  # out of place, which the outline reports
            return Markup()
        drawings = [(exhibit.name, exhibit.drawing)] if isinstance(exhibit, FigureOutput) else exhibit.drawings
        parts = [f"{number.stem}{'abcdefgh'[n % 8] * (len(drawings) > 1)}" for n in range(len(drawings))]
        downloads = [
            self._download(f"{part}.svg", drawing.standalone.encode(), f"SVG {n}" if len(drawings) > 1 else "SVG")
            for n, (part, (_, drawing)) in enumerate(zip(parts, drawings, strict=True), 1)
        ]
        table = exhibit.table
        if table:
            downloads.append(self._download(f"{number.stem}.csv", as_csv(table), "CSV"))
        if isinstance(exhibit, WidgetOutput):
            table = exhibit.table._replace(marked=(exhibit.start,))
        return self._templates.render(
            "parts/chart.html" if isinstance(exhibit, FigureOutput) else "parts/widget.html",
            exhibit=exhibit,
            number=number,
            caption=caption or exhibit.name,
            drawings=[self._svg(*drawing, part) for part, drawing in zip(parts, drawings, strict=True)],
            table=table and self.table(table, f"Data of {number.name}"),
            downloads=downloads,
        )

    def captioned(self, content: Markup, number: Number, caption: str, kind: str) -> Markup:
        return self._templates.render(
            "parts/captioned.html", content=content, number=number, caption=caption, kind=kind
        )

    def table(self, table: TableOutput, name: str) -> Markup:
        kinds = [_kind(column) for column in zip([""] * len(table.columns), *table.rows, strict=True)]
        rows = []
        for number, row in enumerate(table.rows):
            cells, headers = list(zip(row, kinds, strict=True)), int(table.row_headers and bool(row[0].strip()))
            rows.append((number in table.marked, cells[:headers], cells[headers:]))
        header = zip(table.columns, kinds, strict=True)
        return self._templates.render("parts/table.html", name=name, header=header, rows=rows, note=table.note)

    def _svg(self, name: str, drawing: Drawing, part: str) -> Markup:
        body = Markup(drawing.body.replace(ID_PREFIX, f"cl-{part}"))
        return self._templates.render("parts/drawing.html", name=name, drawing=drawing, body=body)

    def _download(self, name: str, content: bytes, kind: str) -> dict[str, str]:
        if self._self_contained:
            url = f"data:{_MEDIA_TYPES[name[-3:]]};base64,{b64encode(content).decode()}"
        else:
            url, self.files[name] = name, content
        return {"name": name, "url": url, "kind": kind}


def _kind(column: tuple[str, ...]) -> Markup:
    """The class of a column's cells: numbers, short words that don't wrap, or text that does."""
    return Markup("n" if all(map(_NUMERIC.fullmatch, column)) else "w" if max(map(len, column)) <= 14 else "t")
