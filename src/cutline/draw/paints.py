"""Fills and strokes as CSS rules."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from cutline.draw.dark import Paint
from cutline.draw.palette import hex_of

COLOUR_FLAG = "\x02"  # stands before each colour until it is known whether the drawing follows the theme
_CAPS = {"round": "round", "projecting": "square"}


def paint_of(rgba: Any) -> Paint | None:
    """None for a colour that is wholly transparent."""
    opacity = float(rgba[3]) if len(rgba) > 3 else 1
    return Paint(hex_of(rgba), opacity) if opacity else None


def paints_of(colours: Any) -> Iterator[Paint | None]:
    """The paint of each member of a collection, without end."""
    rows = [tuple(row) for row in colours.tolist()] if len(colours) else [(0, 0, 0, 0)]
    paints = {row: paint_of(row) for row in set(rows)}
    return cycle([paints[row] for row in rows])


def face_of(gc: Any, face: Any) -> Paint | None:
    if face is None:
        return None
    return paint_of((*face[:3], gc.get_alpha()) if gc.get_forced_alpha() else face)


def edge_of(gc: Any) -> Paint | None:
    return paint_of(gc.get_rgb()) if gc.get_linewidth() else None


def rule(kind: str, paint: Paint) -> str:
    opacity = f";{kind}-opacity:{paint.opacity:.2g}" if paint.opacity < 1 else ""
    return f"{kind}:{COLOUR_FLAG}{paint.colour}{opacity}"


def rules(face: Paint | None, edge: Paint | None, width: float) -> str:
    found = [rule("fill", face)] if face else []
    if edge and width:
        found += [rule("stroke", edge), f"stroke-width:{width:.3g}"]
    return ";".join(found)


def style_of(gc: Any, face: Paint | None, edge: Paint | None) -> str:
    text = rules(face, edge, gc.get_linewidth())
    if edge:
        if (dashes := gc.get_dashes()[1]) is not None:
            text += ";stroke-dasharray:" + " ".join(f"{length:.3g}" for length in dashes)
        if cap := _CAPS.get(gc.get_capstyle()):
            text += f";stroke-linecap:{cap}"
    return text
