"""Tells the folders of a course that hold the author's files from those that tools fill."""

import os
from pathlib import Path

BACKUPS = "data-backups"
MANIFEST = ".cutline-files.json"  # lists the files that Cutline wrote into a site
TEACHERS_MARK = ".cutline-teacher"  # in a site that shows what is held back
_MADE_BY_TOOLS = (BACKUPS, ".git", "__pycache__", "node_modules", "_build", "_site", "_book", "_freeze")
MARKS = (MANIFEST, "pyvenv.cfg", "conda-meta")  # of a built site, or an environment


def is_source_folder(folder: Path) -> bool:
    return not folder.name.startswith(".") and not is_made_by_a_tool(folder)


def is_made_by_a_tool(folder: Path) -> bool:
    return folder.name in _MADE_BY_TOOLS or any(os.path.exists(folder / mark) for mark in MARKS)


def git_root(folder: Path) -> Path | None:
    """The top of the repository that it is in."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
