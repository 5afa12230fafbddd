"""What a drawing's colours become in the dark theme, and whether it can still be read then."""

from collections import defaultdict
from colorsys import hls_to_rgb, rgb_to_hls
from functools import cache
from itertools import combinations, product
from math import dist
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from cutline.draw.palette import VARIABLES, Colour

Rgb = tuple[float, float, float]
Box = tuple[float, float, float, float]  # left, top, right and bottom

# The default theme's dark colours, as in variables.css.
DARK = {
    Colour.INK: "#e4e9f0",
    Colour.MUTED: "#a3aebd",
    Colour.GRID: "#333c49",
    Colour.TINT: "#1d232d",
    Colour.PAPER: "#14181f",
    Colour.BLUE: "#7db4f7",
    Colour.ORANGE: "#f5a262",
    Colour.GREEN: "#5bcfa6",
    Colour.PURPLE: "#c3a1f0",
    Colour.PINK: "#f58fb4",
    Colour.OLIVE: "#d6c35c",
}
_WHITE = (1.0, 1.0, 1.0)
_DARK_PAPER = to_rgb(DARK[Colour.PAPER])
_MOST_COLOURS = 24  # more than this are shades of a value, whose order the dark theme would upset
_MOST_PAIRS = 1_000_000


class Paint(NamedTuple):
    colour: str  # "#rrggbb"
    opacity: float


class Stroke(NamedTuple):
    """Something that was painted: a line, a text, a marker or a filled shape."""

    paint: Paint
    box: Box
    is_ground: bool  # it is filled, so that others may be drawn over it


@cache
def css_colour(colour: str) -> str:
    """The colour as it is in the light theme, and its counterpart in the dark."""
    if colour in VARIABLES:
        return VARIABLES[colour]
    if is_grey(colour):
        ink, paper = VARIABLES[Colour.INK], VARIABLES[Colour.PAPER]
        share = _share_of_ink(colour)
        if share in (0, 100):
            return ink if share else paper
        return f"light-dark({colour},color-mix(in srgb,{ink} {share}%,{paper}))"
    lighter = to_hex(_in_the_dark(colour))
    return colour if lighter == colour else f"light-dark({colour},{lighter})"


def is_grey(colour: str) -> bool:
    rgb = to_rgb(colour)
    return max(rgb) - min(rgb) < 0.05


def _share_of_ink(grey: str) -> int:
    return round(100 * (1 - sum(to_rgb(grey)) / 3))


@cache
def _in_the_dark(colour: str) -> Rgb:
    """Greys are mirrored between the ink and the paper. Other colours are lightened until they stand out."""
    if colour in VARIABLES:
        return to_rgb(DARK[Colour(colour)])
    if is_grey(colour):
        return over(to_rgb(DARK[Colour.INK]), _share_of_ink(colour) / 100, _DARK_PAPER)
    lighter = to_rgb(colour)
    hue, lightness, saturation = rgb_to_hls(*lighter)
    while contrast(lighter, _DARK_PAPER) < 4.5:
        lightness += 0.04
        lighter = hls_to_rgb(hue, min(lightness, 1), saturation)
    return lighter


def over(rgb: Rgb, opacity: float, ground: Rgb) -> Rgb:
    red, green, blue = (opacity * top + (1 - opacity) * under for top, under in zip(rgb, ground, strict=True))
    return red, green, blue


def contrast(first: Rgb, second: Rgb) -> float:
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(rgb: Rgb) -> float:
    return sum(weight * float(channel**2.2) for weight, channel in zip((0.2126, 0.7152, 0.0722), rgb, strict=True))


def reads_in_the_dark(strokes: list[Stroke]) -> bool:
    """Whether colours that differ stay apart, and whatever is drawn over a filled shape still shows against it."""
    colours = {stroke.paint.colour for stroke in strokes}
    if len(colours) > _MOST_COLOURS or any(_run_together(*pair) for pair in combinations(colours, 2)):
        return False
    marks: dict[Paint, list[tuple[float, ...]]] = defaultdict(list)
    grounds: dict[Paint, list[tuple[float, ...]]] = defaultdict(list)
    for order, stroke in enumerate(strokes):
        marks[stroke.paint].append((order, *stroke.box))
        if stroke.is_ground:
            grounds[stroke.paint].append((order, *stroke.box))
    return not any(
        _fades(mark, ground) and _overlap(marks[mark], grounds[ground]) for mark, ground in product(marks, grounds)
    )


@cache
def _run_together(first: str, second: str) -> bool:
    if is_grey(first) or is_grey(second):
        return False
    apart = dist(_in_the_dark(first), _in_the_dark(second))
    return apart < 0.15 and apart < 0.5 * dist(to_rgb(first), to_rgb(second))


@cache
def _fades(mark: Paint, ground: Paint) -> bool:
    light_ground = over(to_rgb(ground.colour), ground.opacity, _WHITE)
    dark_ground = over(_in_the_dark(ground.colour), ground.opacity, _DARK_PAPER)
    in_light = contrast(over(to_rgb(mark.colour), mark.opacity, light_ground), light_ground)
    in_dark = contrast(over(_in_the_dark(mark.colour), mark.opacity, dark_ground), dark_ground)
    return in_dark < min(2, 0.75 * in_light)


def _overlap(marks: list[tuple[float, ...]], grounds: list[tuple[float, ...]]) -> bool:
    """Whether any mark is drawn over the inside of any ground."""
    if len(marks) * len(grounds) > _MOST_PAIRS:
        return True
    mark, ground = np.array(marks)[:, None], np.array(grounds)
    inside = (mark[..., 1:3] < ground[:, 3:] - 2) & (mark[..., 3:] > ground[:, 1:3] + 2)
    return bool((inside.all(axis=2) & (mark[..., 0] > ground[:, 0])).any())
