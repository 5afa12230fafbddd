"""make_report: its numbers against scikit-learn and brute force, and its verdict on odd data."""

import csv
import io
import json
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from report_pages import text_of, verdict_of
from sklearn.metrics import average_precision_score, roc_auc_score

from cutline import CutlineError
from cutline.report import make_report

RANDOM = np.random.default_rng(1)
Y = (RANDOM.random(1000) < 0.2).astype(int)
GOOD = 1 / (1 + np.exp(-RANDOM.normal(1.5 * Y - 1.5)))
NOISE = RANDOM.random(1000)


def report_of(scores, labels=Y, **options):
    scores = scores if isinstance(scores, dict) else {"s": scores}
    return make_report(pd.DataFrame({"y": labels, **scores}), label="y", scores=list(scores), **options)


def to_rounding_error(metrics):
    """Sums taken in another order differ in their last digits."""
    return json.loads(json.dumps(metrics), parse_float=lambda text: approx(float(text), rel=1e-12, abs=0))


def test_summaries_match_scikit_learn():
    scores = {"good": GOOD, "coarse": GOOD.round(1), "noise": NOISE}
    metrics = report_of(scores).metrics
    assert (metrics["rows"], metrics["positives"], metrics["best_score"]) == (1000, Y.sum(), "good")
    for name, values in scores.items():
        assert metrics["scores"][name]["roc_auc"] == approx(roc_auc_score(Y, values), abs=1e-12)
        assert metrics["scores"][name]["average_precision"] == approx(average_precision_score(Y, values), abs=1e-12)
    pair = metrics["comparisons"][1]
    assert (pair["scores"], pair["told_apart"]) == (["good", "noise"], True)
    assert pair["roc_auc_difference"] == approx(roc_auc_score(Y, GOOD) - roc_auc_score(Y, NOISE))


@pytest.mark.parametrize("capacity", [None, 60, 0.9])
def test_the_cut_is_the_cheapest_that_fits(capacity):
    scores, room = GOOD.round(2), {None: 1000, 60: 60, 0.9: 900}[capacity]
    choices = [flags for value in [*set(scores), 2] if (flags := scores >= value).sum() <= room]
    least = min((flags & (Y == 0)).sum() + 7 * (~flags & (Y == 1)).sum() for flags in choices)
    report = report_of(scores, capacity=capacity, cost_fp=1, cost_fn=7)
    assert report.metrics["scores"]["s"]["cut"]["cost"] == least
    assert f"the total cost is {least:,}." in verdict_of(report)


@pytest.mark.parametrize("scores", [GOOD, 0.5 + GOOD * 1e-9, GOOD * -1e7, GOOD * 1e-20])
def test_the_written_cutoff_flags_what_the_verdict_says(scores):
    cutoff, flagged = re.search(
        r"is (\S+) or more\. That flags (\d+)", verdict_of(report_of(scores, capacity=137))
    ).groups()
    assert (scores >= float(cutoff.replace(",", ""))).sum() == int(flagged) == 137


ODD = {
    "good": (GOOD, Y, "better", "“s” ranks better than guessing"),
    "useless": (NOISE, Y, "no_better", "doesn't show that “s” ranks better"),
    "inverted": (-GOOD, Y, "inverted", "ROC AUC is well below 0.5"),
    "perfect": (Y + GOOD / 2, Y, "perfect", "separates these cases perfectly"),
    "constant": (0.5, Y, "constant", "gives them all the same score"),
    "yes or no": (1 * (GOOD > 0.4), Y, "better", "“s” ranks better than guessing"),
    "infinite": (np.where(GOOD > 0.6, np.inf, np.where(GOOD < 0.1, -np.inf, GOOD)), Y, "better", "ranks better"),
    "no positives": (GOOD, 0 * Y, "one_class", "no case is positive"),
    "no negatives": (GOOD, 0 * Y + 1, "one_class", "every case is positive"),
    "three rows": ([0.9, 0.2, 0.9], [1, 0, 0], "untested", "may be chance"),
    "one row": ([0.9], [1], "one_class", "can't be judged"),
}
GOALS = [{}, {"capacity": 0.1}, {"cost_fp": 1, "cost_fn": 5}, {"capacity": 5000, "cost_fp": 0, "cost_fn": 1}]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("goal", GOALS, ids=str)
@pytest.mark.parametrize("case", ODD)
def test_odd_data_gets_a_true_verdict(case, goal):
    scores, labels, verdict, phrase = ODD[case]
    report = report_of(scores, labels, **goal)
    assert json.loads(json.dumps(report.metrics, allow_nan=False))["scores"]["s"]["verdict"] == verdict
    assert phrase in verdict_of(report)
    assert not re.search(r"\b(nan|None)\b|\*\*|\{[{%]|:::", text_of(report.html))


def test_undefined_is_null():
    score = report_of(GOOD, 0 * Y).metrics["scores"]["s"]
    assert (score["roc_auc"], score["average_precision"], score["roc_auc_ci95"]) == (None, None, [None, None])


def test_a_tie_at_the_capacity_gives_a_range():
    report = report_of([2] * 4 + [1] * 6, [1, 1, 1, 0, 1, 0, 0, 0, 0, 0], capacity=2)
    assert report.metrics["scores"]["s"]["top"] == {"k": 2, "tp_expected": 1.5, "tp_worst": 1, "tp_best": 2}
    assert "No whole cut-off fits the capacity of 2 cases, because 4 share the highest score" in verdict_of(report)
    assert "1.5 on average: 1 at worst and 2 at best" in verdict_of(report)


@pytest.mark.parametrize(("capacity", "phrase"), [(5000, "covers every case"), (0.0001, "less than one case")])
def test_a_capacity_at_either_extreme(capacity, phrase):
    assert phrase in verdict_of(report_of(GOOD, capacity=capacity))


def test_the_order_of_the_rows_changes_nothing():
    scores = GOOD.round(1)
    assert report_of(scores, capacity=150).html == report_of(scores[::-1], Y[::-1], capacity=150).html


def test_equal_scores_are_not_told_apart():
    report = report_of({"a": GOOD, "b": GOOD * 3})
    assert report.metrics["comparisons"][0]["p_value"] == 1
    assert "can't tell “a” apart from “b”" in verdict_of(report)


def test_the_luckiest_of_many_useless_scores_is_not_praised():
    random = np.random.default_rng(0)
    scores = {f"s{number}": random.random(1000) for number in range(50)}
    report = report_of(scores)
    best = report.metrics["scores"][report.metrics["best_score"]]
    assert best["roc_auc_ci95"][0] > 0.5
    assert best["verdict"] == "no_better"
    assert "by luck" in verdict_of(report)
    assert any(pair["p_value"] < 0.05 for pair in report.metrics["comparisons"])
    assert not any(pair["told_apart"] for pair in report.metrics["comparisons"])


@pytest.mark.parametrize("count", [1, 3, 20])
def test_the_page_stays_light(count):
    random = np.random.default_rng(2)
    labels = random.random(100_000) < 0.3
    scores = {f"probability_from_model_{n}": 1 / (1 + np.exp(-random.normal(labels))) for n in range(count)}
    report = report_of(scores, labels, capacity=0.2, cost_fp=1, cost_fn=4)
    assert len(report.html.encode()) < 300_000
    assert ("only the 3 of 20 scores" in text_of(report.html)) == (count == 20)


@pytest.mark.parametrize(("scores", "shown"), [(GOOD, True), (GOOD * 100, False), (GOOD.round(), False)])
def test_calibration_is_for_probabilities(scores, shown):
    assert ('id="calibration"' in report_of(scores).html) == shown


@pytest.mark.parametrize("digits", [1, 3])
def test_the_documented_query_gives_the_results_of_the_raw_rows(tmp_path, digits):
    manual = (Path(__file__).parents[2] / "docs" / "reports.md").read_text("utf-8")
    query = re.search(r"```sql\n(.*?)```", manual, re.S)[1]
    orders = pd.DataFrame({"returned": Y, "risk": GOOD.round(digits)})
    with duckdb.connect() as warehouse:
        warehouse.register("orders", orders)
        warehouse.sql(query).write_parquet(str(tmp_path / "counts.parquet"))
    options = {"label": "returned", "scores": ["risk"], "capacity": 0.15, "name": "Orders"}
    raw, grouped = make_report(orders, **options), make_report(tmp_path / "counts.parquet", weight="cases", **options)
    assert grouped.metrics == to_rounding_error(raw.metrics)
    exhibits = [re.findall("<figure.*?</figure>", report.html, re.S) for report in (grouped, raw)]
    assert len(exhibits[0]) > 9
    assert exhibits[0] == exhibits[1]


def test_grouped_counts_give_the_paired_test_of_the_raw_rows():
    rows = pd.DataFrame({"y": Y, "a": GOOD.round(1), "b": (GOOD + NOISE / 3).round(1)})
    grouped = make_report(rows.value_counts().reset_index(), label="y", scores=["a", "b"], weight="count")
    assert grouped.metrics == to_rounding_error(make_report(rows, label="y", scores=["a", "b"]).metrics)


def test_fractional_weights_give_results_without_intervals():
    report = make_report(pd.DataFrame({"y": Y, "s": GOOD, "w": NOISE}), label="y", scores="s", weight="w", capacity=0.2)
    score = report.metrics["scores"]["s"]
    assert score["roc_auc"] == approx(roc_auc_score(Y, GOOD, sample_weight=NOISE))
    assert score["roc_auc_ci95"] == score["average_precision_ci95"] == score["cut"]["recall_ci95"] == [None, None]
    assert "There are no intervals" in verdict_of(report)


def test_markup_in_names_stays_text():
    names = ["</script><blink>", "=1+1 $x$ {{7*7}}", "**a** [b](c) @fig-x"]
    labels = np.where(Y, "<blink>yes", "no & more")
    report = report_of(
        dict(zip(names, [GOOD, GOOD**2, NOISE], strict=True)), labels, positive="<blink>yes", name=names[0]
    )
    assert "<blink" not in report.html
    assert list(report.metrics["scores"]) == names
    assert all(name in text_of(report.html) for name in [*names, "<blink>yes"])
    downloads = [(kind, b64decode(data)) for kind, data in re.findall(r'data:(\S+?);base64,([^"]+)" down', report.html)]
    drawn = "".join("".join(ElementTree.fromstring(data).itertext()) for kind, data in downloads if "svg" in kind)
    assert all(name in drawn for name in names)
    tables = [csv.reader(io.StringIO(data.decode("utf-8-sig"))) for kind, data in downloads if "csv" in kind]
    cells = [cell for table in tables for row in table for cell in row if "=1+1" in cell]
    assert cells
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": []}, "1 to 50 score columns"),
        ({"scores": ["ss"]}, 'Did you mean "s"'),
        ({"scores": ["gap"]}, 'column "gap", row 2'),
        ({"scores": ["mixed"]}, 'row 3: "high"'),
        ({"cost_fp": 1}, "both or neither"),
        ({"cost_fp": -1, "cost_fn": 1}, "0 or more"),
        ({"capacity": 2.5}, "A capacity is"),
        ({"source": [1, 2]}, "a file or a pandas DataFrame"),
        ({"source": pd.DataFrame({"y": [], "s": []})}, "no rows"),
    ],
)
def test_bad_arguments_are_explained(change, message):
    table = pd.DataFrame({"y": [1, 0, 1], "s": [3, 2, 1], "gap": [1, None, 2], "mixed": [1, "0.5", "high"]})
    with pytest.raises(CutlineError, match=message):
        make_report(**{"source": table, "label": "y", "scores": ["s"]} | change)


@pytest.mark.parametrize("kind", ["category", "boolean", "Int64", "Float32", "string", "object"])
def test_any_pandas_type_of_label_works(kind):
    assert report_of([3, 1, 2, 4], pd.Series([1, 0, 1, 0]).astype(kind)).metrics["scores"]["s"]["roc_auc"] == 0.5
