"""cutline report"""

import os
import time
from pathlib import Path
from typing import Any

from cutline.errors import CutlineError, Fault
from cutline.formatting import amount, counted
from cutline.option_names import as_command_line
from cutline.report import make_report
from cutline.report.rendering import GENERATOR

_FILES = ("index.html", "metrics.json")
_OUT_OF_MEMORY = Fault(
    "There isn't enough memory for this report.",
    "Give fewer scores at a time, or group equal rows and give their counts with --weight, or use a larger machine.",
)


def run(file: Path, out: Path, **options: Any) -> int:
    start = time.perf_counter()
    _require_free(out)  # first, so that a wrong folder is refused before a long read
    try:
        with as_command_line():
            report = make_report(file, **options)
    except MemoryError:
        raise CutlineError(_OUT_OF_MEMORY) from None
    out.mkdir(parents=True, exist_ok=True)
    drafts = [out / f".{name}.{os.getpid()}.draft" for name in _FILES]
    try:
        for draft, text in zip(drafts, (report.html, report.json()), strict=True):
            draft.write_bytes(text.encode(errors="replace"))
        for draft, name in zip(drafts, _FILES, strict=True):
            draft.replace(out / name)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
    cases = f"{counted(report.metrics['rows'], 'case')} ({amount(report.metrics['positives'])} positive)"
    print(f"Wrote {out / 'index.html'} and metrics.json, on {cases}, in {time.perf_counter() - start:.2f} s.")
    return 0


def _require_free(out: Path) -> None:
    """Both files name their generator near the top, which is how an earlier report is known."""
    if out.exists() and not out.is_dir():
        raise CutlineError(Fault(f"{out} is a file.", "Name a folder for the report."))
    for path in filter(Path.exists, (out / name for name in _FILES)):
        with path.open("rb") as existing:
            if f'"{GENERATOR}"'.encode() not in existing.read(4096):
                cause = f"{path} is not from an earlier report, so it is not replaced."
                raise CutlineError(Fault(cause, "Name another folder."))
