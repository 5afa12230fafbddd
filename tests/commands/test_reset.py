import subprocess
import sys
import textwrap
from pathlib import Path
from urllib.request import urlopen

import pytest
from support import CUTLINE, ROWS, can_link, cutline, hidden, link, previewed, snapshot, wait_for

from cutline.reset.staging import staged

SCRIPT = """
import sys
value = sys.argv[2] if sys.argv[1:] else "10"
open("value.txt", "w").write(value)
open("same.txt", "w").write("same")
print("Ready:", value)
sys.exit(value == "13")
"""


@pytest.fixture
def course(course):
    course.write("content/data/reset.py", SCRIPT)
    page = "{{ value }}\n{{ claim(value < 50, 'is *small*, 100%') }}"
    course.write("content/index.md", hidden("value = int(open('data/value.txt').read())") + page)
    return course


def test_missing_and_changed_files_are_restored_and_saved_aside(course):
    first = cutline("reset", course.root)
    assert "Ready: 10" in first.stdout and "Restored content/data/same.txt and content/data/value.txt" in first.stdout
    assert course.text().startswith("10") and not (course.root / "data-backups").exists()
    for mine in ("21", "22"):
        course.write("content/data/value.txt", mine)
        done = cutline("reset", course.root)
        [saved] = [line.strip() for line in done.stdout.splitlines() if "data-backups" in line]
        assert (course.root / saved).read_text() == mine
    assert len(list(course.root.glob("data-backups/**/*.txt"))) == 2


def test_a_script_that_fails_changes_nothing(course):
    course.write("content/data/value.txt", "21")
    done = cutline("reset", course.root, "--seed", 13)
    assert done.returncode == 1 and "The data is as it was" in done.stderr
    assert (course.root / "content/data/value.txt").read_text() == "21"


def test_moved_values_and_broken_claims_reach_github(course, tmp_path):
    cutline("reset", course.root)
    summary = tmp_path / "summary.md"
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(tmp_path)}
    done = cutline("reset", course.root, "--seed", 70, env=actions)
    assert done.returncode == 1 and "content/index.md:5: 10 -> 70" in done.stdout
    assert "::notice file=course/content/index.md,line=5::10 -> 70" in done.stdout
    assert '::error file=course/content/index.md,line=6::The claim "is *small*, 100%25"' in done.stdout
    assert "| content/index.md | 5 | value | 10 | 70 |" in summary.read_text()
    assert r"is \*small\*" in summary.read_text()


def test_a_script_writes_utf_8_whatever_the_system_uses(course):
    course.write("content/data/value.txt", "21")
    course.write("content/data/reset.py", "open('name.txt', 'w').write('Zoë Ω')")
    assert cutline("reset", course.root, env={"PYTHONUTF8": "0", "LC_ALL": "POSIX"}).returncode == 0
    assert (course.root / "content/data/name.txt").read_text("utf-8") == "Zoë Ω"


def test_a_course_without_a_script(course):
    (course.root / "content/data/reset.py").unlink()
    done = cutline("reset", course.root)
    assert done.returncode == 1 and "no data script" in done.stderr


def sources(course):
    return {name: data for name, data in snapshot(course.root).items() if not name.startswith((".cutline/", "site/"))}


def waiting_script(course, tmp_path, ending):
    """A script that makes its changes, says so, and ends when it is told to."""
    course.write("content/data/value.txt", "21")
    course.write("content/data/CREDITS.md", "Ours")
    course.write("content/data/old.csv", "old")
    course.write("content/helper.py", "V = 1")
    script = f"""
        import os, time
        open("value.txt", "w").write("30")
        open("CREDITS.md", "w").close()
        os.remove("old.csv")
        os.mkdir("more")
        open("more/new.csv", "w").write("new")
        open({str(tmp_path / "started")!r}, "w").close()
        while not os.path.exists({str(tmp_path / "go on")!r}): time.sleep(0.01)
        {ending}
    """
    course.write("content/data/reset.py", textwrap.dedent(script))
    process = subprocess.Popen(
        [*CUTLINE, "reset", course.root], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    wait_for((tmp_path / "started").exists)
    return process


@pytest.mark.parametrize("ending", ["1 / 0", "os._exit(3)", "kill", "terminate"])
def test_a_failure_keeps_the_data_and_what_the_author_saved_meanwhile(course, tmp_path, ending):
    process = waiting_script(course, tmp_path, ending if ending not in ("kill", "terminate") else "")
    course.write("content/helper.py", "V = 2")
    course.write("content/data/mine.csv", "mine")
    if ending in ("kill", "terminate"):
        getattr(process, ending)()
        process.wait()
    (tmp_path / "go on").touch()
    errors = process.communicate(timeout=60)[1]
    now = sources(course)
    assert process.returncode and "cutline/" not in errors and "cutline-reset" not in errors
    assert {name.removeprefix("content/"): data for name, data in now.items() if "reset" not in name} == {
        "data/CREDITS.md": b"Ours",
        "data/mine.csv": b"mine",
        "data/old.csv": b"old",
        "data/rows.csv": ROWS.encode(),
        "data/value.txt": b"21",
        "helper.py": b"V = 2",
        "index.md": now["content/index.md"],
    }
    assert not (course.root / "content/data/more").exists()
    course.write("content/data/reset.py", SCRIPT)
    assert cutline("reset", course.root).returncode == 0 and not list(tmp_path.glob(".*reset*"))


def test_a_success_keeps_what_the_author_saved_meanwhile(course, tmp_path):
    process = waiting_script(course, tmp_path, "")
    course.write("content/helper.py", "V = 2")
    course.write("content/data/value.txt", "22")
    (tmp_path / "go on").touch()
    assert process.communicate(timeout=60) and process.returncode == 0
    now = sources(course)
    assert (now["content/helper.py"], now["content/data/value.txt"]) == (b"V = 2", b"30")
    assert now["content/data/more/new.csv"] == b"new" and "content/data/old.csv" not in now
    saved = {name.rpartition("/")[2]: data for name, data in now.items() if name.startswith("data-backups/")}
    assert saved == {"value.txt": b"22", "CREDITS.md": b"Ours", "old.csv": b"old"}


@pytest.mark.parametrize(
    "write",
    [
        "open('big.csv', 'w').write('x')",
        "open('big.csv', 'a').write('x')",
        "import os; os.truncate('big.csv', 1)",
        "import polars; polars.DataFrame({'v': [1]}).write_csv('big.csv')",
        "import subprocess, sys; subprocess.run([sys.executable, '-c', 'open(\"big.csv\", \"w\")'])",
        "open(r'ROOT/content/data/big.csv', 'w').write('x'); open(r'ROOT/content/data/new.csv', 'w')",
    ],
)
def test_a_large_file_survives_any_kind_of_write(course, write):
    course.write("content/data/big.csv", b"1\n" * 1_000_000)
    course.write("content/data/reset.py", write.replace("ROOT", str(course.root)) + "\nraise SystemExit(13)")
    before = sources(course)
    assert "exit status 13" in cutline("reset", course.root).stderr
    assert {name: data for name, data in sources(course).items() if not name.startswith("data-backups/")} == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_no_room_on_the_disk_neither_cuts_a_file_short_nor_is_needed_for_videos(course):
    import resource

    def with_little_room():
        return cutline("reset", course.root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6,) * 2))

    course.write("content/talk.mp4", bytes(5_000_000))
    assert with_little_room().returncode == 0
    course.write("content/data/reset.py", "open('value.txt', 'w').write('1' * 2_000_000)")
    before, done = sources(course), with_little_room()
    assert done.returncode == 1 and "The data is as it was" in done.stderr and sources(course) == before


def test_a_script_reaches_files_outside_the_course_and_through_links(course, tmp_path):
    course.write("../raw/value.txt", "33")
    course.write("../kept/copy.txt", "old")
    link(course.root / "content/data/kept", tmp_path / "kept")
    script = "import shutil\nfor name in 'value.txt', 'kept/copy.txt': shutil.copy('../../../raw/value.txt', name)"
    course.write("content/data/reset.py", script)
    assert cutline("reset", course.root).returncode == 0
    assert course.text().startswith("33") and (tmp_path / "kept/copy.txt").read_text() == "33"


@pytest.mark.parametrize("failure", ["raise OSError(28, 'No space left')", "os._exit(9)"])
def test_a_failure_at_any_rename_is_undone(course, failure):
    """The journal is the first rename, and each of the three files has one more."""
    course.write("content/data/value.txt", "21")
    course.write("content/data/same.txt", "other")
    course.write("content/data/reset.py", "import os; os.mkdir('a'); open('a/new.txt', 'w')\n" + SCRIPT)
    before = sources(course)
    for fails_at in range(4):
        code = f"""
            import itertools, os, sys
            from cutline.cli import main
            replace, calls = os.replace, itertools.count()
            def failing(*paths):
                if next(calls) == {fails_at}: {failure}
                replace(*paths)
            os.replace = failing
            sys.exit(main(["reset", sys.argv[1]]))
        """
        assert subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code), course.root], capture_output=True
        ).returncode
        course.build()
        assert sources(course) == before and course.text().startswith("21")


def test_moved_values_are_listed_while_a_preview_runs(course):
    cutline("reset", course.root)
    with previewed(course.root) as (address, _):
        urlopen(address).close()
        for old, new in ((10, 11), (11, 12)):
            assert f"{old} -> {new}" in cutline("reset", course.root, "--seed", new).stdout


def backups(course):
    return {path.name: path.read_text() for path in course.root.glob("data-backups/**/*") if path.is_file()}


@pytest.mark.parametrize("name", ["../../../shared/value.txt", ".raw/value.txt"])
def test_data_outside_the_course_or_in_a_hidden_folder_is_put_back_or_saved(course, name):
    course.write("content/data/value.txt", "21")
    file = course.write(f"content/data/{name}", "old")
    course.write("content/data/reset.py", f"import sys; open({name!r}, 'w').write('new'); sys.exit(len(sys.argv) > 1)")
    failed = cutline("reset", course.root, "--seed", 1)
    assert "The data is as it was" in failed.stderr and file.read_text() == "old"
    is_copied = name.startswith(".raw") and not can_link()
    assert backups(course) == ({} if is_copied else {"value.txt": "new"})
    [saved] = [line.strip() for line in cutline("reset", course.root).stdout.splitlines() if "data-backups" in line]
    assert (file.read_text(), (course.root / saved).read_text()) == ("new", "old")


def test_a_user_who_may_make_no_links_has_hidden_data_in_the_copy(course, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    for name in ("content/.raw/in/a.csv", ".git/HEAD", ".venv/pyvenv.cfg"):
        course.write(name, "old")
    monkeypatch.setattr(Path, "symlink_to", refuse)
    with staged(course.root) as stage:
        assert [name for name, content in snapshot(stage.folder).items() if content == b"old"] == [
            "content/.raw/in/a.csv"
        ]


def test_a_kill_loses_nothing_that_the_script_wrote_past_its_copy(course, tmp_path):
    file = course.write("../shared.txt", "old")
    process = waiting_script(course, tmp_path, f"open({str(file)!r}, 'w').write('new')")
    process.kill()
    process.wait()
    (tmp_path / "go on").touch()
    process.communicate(timeout=60)
    course.write("content/data/reset.py", "")
    assert cutline("reset", course.root).returncode == 0 and backups(course) == {"shared.txt": "old"}


@pytest.mark.parametrize("status", [0, 1])
def test_a_write_that_is_unseen_and_by_absolute_path_leaves_a_copy(course, status):
    file = course.write("content/data/table.csv", "v\n1\n")
    course.write("content/data/value.txt", "21")
    script = f"import polars; polars.DataFrame({{'v': [22]}}).write_csv({str(file)!r}); raise SystemExit({status})"
    course.write("content/data/reset.py", script)
    done = cutline("reset", course.root)
    assert done.returncode == status and backups(course) == {"table.csv": "v\n1\n"}
    assert "as it was" not in done.stderr and "table.csv" in done.stdout + done.stderr


def test_links_within_the_course_work_as_they_do_without_a_copy(course):
    data = course.write("content/data/first/v.txt", "1").parents[1]
    link(data / "latest", "first")
    script = """
        import os, pathlib
        pathlib.Path("first/v.txt").write_text("2")
        pathlib.Path("value.txt").write_text(pathlib.Path("latest/v.txt").read_text())
        os.mkdir("second")
        pathlib.Path("second/v.txt").write_text("3")
        os.remove("latest")
        os.symlink("second", "latest")
    """
    course.write("content/data/reset.py", textwrap.dedent(script))
    assert cutline("reset", course.root).returncode == 0
    assert [(data / name).read_text() for name in ("value.txt", "first/v.txt", "latest/v.txt")] == ["2", "2", "3"]


def test_a_file_that_becomes_a_folder_is_named(course):
    course.write("content/data/reset.py", "import os; os.remove('rows.csv'); os.mkdir('rows.csv')")
    before = sources(course)
    assert "a folder at content/data/rows.csv" in cutline("reset", course.root).stderr and sources(course) == before


@pytest.mark.parametrize(
    "change", ["os.rename(FOLDER, FOLDER + '_old'); os.mkdir(FOLDER)", "shutil.move(FOLDER, FOLDER + '2')"]
)
def test_a_folder_that_a_failed_script_moved_is_named(course, tmp_path, change):
    course.write("../beside/v.csv", "1")
    course.write("content/data/reset.py", f"import os, shutil\nFOLDER = '../../../beside'\n{change}\n1 / 0")
    told = cutline("reset", course.root).stderr
    assert f"moved or removed {tmp_path / 'beside'}" in told and "data is as it was" not in told


@pytest.mark.parametrize("record", ["", "[]", '{"backup": 1}', '{"backup": 1, "states": 2, "added": 3, "folders": 4}'])
def test_a_damaged_record_of_a_reset_is_explained(course, record):
    course.write(".cutline/replacing.json", record)
    done = cutline("build", course.root)
    assert done.returncode == 1 and "replacing.json" in done.stderr and "Traceback" not in done.stderr
