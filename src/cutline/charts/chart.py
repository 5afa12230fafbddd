"""A chart is one object: a drawing, a short name, a long description and the data."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from cutline.charts.table import Table
from cutline.draw.canvas import Canvas
from cutline.draw.figures import draw_figure
from cutline.errors import CutlineError, Fault
from cutline.outputs import Drawing, FigureOutput


class Chart:
    """`drawing` is a Canvas or any matplotlib Figure. `description` is one paragraph or several."""

    def __init__(
        self,
        drawing: Canvas | Figure,
        *,
        name: str,
        description: str | Iterable[str],
        table: Table | None = None,
        caption: str = "",
        label: str = "",
    ) -> None:
        self.drawing, self.name, self.description = drawing, name, required_text(name, description)
        self.table = table if table is None or isinstance(table, Table) else Table.from_frame(table)
        self.caption, self.label = caption, label
        self.in_english = self.caption_in_english = False

    @property
    def figure(self) -> Figure:
        return self.drawing.figure if isinstance(self.drawing, Canvas) else self.drawing

    def save(self, path: str | Path) -> None:
        """Writes an SVG file, or any other format that matplotlib knows by its suffix."""
        if Path(path).suffix.lower() == ".svg":
            Path(path).write_text(self._draw().standalone, encoding="utf-8")
        else:
            self.figure.savefig(path, dpi=200)

    def output(self) -> FigureOutput:
        table = self.table.output() if self.table else None
        return FigureOutput(
            self._draw(),
            self.name,
            self.description,
            table,
            self.caption,
            self.label,
            in_english=self.in_english,
            caption_in_english=self.caption_in_english,
        )

    def _draw(self) -> Drawing:
        if isinstance(self.drawing, Canvas):
            return self.drawing.to_drawing(self.name)
        return draw_figure(self.drawing, self.name)

    def __repr__(self) -> str:
        return "\n".join([self.name, *self.description])

    def _repr_html_(self) -> str:
        return notebook_html([(self.name, self._draw())], self.caption or self.name, self.description, self.table)


def required_text(name: str, description: str | Iterable[str]) -> list[str]:
    paragraphs = [text.strip() for text in ([description] if isinstance(description, str) else description or [])]
    if not str(name or "").strip() or not any(paragraphs):
        raise CutlineError(Fault("A chart needs a name and a description, for readers who can't see it.", "Give both."))
    return [text for text in paragraphs if text]


def notebook_html(drawings: list[tuple[str, Drawing]], caption: str, text: list[str], table: Table | None) -> str:
    images = "".join(
        f'<img width="560" alt="{escape(name)}" '
        f'src="data:image/svg+xml;base64,{b64encode(drawing.standalone.encode()).decode()}">'
        for name, drawing in drawings
    )
    details = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text) + (table._repr_html_() if table else "")
    return f"{images}<p>{escape(caption)}</p><details><summary>Text description</summary>{details}</details>"
