"""Metrics for a ranked list of cases. Numpy only, no input or output."""

from cutline.metrics.comparison import Comparison, compare
from cutline.metrics.cut import Cut, Undefined
from cutline.metrics.ranking import Ranking, rule
from cutline.metrics.words import Words

__all__ = ["Comparison", "Cut", "Ranking", "Undefined", "Words", "compare", "rule"]
