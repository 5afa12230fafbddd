"""Each setting is honoured, has no bearing or is named, and the manual says which are honoured."""

import re
from types import SimpleNamespace

import pytest
from support import ROOT, cutline

from cutline import CutlineError
from cutline.course.finding import find_course
from cutline.errors import Kind
from cutline.read import declared_settings as declared

MANUAL = (ROOT / "docs/books.md").read_text("utf-8")
TABLES = {
    "`_quarto.yml`": declared.QUARTO_PROJECT,
    "Quarto's books": declared.QUARTO_BOOK,
    "Quarto's pages and folders": declared.QUARTO_PAGE,
    "`_config.yml`": declared.JUPYTER_BOOK_PROJECT,
    "Jupyter Book's pages": declared.JUPYTER_BOOK_PAGE,
    "`myst.yml`": declared.MYSTMD_PROJECT,
    "mystmd's pages": declared.MYSTMD_PAGE,
    "any contents": declared.CONTENTS,
}


def rows_under(header):
    lines = MANUAL.partition(f"{header}\n")[2].partition("\n\n")[0].splitlines()[1:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def in_ticks(text):
    return re.findall(r"`([^`]+)`", text)


def test_the_manual_lists_the_settings_that_are_honoured():
    listed, where = {}, ""
    for first, groups, names in rows_under("| Where | Under | Settings |"):
        where = first or where
        starts = [f"{group}." for group in in_ticks(groups)]
        if not groups or groups.endswith("or nothing"):
            starts.append("")
        listed.setdefault(where, set()).update(start + name for start in starts for name in in_ticks(names))
    listed["Quarto's books"] |= listed["`_quarto.yml`"]
    assert listed == {
        where: {name for name, fate in table.fates.items() if fate == "honoured"} for where, table in TABLES.items()
    }


def test_the_manual_lists_the_kinds_of_warning():
    assert [in_ticks(kind)[0] for kind, _ in rows_under("| Kind | What it is about |")] == sorted(Kind)


def test_the_manual_gives_each_reason_that_the_comparison_with_the_real_tools_accepts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from conformance.documented import REASONS

    assert [reason for reason in REASONS if reason not in " ".join(MANUAL.split())] == []


@pytest.mark.parametrize(
    ("file", "text", "line", "name", "meant"),
    [
        ("_quarto.yml", "website:\n  sidebar:\n    style: docked", 3, "style", ""),
        ("_quarto.yml", "project:\n  rendr: [index.md]", 2, "rendr", "render"),
        (
            "_quarto.yml",
            "format:\n  pdf: {odd: 1}\n  html:\n    execute:\n      ecko: 1\n      echoo: 1",
            6,
            "echoo",
            "echo",
        ),
        ("_quarto.yml", "toc: false", 1, "toc", ""),
        ("_quarto.yml", "website:\n  draft-mode: visible", 2, "visible", ""),
        (
            "_quarto.yml",
            "website:\n  navbar:\n    left:\n    - {text: Forum, href: 'ftp://a.org'}",
            4,
            "ftp://a.org",
            "",
        ),
        ("_metadata.yml", "darft: false", 1, "darft", "draft"),
        ("_config.yml", "title: A\nexclude_pattern: [a]", 2, "exclude_pattern", "exclude_patterns"),
        ("_config.yml", "sphinx:\n  extra_extensions: [sphinx_proof, sphinx_odd]", 2, "sphinx_odd", ""),
        ("_toc.yml", "root: index\nchapters:\n- url: https://a.org\n  titel: A", 4, "titel", "title"),
        ("_config.yml", "title: A\nlogo: https://a.org/a.png", 2, "https://a.org/a.png", ""),
        ("myst.yml", "project:\n  numbering:\n    figure: {start: 2, continue: true}", 3, "continue", ""),
        ("myst.yml", "project:\n  excludes: [a]", 2, "excludes", "exclude"),
        ("myst.yml", "site:\n  options:\n    logo_text: A", 3, "logo_text", ""),
    ],
)
def test_a_setting_without_effect_is_named_at_its_line(book, file, text, line, name, meant):
    others = {"_metadata.yml": {"_quarto.yml": ""}, "_config.yml": {"_toc.yml": "root: index"}}.get(file, {})
    for path, content in {"index.md": "Home", file: text, **others}.items():
        book.write(path, content)
    [fault] = [fault for fault in book.build().warnings if f'"{name}" is ignored' in fault.cause]
    assert (fault.at[:2], fault.kind) == ((file, line), "misspelt" if meant else "ignored")
    assert not meant or fault.remedy == f'Did you mean "{meant}"?'


def test_what_has_its_effect_or_no_bearing_is_not_named(quarto):
    settings = "editor: visual\ntoc: true\ncode-tools: false\nterm: Spring\nformat: {html: default, docx: {odd: 1}}"
    words = '[{{< meta term >}} {{< meta team.lead >}}]{.content-visible when-meta="open"}'
    html, warnings = quarto("---\nopen: true\nteam: {lead: A}\n---\n" + words, settings)
    assert "Spring A" in html and warnings == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("_quarto.yml", "title: A\nformat: pdf"),
        ("_quarto.yml", "format:\n  acm-pdf: {odd: 1}\n  html: default"),
        ("_quarto.yml", "title: A\nformat: [html, typst]"),
        ("myst.yml", "project:\n  exports: [{format: pdf+tex}, docx]"),
        ("myst.yml", "project:\n  export: {output: out/book.pdf}"),
        ("index.md", "---\nexports: [pdf]\n---\nHome"),
    ],
)
def test_a_book_that_asks_for_a_pdf_is_told_of_the_command(book, file, text):
    for path, content in {"index.md": "Home", "myst.yml" if file == "index.md" else file: "", file: text}.items():
        book.write(path, content)
    [fault] = book.build().warnings
    assert fault.at[:2] == (file, 2) and "cutline pdf --out" in fault.remedy


@pytest.mark.parametrize(
    ("text", "paper"),
    [("papersize: A5", "a5"), ("format: {typst: {papersize: us-letter}}", "letter"), ("papersize: a0", "")],
)
def test_quartos_paper_size(book, text, paper):
    book.write("index.md", "Home")
    book.write("_quarto.yml", text)
    course = find_course(book.root)
    assert course.settings.paper == paper
    assert any("paper size" in fault.cause for fault in course.faults) == (not paper)


def test_a_pages_abbreviations_add_to_its_projects(book):
    book.write("myst.yml", "project: {abbreviations: {AB: of the project}}")
    book.write("index.md", "---\nabbreviations: {CD: of the page}\n---\nAB and CD")
    book.build()
    assert "of the project" in book.body() and "of the page" in book.body()


def test_a_key_of_front_matter_is_named(myst, book):
    book.write("intro.md", "---\nmystnb:\n  execution_mod: 'off'\n---\n")
    assert [line for line, _ in myst("---\ntitle: A\nthumbnail: a.png\n---\n")[1]] == [3, 3]


def test_ignored_names_are_one_summary_and_a_kind_can_be_accepted(book):
    book.write("_quarto.yml", "theme: cosmo\nbibliografy: a.bib")
    for name in ("index", "a", "b"):
        book.write(f"{name}.qmd", "---\ntitle: A\nkeywords: [x]\n---\n[Gone](gone.qmd)")
    built = cutline("build", book.root).stderr.splitlines()
    assert [line.endswith("[link]") for line in built[:3]] == [True] * 3
    assert built[3:] == [
        "warning: Settings and options that have no effect here (3):",
        '  _quarto.yml:2: The setting "bibliografy" is ignored. Did you mean "bibliography"? [misspelt]',
        '  _quarto.yml:1: The setting "theme" is ignored. [ignored]',
        '  a.qmd:3: The front matter key "keywords" is ignored. [ignored] (and in 2 other places)',
    ]
    book.write("cutline.toml", 'ignore = ["link", "ignored"]')
    checked = cutline("check", book.root)
    assert checked.returncode == 1 and "[misspelt]" in checked.stderr and "1 fault" in checked.stderr
    book.write("cutline.toml", 'ignore = ["link", "ignored", "misspelt"]')
    assert cutline("build", book.root).stderr == "" and cutline("check", book.root).returncode == 0


def test_an_error_cannot_be_accepted(course):
    course.write("cutline.toml", 'ignore = ["link"]')
    assert len(course.faults("[Gone](gone.md)")) == 1


def test_an_unknown_kind_is_refused(course):
    course.write("cutline.toml", 'title = "A"\nignore = ["links"]')
    with pytest.raises(CutlineError, match=r'cutline.toml:2: .* "links". Did you mean "link"'):
        course.attempt()


@pytest.mark.parametrize("typed", ["ada.github.io/stats", "[https://a.org]"])
@pytest.mark.parametrize(
    ("file", "start"), [("_quarto.yml", "website:\n  site-url"), ("_config.yml", "html:\n  baseurl")]
)
def test_an_address_of_the_site_that_is_none_is_named(book, file, start, typed):
    book.write("index.md", "# Home")
    if file == "_config.yml":
        book.write("_toc.yml", "root: index")
    book.write(file, f"{start}: {typed}")
    [fault] = book.build().warnings
    assert fault.at[:2] == (file, 2) and typed.strip("[]") in fault.cause


def test_metadata_that_only_an_include_uses_is_not_named(quarto, book):
    book.write("_parts/a.qmd", '{{< meta term >}}\n\n{{< include "_parts/b c.qmd" >}}')
    book.write("_parts/b c.qmd", "{{< meta room >}}")
    book.write("_unused.qmd", "{{< meta spare >}}")
    html, [(_, message)] = quarto("---\nroom: B12\n---\n{{< include _parts/a.qmd >}}", "term: Spring\nspare: 1")
    assert "Spring" in html and "B12" in html and '"spare" is ignored' in message


def test_the_themes_launch_settings_are_named_only_if_they_have_no_effect(myst):
    buttons = "launch_buttons: {colab_url: 'https://colab.research.google.com', deepnote_url: 'https://a.org'}"
    options = f"{{{buttons}, use_download_button: true, repository_url: 'https://github.com/ada/stats'}}"
    html, [(_, message)] = myst("# A\n```{code-cell}\n1\n```", f"sphinx: {{config: {{html_theme_options: {options}}}}}")
    assert "colab.research.google.com/github/ada/stats" in html and '"deepnote_url" is ignored' in message


@pytest.mark.parametrize(("published", "is_a_fault"), [([], False), (["a marker"], True)])
def test_the_comparison_accepts_a_refusal_only_where_the_tool_publishes_nothing(
    monkeypatch, pool, published, is_a_fault
):
    monkeypatch.syspath_prepend(ROOT)
    from conformance.compare import compare
    from conformance.sites import Shown

    project = SimpleNamespace(files={"_quarto.yml": "project: {render: ['!*.qmd']}", "index.qmd": "Home"})
    comparison = compare(project, Shown(published, []), pool)
    assert (bool(comparison.faults), comparison.has_no_pages) == (is_a_fault, not is_a_fault)
