"""Reads BibTeX or CSL into the few facts that a citation and a list of references show."""

import codecs
import re
from typing import Any

from cutline.article import Work
from cutline.errors import CutlineError, Fault, Place
from cutline.read.book_settings import dig
from cutline.read.yaml_text import load_as_text

# BibTeX itself has no comments, so a % before only the first line of an entry leaves that entry in.
_COMMENT = re.compile(r"^[ \t]*%(?![% \t]*@\w+[ \t]*[{(].*\n[ \t]*\w).*", re.M)


def read_bibliography(text: str, file: str) -> dict[str, Work]:
    """The works by their keys in lower case, as BibTeX ignores case. Of two with one key, the first counts."""
    return _read_bibtex(text, file) if file.lower().endswith((".bib", ".bibtex")) else _read_csl(text, file)


def _read_csl(text: str, file: str) -> dict[str, Work]:
    """The JSON or YAML that Zotero and Pandoc write."""
    loaded = load_as_text(text.replace("\t", " "), Place(file, 1), "This bibliography")
    items = dig(loaded, "references") or loaded
    if not isinstance(items, list) or not all(isinstance(dig(item, "id"), str) for item in items):
        raise CutlineError(
            Fault("This is not a list of works that each have an id.", "Export it again.", Place(file, 1))
        )
    return {item["id"].lower(): _work_from_csl(item) for item in reversed(items)}


def _work_from_csl(item: dict[str, Any]) -> Work:
    def text(group: Any, *names: str) -> str:
        found = next((dig(group, name) for name in names if isinstance(dig(group, name), str)), "")
        return re.sub(r"</?\w[^<>]*>", "", found)

    people = item.get("author") or item.get("editor")
    names = [
        (f"{text(person, 'non-dropping-particle')} {text(person, 'family', 'literal')}".strip(), text(person, "given"))
        for person in (people if isinstance(people, list) else ())
    ]
    year = re.search(r"\d{4}", str(item.get("issued")))
    return _work(
        str(item["id"]),
        names,
        year=year[0] if year else "",
        title=text(item, "title"),
        container=text(item, "container-title", "publisher"),
        numbers=(text(item, "volume"), text(item, "issue"), text(item, "page")),
        url=_address(text(item, "DOI", "doi"), text(item, "URL", "url")),
    )


def _read_bibtex(text: str, file: str) -> dict[str, Work]:
    from pybtex import errors
    from pybtex.database.input.bibtex import Parser
    from pybtex.exceptions import PybtexError
    from pybtex.scanner import PybtexSyntaxError

    parser = Parser()
    with errors.capture() as problems:
        try:
            parser.parse_string(_COMMENT.sub("", text))
        except PybtexError as error:
            problems.append(error)
    remedy = "Look for a missing comma, brace or quotation mark in this entry."
    faults = [
        Fault(f"This is not valid BibTeX: {problem.args[0]}.", remedy, Place(file, problem.lineno or 1))
        for problem in problems
        if isinstance(problem, PybtexSyntaxError) and type(problem).__name__ != "UndefinedMacro"
    ]
    if faults:
        raise CutlineError(*faults)
    entries = parser.data.entries
    return {key.lower(): _work_from_bibtex(key, entry, entries) for key, entry in entries.items()}


def _work_from_bibtex(key: str, entry: Any, entries: Any) -> Work:
    whole = entries.get(entry.fields.get("crossref", ""))  # the book or proceedings that it is a part of

    def first(*names: str) -> str:
        sources = [entry.fields, whole.fields] if whole else [entry.fields]
        return next((_plain(fields[name]) for fields in sources for name in names if fields.get(name)), "")

    names = [
        (_plain(" ".join(p.prelast_names + p.last_names)), _plain(" ".join(p.first_names + p.middle_names)))
        for p in entry.persons.get("author") or entry.persons.get("editor") or ()
    ]
    doi, url = (entry.fields.get(name, "").replace("\\", "").strip() for name in ("doi", "url"))
    return _work(
        key,
        names,
        year=first("year") or first("date")[:4],
        title=first("title"),
        container=first("journal", "journaltitle", "booktitle", "publisher", "school", "institution", "howpublished"),
        numbers=(first("volume"), first("number"), first("pages")),
        url=_address(doi, url),
    )


def _work(
    key: str,
    names: list[tuple[str, str]],
    year: str,
    title: str,
    container: str,
    numbers: tuple[str, str, str],
    url: str,
) -> Work:
    """`names` has each surname with its given names, and `numbers` the volume, the issue and the pages."""
    authors = []
    for surname, given in names:
        initials = " ".join(f"{hyphen}{letter}." for hyphen, letter in re.findall(r"(-?)([^\s.-])[^\s.-]*", given))
        initials = initials.replace(" -", "-")
        authors.append(f"{surname}, {initials}" if initials else surname)
    volume, issue, pages = numbers
    if volume and issue:
        volume = f"{volume}({issue})"
    surnames, details = tuple(surname for surname, _ in names), ", ".join(filter(None, (volume, pages)))
    return Work(key, surnames, tuple(authors), year or "n.d.", title, container, details, url)


def _address(doi: str, url: str) -> str:
    if doi:
        url = doi if doi.startswith("http") else f"https://doi.org/{doi}"
    return url if url.startswith(("http://", "https://")) else ""


def _plain(latex: str) -> str:
    import latexcodec  # noqa: F401  (registers the codec)

    text = latex
    if "\\" in latex or "--" in latex or "~" in latex:
        text = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", latex), "ulatex", "ignore")  # type: ignore[call-overload]
    return " ".join(re.sub(r"\\(?:emph|text\w+|url|it|bf|em)\b|[{}$]", "", text).split())
