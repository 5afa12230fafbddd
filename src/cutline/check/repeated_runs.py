"""Runs each page a second time, and its notebooks too, to find what would not give the same results again."""

import os
import posixpath
import re
from collections.abc import Iterator

from cutline.cache.input_states import InputStates
from cutline.cache.records import PageState
from cutline.course.finding import Course
from cutline.document.assembly import Document
from cutline.errors import Fault, Place
from cutline.execute.inputs import NO_FOOTPRINT
from cutline.execute.jobs import Computed, Job, job_for
from cutline.execute.pool import Pool
from cutline.outputs import Output
from cutline.page import Result
from cutline.pipeline.progress import Progress
from cutline.pipeline.schedule import Schedule, Task
from cutline.write.notebook import notebook_cells, offers_notebook

_IMPORTS_CUTLINE = re.compile(r"^\s*(from|import)\s+cutline\b", re.M)
_ONLY_VISIBLE = (
    "A notebook has only the visible cells. Show the hidden or removed cell that this one needs, or hide this one."
)


def run_again(
    course: Course, states: list[PageState], jobs: dict[str, Job], pool: Pool, progress: Progress
) -> list[Fault]:
    first_runs = {}
    queued = []
    for state in states:
        if state.document and state.computed and state.computed.results and not state.computed.faults:
            first_runs[state.file.file] = state.document, state.computed
            queued += [jobs[state.file.file], *_notebook_jobs(course, state.document)]
    faults: list[Fault] = []
    repeatable: set[str] = set()
    in_notebooks: dict[Place, Fault] = {}  # one for each cell, though both notebooks have it
    for job, again in zip(queued, _run_in_order(course, queued, pool, progress), strict=True):
        document, computed = first_runs[job.file]
        if job.notebook:
            for fault in _notebook_faults(job, again, document, computed if job.file in repeatable else None):
                in_notebooks.setdefault(fault.at, fault)
        elif differences := again.faults or list(_differences(job, computed, again)):
            faults += differences
        else:
            repeatable.add(job.file)
    return [*faults, *in_notebooks.values()]


def _run_in_order(course: Course, jobs: list[Job], pool: Pool, progress: Progress) -> list[Computed]:
    tasks = {Task(job.file, NO_FOOTPRINT, "it is being checked", 0, job._replace): job for job in jobs}
    schedule = Schedule(course.root, list(tasks), InputStates(course.root, pool.servers, None), pool, progress.reason)
    schedule.begin()
    results: dict[Task, Computed] = {}
    with progress.counting(len(jobs)) as count:
        for task in schedule.results(course.settings.timeout):
            if task not in results:
                notebook = tasks[task].notebook
                count(f"{task.file}: its {notebook} notebook" if notebook else f"{task.file}: a second time")
            assert task.computed
            results[task] = task.computed
    return [results[task] for task in tasks]


def _differences(job: Job, first: Computed, second: Computed) -> Iterator[Fault]:
    pairs = zip(first.results, second.results, strict=False)
    differing = [one.key for one, other in pairs if (one.outputs, one.turns) != (other.outputs, other.turns)]
    if differing or first.attachments != second.attachments:
        remedy = "Seed its random draws, as in np.random.default_rng(1) or random_state=1, and leave out the clock."
        at = job.every_step[differing[0] if differing else 0].at
        yield Fault("This page's output differs between two runs, first here.", remedy, at)


def _notebook_jobs(course: Course, document: Document) -> Iterator[Job]:
    """Each notebook's cells alone, without the hidden cells and the names that a page gets for free."""
    if not (offers_notebook(document) or document.page.is_live):
        return
    learners, solved = (notebook_cells(document, solutions) for solutions in (False, True))
    job = job_for(course.root, document.page)._replace(declared_inputs=None)
    for name, cells in {"learner's": learners, "solutions": [] if solved == learners else solved}.items():
        if cells:
            # A loop repeats a cell, and each step must be an object of its own.
            yield job._replace(steps=tuple(cell._replace(texts=(), saved=()) for cell in cells), notebook=name)


def _notebook_faults(job: Job, ran: Computed, document: Document, on_page: Computed | None) -> Iterator[Fault]:
    for fault in ran.faults:
        yield Fault(
            f"This cell fails in the {job.notebook} notebook: {fault.cause.rstrip('.')}.", _ONLY_VISIBLE, fault.at
        )
    for step in job.steps:
        if _IMPORTS_CUTLINE.search(step.source):
            yield Fault("This cell imports Cutline, which a notebook doesn't have.", "Hide it, or use pandas.", step.at)
    yield from _files_not_downloaded(job, ran, document.page.meta.get("publish", []))
    is_solved = job.notebook == "solutions" or notebook_cells(document, False) == notebook_cells(document, True)
    if is_solved and on_page and not ran.faults:
        expected = _outputs_by_place(on_page.results, job_for(job.root, document.page))
        for at, outputs in _outputs_by_place(ran.results, job).items():
            if outputs != expected.get(at, []):
                yield Fault("This cell gives other results in the notebook than on the page.", _ONLY_VISIBLE, at)
                break


def _files_not_downloaded(job: Job, ran: Computed, published: list[str]) -> Iterator[Fault]:
    folder = posixpath.dirname(job.file)
    listed = {posixpath.normpath(posixpath.join(folder, name)) for name in published}
    for given in ran.footprint.reads.keys() - ran.footprint.writes.keys():
        is_data = given.kind == "file" and not os.path.isabs(given.name) and (job.root / given.name).is_file()
        if is_data and given.name not in listed:
            name = os.path.relpath(job.root / given.name, job.root / folder).replace(os.sep, "/")
            at = next((step.at for step in job.steps if posixpath.basename(name) in step.source), None)
            # Outside the course, a file that no cell names is the machine's own, such as a font or a time zone.
            if at or not given.name.startswith("../"):
                cause = f"The notebook reads {name} but won't download it."
                remedy = 'Add it to "publish" in the front matter.'
                if job.notebook == "solutions":
                    remedy += " That gives it out before any solution, so if it is a key, put its values in the cell."
                yield Fault(cause, remedy, at or Place(job.file, 1))


def _outputs_by_place(results: list[Result], job: Job) -> dict[Place, list[Output]]:
    steps = job.every_step
    found: dict[Place, list[Output]] = {}
    for result in results:
        found.setdefault(steps[result.key].at, []).extend(
            output for output in result.outputs if output.kind != "figure"
        )
    return found
