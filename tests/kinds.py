"""One figure of each kind that Cutline describes, drawn with each library."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay

_RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame({"x": np.linspace(0, 1, 120), "shop": ["North", "South", "South"] * 40, "day": ["Mon", "Tue"] * 60})
ROWS["y"] = 3 * ROWS["x"] + 4 * (ROWS["shop"] == "North") + _RANDOM.normal(size=120)
SALES = pd.DataFrame({"North": [3, 5, 4], "South": [8, 4, 1]}, index=[2020, 2021, 2022])
X = np.linspace(-3, 3, 61)
HILL = np.exp(-((X - 1) ** 2) - X[:, None] ** 2)

KINDS = {
    "lines": lambda: (SALES.plot(style=["-o", "--"]), plt.axhline(6, color="k", ls=":")),
    "steps": lambda: plt.step([1, 2, 3, 4], [1, 3, 4, 8], where="post"),
    "log": lambda: (plt.loglog([1, 10, 1000], [5, 2, 0.01]), plt.xlabel(r"$\frac{a}{b}$ in m$^2$")),
    "dates": lambda: pd.Series([1, 4, 2], pd.to_datetime(["2026-01-01", "2026-01-09", "2026-03-01"])).plot(),
    "twins": lambda: SALES.plot(secondary_y="South"),
    "scatter": lambda: sns.scatterplot(ROWS, x="x", y="y", hue="shop", style="day"),
    "bubbles": lambda: sns.scatterplot(ROWS, x="x", y="y", hue="y", size="x"),
    "colour bar": lambda: plt.colorbar(plt.scatter(ROWS["x"], ROWS["y"], c=ROWS["y"]), label="Score"),
    "strip": lambda: sns.stripplot(ROWS, x="day", y="y", hue="shop", dodge=True),
    "regression": lambda: sns.regplot(ROWS, x="x", y="y", seed=0),
    "histogram": lambda: sns.histplot(ROWS, x="y", hue="shop", kde=True),
    "stacked histogram": lambda: plt.hist([ROWS["y"], ROWS["x"]], stacked=True, histtype="stepfilled"),
    "density": lambda: sns.kdeplot(ROWS, x="y", hue="shop", fill=True),
    "grouped bars": lambda: sns.barplot(ROWS, x="day", y="y", hue="shop", capsize=0.1, seed=0),
    "stacked bars": lambda: SALES.plot.barh(stacked=True, hatch="/"),
    "cropped bars": lambda: (plt.bar(["a", "b", "c"], [60, 75, 300]), plt.ylim(50, 100)),
    "error bars": lambda: (plt.errorbar([1, 2], [3, 4], [1, 0.5], capsize=3, label="Mean"), plt.legend()),
    "stems": lambda: plt.stem([1, 2, 3], [4, 1, 2]),
    "areas": lambda: SALES.plot.area(),
    "shading": lambda: (plt.fill_between(X, np.sin(X), np.sin(X) + 1), plt.axvspan(0, 1, alpha=0.2), plt.xlim(-2, 2)),
    "boxes": lambda: sns.boxplot(ROWS, x="day", y="y", hue="shop"),
    "plain boxes": lambda: ROWS.boxplot("y", by="shop"),
    "violins": lambda: sns.violinplot(ROWS, x="y", y="day", hue="shop", split=True),
    "pie": lambda: plt.pie([1, 3], labels=["Tea", "Coffee"], autopct="%.0f%%"),
    "heat map": lambda: sns.heatmap(ROWS.pivot_table("y", "day", "shop"), annot=True),
    "image of values": lambda: plt.colorbar(plt.imshow(HILL, extent=(-3, 3, -3, 3), origin="lower")),
    "hexagons": lambda: plt.colorbar(plt.hexbin(ROWS["x"], ROWS["y"], gridsize=5), label="Rows"),
    "confusion matrix": lambda: ConfusionMatrixDisplay.from_predictions([0, 1, 1, 1, 0], [0, 1, 1, 0, 0]),
    "ROC curve": lambda: RocCurveDisplay.from_predictions(ROWS["shop"] == "North", ROWS["y"], plot_chance_level=True),
    "contours": lambda: plt.colorbar(plt.contourf(X, X, HILL)),
    "labelled contours": lambda: plt.clabel(plt.contour(X, X, HILL, [0.2, 0.5, 0.8])),
    "facets": lambda: sns.relplot(ROWS, x="x", y="y", hue="shop", col="day", kind="line", height=3),
    "pairs": lambda: sns.pairplot(ROWS.assign(z=-ROWS["x"] + ROWS["y"]), hue="shop", height=1.6),
    "margins": lambda: sns.jointplot(ROWS, x="x", y="y", height=4),
    "notes": lambda: (plt.plot(X, -(X**2)), plt.annotate("Top", (0, 0), (1, -6), arrowprops={"arrowstyle": "->"})),
    "many points": lambda: plt.scatter(*_RANDOM.normal(size=(2, 5000)), s=4),
}
