"""Whether scores that claim to be probabilities come true as often as they say."""

from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.metrics.ranking import Ranking

_EDGES = np.arange(11) / 10


class Band(NamedTuple):
    low: float
    high: float
    cases: float
    predicted: float  # the mean score
    observed: float  # the share of positives


def is_probability(ranking: Ranking) -> bool:
    classes = (ranking.counts.positives.scores, ranking.counts.negatives.scores)
    return all(scores[0] >= 0 and scores[-1] <= 1 for scores in classes if len(scores))


def calibration(ranking: Ranking) -> list[Band]:
    """The bands of a tenth that hold any cases. A score on an edge counts in the higher band."""
    if not is_probability(ranking):
        raise CutlineError("Calibration needs probabilities, but some scores lie outside 0 to 1.")
    sizes, sums = [], np.zeros(10)
    for group in (ranking.counts.positives, ranking.counts.negatives):
        sizes.append(-np.diff(np.append(group.at_least(_EDGES[:-1]), 0)))
        scores = group.scores
        if ranking.weights is not None:
            scores, at_least = group.groups()
        bounds = np.searchsorted(scores, _EDGES[1:-1])
        mass = scores if ranking.weights is None else scores * -np.diff(np.append(at_least, 0))
        sums += [part.sum() for part in np.split(mass, bounds)]
    cases = np.add(*sizes).tolist()
    return [
        Band(_EDGES[band].item(), _EDGES[band + 1].item(), size, sums[band].item() / size, sizes[0][band].item() / size)
        for band, size in enumerate(cases)
        if size
    ]
