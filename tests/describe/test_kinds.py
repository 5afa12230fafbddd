import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from figure_support import english, records, shown, told
from kinds import HILL, KINDS, ROWS, X
from matplotlib import ticker
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix

from cutline.theme.wording import worded

MONTHS = pd.date_range("2026-01-01", periods=3, freq="MS")


def labelled(formatter, values=(0.1, 0.25)):
    return lambda: (plt.bar(["a", "b"], values), plt.gca().yaxis.set_major_formatter(formatter))


@pytest.mark.parametrize(
    ("draw", "values"),
    [
        (lambda: plt.plot([2021, 2022, 2023], [1000.1, 1000.4, 1000.2]), ["1000.4", "2022"]),
        (lambda: plt.semilogy([1, 12_345]), ["12,000", "log"]),
        (lambda: plt.plot(MONTHS, [1, 2, 3]), ["2026-03-01"]),
        (lambda: pd.Series([1, 2, 3], MONTHS).plot(), ["2026-03"]),
        (lambda: (plt.plot([1, 2]), plt.gca().invert_yaxis()), ["reverse"]),
        (lambda: (plt.plot([1, 2]), plt.twinx().plot([9, 8])), ["second axis", "9", "8"]),
        (lambda: (plt.plot([1, 2]), plt.xlabel(r"$\hat\alpha_{t+1}$")), ["α̂_(t+1)"]),
        (lambda: (plt.plot([1, 2]), plt.title("Rain", loc="left")), ["Rain"]),
        (lambda: (plt.plot([1, 2]), plt.axhline(1.5, c="r", label="Goal"), plt.legend()), ["Goal", "1.5", "0.5"]),
        (lambda: (plt.plot([1, 4]), plt.axhspan(2, 3)), ["2 to 3"]),
        (lambda: (plt.plot([1, 4]), plt.text(0.5, 3, "Here")), ["Here", "(0.5, 3)"]),
        (labelled(lambda value, _: f"{100 * value:g}"), ["10", "25"]),
        (labelled(ticker.PercentFormatter(1)), ["10%", "25%"]),
        (labelled(ticker.StrMethodFormatter("${x:,.0f}"), (1500, -4000)), ["$1,500", "−$4,000"]),
        (labelled(ticker.EngFormatter(), (4e5, 2e6)), ["400,000", "2,000,000"]),
        (labelled(lambda value, _: f"{abs(value):g}", (-30, 20)), ["is 30 for a", "20"]),
        (labelled(lambda value, _: f"{value / 1e6:.0f}M", (1e6, 2.4e6)), ["1M", "2.4M"]),
        (labelled(lambda value, _: f"{value:,.0f}".replace(",", "."), (1000, 2500)), ["1,000", "2,500"]),
        (lambda: plt.bar(list("abcdefg"), [1, 7, 7, 2, 3, 4, 5]), ["7 for b and c"]),
        (lambda: (plt.bar([3, 13], [1, 2], 3), plt.xticks([1.5, 11.5], ["A", "B"])), ["1 for A", "2 for B"]),
        (lambda: (plt.bar([0.1, 0.6], [1, 2], 0.1), plt.xticks([0, 0.5, 1])), ["0.1", "0.6"]),
        (lambda: plt.bar(["a", "a", "b"], [1, 5, 2]), ["2 bars", "5 for a"]),
        (lambda: (plt.bar(["a"], [1]), plt.bar(["a"], [3], bottom=1)), ["4 for a"]),
        (lambda: plt.hist([0.5] * 5000 + [1.5] * 900 + [9.5], range(11)), ["0 to 2"]),
        (lambda: (plt.hist([0.5] * 1000 + [9.5] * 4, range(11)), plt.gca().spines[:].set(lw=3)), ["0 to 1"]),
        (lambda: plt.hist([0.5] * 1000 + [9.5] * 3, range(11), edgecolor="k"), ["3 for x = 9.5"]),
        (lambda: sns.heatmap(np.arange(900).reshape(30, 30)), ["899", "row 29"]),
        (lambda: (plt.plot([0, 9], [0, 1]), sns.rugplot([2, 3, 7])), ["2 to 7"]),
        (lambda: (plt.plot([1, 2]), plt.gca().secondary_yaxis("right").set_ylabel("Miles")), ["Miles"]),
        (lambda: plt.boxplot([1, 2, 3, 4, 50]), ["3", "2 to 4", "1 to 4", "outliers"]),
        (lambda: plt.violinplot([1, 2, 2, 3, 9], showmedians=True), ["1 to 9"]),
    ],
)
def test_values_are_said_as_the_picture_gives_them(draw, values):
    text = told(draw)
    assert [value for value in values if not re.search(rf"(?<![\w.]){re.escape(value)}(?![.,]?\w)", text)] == [], text


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_described_from_its_numbers(kind):
    output = shown(KINDS[kind], themed=len(kind) % 2)
    assert output.described and output.table.rows and not output.name_is_caption
    assert {len(row) for row in output.table.rows + output.table.file_rows} == {len(output.table.columns)}


def test_a_confusion_matrix_keeps_its_counts():
    truth, guess = np.random.default_rng(0).choice(["ant", "bee", "fly", "moth"], (2, 200))
    output = shown(lambda: ConfusionMatrixDisplay.from_predictions(truth, guess))
    assert worded(output.name).startswith("Confusion matrix") and output.table.columns[:2] == [
        "True label",
        "Predicted label: ant",
    ]
    assert [list(map(int, row[1:])) for row in output.table.rows] == confusion_matrix(truth, guess).tolist()


def test_error_bars_are_the_intervals_that_were_drawn():
    table = shown(lambda: sns.barplot(ROWS, x="day", y="y", hue="shop", errorbar=("pi", 100), capsize=0.2)).table
    found = {
        (row["Series"], row["day"]): (float(row["Interval from"]), float(row["Interval to"])) for row in records(table)
    }
    groups = ROWS.groupby(["shop", "day"])["y"]
    assert found == {key: pytest.approx((group.min(), group.max()), abs=0.006) for key, group in groups}


@pytest.mark.parametrize("histtype", ["bar", "barstacked", "step", "stepfilled"])
def test_histograms_keep_their_counts_and_bins(histtype):
    samples, edges = [ROWS["y"], ROWS["x"] * 5], [-1, 0, 2, 3, 8]
    options = {"histtype": histtype, "label": ["y", "x"], "alpha": 0.5}  # so that neither covers the other
    table = shown(lambda: (plt.hist(samples, edges, **options), plt.legend())).table
    for name, sample in zip("yx", samples, strict=True):
        rows = [(row["x"], int(row["y"])) for row in records(table) if row["Series"] == name]
        assert rows == list(zip(["-1 to 0", "0 to 2", "2 to 3", "3 to 8"], np.histogram(sample, edges)[0], strict=True))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: (plt.imshow(np.ones((4, 4, 3))), plt.title("Cat")), "Image, titled “Cat”."),
        (lambda: plt.axes(projection="3d", zlabel="Loss").scatter([1], [2], [3]), "of Loss: a point marks (1, 2, 3)."),
        (lambda: plt.polar([0, 1], [1, 2]), "Polar plot."),
        (lambda: (plt.gca().add_patch(plt.Circle((0, 0))), plt.axis("off")), "Diagram."),
        (lambda: plt.quiver(HILL, HILL), "Field of arrows: the flow runs mostly towards the upper right."),
        (lambda: plt.figure().text(0, 0, "Hello"), "Figure. Text reads “Hello”."),
    ],
)
def test_other_figures_get_what_is_certain(draw, words):
    output = shown(draw)
    assert words in english(output) and not output.described and output.table is None


def test_a_figure_that_cannot_be_read_still_gets_its_titles():
    class Unreadable(plt.Line2D):
        def get_drawstyle(self):
            raise AttributeError

    output = shown(lambda: (plt.gca().add_line(Unreadable([0, 1], [0, 1])), plt.title("Odd")))
    assert [*map(worded, output.description)] == ["Chart, titled “Odd”."] and not output.described


def test_an_outlier_is_in_the_table_and_every_point_in_the_file():
    table = shown(lambda: plt.scatter(range(100), np.arange(100) == 50)).table
    assert ["50", "1"] in table.rows and len(table.rows) < 30 and len(table.file_rows) == 100


def test_a_spike_among_many_points_is_found():
    values = np.zeros(200_000)
    values[123_000] = 7
    output = shown(lambda: plt.plot(values))
    assert "7 at x = 123,000" in english(output) and ["123,000", "7"] in output.table.file_rows


def test_a_curve_over_categories_is_not_rounded_to_them():
    table = shown(lambda: (plt.scatter([1, 2], ["no", "yes"]), plt.plot([1, 1.5, 2], [0, 0.3, 1]))).table
    assert [row[2] for row in table.rows] == ["no", "yes", "no", "a point between no and yes", "yes"]
    assert "at Mon to" in told(lambda: sns.pointplot(ROWS, x="day", y="y", hue="shop", dodge=0.4, errorbar=None))


def test_one_label_stands_for_the_lines_that_look_like_it_over_the_same_places():
    def draw():
        plt.plot([0, 1, 2], [1, 2, 1], "r--", label="Bound")
        plt.plot([0, 1, 2], [3, 4, 3], "r--")
        plt.plot([0, 1, 2], [5, 6, 5], "r:")
        plt.plot([2, 3, 4], [7, 8, 7], "r--")
        plt.legend()

    assert [row["y"] for row in records(shown(draw).table) if row["Series"] == "Bound"] == list("121343")


def test_points_are_kept_beside_their_least_squares_line():
    """The two share their means and their covariance."""
    xs, ys = np.arange(5), [4, 2, 1, 3, 7]
    table = shown(lambda: (plt.scatter(xs, ys), plt.plot(xs, np.polyval(np.polyfit(xs, ys, 1), xs)))).table
    assert len(table.rows) == 10


def test_contours_and_a_path_are_described_over_an_image_with_no_axes():
    def draw():
        plt.imshow(HILL, extent=(-3, 3, -3, 3))
        plt.contour(X, X, HILL, [0.2, 0.5, 0.8])
        plt.plot([2.5, 2, 1], [2.5, 1, 0])
        plt.axis("off")

    output = shown(draw)
    assert "rings" in english(output) and "path from the upper right" in english(output) and not output.described


def test_what_is_partly_covered_is_said_to_be():
    text = told(lambda: (plt.plot(X, X), plt.gca().add_patch(plt.Rectangle((-1, -1), 2, 2, zorder=9))))
    assert "partly hidden" in text and "straight line from −3 at x = −3 to 3" not in text


def test_whole_stacks_are_not_named_after_a_part():
    assert "histogram: the distribution" in told(KINDS["stacked histogram"])
    assert "chart: the largest of the 3 stacks" in told(KINDS["stacked bars"])
