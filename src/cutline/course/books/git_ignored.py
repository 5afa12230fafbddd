"""Tells which files Git ignores. An author who keeps a file out of the repository doesn't mean it for the site."""

import posixpath
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.course.page_files import with_folders
from cutline.course.source_folders import git_root
from cutline.file_names import composed

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def ignored_by_git(root: Path, paths: list[str]) -> set[str]:
    """The rules hold in a copy without a repository too. In a repository, a file that is tracked is not ignored."""
    top = git_root(root) or root
    start = "" if top == root else f"{root.relative_to(top).as_posix()}/"

    @cache
    def rules_in(folder: str) -> "list[GitIgnoreSpec]":
        rules = list(_rules(top / folder))
        # A book may lie in a folder that another project ignores whole.
        return [each for each in rules if len(folder) >= len(start) or not each.match_file(start.removeprefix(folder))]

    @cache
    def is_ignored(path: str) -> bool:
        """A folder's path ends with /. The nearest rule has the last word."""
        folders = ["", *(f"{folder}/" for folder in with_folders(path.rstrip("/"))[:-1])]
        verdicts = [
            rules.check_file(composed(path.removeprefix(folder))).include
            for folder in folders
            for rules in rules_in(folder)
        ]
        return next((verdict for verdict in reversed(verdicts) if verdict is not None), False)

    def with_its_folders(path: str) -> list[str]:
        return [*(f"{start}{folder}/" for folder in with_folders(posixpath.dirname(path)) if folder), start + path]

    ignored = {path for path in paths if any(map(is_ignored, with_its_folders(path)))}
    tracked = _tracked(root) if ignored and (top / ".git").exists() else ()
    return {path for path in ignored if composed(path) not in tracked}


def _rules(folder: Path) -> "Iterator[GitIgnoreSpec]":
    for file in (folder / ".git/info/exclude", folder / ".gitignore"):
        lines = file.read_text("utf-8-sig", errors="replace").splitlines() if file.is_file() else []
        if rules := [composed(line) for line in lines if line.strip() and not line.startswith("#")]:
            from pathspec import GitIgnoreSpec  # slow to import

            yield GitIgnoreSpec.from_lines(filter(_is_sound, rules), backend="simple")


def _is_sound(rule: str) -> bool:
    """Git passes over these, where pathspec would raise."""
    return rule.strip() != "!" and not rule.rstrip(" ").endswith("\\")


def _tracked(root: Path) -> set[str]:
    import subprocess

    try:
        listing = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, check=False).stdout
    except OSError:  # Git is not installed
        return set()
    return set(composed(listing.decode(errors="replace")).split("\0"))
