"""What authors type on GitHub gives the same here."""

import re

import pytest
from markdown_it import MarkdownIt
from support import cell, text_of

ORACLE = MarkdownIt("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])


def skeleton(markup):
    markup = re.sub(r"</?(div|span)\b[^>]*>|<a class=.anchor[^>]*></a>", "", markup)
    return re.findall(r"</?\w+", markup), text_of(markup)


@pytest.mark.parametrize(
    "page",
    [
        *(f"- a\n{' ' * n}- b\n{' ' * 2 * n}- c\n- d" for n in (2, 3, 4)),
        "Text\n- a\n- b",
        "Text\n| a | b |\n|---|---|\n| 1 | 2 |",
        "1. one\n   ```python\n   x = {{1}}\n   ```\n2. two",
        "It costs $5 to $10, or $5-$10, US$3 and 4$.",
        "From $20,000 and $30,000 to *$1*.\n\nAnother $5, and `$x` in code.",
        "Code `{{ x }}` and ``{% a ` b %}`` and `$x$`.",
        "    {{ indented }} $code$",
        "````\n```{python}\nnot_run()\n```\n````",
        "- a ` stray\n- another ` one",
        "> quote\nlazy\n> - item",
        "~~gone~~ and snake_case_name and a\\*b and \\$x\\$",
        "## Heading\nText\n\nSetext\n---",
        "A set {a, b} and {#not-an-id} and 50% {of} it",
    ],
)
def test_structure_and_text_match(course, page):
    assert skeleton(course.render(page)) == skeleton(ORACLE.render(page))


def test_crlf_bom_and_non_ascii_names(course):
    page = (
        "---\ntitle: Größe\n---\n"
        + cell("x = 2")
        + "Value {{ x }}, ![ü](bild ä.svg)".replace("bild ä.svg", "<bild ä.svg>")
    )
    course.write("content/größe.md", b"\xef\xbb\xbf" + page.replace("\n", "\r\n").encode())
    course.write("content/bild ä.svg", "<svg/>")
    course.render("[go](größe.md)")
    assert 'href="gr%C3%B6%C3%9Fe/index.html"' in course.body()
    assert "Value 2" in course.text("größe") and ">Größe</h1>" in course.html("größe")
    assert (course.site / "bild ä.svg").exists()


def test_task_lists_alerts_footnotes_and_bare_addresses(course):
    body = course.render(
        "- [x] done\n\n> [!TIP]\n> Try it[^a] at www.example.org, not setup.py\n\n[^a]: A {{ 1 + 1 }}."
    )
    assert 'aria-label="Done" checked' in body and 'class="callout tip"' in body
    assert re.findall(r'href="(http[^"]*)', body) == ["http://www.example.org"]
    assert 'id="fn1"' in body and "A 2." in text_of(body)


def test_maths_keeps_its_braces_and_takes_values(course):
    body = course.render("$\\frac{{a}}{b}$ and\n$$\nx = \\value{(0.5) | pct}\n- y_1 * z_2\n$$\n\n```math\nq\n```")
    assert body.count("<math") == 3 and "<mfrac>" in body and "<mtext>50%</mtext>" in body
    assert "<li>" not in body and "<em>" not in body


def test_prices_around_values(course):
    assert text_of(course.render("${{ 5 }} to ${{ 10 }}, or ${{ 1 }}-${{ 2 }}")) == "$5 to $10, or $1-$2"


def test_title_falls_back_to_heading_then_file_name(course):
    course.write("content/a.md", "# From *heading*\n\nText")
    course.write("content/second-try.md", "Text")
    course.write("content/c.md", "---\ntitle: No\n---\n## No {#no}\n[up](a.md#from-heading)")
    course.build()
    titles = [re.findall("<h1[^>]*>(.*?)<", course.html(name)) for name in ("a", "second-try", "c")]
    assert titles == [["From heading"], ["Second try"], ["No"]]
