"""Tells which files in figures/ a page uses, so that an edit to one runs only those pages."""

import re
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cutline.page import Step, every_step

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

    def used_by(self, steps: Sequence[Step]) -> tuple[tuple[str, int], ...]:
        """Each file with the position of the first step to use it.

        A file that can't be parsed may define anything, so every page loads it and meets its fault.
        """
        first_use: dict[str, int] = {}
        for position, step in enumerate(steps) if self._names_by_file else ():
            code = "\n".join(inner.source for inner in every_step((step,)))
            words, uses_any = set(re.findall(r"\w+", code)), _LOOKS_UP_BY_TEXT.search(code)
            for file, names in self._names_by_file.items():
                if uses_any or names is None or not words.isdisjoint(names):
                    first_use.setdefault(file, position)
        return tuple(sorted(first_use.items()))


def _defined_in(path: Path) -> set[str] | None:
    import symtable

    try:
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(path.read_text("utf-8-sig"), str(path), "exec").get_symbols()
    except (SyntaxError, ValueError, OSError):
        return None
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() and not symbol.get_name().startswith("_")}
