"""Runs pages, one on each core, and stops those that overrun."""

import contextlib
import os
import pickle
import queue
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cutline.errors import Fault, Place
from cutline.execute.jobs import Computed, Job, prose_only

if TYPE_CHECKING:
    from cutline.execute.processes import Processes

_MOST_AT_ONCE = 16


class Pool:
    """Starts nothing until it is needed, and then stays warm until it is closed."""

    def __init__(self) -> None:
        self._software = ""
        self._reset()

    def _reset(self) -> None:
        self._processes: Processes | None = None
        self._slots: list[_Slot] = []
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[tuple[Job, Computed]] = queue.SimpleQueue()
        self._waiting = 0

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, software: str) -> None:
        """Starts afresh if other libraries are installed now, or if an interrupted build left pages running."""
        if software != self._software or self._waiting:
            self.close()
        self._software = software

    def warm(self, pages: int = _MOST_AT_ONCE) -> None:
        from cutline.execute.processes import Processes

        self._processes = self._processes or Processes()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        wanted = min(pages, cores, _MOST_AT_ONCE)
        if not self._waiting:
            self._processes.warm(wanted)
        while len(self._slots) < wanted:
            self._slots.append(_Slot(self._processes, self._jobs, self._results))

    def submit(self, job: Job) -> None:
        self.warm(self._waiting + 1)
        self._waiting += 1
        self._jobs.put(job)

    def results(self, timeout: float) -> Iterator[tuple[Job, Computed]]:
        """Each submitted job as it ends. `timeout` is the seconds allowed for one cell or expression."""
        while self._waiting:
            for slot in self._slots:
                slot.stop_if_late(timeout)
            try:
                result = self._results.get(timeout=0.05)
            except queue.Empty:
                continue
            self._waiting -= 1
            yield result

    def close(self) -> None:
        if self._processes:
            self._processes.close()
        for slot in self._slots:
            slot.stop()
            self._jobs.put(None)
        self._reset()


class _Slot:
    """A thread that follows one page at a time."""

    def __init__(
        self,
        processes: "Processes",
        jobs: "queue.SimpleQueue[Job | None]",
        results: "queue.SimpleQueue[tuple[Job, Computed]]",
    ) -> None:
        self._processes, self._jobs, self._results = processes, jobs, results
        self._running: tuple[int, float] | None = None  # the page's process, and when its current step began
        self._overran = 0.0
        threading.Thread(target=self._serve, daemon=True).start()

    def stop_if_late(self, timeout: float) -> None:
        if (running := self._running) and time.monotonic() - running[1] > timeout:
            self._overran = timeout
            self.stop()

    def stop(self) -> None:
        from cutline.execute.processes import kill

        if running := self._running:
            kill(running[0])

    def _serve(self) -> None:
        while (job := self._jobs.get()) is not None:
            computed = self._run(job)
            self._running, self._overran = None, 0
            self._results.put((job, computed))

    def _run(self, job: Job) -> Computed:
        step, status = 0, 1
        with contextlib.suppress(OSError), self._processes.running(job) as (replies, exit_status):
            try:
                while not isinstance(reply := pickle.load(replies), Computed | int):
                    page_process, step = reply
                    self._running = page_process, time.monotonic()
            except (EOFError, pickle.UnpicklingError):
                reply = exit_status()
            if isinstance(reply, Computed):
                return reply
            status = reply
        if self._overran:
            message = (
                f"This code ran past the time limit of {self._overran:g} s and was stopped. Fix it, or allow more "
                "with --timeout or with timeout in cutline.toml."
            )
        else:
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            message = f"Python {cause} while running this code. Look for an exit call, a crash or a lack of memory."
        return prose_only(-1, [Fault(message, at=Place(job.file, job.lines[step]))])
