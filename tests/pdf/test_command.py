"""What `cutline pdf` takes, leaves out and refuses."""

import socket
import sys
from contextlib import suppress

import pikepdf
import pytest
from pdf_support import alt_texts, print_course, require_tools, sheets_of
from support import snapshot

from cutline.cli import main
from cutline.pdf import browser

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40"/></svg>'


@pytest.fixture
def refusal(course, capsys):
    def refused(*options, out=course.root / "course.pdf"):
        assert main(["pdf", str(course.root), "--out", str(out), *options]) == 1
        assert not (course.root / "course.pdf").exists()
        return capsys.readouterr().err

    return refused


def test_one_page_is_a_book_of_its_own(course, tmp_path):
    course.write("cutline.toml", 'title = "The course"\nlanguage = "en-US"')
    links = "See [the other](b.md) or <a href='https://a.org/%zz'>this</a>."
    course.write("content/a.md", f"# Alpha\n\n{links}\n\n## Part\n\n### Detail\n\n" + "Words.\n\n" * 120)
    course.write("content/b.md", "# Beta")
    title, contents, body, *_ = sheets_of(
        file := print_course(course.root, tmp_path / "a.pdf", "--page", "content/a.md")
    )
    assert "Alpha" in title and "Detail" in contents and "See the other or this." in body
    with pikepdf.open(file) as pdf:
        assert [link.Contents for link in pdf.pages[2].Annots] == ["this"] and round(pdf.pages[2].mediabox[2]) == 612
    [handout] = sheets_of(print_course(course.root, file, "--page", "b"))
    assert handout.split()[-2:] == ["Beta", "1"]


def test_one_page_gets_only_its_own_warnings(course, tmp_path, capsys):
    course.write("content/a.qmd", "[](own)\n\n{{< include _c.qmd >}}")
    course.write("content/_c.qmd", "[](included)")
    course.write("content/b.qmd", "[](other)")
    print_course(course.root, tmp_path / "a.pdf", "--page", "a")
    told = capsys.readouterr().err
    assert '"own"' in told and '"included"' in told and '"other"' not in told


def test_a_page_outside_the_menu_stays_out(course, tmp_path, capsys):
    book = tmp_path / "book"
    book.mkdir()
    (book / "_quarto.yml").write_text("project: {type: website}\nwebsite: {sidebar: {contents: [index.qmd]}}")
    (book / "index.qmd").write_text("# Home\n\nThe [paper](exam.qmd).")
    (book / "exam.qmd").write_text("# Examination\n\nSecret.")
    text = "".join(sheets_of(print_course(book, tmp_path / "a.pdf", "--no-execute")))
    assert "The paper." in text and "Examination" not in text and "Secret" not in text
    assert "leaves out 1 page outside the menu" in capsys.readouterr().out


def test_what_a_reader_would_miss_is_reported_and_the_file_makes_no_claim(course, tmp_path, capsys):
    course.write("content/plain.svg", SQUARE)
    course.write("content/index.md", "# Home\n\n![](plain.svg)\n\nNo font has \U0010fffd. <span role='img'>:-)</span>")
    with pikepdf.open(print_course(course.root, tmp_path / "a.pdf")) as pdf:
        assert alt_texts(pdf, "/Figure") == ["A picture without a description", ""]
        assert b"pdfua" not in pdf.Root.Metadata.read_bytes()
    out, err = capsys.readouterr()
    assert "index.md:3: The PDF has no description of 2 pictures on this page." in err
    assert "index.md: The PDF shows a box for a character" in err and "does not meet PDF/UA" in out


@pytest.mark.parametrize("is_blocked", [True, False])
def test_nothing_reaches_another_server(course, tmp_path, capsys, monkeypatch, is_blocked):
    """With a hole in the block for this one server, it is reached, so the test can fail."""
    if not is_blocked:
        rules, *others = browser._OFFLINE
        monkeypatch.setattr(browser, "_OFFLINE", (f"{rules}, EXCLUDE 127.0.0.1", *others))
    with socket.create_server(("127.0.0.1", 0), backlog=50) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        page = f"""# Home

<img src="http://{host}/a.png" alt="A far picture"> <iframe src="http://{host}/frame"></iframe>
<link rel="preconnect" href="http://{host}"><script src="http://{host}/a.js"></script>
<script>
fetch("http://{host}/data"); navigator.sendBeacon("http://{host}/beacon"); new WebSocket("ws://{host}");
new Worker(URL.createObjectURL(new Blob(['fetch("http://{host}/worker")'])));
</script>
"""
        course.write("content/index.md", page)
        text = "".join(sheets_of(print_course(course.root, tmp_path / "a.pdf")))
        server.setblocking(False)
        was_reached = False
        with suppress(BlockingIOError), server.accept()[0]:
            was_reached = True
    assert was_reached != is_blocked
    assert "A far picture" in text
    assert f"index.md:3: The PDF leaves out what this page loads from {host}" in capsys.readouterr().err


def test_a_build_can_publish_the_pdf_and_the_next_takes_it_away(course):
    require_tools()
    course.write("content/a.md", "# Alpha")
    course.build()
    without = snapshot(course.site)
    assert main(["build", str(course.root), "--pdf"]) == 0
    assert '<a href="../course.pdf">PDF</a>' in course.html("a")
    assert "Alpha" in sheets_of(course.site / "course.pdf")[-1]
    course.build()
    assert snapshot(course.site) == without


def test_only_a_pdf_is_overwritten(course, refusal):
    page = course.root / "content/index.md"
    assert "is not a PDF" in refusal(out=page) and page.read_text() == "Welcome.\n"
    assert "is not a PDF" in refusal(out=course.root)


def test_a_teachers_copy_is_not_written_into_the_site(course, refusal):
    assert "public site's folder" in refusal("--teacher", out=course.site / "all.pdf")


def test_a_page_that_is_unknown_or_held_back(course, refusal):
    require_tools()
    course.write("content/later.md", "---\nrelease: 2999-01-01\n---\n# Later")
    assert 'Did you mean "later"?' in refusal("--page", "latter")
    assert "content/later.md is held back" in refusal("--page", "later")


def test_a_failed_build_writes_nothing(course, refusal):
    require_tools()
    course.write("content/index.md", "[Nowhere](missing.md)")
    assert "no PDF was written" in refusal()


def test_a_browser_that_is_missing_or_is_none(refusal, monkeypatch):
    monkeypatch.setenv("CUTLINE_BROWSER", "no-such-browser")
    assert "CUTLINE_BROWSER is no-such-browser" in refusal()
    monkeypatch.setenv("CUTLINE_BROWSER", sys.executable)
    assert "did not start" in refusal()
    monkeypatch.delenv("CUTLINE_BROWSER")
    monkeypatch.setattr(browser.shutil, "which", lambda _: None)
    assert "Install Google Chrome, Microsoft Edge or Chromium" in refusal()
