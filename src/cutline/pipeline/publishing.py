"""The last phase of a build: lays out the pages whose place in the site changed, and writes the output folder."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from cutline.cache.records import PageState, articles_of
from cutline.cache.store import Cache
from cutline.course.finding import Course
from cutline.errors import CutlineError, Fault, Place
from cutline.execute.inputs import digest
from cutline.file_names import on_disk, why_refused
from cutline.links.old_addresses import old_addresses
from cutline.links.resolving import Links
from cutline.pipeline import teachers_folder
from cutline.pipeline.output import Files, Intact, OutputFolder, digest_of
from cutline.pipeline.pages import PagePhases

# A teacher's copy has its own, so that it can never take the public site's files for those that it wrote.
_PUBLIC_ENTRIES = "the site", "the pages in the site"
_TEACHERS_ENTRIES = "the teacher's copy", "the pages in the teacher's copy"
ENTRIES = *_PUBLIC_ENTRIES, *_TEACHERS_ENTRIES


class DamagedCache(Exception):
    pass


class LastSite(NamedTuple):
    parts: str  # a digest of everything that the site was made from
    digests: dict[str, str]  # of each file in it


class PageInSite(NamedTuple):
    version: str  # a digest of everything that its files were made from
    digests: dict[str, str]  # of each of them
    search_entry: str


class Site:
    def __init__(self, out: Path, cache: Cache, for_teacher: bool) -> None:
        self._cache = cache
        self._site_entry, self._pages_entry = _TEACHERS_ENTRIES if for_teacher else _PUBLIC_ENTRIES
        self._last = cache.load(self._site_entry, LastSite) or LastSite("", {})
        self._folder = OutputFolder(out, self._last.digests)
        self.version = ""  # once it is published
        self.unwritten: dict[str, bytes | Path | None] = {}  # None for a file that is no longer in the site

    def publish(
        self,
        course: Course,
        states: list[PageState],
        links: Links,
        pages: PagePhases,
        software: str,
        clean: bool,
        is_confirmed: bool,
    ) -> None:
        """Results from a preview's snapshot may be wrong, so a site with any stays in memory."""
        published = links.digests
        versions = [(state.file.name, state.written.version) for state in states if state.written]
        parts = digest(
            software,
            pages.templates_version,
            course.settings,
            course.contents,
            course.listings,
            course.redirects,
            course.holds_anything,
            versions,
            links.targets,
            links.from_settings,
            published,
        )
        self.version = parts
        if not clean and parts == self._last.parts and self._folder.holds(self._last.digests):
            return
        earlier: dict[str, PageInSite] = {} if clean else self._cache.load(self._pages_entry, dict) or {}
        files, laid_out = lay_out(course, states, links, pages, earlier, self._folder.differing)
        if not is_confirmed:
            self.unwritten = dict.fromkeys(self._last.digests.keys() - files.keys())
            self.unwritten |= {path: content for path, content in files.items() if not isinstance(content, Intact)}
            return
        digests = self._folder.write(files)
        self._cache.store(self._pages_entry, laid_out)
        unchanged_meanwhile = published.items() <= digests.items()
        self._cache.store(self._site_entry, LastSite(parts if unchanged_meanwhile else "", digests))


def lay_out(
    course: Course,
    states: list[PageState],
    links: Links,
    pages: PagePhases,
    earlier: Mapping[str, PageInSite] = {},
    differing: Callable[[dict[str, str]], list[str]] = list,
) -> tuple[Files, dict[str, PageInSite]]:
    """Gives all the site's files. A page is laid out only if it changed, or if its files are `differing` on disk."""
    from cutline.pipeline.layout import Layout  # slow to import, and often not needed

    records = [state.written for state in states if state.written]
    layout = Layout(course, [record.article for record in records], pages, links)
    moved_from = old_addresses(course, articles_of(states), links.published)
    files: Files = {}
    laid_out: dict[str, PageInSite] = {}
    faults: list[Fault] = []
    is_damaged = False
    for number, (state, record) in enumerate(zip(states, records, strict=True)):
        name, targets = state.file.name, links.targets[state.file.name]
        # Its zips and the copies of its downloads hold these files.
        data_digests = [links.digests.get(path, "") for path in (*links.listed[name], *(it.path for it in targets))]
        version = digest(layout.version, record.version, targets, data_digests, moved_from[name])
        if name in earlier and earlier[name].version == version and not differing(earlier[name].digests):
            laid_out[name] = earlier[name]
            files |= {path: Intact(known) for path, known in earlier[name].digests.items()}
        elif body := state.body or pages.cache.load_body(state):
            try:
                own = layout.page_files(number, body, links)
            except CutlineError as error:
                faults += error.faults
                continue
            own |= {path: layout.redirect(number, path) for path in moved_from[name]}
            digests = {path: digest_of(content) for path, content in own.items()}
            laid_out[name] = PageInSite(version, digests, layout.search_entry(number, body))
            files |= own
        else:
            pages.cache.forget(state.file)
            is_damaged = True
    if is_damaged:
        raise DamagedCache
    findable = links.findable()
    files |= layout.shared_files({name: page.search_entry for name, page in laid_out.items() if name in findable})
    if course.for_teacher:
        files |= teachers_folder.OWN_FILES
    faults += _faults_of_taken_names(course, files, links) or _faults_on_disk(course, laid_out, links)
    if faults:
        raise CutlineError(*faults)
    return files | links.published, laid_out


def _faults_of_taken_names(course: Course, files: Files, links: Links) -> list[Fault]:
    folders = {path.rsplit("/", depth)[0] for path in files for depth in range(1, path.count("/") + 1)}
    faults = []
    for path in sorted(links.published.keys() & (files.keys() | folders)):
        at = Place((course.content / path).relative_to(course.root).as_posix())
        remedy = "Rename this file, or give its page notebook: false." if ".ipynb" in path else "Rename this file."
        faults.append(Fault(f"Cutline writes its own {path} in the site.", remedy, at))
    return faults


def _faults_on_disk(course: Course, laid_out: Mapping[str, PageInSite], links: Links) -> list[Fault]:
    """Of the pages' files that this system would refuse, or write over one another."""
    first_spelling = {on_disk(path): path for path in links.published}
    faults = []
    for page in course.pages:
        for path in laid_out[page.name].digests if page.name in laid_out else ():
            if reason := why_refused(path):
                faults.append(Fault(f"The site can't hold {path}, as {reason}.", "Rename it.", Place(page.file, 1)))
                break  # the page's other files are in the same folder
            if (other := first_spelling.setdefault(on_disk(path), path)) != path:
                cause = f"The site can't hold both {other} and {path}, as this system ignores the case of letters."
                faults.append(Fault(cause, "Rename one.", Place(page.file, 1)))
    return faults
