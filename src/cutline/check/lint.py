"""Finds what builds today and rots silently: typed copies of computed numbers, and slips in markup."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from cutline.document.assembly import Document
from cutline.errors import Fault, Kind, Place, warning
from cutline.execute.jobs import Computed
from cutline.formatting import num, pct
from cutline.outputs import TEXT, TableOutput
from cutline.page import Expr, every_step, steps_of, tree

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.(?P<places>\d+))?(?P<percent>%?)"
_TYPED = re.compile(rf"(?<![\w.,:/#@-]){_NUMBER}(?![\w/-]|[.,:]\d)")
_NAMES_SOMETHING = re.compile(r"(?i)\b(figure|table|section|lesson|chapter|page|step|version|python|room|no\.) $")
_FOREIGN = {
    r"\\begin\{\w+\*?\}|\$ \\[a-zA-Z][^$]*\$": "Put maths in $...$, with no space inside, or in $$...$$.",
    r"\{#eq-[\w-]+\}": "Put the label straight after the formula's closing $$.",
}


class _Shown(NamedTuple):
    advice: str
    is_exact: bool  # an expression gives exactly this text


def typed_numbers(document: Document, computed: Computed) -> Iterator[Fault]:
    shown, as_typed = _shown_numbers(document, computed), cache(partial(_by_their_text, computed.numbers))
    for text, at in _typed_text(document):
        for match in _TYPED.finditer(text):
            names_something = _NAMES_SOMETHING.search(text, max(match.start() - 10, 0), match.start())
            if not names_something and (advice := _advice(match, shown, as_typed)):
                cause = f"{match[0]} is typed here and also computed on this page, so it won't follow the data."
                yield Fault(cause, advice, at)


def skipped_headings(document: Document) -> Iterator[Fault]:
    level = 1
    for node in tree.walk(document.nodes):
        if isinstance(node, tree.Heading):
            previous, level = level, node.level
            if level > previous + 1:
                cause = f"This heading skips from level {previous} to {level}."
                yield warning(cause, f"Start it with {'#' * (previous + 1)}.", node.at, kind=Kind.ACCESSIBILITY)


def foreign_syntax(document: Document) -> Iterator[Fault]:
    """Habits from Quarto and LaTeX that would reach a native page as typed."""
    for node in tree.walk(document.all_nodes):
        if isinstance(node, tree.Code) and node.text.startswith("{python} "):
            yield Fault(f'"`{node.text}`" shows as typed.', "Write {{ the expression }}.", node.at)
        elif isinstance(node, tree.Text) and not node.computed:
            for pattern, remedy in _FOREIGN.items():
                if found := re.search(pattern, node.text):
                    yield Fault(f'"{found[0]}" shows as typed.', remedy, node.at)


def _advice(match: re.Match[str], shown: dict[str, _Shown], variables: Callable[[int, bool], dict[str, str]]) -> str:
    typed, places, percent = match[0], len(match["places"] or ""), bool(match["percent"])
    digits = re.sub(r"\D", "", typed).lstrip("0")
    significant = digits if places else digits.rstrip("0")
    is_round = len(digits.rstrip("0")) < 2 or (re.fullmatch(r"\d50*", digits) and len(significant) < 3)
    is_year = re.fullmatch(r"(19|20)\d\d", typed)
    if is_round or is_year or (typed.isdigit() and int(typed) < 100):
        return ""
    bare = typed.replace(",", "")
    on_page = shown.get(bare, _Shown("", is_exact=False))
    if on_page.is_exact:
        return on_page.advice
    if len(significant) < 3:  # two digits match by chance too often
        return ""
    expression = variables(places, percent).get(bare)
    return f"Write {{{{ {expression} }}}} instead." if expression else on_page.advice


def _by_their_text(variables: dict[str, float], places: int, percent: bool) -> dict[str, str]:
    """The first expression that gives each number in this form, without its commas."""
    formatter = pct if percent else num
    call = f"{formatter.__name__}({places})" if places else formatter.__name__
    return {
        formatter(value, places).replace(",", ""): f"{expression} | {call}"
        for expression, value in reversed(variables.items())
        if places or percent or value % 1 == 0
    }


def _shown_numbers(document: Document, computed: Computed) -> dict[str, _Shown]:
    found: dict[str, _Shown] = {}
    steps = list(every_step(steps_of(document.page.nodes)))
    for result in computed.results:
        step = steps[result.key]
        source = " ".join(step.source.split())
        for output in result.outputs:
            text = str(output.data.get(TEXT, ""))
            if isinstance(output.content, TableOutput):
                text = " ".join(" ".join(row) for row in output.content.rows)
            if isinstance(step, Expr) and output.mime == TEXT:
                bare, is_literal = text.replace(",", ""), re.fullmatch(r"[\"'\d.,% ]+", source)
                if re.fullmatch(_NUMBER, text) and not is_literal and not (bare in found and found[bare].is_exact):
                    found[bare] = _Shown(f"Write {{{{ {source} }}}} instead.", is_exact=True)
            else:
                advice = f"Use an expression for the value that line {step.at.line} shows."
                for match in _TYPED.finditer(text):
                    found.setdefault(match[0].replace(",", ""), _Shown(advice, is_exact=False))
    return found


def _typed_text(document: Document) -> Iterator[tuple[str, Place]]:
    for node in tree.walk([document.title, *document.all_nodes]):
        if isinstance(node, tree.Text) and not node.computed:
            yield node.text, node.at
        elif isinstance(node, tree.Formula) and not node.or_text:
            yield re.sub(r"\\text\{[^}]*\}", " ", node.latex), node.at
