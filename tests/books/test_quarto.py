import re

import pytest
from support import cell, snapshot, text_of

HEAD = "---\ntitle: Page\n---\n"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("::: {.callout-tip}\n## Own title\nBody\n:::", "Own title Body"),
        ('::: {.callout-warning title="Say \\"so\\"" icon=false}\nBody\n:::', "Say “so” Body"),
        ("::: callout-note\nBody\n:::", "Note Body"),
        (':::: {.columns}\n::: {.column width="30%"}\nA\n:::\n::: {.column width=70%}\nB\n:::\n::::', "A B"),
        ("::: {.my-style style='color:red'}\nBody\n:::", "Body"),
        ("::: {#thm-a}\n## Name\nTrue.\n:::\nBy @thm-a.", "Theorem 1 (Name) True. By Theorem 1."),
        ("## Methods {#sec-m .unnumbered}\n\nSee @sec-m.", "Methods See Methods."),
        ("| a |\n|---|\n| 1 |\n\n: Sizes {#tbl-s}\n\nSee [@tbl-s].", "Table 1. Sizes a 1 See Table 1."),
        ("+---+-----+\n| a | b   |\n+===+=====+\n| 1 | two |\n|   | on  |\n+---+-----+\n\nAfter", "a b 1 two on After"),
        ("$$\nx\n$$ {#eq-x}\n\nSee @eq-x, and $n$s.", "x(1) See Equation 1, and ns."),
        ("[under]{.underline} H~2~O 2^nd^ `code`{.python}", "under H2O 2nd code"),
        ("A note.^[In place.]", "A note.[1] In place. ↩︎"),
        ("<details>\n<summary>More</summary>\n**Bold**\n</details>", "More Bold"),
        ("```{=html}\n<b>Raw</b>\n```\n```{=latex}\n\\newpage\n```", "Raw"),
        ("{{< meta title >}} {{< pagebreak >}} {{{< shown >}}} {{ 1 + 1 }}", "Page {{< shown >}} {{ 1 + 1 }}"),
        ("It is $5 and $10, or mail a@b.org.", "It is $5 and $10, or mail a@b.org."),
    ],
)
def test_what_a_reader_sees(quarto, source, shown):
    html, warnings = quarto(HEAD + source)
    assert (text_of(html.replace("<p", " <p").replace("</figcaption>", " ")), warnings) == (shown, [])


def test_collapse_and_tabs(quarto):
    html, _ = quarto(
        HEAD + '::: {.callout-note collapse="true"}\nA\n:::\n::: {.callout-note collapse="false"}\nB\n:::\n'
        "::: {.panel-tabset}\n## One\nFirst\n\n### Inside\n\n## Two\nSecond\n:::"
    )
    assert re.findall(r'<details class="callout note"( open)?>', html) == ["", " open"]
    assert [text_of(tab) for tab in re.split(r'<div class="tab" [^>]*>', html)[1:]] == [
        "One First Inside",
        "Two Second",
    ]


def test_an_image_alone_is_a_figure(book, quarto):
    book.write("a.svg", "<svg/>")
    html, _ = quarto(HEAD + '![A *dot*](a.svg){#fig-a width=40% fig-alt="One dot"}\n\nSee @fig-a ![inline](a.svg).')
    assert "Figure 1.</span> A <em>dot</em>" in html and 'alt="One dot" style="width:40%"' in html
    assert text_of(html).endswith("See Figure 1 .") and html.count("<figure") == 1


def test_conditional_content_is_nowhere_in_the_site(book, quarto):
    divs = [
        ('content-visible when-format="html"', "one"),
        ('content-visible when-format="pdf"', "secret"),
        ('content-visible unless-format="html"', "secret"),
        ('content-visible when-profile="teacher"', "secret"),
        ('content-hidden when-format="pdf"', "two"),
        ('content-hidden unless-profile="teacher"', "secret"),
        ("content-hidden", "secret"),
    ]
    text = "".join(f"::: {{.{condition}}}\n{words}\n:::\n" for condition, words in divs)
    html, _ = quarto(HEAD + text + '[secret]{.content-hidden when-format="html"}three')
    assert text_of(html) == "one two three" and b"secret" not in b"".join(snapshot(book.site).values())


def test_defaults_go_from_project_to_folder_to_page_to_cell(book, quarto):
    def shows_code(page):
        quarto(page, "execute:\n  echo: false\n")
        return "<code" in book.body("page")

    assert not shows_code(HEAD + cell("1"))
    assert shows_code(HEAD + cell("1", echo="true"))
    assert shows_code("---\nexecute:\n  echo: true\n---\n" + cell("1"))
    assert not shows_code(HEAD + cell("1"))
    book.write("_metadata.yml", "execute: {echo: true}\nformat: {html: {code-fold: true}}")
    assert shows_code(HEAD + cell("1")) and '<details class="folded">' in book.body("page")


def test_inline_code_includes_and_cells_in_comments(book, quarto):
    book.write("_setup.qmd", cell("n = 6", include="false"))
    book.write("_variables.yml", "course:\n  code: ML 1\n")
    page = HEAD + "{{< include _setup.qmd >}}\n\n<!--\n" + cell("n *= 7\nprint('secret')") + "-->\n\n"
    html, warnings = quarto(page + "It is `{python} f'{n:.1f}'` in {{< var course.code >}}.")
    assert (text_of(html), warnings) == ("It is 42.0 in ML 1.", [])
    html, _ = quarto(page + "It is `{python} n`.", execute=False)
    assert "It is <code>n</code>." in html


def test_output_as_markdown_and_other_languages(quarto):
    html, warnings = quarto(HEAD + cell("print('**Bold**')", output="asis", echo="false") + "```{r}\nx <- 1\n```\n")
    assert "<strong>Bold</strong>" in html and "x &lt;- " in re.sub("</?span[^>]*>", "", html)
    assert [line for line, _ in warnings] == [9]


def test_a_draft_is_not_published(book, quarto):
    book.write("later.qmd", "---\ntitle: Later\ndraft: true\n---\nsecret")
    quarto(HEAD)
    assert b"secret" not in b"".join(snapshot(book.site).values())
