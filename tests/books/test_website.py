"""What a course's website has besides a book: header links, resources, listings, bylines, videos and its own look."""

import re
from html import unescape

import pytest
from support import cell, snapshot, text_of

from cutline.check.contrast import faint_colours
from cutline.errors import CutlineError
from cutline.theme.own_look import look_styles

FORUM, REPOSITORY = "https://forum.example.org/?a=1&b=2", "https://github.com/ada/stats"
SETTINGS = {
    "cutline.toml": f"""repo = "ada/stats"
edit_links = true
announcement = "The **exam** has [moved](week.md)."
links = [{{ title = "Forum", url = "{FORUM}" }}, {{ title = "More", links = [{{ title = "Sheet", url = "a b.pdf" }}] }}]
""",
    "_quarto.yml": f"""website:
  repo-url: {REPOSITORY}
  repo-actions: [edit, issue]
  announcement: {{content: "The **exam** has [moved](week.md)."}}
  navbar:
    left: [{{text: Forum, href: "{FORUM}"}}]
    tools: [{{text: More, menu: [{{text: Sheet, href: a b.pdf}}]}}]
""",
    "myst.yml": f"""project: {{github: ada/stats}}
site:
  parts: {{banner: "The **exam** has [moved](week.md)."}}
  nav: [{{title: Forum, url: "{FORUM}"}}, {{title: More, children: [{{title: Sheet, url: /a b.pdf}}]}}]
""",
    "_config.yml": f"""repository: {{url: {REPOSITORY}, branch: main}}
html:
  use_edit_page_button: true
  announcement: <p>The <b>exam</b> has <a class="x" href="week.html">moved</a>.</p><script>x</script>
sphinx:
  config:
    html_theme_options:
      external_links: [{{name: Forum, url: "{FORUM}"}}]
      icon_links: [{{name: Sheet, url: a b.pdf, icon: fa-solid fa-file}}]
""",
}


def part(html, name):
    found = re.search(rf'<(\w+) class="{name}[" ].*?</\1>', html, re.S)
    return found[0] if found else ""


def links_in(html):
    return [(text_of(words), unescape(url)) for url, words in re.findall(r'<a href="(.*?)".*?>(.*?)</a>', html)]


def rows_in(html):
    rows = re.findall("<tr>(.*?)</tr>", html)
    return [[text_of(cell) for cell in re.findall("<t[dh].*?>(.*?)</t[dh]>", row)] for row in rows]


def page(**settings):
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in settings.items()) + "---\n"


@pytest.fixture
def website(book):
    book.write("_quarto.yml", "project: {type: website}")
    book.write("index.qmd", page(title="Home"))
    return book


@pytest.mark.parametrize("file", SETTINGS)
def test_the_header_from_each_kind_of_settings(book, file):
    folder = "content/" if file == "cutline.toml" else ""
    book.write(file, SETTINGS[file])
    if file == "_config.yml":
        book.write("_toc.yml", "root: index\nchapters: [{file: week}]")
    for name in ("index.md", "week.md", "a b.pdf"):
        book.write(folder + name, "# Title\n")
    assert book.build().warnings == ()
    html = book.html("week")
    assert links_in(part(html, "site-links")) == [("Forum", FORUM), ("Sheet", "../a%20b.pdf")]
    assert text_of(part(html, "announcement")) == "The exam has moved."
    assert links_in(part(book.html(), "announcement")) == [("moved", "week/index.html")]
    assert links_in(part(html, "page-actions"))[0] == ("Edit this page", f"{REPOSITORY}/edit/main/{folder}week.md")
    assert (book.site / "a b.pdf").is_file()


@pytest.mark.parametrize("address", ["javascript:alert(1)", "JavaScript:index", "data:text/html,x", "vbscript:x"])
def test_no_setting_makes_a_link_that_runs_a_script(website, address):
    link = f"{{text: Go, href: '{address}'}}"
    website.write(
        "_quarto.yml",
        f"website:\n  navbar: {{tools: [{link}]}}\n  sidebar: {{contents: [{link}]}}\n  issue-url: '{address}'\n"
        f"  repo-url: '{address}'\n  repo-actions: [edit]\n  announcement: '<a href=\"{address}\">Go</a>'",
    )
    listing = f"{{contents: [{{title: Go, path: '{address}', image: '{address}', description: '[a]({address})'}}]}}"
    website.write("index.qmd", page(listing=listing, author=f"'[a]({address})'"))
    assert website.build().warnings
    assert not re.search(r'(href|src)="[^"]*(script|data):', website.html(), re.I)


def test_words_in_settings_stay_words(course):
    course.write("cutline.toml", 'announcement = "a <img src=x> b"\nlinks = [{title = "<i>", url = "https://a.org"}]')
    course.write("content/index.md", page(author="<u>Ada"))
    course.build()
    assert all(typed in course.html() for typed in ("a &lt;img src=x&gt; b", ">&lt;i&gt;<", "&lt;u&gt;Ada"))


@pytest.mark.parametrize("line", ['links = ["a"]', 'links = [{title = "a"}]', "announcement = 1", 'look = "a"'])
def test_a_setting_of_the_wrong_shape_is_refused(course, line):
    course.write("cutline.toml", f"\n{line}")
    with pytest.raises(CutlineError, match=r"cutline\.toml:2"):
        course.attempt()


def test_a_file_or_an_address_is_an_entry_of_the_menu(course):
    course.write("cutline.toml", f'pages = ["a", "sheet.pdf", {{ title = "Forum", url = "{FORUM}" }}]')
    course.write("content/a.md", "# A")
    for content in (b"first", b"other"):
        course.write("content/sheet.pdf", content)
        course.build()
        assert (course.site / "sheet.pdf").read_bytes() == content
    assert links_in(part(course.html("a"), "sidebar"))[2:] == [("sheet.pdf", "../sheet.pdf"), ("Forum", FORUM)]


def test_resources_are_published_but_never_a_page_that_is_left_out(website):
    website.write(
        "_quarto.yml", "project:\n  render: ['*.qmd', '!exam.qmd']\n  resources: ['**', '!*.key', _redirects]"
    )
    website.write("draft.qmd", page(draft="true", resources="[_draft.csv]") + "SECRET")
    website.write("week/one.qmd", page(resources="[_week.csv]") + "<!-- SECRET -->")
    for name in ("exam.qmd", "exam.pdf", "draft.html", "data/notes.ipynb", "data/a.key", ".env", "_draft.csv"):
        website.write(name, "SECRET")
    public = ("data/marks.csv", "tools.py", "_redirects", "week/_week.csv")
    for name in public:
        website.write(name, "public")
    for _ in range(2):  # the second build finds the first one's site among the files
        assert any("exam.qmd is not published" in fault.cause for fault in website.build().warnings)
    files = {path.relative_to(website.site).as_posix(): path for path in website.site.rglob("*") if path.is_file()}
    assert {name for name, path in files.items() if path.read_bytes() == b"public"} == set(public)
    assert [name for name, path in files.items() if b"SECRET" in path.read_bytes()] == []


def test_a_held_page_is_in_no_header_listing_or_resource_until_its_day(website):
    website.write("_quarto.yml", "project: {resources: [hw/]}\nwebsite: {navbar: {left: [hw/a.qmd]}}")
    website.write("index.qmd", page(listing="{contents: [hw, {title: Planned, path: hw/a.qmd}]}"))
    website.write("hw/open.csv", "open")
    for name in ("key.csv", "own.csv", "cover.png"):
        website.write(f"hw/{name}", "SECRET")
    for year, is_out in ((2000, True), (2999, False)):
        settings = page(title="SECRET", release=f"{year}-01-01", image="cover.png", resources="[own.csv]")
        website.write("hw/a.qmd", settings + "[SECRET](key.csv)")
        website.build()
        assert "Planned" in website.text() and (website.site / "hw/open.csv").is_file()
        telling = {path.name for path in website.site.rglob("*.*") if b"SECRET" in path.read_bytes()}
        assert telling >= {"index.html", "key.csv", "own.csv", "cover.png"} if is_out else not telling


def test_a_schedule_from_a_file_and_from_pages_is_never_stale(website, tmp_path):
    weeks = (
        "{id: weeks, contents: plan/weeks.yml, type: table, fields: [title, date, slides], date-format: 'ddd D MMM'}"
    )
    homework = "{id: hw, contents: hw, type: table, sort: date desc, field-display-names: {date: Due}}"
    website.write("index.qmd", page(listing=f"[{homework}, {weeks}]") + "::: {#weeks}\n:::\n\n::: {#hw}\n:::\n\nEnd.")
    website.write("plan/weeks.yml", f"- {{title: Sampling, date: 2027-01-11, path: '{FORUM}', slides: '[PDF](1.pdf)'}}")
    website.write("plan/1.pdf", "slides")
    website.write("hw/_metadata.yml", "author: Ada")
    website.write("hw/a.qmd", page(title="One", date="2027-01-18"))
    website.write("hw/b.qmd", page(title="Two", date="Feb 1, 2027"))
    website.write("hw/c.qmd", page(title="Three", date="2027-03-01", draft="true"))
    assert website.build().warnings == ()
    assert rows_in(website.body()) == [
        *(["Title", "Date", "Slides"], ["Sampling", "Mon 11 Jan", "PDF"]),
        *(["Due", "Title", "Author"], ["February 1, 2027", "Two", "Ada"], ["January 18, 2027", "One", "Ada"]),
    ]
    assert links_in(website.body())[:3] == [("Sampling", FORUM), ("PDF", "plan/1.pdf"), ("Two", "hw/b/index.html")]
    assert website.text().endswith("End.")
    for name, content in {
        "hw/a.qmd": page(title="One", date="2027-04-01"),
        "hw/_metadata.yml": "author: Bo",
        "hw/c.qmd": page(title="Three"),
        "plan/weeks.yml": "- title: Testing",
    }.items():
        before = website.body()
        website.write(name, content)
        website.build()
        assert website.body() != before
    website.build(out=tmp_path / "clean", clean=True)
    assert snapshot(website.site) == snapshot(tmp_path / "clean")


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ("sort: false", ["Week 10", "Week 2", "Week 1"]),
        ("sort: title", ["Week 1", "Week 2", "Week 10"]),
        ("sort: marks desc", ["Week 2", "Week 1", "Week 10"]),
        ("sort: [kind, title desc], max-items: 2", ["Week 10", "Week 1"]),
        ("exclude: {kind: a}", ["Week 2"]),
    ],
)
@pytest.mark.parametrize("kind", ["default", "grid"])
def test_the_order_of_a_listing(website, kind, options, titles):
    items = "{title: Week 10, kind: a}, {title: Week 2, kind: b, marks: 1.5}, {title: Week 1, kind: a, marks: 1.25}"
    website.write("index.qmd", page(listing=f"{{type: {kind}, contents: [{items}], {options}}}"))
    website.build()
    assert re.findall("<strong>(.*?)</strong>", website.body()) == titles


@pytest.mark.parametrize(
    ("settings", "byline"),
    [
        ({"author": "Ada", "date": "2027-01-18"}, "Ada · January 18, 2027"),
        ({"authors": "[{name: Ada}, {name: {given: Bo, family: Li}}]"}, "Ada, Bo Li"),
        ({"date": "03/04/2027"}, "03/04/2027"),
        ({"date": "Spring term"}, "Spring term"),
        ({}, ""),
    ],
)
def test_a_page_shows_its_author_and_date(course, settings, byline):
    course.render(page(title="A", **settings))
    assert text_of(part(course.html(), "byline")) == byline


def test_a_date_is_in_the_language_of_the_site(course):
    course.write("cutline.toml", 'language = "de"')
    course.render(page(date="2027-03-01"))
    assert text_of(part(course.html(), "byline")) == "1. März 2027"


@pytest.mark.parametrize(
    ("typed", "loaded"),
    [
        ("https://youtu.be/abc?t=1m5s", "https://www.youtube-nocookie.com/embed/abc?autoplay=1&start=65"),
        ("https://www.youtube.com/watch?x=1&v=abc", "https://www.youtube-nocookie.com/embed/abc?autoplay=1&start=0"),
        ("https://vimeo.com/12", "https://player.vimeo.com/video/12?autoplay=1&dnt=1"),
        ("https://a.org/talk.mp4", "https://a.org/talk.mp4"),
    ],
)
def test_a_video_waits_for_the_reader(quarto, typed, loaded):
    html, warnings = quarto(f"{{{{< video {typed} >}}}}")
    waiting = unescape(re.search('data-html="(.*?)"', html)[1])
    assert unescape(re.search('src="(.*?)"', waiting)[1]) == loaded
    assert not warnings and not re.search("<iframe|<video", html) and links_in(html) == [("Watch the video", typed)]


def test_a_video_of_the_course_is_published_and_not_preloaded(book, quarto):
    book.write("talk.mp4", "film")
    html, _ = quarto("{{< video talk.mp4 >}}")
    assert '<video controls preload="none" src="../talk.mp4"' in html and (book.site / "talk.mp4").is_file()


@pytest.mark.parametrize(
    "files",
    [
        {"_quarto.yml": "format: {html: {linkcolor: '#AB0520', mainfont: Lexend}}"},
        {"_brand.yml": "color: {palette: {red: '#ab0520'}, primary: red}\ntypography: {base: {family: Lexend}}"},
        {
            "_quarto.yml": "format: {html: {theme: [cosmo, a.scss]}}",
            "a.scss": '$red: #ab0520;\n$primary: $red !default;\n// $primary: blue;\n$font-family-base: "Lexend";',
        },
    ],
)
def test_a_book_keeps_its_colour_and_font(website, files):
    for name, content in files.items():
        website.write(name, content)
    website.build()
    styles = next(website.site.glob("assets/*.css")).read_text("utf-8")
    assert "--accent:light-dark(#ab0520," in styles and '--font-text:"Lexend",' in styles


@pytest.mark.parametrize("colour", ["yellow", "white", "black", "#0c234b", "#777", "lime", "rgb(255, 0, 0)", "blue"])
def test_any_accent_passes_the_check_of_contrast(tmp_path, colour):
    [rule] = re.findall(r":root\{.*?\}", look_styles(colour, "", "", "", ""))
    (tmp_path / "custom.css").write_text(rule)
    assert list(faint_colours(tmp_path)) == []


def test_what_is_no_colour_or_font_stays_out_of_the_styles():
    assert look_styles("red;}body{x:y", "", 'a"}</style>', "url(x)", "$font") == ""


def test_an_imported_home_page_gains_only_the_menu(website):
    website.write("index.qmd", page(title="Home") + "Welcome.")
    website.write("week.qmd", page(title="Week"))
    website.build()
    assert text_of(re.search("<main.*</main>", website.html(), re.S)[0]) == "Home Welcome."
    assert links_in(part(website.html(), "sidebar")) == [("Home", "index.html"), ("Week", "week/index.html")]


@pytest.mark.parametrize("count", [67, 100])
def test_a_menu_accounts_for_every_page(website, count):
    for number in range(count):
        website.write(f"p{number}.qmd", page(title=f"Page {number}"))
    website.build()
    for name in ("index", "p0", "p40", f"p{count - 1}"):
        entries = [words for words, _ in links_in(part(website.html(name), "sidebar"))[1:]]
        assert sum(int(words.split()[0]) if "more" in words else 1 for words in entries) == count


def test_the_schedule_of_a_myst_plugin_is_a_table_unless_it_has_keys_that_may_hide_something(book):
    book.write("myst.yml", "project: {toc: [{file: index.md}, {file: about/plan.md}]}")
    book.write("index.md", "# Home")
    book.write("about/plan.md", "# Plan\n:::{schedule} schedule.yml\n:::")
    item = f"type: Lab, id: 1, name: <Git>, href: ../index.md, auxil: {{id: Forum, href: '{FORUM}'}}"
    book.write("schedule.yml", f"- {{week: 1, days: [{{date: Aug 27, items: [{{{item}}}]}}]}}")
    [warning] = book.build().warnings
    assert "No plugin is run" in warning.cause and "&lt;Git&gt;" in book.body("about/plan")
    assert text_of(book.body("about/plan").replace("<t", " <t")) == "Week Date Topic 1 Aug 27 Lab 1: <Git> · Forum"
    assert [url for _, url in links_in(book.body("about/plan"))] == ["../../index.html", FORUM]
    book.write("schedule.yml", f"- {{week: 1, days: [{{date: Aug 27, items: [{{{item}, visible: no}}]}}]}}")
    assert book.build().warnings and "Git" not in book.html("about/plan")


def test_a_video_has_its_title_and_its_other_options_are_named(quarto):
    html, [(_, message)] = quarto('{{< video https://youtu.be/abc title="On sampling" start=5 >}}')
    assert links_in(html) == [("On sampling", "https://youtu.be/abc")] and '"start" is ignored' in message


def test_a_footer_keeps_only_its_words(website):
    website.write("_quarto.yml", """website: {page-footer: 'Made [{{< fa heart >}} here]{style="color: red"}.'}""")
    website.build()
    assert "Made here." in text_of(part(website.html(), "colophon"))


@pytest.mark.parametrize("typed", ["11/01/2027", "25/01/2027", "11.01.2027"])
def test_to_sort_by_an_unclear_date_is_a_warning_at_its_item(website, typed):
    website.write("index.qmd", page(listing="{contents: weeks.yml, sort: date}"))
    website.write("weeks.yml", f"- {{title: A, date: 2027-01-04}}\n- {{title: B, date: {typed}}}")
    [warning] = website.build().warnings
    assert (warning.at.file, warning.at.line) == ("weeks.yml", 2) and typed in website.text()


DRAFTS = {
    "front matter": {"hw/a.qmd": page(draft="true") + "[Key](key.csv)"},
    "folder": {"hw/_metadata.yml": "draft: true", "hw/a.qmd": "[Key](key.csv)"},
    "settings": {"_quarto.yml": "website: {drafts: [hw/a.qmd]}", "hw/a.qmd": "![Key](key.csv)"},
    "include": {"hw/a.qmd": page(draft="true") + "{{< include _b.qmd >}}", "hw/_b.qmd": "[Key](key.csv)"},
    "html": {"hw/a.qmd": page(draft="true") + '<a href="/hw/key.csv">Key</a>'},
    "image": {"hw/a.qmd": page(draft="true", image="key.csv")},
    "listing": {"hw/a.qmd": page(draft="true", listing="{contents: [{title: Key, path: key.csv}]}")},
    "home page": {"index.qmd": page(draft="true") + "[Key](hw/key.csv)"},
    "home page's own": {"index.qmd": page(draft="true", resources="[hw/key.csv]")},
    "home page's listing": {
        "index.qmd": page(draft="true", listing="{contents: a.yml}"),
        "a.yml": "- path: hw/key.csv",
    },
    "unfinished include": {"a.qmd": page(draft="true") + "{{< include _b.qmd >}}", "_b.qmd": "[](/hw/key.csv)\n```{r}"},
    "code": {"hw/a.qmd": page(draft="true") + cell("open('key.csv'), open('open.csv')")},
    "code from the top": {"hw/a.qmd": page(draft="true") + cell("open('hw/key.csv')")},
    "path in parts": {"a.qmd": page(draft="true") + cell("Path('hw') / 'key.csv'")},
    "pattern": {"a.qmd": page(draft="true") + cell("glob('hw/k*.csv')")},
    "formatted": {"hw/a.qmd": page(draft="true") + cell('open(f"k{rest}.csv")')},
    "unreleased": {"hw/a.qmd": page(release="2999-01-01") + cell("open('yek'[::-1] + '.csv').close()")},
    "shared with a page that is out": {
        "a.qmd": page(draft="true") + cell("open('hw/key.csv'), open('hw/spare.csv')"),
        "b.qmd": "<!-- hw/key.csv --> Not old/hw/key.csv or key.csv, but `https://example.org/hw/spare.csv`.",
    },
    "unclosed cell": {"hw/a.qmd": page(draft="true") + "[Key](key.csv)\n\n```{python}\n1"},
    "unclear option": {"hw/a.qmd": page(draft="true") + "[Key](key.csv)\n\n```{python}\n#| echo: perhaps\n```"},
    "unclear setting": {"hw/a.qmd": page(draft="true", echo="perhaps") + "[Key](key.csv)"},
}


@pytest.mark.parametrize("kind", DRAFTS)
def test_no_pattern_publishes_a_file_that_only_a_draft_uses(website, kind):
    files = {"_quarto.yml": "", "week.qmd": "[Open](hw/open.csv)", **DRAFTS[kind]}
    files["_quarto.yml"] += "\nproject: {resources: ['hw/*.csv']}"
    for name, content in (files | dict.fromkeys(["hw/key.csv", "hw/open.csv", "hw/spare.csv"], "1")).items():
        website.write(name, content)
    for _ in range(2):  # the second has the pages from the cache
        website.build()
        assert {path.name for path in website.site.rglob("*.csv")} == {"open.csv", "spare.csv"}


def test_no_pattern_publishes_a_module_that_only_a_draft_imports(website):
    website.write("_quarto.yml", "project: {resources: [lib/]}")
    website.write("exam.qmd", page(draft="true") + cell("from lib.marking import key"))
    for name in ("marking", "plots"):
        website.write(f"lib/{name}.py", "key = 1")
    website.build()
    assert [path.name for path in website.site.rglob("*.py")] == ["plots.py"]


def test_a_page_has_no_link_to_its_source_while_it_holds_solutions_back(website):
    website.write("_quarto.yml", f"website: {{repo-url: '{REPOSITORY}', repo-actions: [edit, source, issue]}}")
    website.write("hw.qmd", page(solutions="2030-01-01") + "Why?\n\n::: solution\nBecause.\n:::")
    website.build(now="2029-12-31")
    assert "hw.qmd" not in website.html("hw") and "main/index.qmd" in website.html()
    assert [words for words, _ in links_in(part(website.html("hw"), "page-actions"))] == ["Report a problem"]
    website.build(now="2030-01-02")
    assert ("Edit this page", f"{REPOSITORY}/edit/main/hw.qmd") in links_in(part(website.html("hw"), "page-actions"))


def test_a_page_named_as_anothers_solutions_keeps_its_own_notebook(course):
    course.write("content/hw.md", page(notebook="true") + "Why?\n\n::: answer\nBECAUSE\n:::")
    course.build()
    for name in ("hw-solutions", "HW-solutions-2"):
        course.write(f"content/{name}.md", page(notebook="true") + f"Words of {name}.")
    course.build()
    offered = {
        name: [(course.site / name / url).read_text("utf-8") for url in re.findall(r'href="([^"]*\.ipynb)"', html)]
        for name, html in ((name, course.body(name)) for name in ("hw", "hw-solutions", "HW-solutions-2"))
    }
    assert ["BECAUSE" in notebook for notebook in offered.pop("hw")] == [False, True]
    assert all(f"Words of {name}." in notebooks[0] for name, notebooks in offered.items())


@pytest.mark.parametrize(
    ("contents", "text", "at"),
    [
        ("weeks.yml", "", ("weeks.yml", 1)),
        ("weeks.yml", "# To do\n[]", ("weeks.yml", 1)),
        ("weeks.yml", "Week 1", ("weeks.yml", 1)),
        ("weeks.yml", "- title: Week 1\n- Week 2", ("weeks.yml", 2)),
        ("weeks", "", ("index.qmd", 2)),
    ],
)
def test_what_gives_a_listing_nothing_is_warned_of(website, contents, text, at):
    website.write("index.qmd", page(listing=f"{{contents: {contents}}}"))
    website.write("weeks.yml", text)
    assert [(fault.at[:2], fault.kind) for fault in website.build().warnings] == [(at, "contents")]


@pytest.mark.parametrize(
    ("licence", "credits"), [("", "Built with care"), ("license: MIT", "Licence: MIT · Built with care")]
)
@pytest.mark.parametrize("file", ["_quarto.yml", "_config.yml"])
def test_a_footer_is_not_called_a_licence(book, file, licence, credits):
    book.write("index.md", "# Home")
    if file == "_config.yml":
        book.write("_toc.yml", "root: index")
    footer = (
        "html: {extra_footer: Built with care}" if file == "_config.yml" else "website: {page-footer: Built with care}"
    )
    book.write(file, f"{footer}\n{licence}")
    book.build()
    assert f"<p>{credits}</p>" in book.html()


def test_the_sides_of_a_footer_are_kept_apart(website):
    website.write("_quarto.yml", "website: {page-footer: {left: Ada, center: '{{< fa heart >}}', right: Spring}}")
    website.build()
    assert "<p>Ada · Spring</p>" in website.html()


HELD_PARTS = {
    "cell": cell("open('key.csv').close()", role="solution"),
    "computed name": "::: solution\n" + cell("open('yek'[::-1] + '.csv').close()") + ":::",
    "check": cell("assert open('key.csv').read()", role="check"),
    "not run": "::: solution\n```python\nread_csv('key.csv')\n```\n:::",
    "written": "Save it as `key.csv`.\n\n" + cell("open('key.csv', 'w').write('1')", role="solution"),
    "included": "::: solution\n```\n{{< include key.csv >}}\n```\n:::",
    "condition": "::: {.content-visible when-meta=solutions}\n[The key](key.csv)\n:::",
}


@pytest.mark.parametrize("kind", HELD_PARTS)
def test_no_pattern_publishes_a_file_that_only_a_solution_uses(website, kind):
    website.write("_quarto.yml", "project: {resources: ['hw/*.csv']}")
    for name in ("key", "read", "told", "listed", "spare"):
        website.write(f"hw/{name}.csv", "1")
    shown = "Load `told.csv`.\n\n" + cell("open('read.csv').close()")
    both = "" if kind == "condition" else cell("open('told.csv'), open('read.csv')", role="solution")
    for is_out in (False, False, True):  # the second has the page from the cache
        settings = page(solutions=str(is_out).lower(), resources="[listed.csv]")
        website.write("hw/a.qmd", f"{settings}{shown}\n{both}\n{HELD_PARTS[kind]}")
        assert website.build().held_resources == ([] if is_out else ["hw/key.csv"])
        assert len(list(website.site.glob("hw/*.csv"))) == 4 + is_out == 4 + (website.site / "hw/key.csv").exists()


def test_no_pattern_publishes_a_file_that_only_a_speakers_notes_use(website):
    website.write("_quarto.yml", "project: {resources: ['*.csv']}")
    website.write("key.csv", "1")
    website.write("talk.qmd", page(format="revealjs") + "## A\n\n::: notes\n" + cell("open('key.csv').close()") + ":::")
    assert website.build().held_resources == ["key.csv"] and not (website.site / "key.csv").exists()
