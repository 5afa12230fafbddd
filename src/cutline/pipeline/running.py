"""The phase that gets each page its results, from the cache or from a run."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from cutline.cache.input_states import InputStates
from cutline.cache.records import PageCache, PageState, RunRecord, StoredRun
from cutline.cache.store import Cache
from cutline.course.finding import Course
from cutline.course.settings import judged
from cutline.errors import CutlineError, Fault
from cutline.execute.claim_words import signatures, with_current_words
from cutline.execute.inputs import NO_FOOTPRINT, digest
from cutline.execute.jobs import Computed, Job, Restored, Reuse, SnapshotPlan, job_for, nothing_computed
from cutline.execute.pool import Pool
from cutline.page import Page, signature, steps_of
from cutline.pipeline.changes import Change, data_changed, moved_values
from cutline.pipeline.figure_files import FigureFiles
from cutline.pipeline.progress import Progress
from cutline.pipeline.schedule import Schedule, Task, guessed_seconds

_WAY_OUT = "If the error is meant, tag the cell raises-exception. To publish without running, add --no-execute."


class RunPhase:
    def __init__(
        self, course: Course, software: str, cache: Cache | None, pool: Pool, progress: Progress, reuse: Reuse
    ) -> None:
        self._course, self._software, self._pool, self._progress, self._reuse = course, software, pool, progress, reuse
        self._cache, self._records = cache, PageCache(cache)
        self._figures = FigureFiles(course.root)
        self._before: dict[str, StoredRun] = {}  # what the last build showed, for each page whose values moved
        self._changes: dict[str, list[Change]] = {}
        self.input_states = InputStates(course.root, pool.servers, cache)
        self.ran: dict[str, Job] = {}
        self.faults: list[Fault] = []
        self.edited: list[str] = []  # the pages whose code changed
        self.with_code: set[str] = set()

    @property
    def changes(self) -> list[Change]:
        return sorted((change for found in self._changes.values() for change in found), key=lambda change: change.at)

    def reason_to_run(self, run: RunRecord | None) -> str:
        """Any reason but a change to the page's code or its inputs."""
        if self._reuse is Reuse.NOTHING:
            return "a clean build was asked for"
        if run is None:
            return "it is not in the cache"
        if run.software != self._software:
            return "Python, Cutline, a library or one of their settings changed"
        if run.is_unconfirmed and not self._reuse.restores:
            return "its results came from a preview's snapshot"
        if doubts := run.footprint.doubts():
            return f"its inputs can't be known: {next(iter(doubts.values()))}"
        return ""

    def job(self, page: Page) -> Job:
        job = job_for(self._course.root, page)
        if page.dialect.has_builtins and not self._course.is_book:
            job = job._replace(figures=self._figures.used_by(job.steps), figure_names=self._figures.names)
        # A build saves snapshots for a later preview, but not on a build server, whose cache is uploaded every time.
        if self._cache and (self._reuse.restores or not os.environ.get("CI")):
            remote = {given: answer.state for given, answer in list(self._pool.servers.answers.items())}
            folder = self._cache.snapshots_of(page.file)
            job = job._replace(snapshots=SnapshotPlan(folder, self._software, self._reuse, remote))
        return job

    def run(
        self, states: list[PageState], read: Callable[[PageState], bool], while_waiting: Callable[[], None]
    ) -> Iterator[PageState]:
        """Gives each page that is not current as soon as it has its results, and again if they are replaced."""
        by_file = {state.file.file: state for state in states}
        tasks = [task for state in states if (task := self._task(state, read))]
        self.with_code = {task.file for task in tasks}
        schedule = Schedule(self._course.root, tasks, self.input_states, self._pool, self._progress.reason)
        if schedule.due:
            write_log = self._cache.write_log if self._cache and self._pool.expects_edits else None
            schedule.begin(self._cache.drafts if self._cache else None, write_log)
        held_back = {task.file for position, task in enumerate(tasks) if task.run or position in schedule.due}
        with self._progress.counting(len(held_back)) as count:
            yield from (state for state in states if state.page and state.file.file not in held_back)
            if held_back:
                while_waiting()
            for task in schedule.results(self._course.settings.timeout):
                is_first_run = task.file not in self.ran
                self._keep(by_file[task.file], task)
                held_back.discard(task.file)
                yield by_file[task.file]
                if is_first_run:
                    count(task.file)
        yield from (by_file[file] for file in sorted(held_back) if by_file[file].page)
        self.faults = schedule.faults()
        self.input_states.keep_shortcuts({given for task in tasks for given in task.footprint.reads})

    def load_results(self, state: PageState) -> bool:
        """Gives an up-to-date page the results that it was written with, and says whether they were found."""
        page = state.page
        assert page
        if not page.executes or not steps_of(page.nodes):
            state.computed = nothing_computed([]) if page.executes else None
        elif stored := self._records.load_run(state):
            state.computed = _with_current_words(stored.computed, self.job(page))
        else:
            return False
        return True

    def _task(self, state: PageState, read: Callable[[PageState], bool]) -> Task | None:
        """None for a page that has nothing to run. One that may need no run gets its stored results."""
        page, run, reason = state.page, state.run, state.reason_to_run
        if state.is_current and state.written and state.written.run_version and run:
            return Task(state.file.file, run.footprint, "", run.seconds, partial(self._reopen, state, read))
        if page is None or not page.executes or not page.well_formed or not steps_of(page.nodes):
            state.computed = nothing_computed([]) if page and page.executes and page.well_formed else None
            return None
        job = self.job(page)
        if is_edited := run is None or run.steps != _steps_digest(job):
            reason = reason or "its cells or expressions changed"
            self.edited.append(job.file)
        elif not reason and (stored := self._records.load_run(state)):
            state.computed = _with_current_words(stored.computed, job)
        else:
            reason = reason or "it is not in the cache"
        footprint, seconds = (run.footprint, run.seconds) if run else (NO_FOOTPRINT, guessed_seconds(job.code()))
        task = Task(state.file.file, footprint, reason, seconds, partial(self._reopen, state, read))
        task.is_edited = is_edited
        return task

    def _reopen(self, state: PageState, read: Callable[[PageState], bool]) -> Job:
        if state.page is None and not read(state):
            raise CutlineError(*state.faults)
        assert state.page
        state.is_current = False
        return self.job(state.page)

    def _keep(self, state: PageState, task: Task) -> None:
        job, computed, page, file = task.job(), task.computed, state.page, state.file.file
        assert page and computed and task.run
        is_repeat, self.ran[file] = file in self.ran, job
        self._progress.warn(judged(computed.log, self._course.settings))
        computed = _with_current_words(computed, job)
        before = self._before.get(file) if is_repeat else self._records.load_run(state)
        if before and data_changed(before.computed.footprint.reads, computed.footprint.reads):
            self._before[file] = before
            self._changes[file] = moved_values(before.signatures, before.computed.results, page, computed.results)
        way_out = _WAY_OUT if page.dialect.stops_at_first_error and not task.is_abandoned else ""
        state.faults = [*page.faults, *(f._replace(remedy=f"{f.remedy} {way_out}".strip()) for f in computed.faults)]
        state.computed = computed
        state.run = RunRecord(
            software=self._software,
            steps=_steps_digest(job),
            footprint=computed.footprint,
            seconds=sum(result.seconds for result in computed.results) - task.run.seconds_waited,
            libraries=task.run.plan,
            is_unconfirmed=computed.restored is not Restored.NOTHING,
            version=digest([result._replace(seconds=0) for result in computed.results], computed.attachments),
        )
        if not computed.faults:
            steps = [signature(step) for step in job.every_step]
            self._records.store_run(state, StoredRun(state.run.version, steps, computed))
            state.written = None
            self._records.store_state(state)


def _steps_digest(job: Job) -> str:
    figure_files = [file for file, _ in job.figures]
    settings = job.dialect, job.declared_inputs, job.runs_in_root, job.runs_in_temp, job.figure_size
    return digest(signatures(job.every_step), figure_files, settings)


def _with_current_words(computed: Computed, job: Job) -> Computed:
    return computed._replace(results=with_current_words(computed.results, job.every_step))
