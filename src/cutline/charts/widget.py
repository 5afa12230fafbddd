"""A figure with one control. Python computes every state; the browser only chooses which one to show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cutline.charts.chart import Described, notebook_html
from cutline.charts.own_tracks import table_tracks
from cutline.charts.table import Columns, Table
from cutline.draw.canvas import Canvas
from cutline.errors import CutlineError, Fault
from cutline.formatting import amount, sentence_case
from cutline.metrics import Cut
from cutline.outputs import StateOutput, WidgetOutput
from cutline.phrases import Wording


@dataclass(frozen=True)
class State:
    """One position of the control."""

    value: str  # shown beside the control, and kept in the page's address
    summary: str  # one sentence, which a screen reader announces
    readings: Mapping[str, object]
    spoken: str = ""  # the control's value in words, where `value` alone is not clear
    verdict: bool | None = None  # marks the last reading as good or bad
    cut: Cut | None = None  # adds a confusion matrix


class Widget(Described):
    """`drawings` maps a short name to each canvas. Tie marks to states with `show`, `move` and `drag`.

    `data` gives the columns of the CSV file, for a widget whose readings are text.
    """

    def __init__(
        self,
        drawings: Mapping[str, Canvas],
        *,
        name: str,
        description: str | Iterable[Wording],
        control: str,
        states: Sequence[State],
        start: int = 0,
        data: Columns | None = None,
        caption: str = "",
        label: str = "",
    ) -> None:
        super().__init__(name, description)
        self.drawings = drawings
        self.states, self.start, self.caption, self.label = list(states), start, caption, label
        self.in_english = self.caption_in_english = False
        self._check()
        first = self.states[0]
        matrix = ["Caught (TP)", "Missed (FN)", "False alarms (FP)", "Rightly left (TN)"] if first.cut else []
        self.table = Table([control, *first.readings, *matrix], map(_row, self.states), data=data)

    def _check(self) -> None:
        states = self.states
        if not 0 <= self.start < len(states):
            raise CutlineError(f"A widget with {len(states)} states can't start at state {self.start}.")
        if len({str(state.value) for state in states}) < len(states):
            raise CutlineError(Fault("Two states of this widget have the same value.", "Give each its own."))
        if len({(tuple(state.readings), state.cut is None) for state in states}) > 1:
            raise CutlineError("Every state of a widget needs the same readings, in the same order.")
        for canvas in self.drawings.values():
            for points in (*canvas.moves.values(), *(area[2] for area in canvas.drag_areas)):
                if len(points) != len(states):
                    raise CutlineError(f"move() and drag() need one point for each of the {len(states)} states.")

    def output(self) -> WidgetOutput:
        first = self.states[0]
        words = first.cut.words if first.cut else None
        verdicts = {None: "", True: "yes", False: "no"}
        readings = 1 + len(first.readings)  # the columns before those of the matrix
        setting = f"{self.table.columns[0]}: {self.states[self.start].value}"
        return WidgetOutput(
            drawings=[
                (name, canvas.to_drawing(f"{name} ({setting})", self.start)) for name, canvas in self.drawings.items()
            ],
            name=self.name,
            description=self.wording(),
            table=self.table.output(),
            states=[StateOutput(s.spoken or str(s.value), s.summary, verdicts[s.verdict]) for s in self.states],
            start=self.start,
            readings=list(range(1, readings)),
            matrix=(sentence_case(words.positive), sentence_case(words.negative)) if words else None,
            caption=self.caption,
            label=self.label,
            in_english=self.in_english,
            caption_in_english=self.caption_in_english,
            tracks=tuple(
                table_tracks(Table(self.table.columns[:readings], (row[:readings] for row in self.table.values)))
            ),
        )

    def _repr_html_(self) -> str:
        summary = self.states[self.start].summary
        return notebook_html(self.output().drawings, summary, self.description, self.table)


def _row(state: State) -> list[object]:
    counts = (state.cut.tp, state.cut.fn, state.cut.fp, state.cut.tn) if state.cut else ()
    return [state.value, *state.readings.values(), *map(amount, counts)]
