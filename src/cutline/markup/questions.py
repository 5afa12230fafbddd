"""Reads a question block: its prompt, the options with their feedback, and the explanation."""

import re
from typing import NamedTuple

from markdown_it.token import Token

from cutline.markup import marks
from cutline.markup.blocks import Block, Node
from cutline.markup.document import Document
from cutline.outputs import FAILED

BOX = re.compile(rf"\[([ xX]|{marks.SLOT.pattern})\] +")
_MISTYPED_BOX = re.compile(r"[-*]? ?\[[ xX]?\]")
_HOW_TO_START = "An option starts with '- [x] ', '- [ ] ' or a condition such as '- [{{ a > b }}] ', all in one list."
_NUMBER = re.compile(r"[$€£]?([-−]?[\d,]*\.?(\d*))(%?)")


class Option(NamedTuple):
    text: Token
    right: bool
    feedback: list[Node]
    low: float = 0  # the numbers that count as this answer: those that round to it
    high: float = 0
    percent: bool = False


class Question(NamedTuple):
    prompt: list[Node]
    options: list[Option]
    explanation: list[Node]


def take_box(inline: Token, document: Document) -> bool | None:
    """Removes the `[x]`, `[ ]` or `[{{ condition }}]` that starts a list item, and says whether it is ticked."""
    first = inline.children[0] if inline.children else None
    if first is None or first.type != "text" or not (box := BOX.match(first.content)):
        return None
    ticked = {" ": False, "x": True, "X": True, "False": False, "True": True, FAILED: True}.get(document.plain(box[1]))
    if ticked is not None:
        first.content = first.content[box.end() :]
    return ticked


def read_question(block: Block, document: Document) -> Question:
    question = Question([], [], [])
    nodes, position, level = block.children, 0, block.start.level
    while position < len(nodes):
        node = nodes[position]
        end = position + 1
        if isinstance(node, Block) and node.name == "answer":
            question.explanation.extend(node.children)
        elif _is(node, "bullet_list_open", level) and _has_box(nodes[position + 3 : position + 4]):
            end = next(at for at in range(position, len(nodes)) if _is(nodes[at], "bullet_list_close", level)) + 1
            starts = [at for at in range(position, end) if _is(nodes[at], "list_item_open", level + 1)]
            for start, stop in zip(starts, [*starts[1:], end - 1], strict=True):
                question.options.extend(_option(nodes[start : stop - 1], block, document))
        else:
            (question.explanation if question.options else question.prompt).append(node)
        position = end

    for inline in (node for node in nodes if isinstance(node, Token) and node.type == "inline"):
        for part, line in document.inline_children(inline):
            if part.type == "text" and _MISTYPED_BOX.match(part.content):
                document.fault(line, _HOW_TO_START)
    line = document.line_of(block.start)
    if block.name == "predict" and not question.options:
        if not question.explanation:
            document.fault(line, "This prediction has nothing to reveal. Add an ::: answer block inside it.")
    elif not any(option.right for option in question.options):
        document.fault(line, "This question has no right answer. Mark one with '- [x]', or check its conditions.")
    return question


def _option(item: list[Node], block: Block, document: Document) -> list[Option]:
    opening, text = item[0], item[2] if len(item) > 2 else None
    assert isinstance(opening, Token)
    line = document.line_of(opening)
    if not isinstance(text, Token) or (right := take_box(text, document)) is None:
        document.fault(line, _HOW_TO_START)
        return []
    quote = ("blockquote_open", "blockquote_close")
    feedback = [node for node in item[4:] if not any(_is(node, kind, opening.level + 1) for kind in quote)]
    if block.name != "numeric":
        return [Option(text, right, feedback)]
    typed = document.plain_inline(text)
    number = _NUMBER.fullmatch(typed)
    if not number or not any(map(str.isdigit, typed)):
        if right:  # a wrong answer that is not defined for this data can never be typed
            document.fault(line, f'The answer to a numeric question must be a number, not "{typed}".')
        return [Option(text, right, feedback)] * right
    value, margin = float(number[1].replace(",", "").replace("−", "-")), 0.500001 * 10.0 ** -len(number[2])
    margin *= bool(number[2] or number[3])  # a count is exact
    return [Option(text, right, feedback, round(value - margin, 12), round(value + margin, 12), bool(number[3]))]


def _is(node: Node, kind: str, level: int) -> bool:
    return isinstance(node, Token) and node.type == kind and node.level == level


def _has_box(nodes: list[Node]) -> bool:
    return any(isinstance(node, Token) and BOX.match(node.content) for node in nodes)
