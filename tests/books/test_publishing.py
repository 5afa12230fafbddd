"""What each tool keeps off its site, or out of its menu, stays so here. `make conformance` asks the tools."""

import json
import os
import re
import subprocess

import pytest
from support import snapshot

from cutline import CutlineError
from cutline.course.finding import find_course

FILES = ["exam", "solutions/a", "week/a", "week/exam", "week/key-1", "week/solutions/a"]


def titled(book, names, suffix=".qmd"):
    for name in names:
        book.write(name + suffix, f"# Page {name}\n")


def published(book):
    return sorted(page.name for page in find_course(book.root).pages[1:])


def holders_of(word, book):
    return sorted(path for path, content in snapshot(book.site).items() if word.encode() in content)


@pytest.mark.parametrize(
    ("render", "left_out"),
    [
        (["*.qmd", "!solutions/"], ["solutions/a", "week/solutions/a"]),
        (["*.qmd", "!solutions"], ["solutions/a", "week/solutions/a"]),
        (["*.qmd", "!./solutions/"], ["solutions/a"]),
        (["*.qmd", "!exam.qmd"], ["exam", "week/exam"]),
        (["*.qmd", "!/exam.qmd"], ["exam"]),
        (["*.qmd", "!{exam,key-?}.qmd"], ["exam", "week/exam", "week/key-1"]),
        (["index.qmd", "week/*.qmd"], ["exam", "solutions/a", "week/solutions/a"]),
        (["index.qmd", "week/"], ["exam", "solutions/a"]),
        (["index.qmd", "exam.qmd"], FILES[1:]),
    ],
)
def test_quartos_patterns(book, render, left_out):
    titled(book, ["index", *FILES, "env/a", "week/renv/a", "README"])
    book.write("week/grade.py", "# ---\n# jupytext:\n# ---\n# %%\nprint(1)")
    book.write("_quarto.yml", json.dumps({"project": {"render": render}, "website": {"sidebar": {"contents": "auto"}}}))
    assert published(book) == [name for name in FILES if name not in left_out]


def test_the_type_of_a_quarto_project_decides_whose_settings_hold(book):
    titled(book, ["index", "a", "b"])
    for kind, names in (("book", ["a"]), ("website", ["b"])):
        project = f"project: {{type: {kind}, render: [index.qmd, b.qmd]}}"
        book.write("_quarto.yml", f"{project}\nbook: {{chapters: [index.qmd, a.qmd]}}")
        assert published(book) == names


def test_a_page_that_quarto_is_asked_for_by_its_path_is_published_whatever_its_name(book):
    titled(book, ["index", "_asked", "_other"])
    book.write("_quarto.yml", "project: {render: [index.qmd, _asked.qmd]}")
    assert published(book) == ["_asked"]


def test_an_exclusion_wins_over_a_folder_that_is_named(book):
    titled(book, ["index", "week/a", "week/exam"])
    book.write("_quarto.yml", "project: {render: [index.qmd, week/, '!exam.qmd']}")
    assert published(book) == ["week/a"]
    assert [(fault.at.file, fault.kind) for fault in book.build().warnings] == [("week/exam.qmd", "unpublished")]


@pytest.mark.parametrize(
    ("pattern", "left_out"),
    [
        ("solutions", ["solutions/a"]),
        ("week/*", FILES[2:]),
        ("*.md", ["exam"]),
        ("**exam.md", ["exam", "week/exam"]),
        ("week/[!a]*.md", ["week/exam", "week/key-1"]),
        ("{exam,a}.md", []),
    ],
)
def test_sphinxs_patterns(book, pattern, left_out):
    titled(book, ["top/start", *FILES], ".md")
    book.write("_toc.yml", "root: top/start\nchapters: [glob: '**']")
    book.write("_config.yml", json.dumps({"exclude_patterns": [pattern]}))
    assert published(book) == [name for name in FILES if name not in left_out]


@pytest.mark.parametrize(
    ("pattern", "left_out"),
    [("solutions", ["solutions/a"]), ("{exam,quiz}.md", ["exam"]), ("**/solutions/**", FILES[1::4]), ("key-*", [])],
)
@pytest.mark.parametrize("toc", [None, [{"file": "index.md"}, {"pattern": "**/*.md"}]])
def test_mystmds_patterns(book, pattern, left_out, toc):
    titled(book, ["index", *FILES], ".md")
    book.write("script.py", "# %% [markdown]\n# mystmd reads no scripts")
    book.write("myst.yml", json.dumps({"project": {"exclude": [pattern], "toc": toc}}))
    assert published(book) == [name for name in FILES if name not in left_out]


@pytest.mark.parametrize(
    "files",
    [
        {"_toc.yml": "root: index\nchapters:\n- file: exam", "_config.yml": "exclude_patterns: [exam.md]"},
        {"_quarto.yml": "project: {render: ['*.md', '!exam.md']}\nwebsite:\n  navbar: {left: [exam.html]}"},
    ],
)
def test_an_excluded_page_that_the_contents_name_is_reported(book, files):
    titled(book, ["index", "exam"], ".md")
    for name, text in files.items():
        book.write(name, text)
    assert [(fault.at.line, fault.kind) for fault in book.build().warnings] == [(3, "contents")]
    assert holders_of("Page exam", book) == []


def test_what_is_under_an_excluded_page_is_in_quartos_menu_and_not_in_sphinxs(book):
    titled(book, ["index", "keys", "key-1"], ".md")
    book.write("_toc.yml", "root: index\nchapters: [{file: keys, sections: [file: key-1]}]")
    book.write("_config.yml", "exclude_patterns: [keys.md]")
    assert [(page.name, page.is_in_menu) for page in find_course(book.root).pages[1:]] == [("key-1", False)]
    sidebar = "website: {sidebar: {contents: [{href: keys.md, contents: [key-1.md]}]}}"
    book.write("_quarto.yml", f"project: {{render: ['*.md', '!keys.md']}}\n{sidebar}")
    assert [(page.name, page.is_in_menu) for page in find_course(book.root).pages[1:]] == [("key-1", True)]


def test_a_page_outside_the_menu_never_stands_in_for_the_home_page(book):
    titled(book, ["exam", "a"], ".md")
    book.write("myst.yml", "project: {toc: [{file: exam.md, hidden: true}, file: a.md]}")
    book.build()
    assert "Page a" in book.html() and "exam" not in book.html()


@pytest.mark.parametrize("home", [["index"], []])
def test_a_top_folder_of_drafts_still_has_a_home_page(book, home):
    titled(book, [*home, "exam", "week/a"])
    book.write("_quarto.yml", "")
    book.write("_metadata.yml", "draft: true")
    assert book.build().warnings == () and "Page week/a" in book.html()
    assert holders_of("Page index", book) + holders_of("Page exam", book) == []


def test_of_a_pair_the_file_that_is_not_excluded_is_the_page(book):
    titled(book, ["index", "a"], ".md")
    book.write("a.ipynb", '{"cells": []}')
    book.write("_toc.yml", "root: index\nchapters: [file: a]")
    book.write("_config.yml", "exclude_patterns: [a.md]")
    assert [page.file for page in find_course(book.root).pages] == ["index.md", "a.ipynb"]


def test_a_link_does_not_publish_what_jupyter_book_excludes(book, myst):
    book.write("key.md", "SECRET")
    _, [(_, message)] = myst("[Key](key.md)", "exclude_patterns: [key.md]")
    assert "leaves that file out" in message and holders_of("SECRET", book) == []


@pytest.mark.parametrize("text", ["% SECRET", "<!-- SECRET -->", "```{only} latex\nSECRET\n```", "Only words"])
def test_a_link_does_not_publish_a_file_with_what_a_page_would_hide(book, myst, text):
    book.write("LICENSE.md", text)
    _, warnings = myst("[Licence](LICENSE.md)")
    assert holders_of("SECRET", book) == [] and (book.site / "LICENSE.md").exists() == (not warnings) == (
        "Only" in text
    )


def test_jupyter_books_order_and_numbers(book):
    titled(book, ["start", "w/a", "w/b", "x/l2", "x/l10"], ".md")
    parts = [{"caption": name, "chapters": [{"glob": f"{name}/*"}], "reversed": name == "w"} for name in "wx"]
    book.write("_toc.yml", json.dumps({"root": "start", "defaults": {"numbered": True}, "parts": parts}))
    book.write("_config.yml", "html: {use_multitoc_numbering: false}")
    numbers = [(page.chapter.number, page.name) for page in find_course(book.root).pages[1:]]
    assert numbers == [("1", "w/b"), ("2", "w/a"), ("1", "x/l10"), ("2", "x/l2")]


def test_extends_goes_to_any_depth_and_a_list_replaces_the_one_it_extends(book):
    titled(book, ["index", "a", "b"], ".md")
    book.write("myst.yml", "extends: settings/one.yml")
    book.write("settings/one.yml", "extends: [two.yml]")
    book.write("settings/two.yml", "project: {exclude: [a.md]}")
    assert published(book) == ["b"]
    book.write("settings/two.yml", "project: {toc: [file: index.md, file: a.md]}")
    book.write("myst.yml", "extends: settings/one.yml\nproject: {toc: [file: index.md, file: b.md]}")
    assert published(book) == ["b"]
    book.write("settings/two.yml", "extends: one.yml")
    with pytest.raises(CutlineError, match="extend themselves"):
        published(book)


def test_only_jupyter_book_has_orphans(book):
    titled(book, ["index"], ".md")
    book.write("old.md", "---\norphan: true\n---\n")
    book.write("shown.md", "```yaml\norphan: true\n```\n")
    book.write("myst.yml", "project: {toc: [file: index.md]}")
    assert published(book) == []
    (book.root / "myst.yml").unlink()
    book.write("_toc.yml", "root: index")
    assert published(book) == ["old"]


@pytest.mark.parametrize(
    ("files", "variable", "profiles"),
    [
        ({}, "", ("a",)),
        ({"_quarto.yml.local": "profile: {default: b}"}, "", ("b",)),
        ({"_quarto.yml.local": "profile: {default: b}", "_environment": 'export QUARTO_PROFILE="c,b"'}, "", ("c", "b")),
        ({"_environment": "QUARTO_PROFILE=a", "_environment.local": "QUARTO_PROFILE=c # mine"}, "", ("c", "a")),
        ({"_environment": "QUARTO_PROFILE=a"}, "b", ("b",)),
    ],
)
def test_where_quartos_profiles_come_from(book, monkeypatch, files, variable, profiles):
    monkeypatch.setenv("QUARTO_PROFILE", variable)
    for name, text in {"index.qmd": "", "_quarto.yml": "profile: {group: [a, b]}", **files}.items():
        book.write(name, text)
    assert find_course(book.root).defaults.profiles == profiles


@pytest.mark.parametrize("setting", ["draft: true", "echo: false", "format: {html: {execute: {include: false}}}"])
@pytest.mark.parametrize(
    ("front_matter", "of_folder"),
    [("metadata-file: ../_more.yml", ""), ("metadata-files: [../_more.yml]", ""), ("", "metadata-file: ../_more.yml")],
)
def test_quartos_metadata_files(book, setting, front_matter, of_folder):
    book.write("_quarto.yml", "execute: {echo: true}")
    book.write("index.qmd", "Home")
    book.write("week/_metadata.yml", of_folder)
    book.write("week/a.qmd", f"---\ntitle: A\n{front_matter}\n---\n```{{python}}\nSECRET = 1\n```\n")
    book.write("_more.yml", "")
    book.build(execute=False)
    assert holders_of("SECRET", book)
    book.write("_more.yml", setting)
    book.build(execute=False)
    assert holders_of("SECRET", book) == []


def test_a_profile_overrules_the_projects_metadata_files_and_not_its_own(book):
    book.write("index.qmd", "")
    book.write("_quarto.yml", "metadata-files: [_base.yml]\na: own\nb: own\nc: own")
    book.write("_base.yml", "profile: {default: term}\na: base\nb: base\nc: base")
    book.write("_quarto-term.yml", "metadata-files: [_term.yml]\nb: profile\nc: profile")
    book.write("_term.yml", "c: term")
    assert [find_course(book.root).defaults.variables[name] for name in "abc"] == ["base", "profile", "term"]


def test_the_metadata_at_the_top_is_only_for_the_pages_beside_it(book):
    book.write("_quarto.yml", "execute: {echo: false}")
    book.write("_metadata.yml", "execute: {echo: true}")
    book.write("index.qmd", "```{python}\nSHOWN = 1\n```")
    book.write("week/a.qmd", "```{python}\nSECRET = 1\n```")
    book.build(execute=False)
    assert holders_of("SHOWN", book) and not holders_of("SECRET", book)


def test_a_draft_that_says_so_further_down(book):
    book.write("_quarto.yml", "")
    book.write("index.qmd", "Home")
    book.write("a.qmd", "SECRET\n\n---\ndraft: true\n---\n")
    book.build()
    assert holders_of("SECRET", book) == []


MENUS = {
    "_quarto.yml": "website: {sidebar: {contents: [index.md, a.md, z.md]}}",
    "myst.yml": "project: {toc: [file: index.md, file: a.md, {pattern: 'e*.md', hidden: true}, file: z.md]}",
    "_toc.yml": "root: index\nchapters: [file: a, file: z]",
}


@pytest.mark.parametrize("file", MENUS)
def test_a_page_outside_the_menu_is_found_only_through_links(book, file):
    titled(book, ["index", "a", "z"], ".md")
    book.write("exam.md", "---\norphan: true\n---\n# SECRET\n\n[Key](exam-key.md)")
    book.write("exam-key.md", "---\norphan: true\n---\n# Key")
    book.write(file, MENUS[file])
    book.build(base_url="https://example.org/")
    assert holders_of("SECRET", book) == ["exam.html", "exam/index.html"]
    assert not {"assets/search.js", "sitemap.xml"} & {*holders_of("exam/", book), *holders_of("exam-key", book)}
    assert 'rel="next" href="../z/index.html"' in book.html("a") and not re.search(
        'rel="(prev|next)"', book.html("exam")
    )
    book.write("a.md", "# A\n\n[Sit it](exam.md)")
    book.build(base_url="https://example.org/")
    assert {"assets/search.js", "sitemap.xml"} <= set(holders_of("exam-key", book))
    assert holders_of("SECRET", book) == ["assets/search.js", "exam.html", "exam/index.html"]


@pytest.mark.parametrize(
    ("listing", "names"),
    [
        ("{contents: posts}", ["a", "b"]),
        ("{contents: [posts/*.qmd, '!b.qmd']}", ["a"]),
        ("[{contents: posts, exclude: {title: 'Post a*'}}]", ["b"]),
        ("default", ["a", "b", "exam"]),
    ],
)
def test_a_listing_has_its_own_pages_and_no_others(book, listing, names):
    book.write("_quarto.yml", "website: {navbar: {left: [news.qmd]}}")
    book.write("index.qmd", "Home")
    book.write("news.qmd", f"---\nlisting: {listing}\n---\n")
    for path in ("exam", "posts/a", "posts/b"):
        book.write(f"{path}.qmd", f"---\ntitle: Post {os.path.basename(path)}\n---\n")
    book.write("posts/c.qmd", "---\ntitle: Post c\ndraft: true\n---\n")
    book.build()
    assert re.findall(r"Post (\w+)", book.body("news")) == names and "Post" not in book.html()
    assert sorted(re.findall(r"Post (\w+)", (book.site / "assets/search.js").read_text("utf-8"))) == names


@pytest.mark.parametrize("in_repository", [False, True])
def test_a_folder_without_contents_leaves_out_what_git_ignores(book, in_repository):
    names = ["index", "forced-key", "a-key", "open-key", "private/a", "week/a", "week/b", "week/private/a", "z/b"]
    for name in names:
        book.write(f"{name}.ipynb", '{"cells": []}')
    book.write(".gitignore", "# Ours\n*-key.ipynb\n!open-key.ipynb\n/private/\n!private/a.ipynb\n!\n")
    book.write("week/.gitignore", "b.ipynb")
    expected = ["open-key", "week/a", "week/private/a", "z/b"]
    if in_repository:
        subprocess.run(["git", "init", "--quiet"], cwd=book.root.parent, check=True)
        subprocess.run(["git", "add", "--force", "forced-key.ipynb"], cwd=book.root, check=True)
        book.write("../.gitignore", "book/z\n")
        expected = ["forced-key", *expected[:-1]]
    assert published(book) == expected


HIDES = "contributes:\n  formats:\n    common:\n      filters: [strip.lua]"
AFTER = "contributes:\n  metadata:\n    project:\n      post-render: strip.py"


@pytest.mark.parametrize(
    ("files", "at"),
    [
        ({"_quarto.yml": "filters:\n- strip.lua"}, ("_quarto.yml", 2)),
        ({"_quarto.yml": "project:\n  post-render: strip.py"}, ("_quarto.yml", 2)),
        ({"_quarto.yml": "profile: {default: a}", "_quarto-a.yml": "filters: [path: strip.lua]"}, ("_quarto-a.yml", 1)),
        ({"_quarto.yml": "", "_metadata.yml": "format:\n  html:\n    filters: [strip]"}, ("_metadata.yml", 3)),
        ({"_quarto.yml": "", "index.md": "---\nipynb-filters: [strip.py]\n---\n"}, ("index.md", 2)),
        ({"_quarto.yml": "format: ours-html", "_extensions/us/ours/_extension.yml": HIDES}, ("_extension.yml", 4)),
        ({"_quarto.yml": "", "_extensions/ours/_extension.yml": AFTER}, ("_extension.yml", 4)),
        ({"_toc.yml": "root: index", "_config.yml": "sphinx:\n  local_extensions: {strip: .}"}, ("_config.yml", 2)),
        ({"myst.yml": "project:\n  plugins: [strip.mjs]", "strip.mjs": "transforms: [a]"}, ("myst.yml", 2)),
    ],
)
def test_what_may_hide_the_answers_stops_the_build_until_it_is_accepted(book, files, at):
    for name, text in {"index.md": "Home", **files}.items():
        book.write(name, text)
    for _ in ("cold", "cached"):
        [fault] = book.attempt().faults
        assert (os.path.basename(fault.at.file), fault.at.line) == at and not book.site.exists()
    book.write("cutline.toml", fault.message.partition("cutline.toml: ")[2])
    assert "filter" not in [fault.kind for fault in book.build().warnings]


def test_to_accept_filters_accepts_none_that_comes_later(book):
    book.write("index.md", "Home")
    book.write("_quarto.yml", "filters: [a.lua, é.lua]")
    book.write("cutline.toml", book.attempt().faults[0].message.partition("cutline.toml: ")[2])
    book.build()
    book.write("_quarto.yml", "filters: [a.lua, é.lua, strip.lua]")
    [fault] = book.attempt().faults
    assert fault.message.endswith('ignore = ["filter:a.lua", "filter:é.lua", "filter:strip.lua"]')
    book.write("cutline.toml", 'ignore = ["filter"]')
    with pytest.raises(CutlineError, match="added later"):
        book.build()


def test_a_filter_that_only_adds_is_named_as_ignored(quarto):
    assert quarto("Words", "filters: [quarto, lightbox]")[1] == [(3, 'The filter "lightbox" is ignored.')]


def test_to_accept_warnings_leaves_a_book_what_it_is(book):
    titled(book, ["content/start", "content/exam"], ".md")
    book.write("templates/base.html", "{{ for another program")
    book.write("_toc.yml", "root: content/start")
    book.write("cutline.toml", 'ignore = ["unpublished"]')
    outcome = book.build()
    assert (outcome.pages, outcome.warnings) == (1, ())


def test_a_notebook_that_is_too_large_gets_one_error(book, monkeypatch):
    monkeypatch.setattr("cutline.read.reading.MOST_NOTEBOOK_BYTES", 5)
    book.write("index.ipynb", '{"cells": []}')
    assert ["at most" in fault.cause for fault in book.attempt().faults] == [True]
