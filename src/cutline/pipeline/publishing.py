"""The last phase of a build: lays out the pages whose place in the site changed, and writes the output folder."""

from pathlib import Path
from typing import NamedTuple

from cutline.article import Body
from cutline.execute.inputs import digest, file_digest
from cutline.pipeline.cache import Cache
from cutline.pipeline.course import Course
from cutline.pipeline.links import Links
from cutline.pipeline.output import OutputFolder
from cutline.pipeline.pages import PagePhases
from cutline.pipeline.records import PageState

ENTRY = "the site"


class DamagedCache(Exception):
    pass


class LastSite(NamedTuple):
    parts: str  # a digest of everything that the site was made from
    digests: dict[str, str]  # of each file in it


class Site:
    def __init__(self, out: Path, cache: Cache) -> None:
        self._cache = cache
        self._last = cache.load(ENTRY, LastSite) or LastSite("", {})
        self._folder = OutputFolder(out, self._last.digests)
        self.version = ""  # once it is published

    def publish(
        self, course: Course, states: list[PageState], links: Links, pages: PagePhases, software: str, clean: bool
    ) -> None:
        published = {path: file_digest(file) for path, file in sorted(links.published.items())}
        versions = [(state.file.name, state.written.version) for state in states if state.written]
        parts = digest(
            software, pages.templates_version, course.settings, course.contents, versions, links.targets, published
        )
        self.version = parts
        if not clean and parts == self._last.parts and self._folder.holds(self._last.digests):
            return
        from cutline.pipeline.layout import site_files  # slow to import, and often not needed

        digests = self._folder.write(site_files(course, states, load_bodies(states, pages), links, pages))
        unchanged_meanwhile = published.items() <= digests.items()
        self._cache.store(ENTRY, LastSite(parts if unchanged_meanwhile else "", digests))


def load_bodies(states: list[PageState], pages: PagePhases) -> list[Body]:
    bodies = [state.body or pages.cache.load_body(state) for state in states]
    for state, body in zip(states, bodies, strict=True):
        if body is None:
            pages.cache.forget(state.file)
    if None in bodies:
        raise DamagedCache
    return [body for body in bodies if body]
