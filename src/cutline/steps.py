"""What the compute stage runs for a page, and what it gives back. No prose and no line numbers are in either,
so editing a sentence changes neither."""

from typing import NamedTuple

from cutline.outputs import Output


class Step(NamedTuple):
    kind: str  # "cell", "value", or the keyword of a Jinja statement
    source: str
    options: tuple[tuple[str, str], ...] = ()

    def option(self, name: str, default: str = "") -> str:
        return dict(self.options).get(name, default)


class Event(NamedTuple):
    """One turn in reading order: the outputs of a step or, with None, the prose that comes before that step."""

    step: int
    outputs: tuple[Output, ...] | None = None
