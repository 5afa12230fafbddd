"""The verdict on several classes, and which of them to draw."""

from typing import Literal, NamedTuple

import numpy as np

from cutline.charts.classes import weakest
from cutline.metrics import Classification, Ranking
from cutline.metrics.comparison import SIGNIFICANCE, mcnemar_p_value
from cutline.metrics.intervals import FEW_CASES
from cutline.report.binary.findings import CASES_BETWEEN_CUTOFFS

Verdict = Literal["one_class", "perfect", "untested", "no_better", "better", "worse"]

_MOST_DRAWN = 4


class Guessing(NamedTuple):
    """How the predictions compare with always naming the commonest class."""

    commonest: str
    accuracy: float
    verdict: Verdict


def against_guessing(classes: Classification) -> Guessing:
    sizes, correct = classes.confusion.sum(axis=1), classes.confusion.diagonal()
    commonest = int(sizes.argmax())
    gained, lost = correct.sum() - correct[commonest], sizes[commonest] - correct[commonest]
    verdict: Verdict
    if np.count_nonzero(sizes) == 1:
        verdict = "one_class"
    elif not classes.most_confused(1):
        verdict = "perfect"
    elif not classes.is_counted or classes.total - sizes[commonest] < FEW_CASES:
        verdict = "untested"
    else:
        p_value = mcnemar_p_value(np.array([1.0, -1.0]), np.array([gained, lost]))
        if gained > lost:
            verdict = "better" if p_value < SIGNIFICANCE else "no_better"
        else:
            # Any class might have been the commonest in this sample, and the one that is flatters guessing.
            verdict = "worse" if p_value * len(sizes) < SIGNIFICANCE else "no_better"
    return Guessing(classes.classes[commonest], sizes[commonest].item() / classes.total, verdict)


def drawn_curves(classes: Classification) -> dict[str, Ranking]:
    """The classes with the lowest ROC AUC, in their own order."""
    drawn = {result.name for result in weakest(classes.results, "roc_auc")[:_MOST_DRAWN]}
    return {
        name: classes.ranking(name).with_spaced_cutoffs(60, CASES_BETWEEN_CUTOFFS)
        for name in classes.classes
        if name in drawn
    }
