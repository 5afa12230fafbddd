"""GitHub's Markdown, with `:::` blocks, references to figures, and stand-ins for computed output."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from cutline.markup.marks import BLOCK_SLOT

REFERENCE = re.compile(r"(?<![\w@./])@((?:fig|tbl)-[\w-]*\w)")
_COLONS = re.compile(r":{3,}[ \t]*(.*?)[ \t:]*$")
_ONLY_BLOCK_SLOTS = re.compile(rf"(?:{BLOCK_SLOT.pattern}[ \t]*)+$")
_BARE_ADDRESS = re.compile(r"""(?<![<"'])(?<!\]\()(?:https?://|(?<!/)www\.)|\w@\w+\.""")


def parser_for(text: str) -> MarkdownIt:
    """Finding bare addresses is slow to set up, so only pages that seem to have one pay for it."""
    return parser(linkify=bool(_BARE_ADDRESS.search(text)))


@cache
def parser(*, linkify: bool = False, blocks_only: bool = False) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"linkify": linkify, "xhtmlOut": False, "maxNesting": 100})
    markdown.enable(["table", "strikethrough"]).use(footnote_plugin, inline=False, move_to_end=not blocks_only)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("table", "own_line", _own_line, {"alt": interrupts})
    markdown.inline.ruler.push("reference", _reference)
    # A link may hold a stand-in, so it is encoded later, once its value is known.
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    if linkify:
        markdown.enable("linkify")
        assert markdown.linkify is not None
        markdown.linkify.set({"fuzzy_link": False})  # GitHub doesn't take 'setup.py' for an address
        markdown.linkify.add("www.", {"validate": r"[\w-]+\.[^\s<]*[\w/]", "normalize": _with_scheme})
    if blocks_only:
        markdown.disable("inline")
    return markdown


def _with_scheme(_linkify: object, match: object) -> None:
    match.url = f"http://{match.url}"  # type: ignore[attr-defined]


def _own_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A `:::` line, or computed output. Blocks are paired later, where a missing end can be reported."""
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    colons = _COLONS.match(text)
    if not (_ONLY_BLOCK_SLOTS.match(text) or (colons and not state.is_code_block(line))):
        return False
    if silent:
        return True
    state.line = line + 1
    if colons:
        token = state.push("block_start" if colons[1] else "block_end", "", 0)
        token.info = colons[1]
    else:
        token = state.push("html_block", "", 0)
        token.content = f"{text}\n"
    token.map = [line, line + 1]
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    match = REFERENCE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("reference", "", 0).content = match[1]
    state.pos = match.end()
    return True
