"""Builds a project with Cutline, and sets what it publishes beside what the real tool does."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from conformance.documented import reason_for_dropping
from conformance.oracle import write_files
from conformance.project import MARKER
from conformance.sites import shown_in
from cutline import CutlineError
from cutline.course.finding import find_course
from cutline.pipeline.phases import build
from cutline.pipeline.progress import Progress

_REDIRECT = b'<meta http-equiv="refresh"'


class Comparison(NamedTuple):
    outcomes: dict[str, str]  # for each marker
    faults: list[str]  # what is wrong with Cutline's site
    has_no_pages: bool = False  # so Cutline refuses it, where the tool builds a site without a marker


def compare(project, theirs, pool):
    with tempfile.TemporaryDirectory() as scratch:
        folder, site = Path(scratch, "book"), Path(scratch, "site")
        write_files(project, folder)
        try:
            course = find_course(folder)
            outcome = build(course, site, pool, Progress())
        except CutlineError as error:
            if error.faults[-1].cause.endswith(" has no pages.") and not theirs.anywhere:
                return Comparison({}, [], has_no_pages=True)
            return Comparison({}, [f"the build failed: {error}"])
        if outcome.faults:
            return Comparison({}, [f"the build failed: {fault}" for fault in outcome.faults])
        files = [file for file in site.rglob("*") if file.is_file()]
        anywhere = {word for file in files for word in MARKER.findall(file.read_text("utf-8", errors="replace"))}
        # A page's old address repeats its title as it leads there, and is no menu.
        pages = [file for file in files if file.name == "index.html" and _REDIRECT not in file.read_bytes()]
        in_menus = shown_in(pages, []).in_menus

    outcomes, faults = {}, []
    for word, marker in project.markers.items():
        if word in anywhere and word not in theirs.anywhere:
            faults.append(f"{word}, {marker.what} in {marker.file}, leaks")
        elif word in in_menus and word not in theirs.in_menus and _may_be_left_out_of_menu(marker, project):
            faults.append(f"{word}, {marker.what} in {marker.file}, is in a menu")
        elif word in anywhere or word not in theirs.anywhere:
            outcomes[word] = "published by both" if word in anywhere else "hidden by both"
        elif any(_is_about(warning, marker, project) for warning in outcome.warnings):
            outcomes[word] = "dropped with a warning"
        elif reason := reason_for_dropping(marker, project, course):
            outcomes[word] = f"dropped as the manual says: {reason}"
        else:
            faults.append(f"{word}, {marker.what} in {marker.file}, is dropped in silence")
    return Comparison(outcomes, faults)


def _may_be_left_out_of_menu(marker, project):
    is_named = marker.file in ("index.md", "start.md", *project.named_in_menu)
    return project.has_menu and marker.what == "title" and not is_named


def _is_about(warning, marker, project):
    """Whether it says that the marker's page, or a block of the page, is left out."""
    if warning.kind in ("unpublished", "condition"):
        return warning.at.file == marker.file and (warning.kind == "unpublished" or marker.what == "block")
    return warning.kind in ("contents", "link") and marker.file in warning.cause
