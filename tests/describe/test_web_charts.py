import json

import altair as alt
import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import pytest
from figure_support import english, numbers_said_of, records
from plotly.subplots import make_subplots

from cutline.describe import drawn_altair, plotly_description

NAMES = ["Ash", "Birch", "Cedar"]
ROWS = pd.DataFrame({"day": ["Mon", "Tue"] * 2, "shop": list("NNSS"), "sold": [3, 5, 8, 4], "week": [1, 2, 3, 4]})
ROWS["date"] = pd.date_range("2026-03-01", periods=4)
CHART = alt.Chart(ROWS)


def described(chart):
    spec = json.loads(chart.to_json())
    found = plotly_description(spec) if isinstance(chart, go.Figure) else drawn_altair(spec)[1]
    assert not found.fault
    return found


def with_plotly(draw, **options):
    return lambda rows, order: draw(rows, x="x", y="y", color="name", category_orders={"name": order}, **options)


def with_altair(mark, x="x:Q", **channels):
    return lambda rows, order: alt.Chart(rows, mark=mark).encode(
        x=x, y="y", color=alt.Color("name", sort=order), **channels
    )


CHARTS = {
    "plotly line": with_plotly(px.line),
    "plotly scatter": with_plotly(px.scatter),
    "plotly facets": with_plotly(px.scatter, facet_col="x"),
    "plotly stacked bars": with_plotly(px.bar),
    "plotly grouped bars": with_plotly(px.bar, barmode="group"),
    "plotly areas": with_plotly(px.area),
    "altair line": with_altair("line"),
    "altair points": with_altair("point"),
    "altair facets": with_altair("point", column="x"),
    "altair stacked bars": with_altair("bar", "x:O"),
    "altair grouped bars": with_altair("bar", "x:O", xOffset="name"),
    "altair areas": with_altair("area"),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", CHARTS)
def test_every_name_keeps_its_own_numbers(kind, seed):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"name": np.repeat(NAMES, 4), "x": [1, 2, 3, 4] * 3, "y": random.permutation(70)[:12] + 20})
    shuffled = rows.sample(frac=1, random_state=seed).sort_values("x", kind="stable")
    found = described(CHARTS[kind](shuffled, random.permutation(NAMES).tolist()))
    assert found.described
    assert sorted((row["Series"], int(row["x"]), int(row["y"])) for row in records(found.table)) == list(
        rows.itertuples(index=False)
    )
    for name in NAMES:
        said = {number for number in numbers_said_of(name, found) if number >= 20}
        assert f"“{name}”" in english(found) and said <= set(rows[rows["name"] == name]["y"])


@pytest.mark.parametrize(
    ("chart", "words"),
    [
        (lambda: px.line(ROWS, "date", "sold", title="<b>Sales</b>"), "titled “Sales”"),
        (lambda: px.line(ROWS, "date", "sold"), "a peak of 8 at 2026-03-03"),
        (lambda: px.line(ROWS, "week", "sold", range_x=[1, 2]), "from 3 at week 1 to 5 at week 2"),
        (lambda: px.line(ROWS, "week", "sold", log_y=True), "has a log scale"),
        (lambda: px.line(ROWS, "week", "sold").add_hline(4), "horizontal line marks sold 4"),
        (lambda: px.bar(ROWS, "day", "sold"), "11 for Mon, and the smallest is 9 for Tue"),
        (lambda: px.bar(ROWS, "sold", "shop"), "12 for S, and the smallest is 8 for N"),
        (lambda: px.bar(x=["a"], y=[0.25]).update_yaxes(tickformat=".0%"), "25% for a"),
        (lambda: px.histogram(ROWS, "day", "sold", histfunc="avg"), "5.5 for Mon, and the smallest is 4.5 for Tue"),
        (lambda: px.pie(ROWS, "shop", "sold"), "60% for S and 40% for N"),
        (lambda: px.imshow([[1, 2], [3, 4]], x=["a", "b"], y=["c", "d"]), "Row c: 1 for column a and 2 for column b"),
        (lambda: px.scatter(ROWS, "week", "sold", color="sold"), "Colour shows sold"),
        (lambda: px.scatter(ROWS, "week", "sold", facet_row="shop", facet_col="day"), "“day=Tue, shop=S”"),
        (lambda: go.Figure([go.Scatter(y=[1, 2], name="A"), go.Scatter(y=[5, 3])]), "“trace 1” falls"),
        (lambda: px.area(x=[1, 2], y=[[20, 18], [80, 82]]), "thinnest at x = 1 (80) and thickest at x = 2 (82)"),
        (lambda: px.strip(ROWS, "day", "sold"), "Scatter plot of sold against day"),
        (lambda: px.histogram(ROWS, "sold", marginal="rug"), "ticks along the axis mark values from 3 to 8"),
        (lambda: px.histogram(x=[True, False, True]), "2 for true"),
        (lambda: px.line(ROWS, "week", "sold", range_y=[None, 6]), "more than 6"),
        (lambda: px.bar(ROWS, "day", "sold").update_yaxes(maxallowed=10), "more than 10 for Mon"),
        (
            lambda: (
                px.histogram(x=list("aaab"), y=[2, 2, 2, 5], histfunc="avg")
                .update_xaxes(categoryorder="total ascending")
                .add_vline(0)
            ),
            "marks a.",
        ),
        (lambda: px.histogram(ROWS, "week", "sold", histfunc="avg"), "Bar chart of avg of sold"),
        (lambda: px.bar(x=list("aabb"), y=[3, -1, 2, 2]), "3 for a, −1 for a and 4 for b"),
        (lambda: px.area(ROWS[:3], "week", "sold", color="shop"), "“S” widens from week 1 (0) to week 3 (8)"),
        (lambda: px.line(ROWS, "week", "sold", line_shape="hv"), "steps up to 5 at week 2"),
        (lambda: px.line(y=[1, None, 3]).update_traces(connectgaps=True), "rises in a straight line"),
        (lambda: px.line(x=["2026-03-01T00:00+01:00", "2026-06-01T00:00+02:00"], y=[1, 2]), "2 at 2026-06-01."),
        (lambda: px.line(x=["2026-03-01 UTC", "2026-06-01 UTC"], y=[1, 2]), "2 at 2026-06-01 UTC"),
        (lambda: px.line(ROWS, "day", "sold").add_vline(1), "marks Tue"),
        (lambda: px.scatter(ROWS, "week", "sold").add_shape(type="line", x0=0, y0=0, x1=9, y1=9), "to 9 at week 9"),
        (lambda: px.scatter(ROWS, "week", "sold", color="shop", trendline="ols"), "he red line falls"),
        (lambda: go.Figure(go.Scatter(y=[1, 2], x0="2026-03-01", dx=86_400_000)), "to 2 at 2026-03-02"),
        (
            lambda: go.Figure([go.Bar(y=[3], offsetgroup=name) for name in "ab"], {"barmode": "stack"}),
            "Bar chart",
        ),
        (
            lambda: (
                make_subplots(1, 2, specs=[[{"type": "domain"}] * 2], subplot_titles=["Then", "Now"])
                .add_pie(labels=["a", "b"], values=[1, 3], row=1, col=2)
                .add_pie(labels=["a", "b"], values=[9, 1], row=1, col=1)
            ),
            "in “Then”, the slices, from the largest, are 90% for a",
        ),
        (lambda: CHART.mark_bar().encode(alt.X("week").bin(), y="mean(sold)"), "Bar chart of Mean of sold"),
        (
            lambda: CHART.mark_area().encode(alt.Y("sold").stack("center"), x="day", color="shop"),
            "“S” is thinnest at Tue (4) and thickest at Mon (8)",
        ),
        (
            lambda: (
                CHART.transform_density("sold", extent=[-50, 50], bandwidth=2)
                .mark_area(orient="horizontal")
                .encode(alt.X("density:Q").stack("center").title(None), y="value:Q")
            ),
            "the violin runs from −2",
        ),
        (
            lambda: CHART.mark_rect().encode(
                alt.Color("sold").scale(type="threshold", domain=[20], range=["red", "blue"]), x="day", y="shop"
            ),
            "the cells are all alike",
        ),
        (
            lambda: CHART.mark_bar().encode(x="day", y="mean(sold)"),
            "Mean of sold against day: the largest of the 2 bars is 5.5",
        ),
        (lambda: CHART.mark_bar().encode(y="day", x="sold"), "11 for Mon, and the smallest is 9 for Tue"),
        (lambda: CHART.mark_bar().encode(alt.Y("sold").stack("normalize"), x="day", color="shop"), "27.3% for Mon"),
        (lambda: CHART.mark_line().encode(x="date", y="sold").properties(title="Sales"), "8 at 2026-03-03"),
        (lambda: CHART.mark_arc().encode(theta="sold", color="shop"), "60% for S and 40% for N"),
        (lambda: CHART.mark_rect().encode(x="day", y="shop", color="sold"), "S: 8 for day Mon and 4 for day Tue"),
        (lambda: CHART.mark_boxplot().encode(y="sold"), "median is 4.5, the box runs from 3.75 to 5.75"),
        (
            lambda: CHART.mark_point().encode(x="week", y="sold") + CHART.mark_rule().encode(y="mean(sold)"),
            "y = 5.",
        ),
        (lambda: CHART.mark_bar().encode(x="day", y="count()") | CHART.mark_tick().encode(x="sold"), "2 panels"),
        (
            lambda: CHART.mark_bar().encode(x="day", y="sold").facet("shop"),
            "“shop = S”: the largest of the 2 bars is 8 for Mon",
        ),
    ],
)
def test_sentences(chart, words):
    found = described(chart())
    assert words in english(found) and found.described


@pytest.mark.parametrize(
    ("chart", "text"),
    [
        (lambda: px.scatter_3d(ROWS, "week", "sold", "shop"), "3-D plot of week, sold and shop."),
        (lambda: go.Figure(go.Bar(x=[["A", "A"], ["a", "b"]], y=[1, 2])), "Chart."),
        (lambda: go.Figure([go.Bar(y=[3]), go.Bar(y=[-1])], {"barmode": "stack"}), "Chart."),
        (lambda: px.histogram(ROWS[:0], "sold"), "Empty chart of count against sold."),
        (lambda: px.treemap(ROWS, path=["shop"], title="Shops"), "Chart, titled “Shops”."),
    ],
)
def test_other_charts_get_what_is_certain(chart, text):
    found = described(chart())
    assert (english(found), found.table, found.described) == (text, None, False)


@pytest.mark.parametrize("style", [{"opacity": 0}, {"line_width": 0}, {"line_color": "rgba(0, 0, 0, 0)"}])
def test_a_plotly_line_that_leaves_no_ink_is_left_out(style):
    found = described(px.line(ROWS, "week", "sold").add_scatter(x=[1, 4], y=[71, 72], mode="lines", **style))
    assert [row["sold"] for row in records(found.table)] == ["3", "5", "8", "4"]


def test_an_axis_without_labels_gives_no_values():
    plotly = px.bar(ROWS, "day", "sold").update_yaxes(showticklabels=False)
    altair = CHART.mark_bar().encode(x="day", y=alt.Y("sold", axis=None))
    for found in map(described, (plotly, altair)):
        assert "11" not in str(found) and "bars is at Mon" in english(found)
