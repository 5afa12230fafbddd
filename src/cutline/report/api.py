"""`make_report`: from a table and some options to the report that they ask for."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from cutline.data import read_predictions
from cutline.data.columns import PathOrFrame
from cutline.errors import CutlineError
from cutline.report.binary import binary_report
from cutline.report.binary.goal import Goal
from cutline.report.result import Report

MOST_SCORES = 50


def make_report(
    source: PathOrFrame,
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
    encoding: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    keep_totals: bool = False,
) -> Report:
    """`label`, `scores` and `weight` name columns. `name` is the page's title; the default is the file's name."""
    scores = [scores] if isinstance(scores, str) else list(scores)
    if not 1 <= len(scores) <= MOST_SCORES:
        raise CutlineError(f"A report takes 1 to {MOST_SCORES} score columns, not {len(scores)}.")
    goal = Goal(capacity, cost_fp, cost_fn)
    predictions = read_predictions(
        source,
        label=label,
        scores=scores,
        weight=weight,
        positive=positive,
        decimal=decimal,
        encoding=encoding,
        header_line=header_line,
        sheet=sheet,
        keep_totals=keep_totals,
    )
    title = name or (Path(source).name if isinstance(source, str | PathLike) else "Predictions")
    return binary_report(predictions, goal, title)
