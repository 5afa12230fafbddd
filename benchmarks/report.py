"""Times `cutline report` beside the script that one would write instead, and checks that their numbers agree.

    python benchmarks/report.py            10 million rows of two classes, beside pandas, scikit-learn and pyplot
    python benchmarks/report.py classes    a million rows of ten classes, beside the same
    python benchmarks/report.py searches   a TREC run of 5 million lines, beside pytrec_eval

Each side is a whole process that reads the same files. Needs Linux or macOS, for the peak memory of a child.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report_jobs import JOBS


def measure(command):
    """Seconds, seconds of processor time, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed with status {status}: {command}")
    memory = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, memory


def show(name, seconds, processor_seconds, memory):
    print(f"{name:15} {seconds:7.2f} s  ({processor_seconds:6.2f} s of processor time)  {memory:7,.0f} MB", flush=True)


def count_agreeing(ours, theirs, path="metrics"):
    """How many numbers the usual script gives. It stops the benchmark at one that the report doesn't match."""
    if isinstance(theirs, dict):
        return sum(count_agreeing(ours[key], value, f"{path}.{key}") for key, value in theirs.items())
    if isinstance(theirs, list):
        return sum(count_agreeing(*pair, path) for pair in zip(ours, theirs, strict=True))
    if not math.isclose(ours, theirs, rel_tol=0, abs_tol=1e-9):
        sys.exit(f"{path} differs: {ours} against {theirs}.")
    return 1


def compare(job, options, folder):
    this = [__file__, *sys.argv[1:], "--folder", folder, "--step"]
    measure([*this, "write"])  # in a child, because a child's peak memory starts from its parent's
    print(f"{job.subject}, {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:,.0f} MB")
    seconds, _, memory = ours = measure(["-m", "cutline", "report", *job.arguments(), "--out", folder / "report"])
    show("cutline report", *ours)
    print(f"Its page is {(folder / 'report' / 'index.html').stat().st_size / 1e3:.0f} kB.")
    if options.alone:
        return
    usual_seconds, _, usual_memory = usual = measure([*this, "usual"])
    show("usual script", *usual)
    print(f"{usual_seconds / seconds:.1f} times as fast, in {memory / usual_memory:.0%} of the memory")
    results = (json.loads(path.read_text()) for path in (folder / "report" / "metrics.json", folder / "usual.json"))
    print(f"All {count_agreeing(*results)} numbers agree to 1e-9.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", nargs="?", choices=JOBS, default="scores")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--scores", type=int, default=1, help="for two classes")
    parser.add_argument("--base-rate", type=float, default=0.1, help="for two classes")
    parser.add_argument("--format", choices=("csv", "parquet"), default="csv", help="for a table")
    parser.add_argument("--folder", type=Path, help="where the temporary files go")
    parser.add_argument("--alone", action="store_true", help="skip the usual script, where it wouldn't fit in memory")
    parser.add_argument("--step", choices=("write", "usual"), help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step == "write":
        JOBS[options.job](options, options.folder).write()
    elif options.step == "usual":
        (options.folder / "usual.json").write_text(json.dumps(JOBS[options.job](options, options.folder).usual()))
    else:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            compare(JOBS[options.job](options, Path(folder)), options, Path(folder))


if __name__ == "__main__":
    main()
