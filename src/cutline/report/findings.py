"""Every number and verdict of a report. The page and metrics.json only present them."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cutline.data import Predictions
from cutline.errors import CutlineError
from cutline.metrics import Comparison, Cut, Ranking
from cutline.metrics.calibration import Band, calibration, is_probability
from cutline.metrics.uncertainty import FEW_CASES, Interval, compare_all, cut_intervals, holm

Verdict = Literal["one_class", "constant", "perfect", "inverted", "untested", "no_better", "better", "worse"]
Basis = Literal["capacity", "cost", "cost_within_capacity", "f1"]

_SIGNIFICANCE = 0.05
_WELL_BELOW_HALF = 0.4


@dataclass(frozen=True)
class Goal:
    """What the user can afford, which decides where to cut."""

    capacity: float | None
    cost_fp: float | None
    cost_fn: float | None

    def __post_init__(self) -> None:
        if (self.cost_fp is None) != (self.cost_fn is None):
            raise CutlineError("cost_fp and cost_fn go together: give both or neither.")

    @property
    def costs(self) -> dict[str, float]:
        if self.cost_fp is None or self.cost_fn is None:
            return {}
        return {"cost_fp": float(self.cost_fp), "cost_fn": float(self.cost_fn)}

    @property
    def basis(self) -> Basis:
        if self.costs:
            return "cost" if self.capacity is None else "cost_within_capacity"
        return "f1" if self.capacity is None else "capacity"

    def cut(self, ranking: Ranking) -> Cut:
        if self.costs:
            return ranking.least_cost(**self.costs, capacity=self.capacity)
        return ranking.best_f1() if self.capacity is None else ranking.within(self.capacity)


class Top(NamedTuple):
    """The first so many cases. The order of the rows plays no part, so a tie that is split gives a range."""

    expected: Cut
    worst: float
    best: float


class Score:
    def __init__(self, name: str, ranking: Ranking, goal: Goal, among: int) -> None:
        self.name, self.ranking = name, ranking
        self.roc_auc_interval = ranking.roc_auc_interval()
        self.average_precision_interval = ranking.average_precision_interval()
        # One of many useless scores would beat guessing by luck, so each must clear a wider interval.
        strict = ranking.roc_auc_interval(1 - _SIGNIFICANCE / among) if among > 1 else self.roc_auc_interval
        self.verdict = _verdict(ranking, strict)
        self.looks_inverted = ranking.roc_auc < _WELL_BELOW_HALF
        self.cut = goal.cut(ranking)
        self.precision_interval, self.recall_interval = cut_intervals(ranking, self.cut)
        self.cost = self.cut.cost(**goal.costs) if goal.costs else None
        self.bands: list[Band] = calibration(ranking) if _reads_as_probability(ranking) else []

    def top(self, cases: float) -> Top:
        worst, best = self.ranking.top(cases, ties="worst"), self.ranking.top(cases, ties="best")
        return Top(self.ranking.top(cases, ties="expected"), worst.tp, best.tp)


class Pair(NamedTuple):
    first: Score
    second: Score
    test: Comparison
    adjusted_p_value: float
    told_apart: bool

    def other(self, score: Score) -> Score:
        return self.second if score is self.first else self.first


@dataclass(frozen=True)
class Findings:
    predictions: Predictions
    goal: Goal
    scores: list[Score]  # in the user's order
    ranked: list[Score]  # by ROC AUC, from the highest down
    pairs: list[Pair]
    places: float | None  # the capacity as a number of cases
    workload: float  # how many cases every score flags in the comparison
    tops: dict[str, Top]  # each score at that workload

    @property
    def lead(self) -> Score:
        return self.ranked[0]

    @property
    def few_cases(self) -> bool:
        return _has_few_cases(self.lead.ranking)

    @property
    def closest_at_workload(self) -> Score:
        """The score that catches most at the same workload, other than the lead."""
        return max(self.ranked[1:], key=lambda score: self.tops[score.name].expected.tp)

    @property
    def workload_changes_order(self) -> bool:
        lead, rival = (self.tops[score.name].expected.tp for score in (self.lead, self.closest_at_workload))
        return rival > lead and not math.isclose(rival, lead)

    def rivals(self, *, told_apart: bool) -> list[Score]:
        """The other scores that the paired test can, or can't, tell from the lead."""
        pairs = [pair for pair in self.pairs if self.lead in (pair.first, pair.second)]
        found = [pair.other(self.lead) for pair in pairs if pair.told_apart == told_apart]
        return [score for score in self.ranked if score in found]


def examine(predictions: Predictions, goal: Goal) -> Findings:
    count = len(predictions.scores)
    detail = max(50, 300 // (count + 1))  # more scores get fewer cut-offs each, which keeps the page light
    scores = [
        Score(name, Ranking(predictions.labels, values, weights=predictions.weights, detail=detail), goal, count)
        for name, values in predictions.scores.items()
    ]
    # Rounded, so that noise in the last digits never decides between equal scores.
    ranked = sorted(scores, key=lambda s: (-round(s.ranking.roc_auc, 12), -round(s.ranking.average_precision, 12)))
    lead = ranked[0]
    places = None if goal.capacity is None else lead.ranking.places(goal.capacity)
    workload = min(lead.ranking.total, (lead.cut.flagged or lead.ranking.positives) if places is None else places)
    tops = {score.name: score.top(workload) for score in scores}
    return Findings(predictions, goal, scores, ranked, _pairs(scores), places, workload, tops)


def _pairs(scores: list[Score]) -> list[Pair]:
    if len(scores) == 1:
        return []
    tests = compare_all([score.ranking for score in scores])
    adjusted = holm([test.p_value for test in tests.values()])
    enough = not _has_few_cases(scores[0].ranking)
    return [
        Pair(scores[a], scores[b], test, p, enough and p < _SIGNIFICANCE)
        for ((a, b), test), p in zip(tests.items(), adjusted, strict=True)
    ]


def _verdict(ranking: Ranking, interval: Interval) -> Verdict:
    auc, (low, high) = ranking.roc_auc, interval
    if math.isnan(auc):
        return "one_class"
    positives, negatives = ranking.counts.positives.scores, ranking.counts.negatives.scores
    if positives[0] == positives[-1] == negatives[0] == negatives[-1]:
        return "constant"
    if positives[0] > negatives[-1]:
        return "perfect"
    if not ranking.is_counted or _has_few_cases(ranking):
        return "untested"
    if high < 0.5:
        return "inverted" if auc < _WELL_BELOW_HALF else "worse"
    return "better" if low > 0.5 else "no_better"


def _has_few_cases(ranking: Ranking) -> bool:
    return ranking.is_counted and min(ranking.positives, ranking.negatives) < FEW_CASES


def _reads_as_probability(ranking: Ranking) -> bool:
    """A score that is only ever 0 or 1 is a decision."""
    return is_probability(ranking) and bool(sum(ranking.counts.above(0)) > sum(ranking.counts.at(1)))
