"""Times `cutline report` beside the pandas, scikit-learn and pyplot script that one would write instead.

    python benchmarks/report.py --rows 10000000

Each side is a whole process that reads the same file. Needs Linux or macOS, for the peak memory of a child.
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

BLOCK = 1_000_000


def write_predictions(path, rows, names, base_rate):
    """Distinct scores at full precision, as a model writes them."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv, parquet

    random = np.random.default_rng(0)
    schema = pa.schema([("label", pa.int8()), *((name, pa.float64()) for name in names)])
    with (parquet.ParquetWriter if path.suffix == ".parquet" else csv.CSVWriter)(str(path), schema) as writer:
        for start in range(0, rows, BLOCK):
            labels = (random.random(min(BLOCK, rows - start)) < base_rate).astype(np.int8)
            logits = [random.normal(labels * 1.5 * 0.97**number - 2) for number in range(len(names))]
            writer.write(pa.table([labels, *(1 / (1 + np.exp(-logit)) for logit in logits)], schema=schema))


def usual_script(path, names, out):
    """Four charts and two summaries. As in the report, the last two charts show one score."""
    import matplotlib

    matplotlib.use("agg")
    import matplotlib.pyplot as plt
    import pandas as pd
    from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score, roc_curve

    table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
    labels, summaries = table["label"].to_numpy(), {}
    pr, roc, cutoffs, spread = (plt.subplots()[1] for _ in range(4))
    for name in names:
        scores = table[name].to_numpy()
        summaries[name] = {
            "average_precision": average_precision_score(labels, scores),
            "roc_auc": roc_auc_score(labels, scores),
        }
        roc.plot(*roc_curve(labels, scores)[:2])
        precision, recall, thresholds = precision_recall_curve(labels, scores, drop_intermediate=True)
        pr.plot(recall, precision)
        if name == names[0]:
            cutoffs.plot(thresholds, precision[:-1], thresholds, recall[:-1])
            spread.hist([scores[labels == 1], scores[labels == 0]], bins=24)
    out.mkdir()
    for number, axes in enumerate((pr, roc, cutoffs, spread)):
        axes.figure.savefig(out / f"chart-{number}.svg")
    (out / "metrics.json").write_text(json.dumps({"scores": summaries}))


def measure(command):
    """Seconds, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed with status {status}: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def compare(options, names, folder):
    path = folder / f"predictions.{options.format}"
    this = [__file__, *sys.argv[1:], "--file", path, "--step"]
    measure([*this, "write"])  # in a child, because a child's peak memory starts from its parent's
    print(f"{options.rows:,} rows, {len(names)} score(s), {path.stat().st_size / 1e6:,.0f} MB of {options.format}")
    scores = [f"--score={name}" for name in names]
    report = ["-m", "cutline", "report", path, "--label=label", *scores, "--capacity=0.2", "--out", folder / "report"]
    seconds, memory = measure(report)
    size = (folder / "report" / "index.html").stat().st_size
    print(f"cutline report  {seconds:7.2f} s  {memory:7,.0f} MB  (a page of {size / 1e3:.0f} kB)", flush=True)
    if options.alone:
        return
    usual_seconds, usual_memory = measure([*this, "usual"])
    print(f"usual script    {usual_seconds:7.2f} s  {usual_memory:7,.0f} MB")
    print(f"{usual_seconds / seconds:.1f} times as fast, in {memory / usual_memory:.0%} of the memory")
    ours, theirs = (json.loads((folder / side / "metrics.json").read_text())["scores"] for side in ("report", "usual"))
    for name, summaries in theirs.items():
        for metric, value in summaries.items():
            if not math.isclose(ours[name][metric], value, rel_tol=0, abs_tol=1e-9):
                sys.exit(f"The {metric} of {name} differs: {ours[name][metric]} against {value}.")
    print("AP and ROC AUC agree to 1e-9.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--scores", type=int, default=1)
    parser.add_argument("--base-rate", type=float, default=0.1)
    parser.add_argument("--format", choices=("csv", "parquet"), default="csv")
    parser.add_argument("--folder", type=Path, help="where the temporary files go")
    parser.add_argument("--alone", action="store_true", help="skip the usual script, where it wouldn't fit in memory")
    parser.add_argument("--step", choices=("write", "usual"), help=argparse.SUPPRESS)
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    names = [f"score_{number + 1}" for number in range(options.scores)]
    if options.step == "write":
        write_predictions(options.file, options.rows, names, options.base_rate)
    elif options.step == "usual":
        usual_script(options.file, names, options.file.with_name("usual"))
    else:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            compare(options, names, Path(folder))


if __name__ == "__main__":
    main()
