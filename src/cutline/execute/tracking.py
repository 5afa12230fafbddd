"""Records what a page reads while it runs, and notices when that can't be known.

Python's audit hooks see every file that Python code opens. They can't see into native code, other programs or
the network, so a page that uses those is marked to run in every build.
"""

import builtins
import importlib
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import matplotlib

from cutline.execute.inputs import Input, state_of
from cutline.execute.jobs import WORKER_VARIABLES

# Libraries whose native code reads users' files only through Python. Their versions are in every cache key.
_KNOWN = {
    *(
        "cutline",
        "jinja2",
        "markupsafe",
        "yaml",
        "charset_normalizer",
        "python_calamine",
        "math_core",
        "packaging",
        "six",
    ),
    *("matplotlib", "mpl_toolkits", "PIL", "contourpy", "cycler", "fontTools", "kiwisolver", "pyparsing"),
    *("numpy", "pandas", "pyarrow", "dateutil", "pytz", "tzdata"),
    *("scipy", "sklearn", "statsmodels", "joblib", "narwhals", "psutil", "threadpoolctl"),
}
# Safe as pandas and read_table use them, but not in a page's own hands.
_PARTLY_KNOWN = ("pyarrow", "python_calamine", "scipy.io")
_READS_NATIVELY = re.compile(r"pyarrow\.(csv|dataset|feather|fs|json|orc|parquet)|scipy\.io\._fast_matrix_market")
_STARTS_PROCESSES = re.compile(r"\.popen_(spawn|fork|loky)|^_?(dbm|gdbm)\b")
_UNKNOWABLE = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.startfile"),
        "it starts another program",
    ),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.getaddrinfo"), "it uses the network"),
    "sqlite3.connect": "it reads through SQLite",
}
_HERE = os.path.dirname(__file__)
_CHANGES_FILES = ("os.remove", "os.rename", "os.mkdir", "os.rmdir")
_CLOCK = re.compile(
    r"""\b(now|utcnow|today|time|time_ns|localtime|gmtime|ctime|strftime(?<=time\.strftime))\(|\(["'](now|today)["']"""
)
_ASKS_ONLY_WHETHER = re.compile(
    r"exists|lexists|is_?(file|dir|link|symlink)|_?(join)?realpath|resolve|i?glob|_select_from|mkdir"
)


class Tracker:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.inputs: dict[Input, str] = {}
        self.written: set[Input] = set()
        self.unknown = ""
        self._signatures: dict[str, object] = {}
        self._written: dict[str, str] = {}
        self._paused = threading.local()
        self._modules_before = set(sys.modules)
        self._standard = tuple({os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "platstdlib")})
        installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
        self._installed = tuple(
            os.path.join(path, "") for path in (*installed, str(Path(matplotlib.__file__).parents[1]))
        )
        self._standard += tuple(path for path in sys.path if path.startswith(sys.base_prefix) and path.endswith(".zip"))
        own = (os.fspath(Path(__file__).parents[1]), matplotlib.get_cachedir(), matplotlib.get_configdir())
        self._ignored = (*(os.path.join(path, "") for path in own), "/proc/", "/sys/", "/dev/", "/usr/share/fonts/")

    def start(self) -> None:
        sys.addaudithook(self._on_event)
        for module, names in ((os, ("stat", "lstat", "access")), (os.path, ("exists", "isfile", "isdir"))):
            for name in names:
                setattr(module, name, self._watching_status(getattr(module, name), name))
        self._watch_variables()
        self._watch_imports()

    def read_source(self, code: str) -> None:
        """Code shows two things that no hook does: the clock, and an absolute path into the course."""
        if _CLOCK.search(code):
            self._cannot_know("it reads the clock")
        if self._root.as_posix() in code.replace("\\\\", "/").replace("\\", "/"):
            self._record(Input("location", ""))

    def finish(self, shown: str) -> None:
        self._paused.on = True
        if str(self._root) in shown:
            self._record(Input("location", ""))
        for path, signature in self._signatures.items():
            if path not in self._written and _signature(path) != signature:
                self._cannot_know(f"{self._names(path)[0]} changed while it ran")
        # A file that the page writes is an input too: if it goes missing, the page must write it again.
        for path, kind in self._written.items():
            if Path(path).is_relative_to(self._root):
                self.written.add(Input(kind, self._names(path)[0]))
        for given in self.written:
            self._record(given)
        for name in sorted(set(sys.modules) - self._modules_before):
            package = name.partition(".")[0]
            spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
            native = isinstance(getattr(spec, "loader", None), ExtensionFileLoader)
            if (native and not self._is_library(spec.origin)) or _STARTS_PROCESSES.search(name):  # type: ignore[union-attr]
                self._cannot_know(f"{package.lstrip('_')} can read files without Python seeing it")

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._on_open(arguments[0], arguments[2])
        elif event in ("os.listdir", "os.scandir"):
            importing = "importlib" in next(_callers()).f_code.co_filename
            self._on_path("modules" if importing else "listing", "." if arguments[0] is None else arguments[0])
        elif event in _UNKNOWABLE:
            self._cannot_know(_UNKNOWABLE[event])
        elif event in _CHANGES_FILES:
            for path in arguments[: 2 if event == "os.rename" else 1]:
                if path := self._absolute(path):
                    self._written.setdefault(path, "kind" if event.endswith("dir") else "file")
        elif event == "ctypes.dlopen" and self._asked_by_course():
            self._cannot_know("it calls native code")

    def _on_import(self, name: str, parts: tuple[str, ...]) -> None:
        importer = str(next(_callers()).f_globals.get("__name__")).partition(".")[0]
        native = any(_READS_NATIVELY.match(f"{name}.{part}") for part in parts)
        if importer not in _KNOWN or (native and importer not in ("cutline", "pyarrow")):
            self._cannot_know(f"{name.partition('.')[0]} can read files without Python seeing it")

    def _on_open(self, file: Any, flags: int) -> None:
        if not (path := self._absolute(file)):
            return
        replaces = flags & (os.O_TRUNC | os.O_EXCL)
        if not replaces and not flags & os.O_WRONLY:
            self._on_path("file", path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.setdefault(path, "kind" if flags & os.O_APPEND else "file")

    def _on_path(self, kind: str, file: Any) -> None:
        path = self._absolute(file)
        if not path or self._written.get(path) == "file" or (kind == "kind" and self._root.is_relative_to(path)):
            return
        with self._pause():
            if kind == "file":
                self._signatures.setdefault(path, _signature(path))
                if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
                    self._cannot_know("it reads from a pipe or device")
            for name in self._names(path):
                self._record(Input(kind, name))

    def _record(self, given: Input) -> None:
        if given not in self.inputs:
            with self._pause():
                self.inputs[given] = state_of(given, self._root)

    def _names(self, path: str) -> list[str]:
        """A path outside the course may have been typed either way, so both must hold when the course moves."""
        if Path(path).is_relative_to(self._root):
            return [Path(path).relative_to(self._root).as_posix()]
        related = Path(path).parts[:2] == self._root.parts[:2]
        return [path, os.path.relpath(path, self._root)] if related else [path]

    def _absolute(self, file: Any) -> str:
        """The path, or nothing where it is no input: a library's own file, or the tracker's own reading."""
        if isinstance(file, int) or getattr(self._paused, "on", False):
            return ""
        with self._pause():
            typed = os.fsdecode(file)
            path = os.path.realpath(typed) if ".." in typed else os.path.abspath(typed)
        return "" if self._is_library(path) else path

    def _is_library(self, path: str) -> bool:
        path = os.path.join(path, "")
        for folder in self._installed:
            if path.startswith(folder):
                first = path[len(folder) :].partition(os.sep)[0]
                return not first or first.partition(".")[0] in _KNOWN or first.endswith(("-info", ".libs"))
        return path.startswith((*self._standard, *self._ignored, "<"))

    def _asked_by_course(self, unless: re.Pattern[str] | None = None) -> bool:
        """Whether the nearest caller outside the standard library is not a known library."""
        for frame in _callers():
            file = frame.f_code.co_filename
            if unless and unless.fullmatch(frame.f_code.co_name):
                return False
            if file.startswith(self._installed) or not file.startswith((*self._standard, "<frozen")):
                return not self._is_library(file)
            if "importlib" in file:
                return False
        return False

    def _watching_status(self, function: Callable[..., Any], name: str) -> Callable[..., Any]:
        def watched(path: Any, *args: Any, **kwargs: Any) -> Any:
            if isinstance(path, str | bytes | os.PathLike) and kwargs.get("dir_fd") is None:
                wants_size_or_time = name.endswith("stat") and self._asked_by_course(unless=_ASKS_ONLY_WHETHER)
                self._on_path("status" if wants_size_or_time else "kind", path)
            return function(path, *args, **kwargs)

        for capable in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if function in capable:
                capable.add(watched)
        return watched

    def _watch_variables(self) -> None:
        mapping: Any = type(os.environ)
        get, iterate, at_start = mapping.__getitem__, mapping.__iter__, dict(os.environ)

        def watched_get(environment: Any, name: Any) -> Any:
            key = os.fsdecode(name) if isinstance(name, bytes) else name
            # A variable that the page set for itself is no input. Nor are those that every page is given.
            if not getattr(self._paused, "on", False) and key not in WORKER_VARIABLES:
                with self._pause():
                    if os.environ.get(key) == at_start.get(key.upper() if os.name == "nt" else key):
                        self._record(Input("variable", key))
            return get(environment, name)

        def watched_iterate(environment: Any) -> Any:
            if self._asked_by_course():
                self._cannot_know("it reads the whole environment")
            return iterate(environment)

        mapping.__getitem__, mapping.__iter__ = watched_get, watched_iterate

    def _watch_imports(self) -> None:
        by_statement, by_name, cached_code = builtins.__import__, importlib.import_module, SourceFileLoader.get_code

        def watched_statement(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            if name.startswith(_PARTLY_KNOWN):
                self._on_import(name, fromlist or ("",))
            return by_statement(name, globals, locals, fromlist, level)

        def watched_name(name: str, package: str | None = None) -> ModuleType:
            if name.startswith(_PARTLY_KNOWN):
                self._on_import(name, ("",))
            return by_name(name, package)

        def fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if self._is_library(loader.path):
                return cached_code(loader, name)
            source = loader.get_data(loader.path)
            if loader.path.startswith(self._installed):
                with self._pause():
                    return cached_code(loader, name)
            # Python trusts a .pyc whose source has the same size and time, which an edit can keep.
            self.read_source(source.decode(errors="replace"))
            return loader.source_to_code(source, loader.path)

        builtins.__import__, importlib.import_module = watched_statement, watched_name
        SourceFileLoader.get_code = fresh_code  # type: ignore[method-assign, assignment]
        sys.dont_write_bytecode = True
        for folder in [folder for folder in sys.path_importer_cache if not self._is_library(folder)]:
            del sys.path_importer_cache[folder]

    def _cannot_know(self, reason: str) -> None:
        self.unknown = self.unknown or reason

    @contextmanager
    def _pause(self) -> Iterator[None]:
        before, self._paused.on = getattr(self._paused, "on", False), True
        try:
            yield
        finally:
            self._paused.on = before


def _callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if not frame.f_code.co_filename.startswith(_HERE):
            yield frame
        frame = frame.f_back


def _signature(path: str) -> object:
    """Changes with any write, even one that is later undone."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
