"""Small pieces of text that the page and its tables share."""

import math
from collections.abc import Sequence

from cutline.charts.series import spell_cutoff
from cutline.formatting import NOT_DEFINED, amount, listing, num, short
from cutline.metrics import Cut
from cutline.metrics.uncertainty import Interval
from cutline.report.findings import Score, Top

_MOST_NAMED = 4


def named(score: Score) -> str:
    return f"“{score.name}”"


def names(scores: Sequence[Score], last: str = "and") -> str:
    shown = scores if len(scores) <= _MOST_NAMED else scores[: _MOST_NAMED - 1]
    more = [f"{len(scores) - len(shown)} others"] * (len(shown) < len(scores))
    return listing([*map(named, shown), *more], last)


def cutoff(score: Score, cut: Cut | None = None) -> str:
    return spell_cutoff(score.ranking, (cut or score.cut).threshold)


def metric(value: float) -> str:
    """Without the reason why it is not defined, which would widen a column."""
    return NOT_DEFINED if math.isnan(value) else num(value, 3)


def span(interval: Interval) -> str:
    """With more digits where three would make the two ends look the same."""
    low, high = interval
    if math.isnan(low):
        return NOT_DEFINED
    digits = next((digits for digits in range(3, 7) if num(low, digits) != num(high, digits)), 3)
    return f"{num(low, digits)} to {num(high, digits)}"


def aside(interval: Interval) -> str:
    """An interval in brackets, to follow its value in a sentence; or nothing, where it says nothing."""
    return f" (95% interval {span(interval)})" if interval[0] < interval[1] else ""


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else metric(value)


def caught(top: Top) -> str:
    tie = f" ({amount(top.worst)} to {amount(top.best)})" * (top.worst < top.best)
    return amount(top.expected.tp) + tie


def share_of_positives(cut: Cut) -> str:
    """'53 of the 183 positive cases'."""
    if cut.tp + cut.fn == 1 and not cut.tp % 1:
        return "the one positive case" if cut.tp else "no positive case"
    part = "all" if not cut.fn else amount(cut.tp) if cut.tp else "none"
    return f"{part} of the {amount(cut.tp + cut.fn)} positive cases"


def price(value: float) -> str:
    return short(value, 6)
