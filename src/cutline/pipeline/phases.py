"""A build, from top to bottom."""

from pathlib import Path
from typing import NamedTuple

from cutline.errors import CutlineError, Fault
from cutline.execute.inputs import Input, digest, file_digest, software_digest
from cutline.execute.pool import Pool
from cutline.pipeline.cache import FOLDER, Cache
from cutline.pipeline.changes import Change
from cutline.pipeline.course import SOURCE_FOLDERS, Course
from cutline.pipeline.links import Links
from cutline.pipeline.output import Output
from cutline.pipeline.pages import Updater
from cutline.pipeline.progress import Progress
from cutline.pipeline.replacement import undo_unfinished

_SITE_ENTRY = "the site"


class LastSite(NamedTuple):
    parts: str  # a digest of everything that the site was made from
    digests: dict[str, str]  # of each file in it


class Outcome(NamedTuple):
    """With any fault, nothing was written."""

    pages: int
    ran: int
    faults: list[Fault]
    changes: list[Change]
    inputs: set[Input]
    written: set[Input]


def build(course: Course, out: Path, pool: Pool, progress: Progress, *, clean: bool = False) -> Outcome:
    _require_apart(course, out.resolve())
    cache = Cache(course.root)
    with cache.locked():
        undo_unfinished(course.root)
        last = cache.load(_SITE_ENTRY, LastSite) or LastSite("", {})
        output = Output(out, last.digests)
        software = software_digest()
        pool.prepare(software)

        updater = Updater(course, software, cache, progress)
        pages = updater.update(pool, clean)
        cache.keep_only([_SITE_ENTRY, *(page.file for page in course.pages)])

        links = Links(course, pages.articles)
        faults = [*course.faults, *pages.faults, *links.faults]
        if not faults:
            published = {path: file_digest(file) for path, file in sorted(links.published.items())}
            ordered = [(page.name, pages.versions[page.name]) for page in course.pages]
            parts = digest(software, updater.templates_version, course.settings, ordered, links.targets, published)
            if clean or parts != last.parts or not output.holds(last.digests):
                from cutline.pipeline.layout import site_files  # slow to import, and often not needed

                try:
                    digests = output.write(site_files(course, pages.articles, links, updater.templates()))
                    unchanged_meanwhile = published.items() <= digests.items()
                    cache.store(_SITE_ENTRY, LastSite(parts * unchanged_meanwhile, digests))
                except CutlineError as error:
                    faults = error.faults
    changes = sorted(pages.changes, key=lambda change: change[:2])
    return Outcome(len(course.pages), pages.ran, in_order(faults), changes, pages.inputs, pages.written)


def in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(set(faults), key=lambda fault: (fault.at.file, fault.at.line, fault.message))


def _require_apart(course: Course, out: Path) -> None:
    sources = [course.root / name for name in (*SOURCE_FOLDERS, FOLDER)]
    if course.root.is_relative_to(out) or any(out.is_relative_to(folder) for folder in sources):
        raise CutlineError(f"{out} holds the course's own files or lies among them. Name a separate folder with --out.")
