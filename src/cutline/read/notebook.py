"""Reads a Jupyter notebook, and any file that is a list of cells like one."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Fault, Place
from cutline.outputs import ERROR, Output, printed
from cutline.page import tree
from cutline.page.dialects import Markup
from cutline.page.tree import Node
from cutline.read import slides
from cutline.read.book_settings import cell_defaults
from cutline.read.cell_options import is_removed_prose, options_of_metadata, options_of_tags, read_cell, tag_names
from cutline.read.front_matter import front_matter_text, without_front_matter
from cutline.read.markdown import Reader
from cutline.read.page_settings import apply_settings, take_settings
from cutline.read.raw_html import read_html
from cutline.read.reading import Reading
from cutline.read.yaml_text import dig, listed, load_as_text

_GLUED = "application/papermill.record/"  # before each type of an output that glue() was told not to show
_REPAIR = "Open it in Jupyter and save it again, and look for the marks of a merge conflict."


class NotebookCell(NamedTuple):
    kind: str  # "markdown", "code" or "raw"
    source: str
    at: Place
    metadata: Mapping[str, Any]
    saved: tuple[Output, ...] = ()

    @property
    def format(self) -> str:
        """Of a raw cell."""
        return str(self.metadata.get("format") or self.metadata.get("raw_mimetype") or "").lower()


def read_notebook(text: str, reader: Reader) -> list[Node]:
    reading = reader.reading
    notebook = _parsed(text, reading.file)
    apply_settings(notebook.get("metadata"), reading, Place(reading.file, 1))
    if isinstance(title := dig(notebook, "metadata", "title"), str):
        reading.meta["title"] = title
    if isinstance(is_offered := dig(notebook, "metadata", "notebook"), bool):
        reading.meta["notebook"] = is_offered
    if published := listed(dig(notebook, "metadata", "publish")):
        reading.meta["publish"] = published
    return page_of_cells(_cells(notebook, reading.file, reading), reader)


def page_of_cells(cells: list[NotebookCell], reader: Reader) -> list[Node]:
    """The first cell that is not code may start with front matter."""
    first = next((position for position, cell in enumerate(cells) if cell.kind != "code" and cell.source.strip()), None)
    if first is not None and front_matter_text(cells[first].source + "\n"):
        source, at = take_settings(cells[first].source + "\n", cells[first].at, reader.reading)
        cells[first] = cells[first]._replace(source=source, at=at)
    return _cell_nodes(cells, reader)


def read_included_notebook(text: str, file: str, reader: Reader) -> list[Node]:
    """Its cells become the page's own. Its settings don't, apart from those for its own cells."""
    reading = reader.reading
    notebook, page_defaults = _parsed(text, file), reading.cell_defaults
    cells = _cells(notebook, file, reading)
    reading.cell_defaults = page_defaults | cell_defaults(notebook.get("metadata"), Place(file, 1))
    if cells and cells[0].kind != "code" and (settings := front_matter_text(cells[0].source + "\n")):
        reading.cell_defaults |= cell_defaults(
            load_as_text(settings, cells[0].at.down(1), "The front matter"), cells[0].at
        )
        source, at = without_front_matter(cells[0].source + "\n", cells[0].at)
        cells[0] = cells[0]._replace(source=source, at=at)
    nodes = _cell_nodes(cells, reader)
    reading.cell_defaults = page_defaults
    return nodes


def _parsed(text: str, file: str) -> dict[str, Any]:
    try:
        notebook: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"This notebook is not valid JSON: {getattr(error, 'msg', 'it nests too deeply')}."
        remedy = "Fetch it with git lfs pull." if text.startswith("version https://git-lfs") else _REPAIR
        raise CutlineError(Fault(cause, remedy, Place(file, getattr(error, "lineno", 1)))) from None
    if isinstance(dig(notebook, "cells"), list):
        return notebook
    cause = "This file has no list of cells."
    if dig(notebook, "worksheets"):
        cause = "This notebook is in a format from before 2015."
    raise CutlineError(Fault(cause, "Open it in Jupyter and save it again.", Place(file, 1)))


def _cells(notebook: dict[str, Any], file: str, reading: Reading) -> list[NotebookCell]:
    cells = []
    for number, cell in enumerate(notebook["cells"], 1):
        try:
            cells.append(_cell(cell, Place(file, 1, number), reading))
        except (AttributeError, KeyError, TypeError) as error:
            cause = f'This cell has no "{error.args[0]}".' if isinstance(error, KeyError) else "This cell is malformed."
            raise CutlineError(Fault(cause, _REPAIR, Place(file, 1, number))) from None
    return cells


def _cell_nodes(cells: list[NotebookCell], reader: Reader) -> list[Node]:
    """All the prose is parsed first, as a link's address or a footnote may be defined in a later cell."""
    cells = [cell for cell in cells if cell.kind == "code" or not is_removed_prose(cell.metadata.get("tags"))]
    for cell in cells:  # first, as any of them makes a deck of all
        slides.cell_type(cell.metadata.get("slideshow"), reader.reading)
    parsed = [reader.parse(cell.source, cell.at) if _is_markdown(cell, reader) else None for cell in cells]
    nodes: list[Node] = []
    for cell, tokens in zip(cells, parsed, strict=True):
        of_prose = None if cell.kind == "code" else cell.metadata.get("slideshow")  # for code it is an option
        nodes += slides.start_of_cell(of_prose, cell.at, reader.reading)
        if tokens is not None:
            prose = reader.build(tokens, cell.at.down)
            is_folded = "code-fold" in options_of_tags(cell.metadata.get("tags"))
            if is_folded:
                prose = [tree.Box(at=cell.at, kind="dropdown", children=reader.paired(prose))]
            nodes += tree.solutions_if_named(prose, tag_names(cell.metadata.get("tags")))
        elif cell.kind == "code":
            read = read_cell(cell.source, cell.at, reader.reading, options_of_metadata(cell.metadata, cell.at))
            saved = tuple(each for each in cell.saved if read.options.shows_warnings or each.stream != "stderr")
            nodes.append(reader.cell(read._replace(saved=saved)))
        elif "html" in cell.format:
            nodes.append(
                tree.HtmlBlock(at=cell.at, children=read_html(reader.cleaned(cell.source), cell.at, reader, True))
            )
        elif "restructuredtext" in cell.format or cell.kind != "raw":  # any other raw cell is for another format
            cause = f'This cell is left out, as it is of the kind "{cell.format or cell.kind}".'
            reader.reading.fault(cause, "Make it Markdown.", cell.at)
    return nodes


def _is_markdown(cell: NotebookCell, reader: Reader) -> bool:
    """Quarto takes a raw cell without a format for Markdown."""
    if cell.kind == "raw":
        return "markdown" in cell.format or (not cell.format and reader.markup is Markup.PANDOC)
    return cell.kind == "markdown"


def _cell(cell: Any, at: Place, reading: Reading) -> NotebookCell:
    source = _joined(cell["source"]).replace("\r\n", "\n")
    for name, bundle in (cell.get("attachments") or {}).items():
        for mime, content in list(bundle.items())[:1]:
            reading.attachments[at._replace(line=0), name] = mime, _joined(content)
    metadata = {**(cell.get("metadata") or {})}
    if dig(metadata, "nbgrader", "solution") and not re.search("YOUR (CODE|ANSWER) HERE|BEGIN SOLUTION", source):
        metadata["tags"] = [*tag_names(metadata.get("tags")), "solution"]  # all of it is one, in a teacher's copy
    if cell["cell_type"] == "raw" and source.startswith("# BEGIN SOLUTION"):  # as in Otter
        reading.obstacle = Fault(
            '"BEGIN SOLUTION" holds nothing back.', "Tag those cells as solution, and remove it.", at
        )
    return NotebookCell(cell["cell_type"], source, at, metadata, _saved(cell.get("outputs") or ()))


def _saved(outputs: Iterable[Any]) -> tuple[Output, ...]:
    saved: list[Output] = []
    for (kind, stream), group in groupby(outputs, key=lambda output: (output["output_type"], output.get("name"))):
        if kind == "stream":
            saved.append(printed("".join(_joined(output["text"]) for output in group), stream or "stdout"))
        elif kind == "error":
            saved += [Output({ERROR: f"{output.get('ename')}: {output.get('evalue')}"}) for output in group]
        else:
            saved += map(_bundle, group)
    return tuple(saved)


def _bundle(output: Any) -> Output:
    meta = {**(output.get("metadata") or {})}
    data = {mime.removeprefix(_GLUED): _content(mime, content) for mime, content in output["data"].items()}
    name = str(dig(meta, "scrapbook", "name") or "")
    return Output(data, meta, glued_as=name, is_hidden=bool(name and dig(meta, "scrapbook", "mime_prefix")))


def _content(mime: str, content: Any) -> Any:
    return content if mime.endswith("json") else _joined(content)


def _joined(text: Any) -> str:
    """A notebook stores a text whole, or as a list of its lines."""
    return "".join(text)
