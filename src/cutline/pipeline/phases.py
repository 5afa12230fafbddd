"""A build, from top to bottom."""

from pathlib import Path
from typing import NamedTuple

from cutline.errors import CutlineError, Fault, Severity
from cutline.execute.inputs import Input, software_digest
from cutline.execute.pool import Pool
from cutline.pipeline import bibliographies, publishing
from cutline.pipeline.cache import FOLDER, Cache
from cutline.pipeline.changes import Change
from cutline.pipeline.course import SOURCE_FOLDERS, Course
from cutline.pipeline.links import Links
from cutline.pipeline.pages import PagePhases, faults_of_shared_files
from cutline.pipeline.progress import Progress
from cutline.pipeline.publishing import DamagedCache, Site
from cutline.pipeline.records import PageCache, PageState
from cutline.pipeline.replacement import undo_unfinished


class Outcome(NamedTuple):
    """With any fault, nothing was written."""

    pages: int
    ran: int
    faults: list[Fault]
    changes: list[Change]
    inputs: set[Input]
    written: set[Input]
    warnings: tuple[Fault, ...] = ()


def build(course: Course, out: Path, pool: Pool, progress: Progress, *, clean: bool = False) -> Outcome:
    _require_apart(course, out.resolve())
    cache = Cache(course.root)
    with cache.locked():
        undo_unfinished(course.root)
        site = Site(out, cache)
        software = software_digest()
        pool.prepare(software)

        pages = PagePhases(course, software, cache, progress)
        states = update_pages(pages, pool, clean)
        links = Links(course, states)
        faults = gather_faults(course, states, links)
        if not any(fault.severity is Severity.ERROR for fault in faults):
            try:
                site.publish(course, states, links, pages, software, clean)
            except CutlineError as error:
                faults += error.faults
            except DamagedCache:  # the pages that it lost are forgotten now, and so are made again
                return build(course, out, pool, progress, clean=clean)
        names = [name for file in course.pages for name in PageCache.entry_names(file)]
        cache.keep_only([publishing.ENTRY, bibliographies.ENTRY, *names])
    return _outcome(states, pages, in_order(faults))


def update_pages(pages: PagePhases, pool: Pool, clean: bool = False) -> list[PageState]:
    """Each page goes through these phases as soon as it can, so that this process and the workers work at once."""
    states = pages.compare_with_cache(clean)
    stale = [state for state in states if not state.is_current]
    pages.start_workers(stale, pool)
    read = pages.read(stale)
    for state in pages.run(read, pool):
        pages.write(state)
    return states


def gather_faults(course: Course, states: list[PageState], links: Links) -> list[Fault]:
    included = {given.name for state in states if state.written for given in state.written.included}
    of_course = [f for f in course.faults if f.severity is Severity.ERROR or f.at.file not in included]
    of_pages = [fault for state in states for fault in state.faults]
    return [*of_course, *of_pages, *faults_of_shared_files(states), *links.faults]


def in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(set(faults), key=lambda fault: (fault.at.file, fault.at.cell, fault.at.line, fault.message))


def _outcome(states: list[PageState], pages: PagePhases, faults: list[Fault]) -> Outcome:
    runs = [state.run for state in states if state.run]
    included = {given for state in states if state.written for given in state.written.included}
    return Outcome(
        pages=len(states),
        ran=pages.ran,
        faults=[fault for fault in faults if fault.severity is Severity.ERROR],
        warnings=tuple(fault for fault in faults if fault.severity is Severity.WARNING),
        changes=sorted(pages.changes, key=lambda change: change.at),
        inputs=included.union(*(run.inputs for run in runs)),
        written=set().union(*(run.written for run in runs)),
    )


def _require_apart(course: Course, out: Path) -> None:
    sources = [course.root / name for name in (*SOURCE_FOLDERS, FOLDER)]
    if course.root.is_relative_to(out) or any(out.is_relative_to(folder) for folder in sources):
        raise CutlineError(f"{out} holds the course's own files or lies among them. Name a separate folder with --out.")
