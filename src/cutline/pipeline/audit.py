"""Everything that `cutline check` does: a build that writes nothing, and the checks on top of it."""

import posixpath
import re
from collections.abc import Iterator

from cutline.errors import CutlineError, Fault, Place
from cutline.execute.jobs import Computed, Job
from cutline.execute.pool import Pool
from cutline.markup.document import Document
from cutline.markup.notebook import notebook_cells
from cutline.outputs import Printed, TableOutput
from cutline.pipeline.course import Course, Page
from cutline.pipeline.layout import site_files
from cutline.pipeline.links import Links
from cutline.pipeline.lint import accessibility_gaps, foreign_syntax, typed_numbers
from cutline.pipeline.pages import Updater
from cutline.pipeline.phases import in_order
from cutline.pipeline.progress import Progress
from cutline.steps import Event, Step

_IMPORTS_CUTLINE = re.compile(r"^\s*(from|import)\s+cutline\b", re.M)


def audit(course: Course, pool: Pool, progress: Progress) -> list[Fault]:
    updater = Updater(course, "", None, progress)
    rendered: dict[Page, tuple[Document, Computed]] = {}
    updater.rendered = rendered
    pages = updater.update(pool)
    links = Links(course, pages.articles)
    faults = [*course.faults, *pages.faults, *links.faults]
    if not faults:
        try:
            site_files(course, pages.articles, links, updater.templates())
        except CutlineError as error:
            faults += error.faults

    for path in course.content.rglob("[!_.]*.qmd"):
        faults.append(
            Fault("Only .md files are pages. Rename it.", at=Place(path.relative_to(course.root).as_posix(), 1))
        )
    first_runs = {}
    for page, (document, computed) in rendered.items():
        faults += [*typed_numbers(document, computed.events, computed.numbers), *accessibility_gaps(document)]
        faults += foreign_syntax(document)
        source = document.source
        if source.steps and source.runnable and not computed.faults:
            first_runs[page.file] = document, computed
            pool.submit(Job(course.root, page.file, source.steps, source.lines))
            for job in _notebook_jobs(course, page, document):
                pool.submit(job)
    repeatable: set[str] = set()
    in_notebooks: dict[tuple[str, int], Fault] = {}  # one for each cell, though both notebooks have it
    for job, again in sorted(pool.results(course.settings.timeout), key=lambda result: result[0].notebook):
        document, computed = first_runs[job.file]
        if job.notebook:
            for fault in _notebook_faults(job, again, document, computed if job.file in repeatable else None):
                in_notebooks.setdefault((fault.at.file, fault.at.line), fault)
        else:
            differences = again.faults or list(_differences(job, computed, again))
            repeatable |= set() if differences else {job.file}
            faults += differences
    return in_order([*faults, *in_notebooks.values()])


def _differences(job: Job, first: Computed, second: Computed) -> Iterator[Fault]:
    if (first.events, first.attachments) != (second.events, second.attachments):
        step = next((a.step for a, b in zip(first.events, second.events, strict=False) if a != b), 0)
        message = (
            "This page's output differs between two runs, first here. Seed its random draws, as in "
            "np.random.default_rng(1) or random_state=1, and leave out the clock."
        )
        yield Fault(message, at=Place(job.file, job.lines[min(step, len(job.lines) - 1)]))


def _notebook_jobs(course: Course, page: Page, document: Document) -> Iterator[Job]:
    """Each notebook's cells alone, without the hidden cells and the names that a page gets for free."""
    for name, solutions in (("learner's", False), ("solutions", True)) if document.source.meta.get("notebook") else ():
        if cells := notebook_cells(document, solutions):
            steps = [Step("cell", code, shown.step.options) for code, shown, _ in cells]
            yield Job(course.root, page.file, steps, [line for *_, line in cells], notebook=name)


def _notebook_faults(job: Job, ran: Computed, document: Document, on_page: Computed | None) -> Iterator[Fault]:
    remedy = "A notebook has only the visible cells. Show the hidden cell that this one depends on, or hide this one."
    for fault in ran.faults:
        cause = re.sub(r" (Did you mean|Set it in a cell).*", "", fault.message).rstrip(".")
        yield fault._replace(remedy="", cause=f"This cell fails in the {job.notebook} notebook: {cause}. {remedy}")
    for step, line in zip(job.steps, job.lines, strict=True):
        if _IMPORTS_CUTLINE.search(step.source):
            yield Fault(
                "This cell imports Cutline, which a notebook doesn't have. Hide it, or use pandas.",
                at=Place(job.file, line),
            )

    folder = posixpath.dirname(job.file)
    listed = {posixpath.normpath(posixpath.join(folder, name)) for name in document.source.meta.get("publish", [])}
    for given in ran.inputs.keys() - ran.written:
        if (
            given.kind == "file"
            and given.name not in listed
            and (job.root / given.name).is_file()
            and not posixpath.isabs(given.name)
        ):
            name = posixpath.relpath(given.name, folder)
            line = next(
                (
                    line
                    for step, line in zip(job.steps, job.lines, strict=True)
                    if posixpath.basename(name) in step.source
                ),
                1,
            )
            message = f'The notebook reads {name} but won\'t download it. Add it to "publish" in the front matter.'
            yield Fault(message, at=Place(job.file, line))

    if job.notebook == "solutions" and on_page and not ran.faults:
        expected = _results(on_page.events, document.source.lines)
        for line, results in _results(ran.events, job.lines).items():
            if results != expected[line]:
                yield Fault(
                    f"This cell gives other results in the notebook than on the page. {remedy}",
                    at=Place(job.file, line),
                )
                break


def _results(events: list[Event], lines: list[int]) -> dict[int, list[object]]:
    found: dict[int, list[object]] = {}
    for step, outputs in events:
        if outputs is not None:
            kept = (output[:2] for output in outputs if isinstance(output, Printed | TableOutput))
            found.setdefault(lines[step], []).extend(kept)
    return found
