"""From a table to a report: read it, judge the scores, and present the findings twice."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cutline.data import read_predictions
from cutline.data.files import FilePath
from cutline.errors import CutlineError
from cutline.report.findings import Goal, examine
from cutline.report.rendering import render
from cutline.report.summary import summarise

if TYPE_CHECKING:
    import pandas as pd

MOST_SCORES = 50


@dataclass(frozen=True)
class Report:
    html: str = field(repr=False)
    metrics: dict[str, Any]

    def json(self) -> str:
        return json.dumps(self.metrics, indent=2, allow_nan=False) + "\n"


def make_report(
    source: "FilePath | pd.DataFrame",
    *,
    label: str,
    scores: str | Sequence[str],
    positive: object = None,
    weight: str | None = None,
    capacity: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    name: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Report:
    """`label`, `scores` and `weight` name columns. `name` is the page's title; the default is the file's name."""
    scores = [scores] if isinstance(scores, str) else list(scores)
    if not 1 <= len(scores) <= MOST_SCORES:
        raise CutlineError(f"A report takes 1 to {MOST_SCORES} score columns, not {len(scores)}.")
    goal = Goal(capacity, cost_fp, cost_fn)
    predictions = read_predictions(
        source, label=label, scores=scores, weight=weight, positive=positive, decimal=decimal, sheet=sheet
    )
    findings = examine(predictions, goal)
    title = name or (Path(source).name if isinstance(source, str | PathLike) else "Predictions")
    return Report(render(findings, title), summarise(findings))
