"""Sets up this process for one page, and runs it."""

import glob
import os
import pickle
import posixpath
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

import cutline
from cutline.draw.style import use_matplotlibrc, use_page_style
from cutline.errors import CutlineError, Fault, Kind, warning
from cutline.execute.cells import CellRunner
from cutline.execute.exiting import exit_page, forget_exit_handlers
from cutline.execute.explanations import data_frames
from cutline.execute.figures import FigureLoader
from cutline.execute.glue import provide_glue
from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import Began, Computed, Job, Restored
from cutline.execute.known import RESEEDED
from cutline.execute.libraries import reload_user_styles
from cutline.execute.line import Line
from cutline.execute.shell import page_shell
from cutline.execute.snapshots import Snapshots
from cutline.execute.streams import Capture
from cutline.execute.supervisor import Supervisor
from cutline.execute.tracking import track
from cutline.execute.turn import Turn
from cutline.file_names import why_refused

_RANKING_NUMBERS = ("average_precision", "roc_auc", "base_rate", "total", "positives", "negatives")
_CUT_NUMBERS = ("precision", "recall", "flagged", "tp", "fp", "fn", "tn")


def run_page(job: Job, line: Line) -> Computed:
    turn = Turn(job, line)
    tracker, supervisor = turn.tracker, Supervisor(line, turn)
    folder = os.path.realpath(tempfile.mkdtemp()) if job.runs_in_temp else str(job.folder)
    if job.runs_in_temp:
        tracker.make_scratch(folder)
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.path += [str(job.root / name) for name in ("content", "", "figures")]
    for module in RESEEDED:
        if module in sys.modules:
            sys.modules[module].seed()  # or unseeded draws would look repeatable
    if not job.dialect.has_builtins:
        use_page_style(themed=False, size=job.figure_size)
        provide_glue()
    has_own_names = job.dialect.has_builtins and not job.notebook
    shell = page_shell()
    attachments: dict[str, bytes] = {}
    if has_own_names:
        shell.user_ns.update(page_variables(attachments))
    stdout, stderr = Capture("stdout", 1), Capture("stderr", 2)
    warnings.filterwarnings("ignore", "FigureCanvas.* is non-interactive")
    # The log gives the step's place, which says more than a line inside a library.
    warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"
    warnings.filterwarnings("ignore", "To exit: use")  # IPython's advice for a terminal

    log: list[Fault] = []
    steps, running, reads_told = job.every_step, 0, 0

    def begin(key: int) -> None:
        nonlocal running, reads_told
        if stderr.size() and (text := stderr.take()):
            log.append(warning(text.replace(f"{job.root}{os.sep}", ""), at=steps[running].at, kind=Kind.STDERR))
        running = key
        supervisor.between_steps()
        reads = () if turn.is_granted or tracker.number_of_reads == reads_told else tuple(tracker.reads().reads)
        reads_told = tracker.number_of_reads
        line.send(Began(line.process, key, reads))

    cells = CellRunner(shell, stdout, stderr, job.root)
    interpreter = Interpreter(job, shell.user_ns, begin, cells)
    forget_exit_handlers()
    begin(0)
    track(tracker)
    if job.declared_inputs is not None:
        beside = glob.escape(posixpath.dirname(job.file))
        tracker.declare(posixpath.normpath(posixpath.join(beside, pattern)) for pattern in job.declared_inputs)
    reload_user_styles()
    with interpreter.reporting():
        use_matplotlibrc(keeps_size=bool(job.figure_size))
    restored = Restored.NOTHING
    figures = FigureLoader(job, interpreter)
    if job.snapshots:
        restored = Snapshots(job, interpreter, cells, tracker, figures, shell.user_ns, attachments).run()
    else:
        for position, step in enumerate(job.steps):
            shell.user_ns.update(figures.load_for(position))
            interpreter.run_steps((step,))
    results, numbers = interpreter.results(), dict(_numbers(shell.user_ns))
    exit_page(shell, tracker.code, tracker.has_side_effects())
    begin(running)
    turn.close()
    footprint = tracker.finish(pickle.dumps((job.code(), results)).decode(errors="replace"))  # quicker than repr
    if tracker.journal:
        tracker.journal.remove()
    if job.runs_in_temp:
        os.chdir(job.root)
        shutil.rmtree(folder, ignore_errors=True)
    return Computed(results, attachments, footprint, numbers, interpreter.faults, log, restored, turn.drafts or None)


def page_variables(attachments: dict[str, bytes]) -> dict[str, Any]:
    """What every page has without an import."""

    def attach(name: str, content: str | bytes) -> str:
        """Publishes `content` as a file beside the page, and gives its name to link to."""
        if not re.fullmatch(r"\w[\w.-]*\.\w+", name) or name.lower() == "index.html":
            raise CutlineError(f'An attachment needs a plain file name, such as "summary.csv", not "{name}".')
        if reason := why_refused(name):
            raise CutlineError(f'An attachment cannot be named "{name}", as {reason}. Choose another name.')
        attachments[name] = content.encode() if isinstance(content, str) else bytes(content)
        return name

    public = {name: getattr(cutline, name) for name in cutline.__all__}
    return {"attach": attach, **public}


def _numbers(variables: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """The page's plain numbers, and those of its rankings, cuts and tables."""
    for name, value in variables.items():
        if isinstance(value, float | int | np.integer) and not name.startswith("_") and -1e15 < value < 1e15:
            yield name, float(value)
        elif "cutline.metrics" not in sys.modules:
            continue
        elif isinstance(value, cutline.Ranking | cutline.Cut):
            metrics = _RANKING_NUMBERS if isinstance(value, cutline.Ranking) else _CUT_NUMBERS
            yield from ((f"{name}.{metric}", float(getattr(value, metric))) for metric in metrics)
        elif isinstance(value, cutline.Searches):
            yield from ((f"{name}.map", value.map), (f"{name}.mrr", value.mrr))
        elif isinstance(value, cutline.Classification):
            yield f"{name}.accuracy", value.accuracy
    for name, frame in data_frames(variables).items():
        if not name.startswith("_"):
            yield f"len({name})", len(frame)
