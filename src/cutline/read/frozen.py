"""Reads a page as Quarto saved it in _freeze: Markdown in which each cell has become a div with its outputs."""

import base64
import hashlib
import json
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from cutline.errors import CutlineError, Fault, Place
from cutline.outputs import ERROR, HTML, IMAGES, MARKDOWN, SVG, TEXT, Output, printed
from cutline.read.attributes import Attributes, read_attributes
from cutline.read.cell_options import tag_names
from cutline.read.front_matter import without_front_matter
from cutline.read.reading import Reading
from cutline.term import names_a_solution

_OPENING = re.compile(r"(?P<indent> *)(?P<marks>`{3,}|:{3,}) *(?P<info>\{.*\}|[^`]*?) *")
_PICTURE = re.compile(r"!\[(?P<caption>.*)\]\((?P<path>[^()]+)\)(?P<attributes>\{.*\})?", re.S)
_MIME_TYPES = {f".{suffix}": mime for mime, suffix in IMAGES.items()} | {".jpeg": "image/jpeg"}


class Frozen(NamedTuple):
    markdown: str
    is_current: bool  # the page's file has not changed since


class _Piece(NamedTuple):
    """A div, a fenced block or, without marks, one line of anything else."""

    lines: list[str]
    marks: str = ""
    info: str = ""
    indent: str = ""

    @property
    def attributes(self) -> Attributes:
        return read_attributes(self.info)

    @property
    def inside(self) -> list[str]:
        return [line.removeprefix(self.indent) for line in self.lines[1:-1]]


class _SavedCell:
    def __init__(self, language: str = "python", code: list[str] | None = None) -> None:
        self.language, self.code = language, code or []
        self.options: dict[str, object] = {"echo": bool(code), "output": True, "include": True}
        self.outputs: list[Output] = []

    def as_typed(self) -> list[str]:
        ticks = "`" * max([3, *(len(run) + 1 for line in self.code for run in re.findall("`+", line))])
        return [f"{ticks}{{{self.language}}}", f"#| {json.dumps(self.options)}", *self.code, ticks]


def find_frozen(text: str, reading: Reading) -> Frozen | None:
    file = f"{_folder_of(reading)}/execute-results/html.json"
    if (content := reading.optional_bytes(file)) is None:
        return None
    try:
        saved = json.loads(content)
        markdown = saved["result"]["markdown"].replace("\r\n", "\n")
    except (ValueError, KeyError, TypeError, AttributeError):
        remedy = "Render the page with Quarto again, or delete this file."
        raise CutlineError(Fault("These saved results can't be read.", remedy, Place(file, 1))) from None
    return Frozen(markdown, saved.get("hash") == hashlib.md5(text.encode(), usedforsecurity=False).hexdigest())


def lost_marks(frozen: Frozen, source: str, file: str) -> Fault | None:
    """The error while solutions are held back, if the saved text may not say what the source says is one."""
    if not frozen.is_current and re.search(r"solution|answer|role: *check", source, re.I):
        cause, remedy = "is older than this page", "Render it with Quarto again."
    elif any(names_a_solution(read_attributes(it).classes) for it in re.findall(r"``` *\{\w+ (.*)\}", source)):
        cause, remedy = "lacks the classes in a cell's braces", "Write #| role: solution, and render it again."
    else:
        return None
    return Fault(f"The text in _freeze {cause}, so its solutions can't be held back.", remedy, Place(file, 1))


def thawed(frozen: Frozen, source: str, at: Place, reading: Reading) -> str:
    """Markdown with cells again, whose outputs go to `reading.saved_outputs`. `source` is the page's own, from `at`.

    Blank lines keep the text on the lines where the source has it, for the sake of warnings.
    """
    source_lines = source.split("\n")
    lines: list[str] = []
    is_after_cell = True
    for piece in _pieces(without_front_matter(frozen.markdown, at)[0].split("\n"), whole_divs={"cell"}):
        if piece.marks.startswith(":"):
            for cell in _cells(piece, reading):
                typed = [piece.indent + line for line in cell.as_typed()]
                first = at.line + len(lines) + 1  # a cell's place is after its options, even if it has no code
                reading.saved_outputs |= dict.fromkeys(range(first, first + len(typed)), cell.outputs)
                lines += typed
            lines.append("")
            is_after_cell = True
        elif not is_after_cell:
            lines += piece.lines
        elif piece.lines[0].strip():
            if piece.lines[0] in source_lines[len(lines) :]:
                lines += [""] * source_lines[len(lines) :].index(piece.lines[0])
            lines += piece.lines
            is_after_cell = False
    return "\n".join(lines) + "\n"


def _pieces(lines: list[str], whole_divs: set[str]) -> Iterator[_Piece]:
    """Only a div with one of these classes is a piece. Any other is just its lines."""
    start = 0
    while start < len(lines):
        opening = _OPENING.fullmatch(lines[start])
        if opening and ("`" in opening["marks"] or whole_divs & set(read_attributes(opening["info"]).classes)):
            end = _end_of(lines, start)
            yield _Piece(lines[start:end], opening["marks"], opening["info"], opening["indent"])
        else:
            end = start + 1
            yield _Piece(lines[start:end])
        start = end


def _end_of(lines: list[str], start: int) -> int:
    """The line after the div or fenced block that opens at `start`."""
    still_open: list[str] = []
    for number in range(start, len(lines)):
        if not (line := _OPENING.fullmatch(lines[number])):
            continue
        if still_open and "`" in still_open[-1]:
            if line["marks"].startswith(still_open[-1]) and not line["info"]:
                still_open.pop()
        elif "`" in line["marks"] or line["info"]:
            still_open.append(line["marks"])
        else:
            still_open.pop()
        if not still_open:
            return number + 1
    return len(lines)


def _cells(div: _Piece, reading: Reading) -> list[_SavedCell]:
    """knitr puts several stretches of code in one div, each with its outputs."""
    own = div.attributes
    if "hidden" in own.classes:
        return []
    cells = [_SavedCell()]
    loose: list[str] = []
    for piece in _pieces(div.inside, whole_divs={"cell-output", "cell-output-display"}):
        given = piece.attributes
        if "hidden" in given.classes or "cell-output-stderr" in given.classes:
            continue
        if "cell-code" in given.classes:
            cells.append(_SavedCell(given.classes[0] if given.classes[0].isalnum() else "text", piece.inside))
            kept = ("code-fold", "code-summary", *(["code-line-numbers"] if reading.deck else []))
            cells[-1].options |= {name: value for name, value in given.pairs if name in kept}
        elif piece.marks.startswith(":"):
            _add_output(cells[-1], piece, reading)
        else:
            loose += piece.lines
    options, rest = cells[-1].options, "\n".join(loose).strip()
    if own.id.startswith(("fig-", "tbl-")):
        options["label"] = own.id
        if captions := options.pop("fig-cap", None):
            options["fig-subcap"] = captions
        options[f"{own.id[:3]}-cap"] = own.values.get("tbl-cap", rest)
    if rest and rest != options.get(f"{own.id[:3]}-cap"):
        cells[-1].outputs.append(Output({MARKDOWN: rest}))
    for_tasks: dict[str, object] = {name: value for name, value in own.pairs if name in ("role", "public")}
    if names_a_solution([*own.classes, *tag_names(own.values.get("tags"))]):
        for_tasks.setdefault("role", "solution")
    for cell in cells:
        cell.options |= for_tasks
    return [cell for cell in cells if cell.code or cell.outputs]


def _add_output(cell: _SavedCell, div: _Piece, reading: Reading) -> None:
    text, classes = "\n".join(div.inside).strip(), div.attributes.classes
    first = next(_pieces(text.split("\n"), whole_divs=set()))
    if picture := _PICTURE.fullmatch(text):
        _add_picture(cell, picture, reading)
    elif not first.marks or first.info not in ("", "{=html}"):
        cell.outputs.append(Output({MARKDOWN: text}))
    elif "cell-output-stdout" in classes:
        cell.outputs.append(printed("\n".join(first.inside)))
    else:
        mime = ERROR if "cell-output-error" in classes else TEXT
        cell.outputs.append(Output({HTML if first.info else mime: "\n".join(first.inside)}))
        if caption := "\n".join(text.split("\n")[len(first.lines) :]).strip():
            cell.options["fig-cap"] = [caption]
    if div.attributes.id.startswith("fig-"):
        cell.options["label"] = div.attributes.id


def _add_picture(cell: _SavedCell, picture: re.Match[str], reading: Reading) -> None:
    path, given = unquote(picture["path"]), read_attributes(picture["attributes"] or "")
    mime = _MIME_TYPES.get(posixpath.splitext(path)[1].lower())
    in_freeze = posixpath.join(_folder_of(reading), path.partition("_files/")[2])
    content = reading.optional_bytes(in_freeze) if mime and "_files/" in path else None
    if not (mime and content):  # it may be a file of the project, and if not the link says that it is missing
        cell.outputs.append(Output({MARKDOWN: picture[0]}))
        return
    data = content.decode(errors="replace") if mime == SVG else base64.b64encode(content).decode()
    size = {name: int(value) for name, value in given.pairs if name == "width" and value.isdecimal()}
    cell.outputs.append(Output({mime: data}, {mime: size, "alt": given.values.get("fig-alt", "")}))
    cell.options |= {name: value for name, value in given.pairs if name == "fig-align"}
    if picture["caption"]:
        earlier = cell.options.get("fig-cap")
        cell.options["fig-cap"] = [*(earlier if isinstance(earlier, list) else ()), picture["caption"]]
    if given.id.startswith("fig-"):
        cell.options.setdefault("label", given.id)


def _folder_of(reading: Reading) -> str:
    return f"_freeze/{posixpath.splitext(reading.file)[0]}"
