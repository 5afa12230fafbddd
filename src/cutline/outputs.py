"""What running a step shows. It is all plain data, so that writing a page needs no heavy library."""

from collections.abc import Mapping
from typing import Any, NamedTuple

ID_PREFIX = "\x01"  # stands for the figure's own id inside a drawing, so that two drawings never share an id
FAILED = "⟨failed⟩"  # the value of an expression whose fault is already reported


class TableOutput(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    caption: str = ""
    label: str = ""
    note: str = ""
    marked: tuple[int, ...] = ()  # rows to emphasise
    row_headers: bool = True
    file_rows: list[list[str]] | None = None  # for the CSV download, where it holds more than the page
    file_columns: list[str] | None = None  # and its header, where that differs too


class Drawing(NamedTuple):
    width: float
    height: float
    body: str  # the inside of the svg element, with colours as CSS variables
    standalone: str  # a whole SVG file, with fixed colours
    least_width: int  # in pixels, to keep its text readable on a phone; 0 for one that is always shown whole
    natural_width: int = 0  # in pixels, where there is room; 0 for a canvas


class FigureOutput(NamedTuple):
    drawing: Drawing
    name: str
    description: list[str]
    table: TableOutput | None
    caption: str = ""
    label: str = ""
    described: bool = True  # False when only its kind, titles and text could be told, so it needs a fig-alt
    name_is_caption: bool = True  # False when the name was computed, and so must not be shown as a caption
    in_english: bool = True  # Cutline wrote the description, so it is English whatever the site's language
    caption_in_english: bool = False


class StateOutput(NamedTuple):
    spoken: str
    summary: str
    verdict: str  # "yes", "no" or ""


class WidgetOutput(NamedTuple):
    """Row i of the table holds every string that state i shows."""

    drawings: list[tuple[str, Drawing]]
    name: str
    description: list[str]
    table: TableOutput
    states: list[StateOutput]
    start: int
    readings: list[int]  # the columns shown beside the control
    matrix: tuple[str, str] | None  # the two classes, when the last four columns are TP, FN, FP and TN
    caption: str = ""
    label: str = ""
    in_english: bool = False  # as for a figure
    caption_in_english: bool = False


Exhibit = TableOutput | FigureOutput | WidgetOutput

FIGURE = "application/x-cutline-figure"  # holds a FigureOutput
TABLE = "application/x-cutline-table"  # holds a TableOutput
WIDGET = "application/x-cutline-widget"  # holds a WidgetOutput
ERROR = "application/x-cutline-error"  # holds the text of an exception that the author expects
HTML, MARKDOWN, LATEX, TEXT = "text/html", "text/markdown", "text/latex", "text/plain"
# Of the forms in which an output comes, the page shows the first in this list.
PRIORITY = (FIGURE, WIDGET, TABLE, ERROR, HTML, MARKDOWN, LATEX, "image/svg+xml", "image/png", "image/jpeg", TEXT)


class Output(NamedTuple):
    """Jupyter's MIME bundle: one thing, in each of the forms that it can take."""

    data: Mapping[str, Any]
    meta: Mapping[str, Any] = {}

    @property
    def mime(self) -> str:
        """The form to show, or nothing if the page can show none."""
        return next((mime for mime in PRIORITY if mime in self.data), "")

    @property
    def content(self) -> Any:
        return self.data.get(self.mime)

    @property
    def kind(self) -> str:
        """What a caption would number it as: "figure", "table" or nothing."""
        if self.mime in (FIGURE, WIDGET) or self.mime.startswith("image/"):
            return "figure"
        return "table" if self.mime == TABLE else ""


def plain(text: str) -> Output:
    """Text that is never read again as Markdown, Jinja or HTML."""
    return Output({TEXT: text})


def printed(text: str) -> Output:
    return Output({TEXT: text}, {"stream": "stdout"})


def exhibited(exhibit: Exhibit) -> Output:
    mime = {FigureOutput: FIGURE, TableOutput: TABLE, WidgetOutput: WIDGET}[type(exhibit)]
    return Output({mime: exhibit})
