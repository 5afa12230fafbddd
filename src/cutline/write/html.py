"""Writes a document as HTML."""

from collections.abc import Iterable
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from cutline.document.assembly import Document
from cutline.document.words import word_for
from cutline.errors import Fault, Place
from cutline.page import Cell, MarkedLines, tree
from cutline.page.tree import Node
from cutline.read import placeholders
from cutline.read.block_kinds import CALLOUTS
from cutline.read.dollars import text_with_maths
from cutline.write import inline_html
from cutline.write.alt_text import AltTexts
from cutline.write.code import Highlighter, with_marked_lines
from cutline.write.files import NotebookFiles, PageFiles
from cutline.write.inline_html import attributes_html
from cutline.write.templates import Templates

if TYPE_CHECKING:
    from cutline.write.outputs import OutputWriter


class HtmlWriter:
    """Faults are added to the document's, so that one run reports them all."""

    def __init__(
        self,
        document: Document,
        templates: Templates,
        files: PageFiles,
        notebooks: NotebookFiles,
        highlighter: Highlighter,
    ) -> None:
        self._document, self._templates, self._notebooks = document, templates, notebooks
        self._files = files
        self._language, self._highlighter = templates.language, highlighter
        self._live_steps = {cell.step for cell in notebooks.live.cells} if notebooks.live else set()
        self._tab_sets = 0

    @cached_property
    def _outputs(self) -> "OutputWriter":
        """It is slow to load, and many pages show no output."""
        from cutline.write.exhibits import Exhibits
        from cutline.write.outputs import OutputWriter

        exhibits = Exhibits(self._templates, self._files, self._with_maths)
        return OutputWriter(self._document, self._templates, exhibits, self._alt_texts)

    @cached_property
    def _alt_texts(self) -> AltTexts:
        return AltTexts(self._document.all_nodes, self._language)

    def page(self) -> str:
        return self.top() + str(self.nodes(self._document.nodes))

    def top(self) -> str:
        """What goes between a page's title and its own content."""
        document = self._document
        html = _anchors(document.title.other_ids)
        everything = list(tree.walk(document.nodes))
        has_box = any(isinstance(node, tree.Box) and node.kind == "notebook" for node in everything)
        if self._notebooks.links and not has_box:
            html = Markup(self._box(tree.Box(at=document.title.at, kind="notebook"))) + html
        return self._note_if_not_run([node.cell for node in everything if isinstance(node, tree.CodeCell)]) + str(html)

    def _note_if_not_run(self, cells: list[Cell]) -> str:
        was_run = self._document.was_run
        unrun = [cell for cell in cells if cell.options.cannot_run or (cell.options.eval and not was_run)]
        if not unrun:
            return ""
        saved, partly = any(cell.saved for cell in unrun), was_run and any(cell.options.eval for cell in cells)
        return str(self._templates.render("parts/not-run.html", saved=saved, partly=partly)) + "\n"

    def nodes(self, nodes: Iterable[Node]) -> Markup:
        return Markup("".join(self._anchored(node) if node.other_ids else self._node(node) for node in nodes))

    def _anchored(self, node: Node) -> str:
        if isinstance(node, tree.Element) and node.tag == "dt":  # a list of definitions may hold no span
            return inline_html.element_html(node, _anchors(node.other_ids) + self.nodes(node.children)) + "\n"
        return (
            self._node(node)
            if isinstance(node, tree.Heading)
            else str(_anchors(node.other_ids)) + str(self._node(node))
        )

    def _node(self, node: Node) -> str:
        match node:
            case tree.Text():
                return escape(node.text, quote=node.computed)
            case tree.Paragraph(children=[tree.Hyperlink() as link]) if link.plays:
                from cutline.write.players import with_player

                return with_player(link, self.nodes(node.children), self._templates) or self._paragraph(node)
            case tree.Paragraph():
                return self._paragraph(node)
            case tree.Code():
                return f"<code>{escape(node.text)}</code>"
            case tree.Formula():
                return inline_html.formula_html(node)
            case tree.Element(tag="dt" | "dd" | "div" | "blockquote"):
                return inline_html.element_html(node, self.nodes(node.children)) + "\n"
            case tree.Element():
                return inline_html.element_html(node, self.nodes(node.children))
            case tree.Hyperlink():
                return inline_html.link_html(node, self.nodes(node.children))
            case tree.Image() | tree.Tag():
                return self._alt_texts.html(node)
            case tree.FootnoteMark():
                return inline_html.mark_html(node)
            case tree.Verbatim():
                return node.html
            case tree.Anchor():
                return _anchors([node.id])
            case tree.Heading():
                return self._heading(node)
            case tree.List():
                return self._list(node)
            case tree.Table():
                return self._table(node)
            case tree.CodeBlock():
                return self._code(node.text, node.language, node.marked_lines)
            case tree.CodeCell():
                return self._cell(node)
            case tree.Displayed():
                return _aligned(self._outputs.html(node, self.nodes(node.title)), node.align)
            case tree.Captioned():
                content, caption = _aligned(self.nodes(node.children), node.align), self.nodes(node.title)
                return self._templates.render(
                    "parts/captioned.html", content=content, number=node.number, caption=caption, kind=node.kind
                )
            case tree.Box():
                return self._box(node)
            case tree.Question():
                return self._question(node)
            case tree.Footnotes():
                notes = [(note, _anchors(note.other_ids) + self.nodes(note.children)) for note in node.children]
                return self._templates.render("parts/footnotes.html", notes=notes)
            case tree.References(scope="page"):
                return self._templates.render("parts/references.html", works=node.works)
            case tree.References():
                return placeholders.slot(placeholders.ALL_WORKS, int(node.scope == "all"))
            case tree.Subpages():
                return placeholders.SUBPAGES
            case tree.Listing():
                return placeholders.slot(placeholders.LISTING, node.number)
        return self.nodes(node.children)

    def _with_maths(self, text: str) -> Markup:
        if "$" not in text:
            return Markup.escape(placeholders.without_placeholders(text))
        nodes = text_with_maths(text, Place())
        for node in nodes:
            if isinstance(node, tree.Formula):
                self._document.outline.typeset(node)
        return self.nodes(nodes)

    def _paragraph(self, paragraph: tree.Paragraph) -> str:
        content = self.nodes(paragraph.children)
        return content if paragraph.tight or not content.strip() else f"<p>{content}</p>\n"

    def _heading(self, heading: tree.Heading) -> str:
        id_, words = escape(heading.id), inline_html.number_html(heading) + str(self.nodes(heading.children))
        name = escape(self._language.say("Link to this section"))
        return (
            f'<div class="heading">{_anchors(heading.other_ids)}'
            f'<h{heading.level} id="{id_}">{words}</h{heading.level}>'
            f'<a class="anchor" href="#{id_}" aria-label="{name}" aria-hidden="true" tabindex="-1"></a></div>\n'
        )

    def _list(self, node: tree.List) -> str:
        tag = "ul" if node.start is None else "ol"
        start = "" if node.start in (None, 1) else f' start="{node.start}"'
        items = []
        for item in node.children:
            assert isinstance(item, tree.Item)
            children = item.children
            if item.ticked is not None and children:
                name = self._language.say("Done") if item.ticked else self._language.say("To do")
                state = attributes_html({"aria-label": name, "checked": "checked" if item.ticked else ""})
                box = tree.Verbatim(at=item.at, html=f'<input type="checkbox" disabled{state}> ')
                first = children[0]
                assert isinstance(first, tree.Paragraph)
                children = [
                    tree.Paragraph(at=item.at, tight=first.tight, children=[box, *first.children]),
                    *children[1:],
                ]
            items.append(f"<li>{self.nodes(children).rstrip()}</li>\n")
        return f"<{tag}{start}{attributes_html({'type': node.style})}>\n{''.join(items)}</{tag}>\n"

    def _table(self, table: tree.Table) -> str:
        parts, name = {"thead": "", "tbody": ""}, escape(word_for("table", self._language))
        for row in table.children:
            assert isinstance(row, tree.Row)
            entries = []
            for entry in row.children:
                assert isinstance(entry, tree.Entry)
                words = self.nodes(entry.children)
                # An empty corner is a plain cell: a header must have a name.
                tag, scope = ("th", "col") if row.is_header and words.strip() else ("td", "")
                style = f"text-align:{entry.align}" if entry.align else ""
                entries.append(f"<{tag}{attributes_html({'scope': scope, 'style': style})}>{words}</{tag}>\n")
            parts["thead" if row.is_header else "tbody"] += f"<tr>\n{''.join(entries)}</tr>\n"
        content = "".join(f"<{tag}>\n{rows}</{tag}>\n" for tag, rows in parts.items() if rows)
        return f'<div class="scroll" tabindex="0" role="group" aria-label="{name}"><table>\n{content}</table></div>\n'

    def _code(self, code: str, language: str, marked: MarkedLines) -> Markup:
        html = self._highlighter.html(code, language)
        html = with_marked_lines(html, marked) if marked else html
        return self._templates.render("parts/code.html", code=Markup(html), language=language)

    def _cell(self, node: tree.CodeCell) -> str:
        options, outputs = node.cell.options, self.nodes(node.children)
        code = (
            self._code(
                placeholders.without_placeholders(node.cell.source) + "\n", node.cell.language, options.marked_lines
            )
            if node.echoed
            else Markup()
        )
        if code and options.code_fold:
            code = self._folded("code", options.code_fold, self.nodes(node.title), code)
        if outputs and options.output_fold:
            outputs = self._folded("output", options.output_fold, Markup(), outputs)
        if node.step not in self._live_steps:
            return _anchors([node.id]) + code + outputs
        marks = " data-listed" if node.is_listed else ""
        if options.role == "check":  # with no cell above it to answer in
            marks, code = ' class="js-only"', self._code("\n", "python", ())
        return f'<div data-live="{node.step}"{marks}>{_anchors([node.id])}{code}{outputs}</div>'

    def _folded(self, kind: str, fold: str, title: Markup, content: Markup) -> Markup:
        return self._templates.render("parts/folded.html", kind=kind, fold=fold, title=title, content=content)

    def _box(self, box: tree.Box) -> str:
        if box.kind == "web":
            return _anchors([box.id]) + self.nodes(box.children)
        if box.kind == "tabs" and box.kind not in self._templates.own_blocks:
            self._tab_sets += 1
            number = self._tab_sets
            tabs = [(tab.id, _sync(box, tab), self.nodes(tab.title), self.nodes(tab.children)) for tab in box.children]
            return self._templates.render("blocks/tabs.html", number=number, tabs=tabs)
        if box.kind == "notebook" and not self._notebooks.links:
            fault = Fault("This box links to notebooks.", "Add 'notebook: true' to the front matter.", box.at)
            self._document.faults.append(fault)
        if box.kind in ("answer", "notebook", *self._templates.own_blocks):
            template = box.kind
        elif box.kind in CALLOUTS and not (box.number or box.fold or box.names_its_kind):
            template = "callout"
        else:
            template = "box"
        return self._templates.render(
            f"blocks/{template}.html",
            kind=CALLOUTS.get(box.kind, box.kind),
            name=box.number.name if box.number else word_for(box.kind, self._language),
            number=box.number,
            names_its_kind=box.names_its_kind,
            fold=box.fold,
            title=self.nodes(box.title),
            content=self.nodes(box.children),
            id=box.id,
            links=self._notebooks.links,
            own_links=self._notebooks.own_links,
        )

    def _question(self, question: tree.Question) -> str:
        return self._templates.render(
            "blocks/question.html",
            kind=question.kind,
            id=question.id,
            number=question.number,
            title=self.nodes(question.title),
            prompt=self.nodes(question.children),
            options=list(map(self._option, question.options)),
            explanation=self.nodes(question.explanation),
        )

    def _option(self, option: tree.Option) -> dict[str, object]:
        key = {"right": option.right, "low": option.low, "high": option.high, "percent": option.percent}
        return key | {"text": self.nodes(option.title), "feedback": self.nodes(option.children)}


def _aligned(figure: Markup, side: str) -> Markup:
    return Markup('<div class="aligned {}">{}</div>\n').format(side, figure) if side else figure


def _sync(tabs: tree.Box, tab: Node) -> str:
    """What a tab shares with those that are chosen with it. In a group, its title will do."""
    assert isinstance(tab, tree.Box)
    return f"{tabs.sync}/{tab.sync or tree.plain_text(tab.title)}" if tabs.sync or tab.sync else ""


def _anchors(ids: Iterable[str]) -> Markup:
    return Markup("".join(f'<span id="{escape(id_)}"></span>' for id_ in ids if id_))
