"""Turns a run of text into nodes: emphasis, links, images, formulas and citations."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from markdown_it.token import Token

from cutline.errors import Kind, Place
from cutline.page import Cell, Expr, tree
from cutline.page.dialects import Markup
from cutline.page.tree import Node
from cutline.read import conditions, slides
from cutline.read.attributes import NO_ATTRIBUTES, Accepted, Attributes
from cutline.read.reading import Reading
from cutline.read.slips import note_slips
from cutline.read.syntax import parser_for, plain_parser

Places = Callable[[int], Place]  # of each line of a text, counted from 0

_LENGTH = re.compile(r"([\d.]+)\s*(%|px|em|rem|cm|mm|in|pt|)")
_SPAN_TAGS = {"underline": "u", "mark": "mark", "kbd": "kbd"}
_SPAN = Accepted("span", honoured=("style", "lang", "title"), without_bearing=["custom-style"])
_ACCEPTED = {  # by the token that ends the thing
    "span_close": _SPAN,
    "link_close": Accepted("link"),
    "code_inline": Accepted("code"),
    "image": Accepted(
        "image",
        honoured=("width", "height", "scale", "alt", "fig-alt", "fig-align"),
        without_bearing=("fig-pos", "fig-env", "fig-scap", "loading"),
        ignored=("fig-cap", "fig-link", "align", "style", "title", "group", "description"),
    ),
}


class InlineReader:
    """It reads one page. For Markdown that a cell made, `is_live` is False, and nothing is run or included."""

    def __init__(self, reading: Reading, is_live: bool = True) -> None:
        self.reading, self.is_live, self.markup = reading, is_live, reading.dialect.markup
        self.steps: list[Cell | Expr] = []
        self.footnotes: dict[str, tree.Footnote] = {}
        # markdown-it also keeps the definitions of links and footnotes here, which hold for the whole page.
        self.env: dict[str, Any] = {"markup": self.markup, "dollars": self.markup if is_live else Markup.MYST}
        if self.markup is not Markup.GITHUB:  # whose quotation marks it gets
            self.env["language"] = reading.defaults.language if reading.dialect.quotes_follow_language else "en"
        self._known_at_first_bracket: int | None = None  # how many definitions, when brackets first stayed text

    def take_definitions(self, links: Mapping[str, dict[str, str]], footnotes: Iterable[str]) -> None:
        """Lets the text use the link addresses and footnotes of what was read before."""
        self.env["references"] = dict(links)
        self.env["footnotes"] = {"refs": {f":{name}": -1 for name in footnotes}, "list": {}}

    @property
    def met_definitions_late(self) -> bool:
        """Whether brackets that were taken for text may be a link or a footnote's mark after all."""
        return self._known_at_first_bracket not in (None, self._count_definitions())

    def inline(self, text: str, place: Places) -> list[Node]:
        nodes = self._nodes(self._tokens(text, place(0), is_markdown=True), place)
        note_slips(nodes, text, self.markup)
        return nodes

    def line(self, text: str, at: Place) -> list[Node]:
        """A title or a caption."""
        return trimmed(self.inline(text, at.down)) if text else []

    def words(self, text: str, at: Place) -> list[Node]:
        """Text that is not Markdown, but may hold formulas and values."""
        return self._nodes(self._tokens(text, at, is_markdown=False), at.down)

    def expression(self, source: str, at: Place, in_sentence: bool = True) -> Node:
        if not self.is_live:
            return tree.Code(at=at, text=source)
        self.steps.append(Expr(source, at, "python"))
        return tree.Value(at=at, step=len(self.steps) - 1, in_sentence=in_sentence)

    def address(self, target: str, at: Place) -> tree.Address:
        parts = self.parts(target, at)
        has_values = any(isinstance(part, tree.Value) for part in parts)
        return tree.Address(at=at, target=target.strip(), children=parts if has_values else [])

    def player(self, kind: str, target: str, title: str, at: Place) -> tree.Hyperlink:
        """A link that `plays` a video or another site's page."""
        address, words = self.address(target, at), self.line(title, at) or [tree.Word(at=at, name=kind)]
        address.computed = True  # so it is checked for a script, as Markdown's own links are
        return tree.Hyperlink(at=at, address=address, children=words, plays=kind)

    def comment(self, source: str, at: Place) -> None:
        """Comments are the author's own notes, so they are not published."""
        if not source.endswith("-->"):
            self.reading.fault("This comment is never closed.", "End it with -->.", at)

    # What each kind of markup does in its own way:

    def parts(self, text: str, at: Place) -> list[Node]:
        """A text that holds no markup, such as an attribute's, as Text and Values."""
        return [tree.Text(at=at, text=text)]

    def text_nodes(self, text: str, at: Place) -> list[Node]:
        return [tree.Text(at=at, text=text)]

    def literal(self, text: str, at: Place) -> str:
        """Code, a label or a tooltip, with whatever the markup fills in there."""
        return text

    def formula(self, latex: str, at: Place, display: bool, label: str = "") -> tree.Formula:
        return tree.Formula(at=at, latex=self.literal(latex, at).strip(), display=display, label=label)

    def leaves_out(self, attributes: Attributes, at: Place) -> bool:
        return bool(attributes.classes or attributes.pairs) and conditions.leaves_out(attributes, at, self.reading)

    def leaf(self, token: Token, at: Place) -> list[Node]:
        """The nodes of a token that holds no others."""
        meta = token.meta
        match token.type:
            case "softbreak":
                return [tree.Text(at=at, text="\n")]
            case "hardbreak":
                return [tree.Element(at=at, tag="br")]
            case "code_inline":
                return [tree.Code(at=at, text=self.literal(token.content, at))]
            case "formula":
                return [self.formula(meta["latex"], at, meta["display"], self.literal(meta["label"], at))]
            case "unclosed_formula":
                remedy = "End it with $$, before any empty line."
                self.reading.fault("This formula is never closed.", remedy, at, Kind.MATHS)
            case "html_inline":
                from cutline.read.raw_html import read_html

                return read_html(token.content, at, self)
            case "comment":
                self.comment(meta["source"], at)
                return []
            case "image":
                return [self._image(token, at)]
            case "footnote_ref":
                return [self._footnote_mark(token, at)]
            case "mention":
                cited = tree.Cited(at=at, key=meta["key"], children=self.line(meta["place"], at))
                return [tree.Citation(at=at, form="sentence", children=[cited])]
            case "citations":
                return [tree.Citation(at=at, form="brackets", children=[self._cited(m, at) for m in meta["items"]])]
        return self.text_nodes(meta.get("shown", meta.get("source", token.content)), at)

    def link(self, link: tree.Hyperlink, is_autolink: bool) -> None:
        """Gives a link the words that it has when none are typed."""

    def _tokens(self, text: str, at: Place, is_markdown: bool) -> list[Token]:
        self.env["in_notebook"] = bool(at.cell)
        parser = parser_for(self.markup, text) if is_markdown else plain_parser(self.markup)
        tokens = parser.parseInline(text, self.env)[0].children or []
        if self._known_at_first_bracket is None and any(each.type == "text" and "]" in each.content for each in tokens):
            self._known_at_first_bracket = self._count_definitions()
        return tokens

    def _count_definitions(self) -> int:
        return len(self.env.get("references", ())) + len(self.env.get("footnotes", {}).get("refs", ()))

    def _nodes(self, tokens: Sequence[Token], place: Places) -> list[Node]:
        at, line = place(0), 0
        open_nodes = [Node(at=at)]
        for token in tokens:
            if token.nesting == 1:
                open_nodes.append(self._container(token, at))
                continue
            if token.nesting == -1:
                nodes = [open_nodes.pop()]
                if isinstance(nodes[0], tree.Hyperlink):
                    self.link(nodes[0], token.markup == "autolink")
            else:
                nodes = self.leaf(token, at)
            attributes = token.meta.get("attributes", NO_ATTRIBUTES)
            if not self.leaves_out(attributes, at):
                if attributes.classes:
                    nodes = slides.staged_inline(nodes, attributes, at, self.reading)
                open_nodes[-1].children += tree.solutions_if_named(nodes, attributes.classes)
                if attributes.pairs:
                    others = [pair for pair in attributes.pairs if pair[0] != "fragment-index" or not self.reading.deck]
                    self.reading.faults += _ACCEPTED[token.type].unused(attributes._replace(pairs=others), at)
            if breaks := 1 if token.type.endswith("break") else token.meta.get("source", token.content).count("\n"):
                line += breaks
                at = place(line)
        return open_nodes[0].children

    def _container(self, token: Token, at: Place) -> Node:
        if token.type == "link_open":
            tooltip = self.literal(str(token.attrs.get("title", "")), at)
            return tree.Hyperlink(at=at, address=self.address(str(token.attrs["href"]), at), tooltip=tooltip)
        attributes: Attributes = token.meta.get("attributes", NO_ATTRIBUTES)
        tag = next((_SPAN_TAGS[name] for name in attributes.classes if name in _SPAN_TAGS), token.tag)
        kept = {name: value for name, value in attributes.pairs if name in _SPAN.honoured}
        if "smallcaps" in attributes.classes:
            kept["style"] = "font-variant:small-caps"
        return tree.Element(at=at, tag=tag, label=attributes.id, attributes=kept)

    def _image(self, token: Token, at: Place) -> tree.Image:
        attributes: Attributes = token.meta.get("attributes", NO_ATTRIBUTES)
        values = {name: self.literal(value, at) for name, value in attributes.pairs}
        words, alt = self._nodes(token.children or [], at.down), values.get("fig-alt", values.get("alt"))
        return tree.Image(
            at=at,
            label=self.literal(attributes.id, at),
            title=words if self.markup is Markup.PANDOC else [],  # its caption, if it stands alone
            address=self.address(str(token.attrs["src"]), at),
            description=self.parts(alt, at) if alt else words,
            is_decorative=alt == "" and not words,
            tooltip=self.literal(str(token.attrs.get("title", "")), at),
            align=values.get("fig-align", ""),
            style=image_style(values),
        )

    def _footnote_mark(self, token: Token, at: Place) -> tree.FootnoteMark:
        if "label" in token.meta:
            return tree.FootnoteMark(at=at, name=token.meta["label"])
        name = f"inline {token.meta['id']}"  # Pandoc's ^[a note typed in place]
        words = self._nodes(self.env["footnotes"]["list"][token.meta["id"]]["tokens"], at.down)
        self.footnotes[name] = tree.Footnote(at=at, children=[tree.Paragraph(at=at, children=words)])
        return tree.FootnoteMark(at=at, name=name)

    def _cited(self, item: re.Match[str], at: Place) -> tree.Cited:
        before, after = self.line(item["before"], at), self.inline(item["after"], at.down)
        return tree.Cited(at=at, key=item["key"], year_only=bool(item["year_only"]), title=before, children=after)


def trimmed(nodes: list[Node]) -> list[Node]:
    """Without the space that a comment leaves at either end."""
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while nodes and isinstance(text := nodes[end], tree.Text):
            text.text = strip(text.text, " \t\n")
            if text.text:
                break
            del nodes[end]
    return nodes


def image_style(options: Mapping[str, str]) -> dict[str, str]:
    style = {}
    for side in ("width", "height"):
        if length := _LENGTH.fullmatch(options.get(side, "").strip()):
            style[side] = length[1] + (length[2] or "px")
    if not style and (scale := _LENGTH.fullmatch(options.get("scale", "").strip())):
        style["zoom"] = f"{scale[1]}%"
    return style
