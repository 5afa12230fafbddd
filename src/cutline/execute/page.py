"""Sets up this process for one page, and runs it."""

import builtins
import linecache
import os
import re
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np

import cutline
from cutline.errors import CutlineError, Fault, Place
from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import Computed, Job
from cutline.execute.libraries import reload_user_styles
from cutline.execute.streams import Capture
from cutline.execute.tracking import Tracker, track

_RANKING_NUMBERS = ("average_precision", "roc_auc", "base_rate", "total", "positives", "negatives")
_CUT_NUMBERS = ("precision", "recall", "flagged", "tp", "fp", "fn", "tn")


def run_page(job: Job, on_step: Callable[[int], None]) -> Computed:
    folder = (job.root / job.file).parent
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.path += [str(job.root / name) for name in ("content", "", "figures")]
    if "numpy.random" in sys.modules:
        np.random.seed()  # a fork inherits its parent's state, which would make unseeded draws look repeatable
    _remember_code(job)
    attachments: dict[str, bytes] = {}
    variables = {"__builtins__": vars(builtins)} if job.notebook else page_variables(attachments)
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    vars(main).update(variables)
    interpreter = Interpreter(job, vars(main), on_step)
    interpreter.printed, complaints = Capture("stdout", 1), Capture("stderr", 2)
    warnings.filterwarnings("ignore", "FigureCanvas.* is non-interactive")

    figures = sorted(path for path in job.root.glob("figures/*.py") if not path.name.startswith(("_", ".")))
    tracker = Tracker(job.root)
    track(tracker)
    reload_user_styles()
    on_step(0)
    for path in () if job.notebook else figures:
        with interpreter.reporting(defines=path):
            vars(main).update(_load_figures(path))
    interpreter.run()
    footprint = tracker.finish(repr((job.steps, interpreter.events)))
    notes = [Fault(text.replace(f"{job.root}{os.sep}", ""), at=Place(job.file)) for text in [complaints.take()] if text]
    unknown = next(iter(footprint.unseen.values()), "")
    read = footprint.writes | footprint.reads, set(footprint.writes), dict(_numbers(vars(main))), unknown
    return Computed(interpreter.events, attachments, *read, interpreter.faults, notes)


def page_variables(attachments: dict[str, bytes]) -> dict[str, Any]:
    """What every page has without an import."""

    def attach(name: str, content: str | bytes) -> str:
        """Publishes `content` as a file beside the page, and gives its name to link to."""
        if not re.fullmatch(r"\w[\w.-]*\.\w+", name) or name.lower() == "index.html":
            raise CutlineError(f'An attachment needs a plain file name, such as "summary.csv", not "{name}".')
        attachments[name] = content.encode() if isinstance(content, str) else bytes(content)
        return name

    public = {name: getattr(cutline, name) for name in cutline.__all__}
    return {"__builtins__": vars(builtins), "attach": attach, **public}


def _load_figures(path: Path) -> dict[str, Any]:
    """The public functions that a file defines. It is loaded by path, so its name can't hide a library's."""
    spec = spec_from_file_location(f"_figure_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    defined = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == spec.name}
    return {name: value for name, value in defined.items() if not name.startswith("_")}


def _numbers(variables: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """The page's plain numbers, and those of its rankings, cuts and tables."""
    for name, value in variables.items():
        if isinstance(value, float | int | np.integer) and not name.startswith("_") and -1e15 < value < 1e15:
            yield name, float(value)
        elif isinstance(value, cutline.Ranking | cutline.Cut):
            metrics = _RANKING_NUMBERS if isinstance(value, cutline.Ranking) else _CUT_NUMBERS
            yield from ((f"{name}.{metric}", float(getattr(value, metric))) for metric in metrics)
        elif any(kind.__name__ == "DataFrame" for kind in type(value).__mro__):
            yield f"len({name})", len(value)


def _remember_code(job: Job) -> None:
    """Warnings and tracebacks quote the page's file. If they opened it, every edit to its prose would run it again."""
    lines: list[str] = []
    for step, first in zip(job.steps, job.lines, strict=True):
        if step.kind == "cell":
            lines += ["\n"] * (first - 1 - len(lines)) + f"{step.source}\n".splitlines(keepends=True)
    file = str(job.root / job.file)
    linecache.cache[file] = (0, None, lines, file)
