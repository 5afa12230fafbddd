"""Chooses a page's reader by its file."""

from pathlib import Path

from cutline.errors import Place
from cutline.page import Dialect, Nodes, Page
from cutline.read.native import read_native
from cutline.read.reading import Defaults, Reading, decoded
from cutline.read.scanner import JupyterScanner


def read_page(root: Path, file: str, content: bytes, defaults: Defaults, boundary: Path) -> Page:
    text = decoded(content, file)
    return read_native(text, Reading(root, file, Dialect.NATIVE, defaults, boundary))


def scan_computed_markdown(text: str, at: Place, dialect: Dialect) -> Nodes:
    """Markdown or LaTeX that a cell made. Nothing in it is run or included."""
    return JupyterScanner(Reading(Path(), at.file, dialect, Defaults(), Path()), text, at).scan()
