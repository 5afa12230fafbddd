import ast
import re
import subprocess
import sys

import pytest
from support import NOTEBOOK_HEADER, RANKING, ROOT

SOURCE = ROOT / "src/cutline"
# A part may import only from the layers below its own.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"commands"},
    {"report", "preview", "check", "pdf"},
    {"pipeline"},
    {"reset"},
    {"cache"},
    {"links"},
    {"course"},
    {"execute"},
    {"charts"},
    {"describe", "write"},
    {"document"},
    {"read"},
    {"draw"},
    {"data", "theme"},
    {"metrics", "page", "claims", "live"},
    {"article", "decoding", "formatting", "option_names", "outputs", "term"},
    {"errors", "phrases"},
    {"file_names", "open_files"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for name in imports(path) if part not in ("__init__", "starter") else ():
            package, other, *_ = *name.split("."), ""
            if package == "sklearn" or (package == "cutline" and other != part and DEPTH.get(other, 99) <= DEPTH[part]):
                wrong.append(f"{path.relative_to(SOURCE)} imports {name}")
    assert wrong == []


def test_the_engine_knows_no_course():
    assert [
        path for path in SOURCE.rglob("*.py") if re.search("larkfield|titanic", path.read_text("utf-8"), re.I)
    ] == []


def test_rendering_loads_no_data_library_and_no_change_loads_no_renderer(course):
    def loaded():
        code = "import sys; from cutline.cli import main; assert not main(['build', sys.argv[1]]); print(*sys.modules)"
        done = subprocess.run([sys.executable, "-c", code, course.root], capture_output=True, text=True, check=True)
        return {"numpy", "pandas", "matplotlib", "jinja2", "markdown_it"} & set(done.stdout.split())

    course.write("content/index.md", RANKING + "{{ pr_chart(r) }}")
    assert loaded() == {"jinja2", "markdown_it"}
    assert loaded() == set()


@pytest.mark.slow
def test_a_page_without_maths_outputs_or_slides_loads_nothing_for_them(course):
    code = "import sys; from cutline.cli import main; assert not main(['build', sys.argv[1]]); print(*sys.modules)"
    course.write("content/a.md", NOTEBOOK_HEADER + "```{note}\nSee [the start](index.md).\n```")
    done = subprocess.run([sys.executable, "-c", code, course.root], capture_output=True, text=True, check=True)
    loaded = {name.removeprefix("cutline.") for name in done.stdout.split()}
    assert "read.myst" in loaded
    assert not loaded & {"math_core", "document.slides", "read.pandoc_rules", "write.outputs", "write.players"}


def test_every_test_file_is_collected():
    """pytest passes over folders with names such as build, and says nothing."""
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", "-p", "no:cacheprovider"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    collected = {line.partition("::")[0] for line in listed.splitlines()}
    with_tests = [path for path in ROOT.glob("tests/**/*.py") if re.search("^def test_", path.read_text("utf-8"), re.M)]
    assert {path.relative_to(ROOT).as_posix() for path in with_tests} - collected == set()
