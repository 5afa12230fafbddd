"""Tells the user what happened: on the terminal, and in GitHub Actions as annotations and a job summary."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from cutline.errors import Fault, Place
from cutline.formatting import counted
from cutline.pipeline.changes import Change

_MOST_IN_SUMMARY = 1000  # GitHub drops a summary of over 1 MiB
_MOST_NOTICES = 10  # and shows no more annotations of one kind than this


def show_faults(faults: Sequence[Fault], root: Path) -> None:
    for fault in faults:
        print(_inert(f"error: {fault}"), file=sys.stderr)
        _annotate("error", root, fault)
    rows = [(fault.at.file, str(fault.at.line or ""), fault.message) for fault in faults]
    _summarise("Claims that broke, and other faults", ("Page", "Line", "Fault"), rows)


def show_changes(changes: Sequence[Change], root: Path) -> None:
    if changes:
        print(f"{counted(len(changes), 'value')} moved with the data:")
    for number, change in enumerate(changes):
        moved = Fault(
            f"{_brief(change.old)} -> {_brief(change.new)}  [{_brief(change.what)}]", at=Place(change.file, change.line)
        )
        print(_inert(f"  {moved}"))
        if number < _MOST_NOTICES:
            _annotate("notice", root, moved)
    rows = [(change.file, str(change.line), *map(_brief, change[2:])) for change in changes]
    _summarise("Values that moved", ("Page", "Line", "Value", "Old", "New"), rows)


def _brief(text: str) -> str:
    text = " ".join(text.split())
    return text[:119] + "…" if len(text) > 120 else text or "(nothing)"


def _inert(text: str) -> str:
    """Text from data can neither steer a terminal nor pass for a workflow command."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text).replace("\n", "\n  | ").replace("##[", "## [")


def _annotate(level: str, root: Path, fault: Fault) -> None:
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return

    def encoded(text: str, signs: str) -> str:
        return re.sub(f"[%\r\n{signs}]", lambda match: f"%{ord(match[0]):02X}", text)

    path, workspace = (root / fault.at.file).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    file = path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else fault.at.file
    place = f" file={encoded(file, ':,')},line={fault.at.line or 1}" * bool(fault.at.file)
    print(f"::{level}{place}::{encoded(fault.message, '')}")


def _summarise(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows or not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return

    def line(cells: Sequence[str]) -> str:
        texts = (re.sub(r"[\\`*_\[\]<>&|~$@#]", r"\\\g<0>", " ".join(cell.split())) for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    table = "".join(map(line, [columns, ["---"] * len(columns), *rows[:_MOST_IN_SUMMARY]]))
    more = f"\nThe log has {len(rows) - _MOST_IN_SUMMARY:,} more.\n" * (len(rows) > _MOST_IN_SUMMARY)
    with open(path, "a", encoding="utf-8", errors="replace") as summary:
        summary.write(f"### {title}\n\n{table}{more}\n")
