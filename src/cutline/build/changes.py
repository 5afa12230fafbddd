"""Lists the values on a page that moved when its data changed."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from cutline.outputs import FAILED, Html, Output, Printed, TableOutput, Value
from cutline.steps import Event, Step

if TYPE_CHECKING:
    from cutline.markup.source import Source


class Change(NamedTuple):
    file: str
    line: int
    what: str
    old: str
    new: str


def moved_values(old_steps: list[Step], old_events: list[Event], source: "Source", events: list[Event]) -> list[Change]:
    """Steps are matched by their code, so the list holds even when the prose around them was edited too."""
    before = {key: outputs for key, _, outputs in _keyed(old_steps, old_events)}
    changes = []
    for key, position, outputs in _keyed(source.steps, events):
        step = source.steps[position]
        what = " ".join(step.source.split()) if step.kind == "value" else "cell output"
        for old, new in zip(before.get(key, ()), outputs, strict=False):
            moved = [pair for pair in zip_longest(_texts(old), _texts(new), fillvalue="") if pair[0] != pair[1]]
            if moved and new != Value(FAILED):
                more = f" (and {len(moved) - 1} more)" * (len(moved) > 1)
                changes.append(Change(source.file, source.lines[position], what + more, *moved[0]))
    return changes


def _keyed(steps: list[Step], events: list[Event]) -> Iterator[tuple[object, int, tuple[Output, ...]]]:
    """A key is the code, which of the steps with that code it is, and which turn of a loop."""
    copies: Counter[Step] = Counter()
    names = []
    for step in steps:
        copies[step] += 1
        names.append((step, copies[step]))
    turns: Counter[int] = Counter()
    for position, outputs in events:
        if outputs:
            turns[position] += 1
            yield (names[position], turns[position]), position, outputs


def _texts(output: Output) -> list[str]:
    if isinstance(output, Value | Printed | Html):
        return output[0].splitlines()
    table = output if isinstance(output, TableOutput) else output.table
    if table is None:
        assert not isinstance(output, TableOutput)
        return output.description
    return [
        f"{row[0]}, {column}: {cell}"
        for row in table.rows
        for column, cell in zip(table.columns[1:], row[1:], strict=True)
    ]
