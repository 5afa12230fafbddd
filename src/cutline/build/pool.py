"""Runs pages in worker processes, one page at a time on each core, and stops those that overrun."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

from cutline.build.jobs import Computed, Job, prose_only
from cutline.errors import Fault

_MOST_WORKERS = 16


class Pool:
    """Workers start on demand and stay warm until the pool is closed."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[Job, Computed]] = queue.SimpleQueue()
        self._waiting = 0
        self._software = ""

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, software: str) -> None:
        """Drops workers that loaded other libraries than are installed now, or that an interrupted build left busy."""
        if software != self._software or self._waiting:
            self.close()
        self._software = software

    def warm(self, pages: int = _MOST_WORKERS) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        while len(self._workers) < min(pages, cores, _MOST_WORKERS):
            self._workers.append(_Worker(self._jobs, self._results))

    def submit(self, job: Job) -> None:
        self._waiting += 1
        self.warm(self._waiting)
        self._jobs.put(job)

    def results(self, timeout: float) -> Iterator[tuple[Job, Computed]]:
        """Each submitted job as it ends. `timeout` is the seconds allowed for one cell or expression."""
        while self._waiting:
            for worker in self._workers:
                worker.stop_if_late(timeout)
            with contextlib.suppress(queue.Empty):
                result = self._results.get(timeout=0.05)
                self._waiting -= 1
                yield result

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
            self._jobs.put(None)
        self._workers, self._jobs, self._results, self._waiting = [], queue.SimpleQueue(), queue.SimpleQueue(), 0


class _Worker:
    """One process, and the thread that talks to it."""

    def __init__(
        self, jobs: "queue.SimpleQueue[Job | None]", results: "queue.SimpleQueue[tuple[Job, Computed]]"
    ) -> None:
        self._jobs, self._results = jobs, results
        self._lock, self._closed = threading.Lock(), False
        self._step_started: float | None = None
        self._overran = 0.0
        self._process = _start_process()
        threading.Thread(target=self._serve, daemon=True).start()

    def stop_if_late(self, timeout: float) -> None:
        started = self._step_started
        if started is not None and time.monotonic() - started > timeout:
            self._overran, self._step_started = timeout, None
            with self._lock:
                _kill(self._process)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            _kill(self._process)

    def _serve(self) -> None:
        while (job := self._jobs.get()) is not None and not self._closed:
            computed, reusable = self._run(job)
            self._step_started, self._overran = None, 0
            self._results.put((job, computed))
            if not reusable:
                with self._lock:
                    self._release()
                    if not self._closed:
                        self._process = _start_process()
        with self._lock:
            self._release()

    def _run(self, job: Job) -> tuple[Computed, bool]:
        process, step = self._process, 0
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            while True:
                kind, value = pickle.load(process.stdout)
                if kind == "step":
                    step, self._step_started = value, time.monotonic()
                elif kind == "ended":
                    status = value
                    break
                else:
                    return value, kind == "done"
        except (OSError, EOFError, pickle.UnpicklingError):
            status = process.wait()
        if self._overran:
            message = (
                f"This code ran past the time limit of {self._overran:g} s and was stopped. Fix it, or allow more "
                "with --timeout or with timeout in cutline.toml."
            )
        else:
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            message = f"Python {cause} while running this code. Look for an exit call, a crash or a lack of memory."
        return prose_only(-1, [Fault(message, job.file, job.lines[step])]), False

    def _release(self) -> None:
        _kill(self._process)
        with contextlib.suppress(OSError), self._process:  # closes the pipes and waits
            pass


def _start_process() -> "subprocess.Popen[bytes]":
    # A fixed hash seed gives sets one order, and so gives the same page every time.
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    command = [sys.executable, "-P", "-m", "cutline.build.runner.worker"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """The process and everything that its cells started."""
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
