"""What `cutline check` says of pictures and colours."""

import base64
import io
import json
import re

import pytest
from PIL import Image
from support import cell

from cutline.check.audit import audit
from cutline.check.contrast import faint_colours
from cutline.course.finding import find_course
from cutline.errors import Kind
from cutline.pipeline.progress import Progress

UNSAID = "A picture without a description"


def png():
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "png")
    return file.getvalue()


@pytest.fixture
def listed(course, pool):
    course.write("content/a.png", png())
    return lambda: [each for each in audit(find_course(course.root), pool, Progress()) if each.kind is Kind.ALT_TEXT]


def alts(html):
    return [re.search(r' alt(?:="([^"]*)")?', tag)[1] or "" for tag in re.findall("<img[^>]*>", html)]


@pytest.mark.parametrize(
    ("markup", "said", "is_listed"),
    [
        ("![A map](a.png)", "A map", False),
        ("![Figure skating](a.png)", "Figure skating", False),
        ('<img src="a.png" alt="">', "", False),
        ('![](a.png){alt=""}', "", False),
        ("![](a.png)", UNSAID, True),
        ("![ ](a.png)", UNSAID, True),
        ("![image.png](a.png)", UNSAID, True),
        ("![Screenshot 2026-01-02 at 10.15.png](a.png)", UNSAID, True),
        ("![alt text](a.png)", UNSAID, True),
        ('![](a.png "The sites")', "The sites", True),
        ('<img src="a.png">', UNSAID, True),
        ("[![](https://colab.research.google.com/assets/colab-badge.svg)](a.png)", "Open in Colab", False),
        ('<img src="https://mybinder.org/badge_logo.svg">', "Open in Binder", False),
        ('<IMG SRC="a.png" ALT="png">', UNSAID, True),
        ("| a |\n|---|\n| [![](a.png)](a.png) |", UNSAID, True),
        ("A note[^1].\n\n[^1]: ![](a.png)", UNSAID, True),
        ("::: figure Sites & roads\n![](a.png)\n:::", "Sites &amp; roads", True),
        ('::: figure The sites\n<img src="a.png">\n:::', "The sites", True),
        ("::: figure The sites\n![A map](a.png)\n:::", "A map", False),
        (cell("from PIL import Image\nImage.new('L', (4, 4))"), UNSAID, True),
        (cell("from PIL import Image\nImage.new('L', (4, 4))", fig_cap="Night"), "Night", True),
        (cell("from PIL import Image\nImage.new('L', (4, 4))", fig_cap="Night", fig_alt="Black"), "Black", False),
        (cell("from IPython.display import HTML\nHTML('<img src=a.png>')"), UNSAID, True),
        (cell("from IPython.display import HTML\nHTML('<img src=a.png>')", fig_alt="Black"), "Black", False),
    ],
)
def test_an_image_is_decoration_only_if_its_author_says_so(course, listed, markup, said, is_listed):
    assert alts(course.render(markup)) == [said]
    assert len(listed()) == is_listed


def test_every_saved_picture_is_listed(course, listed):
    picture = {"image/png": base64.b64encode(png()).decode()}
    bundles = [picture, {"image/svg+xml": "<svg></svg>"}, {"text/html": '<img src="a.png">'}]
    saved = [[{"output_type": "display_data", "data": bundle, "metadata": {}}] for bundle in bundles]
    saved.append([{"output_type": "display_data", "data": picture, "metadata": {"image/png": {"alt": "Black"}}}])
    cells = [{"cell_type": "code", "source": "show()", "metadata": {}, "outputs": outputs} for outputs in saved]
    course.write(
        "content/saved.ipynb",
        json.dumps({"cells": cells, "metadata": {"mystnb": {"execution_mode": "off"}}, "nbformat": 4}),
    )
    assert [fault.at.cell for fault in listed()] == [1, 2, 3]


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (":root { --accent: light-dark(#006a6a, aquamarine); --measure: 50rem; }", []),
        (":root {\n--accent: navy;\n}", [(2, "dark")]),
        (":root { --muted: light-dark(#777, #aaa); --tint: var(--paper) }", [(1, "light")]),
        (":root { --muted: light-dark(#767676, #aaa); --tint: var(--paper) }", []),
        (":root { --brand: gold; }\n:root { --accent: var(--brand); }", [(2, "light")]),
        (":root { --ink: light-dark(rgb(0 0 0 / 30%), white) }", [(1, "light")]),
        (":root { --accent: oklch(0.9 0.1 200) }", [(1, "light")]),
        (":root { --paper: #333 }", [(1, "light")]),
        ('[data-theme="dark"] { --accent: navy }', [(1, "dark")]),
        # A reader whose device is dark may still choose the light theme.
        ("@media (prefers-color-scheme: dark) { :root { --accent: aqua } }", [(1, "light")]),
        ('@media (prefers-color-scheme: dark) { :root:not([data-theme="light"]) { --accent: aqua } }', []),
        ("@media print { :root { --ink: black } }", []),
        ("body { background: ivory }", [(1, "dark")]),
        (".masthead { background: navy } .masthead a { color: white } hr { background: black }", []),
        (".note { color: #999; background-color: white }", [(1, "light"), (1, "dark")]),
        ("h1 { color: #888 }\np { color: #888 }\na { color: inherit }", [(2, "light")]),
        (":root { --accent: var(--accent) }", [(1, "checked")]),
        (":root { --accent: color-mix(in oklab, red, blue) }", [(1, "checked")]),
        ("} :root { --accent: ; color } @media", []),
    ],
)
def test_a_courses_own_colours(tmp_path, css, expected):
    (tmp_path / "custom.css").write_text(css)
    found = [(fault.at.line, re.search("light|dark|checked", fault.cause)[0]) for fault in faint_colours(tmp_path)]
    assert found == expected


def test_check_reports_a_faint_colour_with_its_ratio(course, pool):
    course.write("templates/custom.css", "\n:root { --muted: light-dark(#777, #aaa) }")
    [fault] = audit(find_course(course.root), pool, Progress())
    assert str(fault.at) == "templates/custom.css:2" and "--muted on --paper is 4.4" in fault.cause
