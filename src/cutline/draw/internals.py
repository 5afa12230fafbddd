"""Everything that Cutline needs of matplotlib and can get only by a private name.

Any release may change these, so they are kept here, where the weekly tests against upcoming releases will point.
Importing this module doesn't import matplotlib.
"""

from collections.abc import Callable
from typing import Any

TICK_PLACERS = ("_update_ticks", "_get_ticklabel_bboxes")  # an Axis's methods that place its ticks and measure them


class OwnFontMetrics:
    """Lets a renderer give the heights of a font. Without it, matplotlib opens a font file for every text."""

    def font_heights(self, font: Any) -> tuple[float, float, float]:
        """Ascent, descent and line gap."""
        raise NotImplementedError

    def _get_font_height_metrics(self, prop: Any) -> tuple[float, float, float]:
        return self.font_heights(prop)


def tex_symbol(name: str) -> str:
    """The character for a command such as "alpha", or nothing."""
    from matplotlib._mathtext_data import tex2uni

    return chr(tex2uni[name]) if name in tex2uni else ""


def keep_as_typed(has_formula: Callable[[str], bool]) -> None:
    """Stops every text from taking a line for maths, unless `has_formula` agrees."""
    from matplotlib.text import Text

    preprocess = Text._preprocess_math  # type: ignore[attr-defined]

    def preprocess_formulas(text: Text, line: str) -> Any:
        cleaned, is_maths = preprocess(text, line)
        if is_maths is True and not has_formula(line):
            return line.replace(r"\$", "$"), False
        return cleaned, is_maths

    Text._preprocess_math = preprocess_formulas  # type: ignore[attr-defined]


def legend_columns(legend: Any) -> int:
    return int(legend._ncols)


def is_placed_automatically(legend: Any) -> bool:
    return bool(legend._loc == legend.codes["best"] and legend._bbox_to_anchor is None)


def colour_bar_in(axes: Any) -> Any:
    """The colour bar that these axes draw, or None."""
    return getattr(axes, "_colorbar", None)


def shows_3d_axes(axes: Any) -> bool:
    """`axison` is always off for them."""
    return bool(axes._axis3don)


def places_in_3d(collection: Any) -> Any:
    """The xs, ys and zs of a 3-D scatter, or the strokes of 3-D lines. The public getters give them as projected."""
    return getattr(collection, "_offsets3d", None) or getattr(collection, "_segments3d", ())


def dashes_of(line: Any) -> Any:
    """The lengths of a line's dashes and gaps. `get_linestyle` says "--" for every pattern of the author's own."""
    return line._unscaled_dash_pattern[1]


def ends_of_fancy_arrow(patch: Any) -> Any:
    """The two places that a FancyArrowPatch was given, or None if it was given a path."""
    return patch._posA_posB


def ends_of_arrow(patch: Any) -> tuple[tuple[float, float], tuple[float, float]]:
    """The tail and head that `plt.arrow` was given. Its outline reaches further, by the length of its point."""
    return (patch._x, patch._y), (patch._x + patch._dx, patch._y + patch._dy)


def parts_of_blend(transform: Any) -> tuple[Any, Any]:
    """What places a blended transform's x, and its y. The public test for this changed its name in 3.11."""
    return transform._x, transform._y
