"""Shortens names to fit a drawing, keeping the parts in which they differ."""

import re
from collections.abc import Sequence

_WORD_START = re.compile(r"(?<=[\W_])(?=[^\W_])|(?<=[a-z])(?=[A-Z])")


def short_names(names: Sequence[str], longest: int = 20, numbered: bool = True) -> list[str]:
    """A label for each name. Where shortening can't keep two apart, the labels are numbered unless that is off."""
    labels = [_shortened(name, [other for other in names if other != name], longest) for name in names]
    if len(set(labels)) == len(labels) or not numbered:
        return labels
    return [f"{number}. {_clipped(label, longest - 3)}" for number, label in enumerate(labels, 1)]


def _shortened(name: str, others: list[str], longest: int) -> str:
    """Starts at the word in which the name leaves the one that is most like it."""
    if len(name) <= longest:
        return name
    shared = max((_shared_start(name, other) for other in others), default=0)
    if shared < longest - 4:
        return _clipped(name, longest)
    starts = [found.start() for found in _WORD_START.finditer(name) if shared - longest + 4 < found.start() <= shared]
    whole_ends = [start for start in starts if len(name) - start < longest]
    start = whole_ends[0] if whole_ends else max(starts, default=max(shared - 3, 0))
    return _clipped(f"…{name[start:]}", longest)


def _shared_start(first: str, second: str) -> int:
    differing = (position for position, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
