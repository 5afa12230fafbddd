"""Hooks on imports: native code that could read files unseen, and helper modules, which are inputs."""

import builtins
import importlib
import os
import py_compile
import sys
import warnings
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import cache_from_source
from types import CodeType, ModuleType
from typing import Any

from cutline.execute.known import BY_PACKAGE
from cutline.execute.tracking import owners
from cutline.execute.tracking.patching import when_imported
from cutline.execute.tracking.tracker import current, paused

# A page that imports one of these itself enters native code. It grows by the native packages that known libraries load
# as extras, which do nothing until a page uses them.
_native_packages = {package for package, library in BY_PACKAGE.items() if library.indirect_only}
_native_packages |= {"_dbm", "_gdbm", "dbm"}


def install() -> None:
    create = ExtensionFileLoader.create_module

    def watched_create(loader: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
        if not owners.is_known(owner := owners.owner_of(loader.path)):
            package = spec.name.partition(".")[0] if owner == owners.COURSE else owner
            _native_packages.add(package)
            _note_native(package)
        return create(loader, spec)

    ExtensionFileLoader.create_module = watched_create  # type: ignore[method-assign, assignment]
    when_imported("numba.core.caching", _limit_numbas_cache)


def _limit_numbas_cache(module: ModuleType) -> None:
    """Its cache misses a change to a constant or a function in another file. That of a library is no input."""
    create = module.Cache.__init__

    def create_where_safe(cache: Any, py_func: Any) -> None:
        # A gufunc's wrapper is cached apart from its kernel. Where two pages each save one, every later import crashes.
        is_wrapper = type(cache).__name__ == "LibraryCache"
        if is_wrapper or owners.owner_of(py_func.__code__.co_filename) == owners.COURSE:
            cache.__class__ = module.NullCache
        else:
            with paused():
                create(cache, py_func)

    module.Cache.__init__ = create_where_safe
    for name in ("load_overload", "save_overload"):
        setattr(module.Cache, name, paused()(getattr(module.Cache, name)))


def watch_statements() -> None:
    by_statement, by_name, cached_code = builtins.__import__, importlib.import_module, SourceFileLoader.get_code

    search, may_write_bytecode = PathFinder.find_spec, not sys.dont_write_bytecode

    def watched_statement(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not level:
            _note_import(name)
        return by_statement(name, globals, locals, fromlist, level)

    def watched_name(name: str, package: str | None = None) -> ModuleType:
        _note_import(name)
        return by_name(name, package)

    def fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        owner, tracker = owners.owner_of(loader.path), current()
        if owner == owners.COURSE:  # Python trusts a .pyc whose source has the same size and time, as after an edit
            source = loader.get_data(loader.path)
            if tracker:
                tracker.note_text(source.decode(errors="replace"))
            return loader.source_to_code(source, loader.path)
        if tracker and not owners.is_known(owner):
            tracker.read("file", loader.path)
        with paused():
            if may_write_bytecode:
                _compile_once(loader.path)
            return cached_code(loader, name)

    def watched_search(name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not (tracker := current()):
            return search(name, path, target)
        places = [os.path.join(folder, name.rpartition(".")[2]) for folder in (sys.path if path is None else path)]
        with paused():
            for place in places:
                tracker.guard.before_read("module", place)
            spec = search(name, path, target)
        if spec and path is not None and owners.COURSE not in map(owners.owner_of, places):
            return spec  # a part of an installed library, whose file is recorded as it loads
        # A module that appears in any folder up to the one that has it would take its place.
        for place in places:
            tracker.read("module", place)
            if spec and spec.origin and spec.origin.startswith((f"{place}.", os.path.join(place, ""))):
                break
        return spec

    PathFinder.find_spec = staticmethod(watched_search)  # type: ignore[method-assign, assignment]
    builtins.__import__, importlib.import_module = watched_statement, watched_name
    SourceFileLoader.get_code = fresh_code  # type: ignore[method-assign, assignment]
    sys.dont_write_bytecode = True
    for folder in list(sys.path_importer_cache):
        if not owners.is_known(owners.owner_of(folder)):
            del sys.path_importer_cache[folder]  # it may be from before the page's files changed


def _compile_once(path: str) -> None:
    """uv installs libraries without bytecode. This kind is checked against the source's content, not its time."""
    if not os.path.exists(cache_from_source(path)) and os.access(os.path.dirname(path), os.W_OK):
        with suppress(OSError), warnings.catch_warnings(action="ignore"):
            py_compile.compile(path, quiet=2, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)


def _note_import(name: str) -> None:
    package = name.partition(".")[0]
    if package in _native_packages:
        importer = owners.owner_of(next(owners.callers()).f_code.co_filename)
        if not owners.is_known(importer) or package == "dbm":
            _note_native(package)


def _note_native(package: str) -> None:
    if (tracker := current()) and not owners.known_library_is_loading():
        name = package.strip("_").partition("_runtime")[0]
        tracker.enter_native_code(f"{name} can read files without Python seeing it")
