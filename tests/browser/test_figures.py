"""Figures as a browser shows them: like matplotlib's own picture, readable in both themes, and within the column."""

import io
import json
import re

import matplotlib.pyplot as plt
import numpy as np
import plotly.express as px
import pytest
import seaborn as sns
from figure_support import page_style
from kinds import KINDS, ROWS
from matplotlib.text import Text
from PIL import Image, ImageFilter
from plotly.offline import get_plotlyjs
from support import hidden

from cutline.describe import figure_output, plotly_description
from cutline.outputs import ID_PREFIX
from cutline.theme import styles

ZOOM = 2
ELEMENT = re.compile("<(?:text|path) [^>]*style=[^>]*>")


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(device_scale_factor=ZOOM) as context:
        yield context.new_page()


def photograph(page, drawing, theme="light", box=None):
    left, top, width, height = box or (0, 0, drawing.width, drawing.height)
    body = drawing.body.replace(ID_PREFIX, "c")
    page.set_content(
        f'<html data-theme="{theme}"><style>{styles()}</style><svg viewBox="{left} {top} {width} {height}" '
        f'style="width:{width}px;height:{height}px;background:var(--paper)">{body}</svg>'
    )
    return Image.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB")


@pytest.mark.parametrize("kind", KINDS)
def test_the_svg_is_aggs_picture(page, kind):
    with page_style():
        KINDS[kind]()
        figure = plt.gcf()
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        # The page's font is not Agg's, so text is left out, and with it the legends that are sized to it.
        for artist in [*figure.findobj(Text), *figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]:
            artist.set_visible(False)
        drawing = figure_output(figure).drawing
        figure.savefig(png := io.BytesIO(), dpi=72 * ZOOM)
        width, height = figure.get_size_inches() * 72
    shift = re.search(r"translate\((\S+) (\S+)\)", drawing.body)
    ours = photograph(page, drawing, box=(*shift.groups(), width, height))
    aggs = Image.open(png).convert("RGB")
    size = 0, 0, min(ours.width, aggs.width), min(ours.height, aggs.height)
    first, second = (
        np.asarray(each.crop(size).filter(ImageFilter.GaussianBlur(3)), dtype=int) for each in (ours, aggs)
    )
    inked = (second.min(axis=2) < 240).sum()
    assert inked > 1000 and (np.abs(first - second).max(axis=2) > 45).sum() < 0.002 * inked


def luminance(picture):
    return (np.asarray(picture) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05


def median_of(draw):
    draw()
    return next(line for line in plt.gca().lines if len(set(line.get_ydata())) == 1 and line.get_ydata()[0] == 3)


def dashed_after(draw):
    draw()
    return plt.axhline(1, color="black", ls="--")


MARKS = {
    "seaborn's median": lambda: median_of(lambda: sns.boxplot(y=[1, 2, 3, 4, 5])),
    "pyplot's median": lambda: median_of(lambda: plt.boxplot([1, 2, 3, 4, 5], patch_artist=True)),
    "a line beside a colour map": lambda: dashed_after(lambda: plt.scatter(ROWS["x"], ROWS["y"], c=ROWS["x"])),
    "a line on seaborn's ground": lambda: dashed_after(lambda: (sns.set_theme(), sns.scatterplot(ROWS, x="x", y="y"))),
    "a line over a pale area": lambda: dashed_after(lambda: plt.axhspan(0, 2, color="lightblue")),
    "a line over a transparent image": lambda: dashed_after(lambda: plt.imshow(np.zeros((3, 3, 4)))),
    "a label on a slice": lambda: (plt.pie([1], autopct="%.0f%%"), plt.gca().texts[-1])[1],
    "a label on a pale bar": lambda: (plt.bar([1], [2], color="gold"), plt.text(1, 1, "Label"))[1],
    "a label in a box": lambda: (plt.plot([0, 2]), plt.text(0.5, 0.2, "Label", bbox={"fc": "wheat"}))[1],
}


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("mark", MARKS)
def test_marks_can_be_seen_in_both_themes(page, mark, theme):
    with page_style(themed=True):
        artist = MARKS[mark]()
        drawing = figure_output(plt.gcf()).drawing
        artist.set_alpha(0.77)
        flagged = figure_output(plt.gcf()).drawing
    position = next(at for at, each in enumerate(ELEMENT.findall(flagged.body)) if "opacity:0.77" in each)
    element = ELEMENT.findall(drawing.body)[position]
    without = drawing._replace(body=drawing.body.replace(element, element.replace(" ", ' opacity="0" ', 1)))
    ratio = luminance(photograph(page, drawing, theme)) / luminance(photograph(page, without, theme))
    assert (np.maximum(ratio, 1 / ratio) >= 3).sum() > 100


WIDE = hidden(
    "import matplotlib.pyplot as plt\nplt.figure(figsize=(18, 4))\nplt.plot([1, 2]);\nplt.show()\nplt.plot([2]);"
)


@pytest.mark.parametrize("width", [900, 1280])
def test_a_wide_figure_fits_the_column_and_can_be_enlarged(read, width):
    with read(f"# Wide\n\n{WIDE}", width) as page:
        frame = page.locator(".drawing").first
        fitted = frame.locator("svg").bounding_box()["width"]
        assert (
            fitted <= frame.bounding_box()["width"] and page.evaluate("document.documentElement.scrollWidth") <= width
        )
        button = page.get_by_role("button", name="Enlarge")
        button.first.wait_for()
        assert button.count() == 1
        button.click()
        assert page.locator("dialog[open] svg").bounding_box()["width"] > 1.5 * fitted
        page.keyboard.press("Escape")
        page.locator("dialog.enlarged").wait_for(state="detached")
        assert button.evaluate("button => button === document.activeElement")


def test_plotlys_bins_and_boxes_are_those_that_it_draws(page):
    page.set_content("<div id=chart></div>")
    page.add_script_tag(content=get_plotlyjs())

    def both(figure):
        spec = json.loads(figure.to_json())
        page.evaluate("spec => { Plotly.newPlot(chart, spec); }", spec)
        drawn = page.evaluate("chart.calcdata[0].map(({ trace, t, pts, pts2, ...numbers }) => numbers)")
        return drawn, plotly_description(spec).table.file_rows

    for seed in range(24):
        random = np.random.default_rng(seed)
        values = (random.gamma(2, 1, random.integers(20, 400)) * 10 ** random.uniform(0, 2)).round(seed % 3)
        figure = px.histogram(x=values, nbins=None if seed % 4 else 12)
        if seed % 4 == 1:
            figure.update_traces(xbins_size=round(np.ptp(values) / 8))
        elif seed % 8 == 2:
            figure.update_traces(xbins_start=-0.25)
        drawn, rows = both(figure)
        assert [int(count) for _, count in rows] == [bar["s"] for bar in drawn]
        centres = [np.mean([float(end) for end in span.replace(",", "").split(" to ")]) for span, _ in rows]
        assert centres == pytest.approx([bar["p"] for bar in drawn], abs=np.ptp(values) / 200)
    for errors in (
        {"value": 20},
        {"type": "sqrt"},
        {"type": "constant", "value": 3, "valueminus": 1},
        {"array": [1, 2], "arrayminus": [4, 3]},
        {"array": [1, 2], "arrayminus": [4, 3], "symmetric": True},
    ):
        drawn, rows = both(px.bar(x=["a", "b"], y=[9, 16]).update_traces(error_y=errors))
        assert [(float(low), float(high)) for *_, low, high in rows] == [(bar["ys"], bar["yh"]) for bar in drawn]
    (box,), (row,) = both(px.box(y=values))
    expected = [box[part] for part in ("lf", "q1", "med", "q3", "uf")]
    assert [float(cell) for cell in row[1:6]] == pytest.approx(expected, abs=np.ptp(values) / 200)
