"""cutline report"""

import os
import time
from pathlib import Path
from typing import Any

from cutline.data.advice import ON_THE_COMMAND_LINE, reworded
from cutline.errors import CutlineError
from cutline.formatting import amount, counted
from cutline.report import make_report
from cutline.report.summary import GENERATOR

_FILES = ("index.html", "metrics.json")


def run(file: Path, out: Path, **options: Any) -> int:
    start = time.perf_counter()
    _require_free(out)  # first, so that a wrong folder is refused before a long read
    with reworded(ON_THE_COMMAND_LINE):
        report = make_report(file, **options)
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
        raise CutlineError(f"{out} is a file. Name a folder for the report.")
    for path in filter(Path.exists, (out / name for name in _FILES)):
        with path.open("rb") as existing:
            if f'"{GENERATOR}"'.encode() not in existing.read(4096):
                raise CutlineError(f"{path} is not from an earlier report, so it is not replaced. Name another folder.")
