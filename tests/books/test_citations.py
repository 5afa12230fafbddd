import re

import pytest
from support import text_of

BIBLIOGRAPHY = r"""
@string{jm = "Journal of Made-up Results"}
@article{ames, author = {Ames, Ada B. and M{\"u}ller, Jo}, title = {On {ROC} <curves> \& 5\% more}, journal = jm,
  year = 2001, volume = 3, number = 2, pages = {1--9}, doi = {10.1000/a\_b}}
@book{Bell:99, author = {Bo de Bell and C. Cole and D. Dunn}, title = {Why?}, publisher = {Press}, year = {1999},
  url = {javascript:alert(1)}}
@misc{uncited, author = {{The Team}}, title = {Unread}}
"""
AMES = "Ames, A. B.; Müller, J. (2001). On ROC <curves> & 5% more. Journal of Made-up Results, 3(2), 1–9."
BELL = "de Bell, B.; Cole, C.; Dunn, D. (1999). Why? Press."


def test_native_pages_cite(course):
    course.write("refs.bib", BIBLIOGRAPHY)
    course.write("cutline.toml", 'bibliography = "refs.bib"')
    html = course.render("@bell:99 says so [see @ames, p. 3; -@Bell:99], unlike @someone or a@ames.org.")
    assert text_of(html) == (
        "de Bell et al. (1999) says so (see Ames & Müller, 2001, p. 3; 1999), unlike @someone or a@ames.org. "
        f"References {AMES} {BELL}"
    )
    assert 'href="https://doi.org/10.1000/a_b"' in html and "javascript" not in html
    assert set(re.findall('href="#(ref-[^"]+)', html)) == set(re.findall(' id="(ref-[^"]+)', html)) != set()
    course.edit_unseen("refs.bib", "2001", "2002")
    course.build()
    assert "Müller, 2002" in course.text()


def test_two_works_of_one_author_and_year_are_told_apart(course):
    entries = [("two", 2020, "Two"), ("one", 2020, "One"), ("late", 2021, "Late"), ("uncited", 2021, "Other")]
    course.write(
        "refs.bib", "".join("@book{{{}, author={{Ames}}, year={}, title={{{}}}}}\n".format(*it) for it in entries)
    )
    course.write("cutline.toml", 'bibliography = "refs.bib"')
    assert text_of(course.render("[@two; @one; @late]")).startswith("(Ames, 2020b; Ames, 2020a; Ames, 2021) Ref")


def test_myst_lists_what_the_whole_book_cites(book, myst):
    book.write("refs.bib", BIBLIOGRAPHY)
    book.write("intro.md", "# Intro\n\n{cite:t}`ames`")
    html, warnings = myst(
        "# Page\n\n{cite:p}`{see}Bell:99{p. 2}`\n\n```{bibliography}\n```", "bibtex_bibfiles: [refs.bib]"
    )
    assert (text_of(html), warnings) == (f"(see de Bell et al., 1999, p. 2) {AMES} {BELL}", [])
    assert book.text() == f"Ames & Müller (2001) References {AMES}"


def test_a_quarto_page_may_have_its_own_bibliography(book, quarto):
    book.write("own.bib", BIBLIOGRAPHY)
    html, warnings = quarto("---\nbibliography: own.bib\n---\n[@ames] @amis\n\n::: {#refs}\n:::\n\nEnd")
    assert text_of(html) == f"(Ames & Müller, 2001) amis {AMES} End"
    assert warnings == [(4, 'The bibliography has no work "amis". Did you mean "ames"?')]


@pytest.mark.parametrize("entry", ["@book{b, title = {Never closed,\n year = 1}", "@book{b, title = {A} year = 1}"])
def test_a_malformed_bibliography(course, entry):
    course.write("refs.bib", f"@book{{a, title = {{A}}}}\n\n{entry}")
    course.write("cutline.toml", 'bibliography = "refs.bib"')
    [fault] = course.faults("[@a]")
    assert fault.at.file == "refs.bib" and fault.at.line in (3, 4) and "not valid BibTeX" in fault.cause


def test_a_mistyped_key_in_brackets_is_a_fault(course):
    course.write("works.bib", "@book{ames, author={Ames, J}, title={T}, year=2020}")
    course.write("cutline.toml", 'bibliography = "works.bib"')
    course.write("content/index.md", "Ask @someone or @def-con [find me @home].\n\n[@amse]")
    course.write("content/myst.md", "---\nkernelspec: {name: python3}\n---\n[@amse]")
    outcome = course.attempt()
    assert [(*fault.at[:2], fault.cause) for fault in (*outcome.faults, *outcome.warnings)] == [
        ("content/index.md", 3, 'The bibliography has no work "amse".'),
        ("content/myst.md", 4, 'The bibliography has no work "amse".'),
    ]


def test_comments_in_bibtex(book, quarto):
    entries = (
        "% By ann@example.org\n% @book{old,\n%  year=1999}\n%@book{k,\n author={Ames, A.},\n % note={x},\n year=2000}"
    )
    book.write("a.bib", entries)
    html, warnings = quarto("@k", "bibliography: a.bib")
    assert text_of(html).startswith("Ames (2000)") and warnings == []


def test_a_citation_in_a_myst_project_without_a_bibliography(book):
    book.write("myst.yml", "project: {}")
    book.write("index.md", "# Home\n\nSo [@ames].")
    assert [(fault.at.line, fault.cause) for fault in book.build().warnings] == [
        (3, 'The bibliography has no work "ames".')
    ]


def test_hyphenated_names_and_a_part_of_another_work(book, quarto):
    part = "@inproceedings{k, author={Ames, K.-L. and Bell, Jean-Paul A.}, title={Part}, crossref={all}}"
    book.write("a.bib", part + "\n@proceedings{all, title={All}, booktitle={All}, year=1999}")
    assert text_of(quarto("@k", "bibliography: a.bib")[0]).endswith("Ames, K.-L.; Bell, J.-P. A. (1999). Part. All.")
