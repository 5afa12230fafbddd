"""The messages between a build and the process that runs a page."""

from pathlib import Path
from typing import NamedTuple

from cutline.build.inputs import Input
from cutline.errors import Fault
from cutline.steps import Event, Step


class Job(NamedTuple):
    root: Path
    file: str
    steps: list[Step]
    lines: list[int]


class Computed(NamedTuple):
    events: list[Event]
    attachments: dict[str, bytes]
    inputs: dict[Input, str]
    unknown_inputs: str  # why the page must run in every build, or nothing
    faults: list[Fault]
    warnings: list[Fault]


def prose_only(steps: int, faults: list[Fault]) -> Computed:
    """The result for a page that has no steps, or whose steps can't run."""
    return Computed([Event(step) for step in range(steps + 1)], {}, {}, "", faults, [])
