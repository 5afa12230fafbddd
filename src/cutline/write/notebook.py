"""Writes a lesson as two Jupyter notebooks: the learner's, and one with the solutions."""

import json
import posixpath
import textwrap
from typing import Any, NamedTuple
from urllib.parse import quote

from cutline.document import tree
from cutline.document.assembly import Document
from cutline.page import Cell
from cutline.theme.languages import ENGLISH, Language
from cutline.write.notebook_markdown import MarkdownWriter, escaped

BRANCH = "notebooks"
_DOWNLOAD = """\
# Gets this lesson's data from the course's site, unless it is here already.
# On Kaggle, first switch on Internet in the notebook's settings.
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
    print({not_yet}, hint)
except Exception as problem:
    print({missing}, f"({{problem}})")
else:
    print({correct})"""


class NotebookPlace(NamedTuple):
    """Where a page's notebooks are published."""

    name: str
    to_root: str  # from the page to the top of the site
    page_url: str
    site_url: str  # empty when it isn't known, as is the repository
    repo: str

    def path(self, solutions: bool) -> str:
        return f"{BRANCH}/{self.name}-solutions.ipynb" if solutions else f"{BRANCH}/{self.name}.ipynb"

    def links(self) -> dict[str, str]:
        links = {"download": self.to_root + quote(self.path(False)), "solutions": self.to_root + quote(self.path(True))}
        if self.repo:
            # These services open notebooks from a repository, so the workflow copies the folder to a branch.
            blob = f"{self.repo}/blob/{BRANCH}/{quote(self.name)}.ipynb"
            links["colab"] = f"https://colab.research.google.com/github/{blob}"
            links["kaggle"] = f"https://kaggle.com/kernels/welcome?src=https://github.com/{blob}"
            links["github"] = f"https://github.com/{blob}"
        return links


def write_notebooks(document: Document, place: NotebookPlace, language: Language) -> dict[str, str]:
    return {place.path(solutions): _notebook(document, place, solutions, language) for solutions in (False, True)}


def notebook_cells(document: Document, solutions: bool) -> list[Cell]:
    """The lesson's cells that a notebook holds, each with its code as it is there."""
    parts = MarkdownWriter(solutions, ENGLISH).page(document.nodes)
    return [_as_in_notebook(part, solutions, ENGLISH) for part in parts if isinstance(part, Cell)]


def _notebook(document: Document, place: NotebookPlace, solutions: bool, language: Language) -> str:
    title = escaped(tree.plain_text(document.title.children))
    opening = "# " + language.say("{title}: solutions", title=title) if solutions else f"# {title}"
    if place.site_url:
        opening += "\n\n" + language.say(
            "The figures and explorers are on [the lesson's page]({url}).", url=place.page_url
        )
    cells = [("markdown", opening), *(("code", code) for code in _downloads(document, place))]
    for part in MarkdownWriter(solutions, language).page(document.nodes):
        if isinstance(part, Cell):
            cells.append(("code", _as_in_notebook(part, solutions, language).source))
        elif cells[-1][0] == "markdown" and not part.startswith("## "):
            cells[-1] = ("markdown", f"{cells[-1][1]}\n\n{part}")
        else:
            cells.append(("markdown", part))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {
        "cells": [_cell_json(number, *cell) for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cell_json(number: int, kind: str, text: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(keepends=True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _downloads(document: Document, place: NotebookPlace) -> list[str]:
    files, folder = document.page.meta.get("publish"), posixpath.dirname(place.name)
    if not files:
        return []
    rows = (f"    {name!r}: {quote(posixpath.normpath(posixpath.join(folder, name)))!r},\n" for name in files)
    download = _DOWNLOAD.format(site=place.site_url, files="{\n" + "".join(rows) + "}")
    if any(name.startswith("..") for name in files):
        return [_ENTER_FOLDER.format(folder=folder), download]
    return [download]


def _as_in_notebook(cell: Cell, solutions: bool, language: Language) -> Cell:
    if cell.options.role == "check" and not solutions:
        messages = {
            "not_yet": language.say("Not yet:"),
            "missing": language.say("Not yet: the answer is missing, or not of the right kind"),
            "correct": language.say("Correct."),
        }
        literals = {name: json.dumps(text, ensure_ascii=False) for name, text in messages.items()}
        return cell._replace(source=_CHECK.format(body=textwrap.indent(cell.source, "    "), **literals))
    return cell
