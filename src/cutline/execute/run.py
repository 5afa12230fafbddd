"""The build's side of one page's run: it follows the page, gives it its turn, and stops it."""

import os
import pickle
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

from cutline.errors import Fault, Place
from cutline.execute.inputs import Footprint, Input, describe_change, signature, state_of
from cutline.execute.jobs import (
    NO,
    STOP,
    YES,
    Began,
    Computed,
    Job,
    Obstructed,
    Plan,
    Restored,
    TurnRequest,
    nothing_computed,
)
from cutline.execute.write_set import WriteSet

if TYPE_CHECKING:
    from cutline.execute.drafts import Drafts
    from cutline.execute.processes import Forks, Spawns

_SECONDS_UNNOTICED = 0.01
_TIMING_MAGIC = re.compile(r"%(time|timeit|prun)\b")
_TIMER = re.compile(r"\b(perf_counter|monotonic|timeit|default_timer|time|now|tic|Timer)(_ns)?\(")


class Run:
    """One job, from its submission to its end. `position` is its place in the order of side effects."""

    def __init__(self, job: Job, position: int, seconds: float) -> None:
        self.job, self.position, self.seconds = job, position, seconds
        self.process = 0  # while the page runs
        self._steps, self._step = job.every_step, 0
        self.since = 0.0  # when its current step began, not counting any wait for its turn
        self.seconds_waited = self._waited_until = 0.0
        self.has_started = self.is_waiting = self.is_stopped = self.has_successor = False
        self.has_side_effects = False  # and so must not run again in this build
        self.granted_at = 0  # when they began, as the disk tells time
        self.began_at = self.ended_at = float("inf")
        self.reads: Iterable[Input] = ()  # as far as they are known
        self.outdated_by = ""  # why it must start again
        self.computed: Computed | None = None
        self.has_ended = threading.Event()
        self.on_wait: Callable[[], None] = lambda: None
        self.on_obstruction: Callable[[Run], None] = lambda _: None
        self._is_next = False  # every page before it has finished
        self._native_reads: Callable[[], Footprint] | None = None
        self._so_far: TurnRequest | None = None
        self._earlier_writes = WriteSet()  # of pages before it that finished after it began
        self._to_page: IO[bytes] | None = None
        self._changed = threading.Condition()
        self._time_limit = 0.0  # once it has been passed

    @property
    def place(self) -> Place:
        return self._steps[self._step].at

    @cached_property
    def plan(self) -> Plan:
        from cutline.execute.preloading import plan_for

        return plan_for(self.job)

    def give_turn(self) -> None:
        with self._changed:
            self._is_next = True
            self._changed.notify_all()

    def note_earlier_writes(self, writes: Iterable[Input], ended_at: float) -> None:
        """Gives the run up at once if it has read any of them too soon."""
        with self._changed:
            if self.began_at < ended_at:
                self._earlier_writes.add(writes)
                if changed := self._earlier_writes.first_affected(self.reads):
                    self.give_up(describe_change(changed))

    def give_up(self, reason: str) -> None:
        self.outdated_by = self.outdated_by or reason
        self.stop()

    def change_since_reading(self, so_far: Footprint, drafts: "Drafts | None") -> str:
        """What is no longer as the page found it, if anything."""
        if changed := self._earlier_writes.first_affected(so_far.reads):
            return describe_change(changed)
        for given, state in so_far.reads.items():
            if given.kind == "file" and given.name in so_far.signatures:
                if signature(os.path.join(self.job.root, given.name)) != so_far.signatures[given.name]:
                    return describe_change(given)
            elif given.is_on_disk and state_of(given, self.job.root) != state:
                return describe_change(given)
        return "a place that it writes to changed" if drafts and not drafts.still_fit() else ""

    def stop_if_late(self, timeout: float) -> None:
        if self.process and not self.is_waiting and time.monotonic() - self.since > timeout:
            self._time_limit = timeout
            self.kill()

    def stop(self) -> None:
        """A page with side effects is only asked to, and goes on until no file would be left half written."""
        with self._changed:
            self.is_stopped = True
            self._changed.notify_all()
            if self.has_side_effects:
                self._tell(STOP)
            else:
                self.kill()

    def kill(self) -> None:
        from cutline.execute.processes import kill

        if process := self.process:
            kill(process)

    def follow(self, processes: "Forks | Spawns") -> None:
        computed = self._attempt(processes, self.job)
        if computed.restored is Restored.FAILED and not self.has_side_effects:
            computed = self._attempt(processes, self.job.without_restoring())
        self.reads = computed.footprint.reads or self.reads
        self.computed, self.ended_at = computed, time.monotonic()

    def take_turn(self, waits: bool) -> bool:
        """Says whether the page may have side effects now. If what it has read is outdated, the run is given up."""
        with self._changed:
            if self.has_side_effects:
                return True
            must_wait = self.is_waiting = waits and not self._is_next
        if must_wait:
            self.on_wait()
        with self._changed:
            if must_wait:
                began = time.monotonic()
                self._changed.wait_for(lambda: self._is_next or self.is_stopped)
                waited = time.monotonic() - max(began, self._waited_until)  # two threads may have waited at once
                self.since, self.seconds_waited = self.since + waited, self.seconds_waited + waited
                self._waited_until, self.is_waiting = time.monotonic(), False
            if self._is_next and not self.is_stopped and not self.has_side_effects:
                if change := self._change_so_far() or self._spoilt_timing():
                    self.give_up(change)
                else:
                    self.has_side_effects, self.granted_at = True, time.time_ns()
            return self.has_side_effects

    def _change_so_far(self) -> str:
        assert self._so_far
        change = self.change_since_reading(self._so_far.so_far, self._so_far.drafts)
        if self._native_reads and not change:
            return self.change_since_reading(self._native_reads(), None)
        return change

    def _spoilt_timing(self) -> str:
        """A page that may be timing its code would publish the wait as part of that time."""
        if self.seconds_waited < _SECONDS_UNNOTICED:
            return ""
        steps = self._steps[: self._step + 1]
        is_timed = _TIMING_MAGIC.search(steps[-1].source) or any(_TIMER.search(step.source) for step in steps)
        return "it times its code, and had to wait for its turn" if is_timed else ""

    def _attempt(self, processes: "Forks | Spawns", job: Job) -> Computed:
        reply: Computed | int = 1
        self._native_reads = None
        with suppress(OSError), processes.running(job, self.plan) as (self._to_page, replies, exit_status):
            try:
                while not isinstance(message := pickle.load(replies), Computed | int):
                    self._handle(message)
                reply = message
            except (EOFError, pickle.UnpicklingError):
                reply = exit_status()
        self.process = 0
        return reply if isinstance(reply, Computed) else nothing_computed([self._explain(reply)])

    def _handle(self, message: Any) -> None:
        if isinstance(message, Began):
            with self._changed:
                self._step, self.since, self.process = message.step, time.monotonic(), message.process
                self.reads, self.began_at = message.reads or self.reads, min(self.began_at, self.since)
                if self.is_stopped and not self.has_side_effects:  # before there was a process to kill
                    self.kill()
        elif isinstance(message, TurnRequest):
            self._so_far, self.reads = message, message.so_far.reads
            self._tell(YES if self.take_turn(message.waits) else NO)
        elif isinstance(message, Obstructed):
            self.on_obstruction(self)
        else:
            self._tell(YES if self._watch(message) else NO)

    def _watch(self, request: Any) -> bool:
        from cutline.execute.tracking.native import Watcher
        from cutline.execute.turn import Watched

        try:
            guard = Watched(self.job, lambda: self.take_turn(waits=True))
            watcher = Watcher(request, self.job.root, guard)
        except OSError:
            return False
        self._so_far, self._native_reads = TurnRequest(request.so_far, None, True), watcher.tracker.reads
        threading.Thread(target=watcher.watch, daemon=True).start()
        return True

    def _tell(self, byte: bytes) -> None:
        with self._changed, suppress(OSError, ValueError):  # the page has ended
            if self._to_page:
                self._to_page.write(byte)
                self._to_page.flush()

    def _explain(self, status: int) -> Fault:
        from cutline.execute.streams import FLOOD_BYTES, FLOOD_STATUS

        if self._time_limit:
            cause = f"This code ran past the time limit of {self._time_limit:g} s and was stopped."
            remedy = "Fix it, or allow more with --timeout or with timeout in cutline.toml."
        elif status == FLOOD_STATUS:
            cause = f"This code printed more than the limit of {FLOOD_BYTES // 10**6} MB and was stopped."
            remedy = "Look for a loop that never ends, or print less."
        else:
            ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            cause = f"Python {ending} while running this code."
            remedy = "Look for an exit call, a crash or a lack of memory."
        if self.has_side_effects:
            remedy += " A file that it was writing may not be whole."
        return Fault(cause, remedy, self.place)
