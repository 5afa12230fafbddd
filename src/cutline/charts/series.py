"""What the charts of one or several rankings have in common."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from cutline.charts.table import Table
from cutline.draw.canvas import Plot
from cutline.draw.palette import Colour, series_style
from cutline.errors import CutlineError
from cutline.formatting import amount, listing, num, pct, sentence_case, short
from cutline.metrics import Cut, Ranking
from cutline.metrics.curves import Curve, path_in_counts
from cutline.metrics.inputs import Floats

Rankings = Ranking | Mapping[str, Ranking] | Iterable[Ranking]
Rules = Mapping[str, Cut] | None

DRAWN_CUTOFFS = 300
DOTTED_CUTOFFS = 15
TABLE_CUTOFFS = 20
UNIT_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
PERCENT_TICKS = tuple(map(pct, UNIT_TICKS))
_RULE_MARKERS = "Ds^vPX"


class Series:
    """One ranking as a chart draws it. The table and the description read the same values."""

    def __init__(self, ranking: Ranking, name: str = "", number: int = 0) -> None:
        self.ranking, self.name, self.words = require_ranking(ranking), name, ranking.words
        self.curve_name = f"the curve of {name}" if name else "the curve"
        self.colour, self.dash = series_style(number)
        self.curve = ranking.curve(DRAWN_CUTOFFS)
        self.dotted = len(self.curve.thresholds) <= DOTTED_CUTOFFS

    def thinning(self) -> str:
        """A sentence for the description, unless every cut-off is drawn."""
        drawn = self.curve.thresholds
        return (
            "" if self.ranking.counts.has_only(drawn) else "The chart and this text use an even spread of the cut-offs."
        )

    def path(self) -> tuple[Floats, Floats]:
        """True and false positives along the curve, from the origin."""
        return path_in_counts(self.ranking.counts, self.curve.thresholds)

    def cutoff(self, position: int) -> str:
        return spell_cutoff(self.ranking, self.curve.thresholds[position])

    def listed(self) -> Curve:
        """The drawn cut-offs, or an even choice of them where a table of all would be too long to read."""
        count = len(self.curve.thresholds)
        rows = np.linspace(0, count - 1, min(count, TABLE_CUTOFFS)).round().astype(int)
        return Curve(*(values[rows] for values in self.curve))

    def subject(self, metric: str) -> str:
        return f"For {self.name}, {metric}" if self.name else sentence_case(metric)


class Line(NamedTuple):
    x: Floats
    y: Floats


def require_ranking(ranking: object) -> Ranking:
    if not isinstance(ranking, Ranking):
        raise CutlineError(f"This needs a Ranking, not {type(ranking).__name__}. Make one: Ranking(labels, scores).")
    return ranking


def all_series(rankings: Rankings) -> list[Series]:
    if not isinstance(rankings, Mapping | list | tuple):
        return [Series(require_ranking(rankings))]
    if not rankings:
        raise CutlineError("This needs at least one Ranking.")
    named = (
        rankings.items() if isinstance(rankings, Mapping) else ((f"Score {n}", r) for n, r in enumerate(rankings, 1))
    )
    return [Series(ranking, str(name), number) for number, (name, ranking) in enumerate(named)]


def spell_cutoffs(ranking: Ranking, thresholds: Iterable[float]) -> list[str]:
    """Short spellings that flag exactly the same cases, so that a reader can type one and get these counts.

    Ordinary rounding could lift a cut-off above the very scores that it came from.
    """
    values = np.array(list(thresholds), dtype=float)
    floors = np.full(len(values), -np.inf)
    for scores in (ranking.counts.positives.scores, ranking.counts.negatives.scores):
        if len(scores):
            below = np.searchsorted(scores, values) - 1
            floors = np.where(below >= 0, np.maximum(floors, scores[below]), floors)
    return [_spell(value, floor) for value, floor in zip(values.tolist(), floors.tolist(), strict=True)]


def spell_cutoff(ranking: Ranking, threshold: float | None) -> str:
    """A cut that flags nothing has no threshold."""
    return "flag nothing" if threshold is None else spell_cutoffs(ranking, [threshold])[0]


def _spell(value: float, next_lower: float) -> str:
    if not np.isfinite(value):
        return short(value)
    exact = Decimal(repr(value + 0.0))
    # A score that a table rounds up to 0.403 is not written 0.402 here, but 0.4025.
    least = 3 if float(f"{value:.3g}") <= value else 4
    for digits in range(max(least, min(exact.adjusted() + 1, 17)), 18):
        spelt = exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), ROUND_FLOOR).normalize()
        if float(spelt) > next_lower:
            break
    return f"{spelt:,f}" if -7 < spelt.adjusted() < 16 else f"{spelt:g}"


def population(ranking: Ranking) -> str:
    """'1,179 tickets (183 escalated)'."""
    return f"{ranking.words.count(ranking.total)} ({amount(ranking.positives)} {ranking.words.positive})"


def compared(series: list[Series]) -> str:
    """What a chart is of, for its first sentence."""
    people = {population(each.ranking) for each in series}
    if len(people) > 1:
        return listing(f"{each.name} on {population(each.ranking)}" for each in series)
    names = listing(each.name for each in series)
    return f"{names}, on {people.pop()}" if names else people.pop()


def draw_guide(plot: Plot, x: ArrayLike, y: ArrayLike, width: float = 1.3) -> Line2D:
    """A dashed line to read the data against: chance, or a capacity."""
    return plot.line(x, y, Colour.MUTED, width=width, dash=(4, 5))


def draw_curves(
    plot: Plot,
    series: list[Series],
    lines: list[Line],
    dots: Sequence[Line] = (),
    rules: Mapping[str, tuple[float, float]] | None = None,
) -> None:
    """Draws the curves and rule points, and then names each beside its mark. Only a lone curve gets its dots."""
    rules = {name: point for name, point in (rules or {}).items() if np.isfinite(point).all()}
    for each, line in zip(series, lines, strict=True):
        plot.line(*line, each.colour, dash=each.dash)
    if len(dots) == 1 and series[0].dotted:
        plot.dots(*dots[0], series[0].colour, size=7)
    for number, point in enumerate(rules.values()):
        plot.dots(*point, Colour.INK, marker=_RULE_MARKERS[number % len(_RULE_MARKERS)], hollow=True, size=7)
    drawn = [index for index, line in enumerate(lines) if np.isfinite(line).all(axis=0).any()]
    if not drawn:
        plot.text(np.mean(plot.x).item(), np.mean(plot.y).item(), "Not defined for one class", halo=True)
    for name, point in rules.items():
        plot.label(*point, name)
    if drawn and len(dots) == 1 and len(dots[0].x) <= 6:
        for position, point in enumerate(zip(*dots[0], strict=True)):
            plot.label(*point, f"≥ {series[0].cutoff(position)}", series[0].colour)
    for index in drawn:
        if series[index].name:
            plot.label(*lines[index], series[index].name, series[index].colour, bold=True)


def curve_table(series: list[Series], columns: Mapping[str, str], rules: Rules) -> Table:
    """`columns` maps each heading to the metric that both a Curve and a Cut have under that name."""
    named = any(each.name for each in series)
    rows = []
    for each in series:
        curve = each.listed()
        for position, cutoff in enumerate(spell_cutoffs(each.ranking, curve.thresholds)):
            metrics = [num(getattr(curve, metric)[position], 3) for metric in columns.values()]
            flagged = amount(curve.tp[position] + curve.fp[position])
            rows.append([*[each.name] * named, cutoff, flagged, *metrics])
    for name, cut in (rules or {}).items():
        metrics = [num(getattr(cut, metric), 3) for metric in columns.values()]
        rows.append([name, *["fixed rule"] * named, amount(cut.flagged), *metrics])
    thinned = any(len(each.curve.thresholds) > TABLE_CUTOFFS for each in series)
    note = f"{TABLE_CUTOFFS} of the cut-offs along {'each' if len(series) > 1 else 'the'} curve." * thinned
    return Table([*["Score"] * named, "Cut-off", "Flagged", *columns], rows, note=note)


def relation(value: float, reference: float) -> str:
    """'above', 'below' or, where the two read the same to three places, 'level with'."""
    return "level with" if num(value, 3) == num(reference, 3) else "above" if value > reference else "below"


def leader(series: list[Series], values: list[float], metric: str) -> str:
    if len(series) < 2 or np.isnan(values).any():
        return ""
    best = [each.name for each, value in zip(series, values, strict=True) if num(value, 3) == num(max(values), 3)]
    return f"The highest {metric} {'belongs to' if len(best) == 1 else 'is shared by'} {listing(best)}."
