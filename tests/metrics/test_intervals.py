"""The intervals for AP, precision and recall, Holm's adjustment, and the choices that reports rely on."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, chi2, norm, ttest_1samp
from sklearn.metrics import average_precision_score, f1_score

from cutline import Ranking, Undefined
from cutline.metrics.comparison import holm, mcnemar_p_value, paired_t_test
from cutline.metrics.intervals import cut_intervals


def draw(random, rows, rate=0.2, gap=1.2):
    labels = random.random(rows) < rate
    return labels, random.normal(labels * gap)


def test_the_ap_interval_matches_numerical_derivatives():
    labels, scores = draw(np.random.default_rng(0), 120)
    scores, step = scores.round(1), 1e-6
    ap = average_precision_score(labels, scores)
    slopes = [
        (average_precision_score(labels, scores, sample_weight=1 + step * row) - ap) / step for row in np.eye(120)
    ]
    margin = 1.959964 * np.linalg.norm(slopes) / (ap * (1 - ap))
    expected = [1 / (1 + (1 - ap) / ap * math.exp(side * margin)) for side in (1, -1)]
    assert Ranking(labels, scores).average_precision_interval() == approx(expected, abs=1e-5)


@pytest.mark.parametrize(("rows", "rate", "gap"), [(500, 0.2, 1.2), (2000, 0.03, 2), (200, 0.5, 0.5)])
def test_the_ap_interval_covers_the_truth(rows, rate, gap):
    random = np.random.default_rng(1)
    truth = Ranking(*draw(random, 2_000_000, rate, gap)).average_precision
    intervals = [Ranking(*draw(random, rows, rate, gap)).average_precision_interval() for _ in range(1000)]
    assert 0.925 < np.mean([low < truth < high for low, high in intervals]) < 0.975


def test_the_ap_interval_needs_enough_cases():
    assert all(isinstance(end, Undefined) for end in Ranking([1, 0, 1, 0], [4, 3, 2, 1]).average_precision_interval())


@pytest.mark.parametrize("threshold", [-9, 0, 1, 2.5])
def test_wilson_matches_scipy(threshold):
    ranking = Ranking(*draw(np.random.default_rng(2), 300))
    cut = ranking.at(threshold)
    for interval, whole in zip(cut_intervals(cut, True), (cut.flagged, ranking.positives), strict=True):
        assert interval == approx(tuple(binomtest(cut.tp, whole).proportion_ci(method="wilson")))


@pytest.mark.parametrize(("positives", "negatives"), [(10, 200), (15, 15), (15, 1000), (40, 400), (200, 1000)])
@pytest.mark.parametrize(("truth", "spread"), [(0.5, 1), (0.75, 1), (0.9, 1), (0.97, 1), (0.85, 2)])
def test_the_roc_auc_interval_holds_its_level(positives, negatives, truth, spread):
    """In 500 draws, a true 95% falls below 92% about once in a thousand seeds."""
    random, labels = np.random.default_rng(5), np.arange(positives + negatives) < positives
    centres, spreads = labels * norm.ppf(truth) * math.hypot(1, spread), np.where(labels, spread, 1)
    intervals = [Ranking(labels, random.normal(centres, spreads)).roc_auc_interval() for _ in range(500)]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.92
    assert np.mean([high - low for low, high in intervals]) < 1.4 / math.sqrt(min(positives, negatives / 2))


@pytest.mark.parametrize("size", [2, 3, 4, 5, 30, 31, 2000, 20_000])
def test_the_t_test_matches_scipy(size):
    differences = np.random.default_rng(size).normal(1 / math.sqrt(size), size=size)
    found, expected = paired_t_test(differences), ttest_1samp(differences, 0)
    assert (found.p_value, *found.interval) == approx((expected.pvalue, *expected.confidence_interval()), rel=1e-6)


def test_mcnemar_is_the_textbooks():
    assert mcnemar_p_value(np.repeat([1.0, 0, -1], [25, 70, 12])) == approx(chi2.sf((25 - 12 - 1) ** 2 / 37, 1))


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, math.nan, 0.7]) == approx([1, math.nan, 1], nan_ok=True)


def test_best_f1():
    labels, scores = draw(np.random.default_rng(3), 80)
    assert Ranking(labels, scores).best_f1().f1 == approx(max(f1_score(labels, scores >= value) for value in scores))


def test_detail_thins_the_curve_and_changes_no_result():
    labels, scores = draw(np.random.default_rng(4), 5000)
    full, light = Ranking(labels, scores), Ranking(labels, scores, detail=60)
    assert len(light.curve(300).thresholds) <= 60 < len(full.curve(300).thresholds)
    assert (light.average_precision, light.within(0.1)) == (full.average_precision, full.within(0.1))
