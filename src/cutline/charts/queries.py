"""Query by query: how a measure is spread, and where one run beats another. No query is named."""

from itertools import pairwise

import numpy as np

from cutline.charts.built_in import built_in
from cutline.charts.chart import Chart
from cutline.charts.searches import Run, Runs, all_runs, query_count
from cutline.charts.table import Table
from cutline.draw.canvas import WIDTH, Canvas, nice_ticks
from cutline.draw.lettering import text_size
from cutline.draw.palette import Colour, series_style
from cutline.errors import CutlineError, Fault
from cutline.formatting import counted, distinct, num, proportion
from cutline.metrics.inputs import Floats
from cutline.metrics.searches import Measure, all_queries

_EDGES = np.arange(11) / 10
_PANEL = 140
_MOST_BARS = 100
_OF_ONE_QUERY = {"MAP": "Average precision", "MRR": "Reciprocal rank"}


@built_in
def query_chart(runs: Runs, measure: str = "map", *, caption: str = "", label: str = "") -> Chart:
    """A histogram of the measure over the queries, in a panel for each run."""
    every, title = all_runs(runs), per_query_title(measure)
    values = [run.searches.per_query(measure).round(12) for run in every]
    heights = [np.histogram(each, _EDGES)[0] for each in values]
    ticks = nice_ticks(0, np.max(heights), 3, whole=True)
    left = max(34, 10 + max(text_size(text)[0] for text in distinct(ticks)))
    panel = _PANEL if len(every) > 1 else 220
    canvas = Canvas(panel * len(every) + 44)
    for run, bars in zip(every, heights, strict=True):
        top, colour = run.number * panel + 34, series_style(run.number)[0]
        plot = canvas.plot((0, 1), (0, ticks[-1]), (left, top, WIDTH - 16, top + panel - 42))
        plot.y_axis("", ticks)
        plot.rectangles(_EDGES[:-1] + 0.006, _EDGES[1:] - 0.006, 0, bars, colour, fill=colour, width=1)
        canvas.text(
            2,
            top - 9,
            f"Queries: {run.label}" if len(every) > 1 else "Queries",
            colour,
            align="left",
            valign="bottom",
            bold=True,
        )
    plot.x_axis(title, _EDGES[::2])
    description = [
        f"A bar chart counts {query_count(every)} by {_in_sentence(title)}, in bars a tenth wide.",
        *map(_describe_spread, every, values),
    ]
    columns = {
        f"Queries: {run.name}" if run.name else "Queries": bars for run, bars in zip(every, heights, strict=True)
    }
    spans = [f"{low:g} to {high:g}" for low, high in pairwise(_EDGES)]
    table = Table(
        [title, *columns],
        zip(spans, *columns.values(), strict=True),
        note="A value on the edge of two bars counts in the higher one.",
        data={"From": _EDGES[:-1], "To": _EDGES[1:], **columns},
    )
    caption = caption or f"How {_in_sentence(title)} varies from query to query."
    return Chart(canvas, name=f"{title} by query", description=description, table=table, caption=caption, label=label)


@built_in
def wins_chart(runs: Runs, measure: str = "map", *, caption: str = "", label: str = "") -> Chart:
    """For the first two runs: the difference on each query, from the first's largest win to its largest loss."""
    every, title = all_runs(runs), per_query_title(measure)
    if len(every) < 2:
        raise CutlineError(Fault("This chart compares two runs.", 'Give both: wins_chart({"new": new, "old": old}).'))
    first, second = every[:2]
    queries = all_queries([first.searches, second.searches])
    gaps = (first.searches.on_queries(queries, measure) - second.searches.on_queries(queries, measure)).round(12)
    gaps = np.sort(gaps)[::-1]
    wins, losses = int(np.sum(gaps > 0)), int(np.sum(gaps < 0))
    # With many queries, a bar is the mean of its neighbours in this order.
    bounds = np.union1d(np.linspace(0, len(gaps), _MOST_BARS + 1).round(), [wins, len(gaps) - losses]).astype(np.intp)
    heights = np.add.reduceat(gaps, bounds[:-1]) / np.diff(bounds)

    reach = float(np.abs(heights).max()) or 0.1
    ticks = nice_ticks(-reach, reach, 6)
    canvas = Canvas(320)
    plot = canvas.plot((0, len(gaps)), (ticks[0], ticks[-1]))
    plot.y_axis(f"Difference in {_in_sentence(title)}", ticks)
    inset = 0.1 if len(gaps) <= _MOST_BARS / 2 else 0
    for run, bars in ((first, heights.clip(0)), (second, heights.clip(None, 0))):
        plot.rectangles(bounds[:-1] + inset, bounds[1:] - inset, 0, bars, None, fill=series_style(run.number)[0])
    plot.line(plot.x, 0, Colour.MUTED, width=1)
    counts = nice_ticks(0, len(gaps), 5, whole=True)
    plot.x_axis("Queries, in order of the difference", counts[(counts >= 0) & (counts <= len(gaps))])
    _, top, right, bottom = plot.box
    canvas.text(
        right, top + 14, f"{first.label} wins {wins:,}", series_style(0)[0], align="right", bold=True, halo=True
    )
    canvas.text(
        plot.box[0] + 6,
        bottom - 14,
        f"{second.label} wins {losses:,}",
        series_style(1)[0],
        align="left",
        bold=True,
        halo=True,
    )

    level = len(gaps) - wins - losses
    description = (
        f"A bar chart of the {_in_sentence(title)} of {first.name} minus that of {second.name}, for "
        f"{counted(len(gaps), 'query', 'queries')} in order of that difference. {first.name} wins {wins:,}, "
        f"{second.name} wins {losses:,}, and they are level on {level:,}. The differences run from "
        f"{proportion(gaps[0])} to {proportion(gaps[-1])}, with a mean of {proportion(gaps.mean())}."
    )
    rows = [
        [f"{first.name} wins", wins, proportion(gaps[:wins].mean()) if wins else ""],
        ["Level", level, ""],
        [f"{second.name} wins", losses, proportion(gaps[-losses:].mean()) if losses else ""],
    ]
    data = {"First query": bounds[:-1] + 1, "Last query": bounds[1:], "Mean difference": heights}
    return Chart(
        canvas,
        name="Wins and losses by query",
        description=description,
        table=Table(["Outcome", "Queries", "Mean difference"], rows, data=data),
        caption=caption or "Where each run wins: bars above the line favour one, and bars below it the other.",
        label=label,
    )


def per_query_title(measure: str) -> str:
    title = str(Measure.parse(measure))
    return _OF_ONE_QUERY.get(title, title)


def _in_sentence(title: str) -> str:
    return title[0].lower() + title[1:]


def _describe_spread(run: Run, values: Floats) -> str:
    low, middle, high = map(proportion, np.quantile(values, [0.25, 0.5, 0.75]))
    return (
        f"{f'For {run.name}, the' if run.name else 'The'} median is {middle}, and the middle half of the queries lie "
        f"from {low} to {high}. It is 0 for {num(np.sum(values == 0))} of them, and 1 for {num(np.sum(values == 1))}."
    )
