"""The jobs of report.py. Each writes its input, gives the options of `cutline report`, and has the usual script.

Libraries are imported where they are used, so that each side's time includes its own imports and no others.
"""

BLOCK = 1_000_000


def write_table(path, rows, columns_of):
    """`columns_of(random, size)` gives so many rows. Scores are distinct and at full precision, as a model's are."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv, parquet

    random = np.random.default_rng(0)
    schema = pa.table(columns_of(np.random.default_rng(0), 1)).schema
    with (parquet.ParquetWriter if path.suffix == ".parquet" else csv.CSVWriter)(str(path), schema) as writer:
        for start in range(0, rows, BLOCK):
            writer.write(pa.table(columns_of(random, min(BLOCK, rows - start))))


def read_with_pandas(path):
    import pandas as pd

    return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)


def pyplot():
    import matplotlib

    matplotlib.use("agg")
    import matplotlib.pyplot

    return matplotlib.pyplot


class Scores:
    def __init__(self, options, folder):
        self.rows, self.base_rate = options.rows or 10_000_000, options.base_rate
        self.names = [f"score_{number + 1}" for number in range(options.scores)]
        self.path = folder / f"predictions.{options.format}"
        self.subject = f"{self.rows:,} rows of two classes with {len(self.names)} score(s), as {options.format}"

    def write(self):
        import numpy as np

        def columns_of(random, size):
            labels = (random.random(size) < self.base_rate).astype(np.int8)
            logits = {name: random.normal(labels * 1.5 * 0.97**n - 2) for n, name in enumerate(self.names)}
            return {"label": labels} | {name: 1 / (1 + np.exp(-logit)) for name, logit in logits.items()}

        write_table(self.path, self.rows, columns_of)

    def arguments(self):
        return [self.path, "--label=label", *(f"--score={name}" for name in self.names), "--capacity=0.2"]

    def usual(self):
        """Four charts and two summaries. As in the report, the last two charts show one score."""
        from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score, roc_curve

        table = read_with_pandas(self.path)
        labels, summaries = table["label"].to_numpy(), {}
        pr, roc, cutoffs, spread = (pyplot().subplots()[1] for _ in range(4))
        for name in self.names:
            scores = table[name].to_numpy()
            summaries[name] = {
                "average_precision": average_precision_score(labels, scores),
                "roc_auc": roc_auc_score(labels, scores),
            }
            roc.plot(*roc_curve(labels, scores)[:2])
            precision, recall, thresholds = precision_recall_curve(labels, scores, drop_intermediate=True)
            pr.plot(recall, precision)
            if name == self.names[0]:
                cutoffs.plot(thresholds, precision[:-1], thresholds, recall[:-1])
                spread.hist([scores[labels == 1], scores[labels == 0]], bins=24)
        for number, axes in enumerate((pr, roc, cutoffs, spread)):
            axes.figure.savefig(self.path.with_name(f"chart-{number}.svg"))
        return {"scores": summaries}


class Classes:
    COUNT = 10

    def __init__(self, options, folder):
        self.rows, self.path = options.rows or 1_000_000, folder / f"predictions.{options.format}"
        self.subject = f"{self.rows:,} rows of {self.COUNT} classes, as {options.format}"

    def write(self):
        import numpy as np

        def columns_of(random, size):
            labels = random.integers(self.COUNT, size=size)
            odds = np.exp(random.normal(2.0 * (np.arange(self.COUNT)[:, None] == labels)))
            return {"label": labels} | {f"p_{name}": chances for name, chances in enumerate(odds / odds.sum(axis=0))}

        write_table(self.path, self.rows, columns_of)

    def arguments(self):
        return [self.path, "--label=label"]

    def usual(self):
        """The four measures of each class, without intervals, and one chart."""
        from sklearn import metrics

        table = read_with_pandas(self.path)
        labels, scores = table.pop("label").to_numpy(), table.to_numpy()
        predicted = scores.argmax(axis=1)
        precision, recall, _, _ = metrics.precision_recall_fscore_support(labels, predicted)
        confusion = metrics.confusion_matrix(labels, predicted)
        pyplot()
        metrics.ConfusionMatrixDisplay(confusion).plot().figure_.savefig(self.path.with_name("confusion.svg"))
        classes = {
            name: {
                "precision": precision[name],
                "recall": recall[name],
                "average_precision": metrics.average_precision_score(labels == name, scores[:, name]),
                "roc_auc": metrics.roc_auc_score(labels == name, scores[:, name]),
            }
            for name in range(self.COUNT)
        }
        return {
            "accuracy": metrics.accuracy_score(labels, predicted),
            "confusion": confusion.tolist(),
            "classes": classes,
        }


class Searches:
    RESULTS, JUDGED, DEPTHS = 1000, 50, (5, 10, 20, 100, 1000)

    def __init__(self, options, folder):
        self.queries = max(1, (options.rows or 5_000_000) // self.RESULTS)
        self.run, self.qrels = folder / "run.txt", folder / "qrels.txt"
        self.subject = f"A run of {self.queries * self.RESULTS:,} lines and {self.queries * self.JUDGED:,} judgements"

    def write(self):
        """Scores have four decimals, so some tie. Some of the judged documents are not retrieved."""
        import numpy as np

        random = np.random.default_rng(0)
        with self.run.open("w") as run, self.qrels.open("w") as qrels:
            for query in range(self.queries):
                documents = random.choice(9_000_000, 2 * self.RESULTS, replace=False)
                grades = random.choice(3, self.JUDGED, p=[0.6, 0.3, 0.1])
                scores = random.normal(10 + np.append(grades, np.zeros(len(documents) - self.JUDGED)))
                best = np.argsort(-scores)[: self.RESULTS]
                results = enumerate(zip(documents[best].tolist(), scores[best].tolist(), strict=True), 1)
                run.writelines(f"{query} Q0 D{name} {rank} {score:.4f} run\n" for rank, (name, score) in results)
                qrels.writelines(f"{query} 0 D{name} {grade}\n" for name, grade in zip(documents, grades, strict=False))

    def arguments(self):
        return ["--run", self.run, "--qrels", self.qrels]

    def usual(self):
        """The means alone, with no intervals and no chart."""
        import pytrec_eval

        with self.qrels.open() as qrels, self.run.open() as run:
            judgements, results = pytrec_eval.parse_qrel(qrels), pytrec_eval.parse_run(run)
        by_depth = {"ndcg_at": "ndcg_cut", "precision_at": "P", "recall_at": "recall"}
        measures = {"map", "recip_rank", *(f"{name}_{k}" for name in by_depth.values() for k in self.DEPTHS)}
        queries = pytrec_eval.RelevanceEvaluator(judgements, measures).evaluate(results).values()
        mean = {measure: sum(query[measure] for query in queries) / len(queries) for measure in measures}
        summary = {ours: {k: mean[f"{theirs}_{k}"] for k in self.DEPTHS} for ours, theirs in by_depth.items()}
        return {"queries": len(queries), "scores": {"run": {"map": mean["map"], "mrr": mean["recip_rank"], **summary}}}


JOBS = {"scores": Scores, "classes": Classes, "searches": Searches}
