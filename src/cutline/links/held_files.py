"""The files that held pages need, besides those that their resolved links lead to."""

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from urllib.parse import unquote

from cutline.article import Article
from cutline.course.finding import Course
from cutline.course.page_details import words_of
from cutline.decoding import composed, skimmed
from cutline.links import site_links
from cutline.read.included_text import with_includes

_WORD = re.compile(r"[\w-]+")
_IMPORTED = re.compile(r"\b(?:import|from) +([\w.]+)")
_PATTERN = re.compile(r"""["']((?=[\w./-]*[*{])[\w./*{}:-]+\.\w+)\\?["']""")  # as in "keys/*.csv" or f"key-{n}.csv"
_LONGEST_ADDRESS = 500


def cover_picture(name: str, article: Article) -> Iterator[str]:
    """The `image` of the page with this name, from the content folder."""
    if typed := words_of(article.meta.get("image")):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(typed)).lstrip("/"))


def source_of(file: str, name: str, course: Course) -> str:
    """All the text in which a page may name a file: its own, what it includes, and its listings."""
    listed = (
        link.target
        for listing in course.listings.get(name, ())
        for item in listing.items
        for link in site_links.of_item(listing, item)
    )
    own = with_includes(skimmed((course.root / file).read_bytes()), file, course.root)
    return composed(unquote("\n".join([own, *listed])))


def named_in(text: str, file: str, paths: Iterable[str]) -> set[str]:
    """The paths that a page's text gives in full: from its folder, from the top, or at the end of an address."""
    named = set()
    for path in _with_name_in(text, paths):
        beside = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(composed(file))}")
        if _is_given(beside, text) or _is_given(path, text, or_ends_an_address=True):
            named.add(path)
    return named


def _is_given(path: str, text: str, or_ends_an_address: bool = False) -> bool:
    """Rather than being part of a longer path. To compile a pattern for each path would slow every build."""
    start = -1
    while (start := text.find(path, start + 1)) >= 0:
        before, after = text[max(start - _LONGEST_ADDRESS, 0) : start], text[start + len(path) : start + len(path) + 2]
        is_in_address = or_ends_an_address and re.search(r"https?://\S*/\Z", before)
        if (is_in_address or re.search(r"(?<![\w./-])(\.?/)?\Z", before[-3:])) and not re.match(r"\.?[\w-]", after):
            return True
    return False


def maybe_used_by(text: str, file: str, paths: Collection[str]) -> set[str]:
    """For a page that may not have run. Code also builds a path from parts, or finds it by a pattern or an import."""
    candidates = _with_name_in(text, paths)
    used = named_in(text, file, candidates)
    placed = set(map(posixpath.basename, used))
    used.update(path for path in candidates if posixpath.basename(path) not in placed)
    modules = {f"{module.rpartition('.')[2]}.py" for module in _IMPORTED.findall(text)}
    used.update(path for path in paths if path.rpartition("/")[2] in modules)
    for typed in set(_PATTERN.findall(text)):
        pattern = re.sub(r"\{.*?\}", "*", typed)
        for folder in ("", posixpath.dirname(composed(file))):
            used.update(fnmatch.filter(paths, posixpath.normpath(posixpath.join(folder, pattern))))
    return used


def _with_name_in(text: str, paths: Iterable[str]) -> list[str]:
    """The text's words are gathered first, as to search it for each of thousands of names would be slow."""
    words = set(_WORD.findall(text))
    return [path for path in paths if _words_of_name(path) <= words and posixpath.basename(path) in text]


@cache
def _words_of_name(path: str) -> frozenset[str]:
    return frozenset(_WORD.findall(posixpath.basename(path)))
