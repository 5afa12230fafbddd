"""Pairs `:::` lines into blocks, so that a page becomes a tree."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from cutline.errors import suggestion
from cutline.formatting import listing
from cutline.markup.document import Document

CALLOUTS = ("note", "tip", "important", "warning", "caution", "example", "task")
QUESTIONS = ("choice", "numeric", "predict")
NAMES = (*CALLOUTS, *QUESTIONS, "answer", "figure", "table", "notebook", "web")

_OPENING = re.compile(r"([\w-]+)\s*(?:\{?#([\w-]+)\}?)?\s*(.*)")
_QUARTO_OPENING = re.compile(r"""\{.*?\.(?:callout-)?([\w-]+)(?=(?:.*?#([\w-]+))?)(?:.*?title=["'](.*?)["'])?.*\}""")
_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\]$", re.I)


@dataclass
class Block:
    name: str
    label: str
    title: Token  # inline
    start: Token
    end: Token | None = None
    children: list["Token | Block"] = field(default_factory=list)


Node = Token | Block


def build_tree(document: Document, own_names: Collection[str]) -> list[Node]:
    """`own_names` are the blocks for which the course has a template."""
    names = (*NAMES, *own_names)
    root: list[Node] = []
    open_blocks: list[Block] = []

    def never_closed(block: Block) -> None:
        message = f'The block "{block.name}" is never closed. End it with a line of :::, indented like its first.'
        document.fault(document.line_of(block.start), message)

    for position, token in enumerate(document.tokens):
        while open_blocks and token.level < open_blocks[-1].start.level:
            never_closed(open_blocks.pop())
        inner = open_blocks[-1] if open_blocks else None
        closes = "block_end" if inner and inner.start.type == "block_start" else "blockquote_close"
        if inner and token.type == closes and token.level == inner.start.level:
            open_blocks.pop().end = token
        elif token.type == "block_end":
            document.fault(document.line_of(token), "This ::: closes no block. Remove it, or indent it like the start.")
        elif block := _opened_by(token, document, position):
            if block.name not in names:
                hint = suggestion(block.name, names) or f" The blocks are {listing(names)}."
                document.fault(document.line_of(token), f'There is no block "{block.name}".{hint}')
                block.name = "note"
            (inner.children if inner else root).append(block)
            open_blocks.append(block)
        else:
            (inner.children if inner else root).append(token)
    for block in open_blocks:
        never_closed(block)
    return root


def walk(nodes: list[Node]) -> Iterator[Node]:
    """Every block, title and token, in reading order."""
    for node in nodes:
        yield node
        if isinstance(node, Block):
            yield node.title
            yield from walk(node.children)


def _opened_by(token: Token, document: Document, position: int) -> Block | None:
    if token.type == "block_start":
        match = _OPENING.fullmatch(token.info) or _QUARTO_OPENING.fullmatch(token.info)
        name, label, title = match.groups("") if match else (token.info, "", "")
    elif token.type == "blockquote_open" and (name := _alert(document.tokens[position + 1 : position + 4])):
        label = title = ""
    else:
        return None
    inline = document.markdown.parseInline(title, document.env)[0]
    inline.map = token.map
    return Block(name.lower(), label, inline, token)


def _alert(paragraph: list[Token]) -> str:
    """GitHub's `> [!NOTE]`. Takes the marker out of its paragraph."""
    children = paragraph[1].children if len(paragraph) == 3 and paragraph[0].type == "paragraph_open" else None
    if not children or not (match := _ALERT.match(children[0].content)):
        return ""
    del children[:2]
    paragraph[0].hidden = paragraph[2].hidden = not children
    return match[1]
