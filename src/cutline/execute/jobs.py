"""The messages between a build and the process that runs a page.

The build sends a Job. It gets back (process id, step) as each step begins, and then a Computed or an exit status.
"""

import pickle
from pathlib import Path
from typing import IO, NamedTuple

from cutline.errors import Fault
from cutline.execute.inputs import Input
from cutline.page import Dialect, Page, Result, Step, every_step, steps_of

WORKER_VARIABLES = {
    "PYTHONHASHSEED": "0",  # gives sets one order, and so the same page every time
    "PYTHONUTF8": "1",
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or its idle threads spin while Python starts
}


class Job(NamedTuple):
    root: Path
    file: str
    steps: tuple[Step, ...]  # as `page.steps_of` gives them
    dialect: Dialect = Dialect.NATIVE
    declared_inputs: tuple[str, ...] = ()  # patterns of files, from the front matter
    notebook: str = ""  # when set, the steps run as that notebook would: without Cutline's names or the figures

    @property
    def every_step(self) -> list[Step]:
        """A step's position in this list is its key."""
        return list(every_step(self.steps))

    def code(self) -> str:
        return "\n".join(step.source for step in self.every_step)


class Computed(NamedTuple):
    results: list[Result]
    attachments: dict[str, bytes]
    inputs: dict[Input, str]
    written: set[Input]  # the inputs that the page itself writes
    numbers: dict[str, float]  # by an expression that gives each, for `cutline check` to suggest
    unknown_inputs: str  # why the page must run in every build, or nothing
    faults: list[Fault]
    log: list[Fault]  # what its steps wrote to the error stream


def job_for(root: Path, page: Page) -> Job:
    return Job(root, page.file, steps_of(page.nodes), page.dialect, tuple(page.meta.get("inputs", ())))


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def nothing_computed(faults: list[Fault]) -> Computed:
    """The result for a page that has no steps, or whose process died."""
    return Computed([], {}, {}, set(), {}, "", faults, [])
