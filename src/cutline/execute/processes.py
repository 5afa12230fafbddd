"""Gives each page a process of its own, so that no page can affect another.

On Linux a page is a fork of a warm process that has loaded its libraries. Elsewhere forking is unsafe or missing, so
each page gets a new Python.
"""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from cutline.execute.jobs import THREAD_VARIABLES, WORKER_VARIABLES, Job, Plan, Stage, send

_MOST_FORK_SERVERS = 24


class Channel(NamedTuple):
    to_page: IO[bytes]
    replies: IO[bytes]
    exit_status: Callable[[], int]  # for when the replies break off


def page_processes() -> "Forks | Spawns":
    return Forks() if sys.platform == "linux" and os.environ.get("CUTLINE_WORKERS") != "spawn" else Spawns()


class Forks:
    """A tree of fork servers, one for each beginning of a plan that a page has had."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), False
        self._root: subprocess.Popen[bytes] | None = None
        self._servers: dict[Plan, socket.socket] = {}  # the least recently used first

    def warm(self, pages: int) -> None:
        with self._lock:
            self._server_for(())

    def expect(self, plan: Plan) -> None:
        with self._lock:
            self._server_for(plan)

    @contextlib.contextmanager
    def running(self, job: Job, plan: Plan) -> Iterator[Channel]:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as replies, ours.makefile("wb") as jobs:
            with self._lock, theirs:
                _request_fork(self._server_for(plan), (), theirs)
            send(jobs, job)
            yield Channel(jobs, replies, lambda: 1)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop_servers()

    def _server_for(self, plan: Plan) -> socket.socket:
        if self._closed:
            raise BrokenPipeError
        server = self._servers.pop(plan, None)
        if server and _has_hung_up(server):
            server.close()
            server = None
        if server is None:
            server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                if plan:
                    _request_fork(self._server_for(plan[:-1]), plan[-1], theirs)
                else:
                    self._stop_servers()
                    self._root = _start_worker("fork", theirs)
        self._servers[plan] = server
        if len(self._servers) > _MOST_FORK_SERVERS:
            self._servers.pop(next(plan for plan in self._servers if plan)).close()
        return server

    def _stop_servers(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
        if self._root:
            kill(self._root.pid)
            threading.Thread(target=self._root.communicate, daemon=True).start()  # freeing its memory takes a while
            self._root = None


def _request_fork(server: socket.socket, modules: Stage, line: socket.socket) -> None:
    socket.send_fds(server, [pickle.dumps(modules)], [line.fileno()])


def _has_hung_up(server: socket.socket) -> bool:
    try:
        server.recv(1, socket.MSG_DONTWAIT)  # a server never writes
    except BlockingIOError:
        return False
    except OSError:
        pass
    return True


class _Spare(NamedTuple):
    process: "subprocess.Popen[bytes]"
    modules: frozenset[str]


class Spawns:
    """New Pythons, started ahead of their pages where there is time."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), False
        self._spares: list[_Spare] = []
        self._busy: set[subprocess.Popen[bytes]] = set()

    def warm(self, pages: int) -> None:
        with self._lock:
            while sum(not spare.modules for spare in self._spares) < pages:
                self._spares.append(_Spare(self._start(), frozenset()))

    def expect(self, plan: Plan) -> None:
        """Keeps two spares ready, as a second save may come before a new one has loaded."""
        modules = _modules_of(plan)
        with self._lock:
            for other in [
                spare
                for spare in self._spares
                if spare.modules and (spare.modules != set(modules) or spare.process.poll() is not None)
            ]:
                self._spares.remove(other)
                _stop(other.process)
            while sum(bool(spare.modules) for spare in self._spares) < 2:
                process = self._take_spare(frozenset())
                assert process.stdin
                with contextlib.suppress(OSError):  # one that has died is passed over when its turn comes
                    send(process.stdin, (modules, True))
                self._spares.append(_Spare(process, frozenset(modules)))

    @contextlib.contextmanager
    def running(self, job: Job, plan: Plan) -> Iterator[Channel]:
        modules = _modules_of(plan)
        with self._lock:
            process = self._take_spare(frozenset(modules))
            self._busy.add(process)
        assert process.stdin and process.stdout
        with process:
            try:
                send(process.stdin, (modules, False))
                send(process.stdin, job)
                yield Channel(process.stdin, process.stdout, process.wait)
            finally:
                with self._lock:
                    self._busy.remove(process)
                    kill(process.pid)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._busy:
                kill(process.pid)
            while self._spares:
                _stop(self._spares.pop().process)

    def _take_spare(self, modules: frozenset[str]) -> "subprocess.Popen[bytes]":
        """The one that has loaded most of these modules, and no others."""
        fitting = [spare for spare in self._spares if spare.modules <= modules and spare.process.poll() is None]
        if not fitting:
            return self._start()
        best = max(fitting, key=lambda spare: len(spare.modules))
        self._spares.remove(best)
        return best.process

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise BrokenPipeError
        return _start_worker("spawn", subprocess.PIPE)


def _modules_of(plan: Plan) -> list[str]:
    """It is never empty, which tells a spare that has been sent its modules from one that has not."""
    return ["cutline", *(module for stage in plan for module in stage)]


def _start_worker(mode: str, jobs: Any) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", "cutline.execute.worker", mode]
    environment = THREAD_VARIABLES | os.environ | WORKER_VARIABLES
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        from cutline.execute.windows import apart_from_the_console

        apart = apart_from_the_console()
    return subprocess.Popen(command, stdin=jobs, stdout=subprocess.PIPE, env=environment, **apart)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    kill(process.pid)
    process.communicate()


def kill(process: int) -> None:
    """The process and everything that its cells started."""
    with contextlib.suppress(OSError):  # it has ended
        if sys.platform == "win32":
            os.kill(process, signal.SIGTERM)
        else:
            os.killpg(process, signal.SIGKILL)
