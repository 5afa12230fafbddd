"""The numbers of chapters, sections, figures and their parts, and what references to them say."""

import re

from support import cell, text_of

FIGURE = "```{figure} a.svg\n:name: dot\nA dot\n```\n"


def headings(html):
    return [text_of(heading) for heading in re.findall(r"<h[2-6] .*?</h[2-6]>", html)]


def test_a_numbered_jupyter_book(book):
    book.write("a.svg", "<svg/>")
    book.write("start.md", "# Start\n{numref}`Chapter %s <two>`; {numref}`part`; {ref}`part`; {numref}`dot`; {eq}`sum`")
    book.write("one.md", "# One")
    book.write("two.md", f"(two)=\n# Two\n## A\n(part)=\n### B\n#### Deep\n## C\n{FIGURE}\n$$x$$ (sum)\n")
    book.write("_toc.yml", "root: start\noptions: {numbered: 3}\nchapters: [file: one, file: two]")
    assert book.build().warnings == ()
    assert book.text().startswith("Chapter 2; Section 2.1.1; B; Figure 2.1; (2.1)")
    assert headings(book.body("two")) == ["2.1 A", "2.1.1 B", "Deep", "2.2 C"]
    book.write("_toc.yml", "root: start\noptions: {numbered: 3}\nchapters: [file: two, file: one]")
    book.build()
    assert book.text().startswith("Chapter 1; Section 1.1.1; B; Figure 1.1; (1.1)") and "Figure 1.1." in book.text(
        "two"
    )


def test_a_section_without_a_number_is_named(myst):
    html, _ = myst("# Page\n(a)=\n## Methods\n\nSee {numref}`Section %s <a>`.")
    assert text_of(html).endswith("See Section “Methods”.")


def test_a_quarto_book(book):
    book.write("index.qmd", "# Preface {.unnumbered}\n\n@sec-b; [Part @sec-y]; @sec-z; @nte-n")
    book.write("part.qmd", "# A part")
    book.write("a.qmd", "```{python}\n#| eval: false\n# not a heading {-}\n```\n# A")
    book.write("aside.qmd", '---\ntitle: "Aside {.unnumbered}"\n---\n## Free')
    book.write("b.qmd", "# B {#sec-b}\n\n## X {-}\n\n### Under\n\n## Y {#sec-y}\n\n::: {#nte-n .callout-note}\nN\n:::")
    book.write("z.qmd", '---\ntitle: "*Z* {#sec-z}"\n---\n')
    chapters = "[index.qmd, {part: part.qmd, chapters: [a.qmd, aside.qmd]}, b.qmd]"
    book.write("_quarto.yml", f"book:\n  chapters: {chapters}\n  appendices: [z.qmd]")
    assert book.build().warnings == ()
    assert book.text().startswith("Chapter 2; Part 2.1; Appendix A; Note 2.1")
    assert headings(book.body("b")) == ["X", "Under", "2.1 Y"] and headings(book.body("aside")) == ["Free"]
    assert "A part 1. A Aside 2. B Appendices A. Z" in text_of(book.html().replace("<li", " <li"))


def test_subfigures(book, quarto):
    book.write("a.svg", "<svg/>")
    parts = "::: {#fig-p layout-ncol=2}\n![Left](a.svg){#fig-l}\n\n![Right](a.svg){#fig-r}\n\nBoth\n:::\n\n"
    code = "import matplotlib.pyplot as plt\nfor n in 1, 2:\n    plt.plot([0, n]); plt.show()"
    drawn = cell(code, label="fig-d", fig_cap="Drawn", fig_subcap="[Slow, Fast]")
    html, warnings = quarto(f"{parts}{drawn}\nSee @fig-r, @fig-p, @fig-d-1 and @fig-d.")
    captions = [text_of(caption) for caption in re.findall("<figcaption>.*?</figcaption>", html)]
    assert captions == ["Figure 1. Both", "(a) Left", "(b) Right", "Figure 2. Drawn", "(a) Slow", "(b) Fast"]
    assert text_of(html).endswith("See Figure 1 (b), Figure 1, Figure 2 (a) and Figure 2.") and warnings == []


def test_a_label_on_two_pages_is_reported_where_it_is_used(book):
    book.write("index.ipynb", '{"cells": [{"cell_type": "markdown", "source": "{ref}`x`"}]}')
    book.write("a.md", "(x)=\n# A")
    book.write("b.md", "(x)=\n# B")
    [fault] = book.build().warnings
    assert fault.at == ("index.ipynb", 1, 1) and "Both a.md and b.md" in fault.cause


def test_a_quarto_book_lists_what_every_chapter_cites(book):
    book.write(
        "works.json",
        '[{"id": "a", "author": [{"family": "Ames"}], "issued": {"date-parts": [[2020, 1]]}}]',
    )
    book.write("more.bib", "@book{b, author={Bell, K}, title={U}, year=1999}")
    book.write("index.qmd", "# Start\n\n@a")
    book.write("refs.qmd", "---\nnocite: '@b'\n---\n::: {#refs}\n:::")
    book.write("_quarto.yml", "book: {chapters: [index.qmd, refs.qmd]}\nbibliography: [works.json, more.bib]")
    assert book.build().warnings == () and book.text().startswith("Ames (2020)")
    assert re.findall(r'id="ref-(\w+)"', book.html("refs")) == ["a", "b"]


def test_mysts_subfigures_and_wording(book, myst):
    book.write("a.svg", "<svg/>")
    figure = ":::{figure}\n:label: pair\n![Left](a.svg)\n![Right](a.svg)\n\nBoth\n:::\n"
    html, warnings = myst(f"# Page\n{figure}[@pair-b], [No. %s, {{name}}](#pair)")
    assert text_of(html).endswith("Figure 1 (b), No. 1, Both") and "(a)</span> Left" in html and warnings == []
