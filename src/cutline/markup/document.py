"""A page's prose with a stand-in for each computed value, parsed as Markdown."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it.token import Token

from cutline.errors import Fault, Place
from cutline.markup import marks
from cutline.markup.parser import parser_for
from cutline.markup.source import Piece, Source
from cutline.outputs import FAILED, Html, Output, Value
from cutline.steps import Event, Step

_LATEX_ESCAPES = {"\\": r"\textbackslash{}", "~": " ", "^": "ˆ"} | {sign: "\\" + sign for sign in "#$%&_{}"}


class Maths(NamedTuple):
    latex: str
    display: bool


class Shown(NamedTuple):
    """A cell with its outputs, or an expression that gave a figure or a table."""

    step: Step
    outputs: tuple[Output, ...]

    @property
    def echoed(self) -> bool:
        hidden = self.step.option("echo") == "false" or self.step.option("role") == "check"
        return self.step.kind == "cell" and bool(self.step.source) and not hidden


class Slot(NamedTuple):
    content: Value | Html | Maths | Shown
    line: int


class Document:
    def __init__(self, source: Source, events: list[Event], incomplete: bool = False) -> None:
        self.source, self.incomplete = source, incomplete
        self.faults: list[Fault] = []
        self.slots: list[Slot] = []
        self._parts: list[str] = []
        self._source_lines: list[int] = []
        self._at_line_start = True
        self._maths: tuple[Piece, list[str]] | None = None
        for event in events:
            if event.outputs is None:
                for piece in source.prose[event.step]:
                    self._add_prose(piece)
            else:
                self._add_outputs(source.steps[event.step], event.outputs, source.lines[event.step])
        self.text = "".join(self._parts)
        self.markdown = parser_for(self.text)
        self.env: dict[str, Any] = {}
        self.tokens = self.markdown.parse(self.text, self.env)

    def line_of(self, token: Token, lines_down: int = 0) -> int:
        """The line of the page's file on which a token starts."""
        line = min((token.map[0] if token.map else 0) + lines_down, len(self._source_lines) - 1)
        return self._source_lines[line] if self._source_lines else 1

    def inline_children(self, token: Token) -> Iterator[tuple[Token, int]]:
        """Each part of a run of text, with its line."""
        lines_down = 0
        for child in token.children or ():
            yield child, self.line_of(token, lines_down)
            lines_down += child.type in ("softbreak", "hardbreak") or child.content.count("\n")

    def fault(self, line: int, message: str) -> None:
        if FAILED not in message:  # that fault is reported where the value failed
            self.faults.append(Fault(message, at=Place(self.source.file, line)))

    def plain(self, text: str) -> str:
        """Text with its values written in, for places that hold no markup."""

        def content(match: re.Match[str]) -> str:
            slot = self.slots[int(match[1])].content
            return slot.text if isinstance(slot, Value) else slot.latex if isinstance(slot, Maths) else ""

        return marks.SLOT.sub(content, text)

    def plain_inline(self, token: Token) -> str:
        kept = ("text", "code_inline", "image")
        texts = (c.content if c.type in kept else " " * c.type.endswith("break") for c in token.children or ())
        return " ".join(self.plain("".join(texts)).split())

    def _add_prose(self, piece: Piece) -> None:
        if piece.kind == "end of maths":
            assert self._maths
            (opening, parts), self._maths = self._maths, None
            self._add_slot(Maths("".join(parts).strip(), opening.kind == "display maths"), opening.line)
        elif piece.kind != "text":
            self._maths = piece, []
        elif self._maths:
            self._maths[1].append(piece.text)
        else:
            self._write(piece.text, piece.line)

    def _add_outputs(self, step: Step, outputs: tuple[Output, ...], line: int) -> None:
        inline = outputs[0] if step.kind == "value" and len(outputs) == 1 else None
        if isinstance(inline, Value):
            inline = Value(marks.harmless(inline.text))
        if self._maths and isinstance(inline, Value):
            self._maths[1].append(rf"\text{{{''.join(_LATEX_ESCAPES.get(sign, sign) for sign in inline.text)}}}")
        elif self._maths:
            self.fault(line, r"\value{...} must give a number or text.")
        elif isinstance(inline, Value | Html):
            self._add_slot(inline, line)
        elif outputs or step.kind == "cell":
            self._add_slot(Shown(step, outputs), line)

    def _add_slot(self, content: Value | Html | Maths | Shown, line: int) -> None:
        self._write(f"{marks.BLOCK if isinstance(content, Shown) else marks.INLINE}{len(self.slots)}{marks.END}", line)
        self.slots.append(Slot(content, line))

    def _write(self, text: str, line: int) -> None:
        if text:
            started = text.count("\n") + (not text.endswith("\n"))
            self._source_lines += range(line + (not self._at_line_start), line + started)
            self._at_line_start = text.endswith("\n")
            self._parts.append(text)
