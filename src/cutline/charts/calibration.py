"""The calibration chart: predicted against observed shares."""

from typing import NamedTuple, Self

import numpy as np

from cutline.charts.built_in import built_in
from cutline.charts.chart import Chart
from cutline.charts.series import (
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
from cutline.charts.table import Table, stacked
from cutline.draw.canvas import Canvas, Plot, nice_ticks
from cutline.draw.lettering import text_size
from cutline.draw.palette import Colour
from cutline.formatting import amount, distinct, proportion, sentence_case, short
from cutline.metrics.calibration import Band, calibration
from cutline.metrics.inputs import Floats
from cutline.metrics.round_numbers import logarithmic_edges


@built_in
def calibration_chart(rankings: Rankings, *, caption: str = "", label: str = "") -> Chart:
    """For scores that are probabilities. Where they are all small, the axes zoom in or turn logarithmic."""
    series = all_series(rankings)
    words, bands = series[0].words, [calibration(each.ranking) for each in series]
    canvas = Canvas(380)
    values = [np.array([(band.predicted, band.observed) for band in found]) for found in bands]
    scale = _Scale.fitting(np.concatenate(values))
    plot = _panel(canvas, scale, f"Observed share {words.positive}")
    diagonal = np.array(scale.limits)
    draw_guide(plot, diagonal, diagonal)
    lines = [Line(*scale.place_of(points).T) for points in values]
    for each, line in zip(series, lines, strict=True):
        plot.dots(*line, each.colour, size=6)
    draw_curves(plot, series, lines)
    middle = np.interp([0.1, 0.9], [0, 1], diagonal)
    plot.label(middle, middle, "Perfect", Colour.MUTED)

    opening = (
        f"A line chart of the observed share of {words.positives} (vertical) against the predicted probability "
        f"(horizontal), {'on log scales, ' if scale.is_log else ''}with a dot for each band of scores, for "
        f"{compared(series)}. A dashed diagonal marks perfect calibration."
    )
    return Chart(
        canvas,
        name="Calibration",
        description=[opening, *map(_describe, series, bands)],
        table=_table(series, bands),
        caption=caption or "Calibration: on the diagonal, a probability comes true as often as it says.",
        label=label,
    )


class _Scale(NamedTuple):
    """The scale that both axes share."""

    ticks: Floats
    is_log: bool

    @classmethod
    def fitting(cls, points: Floats) -> Self:
        predicted, highest = points[:, 0], float(points.max())
        if predicted.min() > 0 and np.median(predicted) < highest / 10 and len(points) > 2:
            ticks = logarithmic_edges(float(points[points > 0].min()), highest, 6)
            # A log scale has no place for 0, so a band with no positives goes one step below the rest.
            return cls(ticks if points.all() else np.append(0, ticks), is_log=True)
        return cls(nice_ticks(0, highest) if 1e-100 < highest < 0.4 else np.array(UNIT_TICKS), is_log=False)

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.place_of(self.ticks[[0, -1]]).tolist()
        return low, high

    def place_of(self, values: Floats) -> Floats:
        if not self.is_log:
            return values
        first, second = np.log10(self.ticks[self.ticks > 0][:2])
        with np.errstate(divide="ignore"):
            return np.where(values > 0, np.log10(values), 2 * first - second)


def _panel(canvas: Canvas, scale: _Scale, title: str) -> Plot:
    labels, places = distinct(scale.ticks), scale.place_of(scale.ticks)
    left = max(44, 10 + max(text_size(text)[0] for text in labels))
    plot = canvas.plot(scale.limits, scale.limits, (left, 34, 424, canvas.height - 50))
    caveat = ", log scale" if scale.is_log else ""
    plot.y_axis(title + caveat, places, labels)
    plot.x_axis(f"Predicted probability{caveat}", places, labels)
    return plot


def _table(series: list[Series], bands: list[list[Band]]) -> Table:
    cases, named = sentence_case(series[0].words.cases), any(each.name for each in series)
    rows, drawn = [], []
    for each, found in zip(series, bands, strict=True):
        for band in found:
            row = [_span(band), amount(band.cases), proportion(band.predicted), proportion(band.observed)]
            rows.append([each.name, *row] if named else row)
        headings = ("From", "To", cases, "Predicted", "Observed")
        drawn.append({"Score": [each.name] * len(found), **dict(zip(headings, zip(*found, strict=True), strict=True))})
    columns = ["Band", cases, "Predicted", "Observed"]
    return Table(["Score", *columns] if named else columns, rows, data=without_empty_names(stacked(drawn)))


def _span(band: Band) -> str:
    return f"{short(band.low)} to {short(band.high)}"


def _describe(series: Series, bands: list[Band]) -> str:
    cases = sum(band.cases for band in bands)
    mean = sum(band.predicted * band.cases for band in bands) / cases
    observed = sum(band.observed * band.cases for band in bands) / cases
    worst = max(bands, key=lambda band: abs(band.observed - band.predicted))
    return (
        f"{series.subject('the mean prediction')} is {proportion(mean)}, against an observed share of "
        f"{proportion(observed)}. "
        f"The widest gap is in the band {_span(worst)} ({series.words.count(worst.cases)}): "
        f"{proportion(worst.predicted)} predicted and {proportion(worst.observed)} observed."
    )
