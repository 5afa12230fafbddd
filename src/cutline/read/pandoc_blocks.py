"""Block rules for what Pandoc's Markdown has and CommonMark lacks."""

import re
from typing import NamedTuple

from markdown_it.rules_block import StateBlock, fence

from cutline.errors import CutlineError, Place

_MARKER = re.compile(
    r"(?P<open>\(?)(?P<count>[a-zA-Z]|[ivx]+|[IVX]+|[0-9]{1,9}|#|@[\w-]*)(?P<close>[.)])(?P<gap> {1,4})(?=\S)"
)
_CELL_FENCE = re.compile(r"`{3,} *\{python\b[^{}]*\}\s*$")
_SETTING = re.compile(r"[a-z][\w-]*:(?: |$)")
_ROMAN = {"i": 1, "v": 5, "x": 10}


class _Marker(NamedTuple):
    counter: str
    brackets: str
    width: int


def lettered_list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A list that counts as in a., (i), A), (1), #. or (@)."""
    first = _marker(state, line)
    if first is None:
        return False
    if silent:
        return state.listIndent >= 0  # only inside a list does an item end a paragraph
    style, start = _style_and_start(first.counter)
    opening = state.push("ordered_list_open", "ol", 1)
    opening.attrs, opening.map = {"start": start, "type": style}, [line, line]
    first_token, is_tight = len(state.tokens), True
    marker: _Marker | None = first
    while marker and marker.brackets == first.brackets and _counts_alike(marker.counter, first.counter):
        if line > opening.map[0] and state.isEmpty(line - 1):
            is_tight = False
        _item(state, line, end, marker.width)
        line = state.line
        marker = _marker(state, line) if line < end and state.sCount[line] >= state.blkIndent else None
    for token in state.tokens[first_token:]:
        if token.type.startswith("paragraph") and token.level == state.level + 1:
            token.hidden = is_tight and state.tight
    state.push("ordered_list_close", "ol", -1)
    opening.map[1] = line
    return True


def caption_ends_table(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A caption straight under a table is not one of its rows."""
    return silent and state.parentType == "table" and line_text(state, line).startswith((": ", "Table: "))


def indented_cell(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Quarto finds its cells before Pandoc reads the page, so no indent turns one into plain code."""
    if not state.is_code_block(line) or not _CELL_FENCE.match(line_text(state, line)):
        return False
    indent, state.blkIndent = state.blkIndent, state.sCount[line]
    found = fence(state, line, end, silent)
    state.blkIndent = indent
    return found


def metadata(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """YAML between two lines of ---, below the top of a page."""
    if state.level or line_text(state, line).rstrip() != "---" or line + 1 >= end:
        return False
    if not _SETTING.match(line_text(state, line + 1)):
        return False
    last = next((each for each in range(line + 1, end) if line_text(state, each).rstrip() in ("---", "...")), None)
    if last is None:
        return False
    from cutline.read.yaml_text import load_as_text  # slow to import, and a page seldom needs it

    text = state.getLines(line + 1, last, 0, True)
    try:
        load_as_text(text, Place(), "")
    except CutlineError:
        return False  # prose between two rules
    if not silent:
        token = state.push("metadata", "", 0)
        token.content, token.map, state.line = text, [line, last + 1], last + 1
    return True


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _marker(state: StateBlock, line: int) -> _Marker | None:
    text = line_text(state, line)
    match = _MARKER.match(text)
    if not match or state.is_code_block(line):
        return None
    count, brackets = match["count"], match["open"] + match["close"]
    is_initial = len(count) == 1 and count.isupper() and brackets == "." and len(match["gap"]) == 1  # B. Russell
    needs_brackets = count.isdigit() or count.startswith("@")
    if is_initial or brackets == "(." or (needs_brackets and brackets != "()") or re.match(r"p\. \d", text):
        return None
    return _Marker(count, brackets, match.end())


def _style_and_start(count: str) -> tuple[str, int]:
    if not count.isalpha():
        return "", int(count) if count.isdigit() else 1
    if len(count) == 1 and count not in "iI":
        return "a" if count.islower() else "A", ord(count.lower()) - ord("a") + 1
    values = [_ROMAN[letter] for letter in count.lower()]
    signed = [-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)]
    return "i" if count.islower() else "I", sum(signed)


def _counts_alike(count: str, first: str) -> bool:
    return count == "#" or (count.isalpha() == first.isalpha() and count.isupper() == first.isupper())


def _item(state: StateBlock, line: int, end: int, marker_width: int) -> None:
    """Parses what follows a marker, with the lines that are indented under it."""
    token = state.push("list_item_open", "li", 1)
    before = state.listIndent, state.blkIndent, state.parentType, state.tShift[line], state.sCount[line]
    state.tShift[line] += marker_width
    state.sCount[line] += marker_width
    state.listIndent, state.blkIndent, state.parentType = state.blkIndent, state.sCount[line], "list"
    state.md.block.tokenize(state, line, end)
    state.listIndent, state.blkIndent, state.parentType, state.tShift[line], state.sCount[line] = before
    state.push("list_item_close", "li", -1)
    token.map = [line, state.line]
