"""Ticks that are copied and placed once, against those that matplotlib makes and places."""

from contextlib import nullcontext

import matplotlib.pyplot as plt
import pytest
from figure_support import page_style

from cutline.draw import figures

LOOKS = {
    "plain": lambda axes: None,
    "grid": lambda axes: (axes.minorticks_on(), axes.grid(which="both", color="red", linestyle=":")),
    "parameters": lambda axes: axes.tick_params(direction="in", length=9, labelrotation=40, top=True, labelright=True),
    "log": lambda axes: axes.set(xscale="log", yscale="symlog"),
    "own labels": lambda axes: axes.set_xticks([1, 50, 300], ["a", "b", "c"], rotation=30, rotation_mode="anchor"),
    "moved spine": lambda axes: axes.spines["left"].set_position("center"),
    "equal": lambda axes: axes.set_aspect("equal", "datalim"),
    "constrained": lambda axes: (axes.figure.set_layout_engine("constrained"), axes.set(title="T", ylabel="Y")),
    "second axis": lambda axes: axes.secondary_xaxis("top", (lambda x: x / 7, lambda x: x * 7)),
    "twin": lambda axes: axes.twinx().plot([1, 900], [0.1, 0.2]),
}


def drawings(look):
    """Before and after one label and one line are changed, which must leave the other ticks as they were."""
    figure, axes = plt.subplots()
    axes.plot([1, 900], [3, 4000])
    look(axes)
    first = figures.draw_figure(figure, "a")
    tick = axes.yaxis.get_major_ticks()[2]
    tick.label1.set(fontsize=20, color="green")
    tick.tick1line.set(marker="o", markersize=12)
    plt.close(figure)
    return first, figures.draw_figure(figure, "a")


@pytest.mark.parametrize("themed", [False, True])
@pytest.mark.parametrize("look", LOOKS)
def test_quick_ticks_are_drawn_as_matplotlibs_own(look, themed, monkeypatch):
    with page_style(themed):
        quick = drawings(LOOKS[look])
        monkeypatch.setattr(figures, "quick_ticks", nullcontext)
        assert quick == drawings(LOOKS[look])
    assert quick[0] != quick[1]
