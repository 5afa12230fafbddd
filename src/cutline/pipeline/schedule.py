"""Runs the pages side by side, and gives what running them one by one, in the order of the contents, would.

Only the first page that has not finished may have side effects. A later one has changed nothing yet, so it simply
starts again if an earlier page changes what it read. Nothing is ever undone, and no side effect happens twice.
"""

import itertools
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from cutline.cache.freshness import Freshness, appenders_to_run
from cutline.cache.input_states import InputStates
from cutline.cache.software import installed_libraries
from cutline.errors import Fault, Kind, Place, warning
from cutline.execute.inputs import ABSENT, NO_FOOTPRINT, Footprint, Input, Unseen, describe_change
from cutline.execute.jobs import Computed, Job, nothing_computed
from cutline.execute.pool import Pool
from cutline.execute.run import Run
from cutline.execute.write_log import WriteLog
from cutline.execute.write_set import ANY_SERVER, WriteSet

# Rough seconds for each sign of work in a page's code.
_COSTS = {
    r"\b(GridSearchCV|RandomizedSearchCV|cross_val\w+|\w+_curve|epochs?)\b": 2.0,
    r"\b(n?jit|vectorize|jitclass)\b": 0.5,
    r"\.fit\(": 0.3,
    r"\b(for|while)\b": 0.2,
    r"(range\(|= ?|, )\d+_?000\b": 1.0,  # often a number of repetitions
    r"\b(subplots|figure|plot|hist|scatter|barh?|sns\.\w+|px\.\w+)\(": 0.1,
    r"\d(_?000){2}\b|\b10\s*\*\*\s*[6-9]\b|\de[6-9]\b": 2.0,
    r"(\bfor .*\brange\(.*:\s+){3}": 10.0,  # loops three deep
    r"%timeit\b": 5.0,  # it repeats its code for about that long
    r"\b(tic|toc|Timer|perf_counter)\(|%time\b": 1.0,  # what is timed is often slow
    r"\n": 0.001,
}


def guessed_seconds(code: str) -> float:
    """For a page that has never run. It decides only which pages start first."""
    return sum(seconds * len(re.findall(sign, code)) for sign, seconds in _COSTS.items())


class Task:
    """A page that has code, and what is known of it."""

    def __init__(self, file: str, footprint: Footprint, reason: str, seconds: float, job: Callable[[], Job]) -> None:
        self.file, self.footprint, self.seconds, self.job = file, footprint, seconds, job
        self.reason = reason  # why it must run, whatever the state of its inputs
        self.is_edited = False
        self.run: Run | None = None  # the latest in this build
        self.computed: Computed | None = None  # once that has ended
        self.was_repeated = False  # for an input that something other than a page changed during the build
        self.is_abandoned = False  # as that happened again


class Schedule:
    def __init__(
        self, root: Path, tasks: list[Task], states: InputStates, pool: Pool, announce: Callable[[str, str], None]
    ) -> None:
        """`tasks` are in the order of the contents. `announce` gets each page that starts, and the reason."""
        self._root, self._tasks, self._states, self._pool, self._announce = root, tasks, states, pool, announce
        for position in appenders_to_run(tasks, lambda position: tasks[position].job().code()):
            tasks[position].reason = tasks[position].reason or "it appends to a file that a page uses"
        states.ask_servers(given for task in tasks if not task.reason for given in task.footprint.reads)
        outlook = Freshness(tasks, states)
        # The pages that look stale and have not started. Only in its turn is a page judged for good.
        self.due = {position: why for position in range(len(tasks)) if (why := outlook.reason_to_run(position))}
        self._unfinished = deque(range(len(tasks)) if self.due else ())
        self._finished: deque[Task] = deque()
        self._started_in_turn: set[Run] = set()
        self._faults: list[Fault] = []
        self._numbers = itertools.count()

    def begin(self, drafts: Path | None = None, write_log: Path | None = None) -> None:
        """Starts the pages that are due. With a folder for `drafts`, fewer have to wait."""
        self._drafts, self._write_log = drafts, write_log
        self._freshness, self._libraries = Freshness(self._tasks, self._states), installed_libraries()
        self._advance()

    def results(self, timeout: float) -> Iterator[Task]:
        """Each page as it ends. One may come again, and its last result holds."""
        while self._unfinished or self._finished:
            while self._finished:
                yield self._finished.popleft()
            if self._unfinished:
                self._take_in(self._pool.next_ended(timeout))
                self._advance()

    def faults(self) -> list[Fault]:
        found = list(self._faults)
        first_writers: dict[Input, int] = {}
        for position, task in enumerate(self._tasks):
            for given in task.footprint.writes:
                first_writers.setdefault(given, position)
        for position, task in enumerate(self._tasks):
            at = Place(task.file, 1)
            for given, state in task.footprint.reads.items():
                if given.kind == "file" and first_writers.get(given, 0) > position and not given.name.startswith("../"):
                    writer = self._tasks[first_writers[given]].file
                    cause = f"This page reads {given.name} before {writer} writes it, so it gets the last build's."
                    found.append(warning(cause, "Put it after that page in the contents.", at, kind=Kind.INPUTS))
                elif given.kind == "glob" and state == ABSENT and task.footprint.is_declared:
                    cause = f'No file matches "{given.name}" in "inputs".'
                    remedy = "Check the pattern, which is relative to the page."
                    found.append(warning(cause, remedy, at, kind=Kind.INPUTS))
        return found

    def _take_in(self, run: Run) -> None:
        task = self._tasks[run.position]
        if run is not task.run:
            return
        assert run.computed or run.outdated_by
        task.computed = run.computed or nothing_computed([])
        if run.outdated_by:
            self._start_again(run, run.outdated_by)
        elif _is_harmless(run):  # it is unlikely to be replaced, so the build can get on with writing it
            self._finished.append(task)

    def _advance(self) -> None:
        while self._unfinished and self._take_turn(self._unfinished[0]):
            self._unfinished.popleft()
            if not self._unfinished:
                self._unfinished += self._outdated_at_the_end()
        self._start_ahead()
        self._pool.start()

    def _take_turn(self, position: int) -> bool:
        """Does what can be done for the first unfinished page, and says whether it has now finished."""
        task = self._tasks[position]
        run = task.run
        if run and task.computed and not run.has_side_effects and not task.is_abandoned:
            change = run.change_since_reading(task.computed.footprint, task.computed.drafts)
            if change:
                self._start_again(run, change)
        if task.run is None:
            self.due.pop(position, None)
            if not (reason := self._freshness.reason_to_run(position)):
                return True
            self._started_in_turn.add(self._start(position, reason))
        assert task.run
        task.run.give_turn()
        if task.computed:
            self._finish(task, task.run, task.computed)
        return task.computed is not None

    def _start_ahead(self) -> None:
        """Starts the pages that are due, but for those that read what an unfinished page is expected to write."""
        expected, ready = WriteSet(), []
        for position in self._unfinished if self.due else ():
            task = self._tasks[position]
            if position in self.due and not expected.first_affected(task.footprint.reads):
                ready.append(position)
            if position in self.due or task.run:
                expected.add((task.computed or task).footprint.writes)
        for position in sorted(ready, key=lambda position: -self._tasks[position].seconds):
            del self.due[position]
            if reason := self._tasks[position].reason or self._changed_input(self._tasks[position]):
                self._start(position, reason)

    def _start(self, position: int, reason: str) -> Run:
        task = self._tasks[position]
        drafts = self._drafts / str(next(self._numbers)) if self._drafts else None
        job = task.job()._replace(drafts=drafts, write_log=self._write_log)
        task.run, task.reason = Run(job, position, task.seconds), reason
        self._announce(task.file, reason)
        self._pool.submit(task.run)
        return task.run

    def _start_again(self, run: Run, reason: str) -> None:
        task, run.outdated_by = self._tasks[run.position], reason
        if run in self._started_in_turn:  # so no page made the change
            if task.was_repeated:
                task.computed, task.is_abandoned = nothing_computed([_keeps_changing(task, reason)]), True
                return
            task.was_repeated = True
        task.footprint = task.footprint._replace(reads=dict.fromkeys(run.reads, ""))  # enough to tell whom to follow
        self._make_due(run.position, reason)

    def _make_due(self, position: int, reason: str) -> None:
        task = self._tasks[position]
        if task in self._finished:
            self._finished.remove(task)
        task.run, task.computed, task.reason = None, None, reason
        self.due[position] = reason

    def _finish(self, task: Task, run: Run, computed: Computed) -> None:
        footprint, ended_at = computed.footprint, run.ended_at
        if computed.drafts:
            computed.drafts.publish(WriteLog(self._write_log).add)
            ended_at = time.monotonic()
        if Unseen.FILES in footprint.unseen or (run.has_side_effects and not computed.results):
            footprint = footprint._replace(writes=self._unseen_writes(run, footprint) | footprint.writes)
        if not _is_harmless(run):
            self._finished.append(task)
        task.footprint, task.reason = footprint, ""
        task.computed = computed._replace(footprint=footprint, drafts=None)
        self._states.learn_from(footprint)
        if run.has_side_effects or footprint.writes:
            self._tell_later_pages(run, footprint, ended_at)

    def _tell_later_pages(self, run: Run, footprint: Footprint, ended_at: float) -> None:
        writes = list(footprint.writes)
        self._states.forget()
        if Unseen.NETWORK in footprint.unseen:
            writes.append(ANY_SERVER)
            self._states.servers.forget()
        libraries = installed_libraries()
        has_installed, self._libraries = libraries != self._libraries, libraries
        if has_installed:
            self._pool.close()  # its workers have loaded the old versions
        written = WriteSet(writes)
        for position in itertools.islice(self._unfinished, 1, None):
            task = self._tasks[position]
            if has_installed:
                self._make_due(position, f"{run.job.file} installed a library")
            elif task.run:
                task.run.note_earlier_writes(writes, ended_at)
                if task.computed and task.run.outdated_by:
                    self._start_again(task.run, task.run.outdated_by)
            elif changed := written.first_affected(task.footprint.reads):
                self.due.setdefault(position, describe_change(changed))

    def _unseen_writes(self, run: Run, footprint: Footprint) -> dict[Input, str]:
        from cutline.pipeline.unseen_writes import changed_since

        reads = {given: state for task in self._tasks for given, state in task.footprint.reads.items()}
        pages = {task.file for task in self._tasks}
        changed = changed_since(run.granted_at, self._root, reads | footprint.reads)
        self._states.forget()
        return {given: self._states[given] for given in (Input("kind", name) for name in sorted(changed - pages))}

    def _outdated_at_the_end(self) -> list[int]:
        """The last look before the site is written, which catches an edit made during the build."""
        self._states.forget()
        again, rightful = [], WriteSet()  # a page may change what it or an earlier one has read
        for position, task in reversed(list(enumerate(self._tasks))):
            rightful.add(task.footprint.writes)
            change = self._changed_input(task, rightful)
            if task.run and Unseen.FILES not in task.footprint.unseen and task.run.has_side_effects:
                change = change or task.footprint.unseen.get(Unseen.CHANGE, "")
            if not change or task.is_abandoned:
                continue
            if task.was_repeated or (task.run and _has_changed_something(task.run)):
                self._faults.append(_keeps_changing(task, change) if task.was_repeated else _too_late(task, change))
                task.is_abandoned = True
            else:
                task.was_repeated = True
                self._make_due(position, change)
                again.append(position)
        return again[::-1]

    def _changed_input(self, task: Task, apart_from: WriteSet | None = None) -> str:
        for given, state in task.footprint.reads.items():
            if apart_from is not None and (apart_from.affects(given) or not given.is_on_disk):
                continue
            if self._states[given] != state:
                return describe_change(given)
        return ""


def _has_changed_something(run: Run) -> bool:
    """A page may have had its turn for nothing, as when it only queries a database."""
    footprint = run.computed.footprint if run.computed else NO_FOOTPRINT
    is_in_doubt = run.has_side_effects and footprint.unseen.keys() & {Unseen.FILES, Unseen.NETWORK}
    return bool(footprint.writes or is_in_doubt)


def _is_harmless(run: Run) -> bool:
    return bool(run.computed and not run.computed.faults and not run.outdated_by and not _has_changed_something(run))


def _keeps_changing(task: Task, change: str) -> Fault:
    cause = f"This page was started twice, and is out of date again: {change}."
    return Fault(cause, "Build once its inputs have stopped changing.", Place(task.file, 1))


def _too_late(task: Task, change: str) -> Fault:
    cause = f"This page is out of date: {change} during the build. It has side effects, so it was not run again."
    return Fault(cause, "Build again.", Place(task.file, 1))
