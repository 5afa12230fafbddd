"""Which run is best, and whether that could be chance."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cutline.metrics import Comparison, Searches
from cutline.metrics.comparison import SIGNIFICANCE, holm, paired_t_test
from cutline.metrics.inputs import Floats
from cutline.metrics.intervals import FEW_CASES, mean_interval
from cutline.metrics.searches import all_queries

_USUAL_DEPTH = 10
_WELL_BELOW_HALF = 0.4


class Pair(NamedTuple):
    """Two runs on one measure. `first` has the higher MAP."""

    first: str
    second: str
    test: Comparison
    adjusted_p_value: float
    told_apart: bool
    wins: int
    losses: int


@dataclass(frozen=True)
class Findings:
    runs: dict[str, Searches]  # in the user's order
    ranked: list[str]  # by MAP, from the highest down
    queries: list[str]  # that any run has results for
    k: int
    pairs: dict[str, list[Pair]]  # by measure

    @property
    def lead(self) -> str:
        return self.ranked[0]

    @property
    def few_queries(self) -> bool:
        return len(self.queries) < FEW_CASES

    @property
    def same_queries(self) -> bool:
        return all(len(searches) == len(self.queries) for searches in self.runs.values())

    @property
    def lookalike_queries(self) -> int:
        """How many queries have another's name but for letter case. Identifiers can, but so does a slip in typing."""
        return len(self.queries) - len({query.casefold() for query in self.queries})

    @property
    def backwards(self) -> list[str]:
        """The runs that put relevant results last, beyond chance, as when a rank is given for the score."""
        shares = {run: self.runs[run].shares_in_order for run in self.ranked}
        return [
            run
            for run, found in shares.items()
            if len(found) >= FEW_CASES and found.mean() < _WELL_BELOW_HALF and not mean_interval(found, 0.95)[1] >= 0.5
        ]

    def values(self, run: str, measure: str) -> Floats:
        """For every query of any run, so that no run gains by leaving out a hard one."""
        return self.runs[run].on_queries(self.queries, measure)

    def rivals(self, *, told_apart: bool) -> list[str]:
        """The other runs whose MAP the test can, or can't, tell from the lead's."""
        return [pair.second for pair in self.pairs["map"] if pair.first == self.lead and pair.told_apart == told_apart]

    def best_at(self, measure: str) -> str:
        return max(self.ranked, key=lambda run: round(self.values(run, measure).mean(), 12))

    def count_without_hit(self, run: str) -> int:
        """Queries with nothing relevant in the first k."""
        return int(np.sum(self.runs[run].per_query(f"precision@{self.k}") == 0))


def examine(runs: dict[str, Searches], k: int | None) -> Findings:
    queries = all_queries(list(runs.values()))
    if k is None:
        k = min(_USUAL_DEPTH, max(int(searches.lengths.max()) for searches in runs.values()))
    ranked = sorted(runs, key=lambda name: -round(runs[name].on_queries(queries, "map").mean(), 12))
    pairs = {}
    for measure in ("map", "mrr", f"ndcg@{k}", f"precision@{k}", f"recall@{k}"):
        pairs[measure] = _pairs({name: runs[name].on_queries(queries, measure) for name in ranked})
    return Findings(runs, ranked, queries, k, pairs)


def _pairs(values: dict[str, Floats]) -> list[Pair]:
    pairs = []
    for first, second in combinations(values, 2):
        gaps = (values[first] - values[second]).round(12)
        pairs.append(Pair(first, second, paired_t_test(gaps), 1, False, int(np.sum(gaps > 0)), int(np.sum(gaps < 0))))
    adjusted = holm([pair.test.p_value for pair in pairs])
    return [
        pair._replace(adjusted_p_value=p, told_apart=len(values[pair.first]) >= FEW_CASES and p < SIGNIFICANCE)
        for pair, p in zip(pairs, adjusted, strict=True)
    ]
