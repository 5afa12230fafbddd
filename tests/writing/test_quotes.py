"""Prose gets curly quotation marks. Nothing else does."""

import pytest
from docutils.utils.smartquotes import smartyPants
from support import NOTEBOOK_HEADER, cell, hidden, text_of


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "“It’s ‘so’”"),
        ("de-AT", "„It’s ‚so‘“"),
        ("fr", "« It’s “so” »"),
        ("pt-BR", "“It’s ‘so’”"),
        ("pt-PT", "«It’s “so”»"),
    ],
)
def test_marks_are_those_of_the_language(course, language, expected):
    course.write("cutline.toml", f'language = "{language}"')
    assert text_of(course.render("\"It's 'so'\"")) == expected


def test_code_maths_and_data_keep_theirs(course):
    lines = {
        '"{{ name }}" and {{ name }}\'s "*own*"': '“O\'Neil "Jr"” and O\'Neil "Jr"’s “own”',
        '"`x = "a"`" <kbd>\'k\'</kbd> "b"': "“x = \"a\"” 'k' “b”",
        r'\"as typed\", a 5" disk': '"as typed", a 5" disk',
        "<https://example.org/it's> $f'$'s": "https://example.org/it's f′’s",
    }
    page = hidden("name = 'O\\'Neil \"Jr\"'") + "\n\n".join(lines) + "\n\n"
    page += hidden("from IPython.display import Markdown\nMarkdown(name)")
    assert text_of(course.render(page)) == " ".join([*lines.values(), 'O\'Neil "Jr"'])


def test_titles_and_captions_get_them_too(course):
    table = cell("import pandas\npandas.DataFrame({'a': [1]})", echo="false", tbl_cap="The team's rows")
    body = course.render(
        f"---\ntitle: What's new\ndescription: It's \"so\"\n---\n# What's new\n\n## Who's in\n\n{table}"
    )
    assert course.html().count("<h1") == 1 and "<title>What’s new" in course.html() and "It’s “so”" in course.html()
    assert 'id="whos-in">Who’s in' in body and "The team’s rows" in body


@pytest.mark.parametrize("language", ["de", "es", "ru", "sv"])
def test_a_myst_page_gets_the_marks_that_sphinx_would_give_and_a_quarto_page_pandocs(course, language):
    course.write("cutline.toml", f'language = "{language}"')
    course.write("content/myst.md", NOTEBOOK_HEADER + '"So" <kbd>"k"</kbd>')
    course.write("content/quarto.qmd", '"So"')
    course.build()
    assert course.text("myst") == smartyPants('"So"', language=language) + ' "k"' and course.text("quarto") == "“So”"
