"""Reads a Jupyter notebook, and any file that is a list of cells like one."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Fault, Place
from cutline.outputs import ERROR, Output, printed
from cutline.page import Block, Boundary, Node, Nodes
from cutline.read.book_pages import apply_settings, scanner_for, take_settings
from cutline.read.book_settings import dig
from cutline.read.cell_options import options_of_tags, read_cell
from cutline.read.front_matter import front_matter_text
from cutline.read.notebook_cells import myst_cell_options
from cutline.read.reading import Reading

_GLUED = "application/papermill.record/"  # before each type of an output that glue() was told not to show
_REPAIR = "Open it in Jupyter and save it again, and look for the marks of a merge conflict."


class NotebookCell(NamedTuple):
    kind: str  # "markdown", "code" or "raw"
    source: str
    at: Place
    metadata: Mapping[str, Any]
    saved: tuple[Output, ...] = ()


def read_notebook(text: str, reading: Reading) -> Nodes:
    file = reading.file
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"This notebook is not valid JSON: {getattr(error, 'msg', 'it nests too deeply')}."
        remedy = "Fetch it with git lfs pull." if text.startswith("version https://git-lfs") else _REPAIR
        raise CutlineError(Fault(cause, remedy, Place(file, getattr(error, "lineno", 1)))) from None
    if not isinstance(dig(notebook, "cells"), list):
        cause = (
            "This notebook is in a format from before 2015."
            if dig(notebook, "worksheets")
            else "This file has no list of cells."
        )
        raise CutlineError(Fault(cause, "Open it in Jupyter and save it again.", Place(file, 1)))
    apply_settings(notebook.get("metadata"), reading, Place(file, 1))
    if isinstance(title := dig(notebook, "metadata", "title"), str):
        reading.meta["title"] = title
    cells = []
    for number, cell in enumerate(notebook["cells"], 1):
        try:
            cells.append(_cell(cell, Place(file, 1, number), reading))
        except (AttributeError, KeyError, TypeError) as error:
            cause = f'This cell has no "{error.args[0]}".' if isinstance(error, KeyError) else "This cell is malformed."
            raise CutlineError(Fault(cause, _REPAIR, Place(file, 1, number))) from None
    return cell_nodes(cells, reading)


def cell_nodes(cells: Iterable[NotebookCell], reading: Reading) -> Nodes:
    nodes: list[Node] = []
    for position, cell in enumerate(cells):
        source, at = cell.source, cell.at
        nodes.append(Boundary(at))
        if cell.kind == "code":
            scan_caption = scanner_for(reading, "", at).nested_line
            read = read_cell(source, at, reading, scan_caption, myst_cell_options(cell.metadata))
            nodes.append(read._replace(saved=cell.saved))
            continue
        if position == 0 and front_matter_text(source + "\n"):
            source, at = take_settings(source + "\n", at, reading)
        if {"include", "echo"} & options_of_tags(cell.metadata.get("tags")).keys():
            continue
        if cell.kind == "markdown":
            body = scanner_for(reading, source, at).scan()
            is_folded = "output-fold" in options_of_tags(cell.metadata.get("tags"))
            nodes += [Block("dropdown", at, body=body)] if is_folded else body
        elif "html" in str(cell.metadata.get("format") or cell.metadata.get("raw_mimetype")):
            nodes.append(Block("html", at, text=source))
    return tuple(nodes)


def _cell(cell: Any, at: Place, reading: Reading) -> NotebookCell:
    source = _joined(cell["source"]).replace("\r\n", "\n")
    for name, bundle in (cell.get("attachments") or {}).items():
        for mime, content in list(bundle.items())[:1]:
            reading.attachments[at.cell, name] = mime, _joined(content)
    return NotebookCell(
        cell["cell_type"], source, at, {**(cell.get("metadata") or {})}, _saved(cell.get("outputs") or ())
    )


def _saved(outputs: Iterable[Any]) -> tuple[Output, ...]:
    """As when a page is run, what went to the error stream is not part of it."""
    saved: list[Output] = []
    for output in outputs:
        kind = output["output_type"]
        if kind == "stream" and output.get("name") != "stderr":
            earlier = saved.pop().content if saved and "stream" in saved[-1].meta else ""
            saved.append(printed(earlier + _joined(output["text"])))
        elif kind == "error":
            saved.append(Output({ERROR: f"{output.get('ename')}: {output.get('evalue')}"}))
        elif kind != "stream":
            meta = {**(output.get("metadata") or {})}
            if name := dig(meta, "scrapbook", "name"):
                meta |= {"glue": str(name), "hidden": bool(dig(meta, "scrapbook", "mime_prefix"))}
            data = {mime.removeprefix(_GLUED): _content(mime, content) for mime, content in output["data"].items()}
            saved.append(Output(data, meta))
    return tuple(saved)


def _content(mime: str, content: Any) -> Any:
    return content if mime.endswith("json") else _joined(content)


def _joined(text: Any) -> str:
    """A notebook stores a text whole, or as a list of its lines."""
    return "".join(text)
