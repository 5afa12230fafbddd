"""Holding things back until their day: dates, what the page says, links, and the teacher's copy."""

import json
import re
from datetime import UTC, datetime, timedelta
from urllib.request import urlopen

import pytest
from support import cell, cutline, previewed, snapshot, wait_for

from cutline.errors import CutlineError
from cutline.term import moment_of

ANSWER = "::: answer\nSECRET\n:::\n"


def page(settings, text=ANSWER):
    return f"---\n{settings}\n---\n{text}"


def leaks(folder):
    return [path for path, content in snapshot(folder).items() if b"SECRET" in content]


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("2030-03-15", "2030-03-15T00:00"),
        ("2030-3-5", "2030-03-05T00:00"),
        ("2030-03-15 9:30", "2030-03-15T09:30"),
        ("2030-03-15T09:00:00Z", "2030-03-15T09:00"),
        ("2030-03-15T09:00+05:30", "2030-03-15T03:30"),
        ("2030-03-15 23:00:00 -5", "2030-03-16T04:00"),
    ],
)
def test_solutions_come_out_at_their_moment_without_a_run(course, typed, in_utc):
    moment = datetime.fromisoformat(in_utc).replace(tzinfo=UTC)
    course.write("content/a.md", page(f"solutions: {typed}", cell("'SECRET'", role="solution")))
    assert course.build(now=moment - timedelta(seconds=1)).next_release == moment and not leaks(course.site)
    assert course.build(now=moment).ran == 0 and leaks(course.site)


@pytest.mark.parametrize("typed", ["15/03/2030", "2030-02-30", "2030-03-15 9am", "2030-03-15 09:00 CET", "1.2", "[]"])
def test_an_unclear_date_is_refused(typed):
    assert moment_of(typed) is None


@pytest.mark.parametrize("setting", ["solutions: soon", "release: March 15", "draft: 2030-03-15"])
@pytest.mark.parametrize("name", ["a.md", "a.qmd"])
def test_an_unclear_setting_stops_the_build(course, name, setting):
    course.write(f"content/{name}", page(setting, "Words"))
    assert [fault.at[:2] for fault in course.attempt().faults] == [(f"content/{name}", 2)]


@pytest.mark.parametrize("name", ["relase", "solution", "solutions_date"])
def test_a_misspelt_day_stops_a_books_build_only_if_it_is_still_to_come(course, name):
    course.write("content/a.qmd", page(f"{name}: 2999-01-01"))
    assert [fault.at[:2] for fault in course.attempt().faults] == [("content/a.qmd", 2)]
    course.write("content/a.qmd", page(f"{name}: 2001-01-01\ndue: 2999-01-01"))
    assert not course.attempt().faults


@pytest.mark.parametrize("value", ["false", "2999-01-01", "2999-01-01T09:00:00+01:00", '"2999-01-01 09:00"'])
def test_a_page_overrules_the_course(course, value):
    course.write("cutline.toml", f"solutions = {value}")
    course.write("content/a.md", ANSWER)
    course.write("content/b.md", page("solutions: true", "::: answer\nOut.\n:::"))
    assert list(course.build().held) == ["content/a.md"]
    assert not leaks(course.site) and "Out." in course.text("b") and course.text() == "Welcome."


def test_settings_in_a_notebooks_metadata_and_a_quarto_folder(course):
    cells = [{"cell_type": "markdown", "source": "SECRET"}]
    course.write("content/a.ipynb", json.dumps({"cells": cells, "metadata": {"release": "2999-01-01"}, "nbformat": 4}))
    course.write("content/week/_metadata.yml", "solutions: false")
    course.write("content/week/b.qmd", "::: {.panel-tabset}\n## Task\nAdd.\n\n## Solution\nSECRET\n:::")
    course.build()
    assert not leaks(course.site) and "Add." in course.text("week/b")


@pytest.mark.parametrize(
    "text",
    [
        "It is [SECRET]{.answer}.",
        "## Key {.solution}\nSECRET\n\n### More\nSECRET\n\n## Next",
        "```{.python .solution}\nSECRET\n```",
        "```{python .solution}\n'SECRET'\n```",
        "```{python}\n#| classes: solution\n#| lst-cap: SECRET\n'SECRET'\n```",
        "::: {.callout-tip collapse=true}\n## Solution\nSECRET\n:::",
        "```{python}\n#| code-fold: true\n#| code-summary: Show the solution\n'SECRET'\n```",
        "::: {#sol-a}\nSECRET\n:::\n\nSee @sol-a.",
        "::: {.content-visible when-meta=solutions}\nSECRET\n:::",
    ],
)
def test_quartos_ways_to_mark_a_solution(course, text):
    course.write("content/a.qmd", page("title: A\nsolutions: false", f"{text}\n\nShown."))
    assert not course.build().warnings and not leaks(course.site) and "Shown." in course.text("a")
    course.write("content/a.qmd", page("title: A\nsolutions: true", text))
    course.build()
    assert leaks(course.site)


def test_a_glued_value_of_a_solution_is_held_on_every_page(course):
    top = "---\nkernelspec: {name: python3}\nsolutions: 2030-03-15\n---\nIt is {glue}`key`.\n\n"
    code = "```{code-cell}\n:tags: [remove-cell]\nfrom myst_nb import glue\nglue('key', 'SECRET')\n```"
    course.write("content/a.md", f"{top}````{{solution}}\n{code}\n````")
    course.write("content/b.md", top.replace("solutions: 2030-03-15\n", ""))
    course.build(now="2030-03-14")
    assert not leaks(course.site) and course.text("b") == "It is (not published yet)."
    course.build(now="2030-03-15")
    assert "SECRET" in course.text("b")


def test_the_page_says_when_and_shows_no_empty_boxes(course):
    course.write("cutline.toml", 'language = "de"')
    solution = cell("1", role="solution")
    text = f"::: dropdown More\n{solution}:::\n\n::: tabs\n::: tab A\n{ANSWER}:::\n:::\n\n::: numeric\nHow many?\n\n"
    html = course.render(page("solutions: 2999-03-15T09:00:00+01:00", text + "- [x] 4711\n:::"))
    assert course.text().startswith("Die Lösungen werden am 15. März 2999, 09:00 UTC+01:00 veröffentlicht. Frage 1")
    assert not re.search("<details|<form|<button|tabs|4711", html)


@pytest.mark.parametrize("setting", ["solutions: false", "release: 2999-01-01"])
@pytest.mark.parametrize("mistake", [cell("1 / 0", role="solution"), "::: answer\n[a](missing.csv)\n:::"])
def test_a_mistake_does_not_wait_for_its_day(course, setting, mistake):
    course.write("content/a.md", page(setting, mistake))
    assert [fault.at.file for fault in course.attempt().faults] == ["content/a.md"]


def test_a_draft_is_not_run_and_may_be_unfinished(course):
    course.write("content/a.md", page("draft: true", "[a](missing.csv)\n\n" + cell("1 / 0")))
    assert course.build().ran == 0 and course.attempt(course.root / "mine", for_teacher=True).faults


def test_links_to_what_is_held_are_plain_text_until_the_day(course):
    course.write("content/a.md", page("release: 2030-03-15", "## Part\n\n::: figure #fig-a SECRET\nA\n:::"))
    links = "[Week *one*](a.md#part), @fig-a and [the key](#key)."
    course.write(
        "content/index.md", page("solutions: 2030-03-15\nnotebook: true", f"{links}\n\n::: answer #key\nA\n:::")
    )
    assert not course.build(now="2030-03-14").warnings and not leaks(course.site)
    assert "<p>Week <em>one</em>, fig-a and the key.</p>" in course.html()
    assert "Week *one*, fig-a and the key." in (course.site / "notebooks/index.ipynb").read_text("utf-8")
    course.build(now="2030-03-15")
    assert '<a href="a/index.html#part">Week' in course.html()


def test_no_other_page_can_publish_a_held_pages_source(course):
    course.write("content/a.qmd", page("release: 2999-01-01", "SECRET"))
    course.write("content/a.ipynb", "SECRET")
    course.render("[The notebook](a.ipynb)")
    assert not leaks(course.site)
    course.write("content/b.qmd", "{{< include a.qmd >}}")
    assert ["includes content/a.qmd" in fault.cause for fault in course.attempt().faults] == [True]


def test_a_box_is_held_by_its_title(course):
    held = ("Worked solution", "Model answer", "Answer key", "Exercise 2b: solution", "Solution: by parts")
    held += ("Click to expand the solution", "Q1 solution", "Solution - part A", "Solution 1 (by parts)", "Answer b")
    held += ("Hint and solution", "Instructor's solution", "Homework 1.2 solutions", "Lösung zu Aufgabe 2", "Corrigé")
    shown = ("Short answer", "Solution concentration", "How to answer", "Your answer", "Answer a question")
    boxes = [f"::: dropdown {title}\n{'SECRET' if title in held else 'Open'}\n:::\n" for title in held + shown]
    html = course.render(page("solutions: false", "".join(boxes)))
    assert not leaks(course.site) and all(title in html for title in shown)


@pytest.mark.parametrize(
    "typed",
    [
        "<details>\n<summary><b>Show the solution</b></summary>\n\nSECRET\n\n</details>\n",
        "```python\n#| role: solution\nSECRET = 1\n```\n",
        cell("### BEGIN SOLUTION\nSECRET = 1\n### END SOLUTION"),
        cell("SECRET = 1  # SOLUTION"),
        cell("# Solution:\nSECRET = 1"),
        '<div class="box solution">\nSECRET\n</div>\n',
        cell("### BEGIN HIDDEN TESTS\nSECRET = 1"),
        "## Answers\nSECRET\n",
        "## Solution\n### Part a\nSECRET\n",
        "## Solution\n" + cell("SECRET = 1"),
        "**Solution.** SECRET\n",
        "*Answer*:\n\n- SECRET\n",
        "Solution: SECRET\n",
        "- Solution: $\\text{SECRET}$\n",
    ],
)
def test_what_only_reads_as_a_solution_stops_the_build(course, typed):
    course.write("content/a.md", page("solutions: false", f"{ANSWER}\n{typed}"))
    [fault] = course.attempt().faults
    assert fault.at.line in (8, 9) and not course.site.exists()
    course.write("content/a.md", page("solutions: false", f"::: solution\n{typed}:::\n"))
    assert not course.build().warnings and not leaks(course.site)
    course.write("content/a.md", page("solutions: true", typed))
    assert not course.build().warnings and leaks(course.site)


def test_a_heading_may_stand_above_what_is_held_or_a_place_for_an_answer(course):
    text = (
        f"## Solution\n{ANSWER}\n## Answer\n{cell('x = None', role='starter')}\n## Two\nAnswer: ____\n\n## Three\nWhy?"
    )
    course.write("content/a.md", page("solutions: false", text))
    assert not course.build().warnings and not leaks(course.site)


@pytest.mark.parametrize(
    "text", ["# Solution for Exercise M1.02\nSECRET", "---\nslides: true\n---\n::: slide\n**Answer:** SECRET\n:::"]
)
def test_nor_may_a_title_or_a_slide_read_as_a_solution(course, text):
    course.write("cutline.toml", "solutions = false")
    course.write("content/a.md", text)
    assert ["nothing back" in fault.cause for fault in course.attempt().faults] == [True]
    course.write("content/a.md", page("release: 2999-01-01", "# Solutions\nSECRET"))
    course.build()


def test_to_hold_nothing_or_the_home_page_fails(course):
    assert [fault.at.line for fault in course.faults(page("solutions: false", "It is 42."))] == [2]
    assert ["home page" in fault.cause for fault in course.faults(page("draft: true"))] == [True]


@pytest.mark.parametrize("out", ["site", "site/teacher", "public", "public/teacher", "public/../site"])
def test_the_teachers_copy_stays_out_of_the_public_site(course, out):
    course.write("content/index.md", page("solutions: false"))
    course.build(out=course.root / "public")
    with pytest.raises(CutlineError, match="public site"):
        course.attempt(course.root / out, for_teacher=True)
    assert not course.site.exists() and not leaks(course.root / "public")


def test_no_link_publishes_the_teachers_copy(course):
    course.write("content/a.md", page("solutions: false"))
    course.build(out=course.root / "mine", for_teacher=True)
    (course.root / "mine").rename(course.root / "content/mine")
    assert ["teacher's copy" in fault.cause for fault in course.faults("[a](mine/a/index.html)")] == [True]


def test_the_teachers_build_needs_a_folder(course):
    done = cutline("build", course.root, "--teacher")
    assert done.returncode == 2 and "--out" in done.stderr and not course.site.exists()


def test_the_teachers_preview_is_marked_and_leaves_the_site_alone(course):
    course.write("content/index.md", page("solutions: false"))
    with previewed(course.root, "--teacher") as (address, server):
        assert "Built" in server.stdout.readline()
        wait_for(lambda: "SECRET" in urlopen(address).read().decode())
        html = urlopen(address).read().decode()
    assert "Teacher’s copy" in html and 'data-label="Held back"' in html and not course.site.exists()


def test_a_page_that_holds_solutions_keeps_the_files_that_it_still_uses(course):
    course.write(
        "content/index.md",
        "---\nsolutions: false\n---\n"
        + cell("import matplotlib.pyplot as plt\nplt.plot([1, 2, 4]);")
        + cell('from IPython.display import HTML\nHTML(f\'<object data={attach("shown.txt", "")}>a</object>\')')
        + """[a]({{ attach("link.txt", "") }}) {{ ("<a href='" ~ attach("value.txt", "") ~ "'>a</a>") | safe }}\n\n"""
        + """`href="key.txt"` {{ "href=link.txt.old" }}\n\n::: answer\n[a]({{ attach("key.txt", "") }})\n"""
        + """[b]({{ attach("link.t", "") }})\n:::\n""",
    )
    course.build()
    names = {path.name for path in course.site.iterdir()}
    assert {"shown.txt", "link.txt", "value.txt", re.search("data-points='(.*?)'", course.html())[1]} <= names
    assert not {"key.txt", "link.t"} & names
