"""Sets the processor time of describing a figure beside that of making and drawing it.

Describing is reading the marks, finding the facts, wording them, and making the table and the points to explore. Each
time is the least of several runs. Exits with 1 if the median share over the kinds in tests/kinds.py is above a tenth.
"""

import gc
import json
import statistics
import sys
from functools import partial
from pathlib import Path
from time import process_time
from unittest import mock

import altair as alt
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotly.express as px
import vl_convert

from cutline import describe

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from figure_support import shown
from kinds import KINDS

MOST_SHARE, RUNS = 0.1, 5
NOISE = np.random.default_rng(0).normal(size=1_000_000)
ROWS = pd.DataFrame({"x": NOISE[:20_000], "y": NOISE[-20_000:], "group": list("abcd") * 5_000})
LARGE = {
    "a line of a million points": lambda: plt.plot(NOISE.cumsum()),
    "an image of a million cells": lambda: plt.colorbar(plt.imshow(NOISE.reshape(1_000, -1))),
    "a scatter of 100,000 points": lambda: plt.scatter(NOISE[:100_000], NOISE[-100_000:], s=2),
    "10 lines of 500 points": lambda: plt.plot(NOISE[:5_000].reshape(-1, 10).cumsum(0)),
    "10 groups of 200 points": lambda: [plt.scatter(*NOISE[400 * n :][:400].reshape(2, -1) + n) for n in range(10)],
    "500 lines of 200 points": lambda: plt.plot(NOISE[:100_000].reshape(200, -1).cumsum(0)),
    "25 histograms": lambda: pd.DataFrame(NOISE[:7_500].reshape(-1, 25)).hist(),
}


def milliseconds(work):
    """What `work` takes apart from describing, and what describing takes."""
    described, runs = describe._described, []

    def timed(*readers):
        start = process_time()
        description = described(*readers)
        runs[-1][1] += process_time() - start
        assert description.described, description.fault
        return description

    with mock.patch.object(describe, "_described", timed):
        for _ in range(RUNS):
            runs.append([0, 0])
            gc.collect()
            start = process_time()
            work()
            runs[-1][0] = process_time() - start - runs[-1][1]
    return np.min(runs, axis=0) * 1000


def altair_spec():
    with alt.data_transformers.enable("default", max_rows=None):
        return alt.Chart(ROWS).mark_point().encode(x="x", y="y", color="group").to_dict()


def altair_milliseconds():
    """Vega draws and reports in one pass, so describing is what that takes beyond a plain drawing."""
    plain = milliseconds(lambda: vl_convert.vegalite_to_svg(altair_spec())).sum()
    return plain, milliseconds(lambda: describe.drawn_altair(altair_spec())).sum() - plain


def plotly_chart():
    return describe.plotly_description(json.loads(px.scatter(ROWS, "x", "y", color="group").to_json()))


def report(name, making, describing):
    print(f"{name:<32}{making:8.0f}{describing:12.1f}{describing / making:8.0%}")


def main():
    gc.freeze()  # as in a page's process
    gc.set_threshold(20_000)
    print(f"{'ms':<32}{'making':>8}{'describing':>12}{'share':>8}")
    kinds = {name: milliseconds(partial(shown, draw)) for name, draw in KINDS.items()}
    shares = {name: describing / making for name, (making, describing) in kinds.items()}
    report(f"the mean of {len(kinds)} kinds", *np.mean(list(kinds.values()), axis=0))
    worst = max(shares, key=shares.get)
    report(f"the worst: {worst}", *kinds[worst])
    for name, draw in LARGE.items():
        report(name, *milliseconds(partial(shown, draw)))
    report("Altair, 20,000 points", *altair_milliseconds())
    report("Plotly, 20,000 points", *milliseconds(plotly_chart))
    median = statistics.median(shares.values())
    print(f"The median share of the kinds is {median:.1%}.")
    return int(median > MOST_SHARE)


if __name__ == "__main__":
    sys.exit(main())
