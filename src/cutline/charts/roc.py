"""The ROC curve."""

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
from cutline.draw.canvas import Canvas
from cutline.draw.palette import Colour
from cutline.formatting import listing, proportion
from cutline.metrics import Cut, Undefined


@built_in
def roc_chart(rankings: Rankings, *, rules: Rules = None, caption: str = "", label: str = "") -> Chart:
    """One ranking, or several by name. `rules` adds fixed yes/no rules, by name, as points."""
    series = all_series(rankings)
    canvas = Canvas(380)
    plot = canvas.plot()
    plot.y_axis("Recall (true-positive rate)", UNIT_TICKS)
    plot.x_axis("False-positive rate", UNIT_TICKS)
    draw_guide(plot, [0, 1], [0, 1])
    dots = [Line(each.curve.false_positive_rate, each.curve.recall) for each in series]
    points = {name: (cut.false_positive_rate, cut.recall) for name, cut in (rules or {}).items()}
    draw_curves(plot, series, [roc_line(each) for each in series], dots, points)
    plot.label([0.3, 0.9], [0.3, 0.9], "Random", Colour.MUTED)

    description = [
        f"A line chart of recall (vertical) against the false-positive rate (horizontal) for {compared(series)}. "
        "A dashed diagonal marks flagging at random, which has a ROC AUC of 0.5.",
        *map(_describe, series),
        max(each.thinning_note() for each in series),
        leader(series, [each.ranking.roc_auc for each in series], "ROC AUC"),
        " ".join(_describe_rule(name, cut, series) for name, cut in (rules or {}).items()),
    ]
    return Chart(
        canvas,
        name="ROC curves" if len(series) > 1 else "ROC curve",
        description=description,
        table=curve_table(series, {"False-positive rate": "false_positive_rate", "Recall": "recall"}, rules),
        caption=caption or f"Recall against the false-positive rate for {compared(series)}.",
        label=label,
    )


def roc_line(series: Series) -> Line:
    tp, fp = series.path()
    with np.errstate(invalid="ignore"):
        return Line(fp / series.ranking.negatives, tp / series.ranking.positives)


def _describe(series: Series) -> str:
    ranking, curve = series.ranking, series.curve
    if isinstance(ranking.roc_auc, Undefined):
        return f"{series.subject('the curve')} is not defined, as {ranking.roc_auc.reason}."
    lead = curve.recall - curve.false_positive_rate

    def furthest(side: str, position: int) -> str:
        return (
            f"It is furthest {side} the diagonal at cut-off {series.cutoff(position)}, where recall is "
            f"{proportion(curve.recall[position])} and the false-positive rate is "
            f"{proportion(curve.false_positive_rate[position])}."
        )

    sides = [
        (side, int(at)) for side, at in (("above", lead.argmax()), ("below", lead.argmin())) if abs(lead[at]) > 1e-9
    ]
    sides = [(side, at) for side, at in sides if (lead[at] > 0) == (side == "above")]
    clear = [(side, at) for side, at in sides if abs(lead[at]) >= 0.02] or sides
    if not sides:
        course = "follows the diagonal"
    elif len(clear) == 2:
        course = "crosses the diagonal"
    elif len(sides) == 2:
        course = f"runs almost wholly {clear[0][0]} the diagonal"
    else:
        course = f"runs {clear[0][0]} the diagonal"
    places = [furthest(side, at) for side, at in clear]
    return " ".join([f"{series.subject('the curve')} {course}.", *places, f"ROC AUC is {proportion(ranking.roc_auc)}."])


def _describe_rule(name: str, cut: Cut, series: list[Series]) -> str:
    rate, recall = cut.false_positive_rate, cut.recall
    if np.isnan([rate, recall]).any():
        return f'The rule "{name}" has no point, as its cases are all of one class.'
    sides = []
    for each in series:
        if not np.isnan(each.ranking.roc_auc):
            x, y = roc_line(each)
            # Where the curve is vertical, a whole range of recalls lies on it.
            heights = y[np.isclose(x, rate, atol=1e-12)]
            height = np.clip(recall, heights.min(), heights.max()) if len(heights) else np.interp(rate, x, y)
            sides.append(f"{relation(recall, float(height))} {each.curve_name}")
    point = f'The rule "{name}" is a point at false-positive rate {proportion(rate)} and recall {proportion(recall)}.'
    return f"{point} It lies {listing(sides)}." if sides else point
