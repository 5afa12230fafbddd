"""Says what each MyST directive means, in the blocks that every format shares."""

import csv
import io
import posixpath
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from cutline.errors import Place, suggestion
from cutline.page import Block, Expr, Maths, Nodes, Prose
from cutline.read.block_kinds import CALLOUTS, STATEMENTS
from cutline.read.cell_options import read_cell
from cutline.read.front_matter import without_front_matter
from cutline.read.myst_options import Directive
from cutline.read.notebook_cells import myst_cell_options

if TYPE_CHECKING:
    from cutline.read.myst import MystScanner

Reader = Callable[[Directive, "MystScanner"], Nodes]

_WRAPPERS = {
    **dict.fromkeys(("div", "container", "compound", "hlist", "centered", "full-width", "subfigure"), "group"),
    **dict.fromkeys(("margin", "sidebar", "aside", "topic"), "aside"),
    **dict.fromkeys(("epigraph", "pull-quote", "highlights", "blockquote"), "quotation"),
    **dict.fromkeys(("grid", "panels", "card-carousel"), "columns"),
    **dict.fromkeys(("card", "grid-item-card"), "card"),
    **dict.fromkeys(("tab-set", "tabs"), "tabs"),
    **dict.fromkeys(("tab-item", "tab", "tabbed", "group-tab"), "tab"),
    "grid-item": "column",
    "glossary": "glossary",
    "rubric": "rubric",
}
_TITLED = ("aside", "card", "tab", "rubric")
# What these make is on every page already, or is about the other tool's own build.
_WITHOUT_CONTENT = (
    "index",
    "contents",
    "meta",
    "nb-exec-table",
    "highlight",
    "sectnum",
    "tabularcolumns",
    "footbibliography",
)
_KNOWN_OPTIONS = re.compile(
    r"name|label|class.*|.*class|alt|width|height|scale|align|figwidth|target|caption|title|open|icon|color|animate"
    r"|nonumber|enumerated|enumerator|hidden|nowrap|typst|header-rows|stub-columns|widths|header|file|delim|footer|link.*"
    r"|linenos|lineno-.*|number-lines|emphasize-lines|force|dedent|filename|language|lang|lines|start-.*|end-.*|literal"
    r"|code|relative-.*|heading-offset|encoding|sync.*|selected|gutter|columns|margin|padding|shadow|text-align|img-.*"
    r"|outline|reverse|child-.*|filter|style|all|cited|notcited|list|labelprefix|keyprefix|maxdepth|depth|local|glob"
    r"|numbered|titlesonly|backlinks|sorted|doc|tags|placeholder|no-subfigures|kind|loading|context|format|raw_mimetype|ref-type|expand"
)


def directive_nodes(directive: Directive, scanner: "MystScanner") -> Nodes:
    name, reading = directive.name.removeprefix("prf:").removeprefix("proof:"), scanner.reading
    if name in _WITHOUT_CONTENT:
        return (Block("group", directive.at, directive.label),)
    is_statement = name in STATEMENTS or (name == "example" and name != directive.name)
    reader = _statement if is_statement else _READERS.get(directive.name)
    if reader is None:
        remedy = suggestion(name, _READERS).strip() or "Its content is shown in a plain box."
        reading.fault(f'There is no directive "{directive.name}".', remedy, directive.at)
        return (_block("callout", directive, scanner, title=directive.argument),)
    for option in directive.options if name != "code-cell" else ():
        if not _KNOWN_OPTIONS.fullmatch(str(option)):
            reading.fault(f'There is no option "{option}" of {directive.name}.', "It has no effect.", directive.at)
    return reader(directive._replace(name=name), scanner)


def _block(kind: str, directive: Directive, scanner: "MystScanner", title: str = "", **options: str) -> Block:
    if {"dropdown", "toggle"} & set(directive.classes) or "open" in directive.options or kind == "dropdown":
        is_open = "toggle-shown" in directive.classes or (
            "open" in directive.options and directive.option("open") != "false"
        )
        options["fold"] = "open" if is_open else "closed"
    title_nodes = scanner.nested_line(title, directive.at) if title else ()
    return Block(
        kind, directive.at, directive.label, title_nodes, scanner.nested(directive.body, directive.body_at), options
    )


def _callout(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "admonition":
        kind = next((name for name in directive.classes if name in CALLOUTS), "note")
        return (_block(kind, directive, scanner, directive.argument),)
    # The text after {note} starts the body in Jupyter Book, and is the title in newer MyST.
    argument, body = directive.argument, directive.body.lstrip()
    if body and len(argument) <= 60 and not argument.endswith((".", ",", ":")) and not body[0].islower():
        return (_block(directive.name, directive, scanner, argument),)
    if argument:
        directive = directive._replace(body=f"{argument}\n{directive.body}", body_at=directive.body_at.down(-1))
    return (_block(directive.name, directive, scanner),)


def _dropdown(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (_block("dropdown", directive, scanner, directive.argument),)


def _version_note(directive: Directive, scanner: "MystScanner") -> Nodes:
    words = {"versionadded": "New in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}[directive.name]
    return (_block("note", directive, scanner, f"{words} version {directive.argument}"),)


def _statement(directive: Directive, scanner: "MystScanner") -> Nodes:
    """A theorem or an exercise, which is numbered."""
    kind = directive.name.removesuffix("-start")
    has_number = kind != "proof" and "nonumber" not in directive.options and directive.option("enumerated") != "false"
    block = _block(kind, directive, scanner, directive.argument, **({"numbered": "true"} if has_number else {}))
    return (_gated(block, directive),)


def _solution(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (_gated(_block("solution", directive, scanner, subject=directive.argument), directive),)


def _gated(block: Block, directive: Directive) -> Block:
    is_hidden = "hidden" in directive.options and directive.option("hidden") != "false"
    return block._replace(kind="omitted" if is_hidden else block.kind, stays_open=directive.name.endswith("-start"))


def _end(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (Block("end", directive.at),)


def _wrapper(directive: Directive, scanner: "MystScanner") -> Nodes:
    kind = _WRAPPERS[directive.name]
    if kind in ("card", "columns"):  # ^^^ and +++ part a card's header, body and footer
        directive = directive._replace(body=re.sub(r"(?m)^\^{3,}\s*$", "", directive.body))
    title = directive.argument if kind in _TITLED else ""
    if title and directive.option("link") and directive.option("link-type") in ("", "url", "doc", "ref"):
        title = f"[{title}](<{directive.option('link')}>)"
    return (_block(kind, directive, scanner, title),)


def _only(directive: Directive, scanner: "MystScanner") -> Nodes:
    """Its argument is a condition on the output's format, such as `html and not epub`."""

    def holds(term: str) -> bool:
        words = term.replace("(", " ").replace(")", " ").split()
        return (words[-1:] in (["html"], ["format_html"], ["builder_html"])) != ("not" in words)

    is_shown = any(all(map(holds, option.split(" and "))) for option in directive.argument.split(" or "))
    return (_block("group" if is_shown else "omitted", directive, scanner),)


def _raw(directive: Directive, scanner: "MystScanner") -> Nodes:
    if "html" not in directive.argument.lower().split() and "html" not in directive.option("format", "raw_mimetype"):
        return (Block("omitted", directive.at),)
    text = directive.body
    if file := directive.option("file"):
        with scanner.reading.including(file, directive.at) as (text, _):
            pass
    return (Block("html", directive.at, text=text),)


def _maths(directive: Directive, scanner: "MystScanner") -> Nodes:
    latex = f"{directive.argument}\n{directive.body}".strip()
    if re.search(r"\n\s*\n", latex) and "\\begin" not in latex:  # Sphinx sets each paragraph on its own line
        latex = "\\begin{gathered}" + re.sub(r"\n\s*\n", r" \\\\ ", latex) + "\\end{gathered}"
    elif "\\\\" in latex and "\\begin" not in latex:
        latex = f"\\begin{{split}}{latex}\\end{{split}}"
    formula = Maths((Prose(latex, directive.body_at),), True, directive.body_at, directive.label)
    return (Block("group", directive.at, body=(formula,)),)


def _code(directive: Directive, scanner: "MystScanner", language: str | None = None) -> Nodes:
    caption = scanner.nested_line(directive.option("caption", "filename"), directive.at)
    options = {"language": directive.argument if language is None else language}
    return (
        Block("code", directive.at, directive.label, caption, options=options, text=directive.body.strip("\n") + "\n"),
    )


def _not_drawn(directive: Directive, scanner: "MystScanner") -> Nodes:
    remedy = "Its source is shown. Replace it with Markdown or an image."
    scanner.reading.fault(f'The directive "{directive.name}" is not supported.', remedy, directive.at)
    return _code(directive, scanner, "")


def _code_cell(directive: Directive, scanner: "MystScanner") -> Nodes:
    options, source = dict(directive.options), directive.body
    if file := options.pop("load", ""):
        with scanner.reading.including(str(file), directive.at) as (source, _):
            pass
    return (read_cell(source, directive.body_at, scanner.reading, scanner.nested_line, myst_cell_options(options)),)


def _button(directive: Directive, scanner: "MystScanner") -> Nodes:
    link = f"[{' '.join(directive.body.split())}](<{directive.argument}>)"
    return (Block("group", directive.at, body=scanner.nested(link, directive.at)),)


def _picture(directive: Directive) -> Block | Expr:
    if directive.name.startswith("eval"):
        return Expr(directive.argument, directive.at, "python")
    if directive.name.startswith("glue"):
        return Block("glued", directive.at, options={"name": directive.argument})
    options = {name: directive.option(name) for name in ("alt", "width", "height", "scale", "target")}
    options["width"] = options["width"] or directive.option("figwidth")
    return Block("image", directive.at, options={**options, "src": directive.argument})


def _image(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (Block("group", directive.at, directive.label, body=(_picture(directive),)),)


def _figure(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "figure-md":  # its argument is its label, and its picture is in its body
        directive = directive._replace(argument="", options={"name": directive.argument, **directive.options})
    form = "directive" if directive.argument or directive.name == "figure-md" else "attributes"
    block = _block("figure", directive, scanner, form=form, alt=directive.option("alt"))
    if directive.argument:
        block = block._replace(body=(_picture(directive), Prose("\n\n", directive.at), *block.body))
    return (block,)


def _embedded(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "iframe":
        return (_block("embedded", directive, scanner, directive.option("title"), src=directive.argument),)
    sites = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/", "video": ""}
    return (_block("video", directive, scanner, src=sites[directive.name] + directive.argument),)


def _table(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "csv-table":
        directive = directive._replace(body=_csv_as_markdown(directive, scanner))
    block = _block("table", directive, scanner, directive.argument)
    if directive.name == "list-table":
        rows = Block("list-table", block.at, body=block.body, options={"header-rows": directive.option("header-rows")})
        block = block._replace(body=(rows,))
    return (block,)


def _csv_as_markdown(directive: Directive, scanner: "MystScanner") -> str:
    text = directive.body
    if file := directive.option("file"):
        with scanner.reading.including(file, directive.at) as (text, _):
            pass
    delimiter = {"tab": "\t", "space": " "}.get(directive.option("delim"), directive.option("delim")[:1] or ",")
    text = f"{directive.option('header')}\n{text}".strip()
    rows = [row for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True) if row]
    width = max(map(len, rows), default=1)
    if not directive.option("header") and directive.option("header-rows") in ("", "0"):
        rows.insert(0, [])
    lines = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] + [""] * (width - len(row)) for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in (*lines[:1], ["---"] * width, *lines[1:]))


def _include(directive: Directive, scanner: "MystScanner") -> Nodes:
    with scanner.reading.including(directive.argument, directive.at) as (text, file):
        at = Place(file, 1)
        if directive.name == "include" and not {"literal", "code", "language", "lang"} & directive.options.keys():
            excerpt = _excerpt(text, directive)
            if excerpt == text:
                excerpt, at = without_front_matter(text, at)
            return (Block("group", directive.at, body=scanner.nested(excerpt, at)),)
    language = directive.option("language", "lang", "code") or posixpath.splitext(file)[1][1:]
    return _code(directive._replace(body=textwrap.dedent(_excerpt(text, directive))), scanner, language)


def _excerpt(text: str, directive: Directive) -> str:
    """The part of a file that an include's options choose. A marker that is missing chooses nothing."""
    lines = text.split("\n")
    if directive.option("start-line", "end-line").isdigit():
        start, end = (directive.option(name) for name in ("start-line", "end-line"))
        lines = lines[int(start) if start.isdigit() else 0 : int(end) if end.isdigit() else None]
    for option, after in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if marker := directive.option(option):
            found = next((number for number, line in enumerate(lines) if marker in line), None)
            if found is None:
                return ""
            lines = lines[found + after :] if option.startswith("start") else lines[: found + after]
    if ranges := re.findall(r"(\d*)(-?)(\d*)(?:,|$)", directive.option("lines").replace(" ", ""))[:-1]:
        bounds = [
            (int(first or 1), int(last or len(lines)) if dash else int(first or 1)) for first, dash, last in ranges
        ]
        lines = [line for first, last in bounds for line in lines[first - 1 : last]]
    return "\n".join(lines)


def _bibliography(directive: Directive, scanner: "MystScanner") -> Nodes:
    scope = "page" if "docname" in directive.option("filter") else "course"
    return (Block("references", directive.at, options={"scope": "all" if "all" in directive.options else scope}),)


def _subpages(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (Block("omitted" if "hidden" in directive.options else "subpages", directive.at),)


def _each(reader: Reader, *names: str) -> Mapping[str, Reader]:
    return dict.fromkeys(names, reader)


_READERS: dict[str, Reader] = {
    **_each(_callout, "admonition", *CALLOUTS),
    **_each(_wrapper, *_WRAPPERS),
    **_each(_dropdown, "dropdown", "toggle"),
    **_each(_version_note, "versionadded", "versionchanged", "deprecated"),
    **_each(_statement, "exercise", "exercise-start"),
    **_each(_solution, "solution", "solution-start"),
    **_each(_end, "exercise-end", "solution-end"),
    **_each(_code, "code", "code-block", "sourcecode", "parsed-literal"),
    **_each(_not_drawn, "eval-rst", "mermaid", "graphviz", "tikz"),
    **_each(_image, "image", "eval", "glue", "glue:", "glue:any", "glue:math", "glue:md"),
    **_each(_figure, "figure", "figure-md", "glue:figure", "eval:figure"),
    **_each(_embedded, "iframe", "youtube", "vimeo", "video"),
    **_each(_table, "table", "list-table", "csv-table"),
    **_each(_include, "include", "literalinclude"),
    **_each(_subpages, "tableofcontents", "toc", "toctree"),
    **_each(_raw, "raw", "raw-cell"),
    **_each(_button, "button-ref", "button-link"),
    "only": _only,
    "math": _maths,
    "code-cell": _code_cell,
    "bibliography": _bibliography,
}
