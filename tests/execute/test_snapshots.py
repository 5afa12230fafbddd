"""An edit below a slow cell doesn't run it again, and gives what a clean run would."""

import random
import textwrap
from importlib.util import find_spec

import pytest
from support import cell, cutline, hidden

from cutline.execute.jobs import Restore

SLOW = "import time; time.sleep(0.35); open('../../runs', 'a').write('x')\n"


def slow(code="", **options):
    return cell(SLOW + textwrap.dedent(code).strip(), echo="false", **options)


def runs(course):
    return len((course.root.parent / "runs").read_text())


def preview(course, page):
    course.write("content/index.md", page)
    course.build(restore=Restore.SLOW)
    return course.body()


# The code above the slow cell, in it, and below it.
STATES = {
    "generators": (
        "import random, numpy as np; rng = np.random.default_rng(1); random.seed(2); np.random.seed(3)",
        "drawn = rng.random(), random.random(), np.random.rand()",
        "drawn, rng.random(), random.random(), np.random.rand()",
    ),
    "aliases": ("a = [1]; b = {'a': a}; gone = 1", "a.append(2); c = a; del gone", "c.append(3); b, 'gone' in dir()"),
    "views": (
        "import numpy as np; whole = np.arange(12).reshape(3, 4).copy(order='F')",
        "part = whole[1:, ::-2]; line = np.zeros(4); end = line[2:]",
        "whole += 100; end += 1; part, line",
    ),
    "frames": (
        "import pandas as pd; rows = pd.DataFrame({'v': [1.234, 2]})",
        "column = rows['v']; same = rows[:]; pd.set_option('display.precision', 1)",
        "rows.loc[0, 'v'] = 9; print(rows, column, same)",
    ),
    "functions": (
        "scale = 2\ndef f(): return scale\ndef g(): return f() + 1",
        "first = f\ndef f(): return scale * 10\ndef count():\n    global scale\n    scale += 1",
        "scale = 5; count(); first(), f(), g(), scale",
    ),
    "classes": (
        "import dataclasses, enum\n@dataclasses.dataclass\nclass A: v: int\nclass E(enum.Enum): X = 1\nold = A(1)",
        "class B(A):\n    def twice(self): return self.v * factor\nnew = B(2); kind = E.X",
        "factor = 3; isinstance(new, A), old == A(1), new.twice(), kind is E.X",
    ),
    "memo": (
        "import functools",
        "@functools.cache\ndef square(n): return n * n + offset\noffset = 1",
        "offset = 2; square(3)",
    ),
    "settings": (
        "",
        "import os, matplotlib.pyplot as plt, numpy as np, scipy.special\n"
        "plt.rc('lines', linewidth=7); np.set_printoptions(precision=2); os.environ['A'] = 'b'; os.chdir('data')",
        "plt.rcParams['lines.linewidth'], np.array([1 / 3]), os.getenv('A'), os.listdir(), scipy.special.comb(4, 2)",
    ),
    "helper": ("import helper", "helper.seen.append(1); helper.count = 4", "helper.seen, helper.total()"),
    "helper's class": ("from helper import Config", "Config.epochs = 5; Config.log.append(1)", "Config().told"),
    "leftovers": (
        "import csv\nwith open('data/rows.csv') as file: reader = csv.reader(file); names = next(reader)",
        "size = len(names)",
        "size, file.closed",
    ),
    "model": (
        "from sklearn.ensemble import RandomForestClassifier",
        "model = RandomForestClassifier(3, random_state=0).fit([[0], [1], [2]], [0, 1, 1])",
        "model.predict_proba([[0.4]])",
    ),
    "torch": (
        "import torch; torch.manual_seed(0); net = torch.nn.Linear(2, 1)\n"
        "optimiser = torch.optim.Adam(net.parameters())",
        "def train():\n    optimiser.zero_grad(); net(torch.rand(3, 2)).sum().backward(); optimiser.step()\ntrain()",
        "train(); net.weight.tolist()",
    ),
    "attachment": ("", "name = attach('a.txt', 'one')", "name, attach('b.txt', 'two')"),
}


@pytest.mark.parametrize("state", STATES)
def test_restored_values_equal_a_clean_runs(course, state):
    if state == "torch" and not find_spec("torch"):
        pytest.skip("PyTorch is too large for CI")
    config = "class Config:\n    epochs, log = 1, []\n    told = property(lambda self: (self.epochs, self.log))"
    course.write("content/helper.py", f"seen, count = [], 0\ndef total(): return count + len(seen)\n{config}")
    above, within, below = STATES[state]
    start = hidden(f"{above}\nprint('above')") + slow(f"{within}\nprint('within')")
    preview(course, start + "{{ 1 }}")
    restored = preview(course, "New prose.\n\n" + start + hidden(below))
    files = sorted(course.site.glob("*.txt"))
    assert runs(course) == 1
    course.build(clean=True)
    assert runs(course) == 2 and course.body() == restored and sorted(course.site.glob("*.txt")) == files


@pytest.mark.parametrize(
    ("above", "within"),
    [("", "numbers = (n for n in range(5)); next(numbers)"), ("numbers = (n for n in range(5))", "next(numbers)")],
)
def test_a_state_that_cannot_be_saved_means_that_the_cell_runs(course, above, within):
    start = hidden(above or "pass") + slow(f"{within};")
    preview(course, start + "{{ 1 }}")
    preview(course, start + hidden("print('next is', next(numbers))"))
    assert runs(course) == 2 and course.text().endswith("next is 1")


def test_a_state_that_cannot_be_restored_means_that_the_cell_runs(course):
    start = slow("class Fragile:\n    def __reduce__(self): return int, ('not a number',)\nkept = Fragile()")
    preview(course, start + "{{ 1 }}")
    preview(course, start + "{{ kept.__class__.__name__ }}")
    assert runs(course) == 2 and course.text() == "Fragile"


def test_what_is_above_the_snapshot_must_be_unchanged(course):
    course.write("content/v.txt", "111")
    page = hidden("extra = 0") + slow("value = int(open('v.txt').read()) + extra") + "{{ value }}"
    preview(course, page)
    course.edit_unseen("content/v.txt", "111", "222")
    assert "222" in preview(course, page + "{{ '' }}")
    assert "223" in preview(course, page.replace("extra = 0", "extra = 1"))
    assert runs(course) == 3


def test_a_restored_page_still_depends_on_what_its_slow_cell_read(course):
    course.write("content/v.txt", "111")
    start = slow("value = open('v.txt').read()", cache="true")
    course.render(start + "{{ 1 }}")
    assert "111" in course.render(start + "{{ value }}") and runs(course) == 1
    course.edit_unseen("content/v.txt", "111", "222")
    assert "222" in course.render(start + "{{ value }}")


def test_a_figure_that_is_used_only_below_can_be_added_and_edited(course):
    course.write("figures/above.py", "def above(): return 1\n")
    start = slow("value, kept = above(), above")
    preview(course, start)
    for number in (2, 3):
        course.write("figures/below.py", f"def below(n): return n + {number}\n")
        preview(course, start + "{{ below(value) }} {{ kept is sameas above }}")
        assert course.text() == f"{1 + number} True" and runs(course) == 1
    course.write("figures/above.py", "def above(): return 5\n")
    assert "8" in preview(course, start + "{{ below(value) }}") and runs(course) == 2


def test_results_before_a_failing_cell_are_kept(course):
    course.write("content/index.md", slow("value = 5") + hidden("1 / 0"))
    assert course.attempt(restore=Restore.SLOW).faults
    assert "5" in preview(course, slow("value = 5") + "{{ value }}") and runs(course) == 1


def test_a_build_publishes_no_restored_state_unless_the_cell_asks(course):
    start = slow("import math; math.hidden_state = 1")
    look = "{{ math.hidden_state is defined }}"
    preview(course, start)
    course.write("content/index.md", start + look)
    assert course.build(restore=Restore.SLOW).unconfirmed == ["content/index.md"] and course.text() == "False"
    assert course.build().ran == 1 and course.text() == "True"

    start = slow("import math; math.hidden_state = 1", cache="true")
    course.render(start)
    assert "False" in course.render(start + look)
    done = cutline("check", course.root)
    assert done.returncode == 1 and "cache: true" in done.stderr
    course.build(clean=True)
    assert course.text() == "True"


def test_unseen_inputs_are_never_restored_in_a_build(course):
    page = slow("import polars; value = polars.read_csv('v.csv').item()", cache="true") + "{{ value }}"
    for value in ("111", "222"):
        course.write("content/v.csv", f"v\n{value}\n")
        assert value in course.render(page)


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_around_slow_cells(course, tmp_path, seed):
    draw = random.Random(seed)
    statements = [
        "items.append(rng.integers(99))",
        "total += random.random()",
        "alias = items",
        "items = [*items, 0]",
        "alias.append(len(items))",
        "def f(): return total * NUMBER",
        "total = f() % 7",
        "total += float(open('v.txt').read())",
        "view += 1",
        "whole *= NUMBER",
    ]

    def step():
        code = draw.choice(statements).replace("NUMBER", str(draw.randrange(2, 9)))
        return draw.choice(
            [hidden(code), hidden(code), "{{ rng.integers(99) }} {{ f() }}\n\n", slow(code, cache="true")]
        )

    setup = """
        import random, numpy as np
        random.seed(1); rng = np.random.default_rng(2); alias = items = []; total = 1
        whole = np.ones(3); view = whole[1:]
        def f(): return total
    """
    steps, restored = [slow("total = 2", cache="true"), *(step() for _ in range(5))], 0
    course.write("content/v.txt", "1")
    for _ in range(8):
        position = draw.randrange(1, len(steps))
        steps[position : position + draw.randrange(2)] = [step()]
        if draw.random() < 0.2:
            course.write("content/v.txt", str(draw.random()))
        (tmp_path / "runs").write_text("")
        shown = course.render(hidden(setup) + "".join(steps) + hidden("items, alias, total, f(), whole"))
        restored += "".join(steps).count("sleep") - runs(course)
        quick = hidden(setup) + "".join(steps).replace(SLOW, "").replace("#| cache: true\n", "")
        course.write("content/clean.md", quick + hidden("items, alias, total, f(), whole"))
        course.build()
        assert course.body("clean") == shown
    assert restored >= 4
