"""Lists the values on a page that moved when its data changed."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from cutline.execute.inputs import Input
from cutline.outputs import FAILED, FigureOutput, Html, Output, Printed, TableOutput, Value, WidgetOutput
from cutline.steps import Event, Step

if TYPE_CHECKING:
    from cutline.markup.source import Source

_MOST_FOR_ONE_OUTPUT = 3


class Change(NamedTuple):
    file: str
    line: int
    what: str
    old: str
    new: str


def data_changed(before: dict[Input, str], now: dict[Input, str]) -> bool:
    """Whether anything that both runs read, other than code, differs."""
    return any(before[given] != now[given] and not given.name.endswith(".py") for given in before.keys() & now.keys())


def moved_values(old_steps: list[Step], old_events: list[Event], source: "Source", events: list[Event]) -> list[Change]:
    """Steps are matched by their code, so the list holds even when the prose around them was edited too."""
    before = {key: outputs for key, _, outputs in _keyed(old_steps, old_events)}
    changes = []
    for key, position, outputs in _keyed(source.steps, events):
        step = source.steps[position]
        what = " ".join(step.source.split()) if step.kind == "value" else "cell output"
        for old, new in zip(before.get(key, ()), outputs, strict=False):
            was, now = _texts(old), _texts(new)
            moved = [place for place in was | now if was.get(place) != now.get(place) and new != Value(FAILED)]
            moved.sort(key=lambda place: place not in was or place not in now)
            most = 1 if isinstance(new, FigureOutput | WidgetOutput) else _MOST_FOR_ONE_OUTPUT
            for count, place in enumerate(moved[:most], 1):
                more = f"; and {len(moved) - count} more" * (count == most < len(moved))
                subject = (
                    f"{what[:40]}{'…' * (len(what) > 40)}: {place}{more}" if isinstance(place, str) else what + more
                )
                changes.append(
                    Change(source.file, source.lines[position], subject, was.get(place, ""), now.get(place, ""))
                )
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


def _texts(output: Output) -> dict[str | int, str]:
    """Each line by its number, or each cell by its row and column."""
    if isinstance(output, Value | Printed | Html):
        return dict(enumerate(output[0].splitlines()))
    table = output if isinstance(output, TableOutput) else output.table
    if table is None:
        assert not isinstance(output, TableOutput)
        return dict(enumerate(output.description))
    named = table.row_headers and len({row[0] for row in table.rows}) == len(table.rows)
    return {
        f"{column} at {row[0] if named else f'row {number}'}": cell
        for number, row in enumerate(table.rows, 1)
        for column, cell in list(zip(table.columns, row, strict=True))[named:]
    }
