"""What each share of the list catches: cumulative gains, and lift."""

import numpy as np

from cutline.charts.built_in import built_in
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
    without_empty_names,
)
from cutline.charts.table import Columns, Table, stacked
from cutline.draw.canvas import Canvas, Plot, nice_ticks
from cutline.draw.palette import Colour
from cutline.formatting import listing, num, pct, percent
from cutline.metrics.inputs import Floats

_LISTED = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
_TOLD = (0.1, 0.2, 0.5)


@built_in
def gains_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """Recall against the share of the list that is flagged."""
    series = all_series(rankings)
    words, listed = series[0].words, _listed_shares(series)
    lines = [_gains(each) for each in series]
    canvas = Canvas(340)
    plot = canvas.plot(box=(50, 34, 418, 290))
    plot.y_axis(f"Share of {words.positives} caught", UNIT_TICKS, PERCENT_TICKS)
    draw_guide(plot, [0, 1], [0, 1])
    _draw_lines(plot, series, lines, ([0.3, 0.9], [0.3, 0.9]))
    texts = [[percent(value) for value in _recall(each, listed)] for each in series]
    description = [
        f"A line chart of the share of {words.positives} caught (vertical) against the share of all {words.cases} "
        f"flagged (horizontal), for {compared(series)}. A dashed diagonal marks flagging at random.",
        *(_describe(each, "the share caught", listed, values) for each, values in zip(series, texts, strict=True)),
    ]
    table = _table(series, "Caught", listed, texts, lines)
    caption = caption or f"Gains: how many of the {words.positives} the top of the list holds."
    return Chart(canvas, name="Cumulative gains", description=description, table=table, caption=caption, label=label)


@built_in
def lift_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """How many times more each share of the list catches than flagging at random does."""
    series = all_series(rankings)
    words, listed = series[0].words, _listed_shares(series)
    lines = [
        Line(shares[shares >= 0.01], recall[shares >= 0.01] / shares[shares >= 0.01])
        for shares, recall in map(_gains, series)
    ]
    ticks = nice_ticks(0, float(np.nanmax([1.2, *np.concatenate([line.y for line in lines])])))
    canvas = Canvas(340)
    plot = canvas.plot(y=(0, ticks[-1]), box=(50, 34, 418, 290))
    plot.y_axis("Lift", ticks)
    draw_guide(plot, [0, 1], 1)
    _draw_lines(plot, series, lines, ([0, 0.6], [1, 1]))
    texts = [[num(value, 2) for value in _recall(each, listed) / listed] for each in series]
    description = [
        f"A line chart of lift (vertical) against the share of {words.cases} flagged (horizontal), for "
        f"{compared(series)}. A level dashed line marks flagging at random, which has a lift of 1.",
        *(_describe(each, "lift", listed, values) for each, values in zip(series, texts, strict=True)),
    ]
    table = _table(series, "Lift", listed, texts, lines)
    caption = caption or "Lift: how many times more the top of the list catches than a random choice of the same size."
    return Chart(canvas, name="Lift curve", description=description, table=table, caption=caption, label=label)


def _gains(series: Series) -> Line:
    """Recall by share flagged."""
    if series.ranking.counts.least_gap:
        return Line(np.append(0, series.curve.share_flagged), np.append(0, series.curve.recall))
    shares = np.arange(201) / 200
    return Line(shares, _recall(series, shares))


def _listed_shares(series: list[Series]) -> Floats:
    """Round shares, without those that would single out fewer cases than the cut-offs may."""
    least_step = max(each.ranking.counts.least_gap / each.ranking.total for each in series)
    shares = [1.0]
    for share in _LISTED[::-1]:
        if shares[-1] - share >= max(least_step, 1e-9) and share >= least_step:
            shares.append(share)
    return np.array(shares[::-1])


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


def _draw_lines(plot: Plot, series: list[Series], lines: list[Line], random: tuple[list[float], list[float]]) -> None:
    plot.x_axis(f"Share of {series[0].words.cases} flagged", UNIT_TICKS, PERCENT_TICKS)
    draw_curves(plot, series, lines)
    plot.label(*random, "Random", Colour.MUTED)


def _describe(series: Series, metric: str, shares: Floats, texts: list[str]) -> str:
    points = list(zip(shares, texts, strict=True))
    told = [point for point in points if point[0] in _TOLD] or points[:1]
    return f"{series.subject(metric)} is {listing(f'{text} in the top {pct(share)}' for share, text in told)}."


def _table(series: list[Series], metric: str, shares: Floats, texts: list[list[str]], lines: list[Line]) -> Table:
    columns = ["Share flagged", *(f"{metric}: {each.name}" if each.name else metric for each in series)]
    drawn: list[Columns] = [
        {"Score": [each.name] * len(line.x), "Share flagged": line.x, metric: line.y}
        for each, line in zip(series, lines, strict=True)
    ]
    note = "Inside a tie, the result is the average over all orders."
    return Table(
        columns, zip(map(pct, shares), *texts, strict=True), note=note, data=without_empty_names(stacked(drawn))
    )
