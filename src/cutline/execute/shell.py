"""The IPython shell in which a page's cells run, in the page's own process."""

import sys
import tempfile
from functools import cache
from importlib import import_module
from typing import Any, Protocol

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cutline.execute import formatters
from cutline.outputs import Output

_BACKEND = "module://cutline.draw.pyplot_backend"


class Listener(Protocol):
    """Whoever gathers the running cell's outputs."""

    def on_output(self, output: Output, display_id: str | None, is_update: bool) -> None: ...
    def on_last_value(self, value: Any) -> None: ...
    def on_clear(self, wait: bool) -> None: ...


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        if listener := page_shell().listener:
            display_id = (options.get("transient") or {}).get("display_id")
            listener.on_output(Output(data, metadata or {}), display_id, bool(options.get("update")))

    def clear_output(self, wait: bool = False) -> None:
        if listener := page_shell().listener:
            listener.on_clear(wait)


class _LastValueHook(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        shell = page_shell()
        if result is not None and shell.listener:
            shell.user_ns["_"] = result
            shell.listener.on_last_value(result)


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        if own := formatters.own_output(obj):
            return dict(own.data), dict(own.meta)
        return super().format(formatters.without_numpy(obj), include, exclude)  # type: ignore[no-any-return, no-untyped-call]


class _Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """Tracebacks name a cell and a line in it. Lines of the page would move with every edit to its prose."""
        return page_shell().code_name


class PageShell(InteractiveShell):
    listener: Listener | None = None
    code_name = ""
    swallowed: BaseException | None = None  # IPython reports an error in a value's repr, and carries on
    system = InteractiveShell.system_raw  # a program inherits the page's streams, which are captured

    def run(self, source: str, name: str, listener: Listener) -> None:
        """Runs a cell, and raises whatever it raised."""
        self.listener, self.code_name, self.swallowed = listener, name, None
        try:
            result = self.run_cell(source)  # type: ignore[no-untyped-call]
        finally:
            self.listener = None
        for error in (result.error_before_exec, result.error_in_exec, self.swallowed):
            if error is not None:
                raise error

    def ends_quietly(self, source: str) -> bool:
        """Whether a semicolon hides the cell's last value."""
        return ";" in source and DisplayHook.semicolon_at_end_of_expression(self.transform_cell(source))  # type: ignore[no-untyped-call]

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)  # type: ignore[arg-type]

    def init_virtualenv(self) -> None:
        """The worker is the environment's own Python already."""

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.swallowed = exc_tuple[1] if exc_tuple else sys.exc_info()[1]

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        """It is raised, and reported as a fault."""

    showindentationerror = showsyntaxerror

    def enable_gui(self, gui: Any = None) -> None:
        """A page has no windows."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[str, str]:
        """%matplotlib, with any argument, draws into the page."""
        import_module("matplotlib.pyplot").switch_backend(_BACKEND)
        return "inline", _BACKEND


@cache
def page_shell() -> PageShell:
    """Made once, before the worker forks. Its namespace becomes the module __main__."""
    config = Config()
    config.HistoryManager.enabled = False
    config.HistoryManager.hist_file = ":memory:"
    config.InteractiveShell.cache_size = 0
    # In a folder of its own, so that no builder's profile or start-up file can change a page.
    with tempfile.TemporaryDirectory() as folder:
        shell: PageShell = PageShell.instance(
            config=config,
            ipython_dir=folder,
            compiler_class=_Compiler,
            display_pub_class=_Publisher,
            displayhook_class=_LastValueHook,
        )
    for name in ("exit", "quit", "open"):  # Python's own serve a page better
        shell.user_ns.pop(name, None)
    formatters.adapt_libraries()
    return shell
