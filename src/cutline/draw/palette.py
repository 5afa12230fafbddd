"""Colours that follow the theme. A drawing uses the light values, and the page swaps in CSS variables."""

from collections.abc import Sequence
from enum import StrEnum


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


def series_style(number: int) -> tuple[Colour, tuple[float, ...]]:
    return SERIES[number % len(SERIES)], DASHES[number % len(DASHES)]


def hex_of(rgba: Sequence[float]) -> str:
    return f"#{round(rgba[0] * 255):02x}{round(rgba[1] * 255):02x}{round(rgba[2] * 255):02x}"
