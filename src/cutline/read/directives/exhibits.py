"""Directives for pictures, pasted outputs, tables and formulas."""

import csv
import io
import re
from typing import TYPE_CHECKING

from cutline.page import Block, Expr, Maths, Nodes, Prose
from cutline.read.directives.boxes import block
from cutline.read.directives.directive import Directive
from cutline.read.text_tables import pipe_table

if TYPE_CHECKING:
    from cutline.read.myst import MystScanner

VIDEO_SITES = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/", "video": ""}
_EMPTY_LINE = re.compile(r"\n\s*\n")


def image(directive: Directive, scanner: "MystScanner") -> Nodes:
    label = "" if directive.name == "glue:math" else directive.label  # that one's is its equation's
    if directive.is_on("remove-output"):
        cause = "Only a cell's outputs can be embedded, so with remove-output this shows nothing."
        scanner.reading.fault(cause, "Copy the code into a code block.", directive.at)
        return (Block("group", directive.at, label),)
    if directive.name == "image" and directive.body.strip():  # newer MyST takes the body for the alt text
        directive = directive._replace(options={"alt": " ".join(directive.body.split()), **directive.options})
    return (Block("group", directive.at, label, body=(_picture(directive),)),)


def figure(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "figure-md":  # its argument is its label, and its picture is in its body
        directive = directive._replace(argument="", options={"name": directive.argument, **directive.options})
    form = "directive" if directive.argument or directive.name == "figure-md" else "attributes"
    made = block("figure", directive, scanner, form=form, alt=directive.option("alt"))
    if directive.argument:
        made = made._replace(body=(_picture(directive), Prose("\n\n", directive.at), *made.body))
    return (_folded_if_asked(made),)


def player(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "iframe":
        return (block("embedded", directive, scanner, directive.option("title"), src=directive.argument),)
    site = "" if "://" in directive.argument else VIDEO_SITES[directive.name]
    return (block("video", directive, scanner, src=site + directive.argument),)


def table(directive: Directive, scanner: "MystScanner") -> Nodes:
    if directive.name == "csv-table":
        directive = directive._replace(body=_csv_as_markdown(directive, scanner))
    made = block("table", directive, scanner, directive.argument)
    if directive.name == "list-table":
        rows = Block("list-table", made.at, body=made.body, options={"header-rows": directive.option("header-rows")})
        made = made._replace(body=(rows,))
    return (_folded_if_asked(made),)


def formula(directive: Directive, scanner: "MystScanner") -> Nodes:
    latex = f"{directive.argument}\n{directive.body}".strip()
    if _EMPTY_LINE.search(latex) and "\\begin" not in latex:  # Sphinx sets each paragraph on its own line
        latex = "\\begin{gathered}" + _EMPTY_LINE.sub(r" \\\\ ", latex) + "\\end{gathered}"
    elif "\\\\" in latex and "\\begin" not in latex:
        latex = f"\\begin{{split}}{latex}\\end{{split}}"
    maths = Maths((Prose(latex, directive.body_at),), True, directive.body_at, directive.label)
    return (Block("group", directive.at, body=(maths,)),)


def _folded_if_asked(made: Block) -> Block:
    if "fold" in made.options:
        return Block("dropdown", made.at, body=(made,), options={"fold": made.options["fold"]})
    return made


def _picture(directive: Directive) -> Block | Expr:
    name, argument, at = directive.name, directive.argument, directive.at
    if name.startswith("eval"):
        return Expr(argument, at, "python")
    if name.startswith("glue"):
        equation = directive.label if name == "glue:math" else ""
        return Block("glued", at, options={"name": argument, "equation": equation})
    if name == "embed" or argument.startswith("#"):
        return Block("pasted", at, options={"name": argument.removeprefix("#")})
    options = {option: directive.option(option) for option in ("alt", "width", "height", "scale", "target")}
    options["width"] = options["width"] or directive.option("figwidth")
    return Block("image", at, options={**options, "src": argument})


def _csv_as_markdown(directive: Directive, scanner: "MystScanner") -> str:
    text = directive.body
    if file := directive.option("file"):
        text = scanner.reading.text_of(file, directive.at)
    delimiter = {"tab": "\t", "space": " "}.get(directive.option("delim"), directive.option("delim")[:1] or ",")
    lines = io.StringIO(f"{directive.option('header')}\n{text}".strip())
    try:
        rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if row]
    except (csv.Error, ValueError) as error:
        scanner.reading.fault(f"This table is not valid CSV: {error}.", "Check its quotes.", directive.at)
        return text
    has_header = directive.option("header") or directive.option("header-rows") not in ("", "0")
    return "\n".join(pipe_table(rows if has_header else [[], *rows]))
