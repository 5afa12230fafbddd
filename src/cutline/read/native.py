"""Reads Cutline's own pages: Markdown with Python cells and Jinja."""

import re
from dataclasses import dataclass

from markdown_it.token import Token

from cutline.errors import CutlineError, Fault, Place, suggestion, warning
from cutline.formatting import listing
from cutline.page import Expr, For, If, Maths, Node, Nodes, Page, Prose, Set
from cutline.read.cell_options import read_cell
from cutline.read.front_matter import take_front_matter
from cutline.read.reading import Reading
from cutline.read.scanner import OPENING, Scanner

_IN_EXPRESSION = re.compile(r""""(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|%\}|[{}]""", re.S)
_JINJA_IN_MATHS = re.compile(r"(?<![\w^}])\{\{ ([a-z_][\w.]+) \}\}|\{\{ ?([^{}]+\| ?(?:num|pct)\b[^{}]*?) ?\}\}")
_STATEMENT = re.compile(r"\s*(\w*)(.*)", re.S)
_END_RAW = re.compile(r"\{%-?\s*endraw\s*-?%\}")
_CLOSERS = {"elif": ("if",), "else": ("if", "for"), "endif": ("if",), "endfor": ("for",)}
_STATEMENTS = ("if", "for", "set", "raw", *_CLOSERS)
_DEEPEST = 150
_VALUE = "\\value{"


def read_native(text: str, reading: Reading) -> Page:
    body, at = take_front_matter(text, Place(reading.file, 1), reading)
    return reading.page(_NativeScanner(reading, body, at).scan())


@dataclass
class _OpenStatement:
    keyword: str  # "if" or "for"
    source: str
    at: Place
    outer: list[Node]
    is_elif: bool = False
    body: Nodes | None = None  # set once its else has passed


class _NativeScanner(Scanner):
    opening = re.compile(OPENING + r"|\{\{|\{%|\{#\s|\\\((?=.+?\\\))")

    def __init__(self, reading: Reading, text: str, at: Place) -> None:
        super().__init__(reading, text, at)
        self._open: list[_OpenStatement] = []

    def finish(self) -> Nodes:
        while self._open:
            statement = self._close()
            cause = f"This {{% {statement.keyword} %}} is never closed."
            self.reading.fatal(cause, f"Add {{% end{statement.keyword} %}}.", statement.at)
        return super().finish()

    def fence(self, token: Token, start: int, end: int) -> None:
        language = token.info.strip()
        if not self.require_closed(token, start, "{python"):
            return
        if re.fullmatch(r"\{\s*python\s*\}", language, re.I):
            self.take_fence(token, start, end)
            self.nodes.append(read_cell(token.content, self.place(start).down(1), self.reading, self.nested_line))
        elif re.match(r"\{[^.{=]", language):
            cause = f"A cell starts with {token.markup}{{python}}, not {token.markup}{language}."
            self.reading.fault(cause, "", self.place(start))
        else:
            super().fence(token, start, end)

    def add_maths(self, latex: str, at: Place, display: bool, label: str = "") -> None:
        def place(position: int) -> Place:
            return at.down(latex.count("\n", 0, position))

        if meant := _JINJA_IN_MATHS.search(latex):
            cause = "Jinja leaves maths alone, so this would show as typed."
            self.reading.fault(cause, f"Write \\value{{{meant[1] or meant[2]}}}.", place(meant.start()))
        parts: list[Node] = []
        position = 0
        while (start := latex.find(_VALUE, position)) >= 0:
            end = _closing(latex, start + len(_VALUE), "}", len(latex))
            if end is None:
                break
            parts += [
                Prose(latex[position:start], at),
                Expr(latex[start + len(_VALUE) : end - 1].strip(), place(start)),
            ]
            position = end
        self.nodes.append(Maths((*parts, Prose(latex[position:], at)), display, at, label))

    def own_syntax(self, start: int, opening: str, limit: int) -> int | None:
        if opening == "\\(":
            cause = "Between \\( and \\), maths shows as typed."
            self.reading.faults.append(warning(cause, "Put maths in $...$.", self.place(start)))
            return None
        if opening.startswith("{#"):
            return self.comment(start, "#}")
        closer = "}}" if opening == "{{" else "%}"
        end = _closing(self.text, start + 2, closer, limit)
        if end is None:
            remedy = f"Add {closer}, or write \\{opening} for plain braces."
            self.reading.fault(f"This {opening} is never closed.", remedy, self.place(start))
            return None
        inside = self.text[start + 2 : end - 2]
        left, right = start, end
        if inside.startswith("-") and inside[1:2].isspace():
            inside, left = inside[1:], self.taken + len(self.text[self.taken : start].rstrip())
        if inside.endswith("-"):
            inside, right = inside[:-1], len(self.text) - len(self.text[end:].lstrip())
        if opening == "{{":
            self.take(left, resume=right)
            self.nodes.append(Expr(inside.strip(), self.place(start)))
        else:
            self.take(*self.whole_line(left, right))
            statement = _STATEMENT.match(inside)
            assert statement
            self._statement(statement[1], statement[2].strip(), self.place(start))
        return self.taken

    def nested_line(self, text: str, at: Place) -> Nodes:
        return _CaptionScanner(self.reading, text, at).scan_line()

    def _statement(self, keyword: str, source: str, at: Place) -> None:
        if keyword == "set":
            self.nodes.append(Set(source, at))
        elif keyword == "raw":
            if end := _END_RAW.search(self.text, self.taken):
                self.take(*self.whole_line(*end.span()))
            else:
                self.reading.fault("This {% raw %} is never closed.", "Add {% endraw %}.", at)
        elif keyword in ("if", "for"):
            self._begin(_OpenStatement(keyword, source, at, self.nodes))
        elif keyword in _CLOSERS:
            self._continue_or_end(keyword, source, at)
        else:
            remedy = f"Pages have {listing(_STATEMENTS[:4])}; do the rest in a cell."
            self.reading.fatal(
                f'There is no statement "{keyword}".', suggestion(keyword, _STATEMENTS).strip() or remedy, at
            )

    def _continue_or_end(self, keyword: str, source: str, at: Place) -> None:
        current = self._open[-1] if self._open else None
        ends = keyword.startswith("end")
        if current is None or current.keyword not in _CLOSERS[keyword] or (current.body is not None and not ends):
            self.reading.fatal(f"This {{% {keyword} %}} has no open {listing(_CLOSERS[keyword], 'or')}.", "", at)
        elif ends:
            self._close()
        else:
            current.body, self.nodes = tuple(self.nodes), []
            if keyword == "elif":
                self._begin(_OpenStatement("if", source, at, self.nodes, is_elif=True))

    def _begin(self, statement: _OpenStatement) -> None:
        if len(self._open) >= _DEEPEST:
            cause = f"This page nests its statements too deeply, over {_DEEPEST} levels with each elif."
            raise CutlineError(Fault(cause, "Choose the text in a cell instead.", statement.at))
        self._open.append(statement)
        self.nodes = []

    def _close(self) -> _OpenStatement:
        """Ends the innermost statement, with the `if` that each of its `elif`s belongs to."""
        while True:
            statement, last = self._open.pop(), tuple(self.nodes)
            body, otherwise = (last, ()) if statement.body is None else (statement.body, last)
            kind = If if statement.keyword == "if" else For
            self.nodes = statement.outer
            self.nodes.append(kind(statement.source, statement.at, body, otherwise))
            if not statement.is_elif:
                return statement


class _CaptionScanner(_NativeScanner):
    """A cell's caption is plain text, with values and maths."""

    opening = re.compile(r"\\\$|\$|\{\{|\{%")


def _closing(text: str, start: int, closer: str, limit: int) -> int | None:
    """The position after the closer, passing over strings and nested braces."""
    depth = 0
    for match in _IN_EXPRESSION.finditer(text, start, limit):
        if depth == 0 and text.startswith(closer, match.start()):
            return match.start() + len(closer)
        depth += {"{": 1, "}": -1, "%}": -1}.get(match[0], 0)
        if depth < 0:
            break
    return None
