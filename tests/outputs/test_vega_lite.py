import altair as alt
import pandas as pd
import pytest
import vl_convert

from cutline.execute.vega_lite import is_interactive, with_used_columns

COLUMNS = {"x": [1, 2, 3], "y": [4, 6, 5], "group": list("aba"), "a.b": [7, 8, 9], "prix é": [1, 0, 1]}
# Private columns, some named as Vega-Lite's own terms are.
FRAME = pd.DataFrame(COLUMNS | dict.fromkeys(("email", "name", "type", "point", "mean", "color"), "private"))
POINTS = alt.Chart(FRAME).mark_point()
LOOKUP = alt.LookupData(pd.DataFrame({"key": ["a", "b"], "size": [1, 2], "phone": "private"}), "key", ["size"])


def published(spec):
    return {column for rows in spec["datasets"].values() for row in rows for column in row}


@pytest.mark.parametrize(
    ("chart", "columns"),
    [
        (POINTS.encode(x="x", color=alt.value("red")).properties(title="email"), {"x"}),
        (POINTS.encode(x="mean(y)", y=alt.Y("group", sort=alt.EncodingSortField("x"))), {"x", "y", "group"}),
        (POINTS.encode(x=r"a\.b:Q", tooltip=["group"]), {"a.b", "group"}),
        (POINTS.encode(x="x").transform_filter(alt.datum["prix é"] > 0), {"x", "prix é"}),
        (POINTS.encode(x="z:Q").transform_calculate(z="datum.x * datum['y']"), {"x", "y"}),
        (POINTS.encode(x="value:Q", y="key:N").transform_fold(["x", "y"]), {"x", "y"}),
        (POINTS.encode(x="a:Q").transform_pivot("group", value="y"), {"group", "y"}),
        (POINTS.encode(x="size:Q").transform_lookup("group", LOOKUP), {"group", "key", "size"}),
        (POINTS.encode(alt.X(alt.repeat(), type="quantitative")).repeat(["x", "y"]), {"x", "y"}),
        ((POINTS.encode(x="x") + POINTS.encode(y="y")).facet("group"), {"x", "y", "group"}),
        (POINTS.encode(x="x", y="y").transform_regression("x", "y", groupby=["group"]), {"x", "y", "group"}),
        (alt.Chart(FRAME).mark_point(tooltip={"content": "data"}).encode(x="x"), set(FRAME)),
        (POINTS.encode(x="z:Q").transform_calculate(z="datum['' + 'x']"), set(FRAME)),
    ],
)
def test_a_chart_keeps_the_columns_that_it_needs_and_no_others(chart, columns):
    whole = chart.to_dict()
    pruned = with_used_columns(whole)
    assert published(pruned) == columns
    assert vl_convert.vegalite_to_svg(pruned) == vl_convert.vegalite_to_svg(whole)


def test_only_a_chart_that_answers_the_pointer_is_interactive():
    still = POINTS.encode(x="x")
    slider = alt.param(bind=alt.binding_range(min=0, max=1))
    charts = [still, still.interactive(), still.encode(tooltip="y"), still.add_params(slider)]
    assert [is_interactive(chart.to_dict()) for chart in charts] == [False, True, True, True]
