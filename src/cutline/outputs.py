"""What running a step shows. It is all plain data, so that writing a page needs no heavy library."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cutline.errors import Fault
from cutline.phrases import Wording

ID_PREFIX = "\x01"  # stands for the figure's own id inside a drawing, so that two drawings never share an id
FAILED = "⟨failed⟩"  # the value of an expression whose fault is already reported

# The remedies that warnings about outputs share.
RUN_AGAIN = "Run its cell again."
SHOW_ANOTHER_FORM = "Show a picture or a table of it instead, or hide it with #| output: false."
GIVE_FIG_ALT = "Say what it shows, with #| fig-alt: at the top of its cell."
DAMAGED_CHART = Fault("This chart is not shown, as it is damaged.", RUN_AGAIN)


class TableOutput(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    caption: str = ""
    label: str = ""
    note: str = ""
    marked: tuple[int, ...] = ()  # rows to emphasise
    row_headers: bool = True
    file_cells: list[list[str]] | None = None  # for the CSV download, by column, where it holds more than the page
    file_columns: list[str] | None = None  # and its header, where that differs too
    in_english: bool = False  # Cutline wrote its header and note, whatever the site's language
    caption_in_english: bool = False

    @property
    def file_rows(self) -> list[list[str]]:
        return self.rows if self.file_cells is None else transposed(self.file_cells)


def transposed(cells: Iterable[Iterable[str]]) -> list[list[str]]:
    """Rows as columns, or columns as rows. Long tables are kept as columns, which are far quicker to store and load."""
    return list(map(list, zip(*cells, strict=True)))


class Drawing(NamedTuple):
    width: float
    height: float
    body: str  # the inside of the svg element, with colours as CSS variables
    standalone: str  # a whole SVG file, with fixed colours
    least_width: int  # in pixels, to keep its text readable on a phone; 0 for one that is always shown whole
    natural_width: int = 0  # in pixels, where there is room; 0 for a canvas


class Picture(NamedTuple):
    content: bytes
    suffix: str
    width: int  # in pixels; 0 if unknown
    height: int


class WebChart(NamedTuple):
    """A chart by Plotly, Altair or Bokeh."""

    library: str  # "plotly", "vega" or "bokeh"
    spec: str  # JSON for the library to draw in the browser; empty if the still says it all
    height: int
    still: Picture | None = None
    script: bytes = b""  # the library, where it is not a file in an installed package
    uses_other_sites: bool = False
    packaged_scripts: tuple[str, ...] = ()  # the names of those that are such files


class Animation(NamedTuple):
    frames: list[bytes]
    suffix: str
    milliseconds: int  # for each frame


Spot = tuple[float | str, float | str]


class Track(NamedTuple):
    """One series of a chart, as a reader explores it. Each of its lists has an item for each point."""

    panel: Wording  # empty for a lone panel
    name: Wording
    headings: Sequence[Wording]
    columns: list[list[str]]  # the table's own rounded values
    spots: list[Spot | None]  # as shares of the drawing's width and height, from its top left
    levels: list[float | None]  # from 0 to 1 along the value axis, for the pitch and for the highest and lowest
    # Plotly lays a chart out in the browser, so its spots are data values on a subplot such as "x2y2".
    # For "pie", a spot is the trace's number and the slice's label.
    axes: str = ""
    across: int = 0  # the cells in a row, if the points form a grid
    total: int = 0  # the points in view, if these are only a sample

    @property
    def rows(self) -> list[list[str]]:
        return transposed(self.columns)


class FigureOutput(NamedTuple):
    drawing: Drawing | WebChart | Animation
    name: Wording
    description: Sequence[Wording]  # the opening sentence, and then the details
    table: TableOutput | None
    caption: str = ""
    label: str = ""
    described: bool = True  # False when only its kind, titles and text could be told, so it needs a fig-alt
    name_is_caption: bool = True  # False when the name was computed, and so must not be shown as a caption
    in_english: bool = True  # Cutline wrote the description, so it is English whatever the site's language
    caption_in_english: bool = False
    tracks: tuple[Track, ...] = ()
    fault: str = ""  # what went wrong, if Cutline failed to read the figure


class StateOutput(NamedTuple):
    spoken: str
    summary: str
    verdict: str  # "yes", "no" or ""


class WidgetOutput(NamedTuple):
    """Row i of the table holds every string that state i shows."""

    drawings: list[tuple[str, Drawing]]
    name: str
    description: Sequence[Wording]
    table: TableOutput
    states: list[StateOutput]
    start: int
    readings: list[int]  # the columns shown beside the control
    matrix: tuple[str, str] | None  # the two classes, when the last four columns are TP, FN, FP and TN
    caption: str = ""
    label: str = ""
    in_english: bool = False  # as for a figure
    caption_in_english: bool = False
    tracks: tuple[Track, ...] = ()  # each with a point for every state


Exhibit = TableOutput | FigureOutput | WidgetOutput

FIGURE = "application/x-cutline-figure"  # holds a FigureOutput
TABLE = "application/x-cutline-table"  # holds a TableOutput
WIDGET = "application/x-cutline-widget"  # holds a WidgetOutput
ERROR = "application/x-cutline-error"  # holds the text of an exception that the author expects
FRAME = "application/x-cutline-frame"  # holds a library's HTML for a table of data
NOT_SHOWN = "application/x-cutline-not-shown"  # holds a Fault that says why
ROUNDED = "application/x-cutline-rounded"  # beside a number's text: the places that it was rounded to
SVG = "image/svg+xml"
IMAGES = {SVG: "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
HTML, MARKDOWN, LATEX, TEXT = "text/html", "text/markdown", "text/latex", "text/plain"
# Of the forms in which an output comes, the page shows the first in this list.
PRIORITY = (FIGURE, WIDGET, TABLE, FRAME, ERROR, NOT_SHOWN, HTML, MARKDOWN, LATEX, *IMAGES, TEXT)
# Colours and cursor moves; then titles and links; then changes of character set.
_ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()][0-9A-Z]")


class Output(NamedTuple):
    """Jupyter's MIME bundle: one thing, in each of the forms that it can take."""

    data: Mapping[str, Any]
    meta: Mapping[str, Any] = {}  # Jupyter's own, such as a picture's size
    stream: str = ""  # "stdout" or "stderr", for what was printed
    glued_as: str = ""  # the name under which prose can show it
    is_hidden: bool = False  # it is not shown under its cell
    caption: str = ""  # of a frame
    quoted_code: str = ""  # the line of a syntax error, which is shown only if the cell's code is
    warnings: Sequence[Fault] = ()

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
        if self.mime in (FIGURE, WIDGET, *IMAGES):
            return "figure"
        return "table" if self.mime in (TABLE, FRAME) else ""


def plain(text: str) -> Output:
    """Text that is never read again as Markdown, Jinja or HTML."""
    return Output({TEXT: text})


def printed(text: str, stream: str = "stdout") -> Output:
    return Output({TEXT: text}, stream=stream)


def as_a_terminal_shows(text: str) -> str:
    """Without escape codes, and with only the last state of a line that was written over, such as a progress bar."""
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in _ESCAPE_CODE.sub("", text).split("\n"))
    return "\n".join(_after_backspaces(line) if "\b" in line else line for line in lines)


def _after_backspaces(line: str) -> str:
    kept: list[str] = []
    for character in line:
        if character != "\b":
            kept.append(character)
        elif kept:
            kept.pop()
    return "".join(kept)


def exhibited(exhibit: Exhibit) -> Output:
    mime = {FigureOutput: FIGURE, TableOutput: TABLE, WidgetOutput: WIDGET}[type(exhibit)]
    return Output({mime: exhibit})
