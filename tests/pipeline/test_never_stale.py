"""After any change, an incremental build equals a clean one."""

import os
import py_compile
import random
import re
import shutil
import sqlite3
import sys
import threading
from contextlib import closing

import pandas as pd
import pytest
from support import RANKING, ROWS, cell, cutline, hidden, snapshot, wait_for

from cutline.execute.jobs import Reuse

READERS = {
    "read_table": 'read_table("v.csv")["v"][0]',
    "pandas": 'import pandas; pandas.read_csv("v.csv")["v"][0]',
    "numpy": 'import numpy; int(numpy.loadtxt("v.csv", skiprows=1))',
    "os.open": 'import os; os.read(os.open("v.csv", os.O_RDONLY), 9).split()[1].decode()',
    "thread": "from concurrent.futures import *; ThreadPoolExecutor().submit(open, 'v.csv').result().read()",
    "pyarrow": 'import pyarrow.csv; pyarrow.csv.read_csv("v.csv")["v"][0].as_py()',
    "pyarrow map": 'import pyarrow as pa; pa.memory_map("v.csv").read()[2:].decode()',
    "pyarrow by name": 'import importlib; importlib.import_module("pyarrow.csv").read_csv("v.csv")["v"][0].as_py()',
    "polars": 'import polars; polars.scan_csv("v.csv").collect().item()',
    "duckdb": """import duckdb; duckdb.sql("select v from 'v.csv'").fetchall()""",
    "subprocess": "import subprocess, sys\n"
    """subprocess.check_output([sys.executable, "-c", "print(open('v.csv').read())"])""",
}


@pytest.mark.parametrize("reader", READERS)
def test_a_data_edit_with_the_same_size_and_time(course, reader):
    course.write("content/v.csv", "v\n111\n")
    assert "111" in course.render(hidden(READERS[reader]))
    course.edit_unseen("content/v.csv", "111", "222")
    course.build()
    assert "222" in course.text()


def test_sqlite_and_parquet(course):
    def store(value):
        with closing(sqlite3.connect(course.root / "content/v.db")) as database, database:
            database.executescript(f"drop table if exists t; create table t as select {value} as v")
        (course.root / "content/parts").mkdir(exist_ok=True)
        pd.DataFrame({"v": [value]}).to_parquet(course.root / "content/parts/0.parquet")

    course.write(
        "content/a.md", hidden("import sqlite3; sqlite3.connect('v.db').execute('select v from t').fetchone()[0]")
    )
    course.write("content/b.md", hidden("import pandas; pandas.read_parquet('parts')['v'][0]"))
    course.write("content/c.md", hidden("read_table('parts/0.parquet')['v'][0]"))
    for value in (111, 222):
        store(value)
        course.build()
        assert all(str(value) in course.text(page) for page in "abc")


@pytest.mark.parametrize(
    "code",
    [
        "import glob; glob.glob('more/*.csv')",
        "import pathlib; [p.name for p in pathlib.Path().rglob('new*')]",
        "import os; os.path.exists('more/new.csv')",
        "import pathlib; pathlib.Path('more/new.csv').is_file()",
        "try: x = open('more/new.csv').read()\nexcept OSError: x = 'none'\nx",
    ],
)
def test_a_file_that_appears(course, code):
    course.write("content/more/old.csv", "a")
    before = course.render(hidden(code))
    assert course.build().ran == 0
    course.write("content/more/new.csv", "b")
    assert course.render(hidden(code)) != before


def test_a_file_size_that_a_cell_reads(course):
    course.render(hidden("import os; os.path.getsize('data/rows.csv')"))
    course.write("content/data/rows.csv", "12345")
    course.build()
    assert course.text() == "Output5"


def test_a_file_outside_the_course(course):
    course.write("../outside.txt", "111")
    course.render(hidden("open('../../outside.txt').read()"))
    course.edit_unseen("../outside.txt", "111", "222")
    course.build()
    assert "222" in course.text()


def test_a_helper_with_bytecode_and_one_that_appears(course):
    py_compile.compile(course.write("content/helper.py", "value = 111\n"))
    page = hidden(
        "import helper\ntry:\n    from extra import more\nexcept ImportError:\n    more = 0\nhelper.value + more"
    )
    course.render(page)
    course.edit_unseen("content/helper.py", "111", "222")
    assert "222" in course.render(page)
    course.write("extra.py", "more = 1\n")
    assert "223" in course.render(page)


@pytest.mark.parametrize("folder", ["libraries", "site-packages"])
def test_variables_libraries_and_reasons(course, tmp_path, folder):
    course.write(f"../{folder}/lib/__init__.py", "value = 'old'\n")
    course.write(f"../{folder}/lib-1.0.dist-info/METADATA", "Name: lib")
    course.write("content/index.md", hidden("import os, lib\nos.getenv('WHO', 'nobody'), lib.value"))

    def reason(**variables):
        variables |= {"PYTHONPATH": str(tmp_path / folder), "PYTHONDONTWRITEBYTECODE": ""}
        done = cutline("build", course.root, "-v", env=variables)
        assert done.returncode == 0, done.stderr
        return "".join(line.partition(": ")[2] for line in done.stdout.splitlines() if line.startswith("Running"))

    assert (reason(), reason(UNREAD="x")) == ("it is not in the cache", "")
    assert (tmp_path / folder / "lib/__pycache__").exists() == (folder == "site-packages")  # compiled once
    assert reason(WHO="a secret") == "the environment variable WHO changed" and "a secret" in course.text()
    course.edit_unseen(f"../{folder}/lib/__init__.py", "old", "new")
    if sys.platform == "win32" and folder == "site-packages":  # where a file keeps no time of its last change
        os.utime(tmp_path / folder / "lib/__init__.py")
    assert reason(WHO="a secret").endswith("__init__.py changed") and "new" in course.text()
    (tmp_path / folder / "lib-1.0.dist-info").rename(tmp_path / folder / "lib-2.0.dist-info")
    assert "a library" in reason(WHO="a secret")


def test_a_change_to_cutline_itself(course, tmp_path):
    import cutline as package

    copy = shutil.copytree(package.__path__[0], tmp_path / "code/cutline")
    course.write("content/index.md", "{{ none | num }}")
    for text in ("not defined", "no such value"):
        (copy / "formatting.py").write_text(
            (copy / "formatting.py").read_text("utf-8").replace("not defined", text), "utf-8"
        )
        assert cutline("build", course.root, env={"PYTHONPATH": str(copy.parent)}).returncode == 0
        assert course.text() == text


def test_a_file_edited_while_its_page_runs(course, tmp_path):
    data = course.write("content/v.txt", "111")
    code = f"""
        import os, tempfile, time
        file = open("v.txt")
        started = tempfile.mkdtemp(prefix="started", dir={str(tmp_path)!r})  # which is no side effect
        while os.fstat(file.fileno()).st_size != 4: time.sleep(0.01)
        file.read()
    """

    def edit():
        wait_for(lambda: list(tmp_path.glob("started*")))
        data.write_text("2222")

    threading.Thread(target=edit).start()
    assert "2222" in course.render(hidden(code))
    # Back to the content that the page opened, which is not the content that it read.
    data.write_text("111")
    for started in tmp_path.glob("started*"):
        started.rmdir()
    threading.Thread(target=edit).start()
    assert course.build().ran == 1


def test_a_file_that_a_page_writes_is_written_again(course):
    course.render(hidden("open('made.txt', 'w').write('x');") + "[it](made.txt)")
    assert course.build().ran == 0
    (course.root / "content/made.txt").unlink()
    assert course.build().ran == 1


def test_a_lost_manifest_and_a_ruined_cache(course):
    course.build()
    whole = snapshot(course.site)
    (course.site / ".cutline-files.json").unlink()
    course.build()
    assert snapshot(course.site) == whole
    shutil.rmtree(course.root / ".cutline")
    course.write(".cutline", "not a folder")
    course.build()
    assert snapshot(course.site) == whole


def test_only_what_changed_is_run(course):
    course.write("content/other.csv", ROWS)
    course.write("content/a.md", RANKING + "AP {{ r.average_precision | num }}\n\n{{ pr_chart(r) }}")
    course.write(
        "content/b.md",
        RANKING.replace("data/rows", "other")
        + cell("import warnings, matplotlib.pyplot as plt\nwarnings.warn('x')\nplt.plot([1, 2])"),
    )
    assert [course.build().ran, course.build().ran] == [2, 0]
    course.edit_unseen("content/a.md", "AP", "Ap")
    course.write("content/b.md", "New opening.\n\n" + (course.root / "content/b.md").read_text())
    course.write("content/c.md", "A new page.")
    course.write("templates/custom.css", "p { color: teal }")
    assert course.build().ran == 0 and course.text("a").startswith("Ap")
    course.edit_unseen("content/data/rows.csv", "0.9", "0.2")
    outcome = course.build()
    assert outcome.ran == 1
    assert outcome.changes[0] == (("content/a.md", 6, 0), "r.average_precision | num", "0.756", "0.533")
    assert course.build(clean=True).ran == 2


def test_the_plain_words_of_captions_and_claims_run_nothing(course):
    def page(words):
        figure = cell("pr_chart(r)", fig_cap=f"{words} with {{{{ r.total }}}} rows", fig_alt=words, echo="false")
        return RANKING + figure + f"It {{{{ claim(max(r.total, 1) > 5, '{words} (really)') }}}}."

    course.render(page("Rises"))
    course.write("content/index.md", page("Grows <fast>"))
    assert course.build().ran == 0
    reworded = course.body()
    course.build(clean=True)
    assert course.body() == reworded and "It Grows <fast> (really)." in course.text()
    [fault] = course.faults(page("Falls").replace("> 5", "> 6"))
    assert "Falls" in fault.cause


@pytest.mark.parametrize(
    "page",
    [
        "{{ claim(true, 'a') ~ 'b'.replace('b', 'WORD') }}",
        "{{ claim(true, 'word') | replace('word', 'WORD') }}",
        hidden("def claim(holds, words): return words.upper()") + "{{ claim(true, 'WORD') }}",
    ],
)
def test_words_that_only_look_like_a_claims(course, page):
    for word in ("one", "two"):
        course.render(page.replace("WORD", word))
        assert course.text() in (f"a{word}", word, word.upper()) and ("def" in page) == course.text().isupper()
        assert ("~" in page) == course.text().startswith("a")


def test_a_file_in_figures_runs_only_the_pages_that_use_it(course):
    course.write("figures/_shared.py", "base = 10\n")
    course.write("figures/one.py", "from _shared import base\ndef one(): return base + 1\n")
    course.write("figures/two.py", "def two(): return 2\n")
    for name, code in {"a": "one()", "b": "two()", "c": "3", "d": "later() if later is defined else 0"}.items():
        course.write(f"content/{name}.md", f"{{{{ {code} }}}}")
    course.build()
    for file, code, shown in [
        ("two", "def two(): return 22\ndef unused(): pass\n", "11 22 3 0"),
        ("_shared", "base = 20\n", "21 22 3 0"),
        ("three", "def later(): return 4\n", "21 22 3 4"),
        ("with_a_later_name", "def two(): return 5\n", "21 5 3 4"),
    ]:
        course.write(f"figures/{file}.py", code)
        assert course.build().ran == 1 and " ".join(map(course.text, "abcd")) == shown
    assert 'Did you mean "later"' in course.faults("{{ latter() }}")[0].message


def test_the_summary_names_pages_that_always_run_and_inputs_cache_them(course):
    script = "import glob; print(sum(int(open(name).read().split()[1]) for name in glob.glob('parts/*.csv')))"
    code = hidden(f"import subprocess, sys; subprocess.check_output([sys.executable, '-c', {script!r}])")
    course.write("content/parts/1.csv", "v\n100\n")
    course.write("content/index.md", code)
    *summary, last = cutline("build", course.root).stdout.splitlines()
    assert "  content/index.md: it starts another program" in summary
    assert "inputs:" in summary[-1] and "(1 run)" in last
    course.render("---\ninputs: [parts/*.csv]\n---\n" + code)
    assert (course.build().ran, course.build().always_run) == (0, {})
    course.write("content/parts/2.csv", "v\n11\n")
    assert course.build().ran == 1 and "111" in course.text()
    course.render("---\ninputs: [prats/*.csv]\n---\n" + code)
    assert "prats" in course.build().warnings[0].cause
    course.render("---\ninputs: []\n---\n" + hidden("import time; time.time() > 0"))
    assert course.build().ran == 1


def test_a_printed_traceback_holds_neither_the_pages_lines_nor_the_builders_paths(course, tmp_path):
    course.write("content/helper.py", "import json, pandas\ndef fail(): pandas.Series(['x']).map(json.loads)")
    page = hidden("import helper, traceback\ntry: helper.fail()\nexcept ValueError: print(traceback.format_exc())")
    course.render(page)
    course.render("More prose.\n\n" + page)
    assert f'File "content{os.sep}helper.py", line 2' in course.text()
    assert not re.search(r'File "(/|\w:)', course.text())
    assert snapshot(course.site) == course.clean_copy(tmp_path / "clean")


def test_an_input_that_changes_after_its_page_ran_is_caught_before_the_site_is_written(course, tmp_path):
    data = course.write("content/v.txt", "111")
    course.write("content/a.md", hidden("open('v.txt').read()"))
    course.build()
    wait = f"""
        import tempfile, time
        tempfile.mkdtemp(prefix="started", dir={str(tmp_path)!r})  # which is no side effect
        while open("v.txt").read() != "222": time.sleep(0.01)
    """
    course.write("content/b.md", hidden(wait))
    threading.Thread(target=lambda: (wait_for(lambda: list(tmp_path.glob("started*"))), data.write_text("222"))).start()
    course.build()
    assert "222" in course.text("a")


def test_an_input_that_never_stops_changing_is_an_error(course):
    log, stop = course.write("content/log.txt", ""), threading.Event()

    def grow():
        while not stop.wait(0.01):
            with log.open("a") as file:
                file.write("x")

    course.write("content/index.md", hidden("import time; open('log.txt').read(); time.sleep(0.5)"))
    threading.Thread(target=grow).start()
    try:
        [fault] = course.attempt().faults
    finally:
        stop.set()
    assert "content/log.txt changed" in fault.cause and not course.site.exists()


def test_the_slowest_page_starts_first(course, capsys):
    def order(**options):
        course.build(verbose=True, **options)
        return [line.split()[1][8] for line in capsys.readouterr().out.splitlines() if line.startswith("Running")]

    course.write("content/a.md", "{{ 1 }}")
    course.write("content/b.md", hidden("import time; time.sleep(0.5)"))
    course.write("content/c.md", hidden("for n in range(10_000): pass"))
    assert order() == ["a", "c", "b"]
    assert order(clean=True) == ["a", "b", "c"]


def test_the_cache_moves_with_the_course(course, tmp_path):
    course.write("figures/own.py", "def own(): return 1\n")
    course.write("content/where.md", hidden("import os; os.getcwd()"))
    course.render(RANKING + "{{ own() }}\n\n{{ pr_chart(r) }}")
    moved = shutil.copytree(
        course.root, tmp_path / "moved", copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("site")
    )
    course.root, course.site = moved, moved / "site"
    assert course.build().ran == 1
    assert "moved" in course.text("where")


def test_the_cache_does_not_grow(course):
    sizes = []
    for number in range(6):
        for old in course.root.glob("content/page*"):
            old.unlink()
        course.write(f"content/page{number}.md", f"{{{{ {number} }}}}")
        course.build()
        sizes.append(len(os.listdir(course.root / ".cutline")))
    assert len(set(sizes)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_random_edits(course, tmp_path, seed):
    draw = random.Random(seed)

    def page():
        parts = [
            "{{ r.roc_auc | num }}",
            "{{ cutoff_table(r) }}",
            "{{ own() }}",
            "{{ other() }}",
            f"{{{{ claim(r.total > 1, 'words {draw.randrange(9)}') }}}}",
            hidden(f"open('scratch.txt', 'w').write('{draw.random()}'); open('scratch.txt').read()"),
            hidden("import os; [entry.stat().st_size for entry in os.scandir('drop')]"),
            cell("total = sum(map(len, open('data/rows.csv'))) + r.positives", cache="true") + "{{ total }}",
            hidden("import helper; helper.value"),
            hidden("import glob; [open(name).read() for name in glob.glob('drop/*')]"),
            "[rows](data/rows.csv)",
            f"## Heading {draw.random()}",
        ]
        return RANKING + "\n\n".join(draw.sample(parts, 6))

    def some(pattern):
        return draw.choice(sorted(path for path in course.root.glob(pattern) if path.is_file()))

    def damage(path):
        content = bytearray(path.read_bytes() or b" ")
        content[draw.randrange(len(content))] ^= 1
        path.write_bytes(content[: draw.choice([None, 40])])

    def flip_label():
        now = (course.root / "content/data/rows.csv").read_text()
        course.edit_unseen("content/data/rows.csv", *(("1,0.9", "0,0.9") if "1,0.9" in now else ("0,0.9", "1,0.9")))

    edits = [
        lambda: course.write("figures/own.py", f"def own(): return {draw.randrange(100, 999)}\n"),
        lambda: course.write("content/helper.py", f"value = {draw.randrange(100, 999)}\n"),
        lambda: course.write(f"content/p{draw.randrange(3)}.md", page()),
        lambda: course.write(f"content/drop/{draw.randrange(3)}.txt", str(draw.random())),
        lambda: course.write(
            "cutline.toml", f"title = 'T{draw.random()}'\nurl = 'https://example.org/{draw.randrange(2)}'"
        ),
        lambda: course.write("templates/parts/output.html", f"<pre>{draw.random()} {{{{ text }}}}</pre>"),
        lambda: (path := some("content/p*.md")).write_text(path.read_text() + f"\n\nMore {draw.random()}."),
        lambda: some("content/p*.md").replace(course.root / f"content/p{draw.randrange(5)}.md"),
        lambda: (some("content/p*.md").unlink(), course.write("content/p9.md", page())),
        lambda: damage(some(".cutline/*.entry")),
        lambda: damage(some("site/**/*.html")),
        lambda: some("site/**/[!.]*").unlink(),
        flip_label,
        lambda: course.write("figures/other.py", f"def other(): return {draw.randrange(100, 999)}\n"),
        lambda: (path := some("content/p*.md")).write_text(path.read_text().replace("words", "new words")),
        lambda: (path := some("content/p*.md")).write_text(path.read_text() + "\n\n{{ r.positives }}"),
        lambda: [damage(path) for path in course.root.glob(".cutline/*.snapshots/*") if draw.random() < 0.5],
    ]
    course.write("figures/other.py", "def other(): return 0\n")
    for edit in [*edits[:4], edits[2]]:
        edit()
    course.build()
    for edit in draw.sample(edits, len(edits)):
        edit()
        if draw.random() < 0.3:
            course.build(reuse=Reuse.SNAPSHOTS)  # a preview shares the cache
        course.build()
        assert snapshot(course.site) == course.clean_copy(tmp_path / "clean")
