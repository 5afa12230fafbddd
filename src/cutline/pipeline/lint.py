"""Finds what builds today and rots silently: typed copies of computed numbers, and gaps in accessibility."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from cutline.errors import Fault, Place
from cutline.formatting import num, pct
from cutline.markup import marks
from cutline.markup.document import Document, Maths
from cutline.outputs import Printed, TableOutput, Value
from cutline.steps import Event

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(%?)"
_TYPED = re.compile(rf"(?<![\w.,:/#@-]){_NUMBER}(?![\w/-]|[.,:]\d)")
_NAMES_SOMETHING = re.compile(r"(?i)\b(figure|table|section|lesson|chapter|page|step|version|python|room|no\.) $")
_FOREIGN = {
    r"`\{python\} [^`]+`": "Write {{ the expression }}.",
    r"\\\(.+?\\\)|\\begin\{\w+\*?\}|\$ \\[a-zA-Z][^$]*\$": "Put maths in $...$, with no space inside, or in $$...$$.",
    r"\{#eq-[\w-]+\}|(?<!\w)@eq-[\w-]+": "Formulas have no labels. Number one with \\tag{1}.",
    r"(?<=\))\{(width|height|#fig-)[^}]*\}": "Use <img width=...> for a size, and a ::: figure block for a label.",
}
_IMAGE_WITHOUT_ALT = re.compile(r"<img\b(?![^>]*\salt\s*=)", re.I)


def typed_numbers(document: Document, events: list[Event], variables: dict[str, float]) -> Iterator[Fault]:
    shown = _shown_numbers(document, events)
    for text, line in _prose(document):
        for match in _TYPED.finditer(text):
            typed, places, percent = match[0], len(match[1] or ""), bool(match[2])
            digits = re.sub(r"\D", "", typed).lstrip("0")
            significant = digits if places else digits.rstrip("0")
            is_round = len(digits.rstrip("0")) < 2 or (re.fullmatch(r"\d50*", digits) and len(significant) < 3)
            is_year = re.fullmatch(r"(19|20)\d\d", typed)
            if (
                is_round
                or is_year
                or (typed.isdigit() and int(typed) < 100)
                or _NAMES_SOMETHING.search(text, 0, match.start())
            ):
                continue
            plain = typed.replace(",", "")
            advice, exact = shown.get(plain, ("", False))
            if len(significant) < 3 and not exact:  # two digits match by chance too often
                continue
            formatter = f"{'pct' if percent else 'num'}{f'({places})' * bool(places)}"
            for expression, value in variables.items() if not exact else ():
                if (places or percent or value % 1 == 0) and (pct if percent else num)(value, places).replace(
                    ",", ""
                ) == plain:
                    advice = f"Write {{{{ {expression} | {formatter} }}}} instead."
                    break
            if advice:
                message = f"{typed} is typed here and also computed on this page, so it won't follow the data."
                yield Fault(f"{message} {advice}", at=Place(document.source.file, line))


def accessibility_gaps(document: Document) -> Iterator[Fault]:
    file, level = document.source.file, 1
    missing_alt = "This image has no alt text. Say what it shows, as in ![a map of the sites](map.png)."
    for token in document.tokens:
        if token.type == "heading_open":
            previous, level = level, int(token.tag[1])
            if level > previous + 1:
                message = f"This heading skips from level {previous} to {level}. Start it with {'#' * (previous + 1)}."
                yield Fault(message, at=Place(file, document.line_of(token)))
        for part, line in [(token, document.line_of(token)), *document.inline_children(token)]:
            if part.type == "image" and not part.content.strip():
                yield Fault(missing_alt, at=Place(file, line))
            elif part.type.startswith("html_"):
                for image in _IMAGE_WITHOUT_ALT.finditer(part.content):
                    yield Fault(missing_alt, at=Place(file, line + part.content.count("\n", 0, image.start())))


def foreign_syntax(document: Document) -> Iterator[Fault]:
    """Habits from Quarto and LaTeX that would reach the page as typed."""
    for token in document.tokens:
        for down, line in enumerate(token.content.split("\n") if token.type == "inline" else ()):
            prose = re.sub(r"(`+)(?!\{python\} ).*?\1", "", line)
            for pattern, remedy in _FOREIGN.items():
                if found := re.search(pattern, prose):
                    yield Fault(
                        f'"{found[0]}" shows as typed. {remedy}',
                        at=Place(document.source.file, document.line_of(token, down)),
                    )


def _shown_numbers(document: Document, events: list[Event]) -> dict[str, tuple[str, bool]]:
    """Each number that the page shows, with advice, and whether an expression gives exactly that text."""
    found: dict[str, tuple[str, bool]] = {}
    for position, outputs in (event for event in events if event.outputs):
        source, line = " ".join(document.source.steps[position].source.split()), document.source.lines[position]
        for output in outputs or ():
            if (
                isinstance(output, Value)
                and re.fullmatch(_NUMBER, output.text)
                and not re.fullmatch(r"[\"'\d.,% ]+", source)
            ):
                plain = output.text.replace(",", "")
                if not found.get(plain, ("", False))[1]:
                    found[plain] = f"Write {{{{ {source} }}}} instead.", True
            elif isinstance(output, Printed | TableOutput):
                text = output.text if isinstance(output, Printed) else " ".join(" ".join(row) for row in output.rows)
                for match in _TYPED.finditer(text):
                    advice = f"Use an expression for the value that line {line} shows."
                    found.setdefault(match[0].replace(",", ""), (advice, False))
    return found


def _prose(document: Document) -> Iterator[tuple[str, int]]:
    for token in document.tokens:
        parts: list[tuple[Token, int]] = list(document.inline_children(token))
        for part, line in parts:
            if part.type == "text":
                yield marks.SLOT.sub(" ", part.content), line
        if token.type == "block_start":
            yield marks.SLOT.sub(" ", token.info), document.line_of(token)
    for content, line in document.slots:
        if isinstance(content, Maths):
            yield re.sub(r"\\text\{[^}]*\}", " ", content.latex), line
