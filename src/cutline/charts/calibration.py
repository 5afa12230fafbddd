"""The calibration chart: predicted against observed shares."""

import numpy as np

from cutline.charts.chart import Chart
from cutline.charts.series import UNIT_TICKS, Line, Rankings, Series, all_series, compared, draw_curves, draw_guide
from cutline.charts.table import Table
from cutline.draw.canvas import Canvas
from cutline.draw.palette import Colour
from cutline.formatting import amount, num, sentence_case, short
from cutline.metrics.calibration import Band, calibration


def calibration_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """For scores that are probabilities, in bands of a tenth."""
    series = all_series(rankings)
    words, bands = series[0].words, [calibration(each.ranking) for each in series]
    canvas = Canvas(380)
    plot = canvas.plot()
    plot.y_axis(f"Observed share {words.positive}", UNIT_TICKS)
    plot.x_axis("Predicted probability", UNIT_TICKS)
    draw_guide(plot, [0, 1], [0, 1])
    lines = [Line(*np.array([(band.predicted, band.observed) for band in found]).T) for found in bands]
    for each, line in zip(series, lines, strict=True):
        plot.dots(*line, each.colour, size=6)
    draw_curves(plot, series, lines)
    plot.label([0.1, 0.9], [0.1, 0.9], "Perfect", Colour.MUTED)

    named = any(each.name for each in series)
    rows = [
        [*[each.name] * named, _span(band), amount(band.cases), num(band.predicted, 3), num(band.observed, 3)]
        for each, found in zip(series, bands, strict=True)
        for band in found
    ]
    opening = (
        f"A line chart of the observed share of {words.positives} (vertical) against the predicted probability "
        f"(horizontal), in bands of a tenth, for {compared(series)}. A dashed diagonal marks perfect calibration."
    )
    return Chart(
        canvas,
        name="Calibration",
        description=[opening, *map(_describe, series, bands)],
        table=Table([*["Score"] * named, "Band", sentence_case(words.cases), "Predicted", "Observed"], rows),
        caption=caption or "Calibration: on the diagonal, a probability comes true as often as it says.",
        label=label,
    )


def _span(band: Band) -> str:
    return f"{short(band.low)} to {short(band.high)}"


def _describe(series: Series, bands: list[Band]) -> str:
    cases = sum(band.cases for band in bands)
    mean = sum(band.predicted * band.cases for band in bands) / cases
    observed = sum(band.observed * band.cases for band in bands) / cases
    worst = max(bands, key=lambda band: abs(band.observed - band.predicted))
    return (
        f"{series.subject('the mean prediction')} is {num(mean, 3)}, against an observed share of {num(observed, 3)}. "
        f"The widest gap is in the band {_span(worst)} ({series.words.count(worst.cases)}): "
        f"{num(worst.predicted, 3)} predicted and {num(worst.observed, 3)} observed."
    )
