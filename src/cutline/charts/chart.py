"""A chart is one object: a drawing, a short name, a long description and the data."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.charts.own_tracks import mark_tracks, table_tracks
from cutline.charts.table import Table
from cutline.describe import figure_output
from cutline.draw.canvas import Canvas
from cutline.errors import CutlineError, Fault
from cutline.outputs import Animation, Drawing, FigureOutput, Track, WebChart
from cutline.phrases import Wording
from cutline.theme.wording import worded

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Described:
    """Has a name and a description. `description` is in English where Cutline wrote it, and may be changed."""

    def __init__(self, name: str, description: str | Iterable[Wording]) -> None:
        items = [description] if isinstance(description, str) else list(description or [])
        texts = [worded(item).strip() for item in items]
        self.name, self.description = name, list(filter(None, texts))
        self._phrases = {text: item for text, item in zip(texts, items, strict=True) if not isinstance(item, str)}
        if not str(name or "").strip() or not self.description:
            cause = "A chart needs a name and a description, for readers who can't see it."
            raise CutlineError(Fault(cause, "Give both."))

    def wording(self) -> list[Wording]:
        """The description, with Cutline's own sentences in a form that can be put into any language."""
        return [self._phrases.get(text, text) for text in self.description]

    def __repr__(self) -> str:
        return "\n".join([self.name, *self.description])


class Chart(Described):
    """`drawing` is a Canvas or any matplotlib Figure. `description` is its opening sentence, or that and details.

    `places` has a point of the canvas for each row of the table, where Explore marks that row.
    """

    def __init__(
        self,
        drawing: "Canvas | Figure",
        *,
        name: str,
        description: str | Iterable[Wording],
        table: Table | None = None,
        caption: str = "",
        label: str = "",
        places: Iterable[tuple[float, float]] = (),
        tracks: Iterable[Track] = (),
    ) -> None:
        super().__init__(name, description)
        self.drawing, self.tracks = drawing, tuple(tracks)
        self.table = table if table is None or isinstance(table, Table) else Table.from_frame(table)
        self.caption, self.label, self.places = caption, label, list(places)
        if self.places and not (
            isinstance(drawing, Canvas) and self.table and len(self.places) == len(self.table.rows)
        ):
            raise CutlineError("places needs a Canvas, and one point of it for each row of the table.")
        self.in_english = self.caption_in_english = False

    @property
    def figure(self) -> "Figure":
        return self.drawing.figure if isinstance(self.drawing, Canvas) else self.drawing

    def save(self, path: str | Path) -> None:
        """Writes an SVG file, or any other format that matplotlib knows by its suffix."""
        if Path(path).suffix.lower() == ".svg":
            Path(path).write_text(self._draw().standalone, encoding="utf-8")
        else:
            self.figure.savefig(path, dpi=200)

    def output(self) -> FigureOutput:
        table = self.table.output() if self.table else None
        drawing, tracks = self._drawn_with_tracks()
        return FigureOutput(
            drawing,
            self.name,
            self.wording(),
            table,
            self.caption,
            self.label,
            in_english=self.in_english,
            caption_in_english=self.caption_in_english,
            tracks=tuple(tracks),
        )

    def _drawn_with_tracks(self) -> tuple[Drawing | WebChart | Animation, Sequence[Track]]:
        if self.tracks:
            return self._draw(), self.tracks
        if isinstance(self.drawing, Canvas):
            tracks = table_tracks(self.table, self.drawing, self.places) if self.table else mark_tracks(self.drawing)
            return self._draw(), tracks
        read = figure_output(self.drawing, self.name)
        return read.drawing, read.tracks or (table_tracks(self.table) if self.table else ())

    def _draw(self) -> Drawing:
        if isinstance(self.drawing, Canvas):
            return self.drawing.to_drawing(self.name)
        from cutline.draw.figures import draw_figure

        return draw_figure(self.drawing, self.name)

    def _repr_html_(self) -> str:
        return notebook_html([(self.name, self._draw())], self.caption or self.name, self.description, self.table)


def notebook_html(drawings: list[tuple[str, Drawing]], caption: str, text: list[str], table: Table | None) -> str:
    images = "".join(
        f'<img width="560" alt="{escape(name)}" '
        f'src="data:image/svg+xml;base64,{b64encode(drawing.standalone.encode()).decode()}">'
        for name, drawing in drawings
    )
    details = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text) + (table._repr_html_() if table else "")
    return f"{images}<p>{escape(caption)}</p><details><summary>Text description</summary>{details}</details>"
