"""Small pieces of text that the page and its tables share."""

from collections.abc import Iterable

from cutline.charts.cutoff_text import spell_cutoff
from cutline.formatting import amount, short
from cutline.metrics import Cut
from cutline.report.binary.findings import Score, Top
from cutline.report.phrases import quote_all

cutoff = spell_cutoff


def names(scores: Iterable[Score], last: str = "and") -> str:
    return quote_all((score.name for score in scores), last)


def caught(top: Top) -> str:
    if top.worst < top.best:
        return f"{amount(top.expected.tp)} ({amount(top.worst)} to {amount(top.best)})"
    return amount(top.expected.tp)


def share_of_positives(cut: Cut) -> str:
    """'53 of the 183 positive cases'."""
    if cut.tp + cut.fn == 1 and not cut.tp % 1:
        return "the one positive case" if cut.tp else "no positive case"
    if not cut.fn:
        return f"all of the {amount(cut.tp)} positive cases"
    return f"{amount(cut.tp) if cut.tp else 'none'} of the {amount(cut.tp + cut.fn)} positive cases"


def price(value: float) -> str:
    return short(value, 6)
