"""The files that held pages need, besides those that their resolved links lead to."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from cutline.article import Article
from cutline.course.finding import Course
from cutline.course.page_details import words_of
from cutline.decoding import skimmed
from cutline.file_names import composed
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


class FileFinder:
    """Tells which paths a page's text names. They are kept by a word of each name, as there may be thousands."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._by_word: dict[str, list[str]] = {}
        for path in self._paths:
            word = _WORD.search(posixpath.basename(path))
            self._by_word.setdefault(word[0] if word else "", []).append(path)

    def named_in(self, text: str, file: str) -> set[str]:
        """Those that it gives in full: from its folder, from the top, or at the end of an address."""
        return _given_in_full(self._with_name_in(text), text, file)

    def maybe_used_by(self, text: str, file: str) -> set[str]:
        """Code that may not have run also builds a path from parts, or finds it by a pattern or an import."""
        candidates = self._with_name_in(text)
        used = _given_in_full(candidates, text, file)
        placed = set(map(posixpath.basename, used))
        used.update(path for path in candidates if posixpath.basename(path) not in placed)
        for name in {module.rpartition(".")[2] for module in _IMPORTED.findall(text)}:
            used.update(path for path in self._by_word.get(name, ()) if posixpath.basename(path) == f"{name}.py")
        for typed in set(_PATTERN.findall(text)):
            pattern = re.sub(r"\{.*?\}", "*", typed)
            for folder in ("", posixpath.dirname(composed(file))):
                used.update(fnmatch.filter(self._paths, posixpath.normpath(posixpath.join(folder, pattern))))
        return used

    def _with_name_in(self, text: str) -> list[str]:
        words = self._by_word.keys() & {"", *_WORD.findall(text)}
        return [path for word in words for path in self._by_word[word] if posixpath.basename(path) in text]


def _given_in_full(paths: Iterable[str], text: str, file: str) -> set[str]:
    folder = f"/{posixpath.dirname(composed(file))}"
    return {
        path
        for path in paths
        if _is_given(path, text, or_ends_an_address=True) or _is_given(posixpath.relpath(f"/{path}", folder), text)
    }


def _is_given(path: str, text: str, or_ends_an_address: bool = False) -> bool:
    """Rather than being part of a longer path. To compile a pattern for each path would slow every build."""
    start = -1
    while (start := text.find(path, start + 1)) >= 0:
        before, after = text[max(start - _LONGEST_ADDRESS, 0) : start], text[start + len(path) : start + len(path) + 2]
        is_in_address = or_ends_an_address and re.search(r"https?://\S*/\Z", before)
        if (is_in_address or re.search(r"(?<![\w./-])(\.?/)?\Z", before[-3:])) and not re.match(r"\.?[\w-]", after):
            return True
    return False
