"""Turns a user's file into text. Its first bytes tell UTF-8 from UTF-16, and nothing can tell a legacy encoding.

A file's name needs care too: macOS may save é as e and an accent, where a keyboard gives one character.
"""

import os
import posixpath
from json import detect_encoding
from pathlib import Path

from cutline.errors import CutlineError, Fault, Place

NOT_UNICODE = "This line is not UTF-8 or UTF-16 text."
USUAL_LEGACY = "cp1252 is what Excel usually writes in Western Europe and the Americas."


def decoded(content: bytes, file: str) -> str:
    """The text, with "\\n" at the end of each line."""
    try:
        return _with_newlines(content.decode(detect_encoding(content)))
    except UnicodeDecodeError as error:
        line = _with_newlines(error.object[: error.start].decode(error.encoding)).count("\n") + 1
        remedy = f"Open the file in its own encoding, and save it as UTF-8. {USUAL_LEGACY}"
        raise CutlineError(Fault(NOT_UNICODE, remedy, Place(file, line))) from None


def skimmed(content: bytes) -> str:
    """Text to search and never to show, from a file that may be cut short or turn out to be no text at all."""
    return _with_newlines(content.decode(detect_encoding(content), "replace"))


def composed(text: str) -> str:
    """With each accent joined to its letter, so that names can be compared."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


class SavedNames:
    """Spells the accents of a path as the disk does. Its last name may have another suffix than its file, or none."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._in_folder: dict[str, dict[str, str]] = {}

    def __call__(self, path: str) -> str:
        if path.isascii():
            return path
        folder, name = posixpath.split(path)
        folder = self(folder)
        if folder not in self._in_folder:
            directory = os.path.join(self._root, folder)
            names = sorted(os.listdir(directory)) if os.path.isdir(directory) else []
            stems = (posixpath.splitext(each)[0] for each in names)
            self._in_folder[folder] = {composed(each): each for each in (*stems, *names)} | {it: it for it in names}
        saved, (stem, suffix) = self._in_folder[folder], posixpath.splitext(name)
        name = saved.get(name) or saved.get(composed(name)) or saved.get(composed(stem), stem) + suffix
        return posixpath.join(folder, name)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
