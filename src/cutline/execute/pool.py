"""Runs pages, one on each core. A page that waits for its turn leaves its core to another."""

import os
import queue
import sys
import threading
import time
from typing import TYPE_CHECKING

from cutline.errors import Place
from cutline.execute.jobs import Plan
from cutline.execute.remote import Servers
from cutline.execute.run import Run

if TYPE_CHECKING:
    from cutline.execute.processes import Forks, Spawns

_MOST_AT_ONCE = 16
_MOST_WAITING = 6  # each holds its memory
_SLOW_SECONDS = 0.5
_SECONDS_BEFORE_NOTE = 2


class Interrupted(Exception):
    """The pages that were running are no longer wanted."""


class Pool:
    """Starts nothing until it is needed, and then stays warm until it is closed."""

    def __init__(self, expects_edits: bool = False) -> None:
        self.expects_edits = expects_edits
        self.interruption = threading.Event()  # another thread sets it to end `next_ended` early
        self.servers = Servers()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._cores = min(cores, _MOST_AT_ONCE)
        self._software = ""
        self._timeout = float("inf")
        self._processes: Forks | Spawns | None = None
        self._runs: list[Run] = []  # submitted, and not yet ended
        self._lock = threading.RLock()
        self._ended: queue.SimpleQueue[Run] = queue.SimpleQueue()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, software: str) -> None:
        """Starts afresh if other libraries are installed now."""
        if self._software not in ("", software):
            self.close()
        self._software = software
        if not self.expects_edits:  # a preview asks the servers once, and any other build every time
            self.servers = Servers()

    def warm(self, pages: int = _MOST_AT_ONCE) -> None:
        from cutline.execute.processes import page_processes

        self._processes = self._processes or page_processes()
        if not self._runs:
            self._processes.warm(min(pages, self._cores))

    def expect(self, plan: Plan) -> None:
        """Loads the libraries of a page that is likely to run soon."""
        self.warm(1)
        assert self._processes
        self._processes.expect(plan)

    def submit(self, run: Run) -> None:
        self.warm(1)
        run.on_wait, run.on_obstruction = self.start, self._clear_the_way
        with self._lock:
            self._runs.append(run)

    def start(self) -> None:
        """Call it once a batch has been submitted, so that its slowest pages come first."""
        with self._lock:
            while run := self._next_to_start():
                run.has_started = True
                threading.Thread(target=self._follow, args=(run, self._processes, self._ended), daemon=True).start()

    def is_loading(self) -> bool:
        """Whether the first page still waits for its libraries, which leaves a core free."""
        return self._ended.empty() and not any(run.process for run in list(self._runs))

    def next_ended(self, timeout: float) -> Run:
        """Waits for a run to end. `timeout` is the seconds allowed for one cell or expression."""
        self._timeout = timeout
        while not self.interruption.is_set():
            runs = list(self._runs)
            for run in runs:
                run.stop_if_late(timeout)
            if self.expects_edits and len(runs) == 1:
                self._prepare_successor(runs[0])
            try:
                return self._ended.get(timeout=0.02)
            except queue.Empty:
                continue
        raise Interrupted

    def running_steps(self) -> list[tuple[Place, float, bool]]:
        """Where each running page is, for how many seconds, and whether it is only finishing. Any thread may ask."""
        running = [run for run in list(self._runs) if run.process and not run.is_waiting]
        return [(run.place, time.monotonic() - run.since, run.is_stopped) for run in running]

    def cancel(self) -> None:
        """Stops every run, and waits for one that is writing. A second Ctrl-C ends that too."""
        with self._lock:
            runs, self._ended = self._runs, queue.SimpleQueue()
            self._runs = [run for run in runs if run.has_started]
        try:
            for run in runs:
                run.stop()
            for run in runs:
                self._wait_for_writes(run)
        finally:
            for run in runs:
                run.kill()
            self._runs = []

    def close(self) -> None:
        try:
            self.cancel()
        finally:
            if self._processes:
                self._processes.close()
            self._processes = None

    def _clear_the_way(self, run: Run) -> None:
        """Later pages have changed nothing, so they can start again, and one by one they would not be running yet."""
        for other in list(self._runs):
            if other.process and other.position > run.position:
                other.give_up(f"it may have had a file open that {run.job.file} moves or removes")

    def _wait_for_writes(self, run: Run) -> None:
        if run.has_side_effects and not run.has_ended.wait(_SECONDS_BEFORE_NOTE):
            print(f"Waiting for {run.place} to finish writing. Ctrl-C stops it at once.", file=sys.stderr, flush=True)
            while not run.has_ended.wait(0.05):
                run.stop_if_late(self._timeout)

    def _prepare_successor(self, run: Run) -> None:
        """The time that a slow page takes is enough to get ready for its next edit."""
        if run.process and not run.has_successor and time.monotonic() - run.since > _SLOW_SECONDS:
            run.has_successor = True
            self.expect(run.plan)

    def _next_to_start(self) -> Run | None:
        """The slowest page, or the earliest if others are waiting for it."""
        started = [run for run in self._runs if run.has_started]
        waiting = sum(run.is_waiting for run in started)
        if len(started) == len(self._runs) or len(started) - waiting >= self._cores:
            return None
        earliest = min(self._runs, key=lambda run: run.position)
        if waiting and not earliest.has_started:
            return earliest
        if waiting >= _MOST_WAITING:
            return None
        return max((run for run in self._runs if not run.has_started), key=lambda run: run.seconds)

    def _follow(self, run: Run, processes: "Forks | Spawns", ended: "queue.SimpleQueue[Run]") -> None:
        try:
            if not run.is_stopped:
                run.follow(processes)
        finally:
            run.has_ended.set()
            with self._lock:
                self._runs = [other for other in self._runs if other is not run]
            ended.put(run)
            self.start()
