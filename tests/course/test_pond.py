"""The pond's numbers must be what a reader gets by counting the drawing."""

import runpy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from matplotlib.patches import Ellipse

from cutline import Canvas

POND = runpy.run_path(str(Path(__file__).parents[2] / "figures" / "_pond.py"))
FISH, BOOTS, NETS = POND["FISH"], POND["BOOTS"], POND["NETS"]


def inside(net, points):
    return Ellipse((net.centre, 0), 2 * net.radii[0], 2 * net.radii[1]).contains_points(points, radius=0)


def test_every_state_of_the_widget_counts_what_lies_in_its_net(shipped):
    rows = shipped.page("precision-recall").rows("fig-net")
    assert len(rows) == len(NETS)
    for (_, precision, recall), net in zip(rows, NETS, strict=True):
        fish, boots = inside(net, FISH).sum(), inside(net, BOOTS).sum()
        assert precision == f"{fish} ÷ {fish + boots} = {fish / (fish + boots):.0%}"
        assert recall == f"{fish} ÷ {len(FISH)} = {fish / len(FISH):.0%}"


@pytest.mark.parametrize("point", FISH + BOOTS)
def test_no_shape_crosses_a_rim(point):
    (dots,) = POND["draw_things"](Canvas(), [point], caught=True)
    corners = dots.get_marker().vertices
    outline = point + corners * dots.get_markersize() / 2 / np.abs(corners).max()
    for net in NETS:
        assert set(inside(net, outline)) == {net.holds(point)}


def test_the_nets_show_what_the_lesson_says_they_do():
    for smaller, larger in pairwise(NETS):
        assert (inside(larger, FISH + BOOTS) >= inside(smaller, FISH + BOOTS)).all()
    catches = [net.catch() for net in NETS]
    steps = [after.precision - before.precision for before, after in pairwise(catches)]
    assert 0 < sum(step > 0 for step in steps) < len(steps) / 2
    assert not any(catch.precision == catch.recall == 1 for catch in catches)


def test_moving_a_fish_changes_the_counts(course):
    path = course.folder / "figures" / "_pond.py"
    path.write_text(path.read_text("utf-8").replace(str(FISH[4]), "(45, 0)"), "utf-8")
    lesson = course.build().page("precision-recall")
    assert lesson.rows("fig-pond")[0] == ["Small net", "4", "1", "2", "80%", "67%"]
    assert "It holds 4 fish and 1 boot." in lesson.prose
    assert "It holds 4 fish and 1 boot, and misses 2 fish" in lesson.description("fig-pond")
    assert "Precision 80%, recall 67%" in lesson.drawing("fig-pond")
