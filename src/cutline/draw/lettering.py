"""Text on a canvas: how wide it is, and an artist that leaves its layout to the browser."""

import textwrap
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text

FONT_SIZE = 16  # in canvas units on the narrowest screen; the theme shrinks it as the drawing grows
LINE_HEIGHT = 1.15
_PAGE_FONT_WIDTH = 0.92  # Arial and Helvetica, against the DejaVu Sans that matplotlib ships and measures


class Label(Text):
    """Literal text that stays anchored to its point whatever size the page gives it."""

    def __init__(self, x: float, y: float, text: str, *, halo: bool, **style: Any) -> None:
        super().__init__(x, y, text, parse_math=False, fontsize=FONT_SIZE * style.pop("size"), **style)
        self.halo = halo

    def draw(self, renderer: Any) -> None:
        if hasattr(renderer, "draw_label"):
            renderer.draw_label(self)
        else:
            super().draw(renderer)


def text_size(text: str, size: float = FONT_SIZE) -> tuple[float, float]:
    lines = text.split("\n")
    return size * max(sum(map(_advance, line)) for line in lines), size * LINE_HEIGHT * len(lines)


def wrapped(text: str, width: int = 20, lines: int = 3) -> str:
    return textwrap.fill(text, width, max_lines=lines, placeholder="…") if len(text) > width else text


@cache
def _advance(character: str) -> float:
    font = _font()
    if east_asian_width(character) in "WF" or not font.get_char_index(ord(character)):
        return 1.0
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100 * _PAGE_FONT_WIDTH


@cache
def _font() -> FT2Font:
    # Read into memory: forked processes would otherwise share one position in the file.
    font = FT2Font(BytesIO(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf").read_bytes()))
    font.set_size(100, 72)
    return font
