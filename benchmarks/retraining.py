"""Times an edit below a slow training cell in the preview, beside a run of the whole page.

Each value that the preview shows is checked against the same model, trained here. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

MOST_SECONDS, LEAST_RATIO = 1, 10
SETUP = """import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.model_selection import train_test_split

x, y = make_classification({rows}, 20, n_informative=8, flip_y=0.1, random_state=0)
x_train, x_test, y_train, y_test = train_test_split(x, y, random_state=0)"""
TRAINING = "model = GradientBoostingClassifier(n_estimators=200, random_state=0).fit(x_train, y_train)"
PAGE = """# A model

```{{python}}
{setup}
```

```{{python}}
{training}
```

```{{python}}
ranking = Ranking(y_test, model.predict_proba(x_test)[:, 1])
```

Accuracy is {{{{ model.score(x_test, y_test) | pct({digits}) }}}}.

{{{{ pr_chart(ranking) }}}}
"""


def train(rows: int) -> tuple[float, float]:
    """The model's accuracy, and the seconds that its training takes."""
    names = {}
    exec(SETUP.format(rows=rows), names)
    start = time.perf_counter()
    exec(TRAINING, names)
    return names["model"].score(names["x_test"], names["y_test"]), time.perf_counter() - start


def preview(folder: Path, workers: str, rows: int, accuracy: float, runs: int) -> tuple[float, float]:
    """Seconds until the page is first shown, and from a save until the browser is told to reload."""
    page = folder / "content/index.md"
    page.parent.mkdir(parents=True)

    def save(digits: int) -> None:
        page.write_text(PAGE.format(setup=SETUP.format(rows=rows), training=TRAINING, digits=digits), "utf-8")

    save(0)
    command, start = [sys.executable, "-m", "cutline", "serve", folder, "--port", "0"], time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"CUTLINE_WORKERS": workers}
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            statuses = (
                json.loads(line[5:]) for line in urlopen(f"{address}.cutline-events") if line.startswith(b"data:")
            )
            version = next(statuses)["version"]
            whole, edits = time.perf_counter() - start, []
            for digits in range(1, runs + 1):
                time.sleep(4)  # an author's pause, in which the run that confirms the last edit begins
                save(digits)
                start = time.perf_counter()
                version = next(status["version"] for status in statuses if status["version"] != version)
                edits.append(time.perf_counter() - start)
                shown = re.search(r"Accuracy is ([\d.]+)%", re.sub("<[^>]+>", "", urlopen(address).read().decode()))[1]
                if len(shown.partition(".")[2]) != digits or abs(float(shown) - 100 * accuracy) > 0.51 / 10**digits:
                    sys.exit(f"The preview shows {shown}%, and the model's accuracy is {accuracy}.")
        finally:
            server.terminate()
    return whole, statistics.median(edits)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=12, help="about how long the training should take")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    trial_rows = 4_000
    rows = round(trial_rows * options.seconds / train(trial_rows)[1])
    accuracy, _ = train(rows)
    met = []
    for workers in ("fork", "spawn") if sys.platform == "linux" else ("spawn",):
        with tempfile.TemporaryDirectory() as folder:
            whole, edit = preview(Path(folder), workers, rows, accuracy, options.runs)
        print(
            f"edit below training, {workers:5}  {edit:.2f} s (target {MOST_SECONDS})  "
            f"whole page {whole:.1f} s  {whole / edit:.0f}x (target {LEAST_RATIO}x)"
        )
        met.append(edit < MOST_SECONDS and whole / edit >= LEAST_RATIO)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
