"""What Windows and macOS do otherwise than Linux: open files, letter case, devices and the temporary folder."""

import os
import sys
import threading

import pytest
from support import ROWS, Course, cell, cutline, hidden, link, needs_two_cores, snapshot

from cutline import file_names, open_files
from cutline.errors import faults_of


class InUse(PermissionError):
    winerror = 32


def test_a_change_is_tried_again_only_while_the_file_may_be_open(monkeypatch):
    def change():
        if errors:
            raise errors.pop()
        return "done"

    errors = [InUse(), InUse()]
    assert open_files.once_closed(change) == "done"
    errors = [PermissionError()]
    with pytest.raises(PermissionError):
        open_files.once_closed(change)
    monkeypatch.setattr(open_files, "_MOST_SECONDS", 0.05)
    errors = [InUse(13, "In use.", "draft", None, "site/a.csv")] * 1000
    with pytest.raises(InUse) as raised:
        open_files.once_closed(change)
    assert str(faults_of(raised.value)[0]).startswith("site/a.csv: In use. Close any program")


def test_a_file_of_the_site_that_is_being_read_is_replaced(course):
    course.render("Old")
    threading.Timer(1, (course.site / "index.html").open().close).start()
    assert "New" in course.render("New")


@pytest.mark.skipif(sys.platform != "win32", reason="other systems replace a file that is open")
def test_a_file_of_the_site_that_stays_open_is_named_and_nothing_is_written(course):
    course.render("Old [rows](data/rows.csv)")
    before = snapshot(course.site)
    course.write("content/index.md", "New [rows](data/rows.csv)")
    course.write("content/data/rows.csv", "new")
    with (course.site / "data/rows.csv").open():
        done = cutline("build", course.root)
    assert done.returncode == 1 and "rows.csv" in done.stderr and "Close any program" in done.stderr
    assert snapshot(course.site) == before


@needs_two_cores
@pytest.mark.parametrize("change", ["os.remove('v'); open('v', 'w').write('new')", "os.replace('new', 'v')"])
def test_a_page_replaces_a_file_that_a_later_page_has_opened(course, tmp_path, change):
    course.write("content/v", "old")
    course.write("content/new", "new")
    # A temporary folder is no side effect, and a look by a module of the system's own is not recorded.
    (meeting := tmp_path / "meeting").mkdir()
    wait = f"while not sys.modules[os.name].stat({str(meeting)!r}).st_mtime: time.sleep(0.01)"
    os.utime(meeting, (0, 0))
    course.write("content/a.md", hidden(f"import os, sys, time\n{wait}\n{change};"))
    hold = f"import tempfile\nfile = open('v'); tempfile.mkdtemp(dir={str(meeting)!r}); open('log', 'a')\nfile.read()"
    course.write("content/b.md", hidden(hold))
    course.build(timeout=120)
    assert "new" in course.text("b")


def test_a_name_that_changes_only_its_case_stays_in_the_site(course, tmp_path):
    course.render("[rows](data/rows.csv)")
    (course.root / "content/data/rows.csv").unlink()
    course.write("content/data/Rows.csv", ROWS)
    course.render("[rows](data/Rows.csv)")
    assert snapshot(course.site) == course.clean_copy(tmp_path / "clean")


@pytest.mark.parametrize("name", ["aux", "NUL.tar.gz", "com1 .csv", "lpt²", "a?b", 'a"b', "a\tb", "a.", "a "])
def test_names_that_windows_refuses(monkeypatch, name):
    monkeypatch.setattr(file_names, "_SYSTEM", "win32")
    assert file_names.why_refused(name) and file_names.why_refused(f"a/{name}/b")
    assert not file_names.why_refused("auxiliary/a.aux/com10/.con/ a b.csv")


def test_an_attachment_with_the_name_of_a_device(course):
    faults = course.faults('Text\n\n[rows]({{ attach("aux.csv", "a,b") }})')
    if sys.platform == "win32":
        assert [fault.at.line for fault in faults] == [3] and '"aux" for a device' in faults[0].message
    else:
        assert (course.site / "aux.csv").read_text() == "a,b"


@pytest.mark.parametrize("system", ["win32", "darwin"])
@pytest.mark.parametrize("other", ['{{ attach("a.csv", "2") }}', "a.csv"])
def test_two_files_of_the_site_never_become_one(course, monkeypatch, system, other):
    monkeypatch.setattr(file_names, "_SYSTEM", system)
    course.write("content/a.csv", "2")
    [fault] = course.faults(f'[2]({other}) [1]({{{{ attach("A.csv", "1") }}}})')
    assert "both a.csv and A.csv" in fault.message and not course.site.exists()


def test_a_page_whose_folder_windows_would_rename(course, monkeypatch):
    monkeypatch.setattr(file_names, "_SYSTEM", "win32")
    course.write("content/and so on..md", "Text")
    [fault] = course.faults("Home")
    assert fault.at.file == "content/and so on..md" and "end in a dot" in fault.message


def test_old_addresses_spoil_nothing_on_windows(tmp_path, pool, monkeypatch):
    monkeypatch.setattr(file_names, "_SYSTEM", "win32")
    book = Course(tmp_path / "book", pool)
    book.write("_quarto.yml", "project: {type: website}")
    book.write("index.qmd", "# Home")
    book.write("intro.qmd", "---\naliases: [/Intro/, /aux/, why?.html, /was/]\n---\nWords")
    for _ in range(2):
        device, sign = (fault.message for fault in book.build().warnings)
        assert "aux/index.html" in device and "why?.html" in sign
    assert "Words" in book.text("intro") and "url=../intro/index.html" in book.html("was")
    assert [name for name in os.listdir(book.site) if name.lower() in ("intro", "aux", "why?.html")] == ["intro"]


@pytest.mark.parametrize("typed", ["part/exam", "part/Exam", "Part/exam.md", "part/exam.MD"])
def test_an_excluded_page_is_not_published_under_another_spelling(tmp_path, pool, typed):
    book = Course(tmp_path / "book", pool)
    book.write("index.md", "# Home")
    book.write("part/exam.md", "# Questions")
    book.write("_toc.yml", f"root: index\nchapters: [file: {typed}]")
    book.write("_config.yml", "exclude_patterns: [part/exam.md]")
    assert "contents" in [fault.kind for fault in book.build().warnings]
    assert not any(b"Questions" in content for content in snapshot(book.site).values())


def test_a_held_page_is_not_included_under_another_spelling(tmp_path, pool):
    book = Course(tmp_path / "book", pool)
    book.write("_quarto.yml", "project: {type: website}")
    book.write("index.qmd", "{{< include Exam.qmd >}}")
    book.write("exam.qmd", "---\nrelease: 2999-01-01\n---\nQuestions")
    outcome = book.attempt()
    assert any("Exam.qmd" in fault.message for fault in (*outcome.faults, *outcome.warnings))
    assert not any(b"Questions" in content for content in snapshot(book.site).values())


def test_a_shared_file_that_pages_spell_in_two_cases(course):
    if not (course.root / "CONTENT").exists():
        pytest.skip("this disk tells the cases apart")
    course.write("content/a.md", hidden("open('v', 'w').write('first');"))
    course.write("content/b.md", hidden("open('V').read()"))
    course.write("content/c.md", hidden("open('v', 'w').write('second');"))
    for _ in range(2):
        course.build()
        assert "first" in course.text("b")


@pytest.mark.parametrize(
    "code",
    [
        "import os; open(os.devnull).read(), open(os.devnull, 'w').write('x')",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "aux = 1\n%store aux",
    ],
)
def test_what_windows_does_by_a_device_or_a_socket_leaves_a_page_cached(course, code):
    course.render(hidden(code))
    assert course.build().ran == 0


def test_a_temporary_folder_under_its_real_name_is_no_input(course, tmp_path):
    (tmp_path / "private").mkdir()
    link(tmp_path / "var", tmp_path / "private")
    code = f"""
        import os, tempfile
        with tempfile.TemporaryDirectory(dir={str(tmp_path / "var")!r}) as folder:
            real = os.path.realpath(folder)
            open(os.path.join(real, "v"), "w").close()
            print(os.listdir(real))
    """
    course.render(hidden(code))
    assert course.build().ran == 0


def test_a_command_with_an_odd_quotation_mark(course):
    code = """import subprocess; print(subprocess.run('echo 5" #"; echo "6"', shell=True).returncode)"""
    assert "0" in course.render(hidden(code))


def test_accents_survive_a_command_and_a_console_that_lacks_them(course):
    course.write("content/Ωμέγα.md", hidden("!echo é Ω") + "[broken](Ω.md)")
    done = cutline("build", course.root, env={"PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1 and "is broken" in done.stderr and "Traceback" not in done.stderr
    course.write("content/Ω.md", "")
    course.build()
    assert "é Ω" in course.text("Ωμέγα")


def test_check_asks_to_publish_only_the_outside_files_that_a_cell_names(course):
    course.write("../python/zones/UTC", "")
    course.write("../shared/v.csv", "")
    code = "import pathlib\n[path.read_text() for path in pathlib.Path('../../python/zones').iterdir()]"
    course.write(
        "content/index.md", "---\nnotebook: true\n---\n" + cell(code) + cell("open('../../shared/v.csv').read()")
    )
    told = cutline("check", course.root).stderr
    assert "reads ../../shared/v.csv but" in told and "UTC" not in told


def test_a_python_that_names_its_folder_otherwise_than_it_imports_from_it(course, tmp_path):
    """As Homebrew's does."""
    course.write(
        "../start/sitecustomize.py", f"import sys; sys.base_prefix = sys.base_exec_prefix = {str(tmp_path / 'opt')!r}"
    )
    course.write(
        "content/index.md", hidden("import csv, decimal, lzma; open('v', 'w').write(str(decimal.Decimal(1)));")
    )
    variables = {"PYTHONPATH": str(tmp_path / "start")}
    assert ["(1 run)" in cutline("build", course.root, env=variables).stdout for _ in range(2)] == [True, False]
