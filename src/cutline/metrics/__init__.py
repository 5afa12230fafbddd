"""Metrics for ranked cases, several classes and searches. Numpy only, no input or output."""

from cutline.metrics.classification import Classification
from cutline.metrics.comparison import Comparison, compare
from cutline.metrics.cut import Cut, Undefined
from cutline.metrics.ranking import Ranking, rule
from cutline.metrics.searches import Searches
from cutline.metrics.words import Words

__all__ = ["Classification", "Comparison", "Cut", "Ranking", "Searches", "Undefined", "Words", "compare", "rule"]
