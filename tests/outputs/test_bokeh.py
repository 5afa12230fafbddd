import json

import numpy as np
import pandas as pd
import pytest
from bokeh.embed.notebook import notebook_content
from bokeh.layouts import column
from bokeh.models import CDSView, IndexFilter, Slider, WMTSTileSource
from bokeh.plotting import figure
from bokeh.transform import jitter
from support import hidden, snapshot

from cutline.execute.bundles import normalized
from cutline.outputs import Output

HOLOVIEWS = "import holoviews as hv\nhv.extension('bokeh')\n"


def saved(chart, edit=lambda script: script):
    """As a notebook holds it."""
    script = edit(notebook_content(chart)[0])
    return normalized(Output({"application/javascript": script, "application/vnd.bokehjs_exec.v0+json": ""}))


def plot(glyph, *arguments, options=None, **properties):
    made = figure(**options or {})
    getattr(made, glyph)(*arguments, **properties)
    return made


@pytest.mark.parametrize(
    ("chart", "values"),
    [
        (lambda: plot("line", [1, 2, 3], [4, 9, 6]), {"4", "9", "6"}),
        (lambda: plot("scatter", np.array([1, 2], ">i2"), np.array([0.5, 7.0], "f4")), {"0.5", "7"}),
        (lambda: plot("vbar", x=["a", "b"], top=[3, 8], options={"x_range": ["b", "a"]}), {"a", "3", "8"}),
        (lambda: plot("hbar", y=["a", "b"], right=[3, 8], options={"y_range": ["a", "b"]}), {"b", "3", "8"}),
        (
            lambda: plot("line", pd.date_range("2020", periods=2), [1, 5], options={"x_axis_type": "datetime"}),
            {"2020-01-02", "5"},
        ),
    ],
)
def test_lines_points_and_bars_are_described_from_their_data(chart, values):
    found = saved(chart()).content
    assert found.described and values <= {value.removesuffix(".0") for row in found.table.file_rows for value in row}


@pytest.mark.parametrize(
    "chart",
    [
        lambda: plot("scatter", [1, 2], [3, 4], view=CDSView(filter=IndexFilter([0]))),
        lambda: plot("scatter", jitter("x", 1), "y", source={"x": [1], "y": [2]}),
        lambda: plot("vbar", x=[1], top=[3], bottom=[2]),
        lambda: plot("vbar", x=[1], top=[3], bottom=2),
        lambda: plot("wedge", [1], [1], 1, 0, 2),
    ],
)
def test_a_chart_that_shows_something_else_than_its_columns_is_not_described(chart):
    assert not saved(chart()).content.described


def test_a_chart_loads_only_the_scripts_that_it_needs():
    assert saved(plot("line", [1], [2])).content.drawing.packaged_scripts == ("bokeh",)
    with_slider = saved(column(plot("line", [1], [2]), Slider(start=0, end=1, value=0))).content.drawing
    assert with_slider.packaged_scripts == ("bokeh", "bokeh-widgets") and not with_slider.uses_other_sites
    assert saved(plot("add_tile", WMTSTileSource(url="https://tiles.example/{x}"))).content.drawing.uses_other_sites


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":"', '"version":"1.', "made by Bokeh 1."),
        ('"name":"Line"', '"name":"mine.Line"', "mine.Line needs a script"),
        ('"roots":[', '"roots":[1,', "damaged"),
    ],
)
def test_a_saved_chart_that_cannot_be_drawn_says_why(old, new, cause):
    assert cause in saved(plot("line", [1], [2]), lambda script: script.replace(old, new)).content.cause


def test_holoviews_gives_the_same_site_each_time_and_says_when_controls_are_dead(course, tmp_path):
    every_state = hidden(HOLOVIEWS + "hv.HoloMap({k: hv.Curve([1, k]) for k in (2, 3)}, 'k')")
    on_demand = hidden("hv.DynamicMap(lambda k: hv.Curve([1, k]), kdims='k').redim.range(k=(2, 5))")
    course.write("content/index.md", every_state + on_demand)
    [warning] = course.build().warnings
    assert warning.at.line == 9 and "controls do nothing" in warning.cause
    assert course.body().count("<figure") == 2 and "https://" not in json.dumps(course.body())
    assert course.clean_copy(tmp_path / "copy") == snapshot(course.site)


def test_only_the_columns_that_a_chart_uses_are_published():
    columns = {
        "x": [1, 2],
        "märk": [3, 4],
        "group id": ["SHOWN1", "b"],
        "kind": ["SHOWN2", "b"],
        "name": ["SECRET", "b"],
    }
    options = {"tooltips": [("Group", "@{group id}")]}
    chart = plot("scatter", "x", "märk", source=pd.DataFrame(columns), legend_field="kind", options=options)
    found = saved(chart).content
    assert "SECRET" not in found.drawing.spec and all(kept in found.drawing.spec for kept in ("SHOWN1", "SHOWN2"))
