"""Loads and warms up libraries in a worker before its page arrives, so that the cost is paid once or while idle."""

import contextlib
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

import matplotlib

import cutline
from cutline.describe import figure_output
from cutline.draw.formulas import outline
from cutline.execute.jobs import Job
from cutline.execute.shell import page_shell
from cutline.page import Expr

_SIGNS_OF_FORMULAS = re.compile(r"""\$.+\$|["']log["']|loglog|semilog""")  # a log axis has them for its ticks
_USER_STYLES = Path(matplotlib.get_configdir(), "stylelib")
_had_user_styles = _USER_STYLES.is_dir()


def load(modules: Iterable[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the page reports its own bad imports
            import_module(module)


def warm_up() -> None:
    """Makes the first calls into whatever is loaded. They fill caches, which every page would otherwise do again."""
    for module in [module for module in _WARM_UPS if module in sys.modules]:
        with contextlib.suppress(Exception):  # as on a full disk. A page that meets the same obstacle reports it
            _WARM_UPS.pop(module)()


def reload_user_styles() -> None:
    """matplotlib reads the builder's own style sheets as it loads, which may be long before the page and unseen."""
    if "matplotlib.style" in sys.modules and (_had_user_styles or _USER_STYLES.is_dir()):
        import_module("matplotlib.style").reload_library()


def prepare_for(job: Job) -> None:
    """Does the part of a page's work that other pages can share, as can this one after its data changes."""
    from cutline.execute.expressions import compiled

    if "matplotlib.pyplot" in sys.modules and _SIGNS_OF_FORMULAS.search(job.code()):
        with contextlib.suppress(Exception):
            _warm_up_formulas()
    for step in job.every_step:
        if isinstance(step, Expr) and step.language == "jinja":
            with contextlib.suppress(Exception):
                compiled(step.source)


def _warm_up_charts() -> None:
    import_module("cutline.execute.expressions")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.csv").write_text("label,score\n" + "".join(f"{n % 2},0.{n:03}\n" for n in range(400)))
        rows = cutline.read_table(Path(folder, "rows.csv"))
    ranking = cutline.Ranking(rows["label"], rows["score"])
    for chart in (cutline.pr_chart, cutline.roc_chart, cutline.cutoff_chart, cutline.score_chart):
        chart(ranking).output()


def _warm_up_shell() -> None:
    page_shell().run_cell("pass")  # type: ignore[no-untyped-call]


def _warm_up_pyplot() -> None:
    import_module("matplotlib.backends").backend_registry.list_all()
    import_module("IPython.core.pylabtools")
    str(matplotlib.__version__)  # it is worked out when first asked for
    figure = import_module("matplotlib.figure").Figure()
    axes = figure.subplots()
    axes.plot([0, 1], label="A")
    axes.hist([0, 1])
    axes.legend()
    figure_output(figure)
    frame = import_module("pandas").DataFrame({"a": [0.5], "b": ["c"]})  # such pages mostly show frames too
    frame._repr_html_()
    repr(frame)


@cache
def _warm_up_formulas() -> None:
    """The first formula in a figure builds a parser, and looks for a dozen fonts."""
    outline(r"\sqrt{\xi_7}")


def _warm_up_scikit_learn() -> None:
    labels = import_module("pandas").Series([0, 1])
    import_module("sklearn.metrics").roc_auc_score(labels, labels)


def _warm_up_numba() -> None:
    """The first compilation loads the whole compiler."""
    import_module("numba").njit(lambda values: values.sum())(import_module("numpy").ones(1))


_WARM_UPS: dict[str, Callable[[], None]] = {
    "cutline": _warm_up_charts,
    "IPython": _warm_up_shell,
    "matplotlib.pyplot": _warm_up_pyplot,
    "numba": _warm_up_numba,
    "sklearn.metrics": _warm_up_scikit_learn,
}
