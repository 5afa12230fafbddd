"""Writes a lesson as two Jupyter notebooks: the learner's, and one with the solutions."""

import json
import posixpath
import re
import textwrap
from typing import Any, NamedTuple
from urllib.parse import quote

from cutline.markup import marks
from cutline.markup.blocks import QUESTIONS, Block, Node, build_tree, walk
from cutline.markup.document import Document, Maths, Shown
from cutline.markup.outline import Outline, exhibits_in
from cutline.markup.parser import REFERENCE
from cutline.markup.questions import BOX
from cutline.outputs import Exhibit, Html, TableOutput, Value

BRANCH = "notebooks"
_CODE_SPAN = re.compile(r"(`+[^`]*`+)")
_LINK_TARGET = re.compile(r"(?<=\]\()(<[^<>]*>|[^\s()<>]+)|(?<=\]: )(\S+)$")
_OPTION = re.compile(f"[-*+] {BOX.pattern}")
_DOWNLOAD = """\
# Gets this lesson's data from the course's site, unless it is here already.
from pathlib import Path
from urllib.request import urlretrieve

SITE = {site!r}
FILES = {files}
for name, address in FILES.items():
    if not Path(name).exists():
        if not SITE:
            raise FileNotFoundError(f"Set SITE above to the course's address, or save the data as {{name}}.")
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        urlretrieve(SITE + address, name)"""
_ENTER_FOLDER = """\
# This lesson reads from the folder above its own, so it works in a new folder inside this one.
import os

if not os.getcwd().replace(os.sep, "/").endswith({folder!r}):
    os.makedirs({folder!r}, exist_ok=True)
    os.chdir({folder!r})"""
_CHECK = """\
# Run this cell to check your answer.
try:
{body}
except AssertionError as hint:
    print("Not yet:", hint)
except Exception as problem:
    print(f"Not yet: the answer is missing, or not of the right kind ({{problem}})")
else:
    print("Correct.")"""


class NotebookPlace(NamedTuple):
    """Where a page's notebooks are published."""

    name: str
    to_root: str  # from the page to the top of the site
    page_url: str
    site_url: str  # empty when it isn't known, as is the repository
    repo: str

    def path(self, solutions: bool) -> str:
        return f"{BRANCH}/{self.name}{'-solutions' * solutions}.ipynb"

    def links(self) -> dict[str, str]:
        links = {"download": self.to_root + quote(self.path(False)), "solutions": self.to_root + quote(self.path(True))}
        if self.repo:
            # These services open notebooks from a repository, so the workflow copies the folder to a branch.
            blob = f"{self.repo}/blob/{BRANCH}/{quote(self.name)}.ipynb"
            links["colab"] = f"https://colab.research.google.com/github/{blob}"
            links["kaggle"] = f"https://kaggle.com/kernels/welcome?src=https://github.com/{blob}"
            links["github"] = f"https://github.com/{blob}"
        return links


def write_notebooks(document: Document, tree: list[Node], outline: Outline, place: NotebookPlace) -> dict[str, str]:
    return {
        place.path(solutions): _Notebook(document, tree, outline, place, solutions).json()
        for solutions in (False, True)
    }


def notebook_cells(document: Document, solutions: bool) -> list[tuple[str, Shown, int]]:
    """The code that a notebook runs, with the cell that each piece comes from and its line."""
    text = "\n".join(line for _, line in _kept_lines(document, build_tree(document, ()), solutions))
    slots = [document.slots[int(number)] for number in marks.BLOCK_SLOT.findall(text)]
    cells = [(_code(shown, solutions), shown, line) for shown, line in slots if isinstance(shown, Shown)]
    return [cell for cell in cells if cell[0]]


def _kept_lines(document: Document, tree: list[Node], solutions: bool) -> list[tuple[int, str]]:
    """The lines of Markdown that a notebook keeps, with each block turned into a bold title."""
    lines: list[str | None] = [*document.text.split("\n")]
    for block in walk(tree):
        if not isinstance(block, Block) or not (block.start.map and block.end and block.end.map):
            continue
        first, last = block.start.map[0], block.end.map[0]
        if lines[first] is None:
            continue
        if block.name in ("notebook", "web") or (block.name == "answer" and not solutions):
            lines[first : last + 1] = [""] + [None] * (last - first)
            continue
        if block.name in QUESTIONS:
            _hide_answers(lines, block, document, solutions)
        title = block.title.content or ("Question" if block.name in QUESTIONS else block.name.capitalize())
        captions_itself = block.name in ("figure", "table") and not block.title.content and exhibits_in(block, document)
        lines[first], lines[last] = "" if captions_itself else f"\n**{title}**\n", ""
    return [(number, line) for number, line in enumerate(lines) if line is not None]


def _code(shown: Shown, solutions: bool) -> str:
    """A cell's code as one of the notebooks has it, or nothing."""
    role = shown.step.option("role")
    if role == "check":
        return shown.step.source if solutions else _CHECK.format(body=textwrap.indent(shown.step.source, "    "))
    return shown.step.source if shown.echoed and role != ("starter" if solutions else "solution") else ""


def _hide_answers(lines: list[str | None], block: Block, document: Document, solutions: bool) -> None:
    assert block.start.map and block.end and block.end.map
    in_options = False
    for number in range(block.start.map[0] + 1, block.end.map[0]):
        line = lines[number] or ""
        if option := _OPTION.match(line):
            in_options, right = True, document.plain(option[1]) in ("x", "X", "True")
            shown = f"- {'**Right:** ' * (solutions and right)}{line[option.end() :]}"
            lines[number] = shown if solutions or block.name != "numeric" else None
        elif in_options and not solutions:
            lines[number] = None


class _Notebook:
    def __init__(
        self, document: Document, tree: list[Node], outline: Outline, place: NotebookPlace, solutions: bool
    ) -> None:
        self._document, self._outline, self._place, self._solutions = document, outline, place, solutions
        self._cells: list[dict[str, Any]] = []
        self._prose = [f"# {_escaped(outline.title)}{': solutions' * solutions}", ""]
        if place.site_url:
            self._prose.append(f"The figures and explorers are on [the lesson's page]({place.page_url}).")
        self._add_download()
        code = {n for t in document.tokens if t.type in ("fence", "code_block") and t.map for n in range(*t.map)}
        for number, line in _kept_lines(document, tree, solutions):
            if slots := marks.BLOCK_SLOT.findall(line):
                for slot in map(int, slots):
                    self._add_shown(slot)
            elif number in code:
                self._prose.append(line)
            elif line != f"# {outline.title}":
                if line.startswith("## "):
                    self._end_prose()
                self._prose.append(self._line(line))
        self._end_prose()

    def json(self) -> str:
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
        notebook = {"cells": self._cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"

    def _add_download(self) -> None:
        source = self._document.source
        folder = posixpath.dirname(source.file.partition("/")[2])
        if files := source.meta.get("publish"):
            rows = (f"    {name!r}: {quote(posixpath.normpath(posixpath.join(folder, name)))!r},\n" for name in files)
            if any(name.startswith("..") for name in files):
                self._add_code(_ENTER_FOLDER.format(folder=folder))
            self._add_code(_DOWNLOAD.format(site=self._place.site_url, files="{\n" + "".join(rows) + "}"))

    def _add_shown(self, slot: int) -> None:
        shown = self._document.slots[slot].content
        assert isinstance(shown, Shown)
        if code := _code(shown, self._solutions):
            self._add_code(code)
        elif not shown.step.option("role"):
            for position, output in enumerate(shown.outputs):
                if isinstance(output, Exhibit):
                    number = self._outline.numbers.get((slot, position))
                    title = f"**{number.name}.** {_escaped(output.caption)}" if number else ""
                    self._prose += ["", title, "", _exhibit(output), ""]
                elif not isinstance(output, Html):
                    self._prose += ["", textwrap.indent(marks.harmless(output.text), "    "), ""]

    def _line(self, line: str) -> str:
        parts = _CODE_SPAN.split(re.sub(r"(?<=^#)(.*?)\s*\{#\S+\}\s*$", r"\1", line))
        for position in range(0, len(parts), 2):
            # Jupyter takes any two dollar signs for maths.
            text = re.sub(r"(?<!\\)\$", r"\\$", parts[position])
            text = REFERENCE.sub(lambda match: self._outline.names.get(match[1], match[0]), text)
            parts[position] = _LINK_TARGET.sub(lambda match: self._address(match[0]), text)
        return marks.SLOT.sub(self._slot, "".join(parts))

    def _address(self, target: str) -> str:
        target = self._document.plain(target.strip("<>"))
        number = next((number for number, link in enumerate(self._outline.links) if link.target == target), None)
        return quote(target, ":/?#=&%+@") if number is None else f"{marks.LINK}{number}{marks.END}"

    def _slot(self, match: re.Match[str]) -> str:
        content = self._document.slots[int(match[1])].content
        if isinstance(content, Maths):
            return f"$${content.latex}$$" if content.display else f"${content.latex}$"
        return (
            _escaped(content.text) if isinstance(content, Value) else content.html if isinstance(content, Html) else ""
        )

    def _add_code(self, code: str) -> None:
        self._end_prose()
        self._add_cell("code", code, execution_count=None, outputs=[])

    def _end_prose(self) -> None:
        if text := re.sub(r"\n{3,}", "\n\n", "\n".join(self._prose)).strip("\n"):
            self._add_cell("markdown", text)
        self._prose = []

    def _add_cell(self, kind: str, text: str, **rest: Any) -> None:
        cell = {"cell_type": kind, "id": f"cell-{len(self._cells) + 1}", "metadata": {}}
        self._cells.append({**cell, "source": text.splitlines(keepends=True), **rest})


def _exhibit(exhibit: Exhibit) -> str:
    if not isinstance(exhibit, TableOutput):
        return "\n>\n".join(f"> {_escaped(paragraph)}" for paragraph in exhibit.description)
    rows = [map(_escaped, exhibit.columns), ["---"] * len(exhibit.columns), *(map(_escaped, r) for r in exhibit.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) + f"\n\n{_escaped(exhibit.note)}"


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(marks.harmless(text).split("\n")))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
