"""The tables that only this report has."""

from cutline.charts import Table
from cutline.formatting import amount, percent
from cutline.metrics import Classification

_MOST_MISTAKES = 8


def mistakes_table(classes: Classification) -> Table:
    wrong = classes.total - classes.correct
    return Table(
        ["True class", "Taken for", "Cases", "Share of the class", "Share of all mistakes"],
        [
            (
                found.true,
                found.predicted,
                amount(found.cases),
                percent(found.share),
                percent(min(1, found.cases / wrong)),
            )
            for found in classes.most_confused(_MOST_MISTAKES)
        ],
        caption="The classes that are most often confused.",
    )
