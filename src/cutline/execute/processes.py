"""Gives each page a process of its own, so that no page can affect another.

On Linux one warm process loads the libraries and forks for each page. Elsewhere forking is unsafe or missing, so
each page gets a new Python.
"""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from cutline.execute.jobs import WORKER_VARIABLES, Job, send


class Channel(NamedTuple):
    replies: IO[bytes]
    exit_status: Callable[[], int]  # for when the replies break off


class Processes:
    def __init__(self) -> None:
        self._forks = sys.platform == "linux" and os.environ.get("CUTLINE_WORKERS") != "spawn"
        self._lock, self._closed = threading.Lock(), False
        self._alive: set[subprocess.Popen[bytes]] = set()
        self._spares: list[subprocess.Popen[bytes]] = []
        self._parent: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def warm(self, pages: int) -> None:
        with self._lock:
            if self._forks:
                self._warm_parent()
            while not self._forks and len(self._spares) < pages:
                self._spares.append(self._start("spawn", subprocess.PIPE))

    @contextlib.contextmanager
    def running(self, job: Job) -> Iterator[Channel]:
        with self._forked(job) if self._forks else self._spawned(job) as channel:
            yield channel

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._alive:
                kill(process.pid)
            for process in self._spares + ([self._parent[0]] if self._parent else []):
                process.communicate()
            if self._parent:
                self._parent[1].close()

    @contextlib.contextmanager
    def _forked(self, job: Job) -> Iterator[Channel]:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as replies, ours.makefile("wb") as jobs:
            with self._lock, theirs:
                parent, control = self._warm_parent()
                socket.send_fds(control, [b"."], [theirs.fileno()])
            send(jobs, job)
            yield Channel(replies, lambda: parent.poll() or 1)

    @contextlib.contextmanager
    def _spawned(self, job: Job) -> Iterator[Channel]:
        with self._lock:
            process = self._spares.pop(0) if self._spares else self._start("spawn", subprocess.PIPE)
        assert process.stdin and process.stdout
        with process:
            try:
                send(process.stdin, job)
                yield Channel(process.stdout, process.wait)
            finally:
                with self._lock:
                    self._alive.remove(process)
                    kill(process.pid)

    def _warm_parent(self) -> "tuple[subprocess.Popen[bytes], socket.socket]":
        if self._parent is None or self._parent[0].poll() is not None:
            self._alive.clear()
            ours, theirs = socket.socketpair()
            with theirs:
                self._parent = self._start("fork", theirs), ours
        return self._parent

    def _start(self, mode: str, jobs: Any) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise BrokenPipeError
        environment = os.environ | WORKER_VARIABLES
        command = [sys.executable, "-P", "-m", "cutline.execute.worker", mode]
        process = subprocess.Popen(command, stdin=jobs, stdout=subprocess.PIPE, env=environment, start_new_session=True)
        self._alive.add(process)
        return process


def kill(process: int) -> None:
    """The process and everything that its cells started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process, signal.SIGKILL)
