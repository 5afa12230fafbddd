"""Other projects' data and answers. CUTLINE_REFERENCE names the folder that holds the files."""

import os
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from cutline import Ranking, Searches, read_table
from cutline.data import read_predictions

FOLDER = os.environ.get("CUTLINE_REFERENCE", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="CUTLINE_REFERENCE is not set")


@pytest.mark.parametrize(
    ("weight", "roc_auc", "average_precision"),
    [(None, 0.9393138574, 0.9465570240), ("weight", 0.9324405223, 0.9422031682)],
)
def test_yardstick(weight, roc_auc, average_precision):
    path = Path(FOLDER, "two_class_example.csv")
    found = read_predictions(path, label="truth", scores=["Class1"], weight=weight, positive="Class1")
    ranking = Ranking(found.labels, found.scores["Class1"], weights=found.weights)
    assert (ranking.roc_auc, ranking.average_precision) == approx((roc_auc, average_precision), abs=5e-11)


@pytest.mark.parametrize("name", ["modelimpact_churn.csv", "modelimpact_churn_semicolons.csv"])
def test_modelimpact(name):
    table = read_table(Path(FOLDER, name))
    # A call costs 100 and a customer kept brings 2,000, so a miss gives up 1,900.
    best = Ranking(table["Churn"], table["Yes"]).least_cost(cost_fp=100, cost_fn=1900)
    assert 2000 * best.tp - 100 * best.flagged - 1000 == 70_600
    assert (best.share_flagged, best.recall) == approx((0.216, 0.738), abs=5e-4)


def test_trec_eval_for_all_queries_at_once():
    run = read_table(Path(FOLDER, "trec_run.csv"))
    found = Searches(run["query"], run["relevant"], run["score"], total_relevant=run["total_relevant"])
    results = [found.map, found.precision_at(5), found.precision_at(10), found.recall_at(100)]
    assert results == approx([0.1785, 0.2667, 0.3000, 0.4980], abs=5e-5)


def test_trec_eval():
    run = read_table(Path(FOLDER, "trec_run.csv")).sort_values("doc", ascending=False)
    results = []
    for _, rows in run.groupby("query"):
        search = Ranking(rows["relevant"], rows["score"], total_positives=rows["total_relevant"].iloc[0])
        # trec_eval breaks ties for AP too, where Cutline keeps them whole.
        untied = Ranking(
            rows["relevant"], -rows["score"].rank(method="first", ascending=False), total_positives=search.positives
        )
        results.append(
            [untied.average_precision, search.top(5).precision, search.top(10).precision, search.top(100).recall]
        )
    assert np.mean(results, axis=0) == approx([0.1785, 0.2667, 0.3000, 0.4980], abs=5e-5)
