"""Loads what pages need before the worker forks, so that the cost is paid once."""

import contextlib
import re
import sys
from importlib import import_module

from cutline.build.jobs import Job

# Loading these early changes nothing for a page that doesn't use them.
_IMPORT = re.compile(
    r"^[ \t]*(?:import|from)[ \t]+((?:matplotlib|numpy|scipy|sklearn)[\w.]*)(?: +import +\(?([\w, ]+))?", re.M
)
_CHANGES_OTHERS = ("experimental", "scipy.io", "datasets", "backends", "testing")


def load(rehearse: bool) -> None:
    import matplotlib

    matplotlib.rcParams["backend"] = "module://cutline.charts.pyplot_backend"
    import_module("cutline.build.runner.page")
    import_module("cutline.charts.figures").use_page_style()
    if rehearse:
        _rehearse()


def load_for(job: Job) -> None:
    had_pyplot = "matplotlib.pyplot" in sys.modules
    for module, names in _IMPORT.findall("\n".join(step.source for step in job.steps)):
        for name in (module, *(f"{module}.{name.split()[0]}" for name in names.split(",") if name.strip())):
            if not any(part in name for part in _CHANGES_OTHERS):
                with contextlib.suppress(Exception):  # the page reports its own bad imports
                    import_module(name)
    if "matplotlib.pyplot" in sys.modules and not had_pyplot:
        import_module("cutline.charts.figure_description")


def _rehearse() -> None:
    """First calls import modules and fill caches, which every forked page would otherwise do again."""
    import tempfile
    from pathlib import Path

    import cutline
    from cutline.build.runner.expressions import Expressions
    from cutline.data import read_table

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.csv").write_text("label,score\n" + "".join(f"{n % 2},0.{n:03}\n" for n in range(400)))
        rows = read_table(Path(folder, "rows.csv"))
    ranking = cutline.Ranking(rows["label"], rows["score"])
    for chart in (cutline.pr_chart, cutline.score_chart):
        chart(ranking).output()
    Expressions({"ranking": ranking}).evaluate("ranking.roc_auc | num(3)")
