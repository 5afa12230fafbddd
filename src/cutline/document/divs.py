"""Reads the line that opens a `:::` block, in Cutline's form or in Quarto's."""

import re

from cutline.document.context import Context
from cutline.errors import Place, suggestion
from cutline.formatting import listing
from cutline.page import Block, Dialect
from cutline.read.attributes import Attributes, read_attributes, split_attributes
from cutline.read.block_kinds import CALLOUTS, STATEMENTS

_OPENING = re.compile(r"([\w-]+)\s*(?:\{?#([\w-]+)\}?)?\s*(.*)")
_COMMON = (
    *("note", "tip", "important", "warning", "caution", "example", "task", "choice", "numeric", "predict"),
    *("answer", "figure", "table", "notebook", "web", "tabs", "tab", "dropdown", "references"),
)
_NAMES = (*_COMMON, *CALLOUTS, *STATEMENTS, "exercise", "solution")
_BY_CLASS = {
    **dict.fromkeys(("columns", "grid"), "columns"),
    **dict.fromkeys(("column-margin", "aside"), "aside"),
    "column": "column",
    "panel-tabset": "tabs",
    "callout": "callout",
    "proof": "proof",
    "remark": "remark",
    "solution": "solution",
}
_BY_LABEL = {
    "fig": "figure",
    "tbl": "table",
    "lst": "listing",
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
    "alg": "algorithm",
    "refs": "references",
}
_CALLOUT_LABELS = ("nte", "tip", "wrn", "imp", "cau")
_FOLDS = {"true": "closed", "false": "open"}


def read_opening(text: str, at: Place, context: Context) -> tuple[Block, str]:
    """The block, and its title as Markdown."""
    if text.startswith("{"):
        return _from_attributes(read_attributes(text), at, context)
    if context.dialect is Dialect.QUARTO:
        classes, attributes = split_attributes(text)
        return _from_attributes(attributes._replace(classes=classes.split() + attributes.classes), at, context)
    match = _OPENING.fullmatch(text)
    name, label, title = match.groups("") if match else (text, "", "")
    kind = _known(name.lower(), at, context)
    numbered = kind == "exercise" or (kind in STATEMENTS and kind != "proof")
    return Block(kind, at, label, options={"numbered": "true"} if numbered else {}), title


def _from_attributes(attributes: Attributes, at: Place, context: Context) -> tuple[Block, str]:
    values, label = attributes.values, attributes.id
    options = {"form": "attributes", **values}
    if values.get("collapse", "").lower() in _FOLDS:
        options["fold"] = _FOLDS[values["collapse"].lower()]
    classes = [name.removeprefix("callout-") for name in attributes.classes]
    known = (*_NAMES, *context.surroundings.own_blocks)
    if context.dialect is Dialect.QUARTO:  # any other class is for the book's own style sheet
        known = tuple(name.removeprefix("callout-") for name in attributes.classes if name.startswith("callout-"))
    kind = next((name for name in classes if name in known), "")
    kind = kind or next((_BY_CLASS[name] for name in classes if name in _BY_CLASS), "")
    if context.leaves_out(attributes):
        kind = "omitted"
    elif not kind and label.partition("-")[0] in _BY_LABEL:
        kind, options["numbered"] = _BY_LABEL[label.partition("-")[0]], "true"
    elif label.partition("-")[0] in _CALLOUT_LABELS and context.dialect is Dialect.QUARTO:
        options["numbered"] = "true"
    elif not kind and any(name.startswith("layout") for name in values):
        kind = "columns"
    elif not kind and context.dialect is Dialect.NATIVE and classes and not classes[0].startswith("content-"):
        kind = classes[0]
    if kind and kind not in (*_BY_CLASS.values(), *_BY_LABEL.values(), "omitted"):
        kind = _known(kind, at, context)
    return Block(kind or "group", at, label, options=options), values.get("title") or values.get("name", "")


def _known(name: str, at: Place, context: Context) -> str:
    own = context.surroundings.own_blocks
    if name in _NAMES or name in own:
        return name
    remedy = suggestion(name, (*_NAMES, *own)) or f"The blocks include {listing((*_COMMON, *own))}."
    context.fault(f'There is no block "{name}".', remedy, at)
    return "note"
