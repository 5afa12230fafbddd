"""Markup that would show as typed is a warning with its line, and text that only looks like markup is not."""

import pytest
from support import text_of


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('A <img src="a.png> dot', '"<img src=" shows as typed'),
        ('<img src="a.png>', '"<img src=" shows as typed'),
        ('<div class="wide>', '"<div" shows as typed'),
        ('<div class="wide> Words <a href="https://example.org">b</a></div>', "This <div> runs on"),
        ('<div class="wide" <b>Words</b></div>', "This <div> runs on"),
        ("<center>**Tip**</center>", '"**Tip**" shows as typed'),
        ("A claim[^source].", '"[^source]" shows as typed'),
        ("![A dot](my dot.png)", '"](my dot.png" shows as typed'),
        ("See [the notes][notes].", '"[the notes][notes]" shows as typed'),
        ("*So \\textbf{bold}*", '"\\textbf{" shows as typed'),
        ("By \\eqref{sum}", '"\\eqref{" shows as typed'),
    ],
)
def test_in_every_format(course, myst, source, cause):
    course.write("content/index.md", f"# Page\n\n{source}\n")
    [fault] = course.build().warnings
    assert fault.at.line == 3 and cause in fault.cause and fault.remedy
    assert myst(f"# Page\n\n{source}\n")[1] == [(3, fault.message)]


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("See {ref} `a`", 3, '"{ref}" shows as typed'),
        ("```{admonition} On `len`\nText", 3, '"```{admonition}" shows as typed'),
        ("```{note}\nText\n:class: tip\n```", 5, '":class:" shows as typed'),
        (":::{note}\nText\n\n## Next", 3, "never closed"),
        ("```{note}\n```python\nx\n```\n```\n\n## Next", 7, "never closed"),
        ("In {{ yaer }}", 3, 'Did you mean "year"?'),
        ("{term}`recall`", 3, 'No glossary has the term "recall"'),
    ],
)
def test_in_myst(myst, source, line, cause):
    _, [(found, message)] = myst(f"# Page\n\n{source}\n", "parse: {myst_substitutions: {year: 2000}}")
    assert found == line and cause in message


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("**Bold**{.red}", '"{.red}" shows as typed'),
        ("\\begin{center}", '"\\begin{center}" shows as typed'),
        ("So [@ames].", '"[@ames" shows as typed'),
        ("It is `{r} 1 + 1`.", 'this inline code is in "r"'),
        ("```python\nx\n\n## Next", "never closed"),
    ],
)
def test_in_quarto(quarto, source, cause):
    _, [(line, message)] = quarto(f"# Page\n\n{source}\n")
    assert line == 3 and cause in message


def test_what_is_escaped_left_out_or_only_alike_is_no_slip(myst):
    page = (
        '# Page\n\n\\<img src="a"> &lt;a href="b"> `<img src="c>` \\[^d] \\[e](f g.png) \\\\textbf{h}\n\n'
        "[A-Z][a-z] [{ref}](https://example.org)\n\n"
        "If a<b and x[i][j] > 0, then [^a-z]+ matches f[0](x, y). {{ braces }}\n\n"
        '<p title="a<b" class="c">Fine</p><pre>**a**</pre>\n\n'
        "```{only} latex\n\\textbf{Paper}\n```\n\n```python\nx = 1\n"
    )
    assert myst(page)[1] == []


def test_an_unfinished_tag_keeps_its_words(myst):
    assert text_of(myst('# Page\n\n<div class="wide>\nWords\n')[0]) == '<div class="wide> Words'
