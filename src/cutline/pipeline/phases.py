"""A build, from top to bottom."""

from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from cutline.cache import input_states
from cutline.cache.records import PageCache, PageState, RunRecord
from cutline.cache.software import ENTRY as SOFTWARE_ENTRY
from cutline.cache.software import software_digest
from cutline.cache.store import Cache
from cutline.course.finding import SOURCE_FOLDERS, Course
from cutline.course.settings import judged
from cutline.errors import CutlineError, Fault, Kind, Place, Severity
from cutline.execute.inputs import CACHE_FOLDER, Input
from cutline.execute.jobs import Reuse
from cutline.execute.pool import Pool
from cutline.pipeline import bibliographies, publishing, teachers_folder
from cutline.pipeline.changes import Change
from cutline.pipeline.embedding import embed_between_pages
from cutline.pipeline.output import Files
from cutline.pipeline.pages import TEMPLATES_ENTRY, PagePhases
from cutline.pipeline.progress import Progress
from cutline.pipeline.public import Public, public_part, with_doubts_settled
from cutline.pipeline.publishing import DamagedCache, Site
from cutline.pipeline.running import RunPhase
from cutline.reset.replacement import undo_unfinished
from cutline.term import NEVER, Held

Printer = Callable[[Public, Files], None]  # makes a PDF of a site's files


class Outcome(NamedTuple):
    """With any fault, nothing was written."""

    pages: int
    ran: int
    faults: list[Fault]
    warnings: tuple[Fault, ...]
    changes: list[Change]
    always_run: dict[str, str]  # the pages whose inputs can't be known, and why
    held: dict[str, Held]  # by the file of each page that holds anything back
    held_resources: list[str]
    # The rest is for the preview.
    version: str  # of the site
    unwritten: Mapping[str, bytes | Path | None]  # its files that differ from those on disk, while any is unconfirmed
    inputs: dict[Input, str]
    written: set[Input]
    runs: dict[str, RunRecord]  # of each page that has code
    edited: list[str]  # the pages whose code changed

    @property
    def next_release(self) -> datetime:
        """Of a page or of solutions."""
        return min((moment for held in self.held.values() for moment in held if moment), default=NEVER)

    @property
    def unconfirmed(self) -> list[str]:
        """The pages whose results came from a preview's snapshot."""
        return [file for file, run in self.runs.items() if run.is_unconfirmed]


def build(
    course: Course,
    out: Path | None,
    pool: Pool,
    progress: Progress,
    reuse: Reuse = Reuse.RESULTS,
    printer: Printer | None = None,
) -> Outcome:
    """Without `out`, the site is made only for the `printer`."""
    if out:
        _require_apart(course, out.resolve())
    cache = Cache(course.root)
    with cache.locked():
        undo_unfinished(course.root)
        cache.clear_leftovers()
        site = Site(out, cache, course.for_teacher) if out else None
        software = software_digest(cache)
        pool.prepare(software)

        pages = PagePhases(course, software, cache, pool, progress, reuse)
        try:
            states = update_pages(pages)
        finally:
            pool.cancel()  # a page that is still writing must finish before another build begins
        public = public_part(course, states)
        faults = judged([*gather_faults(course, states, public), *pages.running.faults], course.settings)
        if printer:
            faults = [fault for fault in faults if fault.kind is not Kind.PDF]
        if not any(fault.severity is Severity.ERROR for fault in faults):
            try:
                if printer:
                    printer(public, publishing.lay_out(public.course, public.states, public.links, pages)[0])
                if site:
                    is_confirmed = not any(run.is_unconfirmed for run in _runs(states, pages.running).values())
                    is_clean = reuse is Reuse.NOTHING
                    site.publish(public.course, public.states, public.links, pages, software, is_clean, is_confirmed)
            except CutlineError as error:
                faults += error.faults
            except DamagedCache:  # the pages that it lost are forgotten now, and so are made again
                return build(course, out, pool, progress, reuse, printer)
        pages.keep_compiled_templates()
        names = [name for file in course.pages for name in PageCache.entry_names(file)]
        cache.keep_only(
            [*publishing.ENTRIES, bibliographies.ENTRY, input_states.ENTRY, SOFTWARE_ENTRY, TEMPLATES_ENTRY, *names]
        )
    return _outcome(states, pages.running, public, site, in_order(faults))


def update_pages(pages: PagePhases) -> list[PageState]:
    """Each page is written as soon as it has its results, so that this process and the workers work at once."""
    states = pages.compare_with_cache()
    pages.start_workers(states)
    for state in states:
        if not state.is_current:
            pages.read(state)
    for state in pages.run(states):
        pages.write(state)
    embed_between_pages(states, pages)
    return states


def gather_faults(course: Course, states: list[PageState], public: Public) -> list[Fault]:
    included = {given.name for state in states if state.written for given in state.written.included}
    of_course = [f for f in course.faults if f.kind is not Kind.UNPUBLISHED or f.at.file not in included]
    of_pages = [fault for state in states if not state.is_left_as_draft for fault in state.faults]
    if states[0].held.page:
        remedy = "Move its text to another page, and give that one the setting."
        of_pages.append(Fault("The home page can't be held back.", remedy, Place(states[0].file.file, 1)))
    return with_doubts_settled([*of_course, *of_pages, *public.faults], course)


def in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(set(faults), key=lambda fault: (fault.at.file, fault.at.cell, fault.at.line, fault.message))


def _runs(states: list[PageState], running: RunPhase) -> dict[str, RunRecord]:
    return {state.file.file: state.run for state in states if state.run and state.file.file in running.with_code}


def _outcome(
    states: list[PageState], running: RunPhase, public: Public, site: Site | None, faults: list[Fault]
) -> Outcome:
    runs = _runs(states, running)
    inputs = {Input("kind", str(file)): "file" for file in public.links.published.values()}
    for state in states:
        inputs |= state.written.included if state.written else {}
    for run in runs.values():
        inputs |= run.footprint.reads | run.footprint.writes
    doubts = {file: run.footprint.doubts() for file, run in runs.items()}
    return Outcome(
        pages=len(public.states),
        ran=len(running.ran),
        faults=[fault for fault in faults if fault.severity is Severity.ERROR],
        warnings=tuple(fault for fault in faults if fault.severity is Severity.WARNING),
        changes=running.changes,
        always_run={file: "; ".join(reasons.values()) for file, reasons in doubts.items() if reasons},
        held={state.file.file: state.holding for state in states if any(state.holding)},
        held_resources=sorted(public.links.held_resources),
        version=site.version if site else "",
        unwritten=site.unwritten if site else {},
        inputs=inputs,
        written={given for run in runs.values() for given in run.footprint.writes},
        runs=runs,
        edited=running.edited,
    )


def _require_apart(course: Course, out: Path) -> None:
    if course.for_teacher:
        teachers_folder.require_private(course.root, out)
        if out == course.root / teachers_folder.PREVIEW:
            return
    sources = [course.root / name for name in (*SOURCE_FOLDERS, CACHE_FOLDER)]
    if course.root.is_relative_to(out) or any(out.is_relative_to(folder) for folder in sources):
        raise CutlineError(f"{out} holds the course's own files or lies among them. Name a separate folder with --out.")
