"""A cell's nodes: its outputs, each with the caption, label and alt text that the cell's options give it."""

from typing import TYPE_CHECKING

from cutline.document import tree
from cutline.document.inlines import text_with_maths
from cutline.document.stand_ins import Shown
from cutline.document.tree import Node
from cutline.outputs import FRAME, HTML, LATEX, MARKDOWN, Exhibit, Output
from cutline.page import Dialect

if TYPE_CHECKING:
    from cutline.document.builder import TreeBuilder

_CAPTIONS = {"figure": "fig-cap", "table": "tbl-cap"}
_LABEL_KINDS = {"fig": "figure", "tbl": "table"}


def cell_nodes(shown: Shown, builder: "TreeBuilder") -> list[Node]:
    outputs = [node for output in shown.outputs for node in _output_nodes(output, shown, builder)]
    if shown.cell is None:
        return outputs
    if shown.cell.options.removed:
        return []
    summary = _texts(shown, "code-summary")
    cell = tree.CodeCell(at=shown.at, cell=shown.cell, children=outputs)
    cell.title = _words(summary[0], shown, builder) if summary else []
    _caption(cell, shown, builder)
    return [cell]


def _output_nodes(output: Output, shown: Shown, builder: "TreeBuilder") -> list[Node]:
    prints_markdown = shown.cell is not None and shown.cell.options.prints_markdown and "stream" in output.meta
    if output.mime in (MARKDOWN, LATEX) or prints_markdown:
        return builder.computed_markdown(output.content, shown.at)
    displayed = tree.Displayed(at=shown.at, output=output)
    if isinstance(output.content, Exhibit):
        displayed.title, displayed.label = text_with_maths(output.content.caption, shown.at), output.content.label
    elif output.mime == FRAME:
        displayed.title = text_with_maths(output.meta.get("caption", ""), shown.at)
    return [displayed]


def _caption(cell: tree.CodeCell, shown: Shown, builder: "TreeBuilder") -> None:
    context, label = builder.context, cell.cell.options.label
    label_kind = _LABEL_KINDS.get(label.partition("-")[0], "")
    for kind, option in _CAPTIONS.items():
        captions, alts = _texts(shown, option), _texts(shown, "fig-alt") if kind == "figure" else []
        displayed = [node for node in cell.children if isinstance(node, tree.Displayed)]
        exhibits = [node for node in displayed if node.output.kind == kind]
        for position, exhibit in enumerate(exhibits):
            if captions:
                exhibit.title = _words(captions[min(position, len(captions) - 1)], shown, builder)
            if alts:
                exhibit.alt = context.stand_ins.plain(alts[min(position, len(alts) - 1)])
        takes_label = label_kind == kind or (not label_kind and bool(captions) and context.dialect is Dialect.MYST)
        if exhibits and takes_label:
            exhibits[0].label, label = label, ""
        elif not exhibits and (takes_label or captions) and cell.cell.options.shows_output:
            # It was not run, or it shows the thing in a form of its own, such as Markdown or HTML.
            has_markup = len(displayed) < len(cell.children) or any(node.output.mime == HTML for node in displayed)
            if has_markup or (not cell.children and not (context.was_run and cell.cell.options.eval)):
                caption = _words(captions[0], shown, builder) if captions else []
                cell.children = [tree.Captioned(at=cell.at, kind=kind, title=caption, children=cell.children)]
                if takes_label:
                    cell.children[0].label, label = label, ""
            elif takes_label and not context.incomplete:
                cause = f'This cell is labelled "{label}" but shows no {kind}.'
                context.fault(cause, "End it with one, or relabel it.", cell.at)
    if not label_kind and context.dialect is not Dialect.NATIVE:
        cell.label = label


def _texts(shown: Shown, option: str) -> list[str]:
    return [text for name, text in shown.texts if name == option]


def _words(text: str, shown: Shown, builder: "TreeBuilder") -> list[Node]:
    if builder.context.dialect is Dialect.NATIVE:
        return builder.expand(text.replace("\\$", "$"), shown.at)
    return builder.inline(text, [shown.at])
