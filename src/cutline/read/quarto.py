"""Reads Quarto's Markdown: its cells, inline code, shortcodes and grid tables."""

import re
import shlex
from copy import copy
from itertools import pairwise

from markdown_it.token import Token

from cutline.errors import Place
from cutline.page import Block, Cell, Expr, Nodes, Prose
from cutline.read.attributes import read_attributes
from cutline.read.book_settings import dig
from cutline.read.cell_options import read_cell
from cutline.read.front_matter import without_front_matter
from cutline.read.scanner import OPENING, Scanner, looks_like_prices
from cutline.read.yaml_text import load_as_text

_CELL = re.compile(r"\{\s*([a-zA-Z]\w*)(.*)\}")
_SHORTCODE = re.compile(r"\{\{<\s*(.*?)\s*>\}\}", re.S)
_GRID_TABLE = re.compile(r"\+[-=:+]+\+ *\n(?:[|+].*\n)+")
_INLINE_MATHS = re.compile(
    r"\$(?:(?!\s)((?:\\text\{[^{}]*\}|\\.|[^\\$`])+?)(?<!\s)|( [^$`\n]*\\[a-z]{2}[^$`\n]*))\$(?!\d)", re.S
)
_DISPLAY_MATHS = re.compile(r"\$\$(?!\$)((?:\\.|(?!\n[ \t>]*\n(?![ \t]*\$\$))[^\\])+?)\$\$", re.S)


class QuartoScanner(Scanner):
    opening = re.compile(OPENING + r"|\{\{\{?<|(?<![^\n])\+[-:]{2}")

    def fence(self, token: Token, start: int, end: int) -> None:
        info, at = token.info.strip(), self.place(start)
        if cell := _CELL.fullmatch(info):
            if self.require_closed(token, start, "{python"):
                self.take_fence(token, start, end)
                self.nodes.append(self._cell(cell[1].lower(), cell[2], token.content, at))
        elif info.startswith("{="):
            self.take_fence(token, start, end)
            self.nodes.append(Block("html" if info.startswith("{=html") else "omitted", at, text=token.content))
        elif info.startswith("{") and not info.startswith("{{"):
            self.take_fence(token, start, end)
            attributes = read_attributes(info)
            caption = self.nested_line(attributes.values.get("lst-cap") or attributes.values.get("filename", ""), at)
            options = {"language": next(iter(attributes.classes), "")}
            self.nodes.append(
                Block("code", at, attributes.id, caption, options=options, text=self._with_includes(token.content, at))
            )
        else:
            super().fence(token, start, end)

    def code_span(self, start: int, end: int, ticks: int) -> None:
        code = self.text[start + ticks : end - ticks]
        if code.startswith("{python} "):
            self.take(start, resume=end)
            self.nodes.append(Expr(code.removeprefix("{python}").strip(), self.place(start), "python"))
        elif raw := re.match(r"\{=(\w+)\}", self.text[end : end + 20]):
            self.take(start, resume=end + raw.end())
            if raw[1] == "html":
                self.nodes.append(Prose(code, self.place(start)))

    def inline_maths(self, start: int, end: int) -> re.Match[str] | None:
        """Pandoc allows no space inside the dollar signs. With a command between them, maths was meant all the same."""
        match = _INLINE_MATHS.match(self.text, start, end)
        return None if match and looks_like_prices(match[match.lastindex or 0]) and "\\" not in match[0] else match

    def display_maths(self, start: int, end: int) -> re.Match[str] | None:
        return _DISPLAY_MATHS.match(self.text, start, end)

    def comment(self, start: int, closer: str) -> int | None:
        """Quarto runs a cell even inside a comment, and later cells may rely on it."""
        after = super().comment(start, closer)
        if after and "{python}" in self.text[start:after]:
            inside = self.text[start + len("<!--") : self.text.index(closer, start)]
            cells = [
                node for node in QuartoScanner(self.reading, inside, self.place(start)).scan() if isinstance(node, Cell)
            ]
            hidden = [
                cell._replace(options=cell.options._replace(output=False, removed=True), texts=()) for cell in cells
            ]
            self.nodes += [Prose("\n", self.place(start)), *hidden, Prose("\n", self.place(start))]
        return after

    def own_syntax(self, start: int, opening: str, limit: int) -> int | None:
        at = self.place(start)
        if opening == "{{{<":  # how a shortcode is written when it is only to be shown
            end = self.text.find(">}}}", start, limit)
            if end < 0:
                return None
            self.take(start, resume=end + len(">}}}"))
            self.nodes.append(Prose("{{\\<" + self.text[start + len(opening) : end] + ">}}", at))
        elif match := (_GRID_TABLE if opening[0] == "+" else _SHORTCODE).match(self.text, start, limit):
            self.take(start, resume=match.end())
            if opening[0] == "+":
                self.nodes += QuartoScanner(self.reading, _as_pipe_table(match[0]), at).scan()
            else:
                self.nodes += self._shortcode(match[1], at)
        else:
            return None
        return self.taken

    def _cell(self, language: str, header: str, content: str, at: Place) -> Cell | Block:
        if language == "python":
            given = read_attributes(header.replace("fig.", "fig-")).values
            return read_cell(self._with_includes(content, at), at.down(1), self.reading, self.nested_line, given)
        # Its options are for another language, so only those that hide it matter, and none is a fault.
        unchecked = copy(self.reading)
        unchecked.faults = []
        cell = read_cell(re.sub(r"(?m)^(//|%%)\|", "#|", content), at.down(1), unchecked, self.nested_line)
        if cell.options.eval and self.reading.executes:
            remedy = "Its source is shown, unless its options hide that. Replace it, or give it eval: false."
            self.reading.fault(f'Only Python is run, and this cell is in "{language}".', remedy, at)
        return cell._replace(language=language, options=cell.options._replace(eval=False))

    def _with_includes(self, code: str, at: Place) -> str:
        def included(match: re.Match[str]) -> str:
            with self.reading.including(match[1].strip("\"'"), at._replace(file=self.reading.file)) as (text, _):
                return text.rstrip("\n")

        return re.sub(r"(?m)^\{\{<\s*include\s+(.+?)\s*>\}\}$", included, code)

    def _shortcode(self, text: str, at: Place) -> Nodes:
        try:
            name, argument, *_ = *shlex.split(text), "", ""
        except ValueError:
            name, argument = text, ""
        reading = self.reading
        if name == "include":
            # Its path, like any link in it, starts from the page's folder, however deep the include.
            with reading.including(argument, at._replace(file=reading.file), reported_at=at) as (included, file):
                return QuartoScanner(reading, *without_front_matter(included, Place(file, 1))).scan()
        if name == "video":
            return (Block("video", at, options={"src": argument}),)
        if name == "pagebreak":
            return ()
        value: object = None
        if name == "kbd":
            value = f"<kbd>{argument.rpartition('=')[2]}</kbd>"
        elif name == "meta":
            value = dig(reading.meta, *argument.split("."))
        elif name == "var":
            variables = load_as_text(reading.optional_file("_variables.yml"), Place("_variables.yml", 1), "This file")
            value = dig(variables, *argument.split("."))
        if value is None:
            reading.fault(f'The shortcode "{text}" gives nothing here.', "Replace it with its text.", at)
        return (Prose(str(argument if value is None else value), at),)


def _as_pipe_table(grid: str) -> str:
    """A grid table, with the lines of each cell joined."""
    lines = grid.splitlines()
    edges = [position for position, sign in enumerate(lines[0]) if sign == "+"]
    rows: list[list[str]] = []
    has_header = any(line.startswith(("+=", "+:=")) for line in lines)
    for line in lines:
        if line.startswith("+"):
            rows.append([""] * (len(edges) - 1))
        else:
            for column, (left, right) in enumerate(pairwise(edges)):
                rows[-1][column] += " " + line[left + 1 : right].strip().replace("|", "\\|")
    if not has_header:
        rows.insert(0, [""] * (len(edges) - 1))
    table = [rows[0], ["---"] * len(rows[0]), *(row for row in rows[1:] if any(row))]
    return "\n".join(f"| {' | '.join(row)} |" for row in table)
