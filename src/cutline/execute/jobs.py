"""The messages between a build and the process that runs a page.

The build sends a Job. It gets back (process id, step) as each step begins, and then a Computed or an exit status.
"""

import pickle
from pathlib import Path
from typing import IO, NamedTuple

from cutline.errors import Fault
from cutline.execute.inputs import Input
from cutline.steps import Event, Step

WORKER_VARIABLES = {
    "PYTHONHASHSEED": "0",  # gives sets one order, and so the same page every time
    "PYTHONUTF8": "1",
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or its idle threads spin while Python starts
}


class Job(NamedTuple):
    root: Path
    file: str
    steps: list[Step]
    lines: list[int]
    notebook: str = ""  # when set, the steps run as that notebook would: without Cutline's names or the figures


class Computed(NamedTuple):
    events: list[Event]
    attachments: dict[str, bytes]
    inputs: dict[Input, str]
    written: set[Input]  # the inputs that the page itself writes
    numbers: dict[str, float]  # by an expression that gives each, for `cutline check` to suggest
    unknown_inputs: str  # why the page must run in every build, or nothing
    faults: list[Fault]
    warnings: list[Fault]


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def prose_only(steps: int, faults: list[Fault]) -> Computed:
    """The result for a page that has no steps, or whose steps can't run."""
    return Computed([Event(step) for step in range(steps + 1)], {}, {}, set(), {}, "", faults, [])
