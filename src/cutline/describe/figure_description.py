"""Makes a Chart of an ordinary matplotlib figure: its name, its description and its data."""

from matplotlib.figure import Figure

from cutline.charts.chart import Chart
from cutline.charts.table import Table
from cutline.describe.pyplot import describe_figure
from cutline.errors import CutlineError


def chart_from_figure(figure: Figure, *, alt: str = "", caption: str = "") -> Chart:
    name, paragraphs, table, described = describe_figure(figure)
    if not (described or alt):
        raise CutlineError("Cutline can't describe this figure. Add '#| fig-alt: ...', saying what it shows.")
    rows = table and Table(table.columns, table.rows, note=table.note)
    return Chart(figure, name=name, description=[alt, *paragraphs], table=rows, caption=caption)
