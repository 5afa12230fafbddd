"""What a page holds: its title, headings, ids, numbered figures, links and searchable text."""

import re
from collections import Counter
from html import unescape
from pathlib import PurePosixPath

from markdown_it.common.normalize_url import normalizeLink, validateLink
from markdown_it.token import Token

from cutline.errors import suggestion
from cutline.formatting import sentence_case
from cutline.markup import marks
from cutline.markup.article import Heading, Link, Section
from cutline.markup.blocks import QUESTIONS, Block, Node, walk
from cutline.markup.document import Document, Shown
from cutline.markup.exhibits import Number
from cutline.outputs import Exhibit, TableOutput

_OWN_ID = re.compile(r"\s*\{#([^\s{}]+)\}\s*$")
_TAG = re.compile(r"<[a-zA-Z](?:\"[^\"]*\"|'[^']*'|[^'\">])*>")
_ATTRIBUTE = re.compile(r"""(?<=\s)(href|src|poster|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.I)


class Outline:
    """Reads the tree once, and leaves ids and link stand-ins on its tokens."""

    def __init__(self, document: Document, tree: list[Node]) -> None:
        self._document = document
        self.ids: set[str] = set()
        self.links: list[Link] = []
        self.headings: list[Heading] = []
        self.numbers: dict[object, Number] = {}  # by the id() of a block, or by (slot, position among its outputs)
        self._counts: Counter[str] = Counter()
        self._sections: list[tuple[str, str, list[str]]] = [("", "", [])]
        self.title = self._take_title(tree)
        self._number(tree, captioned=False)
        self.names = {number.id: number.name for number in self.numbers.values()}
        self.words = 0
        # Search must not give an answer away.
        keyed = [node for node in walk(tree) if isinstance(node, Block) and node.name in ("answer", *QUESTIONS)]
        self._unsearched = {id(node) for block in keyed for node in walk([block])}
        previous: Node | None = None
        for node in walk(tree):
            if isinstance(node, Token) and node.type == "inline":
                self._inline(
                    node, previous if isinstance(previous, Token) and previous.type == "heading_open" else None
                )
            elif isinstance(node, Token) and node.type == "html_block":
                node.content = self._raw_html(node.content, document.line_of(node))
            previous = node

    @property
    def sections(self) -> list[Section]:
        return [Section(id_, heading, " ".join(texts)) for id_, heading, texts in self._sections]

    def link(self, target: str, line: int) -> str:
        """The address to write: as it is if it leaves the site, or else a stand-in to resolve later."""
        from_data, target = bool(marks.SLOT.search(target)), self._document.plain(target).strip()
        if from_data and not validateLink(re.sub(r"[\x00-\x20]", "", target)):
            self._document.fault(line, f'The computed address "{target[:40]}" would run a script. Check the data.')
            return ""
        if _EXTERNAL.match(target):
            return normalizeLink(target)
        self.links.append(Link(target, line))
        return f"{marks.LINK}{len(self.links) - 1}{marks.END}"

    def _take_title(self, tree: list[Node]) -> str:
        """The front matter's title, or else an opening `# heading`, or else the name of the file."""
        title = str(self._document.source.meta.get("title", ""))
        tokens = [node for node in tree[:40] if isinstance(node, Token)]
        self.title_id = "cl-title"
        first = next((at for at, token in enumerate(tokens) if token.type != "html_block"), None)
        if first is not None and tokens[first].tag == "h1":
            heading = _OWN_ID.sub("", self._document.plain_inline(tokens[first + 1]))
            if title in ("", heading):
                title, dropped = heading, set(map(id, tokens[first : first + 3]))
                self.title_id = self._fresh_id(title)
                tree[:] = [node for node in tree if id(node) not in dropped]
        path = PurePosixPath(self._document.source.file)
        name = path.stem if path.stem != "index" else "Home" if len(path.parts) <= 2 else path.parent.name
        return title or sentence_case(re.sub("[-_]", " ", name))

    def _number(self, nodes: list[Node], captioned: bool) -> None:
        for node in nodes:
            if isinstance(node, Block):
                line, numbered = self._document.line_of(node.start), node.name in ("figure", "table")
                if numbered:
                    own_label = next((found.label for found in exhibits_in(node, self._document)), "")
                    self.numbers[id(node)] = self._next(node.name, node.label or own_label, line)
                elif node.label:
                    self._claim_id(node.label, line)
                self._number(node.children, captioned or numbered)
            elif node.type == "html_block" and not captioned:
                for slot in map(int, marks.BLOCK_SLOT.findall(node.content)):
                    shown, line = self._document.slots[slot]
                    assert isinstance(shown, Shown)
                    for position, output in enumerate(shown.outputs):
                        is_table = isinstance(output, TableOutput)
                        if isinstance(output, Exhibit) and (not is_table or output.caption or output.label):
                            self.numbers[slot, position] = self._next(
                                "table" if is_table else "figure", output.label, line
                            )

    def _next(self, kind: str, label: str, line: int) -> Number:
        self._counts[kind] += 1
        id_ = self._claim_id(label, line) if label else self._fresh_id(f"{kind}-{self._counts[kind]}")
        return Number(id_, f"{kind.capitalize()} {self._counts[kind]}")

    def _inline(self, inline: Token, heading: Token | None) -> None:
        document = self._document
        for child, line in list(document.inline_children(inline)):
            if child.type == "link_open":
                child.attrs["href"] = self.link(str(child.attrs["href"]), line)
            elif child.type == "image":
                child.attrs["src"] = self.link(str(child.attrs["src"]), line)
                child.content = document.plain_inline(child)
                child.children = [Token("text", "", 0, content=child.content)]
            elif child.type == "html_inline":
                child.content = self._raw_html(child.content, line)
            elif child.type == "reference":
                self._reference(child, line)
            elif marks.BLOCK in child.content:
                document.fault(line, "A figure or table can't be part of a sentence. Put it on a line of its own.")
        if heading:
            self._heading(heading, inline)
        elif text := document.plain_inline(inline):
            self.words += text.count(" ") + 1
            if id(inline) not in self._unsearched:
                self._sections[-1][2].append(text)

    def _heading(self, heading: Token, inline: Token) -> None:
        last = inline.children[-1] if inline.children else None
        own = last and last.type == "text" and _OWN_ID.search(last.content)
        if last and own:
            last.content = last.content[: own.start()]
        text = self._document.plain_inline(inline)
        id_ = (
            self._claim_id(self._document.plain(own[1]), self._document.line_of(heading))
            if own
            else self._fresh_id(text)
        )
        heading.attrs["id"], heading.meta["text"] = id_, text
        self.headings.append(Heading(int(heading.tag[1]), id_, text))
        self._sections.append((id_, text, []))

    def _reference(self, token: Token, line: int) -> None:
        label = token.content
        # A step that failed may have been the one to draw it, and has its own fault.
        steps = self._document.source.steps
        promised = self._document.incomplete and any(label in f"{step.source}{step.options}" for step in steps)
        if label not in self.names and not promised:
            hint = suggestion(label, self.names) or " Give one this label, or write \\@ for a plain sign."
            self._document.fault(line, f'No figure or table on this page is labelled "{label}".{hint}')
        token.meta["name"] = self.names.get(label, label)

    def _raw_html(self, html: str, line: int) -> str:
        def tag(element: re.Match[str]) -> str:
            def attribute(match: re.Match[str]) -> str:
                name, value = match[1].lower(), unescape(match[2] or match[3] or match[4] or "")
                place = line + html.count("\n", 0, element.start())
                if name == "id":
                    self._claim_id(self._document.plain(value), place)
                elif name == "name":
                    self.ids.add(value)
                elif marks.SLOT.search(value) or not _EXTERNAL.match(value):
                    return f'{name}="{self.link(value, place).replace("&", "&amp;")}"'
                return match[0]

            return _ATTRIBUTE.sub(attribute, element[0])

        return _TAG.sub(tag, html)

    def _claim_id(self, id_: str, line: int) -> str:
        if id_ in self.ids:
            self._document.fault(line, f'The label "{id_}" is used twice on this page. Rename one.')
        self.ids.add(id_)
        return id_

    def _fresh_id(self, text: str) -> str:
        """As GitHub makes them."""
        id_ = base = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") or "section"
        while id_ in self.ids:
            self._counts[f"#{base}"] += 1
            id_ = f"{base}-{self._counts[f'#{base}']}"
        self.ids.add(id_)
        return id_


def exhibits_in(block: Block, document: Document) -> list[Exhibit]:
    return [
        output
        for node in block.children
        if isinstance(node, Token) and node.type == "html_block"
        for slot in marks.BLOCK_SLOT.findall(node.content)
        if isinstance(shown := document.slots[int(slot)].content, Shown)
        for output in shown.outputs
        if isinstance(output, Exhibit)
    ]
