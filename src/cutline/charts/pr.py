"""The precision-recall curve."""

import numpy as np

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
from cutline.draw.canvas import Canvas
from cutline.draw.palette import Colour
from cutline.formatting import listing, num
from cutline.metrics import Cut


def pr_chart(rankings: Rankings, *, rules: Rules = None, caption: str = "", label: str = "") -> Chart:
    """One ranking, or several by name. `rules` adds fixed yes/no rules, by name, as points."""
    series = all_series(rankings)
    canvas = Canvas(340)
    plot = canvas.plot()
    plot.y_axis("Precision", UNIT_TICKS)
    plot.x_axis("Recall", UNIT_TICKS)
    floors = {num(each.ranking.base_rate, 3): each.ranking.base_rate for each in series}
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
        max(each.thinning() for each in series),
        leader(series, [each.ranking.average_precision for each in series], "average precision"),
        " ".join(_describe_rule(name, cut, series) for name, cut in (rules or {}).items()),
    ]
    return Chart(
        canvas,
        name="Precision-recall curve" + "s" * (len(series) > 1),
        description=description,
        table=curve_table(series, {"Recall": "recall", "Precision": "precision"}, rules),
        caption=caption or f"Precision against recall for {compared(series)}.",
        label=label,
    )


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
        return f"at recall {num(curve.recall[position], 3)}" + f" (cut-off {series.cutoff(position)})" * series.dotted

    course = trend(series.subject("precision"), curve.precision, lambda value: num(value, 3), where)
    summary = f"Average precision is {num(ranking.average_precision, 3)}"
    if ranking.negatives:
        summary += f", {relation(ranking.average_precision, ranking.base_rate)} the random line"
    unreached = f" The curve stops at recall {num(curve.recall[-1], 3)}, as the list misses the rest."
    return f"{course} {summary}.{unreached * bool(ranking.unretrieved)}"


def _describe_rule(name: str, cut: Cut, series: list[Series]) -> str:
    if np.isnan([cut.precision, cut.recall]).any():
        return f'The rule "{name}" has no point: its precision is {num(cut.precision)} and recall {num(cut.recall)}.'
    sides = [
        f"{relation(cut.precision, height)} {each.curve_name} ({num(height, 3)} at that recall)"
        for each in series
        if not np.isnan(height := each.ranking.precision_at_recall(cut.recall))
    ]
    point = f'The rule "{name}" is a point at recall {num(cut.recall, 3)} and precision {num(cut.precision, 3)}.'
    return point + f" It lies {listing(sides)}." * bool(sides)
