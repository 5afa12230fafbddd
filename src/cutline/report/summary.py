"""The findings as plain data, for metrics.json."""

import math
from typing import Any

from cutline.report.findings import Findings, Score

GENERATOR = "Cutline report"


def summarise(findings: Findings) -> dict[str, Any]:
    predictions, ranking, goal = findings.predictions, findings.lead.ranking, findings.goal
    summary: dict[str, Any] = _strict(
        {
            "generator": GENERATOR,
            "rows": ranking.total,
            "positives": ranking.positives,
            "base_rate": ranking.base_rate,
            "label": predictions.label_column,
            "positive_class": predictions.positive,
            "capacity": findings.places,
            "cost_fp": goal.costs.get("cost_fp"),
            "cost_fn": goal.costs.get("cost_fn"),
            "best_score": None if findings.lead.verdict == "one_class" else findings.lead.name,
            "scores": {score.name: _score(score, findings) for score in findings.scores},
            "comparisons": [
                {
                    "scores": [pair.first.name, pair.second.name],
                    "roc_auc_difference": pair.test.difference,
                    "roc_auc_difference_ci95": pair.test.interval,
                    "p_value": pair.test.p_value,
                    "p_value_adjusted": pair.adjusted_p_value,
                    "told_apart": pair.told_apart,
                }
                for pair in findings.pairs
            ],
        }
    )
    return summary


def _score(score: Score, findings: Findings) -> dict[str, Any]:
    ranking, cut, top = score.ranking, score.cut, findings.tops[score.name]
    return {
        "verdict": score.verdict,
        "average_precision": ranking.average_precision,
        "average_precision_ci95": score.average_precision_interval,
        "roc_auc": ranking.roc_auc,
        "roc_auc_ci95": score.roc_auc_interval,
        "cut": {
            "chosen_by": findings.goal.basis,
            "threshold": cut.threshold,
            **{count: getattr(cut, count) for count in ("flagged", "tp", "fp", "fn", "tn")},
            "precision": cut.precision,
            "precision_ci95": score.precision_interval,
            "recall": cut.recall,
            "recall_ci95": score.recall_interval,
            "cost": score.cost,
        },
        "top": {"k": findings.workload, "tp_expected": top.expected.tp, "tp_worst": top.worst, "tp_best": top.best},
        "calibration": [band._asdict() for band in score.bands] or None,
    }


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
