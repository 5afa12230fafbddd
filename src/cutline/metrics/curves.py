"""Precision-recall and ROC curves, and the areas that summarise them."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.counts import Amounts, Counts
from cutline.metrics.inputs import Floats


class Curve(NamedTuple):
    """One entry for each cut-off, from the highest down. No end point is invented; NaN means not defined."""

    thresholds: Floats
    tp: Amounts
    fp: Amounts
    precision: Floats
    recall: Floats
    false_positive_rate: Floats
    share_flagged: Floats


def curve_at(counts: Counts, thresholds: Floats, positives: float, total: float) -> Curve:
    tp, fp = counts.at(thresholds)
    with np.errstate(invalid="ignore"):
        return Curve(thresholds, tp, fp, tp / (tp + fp), tp / positives, fp / counts.negatives.total, (tp + fp) / total)


def average_precision(counts: Counts, positives: float, negatives_weight: float = 1) -> float:
    """The step sum: each gain in recall, times the precision at which it is gained."""
    steps = counts.steps
    precision = steps.tp / (steps.tp + steps.fp * negatives_weight)
    return min(1.0, float(np.sum((steps.tp - steps.tp_before) * precision) / positives))


def roc_auc(counts: Counts, positives: float) -> float:
    """The share of positive-negative pairs in the right order. A tie counts half."""
    steps, negatives = counts.steps, counts.negatives.total
    beaten = negatives - (steps.fp + steps.fp_before) / 2
    return min(1.0, float(np.sum((steps.tp - steps.tp_before) * beaten) / positives / negatives))


def false_positives_at(counts: Counts, caught: float) -> float:
    """False alarms on the way to `caught` true positives, when a tie is flagged a bit at a time."""
    steps = counts.steps
    step = min(int(np.searchsorted(steps.tp, caught * (1 - 1e-12))), len(steps.tp) - 1)
    share = (caught - steps.tp_before[step]) / (steps.tp[step] - steps.tp_before[step])
    return float(steps.fp_before[step] + share * (steps.fp[step] - steps.fp_before[step]))


def path_in_counts(counts: Counts, thresholds: Floats, points: int = 60) -> tuple[Floats, Floats]:
    """True and false positives along the curve from the origin, with extra points inside each large tie.

    Inside a tie both counts grow in proportion, so precision bends (Davis and Goadrich, 2006). A straight line
    between the two ends would pass through points that no cut can reach.
    """
    if counts.least_gap:  # the counts just above a cut-off would give away the case that is at it
        ends = np.vstack([(0.0, 0.0), np.column_stack(counts.at(thresholds))])
    else:
        ends = np.column_stack([*counts.above(thresholds), *counts.at(thresholds)]).reshape(-1, 2).astype(float)
    ends = ends[np.append(True, (ends[1:] != ends[:-1]).any(axis=1))]
    depth = ends.sum(axis=1)
    gains = np.diff(ends[:, 0]) / max(counts.positives.total, np.finfo(float).tiny)
    inside = [
        # Squared spacing, because the bend is sharpest where a tie begins.
        depth[step] + (depth[step + 1] - depth[step]) * np.linspace(0, 1, int(gains[step] * points) + 4) ** 2
        for step in np.flatnonzero((gains > 1 / points) & (np.diff(ends[:, 1]) > 0))
    ]
    depths = np.unique(np.concatenate([depth, *inside]))
    return np.interp(depths, depth, ends[:, 0]), np.interp(depths, depth, ends[:, 1])
