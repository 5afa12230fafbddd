import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from figure_support import records, shown, told
from kinds import HILL, KINDS, ROWS, X
from matplotlib import ticker
from sklearn.datasets import make_moons
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix

MONTHS = pd.date_range("2026-01-01", periods=3, freq="MS")
TURN = np.linspace(0, 2 * np.pi, 101)


def labelled(formatter, values=(0.1, 0.25)):
    return lambda: (plt.bar(["a", "b"], values), plt.gca().yaxis.set_major_formatter(formatter))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: (plt.plot([1, 2], [5, 9]), plt.xlabel("Week")), "The line rises from 5 at Week 1 to 9 at Week 2."),
        (lambda: plt.plot([3, 2, 1], [1, 2, 3]), "falls in a straight line from 3 at x = 1 to 1 at x = 3."),
        (lambda: plt.plot([2, 3, 1, 4], [4, 6, 2, 8]), "rises from 2 at x = 1 to 8 at x = 4."),
        (lambda: plt.plot(X, np.exp(-X * X)), "from 0 at x = -3 to a peak of 1 at x = 0, then falls to 0 at x = 3."),
        (lambda: plt.plot(X, X * X), "falls from 9 at x = -3 to a low of 0 at x = 0, then rises to 9 at x = 3."),
        (lambda: plt.plot(X, np.exp(X)), "slowly at first and then faster"),
        (lambda: plt.plot(TURN, np.sin(5 * TURN)), "moves in regular waves"),
        (lambda: plt.plot(TURN, np.sin(5 * TURN) / (2 + TURN)), "moves in waves that shrink"),
        (lambda: plt.plot(np.cos(TURN), np.sin(TURN)), "closed loop, covering x from -1 to 1 and y from -1 to 1."),
        (lambda: plt.plot([1, 1, 5, 5, 0]), "stays at 1 from x = 0 to 1, rises to 5 at x = 2 and stays there until 3"),
        (lambda: plt.plot([1, 2, np.nan, 4, 3]), "2 separate parts. The first rises from 1 at x = 0 to 2 at x = 1."),
        (lambda: (plt.plot([0, 4]), plt.plot([1, 1])), "The two cross at (0.25, 1)."),
        (lambda: (plt.plot([1, 2]), plt.gca().invert_yaxis()), "runs in reverse. The line increases from 1"),
        (lambda: plt.plot([2021, 2022, 2023], [1000.1, 1000.4, 1000.2]), "1000.4 at x = 2022"),
        (lambda: plt.semilogy([1, 12_345]), "has a log scale. The line rises from 1 at x = 0 to 12,000 at x = 1."),
        (lambda: plt.plot(MONTHS, [1, 2, 3]), "to 3 at 2026-03-01"),
        (lambda: pd.Series([1, 2, 3], MONTHS).plot(), "to 3 at 2026-03."),
        (lambda: (plt.plot([1, 2]), plt.twinx().plot([9, 8])), "on the right-hand axis, falls from 9 at x = 0 to 8"),
        (lambda: (plt.plot([1, 2]), plt.xlabel(r"$\hat\alpha_{t+1}$")), "shows α̂_(t+1)."),
        (lambda: (plt.plot([1, 2]), plt.title("Rain", loc="left")), 'A line chart titled "Rain".'),
        (lambda: (plt.plot([1, 2]), plt.axhline(1.5, c="r", label="Goal"), plt.legend()), '"Goal" is at y = 1.5.'),
        (lambda: (plt.plot([1, 4]), plt.axhspan(2, 3)), "horizontal strip covers y from 2 to 3."),
        (lambda: (plt.plot([1, 4]), plt.text(0.5, 3, "Here")), '"Here" near (0.5, 3)'),
        (labelled(lambda value, _: f"{100 * value:g}"), "2 bars: 10 at a and 25 at b."),
        (labelled(ticker.PercentFormatter(1)), "2 bars: 10% at a and 25% at b."),
        (labelled(ticker.StrMethodFormatter("${x:,.0f}"), (1500, -4000)), "$1,500 at a and -$4,000 at b."),
        (labelled(ticker.EngFormatter(), (4e5, 2e6)), "400,000 at a and 2,000,000 at b."),
        (labelled(lambda value, _: f"{abs(value):g}", (-30, 20)), "30 at a and 20 at b."),
        (
            lambda: plt.bar(list("abcdefg"), [1, 7, 7, 2, 3, 4, 5]),
            "largest is 7, at b and at c; the smallest is 1, at a",
        ),
        (labelled(lambda value, _: f"{value / 1e6:.0f}M", (1e6, 2.4e6)), "1M at a and 2.4M at b."),
        (labelled(lambda value, _: f"{value:,.0f}".replace(",", "."), (1000, 2500)), "1,000 at a and 2,500 at b."),
        (lambda: (plt.bar([3, 13], [1, 2], 3), plt.xticks([1.5, 11.5], ["A", "B"])), "1 at A and 2 at B."),
        (lambda: (plt.bar([0.1, 0.6], [1, 2], 0.1), plt.xticks([0, 0.5, 1])), "1 at x = 0.1 and 2 at x = 0.6."),
        (lambda: plt.bar(["a", "a", "b"], [1, 5, 2]), "2 bars: 5 at a and 2 at b."),
        (lambda: sns.heatmap(np.arange(900).reshape(30, 30)), "899, for row 29 at column 29;"),
        (lambda: ROWS.astype({"shop": "category"}).plot.scatter("x", "y", c="shop"), "shop, from North to South"),
        (lambda: (plt.plot([1, 2]), plt.errorbar([0, 1], [7, 8], 1, fmt="none")), "set of error bars is vertical"),
        (lambda: (plt.plot([0, 9], [0, 1]), sns.rugplot([2, 3, 7])), "marks 3 values, from 2 to 7."),
        (lambda: plt.plot([4, -2, *[1, -1] * 8]), "waves that shrink at first and then keep their size"),
        (lambda: plt.plot(1 - 0.5 ** np.arange(100)), "to 1 at x = 99, quickly at first and then levelling off."),
        (lambda: plt.hist([0.5] * 5000 + [1.5] * 900 + [9.5], range(11)), "The histogram runs from 0 to 2."),
        (lambda: plt.scatter([0, 1, 3, 3, 5, 5, *X / 2 + 8], [9, 9, 0, 0, 8, 8, *X / 9 + 9]), "no steady trend"),
        (lambda: plt.hexbin([0, 0, 1], [0, 0, 1], gridsize=4), "2 occupied hexagons"),
        (lambda: plt.hist([-100, *ROWS["y"]], 80), "The histogram runs from -100 to 7.7. Its"),
        (lambda: (plt.plot([0, 1]), plt.annotate("", (1, 0), (0, 1), arrowprops={"arrowstyle": "->"})), "black arrow"),
        (lambda: plt.barh(["a", "b"], [4, 2]), "2 bars: 2 at b and 4 at a."),
        (lambda: plt.bar(["a", "b"], [1, 2], bottom=[3, 5]), "2 bars: 3 to 4 at a and 5 to 7 at b."),
        (lambda: plt.bar(["a", "b"], [3, 5], yerr=1), "intervals: 2 to 4 at a and 4 to 6 at b."),
        (lambda: (plt.bar(["a"], [1]), plt.bar(["a"], [3], bottom=1)), "whole stacks reach 4, at a."),
        (lambda: plt.hist([0, 0, 1], bins=2), "The histogram has 2 bars: 2 for 0 to 0.5 and 1 for 0.5 to 1."),
        (lambda: plt.hist([[0, 0, 1], [1]], bins=2), "orange histogram has 2 bars: 0 for 0 to 0.5 and 1 for 0.5 to 1"),
        (lambda: plt.hist([0, 0, 1], bins=2, histtype="step", orientation="horizontal"), "2 for 0 to 0.5 and 1 for"),
        (lambda: plt.hist(np.random.default_rng(0).exponential(size=999)), "a long tail of higher values"),
        (lambda: plt.scatter(range(8), [7, 6, 4, 5, 3, 1, 2, 0]), "y tends to fall (correlation -0.95)"),
        (lambda: plt.scatter(X, X * X), "y tends to fall and then rise."),
        (lambda: plt.scatter([*X, 90], [*np.cos(9 * X), 90]), "It has no steady trend, though its correlation is 0.99"),
        (lambda: plt.scatter([*X, *X + 7], [*-X, *20 - X]), "in groups or strands with gaps between"),
        (lambda: plt.scatter(*make_moons(400, noise=0.05, random_state=0)[0].T), "in groups or strands"),
        (lambda: plt.scatter((X - 1) ** 2, X), "They trace a path that turns back on itself."),
        (lambda: plt.scatter(X, X > 0), "y tends to rise"),
        (lambda: plt.scatter([8] * 10 + [19], [*range(10), 20]), "no steady trend"),
        (lambda: plt.hist([0, 0, 1, 1, 2, 2, 2, 4, 6, 6], np.arange(-0.5, 7)), "two peaks, near 2 and 6."),
        (lambda: (plt.hist([0.5] * 1000 + [9.5] * 4, range(11)), plt.gca().spines[:].set(lw=3)), "runs from 0 to 1."),
        (lambda: plt.hist(X, 6, cumulative=True), "runs from -3 to 3 and never drops from one bar to the next."),
        (lambda: plt.hist([0.5] * 1000 + [9.5] * 3, range(11), edgecolor="w"), "The histogram runs from 0 to 1."),
        (lambda: plt.hist([0.5] * 1000 + [9.5] * 3, range(11), edgecolor="k"), "The histogram runs from 0 to 10."),
        (lambda: plt.contourf(X, X, X[:, None] > X), "The set of contours has 2 shaded bands."),
        (lambda: plt.contourf(X, X, HILL, [0, 0.3, 0.6, 0.95, 1]), "The set of contours has 4 shaded bands."),
        (lambda: plt.colorbar(plt.imshow([[0, 1], [10, 100]], norm="log")), "For y = 0: 1 at x = 1. For"),
        (lambda: (plt.plot([1, 2]), plt.gca().secondary_yaxis("right").set_ylabel("Miles")), 'reads "Miles"'),
        (lambda: pd.DataFrame([[1, 3], [2, 2], [1, 1]]).plot.bar(stacked=True), "whole stacks reach 4, in 2 places."),
        (
            lambda: plt.boxplot([1, 2, 3, 4, 50]),
            "median is 3, the box spans 2 to 4 and the whiskers 1 to 4, with 1 out",
        ),
        (lambda: plt.violinplot([1, 2, 2, 3, 9], showmedians=True), "reaches from 1 to 9"),
        (lambda: plt.stackplot([1, 2], [1, 2], [2, 3]), "orange layer has a thickness of 2 at x = 1 and 3 at x = 2."),
        (lambda: (plt.plot([2, 3]), plt.fill_between([0, 1], 1, 5)), "band around it spans 1 to 5 at x = 0"),
        (lambda: plt.colorbar(plt.pcolormesh(X, X, HILL)), "The highest value is 1, for y = 0 at x = 1;"),
    ],
)
def test_sentences(draw, words):
    assert words in told(draw)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_described_from_its_numbers(kind):
    output = shown(KINDS[kind], themed=len(kind) % 2)
    assert output.described and output.table.rows and not output.name_is_caption
    assert {len(row) for row in output.table.rows + output.table.file_rows} == {len(output.table.columns)}


def test_a_confusion_matrix_keeps_its_counts():
    truth, guess = np.random.default_rng(0).choice(["ant", "bee", "fly", "moth"], (2, 200))
    output = shown(lambda: ConfusionMatrixDisplay.from_predictions(truth, guess))
    assert output.name.startswith("Confusion matrix") and output.table.columns[:2] == [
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
    table = shown(lambda: (plt.hist(samples, edges, histtype=histtype, label=["y", "x"]), plt.legend())).table
    for name, sample in zip("yx", samples, strict=True):
        rows = [(row["x"], int(row["y"])) for row in records(table) if row["Series"] == name]
        assert rows == list(zip(["-1 to 0", "0 to 2", "2 to 3", "3 to 8"], np.histogram(sample, edges)[0], strict=True))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: (plt.imshow(np.ones((4, 4, 3))), plt.title("Cat")), 'An image titled "Cat".'),
        (lambda: plt.axes(projection="3d", zlabel="Loss").scatter([1], [2], [3]), "A 3-D plot. Its axes show Loss."),
        (lambda: plt.polar([0, 1], [1, 2]), "A polar plot."),
        (
            lambda: nx.draw_circular(nx.path_graph("ab"), with_labels=True),
            'network diagram. Text in it reads "a" and "b"',
        ),
        (lambda: (plt.gca().add_patch(plt.Circle((0, 0))), plt.axis("off")), "A diagram."),
        (lambda: plt.quiver(HILL, HILL), "A field of arrows."),
        (lambda: plt.figure().text(0, 0, "Hello"), 'A figure. It also reads "Hello".'),
    ],
)
def test_other_figures_get_what_is_certain(draw, words):
    output = shown(draw)
    assert words in output.description[0] and not output.described and output.table is None


def test_a_figure_that_cannot_be_read_still_gets_its_titles():
    class Unreadable(plt.Line2D):
        def get_drawstyle(self):
            raise AttributeError

    output = shown(lambda: (plt.gca().add_line(Unreadable([0, 1], [0, 1])), plt.title("Odd")))
    assert output.description == ['A chart titled "Odd".'] and not output.described


def test_an_outlier_is_in_the_table_and_every_point_in_the_file():
    table = shown(lambda: plt.scatter(range(100), np.arange(100) == 50)).table
    assert ["50", "1"] in table.rows and len(table.rows) < 30 and len(table.file_rows) == 100


def test_a_spike_among_many_points_is_found():
    values = np.zeros(200_000)
    values[123_000] = 7
    output = shown(lambda: plt.plot(values))
    assert "a peak of 7 at x = 123,000" in output.description[0] and ["123000", "7"] in output.table.file_rows


def test_a_curve_over_categories_is_not_rounded_to_them():
    table = shown(lambda: (plt.scatter([1, 2], ["no", "yes"]), plt.plot([1, 1.5, 2], [0, 0.3, 1]))).table
    assert [row[2] for row in table.rows] == ["no", "yes", "no", "between no and yes", "yes"]
    assert "at Mon to" in told(lambda: sns.pointplot(ROWS, x="day", y="y", hue="shop", dodge=0.4, errorbar=None))


def test_one_label_stands_for_the_lines_that_look_like_it_over_the_same_places():
    def draw():
        plt.plot([0, 1, 2], [1, 2, 1], "r--", label="Bound")
        plt.plot([0, 1, 2], [3, 4, 3], "r--")
        plt.plot([0, 1, 2], [5, 6, 5], "r:")
        plt.plot([2, 3, 4], [7, 8, 7], "r--")
        plt.legend()

    assert [row["y"] for row in records(shown(draw).table) if row["Series"] == "Bound"] == list("121343")
