"""Hooks on other processes and the network. Python workers, such as joblib's, are tracked like the page itself."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from cutline.execute import known
from cutline.execute.inputs import Unseen
from cutline.execute.tracking import owners
from cutline.execute.tracking.journal import Journal
from cutline.execute.tracking.patching import when_imported, wrap_function
from cutline.execute.tracking.tracker import Guard, Tracker, current


def install() -> None:
    for module in known.HANDSHAKES:
        when_imported(module, _join_handshake)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_track_fork)
        when_imported("multiprocessing.util", _let_resource_trackers_outlive_the_page)


def _on_program(tracker: Tracker, *_: object) -> None:
    if not owners.asked_through(known.MAY_START_PROGRAMS) and not owners.known_library_is_loading():
        tracker.cannot_see(Unseen.FILES, "it starts another program", by_program=True)


def _on_fork(tracker: Tracker) -> None:
    tracker.journal_for_workers()


def _on_network(tracker: Tracker, *_: object) -> None:
    tracker.cannot_see(Unseen.NETWORK, "it uses the network")


def _on_connect(tracker: Tracker, _socket: object, address: object) -> None:
    is_between_workers = isinstance(address, str) and owners.asked_through(known.PYTHON.launchers)
    if not is_between_workers:
        _on_network(tracker)


EVENTS: dict[str, Callable[..., None]] = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.forkpty", "os.startfile"),
        _on_program,
    ),
    **dict.fromkeys(("socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"), _on_network),
    "socket.connect": _on_connect,
    "os.fork": _on_fork,
}


def _track_fork() -> None:
    if tracker := current():
        tracker.become_worker()


def _let_resource_trackers_outlive_the_page(module: ModuleType) -> None:
    """They free the workers' shared memory once the page ends, which they can't if they are killed with its group."""

    def spawn(original: Any, program: Any, arguments: list[Any], descriptors: Any) -> Any:
        *command, code = arguments
        if command[-1:] == ["-c"] and "resource_tracker import main" in code:
            arguments = [*command, f"import os; os.setsid(); {code}"]
        return original(program, arguments, descriptors)

    wrap_function(module, "spawnv_passfds", spawn)


def _join_handshake(module: ModuleType) -> None:
    prepare = module.get_preparation_data

    @functools.wraps(prepare)
    def prepare_with_tracking(*args: Any, **kwargs: Any) -> Any:
        data = prepare(*args, **kwargs)
        if tracker := current():
            data["cutline"] = _TrackWhenUnpickled(tracker)
        return data

    module.get_preparation_data = prepare_with_tracking  # type: ignore[attr-defined]


class _TrackWhenUnpickled:
    def __init__(self, tracker: Tracker) -> None:
        self._arguments = tracker.root, tracker.guard, tracker.journal_for_workers()

    def __reduce__(self) -> tuple[Any, ...]:
        return _track_worker, self._arguments


def _track_worker(root: Path, guard: Guard | None, journal: Journal) -> None:
    from cutline.execute.tracking import track

    track(Tracker(root, guard, journal))
