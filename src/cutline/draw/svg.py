"""A matplotlib renderer that writes compact SVG for a page: text as text, and colours that follow the theme.

Matplotlib's own SVG backend writes fixed colours, six decimals, global ids and a global style rule, all of which
would have to be rewritten afterwards.
"""

import math
import re
from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from cutline.draw.lettering import FONT_SIZE, LINE_HEIGHT, Label, text_size
from cutline.draw.palette import VARIABLES, Colour, css_colour
from cutline.outputs import ID_PREFIX, Drawing

_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}
_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_READABLE_PIXELS = 11
_MOST_TEXTS_COMPARED = 1000
FIXED_COLOURS = "fixed colours"  # the gid of an artist that keeps its colours in both themes


class SvgRenderer(RendererBase):
    def __init__(self, width: float, height: float, *, literal_colours: bool = False) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.parts: list[str] = []
        self._literal_colours = literal_colours
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self._definitions: dict[tuple[str, str], str] = {}
        self._reach = [0.0, 0.0, width, height]
        self._smallest_font: float = FONT_SIZE
        self._text_boxes: list[list[float]] = []
        self._groups: list[str | None] = []

    def drawing(self, name: str, *, fluid: bool) -> Drawing:
        """A drawing that is not `fluid` grows to hold whatever was drawn past its edges."""
        left, top, right, bottom = (0, 0, self.width, self.height) if fluid else map(round, self._reach)
        width, height = right - left, bottom - top
        definitions = "".join(f'<{tag} id="{id_}"{rest}</{tag}>' for (tag, rest), id_ in self._definitions.items())
        shift = f' transform="translate({-left} {-top})"' if left or top else ""
        marks = f"<defs>{definitions}</defs>{''.join(self.parts)}"
        body = f'<g aria-hidden="true" fill="none" stroke-linejoin="round"{shift}>{marks}</g>'
        fixed = re.sub(r' data-\w+="[^"<>]*"(?=[^<>]*>)', "", body.replace(ID_PREFIX, "c"))
        variables = "".join(f"{variable[4:-1]}:{colour};" for colour, variable in VARIABLES.items())
        for colour, variable in VARIABLES.items():
            fixed = fixed.replace(f":{variable}", f":{colour}")
        standalone = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" role="img" '
            f'font-family="Helvetica,Arial,sans-serif" font-size="{FONT_SIZE * (0.85 if fluid else 1):g}" '
            f'style="{variables}"><title>{_xml(name)}</title>'
            f'<rect width="100%" height="100%" fill="#fff"/>{fixed}</svg>'
        )
        least_width = 0 if fluid else math.ceil(width * _READABLE_PIXELS / self._smallest_font)
        return Drawing(width, height, body, standalone, least_width)

    def collisions(self) -> int:
        """How many pairs of level or upright texts touch."""
        low, high = np.array(self._text_boxes[:_MOST_TEXTS_COMPARED]).reshape(-1, 2, 2).swapaxes(0, 1)
        return int(np.triu((np.minimum(high[:, None], high) > np.maximum(low[:, None], low)).all(axis=2), 1).sum())

    def open_group(self, s: str, gid: str | None = None) -> None:
        self._groups.append(gid)

    def close_group(self, s: str) -> None:
        del self._groups[-1:]

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        simplify = path.should_simplify and rgbFace is None
        outline = self._outline(path, transform + self._flip, simplify, reach=gc.get_clip_rectangle() is None)
        if outline:
            self._add(gc, f'<path d="{outline}" style="{self._style(gc, rgbFace)}"/>')
            if gc.get_hatch():
                self._add(gc, f'<path d="{outline}" fill="url(#{self._hatch(gc)})"/>')

    def draw_markers(
        self, gc: Any, marker_path: Any, marker_trans: Any, path: Any, trans: Any, rgbFace: Any = None
    ) -> None:
        marker = self._define("path", f' d="{self._outline(marker_path, marker_trans + Affine2D().scale(1, -1))}">')
        points = (trans + self._flip).transform(path.vertices)
        points = points[np.isfinite(points).all(axis=1)].round(1).tolist()
        uses = "".join(f'<use href="#{marker}" x="{x:g}" y="{y:g}"/>' for x, y in points)
        self._add(gc, f'<g style="{self._style(gc, rgbFace)}">{uses}</g>')

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        from PIL import Image

        if not im.size:
            return
        height, width = (pixels / self.get_image_magnification() for pixels in im.shape[:2])
        png = BytesIO()
        Image.fromarray(np.asarray(im)[::-1]).save(png, format="png")
        place = f'x="{x:.1f}" y="{self.height - y - height:.1f}" width="{width:g}" height="{height:g}"'
        self._add(gc, f'<image {place} href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>')

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, ismath: Any = False, mtext: Any = None
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        size = prop.get_size_in_points()
        self._smallest_font = min(self._smallest_font, size)
        width = text_size(s, size)[0]
        along = np.array([math.cos(math.radians(angle)), -math.sin(math.radians(angle))])
        up = np.array([along[1], -along[0]])
        self._extend(np.array([(x, y) + along * a + up * b for a in (0, width) for b in (size, -size / 4)]))
        if angle % 90 == 0 and s.strip():
            ends = np.array([(x, y) - along * 2, (x, y) + along * (width + 2) + up * size * 0.8])
            self._text_boxes.append([*ends.min(axis=0), *ends.max(axis=0)])
        # The reader's font is not the one that was measured, so text is pinned where the figure aligned it.
        align = mtext.get_horizontalalignment() if mtext and not angle else "center"
        x, y = (x, y) + along * width * {"left": 0, "center": 0.5, "right": 1}[align]
        extra = f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
        extra += ' font-weight="600"' * (prop.get_weight() in ("bold", "semibold", "heavy", 600, 700, 800))
        extra += ' font-style="italic"' * (prop.get_style() != "normal")
        self.parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:.3g}"{_ANCHORS[align]}{extra} '
            f'style="{self._paint("fill", gc.get_rgb())}">{_xml(s)}</text>'
        )

    def draw_label(self, label: Label) -> None:
        x, y = label.get_position()
        lines = label.get_text().split("\n")
        below_first = LINE_HEIGHT * (len(lines) - 1)
        shift = {"top": 0.8, "center": 0.35 - below_first / 2, "bottom": -0.2 - below_first}
        content = _xml(lines[0]) + "".join(
            f'<tspan x="{x:.1f}" dy="{LINE_HEIGHT}em">{_xml(line)}</tspan>' for line in lines[1:]
        )
        size = float(label.get_fontsize()) / FONT_SIZE
        extra = _ANCHORS[label.get_horizontalalignment()] + ' font-weight="600"' * (label.get_fontweight() == "bold")
        extra += f' font-size="{size:g}em"' * (size != 1)
        halo = f";stroke:{VARIABLES[Colour.PAPER]};stroke-width:3;paint-order:stroke" * label.halo
        self.parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" dy="{shift[label.get_verticalalignment()]:.3g}em"{extra} '
            f'style="{self._paint("fill", (*to_rgb(label.get_color()), 1))}{halo}">{content}</text>'
        )

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        return text_size(s, size)[0], size * 0.95, size * 0.2

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_image_magnification(self) -> float:
        return 2

    def _outline(self, path: Path, transform: Any, simplify: bool = False, reach: bool = False) -> str:
        cleaned = path.cleaned(transform, remove_nans=True, simplify=simplify, curves=True)
        vertices, codes = np.asarray(cleaned.vertices), np.asarray(cleaned.codes)
        if reach:
            self._extend(vertices[(codes != Path.STOP) & (codes != Path.CLOSEPOLY)])
        pieces, previous = [], 0
        for (x, y), code in zip(vertices[:-1].round(1).tolist(), codes.tolist(), strict=False):
            if code in _COMMANDS:
                pieces.append(f"{' ' if code == previous != 1 else _COMMANDS[code]}{x:g} {y:g}")
            else:
                pieces.append("z")
            previous = code
        return "".join(pieces)

    def _style(self, gc: Any, face: Any) -> str:
        rules = []
        if face is not None:
            alpha = gc.get_alpha() if gc.get_forced_alpha() else face[3] if len(face) > 3 else 1
            rules.append(self._paint("fill", (*face[:3], alpha)))
        if gc.get_linewidth() and gc.get_rgb()[3]:
            rules += [self._paint("stroke", gc.get_rgb()), f"stroke-width:{gc.get_linewidth():.3g}"]
            if (dashes := gc.get_dashes()[1]) is not None:
                rules.append("stroke-dasharray:" + " ".join(f"{length:.3g}" for length in dashes))
            if gc.get_capstyle() != "butt":
                rules.append("stroke-linecap:" + ("round" if gc.get_capstyle() == "round" else "square"))
        return ";".join(rules)

    def _paint(self, kind: str, rgba: Any) -> str:
        red, green, blue, alpha = map(float, rgba)
        opacity = f";{kind}-opacity:{alpha:.2g}" * (alpha < 1)
        rgb = red, green, blue
        colour = to_hex(rgb) if FIXED_COLOURS in self._groups else css_colour(rgb, self._literal_colours)
        return f"{kind}:{colour}{opacity}"

    def _add(self, gc: Any, element: str) -> None:
        path, transform = gc.get_clip_path()
        if path is None and (box := gc.get_clip_rectangle()) is not None:
            left, bottom, width, height = box.bounds
            outline = f"M{left:.1f} {self.height - bottom:.1f}h{width:.1f}v{-height:.1f}h{-width:.1f}z"
        else:
            outline = "" if path is None else self._outline(path, transform + self._flip)
        if outline:
            clip = self._define("clipPath", f'><path d="{outline}"/>')
            element = element.replace(" ", f' clip-path="url(#{clip})" ', 1)
        self.parts.append(element)

    def _hatch(self, gc: Any) -> str:
        lines = self._outline(gc.get_hatch_path(), Affine2D().scale(72, -72).translate(0, 72))
        style = self._paint("stroke", gc.get_hatch_color())
        tile = f' patternUnits="userSpaceOnUse" width="72" height="72"><path d="{lines}" style="{style}"/>'
        return self._define("pattern", tile)

    def _define(self, tag: str, rest: str) -> str:
        return self._definitions.setdefault((tag, rest), f"{ID_PREFIX}-{len(self._definitions)}")

    def _extend(self, points: Any) -> None:
        if len(points):
            low, high = (points.min(axis=0) - 2).tolist(), (points.max(axis=0) + 2).tolist()
            limit = 2 * max(self.width, self.height)  # a stray point far away must not shrink the rest to nothing
            self._reach[:2] = (max(-limit, min(pair)) for pair in zip(self._reach[:2], low, strict=True))
            self._reach[2:] = (min(limit, max(pair)) for pair in zip(self._reach[2:], high, strict=True))


def _xml(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False)
