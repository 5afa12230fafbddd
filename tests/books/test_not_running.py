"""What the author turned off is not run, and Quarto's frozen results are published."""

import base64
import hashlib
import json

import pytest
from support import text_of

CELL = '```{python}\nprint("was" + " run")\n```\n'
DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SAVED = """\
---
title: Survey
---

There are 412.

::: {.cell execution_count=1}
``` {.python .cell-code}
print("was" + " run")
```

::: {.cell-output .cell-output-stdout}
```
412 responses
:::
```
:::

::: {.cell-output .cell-output-stderr}
```
/home/someone/a.py: a warning
```
:::
:::

See @fig-ages and @tbl-ages, and [this](gone.qmd).

-   In a list:

    ::: {#cell-fig-ages .cell execution_count=2}

    ::: {.cell-output .cell-output-display}
    ![Ages](page_files/figure-html/a.png){#fig-ages width=300 fig-alt='Most are young'}
    :::
    :::

::: {#tbl-ages .cell tbl-cap='Counts' execution_count=3}

::: {.cell-output .cell-output-display}
```{=html}
<table class="dataframe"><thead><tr><th>age</th></tr></thead><tbody><tr><td>19</td></tr></tbody></table>
```
:::
:::

::: {.content-visible when-profile="staff"}
::: {.cell execution_count=4}

::: {.cell-output .cell-output-stdout}
```
SECRET
```
:::
:::
:::
"""
SOURCE = f"---\ntitle: Survey\n---\n\nThere are `{{python}} 1`.\n\n{CELL}" + "\n" * 9 + SAVED.split("\n")[25] + "\n"


def freeze(book, source=SOURCE, markdown=SAVED):
    saved = {"hash": hashlib.md5(source.encode()).hexdigest(), "result": {"markdown": markdown}}
    book.write("_freeze/page/execute-results/html.json", json.dumps(saved))
    book.write("_freeze/page/figure-html/a.png", DOT)


@pytest.mark.parametrize(
    ("front_matter", "project", "runs"),
    [
        ("engine: markdown", "", False),
        ("format: {html: {execute: {enabled: false}}}", "", False),
        ("title: A", "format: {html: {execute: {enabled: false}}}", False),
        ("title: A", "execute: false", False),
        ("execute: {enabled: true}", "execute: false", True),
        ("title: A", "format: {html: default, pdf: {execute: {enabled: false}}}", True),
        ("format: revealjs", "format: {html: default, revealjs: {execute: {enabled: false}}}", False),
        ("execute: {freeze: true}", "", True),
    ],
)
def test_quartos_switches(quarto, front_matter, project, runs):
    assert ("was run" in quarto(f"---\n{front_matter}\n---\n{CELL}", project)[0]) == runs


@pytest.mark.parametrize(
    ("config", "runs"),
    [
        ("sphinx: {config: {jupyter_execute_notebooks: 'off'}}", False),
        ("execute: {execute_notebooks: force}\nsphinx: {config: {nb_execution_mode: 'off'}}", False),
        ("sphinx: {config: {execution_excludepatterns: ['p*.md']}}", False),
        ("execute: {exclude_patterns: [other/page.md, '.']}", True),
    ],
)
def test_jupyter_books_switches(myst, config, runs):
    assert ("was run" in myst(CELL.replace("{python}", "{code-cell}"), config)[0]) == runs


@pytest.mark.parametrize(("setting", "execute"), [("true", True), ("true", False), ("auto", False)])
def test_frozen_results_are_published_as_saved(book, quarto, setting, execute):
    freeze(book)
    html, warnings = quarto(SOURCE, f"execute: {{freeze: {setting}}}", execute=execute)
    text = text_of(html)
    assert "saved" in text and "There are 412." in text and "412 responses :::" in text
    assert "See Figure 1 and Table 1" in text and "Ages" in text and "Counts" in text and ">19<" in html
    assert "Most are young" in html and DOT in [file.read_bytes() for file in book.site.rglob("*.png")]
    assert not any(words in text for words in ("was run", "SECRET", "someone"))
    assert [line for line, _ in warnings] == [SOURCE.count("\n")]  # the broken link, on its line in the source


def test_a_frozen_cell_may_have_code_in_its_summary(book, quarto):
    freeze(book, markdown=SAVED.replace(".cell-code}", '.cell-code code-fold="true" code-summary="See `f()`"}'))
    html, warnings = quarto(SOURCE, "execute: {freeze: true}")
    assert "f()" in text_of(html) and "412 responses" in html and "```" not in html and len(warnings) == 1


def test_new_frozen_results_reach_the_site(book, quarto):
    for count in ("412", "413"):
        freeze(book, markdown=SAVED.replace("412", count))
        assert f"{count} responses" in quarto(SOURCE, "execute: {freeze: true}")[0]


@pytest.mark.parametrize(
    ("setting", "execute", "shown", "is_warned"),
    [("true", True, "412 responses", True), ("auto", True, "was run", False), ("auto", False, "no outputs", True)],
)
def test_a_page_that_changed_since_it_was_frozen(book, quarto, setting, execute, shown, is_warned):
    freeze(book)
    html, warnings = quarto(SOURCE + "\nMore.\n", f"execute: {{freeze: {setting}}}", execute=execute)
    assert shown in html and any("has changed since" in message for _, message in warnings) == is_warned


def test_a_page_in_r_shows_its_frozen_results(book, quarto):
    source = "```{r}\n1 + 1\n2 + 2\n```\n"
    steps = "```{{.r .cell-code}}\n{0} + {0}\n```\n\n::: {{.cell-output .cell-output-stdout}}\n```\n[1] {1}\n```\n:::\n"
    freeze(book, source, f"::: {{.cell}}\n{steps.format(1, 2)}{steps.format(2, 4)}:::\n")
    html, warnings = quarto(source, "execute: {freeze: auto}")
    text = text_of(html)
    assert warnings == [] and text.index("1 + 1") < text.index("[1] 2") < text.index("2 + 2") < text.index("[1] 4")


@pytest.mark.parametrize("attributes", ["role='solution'", "role='check'", """tags='["solution"]'""", ".answer"])
def test_a_frozen_solution_is_held_back(book, quarto, attributes):
    saved = f"::: {{#a1 .cell {attributes} execution_count=1}}\n``` {{.python .cell-code}}\nSECRET\n```\n:::\n\nOut."
    freeze(book, "Words", saved)
    html, _ = quarto("Words", "execute: {freeze: true}\nsolutions: false")
    assert "SECRET" not in html and "Out." in html


@pytest.mark.parametrize(("source", "then"), [("::: solution\nA\n:::", "A"), ("```{python .solution}\nA\n```",) * 2])
def test_frozen_text_that_lacks_the_marks_of_solutions_stops_the_build(book, quarto, source, then):
    freeze(book, then, "A")
    quarto(source, "execute: {freeze: true}")
    book.write("cutline.toml", "solutions = false")
    assert ["_freeze" in fault.cause for fault in book.attempt().faults] == [True]


def test_frozen_results_that_cannot_be_read(book):
    book.write("_quarto.yml", "execute: {freeze: true}")
    book.write("index.qmd", CELL)
    book.write("_freeze/index/execute-results/html.json", "<<<<<<< HEAD")
    assert [fault.at.file for fault in book.attempt().faults] == ["_freeze/index/execute-results/html.json"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("```{r}\n#| echo: false\nschedule\n```", "The code on this page was not run"),
        ("```{r}\nschedule\n```\n\n```{python}\n1\n```", "Some of the code on this page was not run"),
        ("```{r}\n#| eval: false\nschedule\n```", None),
        ("```{mermaid}\ngraph LR\n```", None),
    ],
)
def test_a_page_says_that_its_code_in_another_language_was_not_run(quarto, text, note):
    html, _ = quarto(text)
    assert note in html if note else "not run" not in html
