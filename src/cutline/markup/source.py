"""Splits a page into steps to compute and the prose between them.

One pass from left to right decides what is code, maths or Jinja, so that none is ever read as another.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markdown_it.token import Token

from cutline.errors import Fault, Place, suggestion
from cutline.formatting import listing
from cutline.markup.cell_options import read_cell
from cutline.markup.front_matter import split_front_matter
from cutline.markup.marks import harmless
from cutline.markup.parser import parser
from cutline.steps import Step

_OPENING = re.compile(r"\\[\\`${]|`+|\$\$?|\{\{|\{%|\{#\s|<!--")
# Not maths: '$5 to $10', '$5-$10' and '${{ low }}-${{ high }}'.
_INLINE_MATHS = re.compile(
    r"(?<![A-Za-z0-9])\$(?:`([^`]+)`|((?!\s)(?:\\.|[^\\$`])+?(?<!\s)))\$(?![A-Za-z0-9]|\{\{)", re.S
)
_DISPLAY_MATHS = re.compile(r"\$\$(?!\$)((?:\\.|(?!\n[ \t>]*\n)[^\\])+?)\$\$", re.S)
_IN_EXPRESSION = re.compile(r""""(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|%\}|[{}]""", re.S)
_JINJA_IN_MATHS = re.compile(r"(?<![\w^}])\{\{ ([a-z_][\w.]+) \}\}|\{\{ ?([^{}]+\| ?(?:num|pct)\b[^{}]*?) ?\}\}")
_END_RAW = re.compile(r"\{%-?\s*endraw\s*-?%\}")
_CLOSERS = {"elif": ("if",), "else": ("if", "for"), "endif": ("if",), "endfor": ("for",)}
_STATEMENTS = ("if", "for", "set", "raw", *_CLOSERS)


class Piece(NamedTuple):
    kind: str  # "text", "inline maths", "display maths" or "end of maths"
    text: str
    line: int


@dataclass
class Source:
    """`prose[i]` comes before `steps[i]`, which starts on `lines[i]`."""

    file: str
    text: str
    meta: dict[str, Any]
    faults: list[Fault]
    steps: list[Step] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    prose: list[list[Piece]] = field(default_factory=lambda: [[]])
    runnable: bool = True


def read_source(text: str, file: str) -> Source:
    text = harmless(re.sub(r"\r\n?", "\n", text))
    meta, start, faults = split_front_matter(text, file)
    source = Source(file, text, meta, faults)
    _Scanner(source, "\n" * text.count("\n", 0, start) + text[start:] + "\n").scan()
    return source


class _Scanner:
    def __init__(self, source: Source, text: str) -> None:
        self.source, self.text = source, text
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.taken = 0  # everything before this is in the source already
        self.open_statements: list[tuple[str, int, bool]] = []  # keyword, position, whether its else has passed
        tokens = parser(blocks_only=True).parse(text)
        self.code = [token for token in tokens if token.type in ("fence", "code_block")]
        self.block_ends = sorted(
            {self.line_starts[t.map[1]] for t in tokens if t.map and t.type in ("inline", "tr_open")}
        )

    def scan(self) -> None:
        position = 0
        for token in self.code:
            assert token.map
            start, end = (self.line_starts[line] for line in token.map)
            # An indented line may turn out to be the inside of an expression or a formula.
            position = self._scan_prose(position, start, start if token.type == "fence" else len(self.text))
            if position <= start:
                self._code(token, start, end)
                position = end
        self._scan_prose(position, len(self.text), len(self.text))
        self._take(len(self.text))
        for keyword, opened, _ in self.open_statements:
            self._fault(opened, f"This {{% {keyword} %}} is never closed. Add {{% end{keyword} %}}.", fatal=True)

    def _scan_prose(self, position: int, end: int, limit: int) -> int:
        while match := _OPENING.search(self.text, position, end):
            start, opening = match.start(), match[0]
            position = match.end()
            if opening[0] == "`":
                closing = re.compile(f"(?<!`){opening}(?!`)").search(self.text, position, self._block_end(start))
                position = closing.end() if closing else position
            elif opening[0] == "$":
                position = self._maths(start, opening == "$$", limit) or position
            elif opening in ("{{", "{%"):
                position = self._jinja(start, opening == "{{", limit) or position
            elif opening[0] != "\\":
                position = self._comment(start, "-->" if opening == "<!--" else "#}") or position
        return position

    def _code(self, token: Token, start: int, end: int) -> None:
        if token.type != "fence":
            return
        assert token.map
        fence = self.text.index(token.markup, start)
        language = token.info.strip()
        inner_lines = token.content.count("\n")
        if token.map[1] - token.map[0] < inner_lines + 2 or (
            language.startswith("{python") and re.search(rf"^{token.markup}\{{python", token.content, re.M)
        ):
            self._fault(start, f"This code block is never closed. End it with a line of {token.markup}.", fatal=True)
        elif re.fullmatch(r"\{\s*python\s*\}", language, re.I):
            step, line, faults = read_cell(token.content, self.source.file, self._line(start))
            self.source.faults += faults
            self._take(fence, resume=end - 1)
            self._add_step(step, line)
        elif language == "math":
            self._take(fence, resume=end - 1)
            self._add_maths(token.content, self._line(start) + 1, display=True)
        elif re.match(r"\{[^.{=]", language):
            self._fault(start, f"A cell starts with {token.markup}{{python}}, not {token.markup}{language}.")

    def _maths(self, start: int, display: bool, limit: int) -> int | None:
        pattern, end = (_DISPLAY_MATHS, limit) if display else (_INLINE_MATHS, self._block_end(start))
        match = pattern.match(self.text, start, end)
        before = self.text[self.line_starts[self._line(start) - 1] : start]
        if not match:
            if display and not before.strip("> \t") and self.text[start + 2] in "\n\\":
                self._fault(start, "This formula is never closed. End it with $$, before any empty line.")
            return None
        latex = match[1] or match[2]
        if not display and (latex.startswith("{{ ") or (latex[0].isdigit() and re.search(r"\{\{ | \w{3,} \w", latex))):
            return None  # a price, and a later dollar sign that happens to fit
        if ">" in before and not before.strip("> \t"):
            latex = re.sub(r"\n[ \t>]*", "\n", latex)
        self._take(start, resume=match.end())
        self._add_maths(latex, self._line(start), display)
        return match.end()

    def _add_maths(self, latex: str, line: int, display: bool) -> None:
        self.source.prose[-1].append(Piece("display maths" if display else "inline maths", "", line))
        if meant := _JINJA_IN_MATHS.search(latex):
            message = f"Jinja leaves maths alone, so this would show as typed. Write \\value{{{meant[1] or meant[2]}}}."
            self.source.faults.append(
                Fault(message, at=Place(self.source.file, line + latex.count("\n", 0, meant.start())))
            )
        position = 0
        while (start := latex.find(r"\value{", position)) >= 0 and (end := _closing(latex, start + 7, "}", len(latex))):
            self.source.prose[-1].append(Piece("text", latex[position:start], line))
            self._add_step(Step("value", latex[start + 7 : end - 1].strip()), line + latex.count("\n", 0, start))
            position = end
        self.source.prose[-1] += [Piece("text", latex[position:], line), Piece("end of maths", "", line)]

    def _jinja(self, start: int, is_value: bool, limit: int) -> int | None:
        closer = "}}" if is_value else "%}"
        end = _closing(self.text, start + 2, closer, limit)
        if end is None:
            opener = self.text[start : start + 2]
            self._fault(start, f"This {opener} is never closed. Add {closer}, or write \\{opener} for plain braces.")
            return None
        inside = self.text[start + 2 : end - 2]
        left, right = start, end
        if inside.startswith("-") and inside[1:2].isspace():
            inside, left = inside[1:], self.taken + len(self.text[self.taken : start].rstrip())
        if inside.endswith("-"):
            inside, right = inside[:-1], len(self.text) - len(self.text[end:].lstrip())
        if is_value:
            self._take(left, resume=right)
            self._add_step(Step("value", inside.strip()), self._line(start))
            return right
        self._take(*self._whole_line(left, right))
        keyword, rest = re.match(r"\s*(\w*)(.*)", inside, re.S).groups()  # type: ignore[union-attr]
        if keyword == "raw":
            return self._raw(start)
        self._pair(keyword, start)
        self._add_step(Step(keyword, rest.strip()), self._line(start))
        return self.taken

    def _raw(self, start: int) -> int:
        if end := _END_RAW.search(self.text, self.taken):
            self._take(*self._whole_line(*end.span()))
        else:
            self._fault(start, "This {% raw %} is never closed. Add {% endraw %}.")
        return self.taken

    def _pair(self, keyword: str, start: int) -> None:
        opened, _, had_else = self.open_statements[-1] if self.open_statements else ("", 0, False)
        if keyword in ("if", "for"):
            self.open_statements.append((keyword, start, False))
        elif keyword not in _STATEMENTS:
            hint = suggestion(keyword, _STATEMENTS) or f" Pages have {listing(_STATEMENTS[:4])}; do the rest in a cell."
            self._fault(start, f'There is no statement "{keyword}".{hint}', fatal=True)
        elif keyword == "set":
            return
        elif opened not in _CLOSERS[keyword] or (had_else and not keyword.startswith("end")):
            self._fault(start, f"This {{% {keyword} %}} has no open {listing(_CLOSERS[keyword], 'or')}.", fatal=True)
        elif keyword == "else":
            self.open_statements[-1] = (*self.open_statements[-1][:2], True)
        elif keyword != "elif":
            self.open_statements.pop()

    def _comment(self, start: int, closer: str) -> int | None:
        """Comments are the author's own notes, so they are neither run nor published."""
        end = self.text.find(closer, start)
        if end < 0:
            self._fault(start, f"This comment is never closed. End it with {closer}.")
            return None
        left, right = self._whole_line(start, end + len(closer))
        if closer == "-->" and right > end + len(closer):
            # On GitHub a comment on its own line also ends the paragraph or list before it.
            self._take(start, resume=end + len(closer))
            self.source.prose[-1].append(Piece("text", "<!-- -->", self._line(start)))
        else:
            self._take(left, resume=right)
        return self.taken

    def _whole_line(self, start: int, end: int) -> tuple[int, int]:
        """A tag alone on its line takes the line with it, so that a loop can write the rows of a table."""
        line_start, line_end = self.line_starts[self._line(start) - 1], self.text.find("\n", end)
        if line_start < self.taken or line_end < 0 or (self.text[line_start:start] + self.text[end:line_end]).strip():
            return start, end
        return line_start, line_end + 1

    def _take(self, until: int, resume: int | None = None) -> None:
        if until > self.taken:
            self.source.prose[-1].append(Piece("text", self.text[self.taken : until], self._line(self.taken)))
        self.taken = until if resume is None else resume

    def _add_step(self, step: Step, line: int) -> None:
        self.source.steps.append(step)
        self.source.lines.append(line)
        self.source.prose.append([])

    def _block_end(self, position: int) -> int:
        following = bisect_right(self.block_ends, position)
        return self.block_ends[following] if following < len(self.block_ends) else len(self.text)

    def _line(self, position: int) -> int:
        return bisect_right(self.line_starts, position)

    def _fault(self, position: int, message: str, fatal: bool = False) -> None:
        self.source.faults.append(Fault(message, at=Place(self.source.file, self._line(position))))
        self.source.runnable &= not fatal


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
