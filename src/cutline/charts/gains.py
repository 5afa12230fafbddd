"""What each share of the list catches: cumulative gains, and lift."""

import numpy as np

from cutline.charts.chart import Chart
from cutline.charts.series import (
    PERCENT_TICKS,
    UNIT_TICKS,
    Line,
    Rankings,
    Series,
    all_series,
    compared,
    draw_curves,
    draw_guide,
)
from cutline.charts.table import Table
from cutline.draw.canvas import Canvas, Plot, nice_ticks
from cutline.draw.palette import Colour
from cutline.formatting import listing, num, pct
from cutline.metrics.inputs import Floats

_LISTED = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
_TOLD = (3, 4, 7)  # positions in _LISTED


def gains_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """Recall against the share of the list that is flagged."""
    series = all_series(rankings)
    words, shares = series[0].words, np.linspace(0, 1, 201)
    canvas = Canvas(340)
    plot = canvas.plot(box=(50, 34, 418, 290))
    plot.y_axis(f"Share of {words.positives} caught", UNIT_TICKS, PERCENT_TICKS)
    draw_guide(plot, [0, 1], [0, 1])
    _finish(plot, series, [Line(shares, _recall(each, shares)) for each in series], ([0.3, 0.9], [0.3, 0.9]))
    listed = [[pct(value, 1) for value in _recall(each, _LISTED)] for each in series]
    description = [
        f"A line chart of the share of {words.positives} caught (vertical) against the share of all {words.cases} "
        f"flagged (horizontal), for {compared(series)}. A dashed diagonal marks flagging at random.",
        *(_told(each, "the share caught", values) for each, values in zip(series, listed, strict=True)),
    ]
    table = _table(series, "Caught", listed)
    caption = caption or f"Gains: how many of the {words.positives} the top of the list holds."
    return Chart(canvas, name="Cumulative gains", description=description, table=table, caption=caption, label=label)


def lift_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """How many times more each share of the list catches than flagging at random does."""
    series = all_series(rankings)
    words, shares = series[0].words, np.linspace(0.01, 1, 199)
    lines = [Line(shares, _recall(each, shares) / shares) for each in series]
    ticks = nice_ticks(0, float(np.nanmax([1.2, *np.concatenate([line.y for line in lines])])))
    canvas = Canvas(340)
    plot = canvas.plot(y=(0, ticks[-1]), box=(50, 34, 418, 290))
    plot.y_axis("Lift", ticks)
    draw_guide(plot, [0, 1], 1)
    _finish(plot, series, lines, ([0, 0.6], [1, 1]))
    listed = [[num(value, 2) for value in _recall(each, _LISTED) / _LISTED] for each in series]
    description = [
        f"A line chart of lift (vertical) against the share of {words.cases} flagged (horizontal), for "
        f"{compared(series)}. A level dashed line marks flagging at random, which has a lift of 1.",
        *(_told(each, "lift", values) for each, values in zip(series, listed, strict=True)),
    ]
    table = _table(series, "Lift", listed)
    caption = caption or "Lift: how many times more the top of the list catches than a random choice of the same size."
    return Chart(canvas, name="Lift curve", description=description, table=table, caption=caption, label=label)


def _recall(series: Series, shares: Floats) -> Floats:
    """The expected recall over all orders of a tie."""
    ranking = series.ranking
    if not ranking.positives:
        return np.full(len(shares), np.nan)
    depths = np.minimum(shares * ranking.total, ranking.counts.total)
    scores = ranking.counts.score_at_depth(depths)
    (tp_before, fp_before), (tp, fp) = ranking.counts.above(scores), ranking.counts.at(scores)
    into_tie = (depths - tp_before - fp_before) / (tp + fp - tp_before - fp_before)
    return np.asarray((tp_before + into_tie * (tp - tp_before)) / ranking.positives)


def _finish(plot: Plot, series: list[Series], lines: list[Line], random: tuple[list[float], list[float]]) -> None:
    plot.x_axis(f"Share of {series[0].words.cases} flagged", UNIT_TICKS, PERCENT_TICKS)
    draw_curves(plot, series, lines)
    plot.label(*random, "Random", Colour.MUTED)


def _told(series: Series, metric: str, values: list[str]) -> str:
    return f"{series.subject(metric)} is {listing(f'{values[at]} in the top {pct(_LISTED[at])}' for at in _TOLD)}."


def _table(series: list[Series], metric: str, listed: list[list[str]]) -> Table:
    columns = ["Share flagged", *(f"{metric}: {each.name}" if each.name else metric for each in series)]
    note = "Inside a tie, the result is the average over all orders."
    return Table(columns, zip(map(pct, _LISTED), *listed, strict=True), note=note)
