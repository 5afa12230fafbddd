"""How the scores of each class are spread, in two panels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cutline.charts.chart import Chart
from cutline.charts.cutoffs import score_range
from cutline.charts.series import population, require_ranking, spell_cutoffs
from cutline.charts.table import Table
from cutline.draw.canvas import WIDTH, Canvas, Plot, nice_ticks
from cutline.draw.lettering import text_size
from cutline.draw.palette import Colour
from cutline.formatting import amount, distinct, listing, sentence_case, short
from cutline.metrics import Ranking
from cutline.metrics.counts import Amounts
from cutline.metrics.inputs import Floats

HEIGHT = 340
_MOST_BARS = 24


class Panel(NamedTuple):
    plot: Plot
    colour: str
    heights: Amounts


class Histogram:
    """One bar for each score where there are few, evenly spaced; or else bars of equal width."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = require_ranking(ranking)
        few = ranking.counts.spread(_MOST_BARS)[::-1]
        self.by_value = ranking.counts.has_only(few)
        self.edges: Floats
        if self.by_value:
            self.starts, self.edges = few, np.arange(len(few) + 1.0)
            self.names = spell_cutoffs(ranking, few)
        else:
            # Rounded, so that a score of 0.3 falls in the bar from 0.3 and not in one from 0.30000000000000004.
            self.edges = np.array([float(f"{edge:.15g}") for edge in nice_ticks(*score_range(ranking), _MOST_BARS)])
            self.starts = np.append(-np.inf, self.edges[1:-1])
            texts = distinct(self.edges)
            self.names = [f"{start} to {end}" for start, end in zip(texts, texts[1:], strict=False)]  # noqa: RUF007
        self.heights = [-np.diff(np.append(at_least, 0)) for at_least in ranking.counts.at(self.starts)]
        inset = np.diff(self.edges) * (0.14 if self.by_value else 0.07)
        self.sides = self.edges[:-1] + inset, self.edges[1:] - inset

    def place_of(self, thresholds: ArrayLike) -> Floats:
        """Where cut-offs fall on the axis: left of everything that they flag."""
        if self.by_value:
            return np.asarray(np.searchsorted(self.starts, thresholds), dtype=float)
        return np.asarray(np.clip(thresholds, self.edges[0], self.edges[-1]))

    def panels(self, canvas: Canvas) -> Iterator[Panel]:
        """Yields each empty panel for its bars, and draws its axes over them afterwards."""
        ranking, words = self.ranking, self.ranking.words
        scales = [nice_ticks(0, heights.max() or 1, 3, whole=heights.dtype.kind != "f") for heights in self.heights]
        left = max(44, 10 + max(text_size(text)[0] for ticks in scales for text in distinct(ticks)))
        classes = (
            (words.positives, ranking.counts.positives.total, Colour.ORANGE, 32),
            (words.negatives, ranking.negatives, Colour.BLUE, 182),
        )
        for (name, total, colour, top), heights, ticks in zip(classes, self.heights, scales, strict=True):
            plot = canvas.plot((self.edges[0], self.edges[-1]), (0, ticks[-1]), (left, top, WIDTH - 16, top + 108))
            yield Panel(plot, colour, heights)
            for tick, text in zip(ticks, distinct(ticks), strict=True):
                canvas.text(left - 6, plot.position(0, tick)[0, 1], text, Colour.MUTED, align="right")
            title = f"{sentence_case(name)[:36]} ({amount(total)})"
            canvas.text(2, top - 12, title, colour, align="left", valign="bottom", bold=True)
            plot.line(plot.x, 0, Colour.MUTED, width=1)
        title = sentence_case(words.score)
        if self.by_value:
            plot.x_axis(title, self.edges[:-1] + 0.5, self.names)
        else:
            plot.x_axis(title)

    def describe(self) -> list[str]:
        words, counts = self.ranking.words, self.ranking.counts
        bars = "one bar for each value" if self.by_value else f"bars {short(self.edges[1] - self.edges[0])} wide"
        opening = (
            f"Two bar charts count {population(self.ranking)} by {words.score}, with {bars}. "
            f"{sentence_case(words.positives)} are above and {words.negatives} below. Each panel has its own scale."
        )
        paragraphs = [opening]
        for adjective, group, heights in zip(
            (words.positive, words.negative), (counts.positives, counts.negatives), self.heights, strict=True
        ):
            if not group.total:
                paragraphs.append(f"There are no {adjective} {words.cases} to show.")
                continue
            tallest = [self.names[bar] for bar in np.flatnonzero(heights == heights.max())]
            where = listing(tallest) if len(tallest) <= 3 else f"{len(tallest)} places"
            middle = self.names[int(np.searchsorted(np.cumsum(heights), group.total / 2))]
            paragraphs.append(
                f"For the {words.count(group.total, adjective)}, the tallest "
                f"{'bar is' if len(tallest) == 1 else 'bars are'} at {where}, with {amount(heights.max())}"
                f"{' each' * (len(tallest) > 1)}. The median is in the bar at {middle}."
            )
        return paragraphs


def score_chart(ranking: Ranking, *, caption: str = "", label: str = "") -> Chart:
    histogram, canvas = Histogram(ranking), Canvas(HEIGHT)
    words = ranking.words
    for plot, colour, heights in histogram.panels(canvas):
        plot.rectangles(*histogram.sides, 0, heights, colour, fill=colour, width=1)
    table = Table(
        map(sentence_case, (words.score, words.positives, words.negatives)),
        zip(histogram.names, *(map(amount, heights) for heights in histogram.heights), strict=True),
        note="" if histogram.by_value else "A score on the edge of two bars counts in the higher one.",
    )
    return Chart(
        canvas,
        name=f"{sentence_case(words.score)} by class",
        description=histogram.describe(),
        table=table,
        caption=caption or f"{sentence_case(words.positives)} and {words.negatives}, by {words.score}.",
        label=label,
    )
