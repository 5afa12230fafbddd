"""Reads BibTeX or CSL into the few facts that a citation and a list of references show."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from html import escape, unescape
from typing import Any, NamedTuple
from urllib.parse import quote

from cutline.article import Work
from cutline.errors import CutlineError, Fault, Place
from cutline.read.placeholders import without_placeholders
from cutline.read.yaml_text import dig, load_as_text

Typeset = Callable[[str], tuple[str, str]]  # gives a formula as text and as HTML

# BibTeX itself has no comments, so a % before only the first line of an entry leaves that entry in.
_COMMENT = re.compile(r"^[ \t]*%(?![% \t]*@\w+[ \t]*[{(].*\n[ \t]*\w).*", re.M)
_FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^\\$])+)\$|\\\((.+?)\\\)|\\ensuremath\{((?:[^{}]|\{[^{}]*\})*)\}")
_ADDRESS = re.compile(r"\\(?:url|href)\{([^{}]*)\}|(https?://[^\s{}]+)")
_COMBINING = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_LETTER = r"\\[ij]\b *|[^\W\d_]"  # \i is an i without its dot
_ACCENT = re.compile(
    rf"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![a-zA-Z])) *(?:\{{(?P<inside>{_LETTER})\}}|(?P<bare>{_LETTER}))"""
)
_FOREIGN_LETTER = re.compile(r"\\(?:[oOlLi]|ss|aa|AA|ae|AE|oe|OE)\b(?:\{\}| *)")
_COMMAND = re.compile(r"\\([a-zA-Z]+) *|\\(.)")
_STYLE = re.compile(
    r"(?:text|math)(?:it|bf|sc|tt|rm|sf|sl|up|normal)|emph|it|bf|em|sc|tt|rm|sl|[mh]box|relax|protect|mkbib\w+"
)
_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbackslash": "\\",
    "textquotesingle": "'",
    "-": "",
    "/": "",
    ",": " ",
}
_PUNCTUATION = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_CONTAINERS = ("journal", "journaltitle", "booktitle", "publisher", "school", "institution", "howpublished")


class _Name(NamedTuple):
    surname: str
    given: str = ""
    suffix: str = ""  # as in Jr.


def read_bibliography(text: str, file: str, typeset: Typeset = lambda latex: (latex, escape(latex))) -> dict[str, Work]:
    """The works by their keys, in lower case unless two differ only in that. Of two with one key, the first counts."""
    text = without_placeholders(text)
    works = _read_bibtex(text, file, typeset) if file.lower().endswith((".bib", ".bibtex")) else _read_csl(text, file)
    by_key = {work.key: work for work in reversed(works)}
    alike = Counter(key.lower() for key in by_key)
    return {key if alike[key.lower()] > 1 else key.lower(): work for key, work in by_key.items()}


def _read_csl(text: str, file: str) -> list[Work]:
    """The JSON or YAML that Zotero and Pandoc write."""
    loaded = load_as_text(text.replace("\t", " "), Place(file, 1), "This bibliography")
    items = dig(loaded, "references") or loaded
    if not isinstance(items, list) or not all(isinstance(dig(item, "id"), str) for item in items):
        raise CutlineError(
            Fault("This is not a list of works that each have an id.", "Export it again.", Place(file, 1))
        )
    return list(map(_work_from_csl, items))


def _work_from_csl(item: dict[str, Any]) -> Work:
    def text(group: Any, *names: str) -> str:
        found = next((dig(group, name) for name in names if isinstance(dig(group, name), str)), "")
        return re.sub(r"</?\w[^<>]*>", "", found)

    def name(person: Any) -> _Name:
        surname = f"{text(person, 'non-dropping-particle')} {text(person, 'family', 'literal')}".strip()
        return _Name(surname, text(person, "given"), text(person, "suffix"))

    people = item.get("author") or item.get("editor")
    year = re.search(r"\d{4}", str(item.get("issued")))
    return _work(
        str(item["id"]),
        list(map(name, people if isinstance(people, list) else ())),
        year=year[0] if year else "",
        title=text(item, "title"),
        container=text(item, "container-title", "publisher"),
        details=_details(text(item, "volume"), text(item, "issue"), text(item, "page")),
        url=_address(str(item.get("DOI") or item.get("doi") or ""), text(item, "URL", "url")),
    )


def _read_bibtex(text: str, file: str, typeset: Typeset) -> list[Work]:
    from pybtex import errors
    from pybtex.database.input.bibtex import Parser
    from pybtex.exceptions import PybtexError
    from pybtex.scanner import PybtexSyntaxError

    entries: list[tuple[str, dict[str, str]]] = []

    def add_entry(_kind: str, key: str | None, fields: list[tuple[str, list[str]]]) -> None:
        entries.append((key or "", {name.lower(): " ".join("".join(parts).split()) for name, parts in fields[::-1]}))

    parser = Parser()
    parser.process_entry = add_entry  # its own would take s1 and S1 for one key, and misread an accent in a name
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
    by_key = {key.lower(): fields for key, fields in reversed(entries)}
    with errors.capture():  # of names with too many commas, which are read all the same
        return [_work_from_bibtex(key, _with_inherited(fields, by_key), typeset) for key, fields in entries]


def _with_inherited(fields: dict[str, str], entries: dict[str, dict[str, str]]) -> dict[str, str]:
    """A part takes what it lacks from the book or proceedings that its crossref names."""
    whole = entries.get(fields.get("crossref", "").lower(), {})
    inherited = {"booktitle": whole.get("title", "")} | whole
    return inherited | {name: value for name, value in fields.items() if value}


def _work_from_bibtex(key: str, fields: dict[str, str], typeset: Typeset) -> Work:
    def first(*names: str) -> str:
        return _text_and_html(next((fields[name] for name in names if fields.get(name)), ""), typeset)[0]

    # An address is as typed, apart from the backslashes that keep LaTeX from reading it.
    doi, url, eprint = (
        re.sub(r"[\\{}]", "", fields.get(name, "").removeprefix("\\url")) for name in ("doi", "url", "eprint")
    )
    mentioned = _ADDRESS.search(f"{fields.get('howpublished', '')} {fields.get('note', '')}")
    if not url and mentioned:
        url = (mentioned[1] or mentioned[2] or "").replace("\\", "")
    elif not url and eprint and first("archiveprefix", "eprinttype").lower() == "arxiv":
        url = f"https://arxiv.org/abs/{eprint}"
    title, title_html = _text_and_html(fields.get("title", ""), typeset)
    date = re.match(r"(-?)0*(\d+)", first("date"))
    container, note = (text if text != url else "" for text in (first(*_CONTAINERS), first("note")))
    work = _work(
        key,
        _names(fields.get("author") or fields.get("editor", "")),
        year=first("year") or (f"{date[2]} BCE" if date and date[1] else date[2] if date else ""),
        title=title,
        container=container,
        details=_details(first("volume"), first("number"), first("pages"), note.rstrip(".")),
        url=_address(doi, url),
    )
    return work._replace(title_html=title_html if "<math" in title_html else "")


def _names(typed: str) -> list[_Name]:
    from pybtex.bibtex.utils import split_name_list
    from pybtex.database import Person

    names = []
    # Letters come first, or else the v of \v{S}imon would make that a particle, like "von".
    typed = re.sub(r"\{(\w)\}", r"\1", _FOREIGN_LETTER.sub(lambda letter: _plain(letter[0]), _with_accents(typed)))
    for person in map(Person, split_name_list(typed)):
        parts = person.prelast_names + person.last_names, person.first_names + person.middle_names, person.lineage_names
        names.append(_Name(*(_plain(" ".join(words)).strip() for words in parts)))
    return names


def _work(key: str, names: list[_Name], year: str, title: str, container: str, details: str, url: str) -> Work:
    authors = []
    for surname, given, suffix in names:
        given = re.sub(r"\b[A-Z]{2,3}\b", lambda run: " ".join(run[0]), given)  # as in Doe, JK
        initials = " ".join(f"{hyphen}{letter}." for hyphen, letter in re.findall(r"(-?)([^\s.-])[^\s.-]*", given))
        authors.append(", ".join(filter(None, (surname, initials.replace(" -", "-"), suffix))))
    return Work(
        key, tuple(name.surname for name in names), tuple(authors), year or "n.d.", title, container, details, url
    )


def _details(volume: str, issue: str, *rest: str) -> str:
    return ", ".join(filter(None, (f"{volume}({issue})" if volume and issue else volume, *rest)))


def _address(doi: str, url: str) -> str:
    if name := re.search(r"10\.\d+/\S+", doi):
        return "https://doi.org/" + quote(name[0], safe="/%():;")
    return next((each for each in (doi, url) if each.startswith(("http://", "https://"))), "")


def _text_and_html(latex: str, typeset: Typeset) -> tuple[str, str]:
    parts, position = [], 0
    for match in re.finditer(f"{_FORMULA.pattern}|{_ADDRESS.pattern}", latex):
        words, inside = _plain(latex[position : match.start()]), match[match.lastindex or 0]
        if _FORMULA.fullmatch(match[0]):
            parts += [(words, escape(words)), typeset(inside)]
        else:
            words += "" if match[0].startswith("\\href") else inside.replace("\\", "")
            parts.append((words, escape(words)))
        position = match.end()
    words = _plain(latex[position:])
    text, html = map("".join, zip(*parts, (words, escape(words)), strict=True))
    return " ".join(text.split()), html.strip()


def _with_accents(latex: str) -> str:
    def accented(match: re.Match[str]) -> str:
        letter = (match["inside"] or match["bare"]).strip("\\ ")
        return unicodedata.normalize("NFC", letter + _COMBINING[match["accent"]])

    return _ACCENT.sub(accented, latex)


def _plain(latex: str) -> str:
    """Text without formulas or addresses. A command that has no meaning here keeps its name."""
    import latexcodec  # noqa: F401  (registers the codec)

    def meaning(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if name is None:
            return _PUNCTUATION.get(match[0], "")  # or else a brace
        if name in _SYMBOLS or match[2] or _STYLE.fullmatch(name):
            return _SYMBOLS.get(name, match[2] or "")
        decoded: str = codecs.decode(f"\\{name}", "ulatex", "ignore")  # type: ignore[call-overload]
        return match[0][1:] if decoded.startswith("\\") else decoded

    text = re.sub(rf"{_COMMAND.pattern}|---?|``|''|[~{{}}]", meaning, _with_accents(latex))
    return re.sub(r"&(?:amp;)*(#?\w+);", lambda entity: unescape(f"&{entity[1]};"), text)  # as registries of DOIs give
