"""The addresses at which another tool published a book's pages. Readers' bookmarks should still lead to them."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from cutline.article import Article
from cutline.course.finding import Course
from cutline.course.page_files import PageFile, with_folders
from cutline.errors import Fault, Kind, Place, warning
from cutline.file_names import on_disk, why_refused


def old_addresses(course: Course, articles: Mapping[str, Article], published: Iterable[str]) -> dict[str, list[str]]:
    """Each page's, by its name, as paths in the site. None is a path that the site has a use for."""
    decks = (page.folder + articles[page.name].deck_file for page in course.pages)
    taken = set(map(on_disk, ["404.html", *published, *(page.path for page in course.pages), *decks]))
    folders = {folder for path in taken for folder in with_folders(path)[:-1]}
    addresses: dict[str, list[str]] = {page.name: [] for page in course.pages}
    for path, page in _claims(course, articles):
        file = on_disk(path)
        if not why_refused(path) and file not in folders and taken.isdisjoint(with_folders(file)):
            addresses[page.name].append(path)
            taken.add(file)
    return addresses


def faults_of_old_addresses(course: Course, articles: Mapping[str, Article]) -> Iterator[Fault]:
    for path, page in _claims(course, articles):
        if reason := why_refused(path):
            cause = f"The old address {path} won't lead to this page, as {reason}."
            yield warning(cause, "To keep it, publish from Linux or macOS.", Place(page.file, 1), kind=Kind.IGNORED)


def _claims(course: Course, articles: Mapping[str, Article]) -> Iterator[tuple[str, PageFile]]:
    """Each old address within the site, with its page. The first claim to an address is the strongest."""
    by_name = {page.name: page for page in course.pages}
    imported = [by_name[name] for name, article in articles.items() if not article.is_native]
    claims = [(f"{page.name}.html", page) for page in imported]
    claims += [(f"{old}.html", by_name[new]) for old, new in course.redirects.items() if new in by_name]
    claims += [(path, page) for page in imported for path in _aliases(page, articles[page.name])]
    for typed, page in claims:
        path = posixpath.normpath(typed).lstrip("/")
        if not path.startswith(".") and not any(sign in path for sign in "\\:\0"):
            yield path, page


def _aliases(page: PageFile, article: Article) -> Iterable[str]:
    """Quarto's `aliases`, which start from the page's folder or from /."""
    aliases = article.meta.get("aliases")
    for alias in aliases if isinstance(aliases, list) else ():
        path = posixpath.join(posixpath.dirname(page.file), str(alias).partition("#")[0])
        yield path if path.endswith(".html") else posixpath.join(path, "index.html")
