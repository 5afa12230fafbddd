"""Every fault names its file and line, and one run finds them all."""

import pytest
from support import RANKING, cell, cutline, hidden, snapshot

from cutline import CutlineError


@pytest.mark.parametrize(
    ("page", "line", "words"),
    [
        ("a\n\n" + cell("x = 1\n1 / 0", echo="false"), 6, "ZeroDivisionError"),
        (cell("x = 1\nif x\n  pass"), 3, "SyntaxError"),
        (cell("def f():\n    return missing\nf()"), 3, '"missing" is not defined'),
        (hidden("total = 1") + "\n{{ totl }}", 6, 'Did you mean "total"?'),
        ("{{ pr_chart(nothing) }}", 1, '"nothing" is not defined'),
        (RANKING + "{{ r.precison }}", 6, "precison"),
        ("a\n{{ 1 + }}", 2, "not valid"),
        ("{{ 1 | nm }}", 1, "No filter named 'nm'"),
        ("a\n\n{{ 1 ", 3, "never closed"),
        ("{{ pr_chart }}", 1, "Call it"),
        ('a\n{{ claim(1 > 2, "is more") }}', 2, '"is more" is not true'),
        (cell("x = 1\nclaim(x > 2)"), 3, "not true"),
        ("a\n\n$\\frac{1}$", 3, "not valid LaTeX"),
        ("a\n\n$$\nx\n\ny", 3, "never closed"),
        ("$AP = {{ ap | num(2) }}$", 1, "Write \\value{ap | num(2)}"),
        ("$x = {{ g }}$", 1, "Write \\value{g}"),
        ("$x = {{ 2 * T[0] }}$", 1, "Write \\value{2 * T[0]}"),
        ("$x = {{slope}}$", 1, "Write \\value{slope}"),
        (cell("x = 1\n%no_such_magic"), 3, "%no_such_magic"),
        ("{{ 0.5:.2f }}", 1, "Write {{ 0.5 | num(2) }}"),
        (cell("import pandas\nf = pandas.DataFrame({'bmi': [1]})\nf['BMI']"), 4, 'Did you mean "bmi"?'),
        ("---\nauthor: a\ntitel: b\n---\n", 3, 'Did you mean "title"?'),
        ("---\nslide: true\n---\n", 2, 'Did you mean "slides"?'),
        ("---\nrelease_date: 2999-01-01\n---\n", 2, "release: and a date"),
        ("---\nshowSolution: false\n---\n", 2, 'Write "solutions"'),
        ("---\nhidden: true\n---\n", 2, "draft: true"),
        ("---\nis_draft: true\n---\n", 2, "draft: true"),
        ("---\npublished: false\n---\n", 2, "draft: true"),
        ("::: notes\nb\n:::", 1, "Add slides: true"),
        ("---\nslides: true\n---\n::: speaker-notes\nb\n:::", 4, 'Did you mean "notes"?'),
        ("---\ndraft: soon\n---\n", 2, "is true or false"),
        ("::: choice\nQ\n\n- [x] a\n- [] b\n:::", 5, "An option starts with"),
        ("::: choice\nQ\n\n- [x] a\n-[ ] b\n:::", 5, "An option starts with"),
        ("[x](www.example.org)", 1, "https://"),
        ("a\n\n::: note\nb", 3, "never closed"),
        ("::: nte\nb\n:::", 1, 'Did you mean "note"?'),
        ("a\n\n:::", 3, "closes no block"),
        ("a\n```{python}\nx = 1", 2, "never closed"),
        ("```{python}\nx = 1\n\nProse\n" + cell("x"), 1, "never closed"),
        ("```{pyhton}\nx\n```", 1, "A cell starts with"),
        (cell("1", eho="false"), 2, 'Did you mean "echo"?'),
        (cell("1", label="fig-a"), 3, "shows no figure"),
        ("a\n{% if 1 %}b", 2, "endif"),
        ("{% endfor %}", 1, "no open for"),
        ("a\nb [x](nowhere.md)", 2, "no content/nowhere.md"),
        ("![x](data/Rows.csv)", 1, 'Did you mean "data/rows.csv"?'),
        ("[x](../cutline.toml)", 1, "leads out of content/"),
        ("## Here\n\n[x](#hear)", 3, 'Did you mean "here"?'),
        ('a\n\n<div>\n<img src="no.png" alt="">\n</div>', 4, "no content/no.png"),
        ("{% for i in [1, 2] %}\n{{ i }}\n{% endfor %}\n" + cell("1\n2") + "[x](no.md)", 8, "broken"),
        ("See @fig-none.", 1, 'labelled "fig-none"'),
        ("## A {#x}\n## B {#x}", 2, "used twice"),
        (RANKING + "See {{ pr_chart(r) }} here", 6, "line of its own"),
        ("::: choice\nQ\n\n- [ ] a\n- [{{ 1 > 2 }}] b\n:::", 1, "no right answer"),
        ("::: numeric\nQ\n\n- [x] many\n:::", 4, "must be a number"),
        ("---\ntitle: a: b\n---\n", 2, "not valid YAML"),
        ("---\ntitle: a\n\nText", 1, "never closed"),
        ("---\ntitle: a\npublish: [no.csv]\n---\n", 3, "no content/no.csv"),
        ("---\nlayout: nope\n---\n", 1, "no layout"),
        ("{{ Chart(Canvas(), name='x', description='') }}", 1, "needs a name and a description"),
        (cell("import sys\nsys.exit(0)"), 3, "exits"),
        ("a\n" + cell("import os\nos._exit(0)"), 3, "exited with status 0"),
        (cell("input()"), 2, "EOFError"),
        pytest.param("::: note\n" * 500 + ":::\n" * 500, 1, "too deeply", id="deep blocks"),
        pytest.param("{% if 1 %}" * 2000 + "{% endif %}" * 2000, 1, "too deeply", id="deep conditions"),
        (b"a\ncaf\xe9", 2, "not UTF-8"),
    ],
)
def test_one_fault(course, page, line, words):
    [fault] = course.faults(page)
    assert (fault.at.file, fault.at.line) == ("content/index.md", line)
    assert words in fault.message
    assert not course.site.exists()


def test_all_faults_in_one_run_and_the_old_site_stays(course):
    course.build()
    before = snapshot(course.site)
    course.write(
        "content/a.md",
        cell("x = 1 / 0") + "{{ x }}\n{{ y }}\n{{ claim(false, 'no') }}\n$\\bad$\n[l](b.md#no)\n\n::: note\n",
    )
    course.write("content/b.md", "[l](c.md)")
    done = cutline("build", course.root)
    places = [line.split(": ")[1] for line in done.stderr.splitlines() if line.startswith("error: ")]
    assert places == [*(f"content/a.md:{line}" for line in (2, 5, 6, 7, 8, 10)), "content/b.md:1"]
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert snapshot(course.site) == before


def test_a_fault_is_still_reported_by_the_next_build(course):
    for page in ("[x](no.md)", "{{ claim(false) }}", "{{ 1 }} $\\bad$"):
        assert course.faults(page) == course.attempt().faults != []


def test_faults_in_figures_helpers_and_templates(course):
    course.write("figures/own.py", "def own():\n    return 1 / 0\n")
    [fault] = course.faults("\n{{ own() }}")
    assert fault.at.line == 2 and "(in figures/own.py:2)" in fault.message
    course.write("figures/own.py", "\nimport not_installed\ndef own(): pass\n")
    assert [fault.at[:2] for fault in course.attempt().faults] == [("figures/own.py", 2)]
    for template in ("a\n{{ nope }}", "a\n{% if %}", 'a\n{% include "gone.html" %}'):
        course.write("templates/home.html", template)
        assert [fault.at[:2] for fault in course.faults("Text")] == [("templates/home.html", 2)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [("\ntitel = 'a'", 'Did you mean "title"?'), ("\ntitle = a b", "not valid TOML"), ("\ntimeout = 'x'", "seconds")],
)
def test_faults_in_settings(course, settings, words):
    course.write("cutline.toml", settings)
    with pytest.raises(CutlineError, match=r"cutline\.toml:2: ") as raised:
        course.attempt()
    assert words in str(raised.value)


def test_exit_statuses(tmp_path):
    assert cutline("build", "--nonsense").returncode == cutline().returncode == 2
    missing = cutline("build", tmp_path)
    assert missing.returncode == 1 and "no content/ folder" in missing.stderr


def test_a_key_of_the_authors_own_that_hides_nothing_is_left_to_the_templates(course):
    keys = "publish_date: 2020-01-01\nhidden: false\nrelease_notes: notes.html\nsolutions_url: https://example.org"
    assert "Text" in course.render(f"---\n{keys}\n---\nText")
