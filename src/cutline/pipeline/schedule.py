"""Decides which pages to run and when: the slowest first, all at once unless they share a file.

What a page touches is known only from its last run. So pages run on that knowledge, and any that turn out to have
met are run again in order.
"""

import itertools
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cutline.errors import Fault, Place, warning
from cutline.execute.inputs import (
    ABSENT,
    NO_FOOTPRINT,
    Footprint,
    Input,
    Signature,
    Unseen,
    describe_change,
    signature,
    state_of,
)
from cutline.execute.jobs import Computed, Job
from cutline.execute.originals import Originals
from cutline.execute.pool import Pool
from cutline.pipeline.sharing import Sharing
from cutline.pipeline.source_folders import is_source_folder

_MOST_ROUNDS = 8
# Rough seconds for each sign of work in a page's code.
_COSTS = {
    r"\b(GridSearchCV|RandomizedSearchCV|cross_val\w+|\w+_curve|epochs?)\b": 2.0,
    r"\.fit\(": 0.3,
    r"\b(for|while)\b": 0.2,
    r"(range\(|= ?|, )\d+_?000\b": 1.0,  # often a number of repetitions
    r"\b(subplots|figure|plot|hist|scatter|barh?|sns\.\w+|px\.\w+)\(": 0.1,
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
        self.last_job: Job | None = None
        self.computed: Computed | None = None  # once it has run in this build
        self.was_repeated = False  # for an input that changed during the build
        self.outdated_by = ""  # a further such change
        self.start = self.end = 0  # in the order of events; a page that is found fresh takes no time


class InputStates:
    """The state of each input now. A file is hashed once, unless it changes."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._now: dict[Input, str] = {}
        self._hashed: dict[tuple[str, Signature], str] = {}

    def __getitem__(self, given: Input) -> str:
        if given not in self._now:
            if given.kind == "file":
                key = given.name, signature(os.path.join(self._root, given.name))
                self._now[given] = self._hashed[key] = self._hashed.get(key) or state_of(given, self._root)
            else:
                self._now[given] = state_of(given, self._root)
        return self._now[given]

    def after_run(self, footprint: Footprint) -> None:
        self._now.clear()
        for name, found in footprint.signatures.items():
            if Unseen.CHANGE not in footprint.unseen and (state := footprint.reads.get(Input("file", name))):
                self._hashed[name, found] = state


class Schedule:
    def __init__(
        self, root: Path, tasks: list[Task], states: InputStates, pool: Pool, announce: Callable[[str, str], None]
    ) -> None:
        """`tasks` are in the order of the contents. `announce` gets each page that starts, and the reason."""
        self._root, self._tasks, self._states, self._pool, self._announce = root, tasks, states, pool, announce
        self._sharing = Sharing([task.footprint for task in tasks])
        self._clock = itertools.count(1)
        self._in_order: set[int] = set()  # pages whose files have been put back for a run in order
        self._credited: dict[Input, str] = {}  # files that were written unseen
        self._waits_for: dict[int, set[int]] = {}
        self._running: dict[str, int] = {}
        self._require_appenders()
        self.pending = {page for group in self._sharing.groups() if any(map(self._is_stale, group)) for page in group}

    def begin(self, originals: Path) -> None:
        """Starts the pending pages. `originals` is a folder for what they overwrite."""
        self._originals = Originals(originals)
        self._originals.clear()
        originals.mkdir(exist_ok=True)
        self._began = _last_change(originals.stat())
        self._begin_round()

    def results(self, timeout: float) -> Iterator[Task]:
        """Each page as it ends. One may come again, and its last result holds."""
        for round_number in range(_MOST_ROUNDS) if self._running else ():
            if round_number:
                self._begin_round()
            for job, computed in self._pool.results(timeout):
                yield self._end(self._running.pop(job.file), job, computed)
            self._credit_unseen_writes()
            self._sharing = Sharing([task.footprint for task in self._tasks])
            self._states.after_run(NO_FOOTPRINT)
            # With no round left, nothing may be put back, as no page would write it again.
            if round_number + 1 < _MOST_ROUNDS:
                self.pending = self._out_of_order() or self._with_changed_inputs()
            if not self.pending:
                break

    def warnings(self) -> list[Fault]:
        found = []
        for page, task in enumerate(self._tasks):
            at = Place(task.file, 1)
            if task.outdated_by:
                cause = f"This page ran twice and is out of date again: {task.outdated_by}."
                found.append(warning(cause, "Build once its inputs have stopped changing.", at))
            for given, state in task.footprint.reads.items():
                writers = self._sharing.writers_of(given) if given.kind == "file" else []
                if writers and writers[0] > page and given in self._tasks[writers[0]].footprint.writes:
                    writer = self._tasks[writers[0]].file
                    cause = f"This page reads {given.name} before {writer} writes it, so it gets the last build's."
                    found.append(warning(cause, "Put it after that page in the contents.", at))
                elif given.kind == "glob" and state == ABSENT and task.footprint.is_declared:
                    remedy = "Check the pattern, which is relative to the page."
                    found.append(warning(f'No file matches "{given.name}" in "inputs".', remedy, at))
        return found

    def _require_appenders(self) -> set[int]:
        pages = {page for page in self._sharing.needed_appenders if not self._tasks[page].computed}
        for page in pages:
            self._tasks[page].reason = self._tasks[page].reason or "it appends to a file that a page uses"
        return pages

    def _is_stale(self, page: int) -> bool:
        """Judged as if the other pages were fresh, so that those that overwrite one another's files can stay so."""
        task = self._tasks[page]
        if task.reason:
            return True
        for given, state in task.footprint.reads.items():
            earlier = [writer for writer in self._sharing.writers_of(given) if writer < page]
            left = self._tasks[earlier[-1]].footprint.writes.get(given) if earlier else None
            if state != (left or self._states[given]):
                return True
        for given, state in task.footprint.writes.items():
            is_overwritten = any(given in self._tasks[w].footprint.writes for w in self._later_writers(given, page))
            if not is_overwritten and state != self._states[given]:
                return True
        return False

    def _later_writers(self, given: Input, page: int) -> list[int]:
        return [writer for writer in self._sharing.writers_of(given) if writer > page]

    def _begin_round(self) -> None:
        self._waits_for = {page: self._sharing.must_follow(page) & self.pending for page in self.pending}
        self._start_those_ready()

    def _start_those_ready(self) -> None:
        while ready := [page for page, others in self._waits_for.items() if others.isdisjoint(self.pending)]:
            for page in sorted(ready, key=lambda page: (-self._tasks[page].seconds, page)):
                del self._waits_for[page]
                if self._start(page):
                    self._running[self._tasks[page].file] = page
                else:
                    self.pending.remove(page)

    def _end(self, page: int, job: Job, computed: Computed) -> Task:
        task = self._tasks[page]
        task.last_job, task.computed, task.footprint = job, computed, computed.footprint
        task.reason, task.end = "", next(self._clock)
        self._states.after_run(computed.footprint)
        self.pending.remove(page)
        self._start_those_ready()
        return task

    def _start(self, page: int) -> bool:
        """Starts the page unless, now that its turn has come, it proves to be fresh."""
        task = self._tasks[page]
        task.start = task.end = next(self._clock)
        touched = itertools.chain(task.footprint.reads.items(), task.footprint.writes.items())
        changes = (describe_change(given) for given, state in touched if self._states[given] != state)
        if not (reason := task.reason or next(changes, "")):
            return False
        job = task.job()
        if task.computed:
            job = job.without_restoring()
            if page not in self._in_order:
                self._put_back_files_of(task)
        self._in_order.discard(page)
        self._announce(task.file, reason)
        self._pool.submit(job._replace(originals=self._originals))
        return True

    def _out_of_order(self) -> set[int]:
        """The pages to look at again because one started before an earlier one that it shares a file with had ended."""
        tasks, again = self._tasks, set()
        for page, task in enumerate(tasks):
            if ahead := [other for other in self._sharing.must_follow(page) if tasks[other].end > task.start]:
                again.add(page)
                if Unseen.FILES in task.footprint.unseen and any(tasks[other].computed for other in ahead):
                    task.reason = f"it may read what {tasks[min(ahead)].file} writes"
        for group in self._sharing.groups():
            clashed = any(
                tasks[other].end > tasks[page].start for page in group for other in self._sharing.earlier[page]
            )
            if clashed and not self._sharing.flows_one_way(group):
                for page in group:
                    if tasks[page].computed:
                        tasks[page].reason = "it shares a file with another page, so they run in order"
                        self._put_back_files_of(tasks[page])
                        self._in_order.add(page)
                again.update(group)
        return self._with_followers(again)

    def _with_changed_inputs(self) -> set[int]:
        """The last look before the site is written, which catches an edit made during the build."""
        changed = self._require_appenders()
        for page, task in enumerate(self._tasks):
            if not (change := self._change_since_run(page)):
                task.outdated_by = ""
            elif task.was_repeated:  # a file that never stops changing would hold up the build for ever
                task.outdated_by = change
            else:
                task.reason, task.was_repeated = task.reason or change, True
                changed.add(page)
        return self._with_followers(changed)

    def _change_since_run(self, page: int) -> str:
        task = self._tasks[page]
        if task.computed and Unseen.CHANGE in task.footprint.unseen:
            return task.footprint.unseen[Unseen.CHANGE]
        for given, state in task.footprint.reads.items():
            if self._states[given] != state and not self._is_written_from(page, given):
                return describe_change(given)
        return ""

    def _is_written_from(self, page: int, given: Input) -> bool:
        """Whether this page or a later one changes the input, as is their right."""
        if any(writer >= page for writer in self._sharing.writers_of(given)):
            return True
        made = (folder.name for task in self._tasks[page:] for folder in task.footprint.writes)
        return any(given.name in (name, os.path.dirname(name) or ".") for name in made)

    def _with_followers(self, pages: set[int]) -> set[int]:
        for page, earlier in enumerate(self._sharing.earlier):
            if not pages.isdisjoint(earlier):
                pages.add(page)
        return pages

    def _put_back_files_of(self, task: Task) -> None:
        for given in task.footprint.writes:
            self._originals.restore(os.path.normpath(self._root / given.name))
        self._states.after_run(NO_FOOTPRINT)

    def _credit_unseen_writes(self) -> None:
        """A file that changed during the build, and that no page was seen to write, is put down to all that could."""
        suspects = [task for task in self._tasks if task.computed and Unseen.FILES in task.footprint.unseen]
        if not suspects:
            return
        accounted_for = {task.file for task in self._tasks}
        accounted_for |= {given.name for task in self._tasks for given in task.footprint.writes}
        found = {
            Input("kind", name): "file" for name in _changed_since(self._root, self._began) if name not in accounted_for
        }
        self._credited |= found
        for task in suspects:
            task.footprint = task.footprint._replace(writes=task.footprint.writes | self._credited)


def _changed_since(root: Path, moment: int) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if is_source_folder(Path(folder, name))]
        for path in (Path(folder, name) for name in names if not name.startswith(".")):
            with suppress(OSError):
                if _last_change(path.stat()) > moment:
                    yield path.relative_to(root).as_posix()


def _last_change(status: os.stat_result) -> int:
    return max(status.st_mtime_ns, status.st_ctime_ns)
