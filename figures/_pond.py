"""The pond that two figures share: where things lie, what a net holds, and how to draw them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.path import Path

from cutline import Canvas, Colour, Cut, Plot, rule

Point = tuple[float, float]
HEIGHT = 220

# Measured from the middle of the pond's left edge. Nothing crosses the rim of a net, so readers can count too.
FISH = [(76, 0), (85, 44), (95, -44), (169, 30), (268, -2), (307, -37)]
BOOTS = [(126, 4), (164, -31), (216, 28), (214, -25), (304, 40), (326, 0), (371, -44), (404, 4), (362, 52)]


class Net(NamedTuple):
    centre: float
    radii: tuple[float, float]

    @property
    def shape(self) -> str:
        return "round" if self.radii[0] == self.radii[1] else "oval"

    def holds(self, point: Point) -> bool:
        return ((point[0] - self.centre) / self.radii[0]) ** 2 + (point[1] / self.radii[1]) ** 2 <= 1

    def catch(self) -> Cut:
        return rule([True] * len(FISH) + [False] * len(BOOTS), [self.holds(point) for point in FISH + BOOTS])


NETS = [
    Net(76, (27, 27)),
    Net(90, (62, 62)),
    Net(112, (87, 71)),
    Net(134, (112, 79)),
    Net(157, (138, 85)),
    Net(181, (165, 91)),
    Net(220, (207, 100)),
]
SMALL, WIDE = NETS[1], NETS[5]


def _outline(*corners: Point) -> Path:
    return Path([*corners, corners[0]], closed=True)


def _curved(start: Point, *strokes: Sequence[Point]) -> Path:
    """A stroke of one point is a line. With two or three, the earlier points bend it."""
    kinds = {1: Path.LINETO, 2: Path.CURVE3, 3: Path.CURVE4}
    points = [point for stroke in strokes for point in stroke]
    codes = [kinds[len(stroke)] for stroke in strokes for _ in stroke]
    return Path([start, *points, start], [Path.MOVETO, *codes, Path.CLOSEPOLY])


_FISH = Path.make_compound_path(
    _curved(
        (18, 0),
        [(14, 7), (7, 9), (3, 9)],  # brow
        *([(-3, 13)], [(-3, 7.5)], [(-7, 6), (-10, 2)]),  # fin and back
        *([(-18, 9)], [(-15.5, 0)], [(-18, -9)], [(-10, -2)]),  # tail
        [(-2, -11), (12, -11), (18, 0)],  # belly
    ),
    Path.circle((10, 2), 1.7),  # the eye winds the other way, which makes it a hole
)
_BOOT = Path.make_compound_path(
    _outline(
        *[(-12, 14), (2, 14), (1, 1), (4, -2), (11, -4), (13.5, -6.5), (14, -12)],
        *[(0, -12), (-4, -10), (-4, -13), (-12, -13), (-12, -4), (-11, 1)],
    ),
    _outline((-9.5, 10), (-9.5, 9), (-0.5, 9), (-0.5, 10)),
)


def catch_columns(catches: list[Cut]) -> dict[str, list[float]]:
    """Plain numbers, for a CSV file."""
    return {
        "Fish caught": [catch.tp for catch in catches],
        "Boots caught": [catch.fp for catch in catches],
        "Fish missed": [catch.fn for catch in catches],
        "Precision": [catch.precision for catch in catches],
        "Recall": [catch.recall for catch in catches],
    }


def contents(catch: Cut) -> str:
    """'3 fish and 1 boot'."""
    return f"{catch.tp or 'no'} fish and {catch.fp or 'no'} boot{'s' * (catch.fp != 1)}"


def draw_water(canvas: Canvas, top: float) -> Plot:
    plot = canvas.plot((0, 440), (-HEIGHT / 2, HEIGHT / 2), box=(0, top, 440, top + HEIGHT))
    angle = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    # A squared-off oval with a wavy bank, so that it can't be taken for a net.
    x, y = (np.sign(side) * np.abs(side) ** 0.62 for side in (np.cos(angle), np.sin(angle)))
    bank = 0.985 + 0.015 * np.cos(8 * angle)
    plot.polygon(220 + 219 * x * bank, 109 * y * bank, None, fill=Colour.BLUE, opacity=0.12)
    return plot


def draw_net(plot: Plot, net: Net) -> list[Artist]:
    across, up = net.radii
    offsets = np.arange(-30, 31) * 16.0
    x, y = [], []
    for slope in (1, -1):
        # Where each thread, y = slope * x + offset, meets the rim.
        for offset in offsets[offsets**2 < across**2 + up**2]:
            reach = across * up * np.sqrt(across**2 + up**2 - offset**2)
            ends = (-slope * offset * across**2 + np.array([-reach, reach])) / (across**2 + up**2)
            x += [*(net.centre + ends), np.nan]
            y += [*(slope * ends + offset), np.nan]
    mesh = plot.line(x, y, Colour.MUTED, width=0.3)
    return [mesh, plot.ellipse(net.centre, 0, net.radii, Colour.INK, width=2.4)]


def draw_things(plot: Plot, points: Sequence[Point], *, caught: bool) -> list[Artist]:
    """Solid when caught and hollow when not."""
    artists: list[Artist] = []
    for kind, marker, colour, size in ((FISH, _FISH, Colour.ORANGE, 33), (BOOTS, _BOOT, Colour.BLUE, 25)):
        if chosen := [point for point in points if point in kind]:
            x, y = zip(*chosen, strict=True)
            artists.append(plot.dots(x, y, colour, size=size, marker=marker, hollow=not caught))
    return artists
