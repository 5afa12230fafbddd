"""What Explore finds in a chart that an author made."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from cutline import Canvas, Chart, State, Table, Widget, num, pct
from cutline.errors import CutlineError

SPELLINGS = {
    "number": lambda value: value,
    "plain": lambda value: num(value, 3),
    "percentage": lambda value: pct(value, 1),
    "unit": lambda value: f"{value:.3f} kg",
    "working": lambda value: f"12 ÷ 40 = {value:.3f} (about)",
    "power": lambda value: f"{value:.3e}",
}
MARKS = {
    "line": lambda plot, x, y: plot.line(x, y),
    "line and dots": lambda plot, x, y: (plot.line(x, y), plot.dots(x, y)),
    "bars": lambda plot, x, y: plot.rectangles(x - 0.4, x + 0.4, 0, y),
    "dots in a loop": lambda plot, x, y: [plot.dots(*point) for point in zip(x, y, strict=True)],
}


def tracks_of(drawing, **options):
    return Chart(drawing, name="A chart", description="Its point.", **options).output().tracks


def drawn(mark, values):
    canvas, x = Canvas(300), np.arange(len(values))
    plot = canvas.plot((-1, len(values)), (-1, 1), box=(40, 0, 440, 300))
    plot.x_axis("Week")
    plot.y_axis("Change")
    MARKS[mark](plot, x, values)
    return canvas, np.column_stack([(40 + 400 * (x + 1) / (len(values) + 1)) / 440, (1 - values) / 2])


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_row_of_the_table_is_said_as_written_and_marked_where_it_is_drawn(mark, spelling):
    values = np.random.default_rng(len(mark + spelling)).permutation(np.linspace(-0.9, 0.9, 7))
    canvas, spots = drawn(mark, values)
    rows = [[f"Week {week}", SPELLINGS[spelling](value), 1000 * week] for week, value in enumerate(values)]
    table = Table(["Week", "Change", "Not drawn"], rows)
    change, undrawn = tracks_of(canvas, table=table)
    assert change.rows == [row[:2] for row in table.rows]
    assert np.array(change.spots) == pytest.approx(spots, abs=1e-3)
    assert np.argsort(change.levels).tolist() == np.argsort(values).tolist()
    assert undrawn.spots == [None] * 7 and undrawn.levels == sorted(undrawn.levels)


@pytest.mark.parametrize("mark", MARKS)
def test_without_a_table_the_marks_are_read_from_the_axes(mark):
    canvas, spots = drawn(mark, np.array([0.5, -0.25, 0.123456]))
    [track] = tracks_of(canvas)
    assert (track.headings, track.rows) == (["Week", "Change"], [["0", "0.5"], ["1", "-0.25"], ["2", "0.1235"]])
    assert np.array(track.spots) == pytest.approx(spots, abs=1e-3)


def test_an_axis_with_its_own_labels_gives_only_those():
    canvas = Canvas()
    plot = canvas.plot((0, 2), (0, 2))
    plot.y_axis("Size", [0, 1, 2], ["1", "10", "100"])
    plot.line([0, 1, 2], [0, 1.5, 2])
    assert tracks_of(canvas)[0].rows == [["1"], [""], ["100"]]


def test_a_row_is_not_marked_where_two_series_have_its_values():
    canvas = Canvas()
    for left in (0, 220):
        canvas.plot(box=(left, 0, left + 200, 300)).line([0, 1], [0.2, 0.4])
    assert tracks_of(canvas, table=Table(["x", "y"], [[0, 0.2], [1, 0.4]]))[0].spots == [None, None]


def test_a_diagram_is_marked_at_the_places_given():
    table = Table(["Box", "Holds", "Range"], [["Left", "A", "1 to 3"], ["Right", "B", "2 to 4"]])
    [track] = tracks_of(Canvas(100), table=table, places=[(110, 50), (330, 50)])
    assert (track.rows, track.spots, track.levels) == (table.rows, [(0.25, 0.5), (0.75, 0.5)], [None, None])
    with pytest.raises(CutlineError, match="each row"):
        tracks_of(Canvas(), table=table, places=[(0, 0)])


def test_a_matplotlib_figure_is_read_as_any_other():
    figure = Figure()
    figure.subplots().bar(["a", "b"], [3, 5])
    drawings = []
    figure.canvas.mpl_connect("draw_event", drawings.append)
    output = Chart(figure, name="A chart", description="Its point.").output()
    [track] = output.tracks
    assert len(drawings) == 1 and "<title>A chart</title>" in output.drawing.standalone
    assert [(name, float(value)) for name, value in track.rows] == [("a", 3), ("b", 5)] and all(track.spots)


def test_a_widget_has_a_series_for_each_reading_that_is_a_number():
    states = [State(str(side), "A square.", {"Area": side**2 * 500, "Kind": "square"}) for side in (1, 3, 2)]
    widget = Widget({"Squares": Canvas()}, name="Squares", description="They grow.", control="Side", states=states)
    [track] = widget.output().tracks
    assert track.rows[1] == ["3", "square", "4,500"] and track.levels == [0, 1, 0.375]
