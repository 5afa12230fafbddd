"""Quarto's `resources`: files that are published though no page links to them."""

import posixpath
from typing import Any

from cutline.article import Link
from cutline.course.books.patterns import Matcher, quarto_matcher
from cutline.course.page_files import PageFinder
from cutline.errors import Kind, warning
from cutline.read.yaml_text import listed, place_of


def find_resources(setting: Any, folder: str, finder: PageFinder, is_output: Matcher) -> tuple[Link, ...]:
    """A name that starts with a dot or _ is taken only where it is given in full. Faults go to the finder's."""

    def from_the_top(pattern: str) -> str:
        return posixpath.normpath(posixpath.join("/", folder, pattern)) if folder else pattern

    patterns = listed(setting)
    is_unwanted = quarto_matcher([from_the_top(each[1:]) for each in patterns if each.startswith("!")], finder.root)
    found: dict[str, Link] = {}
    for typed in (each for each in patterns if not each.startswith("!")):
        pattern, at = from_the_top(typed), place_of(typed)
        named = finder.as_saved(posixpath.normpath(pattern).lstrip("/"))
        if finder.has_file(named):
            paths = [named]
        else:
            paths = list(filter(quarto_matcher([pattern], finder.root), finder.every_file))
        if not paths:
            cause = f'No file matches the resource "{typed}".'
            finder.faults.append(warning(cause, "Check its path.", at, kind=Kind.MISSING_FILE))
        found |= {path: Link(path, at, "file") for path in paths if not is_unwanted(path) and not is_output(path)}
    found.pop(".nojekyll", None)  # every site has one
    return tuple(found.values())
