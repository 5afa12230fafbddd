"""Confidence intervals, and the paired test of two scores on the same cases."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cutline.errors import CutlineError
from cutline.metrics.counts import Amounts
from cutline.metrics.cut import Cut, Undefined
from cutline.metrics.inputs import Floats

if TYPE_CHECKING:
    from cutline.metrics.ranking import Ranking

Interval = tuple[float, float]

FEW_CASES = 10  # in a class: below this, the normal approximations are not to be trusted
_BLOCK = 1 << 20
_THREADS = 4  # numpy sorts and searches without holding the interpreter's lock
_FRACTIONS = Undefined("the weights are not whole numbers, so they don't say how many cases there are")


@dataclass(frozen=True)
class Comparison:
    """The first score's ROC AUC minus the second's."""

    difference: float
    interval: Interval
    p_value: float


def auc_interval(ranking: "Ranking", level: float) -> Interval:
    if undefined := _why_undefined(ranking):
        return undefined, undefined
    steps, auc = ranking.counts.steps, ranking.roc_auc
    positives, negatives = ranking.positives, ranking.negatives
    # A case's placement is the share of the other class that it is rightly ordered against. It is the same for
    # all negatives between two steps, so the variance needs no pass over the rows.
    placements = 1 - (steps.fp + steps.fp_before) / (2 * negatives)
    among_positives = np.sum((steps.tp - steps.tp_before) * (placements - auc) ** 2) + ranking.unretrieved * auc**2
    tied = np.sum((steps.fp - steps.fp_before) * ((steps.tp + steps.tp_before) / (2 * positives) - auc) ** 2)
    gaps = np.append(steps.fp_before, negatives) - np.append(0, steps.fp)
    between = np.sum(gaps * (np.append(0, steps.tp) / positives - auc) ** 2)
    variance = _variance(ranking, float(among_positives), float(tied + between))
    low, high = _around(auc, variance, level)
    return max(0.0, low), min(1.0, high)


def average_precision_interval(ranking: "Ranking", level: float) -> Interval:
    """The variance is the sum over cases of the squared change in AP for a little more of that case."""
    if not ranking.is_counted:
        return _FRACTIONS, _FRACTIONS
    steps, ap, positives = ranking.counts.steps, ranking.average_precision, ranking.positives
    few = min(positives, ranking.negatives) < FEW_CASES
    if few or not 0 < ap < 1:
        reason = f"it needs at least {FEW_CASES} cases of each class" if few else f"it is exactly {ap:g}"
        return Undefined(reason), Undefined(reason)

    def from_here_on(counts: Amounts) -> Floats:
        """A case changes the precision of its own step and of every later one."""
        changes = (steps.tp - steps.tp_before) / np.square(steps.tp + steps.fp, dtype=float) * counts
        return np.cumsum(changes[::-1])[::-1]

    squares = np.sum(
        (from_here_on(steps.fp) + steps.tp / (steps.tp + steps.fp) - ap) ** 2 * (steps.tp - steps.tp_before)
    )
    squares += np.sum(from_here_on(steps.tp) ** 2 * np.diff(steps.fp, prepend=0))
    variance = (squares + ranking.unretrieved * ap**2) / positives**2
    low, high = _around(math.log(ap / (1 - ap)), variance / (ap * (1 - ap)) ** 2, level)
    return (1 + math.tanh(low / 2)) / 2, (1 + math.tanh(high / 2)) / 2


def cut_intervals(ranking: "Ranking", cut: Cut, level: float = 0.95) -> tuple[Interval, Interval]:
    """Wilson's intervals for the precision and the recall of a cut."""

    def interval(share: float, cases: float) -> Interval:
        if isinstance(share, Undefined):
            return share, share
        return _wilson(share, cases, level) if ranking.is_counted else (_FRACTIONS, _FRACTIONS)

    return interval(cut.precision, cut.flagged), interval(cut.recall, ranking.positives)


def _wilson(share: float, cases: float, level: float) -> Interval:
    pull = _normal_quantile(level) ** 2 / cases
    low, high = _around(share + pull / 2, (share * (1 - share) + pull / 4) / cases, level)
    return 0.0 if share == 0 else low / (1 + pull), 1.0 if share == 1 else high / (1 + pull)


def holm(p_values: Sequence[float]) -> list[float]:
    """Raises p-values so that the chance of any false finding among them all stays at the level of one test."""
    adjusted, highest = list(p_values), 0.0
    order = sorted((p, position) for position, p in enumerate(p_values) if not math.isnan(p))
    for rank, (p, position) in enumerate(order):
        adjusted[position] = highest = max(highest, min(1.0, p * (len(order) - rank)))
    return adjusted


def compare(first: "Ranking", second: "Ranking", level: float = 0.95) -> Comparison:
    """DeLong's paired test. Both rankings must hold the same cases in the same order."""
    return compare_all([first, second], level)[0, 1]


def compare_all(rankings: Sequence["Ranking"], level: float = 0.95) -> dict[tuple[int, int], Comparison]:
    """The paired test for every pair, by their positions. Each score's placements are computed once."""
    first = rankings[0]
    for other in rankings[1:]:
        weights = [1 if ranking.weights is None else ranking.weights for ranking in (first, other)]
        same_weights = np.array_equal(weights[0], weights[1])
        if not (np.array_equal(first.labels, other.labels) and same_weights) or first.unretrieved or other.unretrieved:
            raise CutlineError(
                "A paired test needs two scores for the same cases: the same labels and weights in the same order, "
                "and no unretrieved positives."
            )
    pairs = list(combinations(range(len(rankings)), 2))
    if undefined := _why_undefined(first):
        return {
            (a, b): Comparison(rankings[a].roc_auc - rankings[b].roc_auc, (undefined, undefined), undefined)
            for a, b in pairs
        }
    squares = [_squared_differences(rankings, pairs, positive) for positive in (True, False)]
    comparisons = {}
    for (a, b), among_positives, among_negatives in zip(pairs, *squares, strict=True):
        difference = rankings[a].roc_auc - rankings[b].roc_auc
        variance = _variance(first, among_positives, among_negatives)
        z = abs(difference) / math.sqrt(variance) if variance > 1e-30 else math.inf if abs(difference) > 1e-12 else 0
        comparisons[a, b] = Comparison(difference, _around(difference, variance, level), math.erfc(z / math.sqrt(2)))
    return comparisons


def _squared_differences(rankings: Sequence["Ranking"], pairs: list[tuple[int, int]], positive: bool) -> list[float]:
    """For each pair, the squared deviations of the difference in placements, summed over one class."""
    labels, weights = rankings[0].labels, rankings[0].weights
    sums = np.zeros(len(pairs))
    # In blocks, so that memory doesn't grow with rows times scores.
    for start in range(0, len(labels), _BLOCK):
        rows = start + np.flatnonzero(labels[start : start + _BLOCK] == positive)
        with ThreadPoolExecutor(_THREADS) as pool:
            centred = list(pool.map(partial(_centred_placements, rows=rows, positive=positive), rankings))
        for position, (a, b) in enumerate(pairs):
            difference = centred[a] - centred[b]
            sums[position] += difference @ (difference if weights is None else difference * weights[rows])
    return [float(value) for value in sums]


def _centred_placements(ranking: "Ranking", rows: NDArray[np.intp], positive: bool) -> Floats:
    scores = ranking.scores[rows]
    others = ranking.counts.negatives if positive else ranking.counts.positives
    order = np.argsort(scores)  # searching in order is several times faster than at random
    above = np.empty(len(scores))
    above[order] = np.add(*others.at_least_and_above(scores[order])) / (2 * others.total)
    return (1 - above if positive else above) - ranking.roc_auc


def _variance(ranking: "Ranking", among_positives: float, among_negatives: float) -> float:
    positives, negatives = ranking.positives, ranking.negatives
    return among_positives / positives / (positives - 1) + among_negatives / negatives / (negatives - 1)


def _around(value: float, variance: float, level: float) -> Interval:
    margin = _normal_quantile(level) * math.sqrt(variance)
    return value - margin, value + margin


def _normal_quantile(level: float) -> float:
    if not 0 < level < 1:
        raise CutlineError(f"The level of an interval is between 0 and 1, such as 0.95, not {level}.")
    return NormalDist().inv_cdf((1 + level) / 2)


def _why_undefined(ranking: "Ranking") -> Undefined | None:
    if not ranking.is_counted:
        return _FRACTIONS
    if min(ranking.positives, ranking.negatives) < 2:
        return Undefined("it needs at least two cases of each class")
    return None
