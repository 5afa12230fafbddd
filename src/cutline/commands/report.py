"""cutline report"""

import time
from pathlib import Path
from typing import Any

from cutline.build.output import Output
from cutline.data.advice import ON_THE_COMMAND_LINE, reworded
from cutline.formatting import amount, counted
from cutline.report import make_report


def run(file: Path, out: Path, **options: Any) -> int:
    start = time.perf_counter()
    output = Output(out, kind="report")  # first, so that a wrong folder is refused before a long read
    with reworded(ON_THE_COMMAND_LINE):
        report = make_report(file, **options)
    output.write(report.files())
    cases = f"{counted(report.metrics['rows'], 'case')} ({amount(report.metrics['positives'])} positive)"
    print(f"Wrote {out / 'index.html'} and metrics.json, on {cases}, in {time.perf_counter() - start:.2f} s.")
    return 0
