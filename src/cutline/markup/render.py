"""Turns a document into HTML."""

import math
import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from cutline.errors import CutlineError
from cutline.markup import marks
from cutline.markup.article import Article, Link
from cutline.markup.blocks import CALLOUTS, QUESTIONS, Block, Node, build_tree, walk
from cutline.markup.code import highlighted
from cutline.markup.document import Document, Maths, Shown
from cutline.markup.exhibits import Exhibits, Number
from cutline.markup.front_matter import line_of_key
from cutline.markup.maths import mathml
from cutline.markup.notebook import NotebookPlace, write_notebooks
from cutline.markup.outline import Outline, exhibits_in
from cutline.markup.questions import read_question, take_box
from cutline.markup.templates import Templates
from cutline.outputs import Exhibit, Html, Printed, Value

_WORDS_A_MINUTE, _FIGURES_A_MINUTE = 200, 3
Tokens = Sequence[Token]


class Renderer(RendererHTML):
    """Faults are collected on the document, so that one run reports them all.

    Methods named after a token type replace markdown-it's rule for it.
    """

    def __init__(
        self, document: Document, templates: Templates, place: NotebookPlace | None, self_contained: bool = False
    ) -> None:
        self._document, self._templates, self._place = document, templates, place
        self._tree = build_tree(document, templates.own_blocks)
        self._outline = Outline(document, self._tree)
        self._exhibits = Exhibits(templates, self_contained)
        self._questions = 0
        self._captioned: tuple[Number, str] | None = None
        inherited = document.markdown.renderer
        assert isinstance(inherited, RendererHTML)
        own = (
            "fence",
            "code_block",
            "heading_open",
            "heading_close",
            "reference",
            "table_open",
            "table_close",
            "th_open",
            "th_close",
        )
        self.rules = inherited.rules | {name: getattr(self, name) for name in own}

    def article(self, attachments: dict[str, bytes]) -> Article:
        source, outline = self._document.source, self._outline
        html = self._nodes(self._tree)
        notebooks = {}
        if self._place and source.meta.get("notebook"):
            notebooks = write_notebooks(self._document, self._tree, outline, self._place)
            if not any(isinstance(node, Block) and node.name == "notebook" for node in walk(self._tree)):
                html = self._notebook_box("", "", "") + html
        shown = sum(isinstance(c, Shown) and (c.echoed or bool(c.outputs)) for c, _ in self._document.slots)
        return Article(
            title=outline.title,
            meta={"description": "", **source.meta, "id": outline.title_id},
            html=str(html),
            links=outline.links,
            listed=[Link(path, line_of_key(source.text, "publish")) for path in source.meta.get("publish", [])],
            ids=frozenset(outline.ids | set(re.findall(r' id="(fn[\w:]+)"', html))),
            headings=outline.headings,
            sections=outline.sections,
            files=self._exhibits.files | attachments,
            notebooks=notebooks,
            minutes=source.meta.get("minutes")
            or max(1, math.ceil(outline.words / _WORDS_A_MINUTE + shown / _FIGURES_A_MINUTE)),
        )

    def fence(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        language = re.match(r"[{.\s]*([\w+#-]*)", tokens[idx].info)
        return self._code(self._document.plain(tokens[idx].content), language[1] if language else "")

    code_block = fence

    def heading_open(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        return f'<div class="heading"><{tokens[idx].tag} id="{escape(str(tokens[idx].attrs["id"]))}">'

    def heading_close(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        opening = tokens[idx - 2]
        id_, text = escape(str(opening.attrs["id"])), escape(opening.meta["text"])
        return f'</{opening.tag}><a class="anchor" href="#{id_}" aria-label="Link to the section {text}"></a></div>\n'

    def reference(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        return f'<a href="#{escape(tokens[idx].content)}">{escape(tokens[idx].meta["name"])}</a>'

    def table_open(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        return '<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>\n'

    def table_close(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        return "</table></div>\n"

    def th_open(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        # An empty corner is a plain cell: a header must have a name.
        return f'<th scope="col"{self.renderAttrs(tokens[idx])}>' if tokens[idx + 1].content else "<td>"

    def th_close(self, tokens: Tokens, idx: int, options: Any, env: Any) -> str:
        return "</th>\n" if tokens[idx - 1].content else "</td>\n"

    def _nodes(self, nodes: Sequence[Node]) -> Markup:
        parts: list[str] = []
        run: list[Token] = []
        for node in nodes:
            if isinstance(node, Token):
                run.append(node)
            else:
                parts += [self._tokens(run), self._block(node)]
                run = []
        return Markup("".join([*parts, self._tokens(run)]))

    def _tokens(self, tokens: list[Token]) -> str:
        for item, inline in zip(tokens, tokens[2:], strict=False):
            if item.type == "list_item_open" and (ticked := take_box(inline, self._document)) is not None:
                state = 'aria-label="Done" checked' if ticked else 'aria-label="To do"'
                box = f'<input type="checkbox" disabled {state}> '
                inline.children = [Token("html_inline", "", 0, content=box), *(inline.children or ())]
        html = self.render(tokens, self._document.markdown.options, self._document.env)
        return marks.SLOT.sub(lambda match: self._slot(int(match[1])), html)

    def _slot(self, number: int) -> str:
        content, line = self._document.slots[number]
        if isinstance(content, Value):
            return escape(content.text)
        if isinstance(content, Html):
            return marks.harmless(content.html)
        if isinstance(content, Maths):
            try:
                return mathml(content)
            except CutlineError as error:
                self._document.fault(line, str(error))
                return ""
        return marks.harmless(self._shown(number, content))

    def _shown(self, slot: int, shown: Shown) -> str:
        parts = [self._code(shown.step.source + "\n", "python")] if shown.echoed else []
        for position, output in enumerate(shown.outputs):
            if isinstance(output, Printed | Value):
                parts.append(self._templates.render("parts/output.html", text=output.text))
            elif isinstance(output, Html):
                parts.append(Markup(output.html))
            else:
                parts.append(self._exhibit(output, self._outline.numbers.get((slot, position))))
        return "".join(parts)

    def _exhibit(self, exhibit: Exhibit, number: Number | None) -> Markup:
        if self._captioned:
            return self._exhibits.html(exhibit, self._captioned[0], self._captioned[1] or exhibit.caption)
        return self._exhibits.html(exhibit, number, exhibit.caption)

    def _code(self, code: str, language: str) -> Markup:
        return self._templates.render("parts/code.html", code=Markup(highlighted(code, language)), language=language)

    def _block(self, block: Block) -> str:
        title = self._nodes([block.title])
        if block.name in ("figure", "table"):
            return self._captioned_block(block, title)
        if block.name in QUESTIONS:
            return self._question(block, title)
        content = self._nodes(block.children)
        if block.name == "web":
            return content
        if block.name == "notebook":
            if not self._document.source.meta.get("notebook"):
                line = self._document.line_of(block.start)
                self._document.fault(line, "This box links to notebooks. Add 'notebook: true' to the front matter.")
            return self._notebook_box(title, content, block.label)
        own = block.name in self._templates.own_blocks
        template = f"blocks/{'callout' if block.name in CALLOUTS and not own else block.name}.html"
        return self._templates.render(template, kind=block.name, title=title, content=content, id=block.label)

    def _captioned_block(self, block: Block, caption: Markup) -> str:
        number, exhibits = self._outline.numbers[id(block)], exhibits_in(block, self._document)
        if len(exhibits) > 1:
            line = self._document.line_of(block.start)
            self._document.fault(line, f"This block holds {len(exhibits)} figures or tables. Give each its own.")
        self._captioned = (number, caption) if exhibits else None
        content = self._nodes(block.children)
        self._captioned = None
        return content if exhibits else self._exhibits.captioned(content, number, caption, block.name)

    def _question(self, block: Block, title: Markup) -> str:
        self._questions += 1
        number, question = self._questions, read_question(block, self._document)
        return self._templates.render(
            "blocks/question.html",
            kind=block.name,
            id=block.label,
            number=number,
            title=title,
            prompt=self._nodes(question.prompt),
            options=[
                option._asdict() | {"text": self._nodes([option.text]), "feedback": self._nodes(option.feedback)}
                for option in question.options
            ],
            explanation=self._nodes(question.explanation),
        )

    def _notebook_box(self, title: str, content: str, label: str) -> Markup:
        links = self._place.links() if self._place else {}
        return self._templates.render("blocks/notebook.html", title=title, content=content, id=label, links=links)
