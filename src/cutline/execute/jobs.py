"""The messages between a build and the process that runs a page.

The build sends a Job. It gets back a Began for each step, any requests, and then a Computed or an exit status. It
answers each request with one byte, and may send one more to ask the page to stop.
"""

import pickle
from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from cutline.errors import Fault
from cutline.execute.inputs import NO_FOOTPRINT, Footprint, Input
from cutline.page import Dialect, Page, Result, Step, every_step, steps_of

if TYPE_CHECKING:
    from cutline.execute.drafts import Drafts

YES, NO, STOP = b"y", b"n", b"s"
WORKER_VARIABLES = {
    "PYTHONHASHSEED": "0",  # gives sets one order, and so the same page every time
    "PYTHONUTF8": "1",
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or its idle threads spin while Python starts
}
# These yield to the builder's own. Pages share the cores, and a thread that spins while its partner waits for one makes
# a fit several times slower. So a page has one thread, and any more that it asks for sleep while they wait.
THREAD_VARIABLES = {"OMP_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}


Stage = tuple[str, ...]  # modules that load together
Plan = tuple[Stage, ...]  # pages whose plans begin alike share the processes that have loaded that much


class Reuse(Enum):
    """What a build may take from earlier runs. Only a preview restores snapshots."""

    NOTHING = auto()
    RESULTS = auto()  # of pages whose code and inputs are unchanged
    SNAPSHOTS = auto()
    ANY_SNAPSHOTS = auto()  # even of steps whose inputs can't be known

    @property
    def restores(self) -> bool:
        return self in (Reuse.SNAPSHOTS, Reuse.ANY_SNAPSHOTS)


class Restored(Enum):
    """What a run did restore."""

    NOTHING = auto()
    SNAPSHOT = auto()  # its results are unconfirmed
    FAILED = auto()  # its results are of no use


class SnapshotPlan(NamedTuple):
    folder: Path
    software: str
    reuse: Reuse
    remote: Mapping[Input, str]  # what the servers have said


class Job(NamedTuple):
    root: Path
    file: str
    steps: tuple[Step, ...]  # as `page.steps_of` gives them
    dialect: Dialect = Dialect.NATIVE
    declared_inputs: tuple[str, ...] | None = None  # patterns of files, where the front matter has a list
    notebook: str = ""  # when set, the steps run as that notebook would: without Cutline's names or the figures
    figures: tuple[tuple[str, int], ...] = ()  # each file in figures/ that it uses, and the first of `steps` to do so
    figure_names: tuple[str, ...] = ()  # what any file there defines, to suggest for a misspelling
    snapshots: SnapshotPlan | None = None
    drafts: Path | None = None  # a folder of its own for what it writes before its turn
    write_log: Path | None = None
    runs_in_root: bool = False
    runs_in_temp: bool = False
    figure_size: tuple[float, float] | None = None

    @property
    def folder(self) -> Path:
        """Where its steps run."""
        return self.root if self.runs_in_root else (self.root / self.file).parent

    @property
    def every_step(self) -> list[Step]:
        """A step's position in this list is its key."""
        return list(every_step(self.steps))

    def without_restoring(self) -> "Job":
        return self._replace(snapshots=self.snapshots._replace(reuse=Reuse.NOTHING)) if self.snapshots else self

    def code(self) -> str:
        return "\n".join(step.source for step in self.every_step)


class Computed(NamedTuple):
    results: list[Result]
    attachments: dict[str, bytes]
    footprint: Footprint
    numbers: dict[str, float]  # by an expression that gives each, for `cutline check` to suggest
    faults: list[Fault]
    log: list[Fault]  # what its steps wrote to the error stream
    restored: Restored = Restored.NOTHING
    drafts: "Drafts | None" = None  # that the build is to publish in the page's turn


class Began(NamedTuple):
    process: int
    step: int
    reads: tuple[Input, ...]  # so far, if there are new ones


class TurnRequest(NamedTuple):
    so_far: Footprint
    drafts: "Drafts | None"
    waits: bool  # or else it wants the answer at once


class Obstructed:
    """Windows has refused to move or remove a file, perhaps because a later page has it open. It gets no answer."""


def job_for(root: Path, page: Page) -> Job:
    declared = tuple(page.meta["inputs"]) if "inputs" in page.meta else None
    return Job(
        root,
        page.file,
        steps_of(page.nodes),
        page.dialect,
        declared,
        runs_in_root=page.runs_in_root,
        runs_in_temp=page.runs_in_temp,
        figure_size=page.figure_size,
    )


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def nothing_computed(faults: list[Fault]) -> Computed:
    """The result for a page that has no steps, or whose process died."""
    return Computed([], {}, NO_FOOTPRINT, {}, faults, [])
