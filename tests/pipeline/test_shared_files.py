"""Pages that share a file give what running them one by one, in the order of the contents, would."""

import random
import shutil

import pytest
from support import cutline, hidden, snapshot

PAUSE = "import time; time.sleep(0.3)\n"


def test_pages_that_use_the_same_scratch_file(course):
    for name in "ab":
        course.write(
            f"content/{name}.md", hidden(f"open('x', 'w').write('{name * 3}')\n{PAUSE}print(open('x').read())")
        )
    assert [course.build().ran, course.build().ran] == [2, 0]
    assert "aaa" in course.text("a") and "bbb" in course.text("b")
    course.write("content/a.md", hidden("open('x', 'w').write('new')\nprint(open('x').read())"))
    course.build()
    assert "new" in course.text("a") and (course.root / "content/x").read_text() == "bbb"


WRITERS = {
    "python": "open('clean.csv', 'w').write(open('raw.csv').read());",
    "polars": "import polars; polars.read_csv('raw.csv').write_csv('clean.csv')",
    "program": "import subprocess, sys\n"
    """subprocess.run([sys.executable, "-c", "import shutil; shutil.copy('raw.csv', 'clean.csv')"]);""",
}
READERS = {"python": "open('clean.csv').read()", "polars": "import polars; polars.read_csv('clean.csv').item()"}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("writer", WRITERS)
def test_a_page_reads_what_an_earlier_one_writes(course, writer, reader):
    course.write("content/a.md", hidden(PAUSE + WRITERS[writer]))
    course.write("content/b.md", hidden(READERS[reader]))
    for value in ("111", "222"):
        course.write("content/raw.csv", f"v\n{value}\n")
        course.build()
        assert value in course.text("b")


def test_a_writer_runs_once_though_its_reader_started_too_soon(course, tmp_path):
    course.write("content/a.md", hidden(f"{PAUSE}open('../../runs', 'a').write('x'); open('model', 'w').write('111');"))
    course.write("content/b.md", hidden("open('model').read()"))
    course.build()
    assert "111" in course.text("b") and (tmp_path / "runs").read_text() == "x"


def test_a_page_that_reads_what_a_later_one_writes_is_warned(course):
    course.write("content/shared.txt", "old")
    course.write("content/index.md", hidden(f"{PAUSE}open('shared.txt').read()"))
    course.write("content/a.md", hidden("open('shared.txt', 'w').write('new');"))
    done = cutline("build", course.root)
    assert done.returncode == 0 and "reads content/shared.txt before content/a.md writes it" in done.stderr
    assert "old" in course.text() and (course.root / "content/shared.txt").read_text() == "new"


def test_a_temporary_folder_and_a_common_folder_are_not_shared_files(course, tmp_path):
    code = """
        import os, tempfile
        with tempfile.TemporaryDirectory() as folder: open(folder + '/rows.csv', 'w').close()
        os.makedirs('out', exist_ok=True)
        open('out/NAME', 'w').write(open('data/rows.csv').read()); open('../../NAME', 'a').write('x');
    """
    for name in "ab":
        course.write(f"content/{name}.md", hidden(code.replace("NAME", name)))
    assert [course.build().ran, course.build().ran] == [2, 0]
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text() == "x"


@pytest.mark.parametrize("seed", range(4))
def test_random_pages_equal_a_run_in_order(course, tmp_path, monkeypatch, seed):
    draw = random.Random(seed)
    actions = [
        "open('files/NAME', 'w').write('TEXT')",
        "open('files/NAME', 'a').write('TEXT')",
        "seen.append(open('files/NAME').read() if os.path.exists('files/NAME') else 'none')",
        "seen.append(open('files/NAME').read() if os.path.exists('files/NAME') else 'none')",
        "seen.append('+'.join(sorted(os.listdir('files'))))",
        "os.path.exists('files/NAME') and os.remove('files/NAME')",
        "time.sleep(0.05)",
    ]

    def program():
        lines = (draw.choice(actions) for _ in range(3))
        lines = (line.replace("NAME", draw.choice("xyz")).replace("TEXT", str(draw.randrange(99))) for line in lines)
        return "import os, time; seen = []\n" + "\n".join(lines)

    programs = {name: program() for name in "abcd"}
    files, oracle = course.root / "content/files", tmp_path / "oracle"
    files.mkdir()
    oracle.mkdir()
    monkeypatch.chdir(oracle)
    for _ in range(6):
        programs[draw.choice("abcd")] = program()
        for name, code in programs.items():
            course.write(f"content/{name}.md", hidden(f"{code}\nprint('saw', *seen, '.')"))
        shutil.rmtree(oracle / "files", ignore_errors=True)
        shutil.copytree(files, oracle / "files")
        course.build()
        for name, code in programs.items():
            variables = {}
            exec(code, variables)
            assert course.text(name).endswith(" ".join(" ".join(["saw", *variables["seen"], "."]).split()))
        for name in "xyz":
            if f"/{name}', 'a'" not in "".join(programs.values()):  # a cached page adds nothing to a log
                assert snapshot(files).get(name) == snapshot(oracle / "files").get(name)
