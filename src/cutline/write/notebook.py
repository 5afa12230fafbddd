"""Writes a lesson as two Jupyter notebooks: the learner's, and one with the solutions."""

import json
import posixpath
import textwrap
from typing import Any

from cutline.article import Archive
from cutline.document.assembly import Document
from cutline.errors import Place
from cutline.page import Cell, Dialect, Page, every_step, steps_of, tree
from cutline.read import placeholders
from cutline.theme.languages import ENGLISH, Language
from cutline.write.files import NotebookPlace
from cutline.write.notebook_markdown import MarkdownWriter, escaped, is_a_solution

_KERNELS = {"python": ("python3", "Python 3"), "r": ("ir", "R"), "julia": ("julia", "Julia")}
_DOWNLOAD = """\
# Gets this lesson's data from the course's site, unless the same data is here already.
# On Kaggle, first switch on Internet in the notebook's settings.
def get_data(site, files):
    from hashlib import sha256
    from pathlib import Path
    from urllib.request import urlopen

    for name, (address, checksum) in files.items():
        path = Path(name)
        yours = sha256(path.read_bytes()).hexdigest() if path.exists() else ""
        if yours.startswith(checksum):
            continue
        try:
            if not site:
                raise FileNotFoundError(name + " " + {missing})
            with urlopen(site + address, timeout=60) as response:
                data = response.read()
        except OSError as problem:
            if not yours:
                raise
            print(name, {not_fetched}, f"({{problem}})")
            continue
        if not sha256(data).hexdigest().startswith(checksum):
            print(name, {outdated})
            if yours:
                continue
        elif yours:
            kept = path.replace(path.with_name(f"{{path.stem}}-old-{{yours[:8]}}{{path.suffix}}"))
            print(name, {replaced}, kept.as_posix())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


SITE = {site!r}
FILES = {files}
get_data(SITE, FILES)"""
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
    print({missing}, f"({{type(problem).__name__}}: {{problem}})")
else:
    print({correct})"""


def offers_notebook(document: Document) -> bool:
    """Whether its front matter asks for one or, if it shows code, its book's settings do."""
    page = document.page
    if "notebook" in page.meta or not page.offer.is_on:
        return bool(page.meta.get("notebook"))
    cells = (node for node in tree.walk(document.nodes) if isinstance(node, tree.CodeCell))
    return any(node.cell.language in _KERNELS and (node.echoed or node.is_listed) for node in cells)


def write_notebooks(
    document: Document, place: NotebookPlace, language: Language, with_solutions: bool
) -> dict[str, str]:
    """By their paths in the site. Only a native lesson has a solutions notebook that adds nothing."""
    has_solutions = document.page.dialect is Dialect.NATIVE or any(
        isinstance(node, tree.Question) or is_a_solution(node, language) for node in tree.walk(document.nodes)
    )
    editions = (False, True) if with_solutions and has_solutions and not document.holds_solutions else (False,)
    return {place.path(solutions): _notebook(document, place, solutions, language) for solutions in editions}


def archive_of(page: Page, notebook: str) -> Archive:
    """The notebook and its data in one folder, each where the other expects it."""
    name, data = posixpath.basename(notebook), data_files(page)
    top = name.removesuffix(".ipynb").removesuffix("-solutions")
    folder = posixpath.join(top, folder_to_enter(page))
    paths = [posixpath.normpath(posixpath.join(folder, file)) for file in data]
    return Archive(notebook, posixpath.join(folder, name), paths)


def notebook_cells(document: Document, solutions: bool) -> list[Cell]:
    """The lesson's cells that a notebook runs, each with its code as it is there."""
    cells = (node.cell for node in cell_nodes(document, document.nodes, solutions) if node.cell.options.eval)
    partial_checks = beside_held_checks(document)
    return [_as_in_notebook(cell, solutions, ENGLISH, partial_checks) for cell in cells]


def cell_nodes(document: Document, nodes: list[tree.Node], solutions: bool) -> list[tree.CodeCell]:
    """Those that are cells in a notebook too, in its order."""
    parts = _writer(document, solutions, ENGLISH).page(nodes)
    return [part for part in parts if isinstance(part, tree.CodeCell)]


def _writer(document: Document, solutions: bool, language: Language) -> MarkdownWriter:
    is_native = document.page.dialect is Dialect.NATIVE
    return MarkdownWriter(solutions, language, _kernel_language(document), not is_native)


def _kernel_language(document: Document) -> str:
    languages = [node.cell.language for node in tree.walk(document.nodes) if isinstance(node, tree.CodeCell)]
    return next((name for name in _KERNELS if name in languages), "python")


def _notebook(document: Document, place: NotebookPlace, solutions: bool, language: Language) -> str:
    title = escaped(tree.plain_text(document.title.children))
    opening = "# " + language.say("{title}: solutions", title=title) if solutions else f"# {title}"
    if place.site_url:
        opening += "\n\n" + language.say("This notebook comes from [the lesson's page]({url}).", url=place.page_url)
    code_language = _kernel_language(document)
    downloads = _downloads(document.page, place, language) if code_language == "python" else []
    cells: list[str | Cell] = [opening, *(Cell(code, document.title.at) for code in downloads)]
    partial_checks = beside_held_checks(document)
    for part in _writer(document, solutions, language).page(document.nodes):
        if isinstance(part, tree.CodeCell):
            cells.append(_as_in_notebook(part.cell, solutions, language, partial_checks))
        elif isinstance(cells[-1], str) and not part.startswith("## "):
            cells[-1] += f"\n\n{part}"
        else:
            cells.append(part)
    name, display_name = _KERNELS[code_language]
    notebook = {
        "cells": [_cell_json(number, cell) for number, cell in enumerate(cells, 1)],
        "metadata": {
            "generator": "Cutline",  # by this the workflow tells it from a book's own notebooks
            "kernelspec": {"display_name": display_name, "language": code_language, "name": name},
            "language_info": {"name": code_language},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cell_json(number: int, part: str | Cell) -> dict[str, Any]:
    text = part if isinstance(part, str) else part.source
    cell = {"cell_type": "markdown", "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(keepends=True)}
    if isinstance(part, str):
        return cell
    tags = {"raises-exception": part.options.error, "skip-execution": part.options.is_optional}
    metadata = {"tags": [tag for tag, holds in tags.items() if holds]} if any(tags.values()) else {}
    return cell | {"cell_type": "code", "metadata": metadata, "execution_count": None, "outputs": []}


def _working_folder(page: Page) -> str:
    """Where its cells run, from the top of the course."""
    return "" if page.runs_in_root else posixpath.dirname(page.file)


def data_files(page: Page) -> list[str]:
    """The files under `publish`, as the page's cells name them."""
    own_folder = posixpath.dirname(page.file) if page.runs_in_root else ""
    return [posixpath.normpath(posixpath.join(own_folder, name)).lstrip("/") for name in page.meta.get("publish", [])]


def folder_to_enter(page: Page) -> str:
    """One that is deep enough for every path that starts with ../ to stay inside the learner's own."""
    depth = max((name.split("/").count("..") for name in data_files(page)), default=0)
    names = ["lesson"] * depth + [name for name in _working_folder(page).split("/") if name]
    return "/".join(names[len(names) - depth :])


def _downloads(page: Page, place: NotebookPlace, language: Language) -> list[str]:
    if not (files := data_files(page)):
        return []
    # A later page may still write a file, so its address and digest are filled in with the links.
    rows = "".join(f"    {name!r}: ({placeholders.slot(placeholders.DIGEST, n)}),\n" for n, name in enumerate(files))
    messages = _as_literals(
        not_fetched=language.say("is not this lesson's version, which can't be fetched. Your results may differ."),
        outdated=language.say("has changed on the site. Download the notebook again, or your results may differ."),
        replaced=language.say("is now this lesson's version. Your copy is kept as"),
        missing=language.say("is missing. Download the notebook with its data, as a zip, from the lesson's page."),
    )
    download = _DOWNLOAD.format(site=place.site_url, files="{\n" + rows + "}", **messages)
    folder = folder_to_enter(page)
    return [_ENTER_FOLDER.format(folder=folder), download] if folder else [download]


def beside_held_checks(document: Document) -> set[Place]:
    """The checks that a wrong answer may pass. A task's are those between its starter and the next."""
    if not document.holds_solutions:
        return set()
    tasks: list[list[Cell]] = [[]]
    for cell in (step for step in every_step(steps_of(document.page.nodes)) if isinstance(step, Cell)):
        if cell.options.role == "starter":
            tasks.append([])
        elif cell.options.role == "check":
            tasks[-1].append(cell)
    return {cell.at for checks in tasks if not all(it.options.is_public for it in checks) for cell in checks}


def _as_in_notebook(cell: Cell, solutions: bool, language: Language, partial_checks: set[Place]) -> Cell:
    if cell.options.role == "check" and not solutions:
        correct = language.say("Correct.")
        if cell.at in partial_checks:
            correct = language.say("Correct. That is by the public checks alone, as others are held back.")
        literals = _as_literals(
            not_yet=language.say("Not yet:"),
            missing=language.say("Not yet: the answer is missing, or not of the right kind"),
            correct=correct,
        )
        return cell._replace(source=_CHECK.format(body=textwrap.indent(cell.source, "    "), **literals))
    return cell


def _as_literals(**messages: str) -> dict[str, str]:
    return {name: json.dumps(text, ensure_ascii=False) for name, text in messages.items()}
