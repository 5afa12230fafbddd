"""Loads what pages need before the worker forks, so that the cost is paid once."""

import contextlib
import re
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from matplotlib.figure import Figure

import cutline
from cutline.execute.display import figure_output
from cutline.execute.expressions import compiled
from cutline.execute.jobs import Job

# Loading these early changes nothing for a page that doesn't use them.
_IMPORT = re.compile(
    r"^[ \t]*(?:import|from)[ \t]+((?:matplotlib|numpy|scipy|sklearn)[\w.]*)(?: +import +\(?([\w, ]+))?", re.M
)
_CHANGES_OTHERS = ("experimental", "scipy.io", "datasets", "backends", "testing")


def load_for(job: Job) -> None:
    for module, names in _IMPORT.findall("\n".join(step.source for step in job.steps)):
        for name in (module, *(f"{module}.{name.split()[0]}" for name in names.split(",") if name.strip())):
            if not any(part in name for part in _CHANGES_OTHERS):
                with contextlib.suppress(Exception):  # the page reports its own bad imports
                    import_module(name)
    for module in sorted(_REHEARSALS.keys() & sys.modules.keys()):
        _REHEARSALS.pop(module)()
    for step in job.steps:
        if step.kind == "value":
            with contextlib.suppress(Exception):
                compiled(step.source)  # kept for other pages, and for this one after its data changes


def rehearse_charts() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.csv").write_text("label,score\n" + "".join(f"{n % 2},0.{n:03}\n" for n in range(400)))
        rows = cutline.read_table(Path(folder, "rows.csv"))
    ranking = cutline.Ranking(rows["label"], rows["score"])
    for chart in (cutline.pr_chart, cutline.roc_chart, cutline.cutoff_chart, cutline.score_chart):
        chart(ranking).output()


def _rehearse_pyplot() -> None:
    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1], label="A")
    axes.hist([0, 1])
    axes.legend()
    figure_output(figure)


def _rehearse_scikit_learn() -> None:
    labels = import_module("pandas").Series([0, 1])
    import_module("sklearn.metrics").roc_auc_score(labels, labels)


# First calls import modules and fill caches, which every forked page would otherwise do again.
_REHEARSALS: dict[str, Callable[[], None]] = {
    "matplotlib.pyplot": _rehearse_pyplot,
    "sklearn.metrics": _rehearse_scikit_learn,
}
