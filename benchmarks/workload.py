"""Writes one course in three spellings: with Cutline's charts, with plain pyplot cells, and for Zensical.

Every page has a CSV of its own, 600 words, three computed numbers, a formula, a table of cut-offs and four charts.
"""

import random
from pathlib import Path

import numpy as np

THRESHOLDS = [step / 10 for step in range(1, 10)]
NUMBERS = {"ap": "average_precision", "auc": "roc_auc", "base": "base_rate"}
SENTENCE = "Average precision is {ap}, ROC AUC is {auc} and the base rate is {base}."
FORMULA = "$$\n\\mathrm{recall} = \\frac{TP}{TP + FN}\n$$"
VOCABULARY = "we sort each list by its score and then flag only the top cases so that few real ones are missed"

ANALYSIS = """\
import matplotlib.pyplot as plt
import pandas as pd
from sklearn import metrics
rows = pd.read_csv("{csv}")
truth, score = rows["label"], rows["score"]
ap = metrics.average_precision_score(truth, score)
auc = metrics.roc_auc_score(truth, score)
base = truth.mean()
precision, recall, cutoffs = metrics.precision_recall_curve(truth, score)
false_rate, true_rate, _ = metrics.roc_curve(truth, score)
table = pd.DataFrame({{"Threshold": {thresholds}}})
table["Flagged"] = [(score >= cut).sum() for cut in table["Threshold"]]
table["Caught"] = [truth[score >= cut].sum() for cut in table["Threshold"]]
table["Precision"] = (table["Caught"] / table["Flagged"]).round(3)
table["Recall"] = (table["Caught"] / truth.sum()).round(3)"""

PLOTS = {
    "pr": ["plot(recall, precision)", "set(xlabel='Recall', ylabel='Precision')"],
    "roc": ["plot(false_rate, true_rate)", "plot([0, 1], [0, 1], '--')", "set(xlabel='FPR', ylabel='TPR')"],
    "cutoff": [
        "plot(cutoffs, precision[:-1], label='Precision')",
        "plot(cutoffs, recall[:-1], label='Recall')",
        "set(xlabel='Threshold')",
        "legend(loc='lower left')",
    ],
    "score": [
        "hist([score[truth == 0], score[truth == 1]], bins=20, label=['Negative', 'Positive'])",
        "set(xlabel='Score', ylabel='Cases')",
        "legend(loc='upper right')",
    ],
}

MKDOCS = """\
site_name: Benchmark
site_url: https://example.org/
theme:
  features: [content.code.copy, navigation.footer]
plugins: [search, markdown-exec]
markdown_extensions:
  - tables
  - pymdownx.superfences
  - pymdownx.blocks.caption
  - pymdownx.arithmatex: {generic: true}
"""


def page_path(root: Path, spelling: str, name: str) -> Path:
    return root / ("docs" if spelling == "zensical" else "content") / f"{name}.md"


def data_path(root: Path, spelling: str, name: str) -> Path:
    # Zensical would publish anything under docs/.
    return root / ("data" if spelling == "zensical" else "content/data") / f"{name}.csv"


def write_rows(path: Path, rows: int, seed: int) -> None:
    draw = np.random.default_rng(seed)
    labels = draw.binomial(1, 0.15, rows)
    scores = 1 / (1 + np.exp(-draw.normal(1.5 * labels - 1)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("label,score\n" + "".join(map("{},{:.9f}\n".format, labels.tolist(), scores.tolist())))


def write_course(root: Path, spelling: str, pages: int, rows: int) -> None:
    """`spelling` is "cutline", "plain" or "zensical"."""
    page_path(root, spelling, "index").parent.mkdir(parents=True, exist_ok=True)
    page_path(root, spelling, "index").write_text("# Benchmark\n")
    if spelling == "zensical":
        (root / "mkdocs.yml").write_text(MKDOCS)
    for number in range(1, pages + 1):
        name, words = f"p{number:03}", random.Random(number)
        setup, summary, table, *charts = _computed_parts(spelling, name)
        prose = [" ".join(words.choices(VOCABULARY.split(), k=100)).capitalize() + "." for _ in range(6)]
        blocks = [f"---\ntitle: Page {number}\n---", setup, prose[0], summary, FORMULA, "## Table", prose[1], table]
        for kind, text, chart in zip(PLOTS, prose[2:], charts, strict=True):
            blocks += [f"## The {kind} chart", text, chart]
        page_path(root, spelling, name).write_text("\n\n".join(blocks) + "\n")
        write_rows(data_path(root, spelling, name), rows, number)


def _computed_parts(spelling: str, name: str) -> list[str]:
    """The set-up, the summary, the table and the four charts."""
    analysis = ANALYSIS.format(csv=f"data/{name}.csv", thresholds=THRESHOLDS)
    plots = ["\nax.".join(["fig, ax = plt.subplots(figsize=(6, 4))", *calls]) for calls in PLOTS.values()]
    if spelling == "cutline":
        return [
            _cell(f'rows = read_table("data/{name}.csv")\nr = Ranking(rows["label"], rows["score"])'),
            SENTENCE.format_map({key: f"{{{{ r.{metric} | num(4) }}}}" for key, metric in NUMBERS.items()}),
            f"{{{{ cutoff_table(r, {THRESHOLDS}) }}}}",
            *(f"{{{{ {kind}_chart(r) }}}}" for kind in PLOTS),
        ]
    if spelling == "plain":
        summary = SENTENCE.format_map({key: f"{{{{ {key} | num(4) }}}}" for key in NUMBERS})
        return [_cell(analysis), summary, _cell("table"), *(_cell(f"#| fig-cap: A chart\n{plot}") for plot in plots)]

    def executed(code: str, options: str = "") -> str:
        return f'```python exec="on" session="{name}"{options}\n{code}\n```'

    as_svg = "\nsvg = io.StringIO()\nfig.savefig(svg, format='svg')\nplt.close(fig)\nprint(svg.getvalue())"
    return [
        executed(f"import io\n{analysis}"),
        executed(f"print(f{SENTENCE.replace('}', ':.4f}')!r})"),
        executed("print(table.to_markdown(index=False))"),
        *(executed(plot + as_svg, ' html="on"') + "\n/// figure-caption\nA chart\n///" for plot in plots),
    ]


def _cell(code: str) -> str:
    return f"```{{python}}\n#| echo: false\n{code}\n```"
