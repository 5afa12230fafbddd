"""Confidence intervals, from counts."""

import math
from collections.abc import Callable
from functools import cache
from statistics import NormalDist

import numpy as np

from cutline.errors import CutlineError
from cutline.metrics.counts import Amounts, Counts
from cutline.metrics.cut import Cut, Undefined
from cutline.metrics.inputs import Floats

Interval = tuple[float, float]

FEW_CASES = 10  # in a class: below this, no conclusion is drawn from a test
FRACTIONS = Undefined("the weights are not whole numbers, so they don't say how many cases there are")
_ENOUGH_MISPLACED = 15


def auc_interval(counts: Counts, positives: float, auc: float, level: float) -> Interval:
    """DeLong's interval, and where that is too narrow, whatever Newcombe's adds to it."""
    if (reason := why_no_variance(counts, positives)) is not None:
        return reason, reason
    negatives = counts.negatives.total
    variance = _delong_variance(counts, positives, auc)
    low, high = around(auc, variance, level)
    # DeLong's variance comes from the few cases that are ranked badly. A sample that happens to lack them has both
    # a high AUC and a small variance, so its interval misses the truth.
    if min(positives, negatives) * min(auc, 1 - auc) < _ENOUGH_MISPLACED:
        for end in (*_newcombe_interval(auc, positives, negatives, level), *_logit_interval(auc, variance, level)):
            low, high = min(low, end), max(high, end)
    return max(0.0, low), min(1.0, high)


def _delong_variance(counts: Counts, positives: float, auc: float) -> float:
    steps, negatives = counts.steps, counts.negatives.total
    unretrieved = positives - counts.positives.total
    # A case's placement is the share of the other class that it is rightly ordered against. It is the same for
    # all negatives between two steps, so the variance needs no pass over the rows.
    placements = 1 - (steps.fp + steps.fp_before) / (2 * negatives)
    among_positives = np.sum((steps.tp - steps.tp_before) * (placements - auc) ** 2) + unretrieved * auc**2
    tied = np.sum((steps.fp - steps.fp_before) * ((steps.tp + steps.tp_before) / (2 * positives) - auc) ** 2)
    gaps = np.append(steps.fp_before, negatives) - np.append(0, steps.fp)
    between = np.sum(gaps * (np.append(0, steps.tp) / positives - auc) ** 2)
    return float(among_positives / positives / (positives - 1) + (tied + between) / negatives / (negatives - 1))


def _newcombe_interval(auc: float, positives: float, negatives: float, level: float) -> Interval:
    """Every AUC that lies within its own margin of the measured one, by Hanley and McNeil's variance."""
    z, mean_size = _normal_quantile(level), (positives + negatives) / 2

    def is_too_far(true: float) -> bool:
        spread = 1 + (mean_size - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return (auc - true) ** 2 > z**2 * true * (1 - true) * spread / (positives * negatives)

    return _boundary(is_too_far, auc, 0), _boundary(is_too_far, auc, 1)


def _logit_interval(share: float, variance: float, level: float) -> Interval:
    if not 0 < share < 1:
        return share, share
    low, high = around(math.log(share / (1 - share)), variance / (share * (1 - share)) ** 2, level)
    return (1 + math.tanh(low / 2)) / 2, (1 + math.tanh(high / 2)) / 2


def average_precision_interval(counts: Counts, positives: float, ap: float, level: float) -> Interval:
    """The variance is the sum over cases of the squared change in AP for a little more of that case."""
    if not counts.is_counted:
        return FRACTIONS, FRACTIONS
    steps = counts.steps
    few = min(positives, counts.negatives.total) < FEW_CASES
    if few or not 0 < ap < 1:
        reason = f"it needs at least {FEW_CASES} cases of each class" if few else f"it is exactly {ap:g}"
        return Undefined(reason), Undefined(reason)

    def from_here_on(amounts: Amounts) -> Floats:
        """A case changes the precision of its own step and of every later one."""
        changes = (steps.tp - steps.tp_before) / np.square(steps.tp + steps.fp, dtype=float) * amounts
        return np.cumsum(changes[::-1])[::-1]

    squares = np.sum(
        (from_here_on(steps.fp) + steps.tp / (steps.tp + steps.fp) - ap) ** 2 * (steps.tp - steps.tp_before)
    )
    squares += np.sum(from_here_on(steps.tp) ** 2 * np.diff(steps.fp, prepend=0))
    unretrieved = positives - counts.positives.total
    return _logit_interval(ap, (squares + unretrieved * ap**2) / positives**2, level)


def cut_intervals(cut: Cut, is_counted: bool, level: float = 0.95) -> tuple[Interval, Interval]:
    """The intervals for the precision and the recall of a cut."""
    return (
        share_interval(cut.precision, cut.flagged, is_counted, level),
        share_interval(cut.recall, cut.tp + cut.fn, is_counted, level),
    )


def share_interval(share: float, cases: float, is_counted: bool = True, level: float = 0.95) -> Interval:
    """Wilson's interval for a share of so many cases."""
    if isinstance(share, Undefined):
        return share, share
    if not is_counted:
        return FRACTIONS, FRACTIONS
    pull = _normal_quantile(level) ** 2 / cases
    low, high = around(share + pull / 2, (share * (1 - share) + pull / 4) / cases, level)
    return 0.0 if share == 0 else low / (1 + pull), 1.0 if share == 1 else high / (1 + pull)


def mean_interval(values: Floats, level: float = 0.95) -> Interval:
    """Student's interval for the mean."""
    _require_level(level)
    if len(values) < 2:
        reason = Undefined("it needs at least two values")
        return reason, reason
    margin = _student_quantile(level, len(values) - 1) * float(values.std(ddof=1)) / math.sqrt(len(values))
    return float(values.mean()) - margin, float(values.mean()) + margin


def student_p_value(t: float, freedom: int) -> float:
    """The chance of a t this far from 0 on either side. For whole degrees of freedom it is a finite series."""
    angle = math.atan(abs(t) / math.sqrt(freedom))
    sine, cosine = math.sin(angle), math.cos(angle)
    numerators = np.arange(1 + freedom % 2, freedom - 2, 2)
    series = 1 + float(np.cumprod(numerators / (numerators + 1) * cosine**2).sum())
    if freedom == 1:
        inside = 2 * angle / math.pi
    elif freedom % 2:
        inside = 2 * (angle + sine * cosine * series) / math.pi
    else:
        inside = sine * series
    return max(0.0, 1 - inside)


@cache
def _student_quantile(level: float, freedom: int) -> float:
    if freedom > 10_000:  # the series grows long, and one correction to the normal quantile is as exact
        z = _normal_quantile(level)
        return z + (z**3 + z) / (4 * freedom)
    return _boundary(lambda t: student_p_value(t, freedom) < 1 - level, 0, 1 / (1 - level))


def around(value: float, variance: float, level: float) -> Interval:
    margin = _normal_quantile(level) * math.sqrt(variance)
    return value - margin, value + margin


def why_no_variance(counts: Counts, positives: float) -> Undefined | None:
    if not counts.is_counted:
        return FRACTIONS
    if min(positives, counts.negatives.total) < 2:
        return Undefined("it needs at least two cases of each class")
    return None


def _boundary(is_outside: Callable[[float], bool], inside: float, outside: float) -> float:
    """Bisects between a value that is inside and one that is not."""
    for _ in range(60):
        middle = (inside + outside) / 2
        if is_outside(middle):
            outside = middle
        else:
            inside = middle
    return inside


def _normal_quantile(level: float) -> float:
    _require_level(level)
    return NormalDist().inv_cdf((1 + level) / 2)


def _require_level(level: float) -> None:
    if not 0 < level < 1:
        raise CutlineError(f"The level of an interval is between 0 and 1, such as 0.95, not {level}.")
