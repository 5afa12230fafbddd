"""Runs cells one after another, as a notebook does, and says what each shows. The page supplies the words."""

import ast
import builtins
import inspect
import io
import json
import linecache
import os
import sys
import traceback
from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module, invalidate_caches
from itertools import groupby
from pathlib import Path
from typing import Any

from .source import SKIPPED, imports, parse

MOST_CHARACTERS, MOST_LINES, MOST_DISPLAYS = 20_000, 500, 30
_MOST_FRAMES, _LONGEST_ERROR = 4, 1000
_FIGURES = f"{__package__}.figures"


class Outputs:
    """What one cell shows, up to the limits. Each message is sent as JSON, with its `kind`."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self._characters = self._lines = self._displays = 0
        self.is_cut = False

    def send(self, kind: str, **fields: object) -> None:
        self._send(json.dumps({"kind": kind, **fields}))

    def text(self, text: str) -> None:
        if self.is_cut or not text:
            return
        lines = text[: MOST_CHARACTERS - self._characters].splitlines(keepends=True)[: MOST_LINES - self._lines]
        kept = "".join(lines)
        self._characters += len(kept)
        self._lines += kept.count("\n")
        self.send("text", text=kept)
        if kept != text:
            self._cut()

    def display(self, kind: str, **fields: object) -> None:
        self._displays += 1
        if self._displays > MOST_DISPLAYS:
            self._cut()
        if not self.is_cut:
            self.send(kind, **fields)

    def _cut(self) -> None:
        if not self.is_cut:
            self.is_cut = True
            self.send("cut")


class _Stream(io.TextIOBase):
    """It outlives its cell, as a logger keeps the stream that it was made with."""

    encoding = "utf-8"

    def __init__(self, runner: "Runner") -> None:
        self._runner = runner

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._runner.outputs.text(text)
        return len(text)


class Runner:
    """`ask` waits for the reader to type a line. `install` fetches the packages that a cell asks pip for."""

    current: "Runner"  # for matplotlib's backend

    def __init__(
        self,
        namespace: dict[str, Any],
        send: Callable[[str], object],
        ask: Callable[[str], str],
        install: Callable[[list[str]], Awaitable[object]],
    ) -> None:
        self._namespace, self._send, self._ask, self.install = namespace, send, ask, install
        self.outputs, self._stream = Outputs(send), _Stream(self)
        self._cell_of: dict[str, int] = {}  # by the file name of each run, as a function may outlive an edit
        self._made_by: dict[int, set[str]] = {}

    def needs(self, source: str) -> list[str]:
        """The modules to fetch before the code runs, with those that the files it imports need in turn."""
        modules: set[str] = set()
        waiting = [source]
        while waiting:
            with suppress(SyntaxError, ValueError):  # running it reports these
                new = imports(parse(waiting.pop())[0], "pandas" in {*modules, *sys.modules}).keys() - modules
                modules |= new
                waiting += [path.read_text("utf-8") for name in new if (path := Path(f"{name}.py")).is_file()]
        return sorted(name for name in modules - sys.modules.keys() if not Path(f"{name}.py").is_file())

    async def run(self, source: str, cell: int) -> bool:
        """Says whether the cell ran to its end."""
        self.outputs = Outputs(self._send)
        name = f"<cell {cell}, run {len(self._cell_of) + 1}>"
        self._cell_of[name] = cell
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        try:
            with self._as_notebook():
                value = await self._evaluate(source, name)
                if value is not None and not _is_what_plotting_returns(value):
                    self.display(value)
        except BaseException as error:
            self._show_error(error)
            return False
        return True

    async def answer(self, source: str, cell: int) -> bool:
        """Runs a task's cell without the names that it made last time, which could pass the check in its place."""
        for name in self._made_by.get(cell, ()):
            self._namespace.pop(name, None)
        before = set(self._namespace)
        succeeded = await self.run(source, cell)
        self._made_by[cell] = self._namespace.keys() - before
        return succeeded

    async def check(self, sources: list[str]) -> None:
        """Runs a task's checks, up to the first that fails. Only an error in the learner's code is shown."""
        try:
            with self._as_notebook():
                for source in sources:
                    await self._evaluate(source, "<check>")
        except AssertionError as hint:
            self.outputs.send("verdict", verdict="wrong", text=str(hint)[:_LONGEST_ERROR])
        except BaseException as problem:
            frames = traceback.extract_tb(problem.__traceback__)
            if any(frame.filename in self._cell_of for frame in frames):
                self._show_error(problem)
                self.outputs.send("verdict", verdict="failed", text="")
            else:
                # Only the number of the line, as its code may hold the answer.
                line = next((frame.lineno for frame in reversed(frames) if frame.filename == "<check>"), 1)
                text = f"{type(problem).__name__}: {problem}".removesuffix(": ")
                self.outputs.send("verdict", verdict="missing", text=text[:_LONGEST_ERROR], line=line)
        else:
            self.outputs.send("verdict", verdict="right", text="")

    def display(self, *values: Any, **_: Any) -> None:
        for value in values:
            if self.outputs.is_cut:
                return
            library, kind = _library_of(value), type(value).__name__
            if "matplotlib.figure" in sys.modules and isinstance(value, sys.modules["matplotlib.figure"].Figure):
                import_module(_FIGURES).show_figure(value)
            elif library in ("pandas", "polars") and (table := _table_of(value)):
                self.outputs.display("table", html=table)
            elif library == "numpy" and getattr(value, "ndim", 1) == 0:  # 0.5, as on the page, not np.float64(0.5)
                self.outputs.text(f"{value}\n")
            elif library == "IPython" and kind in ("Markdown", "Latex", "Math"):
                self.outputs.text(f"{value.data}\n")
            elif library in ("PIL", "IPython") and (png := getattr(value, "_repr_png_", lambda: None)()):
                self.outputs.display("figure", png=png if isinstance(png, str) else b64encode(png).decode(), panels=[])
            elif library in ("altair", "bokeh", "folium", "ipywidgets", "IPython", "plotly"):
                self.outputs.display("unshown")
            else:
                self.outputs.text(f"{value!r}\n")

    async def _evaluate(self, source: str, name: str) -> Any:
        """Runs the code, and gives the value of its last line."""
        tree, requirements = parse(source, name)
        if requirements:
            await self.install(requirements)
        if needed := imports(tree):
            invalidate_caches()  # an earlier cell may have written the module
        if "://" in source and "pyodide" in sys.modules:  # urllib is slow to load
            import_module(f"{__package__}.web").install()
        if "IPython" in needed:  # outside a shell, its own only prints
            vars(import_module("IPython.display"))["display"] = self.display
        parts: list[tuple[ast.Module | ast.Expression, str]] = [(tree, "exec")]
        if tree.body and isinstance(last := tree.body[-1], ast.Expr) and not _ends_with_semicolon(last, source):
            tree.body.pop()
            parts.append((ast.Expression(last.value), "eval"))
        for code in [compile(part, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT) for part, mode in parts]:
            value = eval(code, self._namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                value = await value
        return value

    @contextmanager
    def _as_notebook(self) -> Iterator[None]:
        Runner.current = self
        os.environ["MPLBACKEND"] = f"module://{_FIGURES}"
        vars(builtins).update({"display": self.display, "input": self._input, SKIPPED: self._skipped})
        with redirect_stdout(self._stream), redirect_stderr(self._stream):
            try:
                yield
            finally:
                if "matplotlib.pyplot" in sys.modules:
                    import_module(_FIGURES).show()

    def _input(self, prompt: object = "") -> str:
        answer = self._ask(str(prompt))
        self.outputs.text(f"{prompt}{answer}\n")
        return answer

    def _skipped(self, magic: str) -> None:
        self.outputs.display("skipped", text=magic)

    def _show_error(self, error: BaseException) -> None:
        """With only the frames that are in cells: the first, and the last few."""
        report = traceback.TracebackException.from_exception(error)
        places = [(frame.filename, frame.lineno or 0) for frame in report.stack]
        message = "".join(report.format_exception_only())
        if isinstance(error, SyntaxError) and error.filename in self._cell_of:
            places.append((error.filename, error.lineno or 1))
            message = f"{type(error).__name__}: {error.msg}"
        frames = [
            {"cell": self._cell_of[name], "line": line, "code": linecache.getline(name, line).strip()}
            for (name, line), _ in groupby(place for place in places if place[0] in self._cell_of)
        ]
        del frames[1 : 1 - _MOST_FRAMES]
        self.outputs.send("error", frames=frames, text=message.strip()[:_LONGEST_ERROR])


def in_pyodide(
    send: Callable[[str], object],
    ask_reader: Callable[[str], Awaitable[str]],
    load_micropip: Callable[[], Awaitable[object]],
    without_input: str,
) -> Runner:
    """The worker's runner. Only a browser that can suspend WebAssembly lets input() wait for the page."""
    ffi = import_module("pyodide.ffi")

    def ask(prompt: str) -> str:
        if not ffi.can_run_sync():
            raise EOFError(without_input)
        return str(ffi.run_sync(ask_reader(prompt)))

    async def install(requirements: list[str]) -> None:
        await load_micropip()
        Outputs(send).send("progress", what=", ".join(requirements))
        await import_module("micropip").install(requirements)
        Outputs(send).send("resumed")

    return Runner(vars(sys.modules["__main__"]), send, ask, install)


def _ends_with_semicolon(statement: ast.stmt, source: str) -> bool:
    """Which hides its value. Python counts columns in bytes."""
    line = source.split("\n")[(statement.end_lineno or 1) - 1].encode()
    return line[statement.end_col_offset :].lstrip().startswith(b";")


def _library_of(value: Any) -> str:
    return str(type(value).__module__).partition(".")[0]


def _is_what_plotting_returns(value: Any) -> bool:
    """Such as the lines of plt.plot, the bars of plt.hist or the Axes of df.hist. The figure shows them."""
    if _library_of(value) == "numpy" and getattr(value, "dtype", None) == "object":
        value = list(value.flat)
    if type(value) in (list, tuple):
        return any(_library_of(item) == "matplotlib" for item in value)
    is_part = any(hasattr(value, name) for name in ("figure", "ax", "get_children"))
    return is_part and _library_of(value) in ("matplotlib", "mpl_toolkits", "seaborn") and not hasattr(value, "dpi")


def _table_of(value: Any) -> str:
    """The HTML of a data frame or a series, in which its library has escaped every value."""
    kind = type(value).__name__
    if kind == "Styler":  # which would write its values as HTML
        return _table_of(value.data)
    if kind == "Series":
        return _table_of(value.to_frame("" if value.name is None else value.name))
    return str(value._repr_html_() or "") if kind == "DataFrame" else ""
