"""Charts, tables and widgets. Each is one object with a drawing, a description and its data."""

from cutline.charts.calibration import calibration_chart
from cutline.charts.chart import Chart
from cutline.charts.classes import class_chart, class_table
from cutline.charts.confusion import confusion_chart
from cutline.charts.cutoffs import cutoff_chart
from cutline.charts.explorer import explorer
from cutline.charts.gains import gains_chart, lift_chart
from cutline.charts.metric_tables import confusion_table, cutoff_table, top_k_table
from cutline.charts.pr import pr_chart
from cutline.charts.queries import query_chart, wins_chart
from cutline.charts.roc import roc_chart
from cutline.charts.scores import score_chart
from cutline.charts.searches import depth_explorer, searches_table
from cutline.charts.table import Table
from cutline.charts.what_if import capacity_explorer, cost_explorer, rarity_explorer
from cutline.charts.widget import State, Widget
from cutline.draw.canvas import Canvas, Plot
from cutline.draw.palette import Colour

__all__ = [
    "Canvas",
    "Chart",
    "Colour",
    "Plot",
    "State",
    "Table",
    "Widget",
    "calibration_chart",
    "capacity_explorer",
    "class_chart",
    "class_table",
    "confusion_chart",
    "confusion_table",
    "cost_explorer",
    "cutoff_chart",
    "cutoff_table",
    "depth_explorer",
    "explorer",
    "gains_chart",
    "lift_chart",
    "pr_chart",
    "query_chart",
    "rarity_explorer",
    "roc_chart",
    "score_chart",
    "searches_table",
    "top_k_table",
    "wins_chart",
]
