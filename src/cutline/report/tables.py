"""The tables that only a report has."""

from cutline.charts import Table, cutoff_table
from cutline.charts.series import TABLE_CUTOFFS, spell_cutoffs
from cutline.formatting import amount, counted
from cutline.metrics import Undefined
from cutline.report.findings import Findings
from cutline.report.phrases import caught, cutoff, metric, p_value, price, span

_MOST_PAIRS = 10


def measures_table(findings: Findings) -> Table:
    lead, ranking = findings.lead, findings.lead.ranking
    measures = [
        ("ROC AUC", ranking.roc_auc, lead.roc_auc_interval, 0.5),
        ("Average precision", ranking.average_precision, lead.average_precision_interval, ranking.base_rate),
    ]
    if lead.cut.flagged:
        measures += [
            (f"Precision at cut-off {cutoff(lead)}", lead.cut.precision, lead.precision_interval, ranking.base_rate),
            (f"Recall at cut-off {cutoff(lead)}", lead.cut.recall, lead.recall_interval, lead.cut.share_flagged),
        ]
    reasons = [
        f"{name} has no interval, as {low.reason}." for name, _, (low, _), _ in measures if isinstance(low, Undefined)
    ]
    return Table(
        ["Measure", "Value", "95% interval", "Guessing"],
        [(name, metric(value), span(interval), metric(floor)) for name, value, interval, floor in measures],
        caption=f"How “{lead.name}” compares with guessing.",
        note=" ".join(reasons) if ranking.is_counted else "",  # the verdict explains weights with fractions
    )


def ranking_table(findings: Findings) -> Table:
    return Table(
        ["Score", "ROC AUC", "95% interval", "AP", "95% interval"],
        [
            (
                score.name,
                metric(score.ranking.roc_auc),
                span(score.roc_auc_interval),
                metric(score.ranking.average_precision),
                span(score.average_precision_interval),
            )
            for score in findings.ranked
        ],
        caption="The scores in order of ROC AUC, with their average precision (AP).",
        note=f"Guessing gives a ROC AUC of 0.5 and an AP of about {metric(findings.lead.ranking.base_rate)}.",
    )


def workload_table(findings: Findings) -> Table:
    tops = {score.name: findings.tops[score.name] for score in findings.ranked}
    tied = any(top.worst < top.best for top in tops.values())
    return Table(
        ["Score", "Caught", "Precision", "Recall"],
        [
            (name, caught(top), metric(top.expected.precision), metric(top.expected.recall))
            for name, top in tops.items()
        ],
        caption=f"The same workload: what each score catches in its top {amount(findings.workload)}.",
        note="Inside a tie, the result is the average over all orders, with the worst and best in brackets." * tied,
    )


def cuts_table(findings: Findings) -> Table:
    rule = {
        "capacity": "lowest cut-off that fits the capacity",
        "cost": "cheapest cut-off",
        "cost_within_capacity": "cheapest cut-off that fits the capacity",
        "f1": "cut-off with the highest F1 score",
    }[findings.goal.basis]
    return Table(
        ["Score", "Cut-off", "Flagged", "Caught", *["Cost"] * bool(findings.goal.costs)],
        [
            [score.name, cutoff(score), amount(score.cut.flagged), amount(score.cut.tp)]
            + ([] if score.cost is None else [price(score.cost)])
            for score in findings.ranked
        ],
        caption=f"Each score's {rule}.",
    )


def pairs_table(findings: Findings) -> Table:
    pairs, many = findings.pairs, len(findings.pairs) > 1
    shown = [pair for pair in pairs if len(pairs) <= _MOST_PAIRS or findings.lead in (pair.first, pair.second)]
    rows = {}
    for pair in shown:
        places = sorted(map(findings.ranked.index, (pair.first, pair.second)))
        higher, lower = (findings.ranked[place] for place in places)
        low, high = pair.test.interval
        rows[tuple(places)] = [
            f"{higher.name} over {lower.name}",
            metric(abs(round(pair.test.difference, 12))),
            span((low, high) if higher is pair.first else (-high, -low)),
            p_value(pair.adjusted_p_value),
            "yes" if pair.told_apart else "no",
        ]
    notes = [
        f"The p-values are raised to allow for {counted(len(pairs), 'comparison')}; the intervals are not." * many,
        "Only the pairs with the highest score are shown. metrics.json has all." * (len(shown) < len(pairs)),
    ]
    return Table(
        ["Pair", "Lead", "95% interval", "p", "Told apart"],
        [rows[places] for places in sorted(rows)],
        caption="The paired test of each lead in ROC AUC.",
        note=" ".join(notes).strip(),
    )


def cutoffs_table(findings: Findings) -> Table:
    """The usual table, sure to hold the chosen cut-off, and with that one marked."""
    lead = findings.lead
    chosen = [] if lead.cut.threshold is None else [lead.cut.threshold]
    thresholds = sorted({*lead.ranking.counts.spread(TABLE_CUTOFFS).tolist(), *chosen}, reverse=True)
    table = cutoff_table(lead.ranking, thresholds, capacity=findings.goal.capacity)
    for row, spelt in zip(table.rows, spell_cutoffs(lead.ranking, thresholds), strict=True):
        row[0] = f"{spelt} or more"  # as the verdict spells it
    table.marked = tuple(map(thresholds.index, chosen))
    return table
