"""Names that an author types, on the disks of Windows and macOS, which refuse some and ignore the case of letters.

macOS may also save é as e and an accent, where a keyboard gives one character.
"""

import os
import posixpath
import re
import sys
from pathlib import Path

_SYSTEM = sys.platform
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)", re.I)
_RESERVED_SIGN = re.compile(r'[<>:"\\|?*\0-\x1f]')


def why_refused(path: str) -> str:
    """Why this system can't have a file at this relative path, or "" if it can."""
    for name in path.split("/") if _SYSTEM == "win32" else ():
        if device := _DEVICE.match(name):
            return f'Windows keeps the name "{device[1]}" for a device'
        if sign := _RESERVED_SIGN.search(name):
            return f"Windows allows no {sign[0]!r} in a name"
        if name.endswith((".", " ")):
            return "Windows allows no name to end in a dot or a space"
    return ""


def on_disk(path: str) -> str:
    """The same for any two paths that are one file on this system's usual disks."""
    return path.lower() if _SYSTEM in ("win32", "darwin") else path


class FolderTree:
    """Finds a file only in its own letter case, as a server does. Under another spelling it would escape its rules."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._listings: dict[str, set[str]] = {}
        self._is_file: dict[str, bool] = {}

    def has_file(self, path: str) -> bool:
        if path not in self._is_file:
            self._is_file[path] = self._is_listed(path) and os.path.isfile(os.path.join(self._root, path))
        return self._is_file[path]

    def beside(self, path: str) -> list[str]:
        """What is in the folder where `has_file` looked for it."""
        folder = posixpath.dirname(path)
        return [posixpath.join(folder, name) for name in self._listings.get(folder, ())]

    def _is_listed(self, path: str) -> bool:
        folder = ""
        for name in path.split("/"):
            if folder not in self._listings:
                directory = self._root / folder
                self._listings[folder] = set(os.listdir(directory)) if os.path.isdir(directory) else set()
            if name not in self._listings[folder] and name != "..":
                return False
            folder = f"{folder}/{name}" if folder else name
        return True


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
