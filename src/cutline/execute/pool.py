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
from cutline.execute.jobs import Computed, Job, Plan, Restored, nothing_computed

if TYPE_CHECKING:
    from cutline.execute.processes import Forks, Spawns

_MOST_AT_ONCE = 16
_SLOW_SECONDS = 0.5


class Interrupted(Exception):
    """The pages that were running are no longer wanted."""


class Pool:
    """Starts nothing until it is needed, and then stays warm until it is closed."""

    def __init__(self, expects_edits: bool = False) -> None:
        self._expects_edits = expects_edits
        self.interruption = threading.Event()  # another thread sets it to end `results` early
        self._software = ""
        self._processes: Forks | Spawns | None = None
        self._threads = 0
        self._runs: list[_Run] = []  # submitted, and not yet given back
        self._waiting: queue.SimpleQueue[_Run | None] = queue.SimpleQueue()
        self._ended: queue.SimpleQueue[tuple[_Run, Computed]] = queue.SimpleQueue()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, software: str) -> None:
        """Stops what an interrupted build left running, and starts afresh if other libraries are installed now."""
        self.cancel()
        if self._software not in ("", software):
            self.close()
        self._software = software

    def warm(self, pages: int = _MOST_AT_ONCE) -> None:
        from cutline.execute.processes import page_processes

        self._processes = self._processes or page_processes()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        wanted = min(pages, cores, _MOST_AT_ONCE)
        if not self._runs:
            self._processes.warm(wanted)
        while self._threads < wanted:
            self._threads += 1
            threading.Thread(target=self._follow_pages, args=(self._processes, self._waiting), daemon=True).start()

    def expect(self, plan: Plan) -> None:
        """Loads the libraries of a page that is likely to run soon."""
        self.warm(1)
        assert self._processes
        self._processes.expect(plan)

    def submit(self, job: Job) -> None:
        self.warm(len(self._runs) + 1)
        self._runs.append(_Run(job))
        self._waiting.put(self._runs[-1])

    def results(self, timeout: float) -> Iterator[tuple[Job, Computed]]:
        """Each submitted job as it ends. `timeout` is the seconds allowed for one cell or expression."""
        while self._runs:
            if self.interruption.is_set():
                raise Interrupted
            for run in self._runs:
                run.stop_if_late(timeout)
            if self._expects_edits and len(self._runs) == 1:
                self._prepare_successor(self._runs[0])
            try:
                run, computed = self._ended.get(timeout=0.02)
            except queue.Empty:
                continue
            if run in self._runs:
                self._runs.remove(run)
                yield run.job, computed

    def running_steps(self) -> list[tuple[Place, float]]:
        """Where each running page is, and for how many seconds it has been there. Any thread may ask."""
        return [(run.place, time.monotonic() - run.since) for run in list(self._runs) if run.process]

    def cancel(self) -> None:
        while self._runs:
            self._runs.pop().stop()

    def close(self) -> None:
        self.cancel()
        if self._processes:
            self._processes.close()
        for _ in range(self._threads):
            self._waiting.put(None)
        self._processes, self._threads, self._waiting = None, 0, queue.SimpleQueue()

    def _prepare_successor(self, run: "_Run") -> None:
        """The time that a slow page takes is enough to get ready for its next edit."""
        from cutline.execute.preloading import plan_for

        if run.process and not run.has_successor and time.monotonic() - run.since > _SLOW_SECONDS:
            run.has_successor = True
            self.expect(plan_for(run.job))

    def _follow_pages(self, processes: "Forks | Spawns", waiting: "queue.SimpleQueue[_Run | None]") -> None:
        while run := waiting.get():
            if not run.stopped:
                self._ended.put((run, run.follow(processes)))


class _Run:
    """One job, from its submission to its end."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.process = 0  # while the page runs
        self._places = [step.at for step in job.every_step]
        self.place = self._places[0]
        self.since = 0.0  # when its current step began
        self.stopped = self.has_successor = False
        self._time_limit = 0.0  # once it has been passed

    def stop_if_late(self, timeout: float) -> None:
        if self.process and time.monotonic() - self.since > timeout:
            self._time_limit = timeout
            self.stop()

    def stop(self) -> None:
        from cutline.execute.processes import kill

        self.stopped = True
        if process := self.process:
            kill(process)

    def follow(self, processes: "Forks | Spawns") -> Computed:
        computed = self._attempt(processes, self.job)
        if computed.restored is Restored.FAILED:
            return self._attempt(processes, self.job.without_restoring())
        return computed

    def _attempt(self, processes: "Forks | Spawns", job: Job) -> Computed:
        reply: Computed | int = 1
        with contextlib.suppress(OSError), processes.running(job) as (replies, exit_status):
            try:
                while not isinstance(message := pickle.load(replies), Computed | int):
                    process, step = message
                    self.place, self.since = self._places[step], time.monotonic()
                    self.process = process
                    if self.stopped:  # before there was a process to kill
                        self.stop()
                reply = message
            except (EOFError, pickle.UnpicklingError):
                reply = exit_status()
        self.process = 0
        return reply if isinstance(reply, Computed) else nothing_computed([self._explain(reply)])

    def _explain(self, status: int) -> Fault:
        from cutline.execute.streams import FLOOD_BYTES, FLOOD_STATUS

        if self._time_limit:
            cause = f"This code ran past the time limit of {self._time_limit:g} s and was stopped."
            return Fault(cause, "Fix it, or allow more with --timeout or with timeout in cutline.toml.", self.place)
        if status == FLOOD_STATUS:
            cause = f"This code printed more than the limit of {FLOOD_BYTES // 10**6} MB and was stopped."
            return Fault(cause, "Look for a loop that never ends, or print less.", self.place)
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        remedy = "Look for an exit call, a crash or a lack of memory."
        return Fault(f"Python {ending} while running this code.", remedy, self.place)
