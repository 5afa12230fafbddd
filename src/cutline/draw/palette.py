"""Colours that follow the theme. A drawing uses the light values, and the page swaps in CSS variables."""

from colorsys import hls_to_rgb, rgb_to_hls
from enum import StrEnum
from functools import cache

from matplotlib.colors import to_hex, to_rgb

Rgb = tuple[float, float, float]


class Colour(StrEnum):
    INK = "#1d2733"
    MUTED = "#566270"
    GRID = "#dde2e8"
    TINT = "#eff3f7"
    PAPER = "#fffffe"
    BLUE = "#1b62b5"
    ORANGE = "#b04c08"
    GREEN = "#117557"
    PURPLE = "#7d47b8"
    PINK = "#b82d62"
    OLIVE = "#73630f"


SERIES = (Colour.BLUE, Colour.ORANGE, Colour.GREEN, Colour.PURPLE, Colour.PINK, Colour.OLIVE)
DASHES = ((), (7, 5), (0.1, 5), (10, 5, 0.1, 5), (3, 5))  # one fewer than the colours, so that pairs rarely repeat
VARIABLES = {colour.value: f"var(--chart-{colour.name.lower()})" for colour in Colour}
_DARK_PAPER = to_rgb("#14181f")


def series_style(number: int) -> tuple[Colour, tuple[float, ...]]:
    return SERIES[number % len(SERIES)], DASHES[number % len(DASHES)]


@cache
def css_colour(rgb: Rgb, literal: bool) -> str:
    """A colour for both themes. `literal` keeps colours that carry data, as in a heat map, as they are."""
    fixed = to_hex(rgb)
    if fixed in VARIABLES or literal:
        return VARIABLES.get(fixed, fixed)
    if max(rgb) - min(rgb) < 0.02:
        ink = round(100 * (1 - rgb[0]))
        return f"color-mix(in srgb,{VARIABLES[Colour.INK]} {ink}%,{VARIABLES[Colour.PAPER]})"
    hue, lightness, saturation = rgb_to_hls(*rgb)
    lighter = rgb
    while (_luminance(lighter) + 0.05) / (_luminance(_DARK_PAPER) + 0.05) < 4.5:
        lightness += 0.04
        lighter = hls_to_rgb(hue, min(lightness, 1), saturation)
    return fixed if lighter == rgb else f"light-dark({fixed},{to_hex(lighter)})"


def _luminance(rgb: Rgb) -> float:
    return sum(weight * float(channel**2.2) for weight, channel in zip((0.2126, 0.7152, 0.0722), rgb, strict=True))
