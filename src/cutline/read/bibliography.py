"""Reads BibTeX into the few facts that a citation and a list of references show."""

import codecs
import re
from typing import Any

from cutline.article import Work
from cutline.errors import CutlineError, Fault, Place


def read_bibliography(text: str, file: str) -> dict[str, Work]:
    """The works by their keys in lower case, as BibTeX ignores case. Of two with one key, the first counts."""
    from pybtex import errors
    from pybtex.database.input.bibtex import Parser
    from pybtex.exceptions import PybtexError
    from pybtex.scanner import PybtexSyntaxError

    parser = Parser()
    with errors.capture() as problems:
        try:
            parser.parse_string(text)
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
    return {key.lower(): _work(key, entry) for key, entry in parser.data.entries.items()}


def _work(key: str, entry: Any) -> Work:
    def first(*names: str) -> str:
        return next((_plain(entry.fields[name]) for name in names if entry.fields.get(name)), "")

    surnames, authors = [], []
    for person in entry.persons.get("author") or entry.persons.get("editor") or ():
        surname = _plain(" ".join(person.prelast_names + person.last_names))
        given = _plain(" ".join(person.first_names + person.middle_names))
        initials = " ".join(f"{name[0]}." for name in re.findall(r"[^\s.]+", given))
        surnames.append(surname)
        authors.append(f"{surname}, {initials}" if initials else surname)
    volume, number = first("volume"), first("number")
    if volume and number:
        volume = f"{volume}({number})"
    url = entry.fields.get("url", "").replace("\\", "").strip()
    if doi := entry.fields.get("doi", "").replace("\\", "").strip():
        url = doi if doi.startswith("http") else f"https://doi.org/{doi}"
    return Work(
        key=key,
        surnames=tuple(surnames),
        authors=tuple(authors),
        year=first("year") or first("date")[:4] or "n.d.",
        title=first("title"),
        container=first("journal", "journaltitle", "booktitle", "publisher", "school", "institution", "howpublished"),
        details=", ".join(filter(None, (volume, first("pages")))),
        url=url if url.startswith(("http://", "https://")) else "",
    )


def _plain(latex: str) -> str:
    import latexcodec  # noqa: F401  (registers the codec)

    text = latex
    if "\\" in latex or "--" in latex or "~" in latex:
        text = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", latex), "ulatex", "ignore")  # type: ignore[call-overload]
    return " ".join(re.sub(r"\\(?:emph|text\w+|url|it|bf|em)\b|[{}$]", "", text).split())
