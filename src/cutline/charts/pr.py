"""The precision-recall curve."""

import numpy as np

from cutline.charts.built_in import built_in
from cutline.charts.chart import Chart
from cutline.charts.series import (
    UNIT_TICKS,
    Line,
    Rankings,
    Rules,
    Series,
    all_series,
    compared,
    curve_table,
    draw_curves,
    draw_guide,
    leader,
    relation,
)
from cutline.charts.trend import trend
from cutline.draw.canvas import Canvas, nice_ticks
from cutline.draw.palette import Colour
from cutline.formatting import listing, num, proportion
from cutline.metrics import Cut
from cutline.metrics.inputs import Floats

ZOOM_BELOW = 0.25  # where precision never reaches this, its axis stops short of 1


@built_in
def pr_chart(rankings: Rankings, *, rules: Rules = None, caption: str = "", label: str = "") -> Chart:
    """One ranking, or several by name. `rules` adds fixed yes/no rules, by name, as points."""
    series = all_series(rankings)
    canvas = Canvas(340)
    precisions = [*(each.curve.precision.max() for each in series), *(cut.precision for cut in (rules or {}).values())]
    highest = float(np.nanmax(precisions))
    ticks = precision_ticks(highest, 5) if highest < ZOOM_BELOW else UNIT_TICKS
    plot = canvas.plot(y=(0, ticks[-1]))
    plot.y_axis("Precision", ticks)
    plot.x_axis("Recall", UNIT_TICKS)
    floors = {proportion(each.ranking.base_rate): each.ranking.base_rate for each in series}
    for floor in floors.values():
        draw_guide(plot, [0, 1], floor)
    dots = [Line(each.curve.recall, each.curve.precision) for each in series]
    points = {name: (cut.recall, cut.precision) for name, cut in (rules or {}).items()}
    draw_curves(plot, series, [pr_line(each) for each in series], dots, points)
    for text, floor in floors.items():
        plot.label([0, 0.6], floor, f"Random: {text}", Colour.MUTED)

    opening = (
        f"A line chart of precision (vertical) against recall (horizontal) for {compared(series)}. "
        f"A level dashed line marks the precision of flagging at random: {listing(floors)}."
    )
    description = [
        opening,
        *map(_describe, series),
        max(each.thinning_note() for each in series),
        leader(series, [each.ranking.average_precision for each in series], "average precision"),
        " ".join(_describe_rule(name, cut, series) for name, cut in (rules or {}).items()),
    ]
    return Chart(
        canvas,
        name="Precision-recall curves" if len(series) > 1 else "Precision-recall curve",
        description=description,
        table=curve_table(series, {"Recall": "recall", "Precision": "precision"}, rules),
        caption=caption or f"Precision against recall for {compared(series)}.",
        label=label,
    )


def precision_ticks(highest: float, most: int) -> Floats:
    return nice_ticks(0, highest or 1, most)


def pr_line(series: Series, negatives_weight: float = 1) -> Line:
    tp, fp = series.path()
    with np.errstate(invalid="ignore"):
        precision, recall = tp / (tp + fp * negatives_weight), tp / series.ranking.positives
    precision[0] = precision[1]  # the first tie has one precision all the way from the origin
    return Line(recall, precision)


def _describe(series: Series) -> str:
    ranking, curve = series.ranking, series.curve
    if not ranking.positives:
        return f"{series.subject('the curve')} is not defined, as there are no {series.words.positives}."

    def where(position: int) -> str:
        place = f"at recall {proportion(curve.recall[position])}"
        return f"{place} (cut-off {series.cutoff(position)})" if series.dotted else place

    course = trend(series.subject("precision"), curve.precision, proportion, where)
    summary = f"Average precision is {proportion(ranking.average_precision)}"
    if ranking.negatives:
        summary += f", {relation(ranking.average_precision, ranking.base_rate)} the random line"
    if ranking.unretrieved:
        summary += f". The curve stops at recall {proportion(curve.recall[-1])}, as the list misses the rest"
    return f"{course} {summary}."


def _describe_rule(name: str, cut: Cut, series: list[Series]) -> str:
    if np.isnan([cut.precision, cut.recall]).any():
        return f'The rule "{name}" has no point: its precision is {num(cut.precision)} and recall {num(cut.recall)}.'
    sides = [
        f"{relation(cut.precision, height)} {each.curve_name} ({proportion(height)} at that recall)"
        for each in series
        if not np.isnan(height := each.ranking.precision_at_recall(cut.recall))
    ]
    point = (
        f'The rule "{name}" is a point at recall {proportion(cut.recall)} and precision {proportion(cut.precision)}.'
    )
    return f"{point} It lies {listing(sides)}." if sides else point
