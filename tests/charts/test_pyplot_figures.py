import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import cell, hidden

from cutline import CutlineError
from cutline.describe.figure_description import chart_from_figure

MONTHS = pd.date_range("2026-01-01", periods=3, freq="MS")


def described(draw, **options):
    figure = Figure()
    draw(figure.subplots())
    return chart_from_figure(figure, **options)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (
            lambda ax: (ax.plot([1, 2], [5, 9], label="Sales"), ax.set_xlabel("Week")),
            'The line "Sales" rises from 5 at Week 1 to 9 at Week 2.',
        ),
        (lambda ax: ax.plot([3, 2, 1], [1, 2, 3]), "falls from 3 at x = 1 to 1 at x = 3"),
        (lambda ax: ax.plot([2, 3, 1, 4], [4, 6, 2, 8]), "rises from 2 at x = 1 to 8 at x = 4"),
        (lambda ax: ax.plot([2021, 2022, 2023], [1000.1, 1000.4, 1000.2]), "1,000.4 at x = 2022"),
        (lambda ax: ax.bar(["a", "b", "c"], [1, 7, 7]), "largest is 7, at b and c; the smallest is 1, at a"),
        (lambda ax: ax.barh(["a", "b"], [4, 2]), "largest is 4, at a"),
        (lambda ax: (ax.bar([1, 2], [1, 2]), ax.bar([1, 2], [3, 1], bottom=[1, 2])), "2 bars, stacked on others"),
        (lambda ax: ax.hist([0, 0, 1], bins=2), "A histogram. The series has 2 bars. The largest is 2, for 0 to 0.5"),
        (lambda ax: ax.hist([[0, 0, 1], [1]], bins=2, label=["No", "Yes"]), 'The series "Yes" has 2 bars'),
        (lambda ax: ax.scatter([1, 2], [6, 4]), "2 points: 6 at x = 1 and 4 at x = 2."),
        (lambda ax: ax.scatter(range(8), [7, 6, 4, 5, 3, 1, 2, 0]), "y tends to fall (correlation -0.95)"),
        (lambda ax: (ax.plot([1, 2]), ax.axhline(1.5, label="Goal")), '"Goal" is level, at y = 1.5'),
        (lambda ax: (ax.plot([1, 4]), ax.axhspan(2, 3)), "A band is shaded from y = 2 to 3."),
        (lambda ax: ax.errorbar([1, 2], [3, 4], [1, 1], capsize=2, label="Mean"), "4 at x = 2. Error bars are drawn"),
        (lambda ax: (ax.plot([1, 2]), ax.twinx().plot([9, 8])), "On the second scale: a line chart."),
        (lambda ax: (ax.plot([1, 2]), ax.set_xlabel(r"$\alpha_{1}$")), "at α_1 0"),
        (lambda ax: ax.plot(MONTHS, [1, 2, 3]), "at 2026-03-01"),
        (lambda ax: pd.Series([1, 2, 3], MONTHS).plot(ax=ax), "at 2026-03."),
        (lambda ax: pd.Series({"a": 1, "b": 5}).plot.bar(ax=ax), "5, at b"),
        (lambda ax: ax.semilogy([1, 100]), "on a log scale"),
    ],
)
def test_descriptions(draw, words):
    chart = described(draw)
    assert words in " ".join(chart.description)
    assert chart.table.rows and "<path" in chart.output().drawing.body


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.imshow([[1, 2]]),
        lambda ax: ax.pie([1, 2]),
        lambda ax: ax.boxplot([1, 2, 3]),
        lambda ax: ax.contourf([[1, 2], [3, 4]]),
        lambda ax: ax.pcolormesh([[1, 2], [3, 4]], shading="gouraud"),
        lambda ax: ax.scatter([1, 2], [1, 2], c=[3, 4]),
    ],
)
def test_other_figures_need_alt_text(draw):
    with pytest.raises(CutlineError, match="fig-alt"):
        described(draw)
    assert described(draw, alt="Two values.").output().description == ["Two values."]


def test_many_points_become_one_image():
    points = np.random.default_rng(0).normal(size=(2, 100_000))
    body = described(lambda ax: ax.scatter(*points, s=2)).output().drawing.body
    assert body.count("<image") == 1 and len(body) < 300_000


def test_an_outlier_is_in_the_table_and_every_point_in_the_file():
    table = described(lambda ax: ax.scatter(range(100), np.arange(100) == 50)).output().table
    assert ["Series", "50", "1"] in table.rows and len(table.rows) < 30 and len(table.file_rows) == 100


def test_a_figure_grows_until_its_labels_are_apart():
    names = [f"Category {number}" for number in range(9)]
    few, many = (described(lambda ax, n=n: ax.bar(names[:n], 1)).output().drawing for n in (2, 9))
    assert many.width > 1.2 * few.width


def test_text_on_a_heat_map_keeps_its_colour():
    body = described(lambda ax: (ax.imshow([[1, 2]]), ax.text(0, 0, "cell")), alt="Two.").output().drawing.body
    assert re.search(r'style="fill:#\w+">cell<', body)


def test_prices_stay_text_and_colours_follow_the_theme(course):
    body = course.render(hidden("import matplotlib.pyplot as plt\nplt.plot([1, 2], 'k')\nplt.title('From $5 to $10')"))
    assert ">From $5 to $10</text>" in body
    assert not re.search("(fill|stroke):#", body)


def test_each_figure_is_shown_once_and_in_order(course):
    code = """
        import matplotlib.pyplot as plt
        for n in (1, 2):
            print("before", n)
            plt.plot([0, n])
            plt.show()
        figure, axes = plt.subplots()
        axes.plot([0, 3])
        figure
    """
    body = course.render(cell(code, echo="false"))
    assert re.findall(r"before \d|to \d at", body) == ["before 1", "to 1 at", "before 2", "to 2 at", "to 3 at"]
