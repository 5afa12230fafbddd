"""Tells which files in figures/ a page uses, so that an edit to one runs only those pages."""

import re
import warnings
from functools import cached_property
from pathlib import Path

_LOOKS_UP_BY_TEXT = re.compile(r"\b(globals|locals|vars|eval|exec)\(")


class FigureFiles:
    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _names_by_file(self) -> dict[str, set[str] | None]:
        paths = sorted(path for path in self._root.glob("figures/*.py") if not path.name.startswith(("_", ".")))
        return {path.relative_to(self._root).as_posix(): _defined_in(path) for path in paths}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(name for names in self._names_by_file.values() for name in names or ()))

    def used_by(self, code: str) -> tuple[str, ...]:
        """A file that can't be parsed may define anything, so every page loads it and meets its fault."""
        words, uses_any = set(re.findall(r"\w+", code)), _LOOKS_UP_BY_TEXT.search(code)
        files = self._names_by_file.items()
        return tuple(file for file, names in files if uses_any or names is None or not words.isdisjoint(names))


def _defined_in(path: Path) -> set[str] | None:
    import symtable

    try:
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(path.read_text("utf-8-sig"), str(path), "exec").get_symbols()
    except (SyntaxError, ValueError, OSError):
        return None
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() and not symbol.get_name().startswith("_")}
