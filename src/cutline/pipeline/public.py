"""The part of a course that is out: its pages, and where their links lead."""

import re
from pathlib import Path
from typing import NamedTuple

from cutline.cache.records import PageState, articles_of
from cutline.course.contents import without_pages
from cutline.course.finding import Course
from cutline.decoding import skimmed
from cutline.errors import Fault, Place, Severity
from cutline.file_names import SavedNames, composed, on_disk
from cutline.links.held_files import FileFinder, cover_picture, source_of
from cutline.links.resolving import Links
from cutline.read.included_text import refers_to_metadata, with_includes
from cutline.term import is_doubt


class Public(NamedTuple):
    """All that the site is made from. Nothing in it knows of what is held back."""

    course: Course
    states: list[PageState]
    links: Links
    faults: list[Fault]  # of the links, also of those that are held back, so that none waits for its day


def public_part(course: Course, states: list[PageState]) -> Public:
    if course.for_teacher or not (course.drafts or any(any(state.holding) for state in states)):
        links = Links(course, articles_of(states))
        of_resources = links.publish_resources()
        return Public(course, states, links, [*links.faults, *of_resources])
    whole = _links_once_all_is_out(course, states)
    released = [state for state in states if not state.held.page]
    names = {state.file.name for state in states if state.held.page} | course.drafts
    public = course._replace(
        pages=[state.file for state in released],
        contents=without_pages(course.contents, names),
        listings={name: listings for name, listings in course.listings.items() if name not in names},
        drafts=course.drafts | {state.file.file for state in states if state.held.page},
        held_sources=frozenset(state.file.file for state in states if any(state.holding)),
        unreleased=frozenset(state.file.file for state in states if state.held.page and not state.is_left_as_draft),
        held_files=frozenset([*whole.published.values(), *_other_held_files(course, states)]),
    )
    links = Links(public, articles_of(released))
    return Public(public, released, links, [*whole.faults, *links.publish_resources(), *_faults_of_includes(states)])


def with_doubts_settled(faults: list[Fault], course: Course) -> list[Fault]:
    """A setting that holds nothing back is an error, unless some page shows it or has a condition on it."""
    if not (names := {fault.subject for fault in faults if is_doubt(fault)}):
        return faults
    text = "\n".join(with_includes(skimmed(page.content), page.file, course.root) for page in course.pages)
    in_use = {name for name in names if refers_to_metadata(name, text)}
    return [
        fault._replace(severity=Severity.ERROR) if is_doubt(fault) else fault
        for fault in faults
        if not (is_doubt(fault) and fault.subject in in_use)
    ]


def _other_held_files(course: Course, states: list[PageState]) -> list[Path]:
    """The resources that something held uses, and nothing that is out. A draft home page has been replaced."""
    resources = {composed(link.target) for links in course.resources.values() for link in links}
    if not resources:
        return []
    finder, holding = FileFinder(resources), [state for state in states if any(state.holding)]
    used = {path for state in holding for path in _touched_by(state) & resources}
    for file, name in [*((file, file) for file in course.drafts), *((it.file.file, it.file.name) for it in holding)]:
        used |= finder.maybe_used_by(source_of(file, name, course), file)
    made = {path for state in holding for path in _touched_by(state, only_writes=True)}  # a task may name its result
    for state in states:
        if not used or state.held.page or state.file.is_stand_in or not state.written:
            continue
        file, shown = state.file.file, state.written.shown_text
        if shown is None:
            text = re.sub("(?s)<!--.*?-->", "", source_of(file, state.file.name, course))
            used -= _touched_by(state) | (finder.named_in(text, file) - made)
        else:
            used -= finder.maybe_used_by(composed(shown), file) - made
    held = (state for state in states if state.held.page)
    covers = [path for state in held if state.written for path in cover_picture(state.file.name, state.written.article)]
    paths = map(SavedNames(course.content), (path for path in (*used, *covers) if "\0" not in path))
    return [(course.content / path).resolve() for path in paths]


def _touched_by(state: PageState, only_writes: bool = False) -> set[str]:
    """The files that its code read or wrote, if it ran."""
    if not (state.run and state.written and state.written.run_version):
        return set()
    footprint = state.run.footprint
    inputs = footprint.writes if only_writes else footprint.reads | footprint.writes
    return {composed(given.name) for given in inputs if given.kind in ("file", "append")}


def _links_once_all_is_out(course: Course, states: list[PageState]) -> Links:
    """A draft may be unfinished, so the faults of its links are left out."""
    pages = [state.file for state in states if state.written or not state.is_left_as_draft]
    articles = {state.file.name: state.written.whole or state.written.article for state in states if state.written}
    links = Links(course._replace(pages=pages), articles)
    finished = (articles[state.file.name] for state in states if state.written and not state.is_left_as_draft)
    places = {link.at for article in finished for link in (*article.links, *article.listed)}
    in_drafts = {link.at for article in articles.values() for link in (*article.links, *article.listed)} - places
    links.faults = [fault for fault in links.faults if fault.at not in in_drafts]
    return links


def _faults_of_includes(states: list[PageState]) -> list[Fault]:
    """An included file's front matter doesn't count, so what it holds back would come out with the other page."""
    by_file = {on_disk(state.file.file): state for state in states}
    faults = []
    for state in states:
        for given in state.written.included if state.written and not state.held.page else ():
            other = by_file.get(on_disk(given.name))
            if other is None or other.is_left_as_draft:  # a draft is often a part, kept for including
                continue
            if other.held.page or (other.holding.solutions and not state.held.solutions):
                cause = f"This page includes {given.name}, and would publish what that page holds back."
                faults.append(Fault(cause, "Give both the same release and solutions.", Place(state.file.file, 1)))
    return faults
