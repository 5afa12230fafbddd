"""Hooks on files: Python's audit events for opening and changing them, and stand-ins for calls that raise none."""

import functools
import glob
import os
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any, Self

from cutline.execute import known
from cutline.execute.inputs import Unseen
from cutline.execute.tracking import owners
from cutline.execute.tracking.patching import replace_in_builtin_type, when_imported, wrap_function
from cutline.execute.tracking.tracker import Tracker, current, paused

# Functions of the standard library that call stat() only to learn what kind of thing a path is.
_ASK_ONLY_THE_KIND = {
    *("exists", "lexists", "isfile", "isdir", "islink", "ismount", "is_file", "is_dir", "is_symlink"),
    *("realpath", "_joinrealpath", "resolve", "glob", "iglob", "_select_from", "select_exists", "walk", "_fwalk"),
    *("samefile", "_samefile", "copyfile", "copymode", "copystat", "copytree", "rmtree", "mkdir"),
}
_PREPARE_TO_WRITE = {"makedirs", "mkdir", "copyfile", "copy", "copy2", "move", "rmtree", "_extract_member"}


def install() -> None:
    for module, names, hook in (
        (os, ("stat", "lstat"), _stat),
        (os, ("access", "readlink"), _look),
        (os, ("open",), _open),
        (os, ("listdir",), _sorted_names),
        (os, ("scandir",), _SortedEntries),
        # On Windows these don't go through os.stat.
        (os.path, ("exists", "lexists", "isfile", "isdir", "islink", "realpath") if os.name == "nt" else (), _look),
    ):
        for name in names:
            original = getattr(module, name)
            wrap_function(module, name, hook)
            _take_place_of(original, getattr(module, name))
    replace_in_builtin_type(os.DirEntry, "stat", _watching_entries(os.DirEntry.stat))
    for call in known.NATIVE_CALLS:
        when_imported(call.module, functools.partial(_watch_native_call, call))


def _take_place_of(original: Any, stand_in: Any) -> None:
    for capable in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if original in capable:
            capable.add(stand_in)
    # From Python 3.13, Path.glob keeps its own references.
    if globber := getattr(glob, "_StringGlobber", None):
        for name in list(vars(globber)):
            if getattr(globber, name) is original:
                setattr(globber, name, stand_in)


def _located(path: Any, folder: int | None = None) -> Any:
    """A path that is given as a descriptor, or relative to that of a folder, as an ordinary one."""
    if isinstance(path, int):
        return _path_of_descriptor(path)
    if folder is None or folder < 0:
        return path
    return os.path.join(_path_of_descriptor(folder), os.fsdecode(path))


def _path_of_descriptor(descriptor: int) -> str:
    with paused():
        if sys.platform == "darwin":
            import fcntl

            return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
        return os.readlink(f"/proc/self/fd/{descriptor}")


def _on_open(tracker: Tracker, file: Any, _mode: object, flags: int) -> None:
    if isinstance(file, int):
        return
    if not flags & (os.O_TRUNC | os.O_EXCL | os.O_WRONLY):
        tracker.read("file", file)
    if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
        with paused():
            is_folder = os.path.isdir(file)  # as for a temporary file, which has no name of its own
        if not is_folder:
            tracker.write("append" if flags & os.O_APPEND else "file", file)


def _on_listing(tracker: Tracker, folder: Any) -> None:
    is_import = next(owners.callers()).f_code.co_filename.startswith("<frozen importlib")  # it has a hook of its own
    if not is_import and not owners.asked_through(("importlib.metadata",)):
        tracker.read("listing", _located("." if folder is None else folder))


def _on_rename(tracker: Tracker, source: Any, target: Any, source_folder: int, target_folder: int) -> None:
    source = _located(source, source_folder)
    tracker.read("tree", source)
    tracker.write("tree", source)
    tracker.write("tree", _located(target, target_folder))


def _on_link(tracker: Tracker, source: Any, target: Any, source_folder: int, target_folder: int) -> None:
    tracker.read("file", _located(source, source_folder))
    tracker.write("file", _located(target, target_folder))


def _on_truncate(tracker: Tracker, file: Any, _length: int) -> None:
    if not isinstance(file, int):  # a descriptor was noted when it was opened
        tracker.read("file", file)
        tracker.write("file", file)


def _on_native_copy(tracker: Tracker, source: str, target: str, _flags: int) -> None:
    tracker.read("file", source)
    tracker.write("file", target)


def _on_database(tracker: Tracker, database: Any) -> None:
    tracker.cannot_see(Unseen.FILES, "it uses SQLite")  # even one in memory can attach files


def _on_native_library(tracker: Tracker, _name: object) -> None:
    asker = owners.asker()
    if not owners.is_known(asker) and not owners.known_library_is_loading():
        subject = "native code" if asker == owners.COURSE else asker
        tracker.cannot_see(Unseen.FILES, f"{subject} can read files without Python seeing it")


EVENTS: dict[str, Callable[..., None]] = {
    "open": _on_open,
    "os.listdir": _on_listing,
    "os.scandir": _on_listing,
    "os.rename": _on_rename,
    "os.link": _on_link,
    "os.truncate": _on_truncate,
    "os.remove": lambda tracker, path, folder: tracker.write("file", _located(path, folder)),
    "os.rmdir": lambda tracker, path, folder: tracker.write("kind", _located(path, folder)),
    "os.mkdir": lambda tracker, path, _mode, folder: tracker.write("kind", _located(path, folder)),
    "os.symlink": lambda tracker, target, path, folder: tracker.link(_located(path, folder), target),
    "_winapi.CopyFile2": _on_native_copy,
    "tempfile.mkstemp": Tracker.make_scratch,
    "tempfile.mkdtemp": Tracker.make_scratch,
    "sqlite3.connect": _on_database,
    "ctypes.dlopen": _on_native_library,
}


def _open(original: Any, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> Any:
    """The audit event leaves out dir_fd."""
    if dir_fd is None or not (tracker := current()):
        return original(path, flags, mode, dir_fd=dir_fd)
    _on_open(tracker, _located(path, dir_fd), None, flags)
    with paused():
        return original(path, flags, mode, dir_fd=dir_fd)


def _stat(original: Any, path: Any, **options: Any) -> Any:
    if not isinstance(path, int) and (tracker := current()):
        _note_look(tracker, _located(path, options.get("dir_fd")), gives_status=True)
    return original(path, **options)


def _look(original: Any, path: Any, *args: Any, **options: Any) -> Any:
    if not isinstance(path, int) and (tracker := current()):
        _note_look(tracker, _located(path, options.get("dir_fd")), gives_status=False)
    return original(path, *args, **options)


def _watching_entries(original: Any) -> Any:
    def stat(entry: os.DirEntry[str], *, follow_symlinks: bool = True) -> Any:
        if tracker := current():
            if entry.path != entry.name:
                _note_look(tracker, entry.path, gives_status=True)
            elif not owners.is_known(owners.asker()) and not owners.asked_through(("shutil", "os")):
                tracker.cannot_see(Unseen.FILES, "it lists a folder by its descriptor")
        return original(entry, follow_symlinks=follow_symlinks)

    return stat


def _note_look(tracker: Tracker, path: Any, gives_status: bool) -> None:
    """A file's time differs in every checkout, so it is an input only where the page's own code may use it."""
    frames = owners.callers_up_to_asker()
    helpers = {frame.f_code.co_name for frame in frames[:-1]}
    by_library = not frames or owners.is_known(owners.owner_of(frames[-1].f_code.co_filename))
    if gives_status and by_library and _was_handed_stat(frames):
        by_library = False
    if "getsize" in helpers:
        tracker.read("size", path)
    elif helpers & {"getmtime", "getctime"} or (gives_status and not by_library and not helpers & _ASK_ONLY_THE_KIND):
        tracker.read("status", path)
    else:
        tracker.read("kind", path, incidental=by_library or bool(helpers & _PREPARE_TO_WRITE))


def _was_handed_stat(frames: list[FrameType]) -> bool:
    """Code that calls stat() without naming it does so for the page, as in `paths.map(os.stat)`."""
    codes = [frame.f_code for frame in frames if frame.f_code.co_name not in ("stat", "lstat")]
    return bool(codes) and not any("stat" in name for name in (*codes[0].co_names, *codes[0].co_varnames))


def _sorted_names(original: Any, path: Any = None) -> list[Any]:
    """Each disk lists a folder in its own order. Sorted, a glob gives the same page everywhere."""
    return sorted(original(path))


class _SortedEntries:
    def __init__(self, original: Any, path: Any = None) -> None:
        with original(path) as entries:
            self._entries = iter(sorted(entries, key=lambda entry: entry.name))

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def close(self, *_: object) -> None:
        """The real listing is closed already."""

    __enter__, __exit__ = __iter__, close


def _watch_native_call(call: known.NativeCall, module: ModuleType) -> None:
    *classes, name = call.function.split(".")
    holder = getattr(module, classes[0], None) if classes else module
    if (original := getattr(holder, name, None)) is None:  # not in this version
        return

    @functools.wraps(original)
    def watched(*args: Any, **kwargs: Any) -> Any:
        if tracker := current():
            argument = args[call.position] if call.position < len(args) else kwargs.get(call.parameter)
            _note_native_access(tracker, call.access, argument)
        return original(*args, **kwargs)

    setattr(holder, name, watched)


def _note_native_access(tracker: Tracker, access: known.Access, argument: Any) -> None:
    if access == known.FETCHES:
        if _has_address(argument):
            tracker.cannot_see(Unseen.NETWORK, "a chart loads its data from an address")
        return
    for path in _paths_in(argument):
        if "://" in path:
            tracker.cannot_see(Unseen.NETWORK, "it uses the network")
        elif access == known.WRITES:
            tracker.write("tree", path)
        elif access == known.READS_FAMILY:
            path = path.partition("?")[0].partition("#")[0]  # XGBoost takes options after the name
            tracker.read("tree", path)
            tracker.read("family", path)
        else:
            tracker.read("tree", path)


def _paths_in(argument: Any) -> list[str]:
    """An argument may be a path, a list of paths, settings of which some are paths, or data."""
    if isinstance(argument, dict):
        argument = [value for name, value in argument.items() if "file" in str(name) or "forced" in str(name)]
    values = argument if isinstance(argument, list | tuple) else [argument]
    paths = [value for value in values if isinstance(value, str | bytes | os.PathLike) and value]
    return [os.path.expanduser(os.fsdecode(path)) for path in paths]


def _has_address(specification: Any) -> bool:
    if isinstance(specification, str):
        return '"url"' in specification
    if isinstance(specification, dict):
        parts = [part for name, part in specification.items() if name not in ("datasets", "values")]
        return "url" in specification or any(_has_address(part) for part in parts if not isinstance(part, str))
    return isinstance(specification, list) and any(_has_address(part) for part in specification)
