"""What an author writes reaches the page and the notebook, and what they hide does not."""

import json
import re

import pytest
from markdown_it import MarkdownIt
from support import cell, hidden, text_of

NOTEBOOK = "---\nnotebook: true\n---\n"
QUESTION = "::: choice\nWhich?\n\n- [x] One\n  > KEY[^a]\n- [ ] Two\n\nKEY\n" + cell("'KEY'") + ":::\n"


def notebook_text(course, name="index"):
    cells = json.loads((course.site / f"notebooks/{name}.ipynb").read_text("utf-8"))["cells"]
    return "\n\n".join("".join(each["source"]) for each in cells)


def indented(text, prefix):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    "nested",
    [
        QUESTION,
        "1. A step\n\n" + indented(QUESTION, "   "),
        indented(QUESTION, "> "),
        f"::: tip\n::: tabs\n::: tab A\n{QUESTION}:::\n:::\n:::\n",
        f"<div>\n{QUESTION}</div>\n",
        QUESTION.replace("\n- [", "\n  * [").replace("\n  >", "\n    >"),
        "{% for n in [1] %}\n" + QUESTION + "{% endfor %}\n",
    ],
)
def test_the_learners_notebook_holds_no_key(course, nested):
    course.render(NOTEBOOK + nested + "\n::: solution\nKEY\n:::\n\n[^a]: KEY\n")
    learner = notebook_text(course)
    assert "One" in learner and "Two" in learner and not re.search(r"KEY|Right|\[[x ]\]", learner)
    assert notebook_text(course, "index-solutions").count("KEY") == 5
    assert "KEY" not in (course.site / "assets/search.js").read_text("utf-8")


@pytest.mark.parametrize(
    "value",
    [
        "1. FC Köln",
        "- 3 points",
        "+ 1",
        "# tag",
        "> more",
        "===",
        "a_b _c_ *d* `e` [f](g) <b> &amp; ~h~ |",
        "2) a\n- b",
    ],
)
def test_values_stay_text_in_a_notebook(course, value):
    course.render(NOTEBOOK + hidden(f"v = {value!r}") + "Above\n{{ v }}\n\n{{ v }}\n\n- {{ v }}")
    html = MarkdownIt().enable("strikethrough").render(notebook_text(course))
    assert re.findall(r"<(\w+)", html) == ["h1", "p", "p", "ul", "li"]
    assert text_of(html) == " ".join(f"Home Above {value} {value} {value}".split())


def test_values_stay_text_in_tags_and_scripts(course):
    value = "x\" style='a' </script>\\ & \n"
    html = course.render(
        NOTEBOOK + hidden(f"v = {value!r}") + '<abbr title="{{ v }}">A</abbr>\n\n<script>v = "{{ v }}"</script>'
    )
    for text in (html, notebook_text(course)):
        assert json.loads(re.search('<script>v = (".*?")</script>', text)[1]) == value
        assert re.search(r'<abbr title="[^"]*">', text)


def test_pictures_in_html_are_published_and_reach_the_notebook(course):
    for name in ("a", "b", "c"):
        course.write(f"content/{name}.svg", "<svg/>")
    course.write(
        "content/page.md", NOTEBOOK + '<picture><source srcset="a.svg 1x, b.svg 2x"><img src=c.svg alt=""></picture>'
    )
    course.build(base_url="https://example.org/")
    assert 'srcset="../a.svg 1x, ../b.svg 2x"><img src="../c.svg"' in course.body("page")
    assert re.findall(r"https://example.org/(\w).svg", notebook_text(course, "page")) == ["a", "b", "c"]
    assert len(list(course.site.glob("*.svg"))) == 3


def test_footnotes_in_titles_captions_and_other_notes(course):
    page = "# Title[^a]\n\n::: note First[^b]\nx[^a]\n:::\n::: table Sizes[^c]\n| a |\n|---|\n:::\n\n"
    course.render(page + "[^c]: Three[^d]\n[^a]: One\n[^b]: Two\n[^d]: Four\n[^e]: Unused")
    html = course.html()
    notes = [text_of(note) for note in re.findall(r'<li id="fn\d".*?<a href="#fnref', html, re.S)]
    assert [re.match(r"\w+", note)[0] for note in notes] == ["One", "Two", "Three", "Four"]
    assert set(re.findall('href="#(fn[^"]+)', html)) <= set(re.findall(' id="([^"]+)', html))
    assert "<title>Title<" in html


@pytest.mark.parametrize("anchor", ["पहला-पाठ", "บทที่-1", "שָׁלוֹם", "größe_2"])
def test_anchors_in_any_script(course, anchor):
    assert f'id="{anchor}"' in course.render(f"## {anchor.replace('-', ' ')}!\n\n[back](#{anchor})")


def test_bars_in_tables(course):
    course.write("content/index.md", "| a | b |\n|---|---|\n| $P(a\\|b)$ | `x\\|y` |\n| 1 | 2 | lost |")
    assert [fault.at.line for fault in course.build().warnings] == [4]
    assert course.text() == "a b P(a|b) x|y 1 2"


def test_one_tilde_and_links_from_the_top(course):
    course.write(
        "content/a/b.md", "~gone~ ~5 or ~6 [1](/index.md) [2](/data/rows.csv) [3](/content/data/rows.csv) [4](/)"
    )
    course.build()
    assert "<s>gone</s> ~5 or ~6" in course.body("a/b")
    addresses = re.findall('href="../../([^"]*)', course.body("a/b"))
    assert addresses == ["index.html", "data/rows.csv", "data/rows.csv", "index.html"]


def test_maths_in_titles_reads_as_symbols_where_there_is_no_markup(course):
    course.write("content/a.md", "# The $F_\\beta$ score\n\n## Choosing $\\beta$\n\nSee @eq-a.\n\n$$ x $$ {#eq-a}")
    course.write("content/b.md", "---\ntitle: On $\\alpha$\n---\n@eq-a")
    course.build()
    html = course.html("a")
    assert re.search("<title>The F.?β score", html) and re.search("<h1[^>]*>The <math", html)
    assert re.search(r'<nav class="contents".*Choosing <math.*</nav>', html, re.S) and "\\beta" not in html
    assert "<title>On α" in course.html("b") and re.fullmatch(r"Equation 1, “The F.?β score”", course.text("b"))


def test_a_native_page_that_is_not_run_shows_its_source(course):
    course.write(
        "content/index.md", cell("n = 1 / 0", label="fig-a") + "{{ n }} in @fig-a, [file]({{ attach('a.csv', '') }})"
    )
    assert course.build(execute=False).ran == 0
    assert course.text().endswith("so it has no outputs. n = 1 / 0 Figure 1 n in Figure 1, file")


def test_a_notebook_has_what_its_prose_refers_to(course):
    drawing = cell(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);", label="fig-a", fig_cap="Up", fig_alt="It rises."
    )
    course.render(NOTEBOOK + drawing + "$$ x $$ {#eq-a}\n\n@fig-a and @eq-a")
    text = notebook_text(course)
    assert "**Figure 1.** Up\n\n> It rises." in text and text.endswith("$$x \\tag{1}$$\n\nFigure 1 and Equation 1")


def test_a_footnote_straight_after_a_bare_address(course):
    html = course.render("See https://example.org/a[^n].\n\n[^n]: The note.")
    assert '<a href="https://example.org/a">' in html and "The note." in html


def test_a_value_in_a_blocks_label(course):
    assert 'id="week-3"' in course.render("::: {.note #week-{{ 1 + 2 }}}\nText\n:::")
