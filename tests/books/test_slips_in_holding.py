"""A slip in asking for something to be held back stops the build or holds it back. It never publishes it."""

import json

import pytest
from support import NOTEBOOK_HEADER, cell, snapshot

from cutline.errors import Place
from cutline.term import holds_back_in_vain, names_a_solution

QUARTO, BOOK, MYST = {"_quarto.yml": ""}, {"_toc.yml": "root: index\nchapters: [file: w/a]"}, {"myst.yml": "version: 1"}
KEY = "# A\n\nWhy?\n\n**Solution.** Because."
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": KEY}], "metadata": {"solution": False}})
MEANT = """solution: false, Solutons: no, show-solutions: false, hideSolutions: true, answers: off, SOLUTIONS: false,
    answer_key: false, no_solutions: true, solutions_date: 2999-01-01, hidden: true, darft: true, is_draft: yes,
    published: false, publish: false, relase: 2999-01-01, available_from: 2999-01-01, hide: true"""
NOT_MEANT = """solution: true, hide_solutions: false, solution: key.pdf, resolution: false, solutions_folded: false,
    hide_toc: true, due: 2999-01-01, published: 2001-01-01, hidden: false, show: false, private_outputs: true"""


def test_which_settings_seem_meant_to_hold_back():
    for settings, is_meant in ((MEANT, True), (NOT_MEANT, False)):
        for setting in settings.split(","):
            assert bool(holds_back_in_vain(*setting.strip().split(": "), {"draft": "false"}, Place())) == is_meant, (
                setting
            )


def test_which_classes_name_a_solution():
    for name in (
        "Solution",
        "soluton",
        "sloution",
        "exercise-solution",
        "solution_box",
        "soln",
        "anwser",
        "answer-key",
    ):
        assert names_a_solution([name]), name
    for name in ("resolution", "selection", "your-solution", "answer-box", "aside", "solid", "source", "section", ""):
        assert not names_a_solution([name]), name


@pytest.mark.parametrize(
    ("files", "file"),
    [
        *((tool | {"w/a.md": "---\nsolution: false\n---\n"}, "w/a.md") for tool in (QUARTO, BOOK, MYST)),
        (BOOK | {"w/a.md": "---\npublish: false\n---\n"}, "w/a.md"),
        (MYST | {"w/b.ipynb": NOTEBOOK}, "w/b.ipynb"),
        (QUARTO | {"w/_metadata.yml": "show-solutions: false"}, "w/_metadata.yml"),
        (QUARTO | {"w/a.md": "---\nformat: {html: {solution: false}}\n---\n"}, "w/a.md"),
        ({"_quarto.yml": "solution: false"}, "_quarto.yml"),
        ({"_quarto.yml": "website: {solutions: false}"}, "_quarto.yml"),
        (BOOK | {"_config.yml": "solutions: false"}, "_config.yml"),
        ({"myst.yml": "project: {solutions: 2999-01-01}"}, "myst.yml"),
        ({"myst.yml": "project: {toc: [file: index.md, {file: w/a.md, draft: true}]}"}, "myst.yml"),
    ],
)
def test_a_setting_that_holds_nothing_back_stops_the_build(book, files, file):
    for name, text in {"index.md": "# Home", "w/a.md": "", **files}.items():
        book.write(name, text + KEY if name == "w/a.md" else text)
    for _ in ("cold", "cached"):
        [fault] = book.attempt().faults
        assert fault.at.file == file and "holds nothing back" in fault.cause


def test_unless_no_page_that_it_covers_has_a_solution(book):
    files = {"_quarto.yml": "", "index.qmd": KEY, "w/_metadata.yml": "answers: false", "w/a.qmd": "Words"}
    for name, text in (files | {"b.qmd": "---\nanswers: false\n---\n"}).items():
        book.write(name, text)
    assert [fault.kind for fault in book.build().warnings] == ["ignored"]


@pytest.mark.parametrize("file", ["_quarto.yml", "w/_metadata.yml"])
def test_or_a_page_has_a_condition_on_it(book, file):
    files = {"_quarto.yml": "", "index.qmd": "", "w/a.qmd": KEY, file: "show-solutions: false"}
    files["w/b.qmd"] = "::: {.content-visible when-meta=show-solutions}\nSECRET\n:::"
    for name, text in files.items():
        book.write(name, text)
    book.build()
    assert "SECRET" not in book.text("w/b")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.qmd", "::: {.soluton}\nSECRET\n:::"),
        *(("a.qmd", cell("SECRET = 1", **{name: value})) for name, value in [("role", "soluton"), ("rol", "solution")]),
        *(("a.qmd", cell("SECRET = 1", **{name: value})) for name, value in [("solution", True), ("class", "answer")]),
        ("a.qmd", cell("SECRET = 1", tags="[exercise-solution]")),
        ("a.md", NOTEBOOK_HEADER + "```{soluton}\nSECRET\n```"),
        ("a.md", NOTEBOOK_HEADER + "```{answer}\nSECRET\n```"),
    ],
)
def test_a_slip_in_marking_a_solution_still_holds_it_back(course, file, text):
    course.write(f"content/{file}", text)
    for is_out in (False, True):
        course.write("cutline.toml", f"solutions = {str(is_out).lower()}")
        course.build()
        assert any(b"SECRET" in content for content in snapshot(course.site).values()) == is_out


def test_a_condition_on_a_date_is_named(quarto):
    text = "---\nsolutions: 2001-01-01\n---\n::: {.content-visible when-meta=solutions}\nSECRET\n:::"
    html, [(line, message)] = quarto(text)
    assert "SECRET" not in html and line == 4 and ".solution" in message


@pytest.mark.parametrize("value", ["yes please", "ture", '"true"', "1", "week-1.pdf", "https://example.org/1", "[a]"])
def test_slides_is_a_switch_or_an_address(course, value):
    course.write("content/a.md", f"---\nslides: {value}\n---\n")
    assert [fault.at.line for fault in course.build().warnings] == ([] if value[0] in "wh[" else [2])


def notebook(kind, source, **metadata):
    return json.dumps({"cells": [{"cell_type": kind, "source": source, "metadata": metadata}]})


@pytest.mark.parametrize(
    "cell",
    [("raw", "# BEGIN SOLUTION"), ("markdown", "<!-- BEGIN SOLUTION -->"), ("markdown", "=== BEGIN MARK SCHEME")],
)
def test_a_graders_marks_stop_the_build_while_solutions_are_held(course, cell):
    course.write("content/a.ipynb", notebook(*cell))
    course.build()
    course.write("cutline.toml", "solutions = false")
    assert ["holds nothing back" in fault.cause for fault in course.attempt().faults] == [True]


def test_nbgraders_solution_is_held_and_its_place_for_an_answer_is_not(course):
    course.write("cutline.toml", "solutions = false")
    course.write("content/a.ipynb", notebook("code", "'SECRET'", nbgrader={"solution": True}))
    course.write("content/b.ipynb", notebook("code", "# YOUR CODE HERE", nbgrader={"solution": True}))
    course.build()
    assert "SECRET" not in course.html("a") and "YOUR CODE HERE" in course.text("b")


def test_what_was_rendered_from_a_held_page_waits_with_it(book):
    book.write("_quarto.yml", "project: {resources: ['*.pdf']}")
    book.write("index.qmd", "[The key](key.pdf)")
    book.write("key.qmd", "---\nrelease: 2030-03-15\n---\n")
    book.write("hw.qmd", "---\nsolutions: 2030-03-15\n---\n::: solution\nA\n:::")
    for name in ("key.pdf", "hw.pdf"):
        book.write(name, "SECRET")
    assert not book.build(now="2030-03-14").warnings and not list(book.site.glob("*.pdf")) and book.text() == "The key"
    book.build(now="2030-03-15")
    assert len(list(book.site.glob("*.pdf"))) == 2
