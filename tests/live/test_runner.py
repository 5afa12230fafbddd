"""The runner that the browser gets, under CPython, where pandas and matplotlib can be had."""

import asyncio
import base64
import builtins
import io
import json
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from matplotlib import pyplot
from PIL import Image

from cutline.live import runner, source


def finish(coroutine):
    """In a thread, as Playwright keeps a loop running in this one once a browser's test has run."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Session:
    def __init__(self):
        self.sent, self.installed, self.names = [], [], {"__name__": "__main__"}
        self.runner = runner.Runner(
            self.names, lambda text: self.sent.append(json.loads(text)), str.upper, self.install
        )

    async def install(self, requirements):
        self.installed += requirements

    def run(self, code, cell=1):
        self.sent.clear()
        succeeded = finish(self.runner.run(textwrap.dedent(code).strip("\n"), cell))
        assert succeeded == ("error" not in self.kinds)
        return self

    def check(self, *checks):
        finish(self.runner.check(list(checks)))
        return self.sent[-1]["verdict"], self.sent[-1]["text"]

    @property
    def kinds(self):
        return [message["kind"] for message in self.sent]

    @property
    def text(self):
        return "".join(message["text"] for message in self.sent if message["kind"] == "text")


@pytest.fixture
def session(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for name in ("input", "display", source.SKIPPED):
        monkeypatch.setattr(builtins, name, None, raising=False)
    pyplot.close("all")
    pyplot.switch_backend("module://cutline.live.figures")
    yield Session()
    pyplot.switch_backend("agg")  # on a desktop, the default would open windows for the tests that follow


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("", ""),
        ("x = 1", ""),
        ("print('a', 1)\n'b'", "a 1\n'b'\n"),
        ("1 + 1;", ""),
        ("1 + 1;  # quietly", ""),
        ("1 + 1  # not quietly;", "2\n"),
        ("None", ""),
        ("import sys; print('oh', file=sys.stderr)", "oh\n"),
        ("import numpy as np\nnp.float64(0.5)", "0.5\n"),
        ("import numpy as np\nnp.arange(2)", "array([0, 1])\n"),
        ("display(1, '<b>')\nprint(2)", "1\n'<b>'\n2\n"),
        ("input('name? ') + '!'", "name? NAME? \n'NAME? !'\n"),
        ("import asyncio\nawait asyncio.sleep(0)\nawait asyncio.sleep(0, 3)", "3\n"),
        ("x = (7\n% 4)\nx", "3\n"),
        ("print('''\n%time\n!ls''')", "\n%time\n!ls\n"),
        ("%matplotlib inline\n%config A.b = 'c'\n5", "5\n"),
        ("def f(x: int): pass\nf.__annotations__", "{'x': <class 'int'>}\n"),
    ],
)
def test_text(session, code, shown):
    assert session.run(code).text == shown
    assert set(session.kinds) <= {"text"}


def test_ipythons_display_is_ours(session, monkeypatch):
    monkeypatch.setattr("IPython.display.display", None)
    session.run("from IPython.display import HTML, Markdown, display\ndisplay(Markdown('*a*'), HTML('<i>b</i>'))")
    assert (session.kinds, session.text) == (["text", "unshown"], "*a*\n")


@pytest.mark.parametrize(
    ("code", "skipped", "shown"),
    [
        ("!echo it's (\nprint(1)", ["!echo it's ("], "1\n"),
        ("for n in (1, 2):\n    %who\n    print(n)", ["%who", "%who"], "1\n2\n"),
        ("files = !ls", ["!ls"], ""),
        ("len?", ["len?"], ""),
        ("%time x = 2\n%timeit -n 3 -r2 x + 1", ["%time", "%timeit"], "3\n"),
        ("\n%%time\nx = 2\nx", ["%%time"], "2\n"),
        ("%%bash\nprint(1)", ["%%bash"], ""),
    ],
)
def test_a_magic_that_cannot_work_is_named(session, code, skipped, shown):
    assert session.run(code).text == shown
    assert [message["text"] for message in session.sent if message["kind"] != "text"] == skipped


def test_pip_and_writefile(session):
    session.run("!pip install -q a 'b>=2'  # once\n%pip install -i https://example.org/simple --upgrade c")
    assert (session.installed, session.sent) == (["a", "b>=2", "c"], [])
    session.run("%%writefile written_by_a_cell.py\nimport a_library\nx = 'é'")
    assert session.runner.needs("import written_by_a_cell, sys") == ["a_library"]


def test_what_a_cell_needs(session):
    code = "!ls\nimport a.b, c as d\nfrom . import e\ndef f():\n    from g.h import i\n'import j'"
    assert session.runner.needs(code) == ["a", "c", "g"]
    assert session.runner.needs("import (") == []
    assert source.imports(source.parse("import pandas\n\ndf.plot()")[0]) == {"pandas": 1, "matplotlib": 3}
    assert source.imports(source.parse("df.plot()")[0]) == {}


def test_a_traceback_has_only_the_learners_lines(session):
    session.run("import json\n\ndef read(text):\n    return json.loads(text)", cell=1)
    session.run("'edited since'", cell=1)
    error = session.run("%matplotlib inline\nprint('so far')\nread('{')", cell=2).sent[-1]
    assert error["frames"] == [
        {"cell": 2, "line": 3, "code": "read('{')"},
        {"cell": 1, "line": 4, "code": "return json.loads(text)"},
    ]
    assert error["text"].startswith("json.decoder.JSONDecodeError: Expecting") and session.text == "so far\n"


@pytest.mark.parametrize(
    ("code", "lines", "start"),
    [
        ("x = 1\nif x\n    pass", [2], "SyntaxError: expected ':'"),
        ("x = 1\n  y = 2", [2], "IndentationError"),
        ("print(1)\nreturn 2", [2], "SyntaxError: 'return' outside"),
        ("def f():\n    f()\nf()", [3, 2], "RecursionError"),
        ("def f():\n    g()\ndef g():\n    f()\nf()", None, "RecursionError"),
        ("raise SystemExit(3)", [1], "SystemExit: 3"),
        ("raise ValueError('a' * 10**6)", [1], "ValueError: aaa"),
        ("class A:\n    def __repr__(self): return 1 / 0\nA()", [2], "ZeroDivisionError"),
    ],
)
def test_errors_are_short(session, code, lines, start):
    [error] = session.run(code).sent
    assert error["text"].startswith(start) and len(json.dumps(error)) < 1500
    assert lines in (None, [frame["line"] for frame in error["frames"]])


@pytest.mark.parametrize(
    "flood",
    ["for n in range(10**5): print(n)", "print('a' * 10**7)", "for n in range(10**5): print(n, end='')", "'a' * 10**7"],
)
def test_a_flood_is_cut_and_the_cell_still_ends(session, flood):
    session.run(f"done = False\n{flood}" if flood.startswith("'") else f"{flood}\ndone = True\n1 / 0")
    assert session.kinds.count("cut") == 1 and session.kinds[-1] == ("error" if session.names["done"] else "cut")
    assert len(session.text) <= runner.MOST_CHARACTERS and session.text.count("\n") <= runner.MOST_LINES
    assert session.run("print('again')").text == "again\n"


def test_a_flood_of_tables_is_cut(session):
    session.run("import pandas as pd\nfor n in range(1000): display(pd.DataFrame({'a': [n]}))")
    assert session.kinds == ["table"] * runner.MOST_DISPLAYS + ["cut"]


@pytest.mark.parametrize(
    "value",
    [
        "pd.DataFrame(rows)",
        "pd.DataFrame(rows).style",
        "pd.DataFrame(rows)['<a>']",
        "pl.DataFrame(rows)",
        "pl.DataFrame(rows)['<a>']",
    ],
)
def test_a_tables_values_stay_text(session, value):
    [table] = session.run(f"import pandas as pd, polars as pl\nrows = {{'<a>': ['<img>'] * 10**4}}\n{value}").sent
    assert "&lt;img&gt;" in table["html"] and "&lt;a&gt;" in table["html"] and "<img" not in table["html"]
    assert table["html"].count("<tr") < 70


def test_a_figure_has_its_title_and_axes(session):
    code = """
        import matplotlib.pyplot as plt
        figure, (left, right) = plt.subplots(1, 2)
        figure.suptitle("Both")
        left.bar(["Mon", "Tue", "Wed"], [1, 2, 4])
        left.set(title="Sales", xlabel="Day", ylabel="Units", ylim=(0, 4), yticks=[0, 2, 4])
        right.set(xscale="log", xlim=(1, 1000), ylim=(0, 2e9))
        figure.colorbar(right.scatter([1], [1], c=[1]))
    """
    [figure] = session.run(code).sent
    assert Image.open(io.BytesIO(base64.b64decode(figure["png"]))).width > 1000
    assert (figure["title"], figure["panels"]) == (
        "Both",
        [
            {
                "title": "Sales",
                "x": {"label": "Day", "ends": ["Mon", "Wed"]},
                "y": {"label": "Units", "ends": ["0", "4"]},
            },
            {"title": "", "x": {"label": "", "ends": ["1", "1e+03"]}, "y": {"label": "", "ends": ["0", "2e+09"]}},
        ],
    )


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("plt.plot([1, 2])", ["figure"]),
        ("plt.hist([1, 2])", ["figure"]),
        ("plt.bar([1], [2])", ["figure"]),
        ("plt.plot([1]); plt.title('a')", ["figure"]),
        ("plt.plot([1]); plt.show(); print(end='a'); plt.plot([2]); plt.show()", ["figure", "text", "figure"]),
        ("figure, axes = plt.subplots()\nfigure", ["figure"]),
        ("plt.plot([1]); 5", ["text", "figure"]),
        ("plt.figure();", []),
        ("plt.plot([1]); 1 / 0", ["figure", "error"]),
        ("plt.gca().xaxis.set_major_formatter(lambda *_: 1 / 0)", ["error"]),
        ("import pandas as pd\npd.DataFrame({'a': [1], 'b': [2]}).hist()", ["figure"]),
        ("import seaborn as sns\nsns.displot([1, 2])", ["figure"]),
        ("from PIL import Image\nImage.new('L', (2, 2))", ["figure"]),
    ],
)
def test_each_figure_shows_once(session, code, kinds):
    assert session.run(f"import matplotlib.pyplot as plt\n{code}").kinds == kinds
    assert session.run("pass").kinds == []


def test_checks(session):
    checks = "assert x > 1, 'too small'", "assert x < 5, f'''{x}\n  is too large'''"
    assert session.check(*checks) == ("missing", "NameError: name 'x' is not defined")
    assert session.check("rows = {}\nrows['a']") == ("missing", "KeyError: 'a'") and session.sent[-1]["line"] == 2
    assert session.run("x = 0").check(*checks) == ("wrong", "too small")
    assert session.run("x = 7").check(*checks) == ("wrong", "7\n  is too large")
    assert session.run("x = 2").check(*checks) == ("right", "")
    assert session.run("def f(x):\n    return x[0]").check("assert f(1)") == ("failed", "")
    assert session.sent[0]["frames"] == [{"cell": 1, "line": 2, "code": "return x[0]"}]


def test_the_files_work_alone_under_another_name(tmp_path):
    """As the worker lays them out, with matplotlib finding its backend by itself."""
    from cutline.pipeline.live import runner_files

    (tmp_path / "cutline_live").mkdir()
    for name, code in runner_files().items():
        (tmp_path / "cutline_live" / name).write_text(code, "utf-8")
    program = """
        import asyncio, sys
        from cutline_live.runner import Runner
        cell = "import pandas as pd; pd.Series([1, 2]).plot(title='Mine')"
        asyncio.run(Runner({}, sys.stdout.write, None, None).run(cell, 1))
        assert "cutline" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(program)], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["panels"][0]["title"] == "Mine"
