"""A build with its summary, for `build`, `serve` and `pdf`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from cutline.commands.console import show_always_run, show_changes, show_faults, show_warnings
from cutline.course.finding import Course
from cutline.errors import Fault
from cutline.execute.jobs import Reuse
from cutline.execute.pool import Pool
from cutline.formatting import counted, listing
from cutline.pipeline.phases import Outcome, Printer, build
from cutline.pipeline.progress import Progress
from cutline.term import NEVER


def build_and_tell(
    course: Course,
    out: Path | None,
    pool: Pool,
    verbose: bool,
    reuse: Reuse,
    printer: Printer | None = None,
    is_of_interest: Callable[[Fault], bool] = lambda _: True,
) -> Outcome:
    start = time.perf_counter()
    outcome = build(course, out, pool, Progress(verbose), reuse, printer)
    show_changes(outcome.changes, course.root)
    show_always_run(outcome.always_run, every_one=verbose)
    sys.stdout.flush()
    show_warnings(list(filter(is_of_interest, outcome.warnings)), course.root, every_one=verbose)
    show_faults(outcome.faults, course.root)
    if outcome.faults:
        result = f"{out} is unchanged" if out else "no PDF was written"
        print(f"Failed with {counted(len(outcome.faults), 'fault')}; {result}.", file=sys.stderr)
    else:
        seconds = time.perf_counter() - start
        place = f"into {out}" if out else "for the PDF"
        if outcome.unconfirmed:
            place = "from a snapshot"
        print(f"Built {counted(outcome.pages, 'page')} ({outcome.ran} run) {place} in {seconds:.2f} s.", flush=True)
        if outcome.held:
            print(_held_back(outcome, course.for_teacher), flush=True)
        if files := outcome.held_resources:
            names = files if verbose or len(files) <= 4 else [*files[:3], f"{len(files) - 3:,} more"]
            print(f"Resources that wait with what is held back, unless a page links to them: {listing(names)}.")
    return outcome


def _held_back(outcome: Outcome, for_teacher: bool) -> str:
    pages = sum(bool(held.page) for held in outcome.held.values())
    solutions = sum(bool(held.solutions) for held in outcome.held.values())
    parts = [counted(pages, "page")] if pages else []
    parts += [f"the solutions on {counted(solutions, 'page')}"] if solutions else []
    notes = sum(bool(held.notes) for held in outcome.held.values())
    parts += [f"the speaker's notes on {counted(notes, 'page')}"] if notes else []
    line = f"{'Shown here, but held back' if for_teacher else 'Held back'}: {listing(parts)}."
    if (moment := outcome.next_release) != NEVER:
        line += f" The next release is at {moment:%Y-%m-%d %H:%M} {moment.tzname()}."
    return line
