"""What the compute stage hands to the render stage: plain strings, so that rendering needs no heavy library."""

from typing import NamedTuple

ID_PREFIX = "\x01"  # stands for the figure's own id inside a drawing, so that two drawings never share an id
FAILED = "⟨failed⟩"  # the value of an expression whose fault is already reported


class Value(NamedTuple):
    """Text inside a sentence. It is never read again as Markdown, Jinja or HTML."""

    text: str


class Printed(NamedTuple):
    text: str


class Html(NamedTuple):
    """Markup that the author marked as safe."""

    html: str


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
    least_width: int  # in pixels, to keep its text readable; 0 for a canvas, which fits every screen


class FigureOutput(NamedTuple):
    drawing: Drawing
    name: str
    description: list[str]
    table: TableOutput | None
    caption: str = ""
    label: str = ""
    described: bool = True  # False when only its kind, titles and text could be told, so it needs a fig-alt
    name_is_caption: bool = True  # False when the name was computed, and so must not be shown as a caption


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


Exhibit = TableOutput | FigureOutput | WidgetOutput
Output = Value | Printed | Html | Exhibit
