"""What a cell does differently from a kernel, so that a page depends on nothing but its course."""

import os
import sysconfig

import pytest
from support import body_of, cell, hidden, snapshot

from cutline.execute.jobs import Reuse


def test_errors_and_help_name_none_of_the_builders_folders(course):
    codes = [
        "def f(): pass\nf?",
        "from numpy import nothing",
        "import os, json\nopen(os.path.abspath('missing'))",
        "open(os.path.expanduser('~/missing'))",
        "json",
        "help(json.scanner)",
        "import traceback\ntry: json.loads('')\nexcept ValueError: traceback.print_exc()",
    ]
    course.render("".join(cell(code, error="true", warning="true") for code in codes))
    text = course.text()
    assert f"(numpy{os.sep}__init__.py)" in text and repr(f"content{os.sep}missing") in text and "'~/missing'" in text
    assert str(course.root) not in text and sysconfig.get_path("stdlib") not in text and "site-packages" not in text


def test_a_path_that_a_cell_asks_for_is_its_result(course):
    assert str(course.root) in course.render(hidden("import os\nprint(os.getcwd())"))


def test_a_syntax_error_quotes_its_line_only_where_the_code_is_shown(course):
    course.render(cell("'SECRET' +* 1", error="true", echo="false") + cell("'shown' +* 1", error="true"))
    assert course.text().count("SyntaxError") == 2 and course.text().count("'shown' +* 1") == 2
    assert not any(b"SECRET" in content for name, content in snapshot(course.site).items() if "ipynb" not in name)


def test_a_stored_value_reaches_a_later_page_and_is_never_stale(course):
    course.write("content/later.md", hidden("%store -r rate Rate\nrate, Rate"))
    for rate in (1, 2):
        course.render(hidden(f"rate, Rate = {rate}, 'other'\n%store rate Rate"))
        assert course.text("later").endswith(f"({rate}, 'other')")
    assert course.build().ran == 0
    assert len(list((course.root / ".cutline-store").iterdir())) == 2


def test_a_matplotlibrc_beside_the_page_is_an_input(course):
    course.write("content/index.md", hidden("import matplotlib\nmatplotlib.rcParams['lines.markersize']"))
    for text, size in [(None, "6.0"), ("lines.markersize: 11\nbackend: TkAgg", "11.0"), ("lines.markersize: 3", "3.0")]:
        if text:
            course.write("content/matplotlibrc", text)
        course.build()
        assert course.text().endswith(size)
    course.write("content/matplotlibrc", b"# caf\xe9")
    [fault] = course.attempt().faults
    assert "matplotlibrc" in fault.cause and "UTF-8" in fault.cause


def test_writefile_says_the_same_whether_or_not_the_file_was_there(course):
    first = course.render(hidden("%%writefile made.txt\ntext"))
    course.build(clean=True)
    assert course.body() == first and "Writing made.txt" in first


def test_a_program_that_asks_a_question_gets_no_answer(course):
    asks = """import sys\n!"{sys.executable}" -c "import sys; print(sys.stdin.read(), 'ended')\""""
    assert "ended" in course.render(hidden(asks))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows can't fork")
def test_a_fork_ends_with_its_cell(course):
    forks = "import os\nif child := os.fork():\n    os.waitpid(child, 0)\nprint('parent' if child else 'child')"
    course.render(hidden(forks) + hidden("print('next')"))
    assert course.text().replace("Output", " ").split() == ["child", "parent", "next"]


def test_asyncio_run_works_as_in_a_script(course):
    captured = "%%capture\nn = await asyncio.sleep(0, 6)"
    course.render(hidden("import asyncio\nasyncio.run(asyncio.sleep(0, 5))") + hidden(captured) + hidden("n"))
    assert course.text().replace("Output", " ").split() == ["5", "6"]


def test_what_a_plotting_call_returns_is_left_out(course):
    endings = ["plt.hist([1])", "plt.xlim(0, 2)", "plt.subplots(2)", "plt.boxplot([1])", "plt.gca().set(xlim=(0, 1))"]
    endings += ["import seaborn\nseaborn.relplot(x=[1], y=[1])"]
    html = course.render("".join(hidden(f"import matplotlib.pyplot as plt\n{code}") for code in endings))
    assert html.count("<figure") == len(endings) and "<samp>" not in html


def test_a_script_that_asks_for_agg_still_shows_its_figure_on_a_native_page(course):
    code = "import matplotlib\nmatplotlib.use('Agg')\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])"
    assert course.render(hidden(code) + hidden("1")).count("<figure") == 1


def test_interact_shows_its_first_result_under_one_note(course):
    code = "from ipywidgets import interact\ninteract(lambda a, b: print('sum', a + b), a=2, b=3);"
    html = course.render(hidden(code))
    assert html.count("not-shown") == 1 and "sum 5" in html


@pytest.mark.parametrize(
    ("ending", "runs"),
    [("len(In), In[1], _i", 1), ("_ = 3\n_", 1), ("Out[1]", 2), ("_1", 2), ("_", 2), ("handle.update('new')", 2)],
)
def test_history_below_a_restored_cell_is_that_of_a_clean_run(course, tmp_path, ending, runs):
    """A snapshot has no earlier values, so to ask for one runs the page again."""
    slow = "import time; time.sleep(0.35); open('../../runs', 'a').write('x')\n7"
    start = hidden("handle = display('old', display_id=True)\n6") + hidden(slow)
    for last in ("pass", ending):
        course.write("content/index.md", start + hidden(last) + hidden("8") + hidden("_4"))
        unwritten = course.build(reuse=Reuse.SNAPSHOTS).unwritten
    previewed = body_of(unwritten["index.html"].decode()) if "index.html" in unwritten else course.body()
    assert len((tmp_path / "runs").read_text()) == runs
    course.build(reuse=Reuse.NOTHING)
    assert previewed == course.body()
