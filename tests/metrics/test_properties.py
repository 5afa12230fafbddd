"""The counts core against scikit-learn and against slow, obvious implementations."""

import math
from itertools import permutations
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import rankdata
from sklearn import metrics as sk

from cutline import CutlineError, Ranking, Undefined, compare, rule
from cutline.metrics import comparison, curves

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
SCORES = st.sampled_from([-math.inf, -2.5, -0.0, 0.0, 1.0, 3.0, math.inf]) | st.floats(-5, 5)
WHOLE = st.integers(0, 4)
# Eighths add up exactly, so that a slow sum and a fast one agree on which side of a limit they fall.
EIGHTHS = st.integers(0, 24).map(lambda eighths: eighths / 8)


@st.composite
def cases(draw, weights=(None, WHOLE, EIGHTHS), most=20, each_class=0):
    """Labels, scores and weights (or None), with at least `each_class` weighty rows in each class."""
    weight = draw(st.sampled_from(weights))
    score = draw(st.sampled_from([SCORES, st.integers(0, 2), st.just(0.5)]))
    rows = [(bool(row % 2), draw(score), 1) for row in range(2 * each_class)] or [(draw(st.booleans()), draw(score), 1)]
    rows += draw(st.lists(st.tuples(st.booleans(), score, st.just(1) if weight is None else weight), max_size=most))
    labels, scores, sizes = map(np.array, zip(*draw(st.permutations(rows)), strict=True))
    return labels, scores.astype(float), None if weight is None else sizes


def rank(case, **options):
    return Ranking(case[0], case[1], weights=case[2], **options)


def sizes_of(case):
    return np.ones(len(case[0]), dtype=int) if case[2] is None else case[2]


def slow_counts(case, flagged):
    labels, sizes = case[0], sizes_of(case)
    return tuple(
        sizes[rows].sum() for rows in (flagged & labels, flagged & ~labels, ~flagged & labels, ~flagged & ~labels)
    )


def thresholds_of(case):
    return sorted(set(case[1][sizes_of(case) > 0]), reverse=True)


def every_cut(case):
    """The counts with nothing flagged, and then at each threshold from the highest down."""
    flags = [np.zeros(len(case[0]), dtype=bool)] + [case[1] >= threshold for threshold in thresholds_of(case)]
    return [slow_counts(case, flagged) for flagged in flags]


def counts_of(cut):
    return cut.tp, cut.fp, cut.fn, cut.tn


def raw_rows(case):
    return np.repeat(case[0], sizes_of(case)), np.repeat(case[1], sizes_of(case)), None


def pair_wins(labels, scores):
    high, low = scores[labels][:, None], scores[~labels][None, :]
    return (high > low) + (high == low) / 2


def delong_variance(wins):
    return wins.mean(axis=1).var(ddof=1) / wins.shape[0] + wins.mean(axis=0).var(ddof=1) / wins.shape[1]


@seeded
@given(cases(weights=(None, WHOLE, st.just(0) | st.floats(0.01, 100)), each_class=1))
def test_areas_and_curves_agree_with_scikit_learn(case):
    labels, scores, weights = case
    ranks = rankdata(scores)  # scikit-learn refuses infinite scores
    ranking = rank(case)
    assert ranking.average_precision == approx(sk.average_precision_score(labels, ranks, sample_weight=weights))
    assert ranking.roc_auc == approx(sk.roc_auc_score(labels, ranks, sample_weight=weights))
    curve = ranking.curve()
    precision, recall, _ = sk.precision_recall_curve(labels, ranks, sample_weight=weights)
    assert curve.precision == approx(precision[-2::-1])
    assert curve.recall == approx(recall[-2::-1])
    rate, _, _ = sk.roc_curve(labels, ranks, sample_weight=weights, drop_intermediate=False)
    assert curve.false_positive_rate == approx(rate[1:])
    assert curve.thresholds.tolist() == thresholds_of(case)


@seeded
@given(cases(), SCORES)
def test_a_threshold_and_a_rule_agree_with_scikit_learn(case, threshold):
    labels, scores, weights = case
    flagged = scores >= threshold
    cut = rank(case).at(threshold)
    assert counts_of(cut) == counts_of(rule(labels, flagged, weights=weights)) == slow_counts(case, flagged)
    expected = sk.precision_recall_fscore_support(
        labels, flagged, beta=2, average="binary", sample_weight=weights, zero_division=np.nan
    )
    assert (cut.precision, cut.recall, cut.f_score(2)) == approx(expected[:3], nan_ok=True)
    assert cut.accuracy == approx(np.average(labels == flagged, weights=weights))
    if cut.tp:
        assert cut.lift == approx(expected[0] / np.average(labels, weights=weights))


@seeded
@given(cases(weights=(None,), most=5))
def test_tie_rules_cover_every_order_of_the_rows(case):
    labels, scores = case[0].tolist(), case[1].tolist()
    orders = [sorted(order, key=lambda row: -scores[row]) for order in permutations(range(len(labels)))]
    for k in range(len(labels) + 2):
        caught = [sum(labels[row] for row in order[:k]) for order in orders]
        expected = {"order": caught[0], "expected": np.mean(caught), "best": max(caught), "worst": min(caught)}
        for ties, tp in expected.items():
            cut = rank(case).top(k, ties=ties)
            assert (cut.tp, cut.flagged, cut.total) == (approx(tp), min(k, len(labels)), len(labels))


@seeded
@given(cases(weights=(EIGHTHS,)), EIGHTHS)
def test_top_k_takes_part_of_a_weighted_row(case, k):
    labels, scores, _ = raw_rows((case[0], case[1], (case[2] * 8).astype(int)))
    assert rank(case).top(k).tp == labels[np.argsort(-scores, kind="stable")][: int(k * 8)].sum() / 8


@seeded
@given(cases(), st.integers(0, 30))
def test_within_is_the_largest_whole_cut_that_fits(case, places):
    share = min(places / 16, 1.0)
    for capacity, room in ((places, places), (share, share * sizes_of(case).sum())):
        fitting = [counts for counts in every_cut(case) if counts[0] + counts[1] <= room]
        assert counts_of(rank(case).within(capacity)) == fitting[-1]


@seeded
@given(cases(), st.integers(0, 5), st.integers(0, 5))
def test_least_cost_is_the_first_of_the_cheapest_cuts(case, cost_fp, cost_fn):
    cheapest = min(every_cut(case), key=lambda counts: cost_fp * counts[1] + cost_fn * counts[2])
    assert counts_of(rank(case).least_cost(cost_fp=cost_fp, cost_fn=cost_fn)) == cheapest


@seeded
@given(cases(each_class=1), st.integers(1, 9).map(lambda eighths: eighths / 8))
def test_a_minimum_precision_or_recall_is_met_or_refused(case, minimum):
    ranking, cuts = rank(case), every_cut(case)[1:]
    precise = [counts for counts in cuts if counts[0] >= minimum * (counts[0] + counts[1])]
    thorough = [counts for counts in cuts if counts[0] >= minimum * (counts[0] + counts[2])]
    for choose, qualifying in (
        (ranking.with_precision, sorted(precise, key=lambda counts: -counts[0])),
        (ranking.with_recall, thorough),
    ):
        if qualifying:
            assert counts_of(choose(minimum)) == qualifying[0]
        else:
            with pytest.raises(CutlineError, match="No threshold has"):
                choose(minimum)


@seeded
@given(cases(weights=(WHOLE,), each_class=2), st.integers(0, 30))
def test_grouped_counts_equal_raw_rows(case, k):
    grouped, raw = rank(case), rank(raw_rows(case))
    assert (grouped.average_precision, grouped.roc_auc) == (raw.average_precision, raw.roc_auc)
    assert grouped.roc_auc_interval() == raw.roc_auc_interval()
    assert grouped.within(k) == raw.within(k)
    for ties in ("order", "expected", "best", "worst"):
        assert grouped.top(k, ties=ties) == raw.top(k, ties=ties)
    assert grouped.curve(k).thresholds.tolist() == raw.curve(k).thresholds.tolist()


@seeded
@given(cases(weights=(None, WHOLE), each_class=2), st.integers(0, 3))
def test_the_interval_is_never_narrower_than_delongs(case, unretrieved):
    wins = pair_wins(*raw_rows(case)[:2])
    wins = np.vstack([wins, np.zeros((unretrieved, wins.shape[1]))])
    margin = NormalDist().inv_cdf(0.95) * math.sqrt(delong_variance(wins))
    expected = max(0, wins.mean() - margin), min(1, wins.mean() + margin)
    low, high = rank(case, total_positives=len(wins)).roc_auc_interval(0.9)
    assert low <= expected[0] + 1e-9 and high >= expected[1] - 1e-9


def test_with_many_cases_the_interval_is_exactly_delongs():
    random = np.random.default_rng(0)
    labels = random.random(600) < 0.3
    scores = random.normal(labels).round(1)
    wins = pair_wins(labels, scores)
    wins = np.vstack([wins, np.zeros((3, wins.shape[1]))])
    margin = NormalDist().inv_cdf(0.95) * math.sqrt(delong_variance(wins))
    found = Ranking(labels, scores, total_positives=len(wins)).roc_auc_interval(0.9)
    assert found == approx((wins.mean() - margin, wins.mean() + margin), abs=1e-12)


@seeded
@given(cases(weights=(None, WHOLE), each_class=2), st.data())
def test_the_paired_test_is_delongs_by_its_definition(case, data):
    other = case[0], np.array([data.draw(SCORES) for _ in case[0]]), case[2]
    gaps = pair_wins(*raw_rows(case)[:2]) - pair_wins(*raw_rows(other)[:2])
    error = math.sqrt(delong_variance(gaps))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(comparison, "_BLOCK", 7)
        found = compare(rank(case), rank(other))
    margin = NormalDist().inv_cdf(0.975) * error
    assert found.difference == approx(gaps.mean(), abs=1e-12)
    assert found.interval == approx((gaps.mean() - margin, gaps.mean() + margin), abs=1e-9)
    if error > 1e-12:
        assert found.p_value == approx(2 * NormalDist().cdf(-abs(gaps.mean()) / error), abs=1e-9)
    else:
        assert found.p_value == (1 if gaps.mean() == 0 else 0)


@seeded
@given(cases(each_class=1), st.integers(1, 5))
def test_unretrieved_positives_lower_recall_and_leave_precision(case, missing):
    retrieved = rank(case)
    search = rank(case, total_positives=retrieved.positives + missing)
    share = retrieved.positives / search.positives
    assert search.average_precision == approx(retrieved.average_precision * share)
    assert search.at(-math.inf).recall == approx(share)
    assert search.top(3).precision == retrieved.top(3).precision


@seeded
@given(cases(), st.lists(st.integers(1, 400).map(lambda eighths: eighths / 8), min_size=1))
def test_score_at_depth_is_the_highest_threshold_that_flags_that_many(case, depths):
    flagged = {threshold: sizes_of(case)[case[1] >= threshold].sum() for threshold in thresholds_of(case)}
    expected = [max((t for t in flagged if flagged[t] >= depth), default=min(flagged)) for depth in depths]
    assert rank(case).counts.score_at_depth(depths).tolist() == expected


@seeded
@given(cases(weights=(None, WHOLE, st.floats(0.01, 100)), most=40), st.integers(5, 15))
def test_a_spread_is_real_thresholds_down_to_the_last(case, most):
    spread, every = rank(case).counts.spread(most).tolist(), thresholds_of(case)
    assert spread == [threshold for threshold in every if threshold in spread]
    assert len(spread) <= most
    assert spread[-1] == every[-1]
    assert spread == every or len(every) > most


def test_a_spread_of_a_long_list_leaves_no_large_gap():
    random = np.random.default_rng(0)
    labels = random.random(20_000) < 0.05
    curve = Ranking(labels, random.normal(labels)).curve(200)
    assert np.diff(curve.recall, prepend=0).max() < 0.02
    assert np.diff(curve.share_flagged, prepend=0).max() < 0.02


@seeded
@given(cases(each_class=1))
def test_every_point_of_the_drawn_path_can_be_reached(case):
    ranking = rank(case)
    tp, fp = curves.path_in_counts(ranking.counts, ranking.counts.thresholds)
    corners = np.array(every_cut(case), dtype=float)
    depths = corners[:, 0] + corners[:, 1]
    assert tp == approx(np.interp(tp + fp, depths, corners[:, 0]))
    assert (np.diff(tp + fp) > 0).all()
    assert set(depths) <= set(tp + fp)


@seeded
@given(cases(each_class=1), st.integers(1, 16))
def test_precision_at_a_recall_is_interpolated_in_counts(case, sixteenths):
    cuts, recall = every_cut(case), sixteenths / 16
    caught = recall * cuts[-1][0]
    step = next(step for step, counts in enumerate(cuts) if counts[0] >= caught)
    alarms = np.interp(caught, [cuts[step - 1][0], cuts[step][0]], [cuts[step - 1][1], cuts[step][1]])
    assert rank(case).precision_at_recall(recall) == approx(caught / (caught + alarms))


@pytest.mark.parametrize("labels", [[1], [0], [1, 1, 1], [0, 0, 0]])
def test_one_class_has_no_areas(labels):
    ranking = Ranking(labels, range(len(labels)))
    for value in (ranking.average_precision, ranking.roc_auc, *ranking.roc_auc_interval(), ranking.at(9).precision):
        assert isinstance(value, Undefined)
        assert f"{value:.2f}".startswith("not defined (")
    assert ranking.base_rate == labels[0]


def test_a_share_of_the_cases_is_not_lost_to_rounding():
    ranking = Ranking(np.arange(100) % 2, np.arange(100))
    assert [ranking.places(percent / 100) for percent in range(101)] == list(range(101))


def test_tenths_that_add_up_to_the_capacity_fit_it():
    ranking = Ranking(np.arange(60) % 2, np.arange(60), weights=np.full(60, 0.1))
    assert [ranking.within(places).threshold for places in range(1, 7)] == [50, 40, 30, 20, 10, 0]


def test_huge_counts_do_not_overflow():
    labels, scores = [1, 0, 1, 0], [4, 3, 2, 1]
    ranking = Ranking(labels, scores, weights=[10**12] * 4)
    assert (ranking.roc_auc, ranking.average_precision) == approx((0.75, 5 / 6))
    assert ranking.roc_auc_interval() == approx((0.75, 0.75), abs=1e-5)
