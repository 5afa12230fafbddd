"""A matplotlib renderer that writes compact SVG for a page: text as text, and colours that can follow the theme.

Matplotlib's own SVG backend writes fixed colours, six decimals, global ids, a global style rule and the marks that
are out of view, all of which would have to be rewritten afterwards.
"""

import math
import re
from base64 import b64encode
from functools import cached_property
from io import BytesIO
from itertools import cycle, groupby
from operator import itemgetter
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.transforms import Affine2D

from cutline.draw.dark import Box, Paint, Stroke, css_colour
from cutline.draw.formulas import OUTLINE_SIZE
from cutline.draw.internals import OwnFontMetrics
from cutline.draw.lettering import FONT_SIZE, LINE_HEIGHT, Label
from cutline.draw.outlines import outline
from cutline.draw.paints import COLOUR_FLAG, edge_of, face_of, paint_of, paints_of, rule, rules, style_of
from cutline.draw.palette import Colour, hex_of
from cutline.draw.svg_text import ASCENT, DESCENT, Part, parts_of, xml_text
from cutline.outputs import ID_PREFIX, Drawing

_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}
_ANCHOR_SHARES = {"left": 0, "center": 0.5, "right": 1}
_BOLD = ("bold", "semibold", "demibold", "heavy", "extra bold", "black", 600, 700, 800, 900)
_READABLE_PIXELS = 11
_MOST_TEXTS_COMPARED = 1000
_MOST_GROWTH = 2.5
MARGIN = 4


class SvgRenderer(OwnFontMetrics, RendererBase):
    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.parts: list[str] = []
        self.strokes: list[Stroke] = []  # what was painted where, but for legends, which have a ground of their own
        self.has_images = False
        self._boxes: list[Box] = []
        self._definitions: dict[tuple[str, str], str] = {}
        self._markers: dict[tuple[bytes, ...], tuple[str, float]] = {}
        self._smallest_font: float = FONT_SIZE
        self._text_boxes: list[Box] = []
        self._groups: list[str] = []

    def drawing(self, name: str, *, fluid: bool, ground: str | None = None) -> Drawing:
        """One that is not `fluid` is trimmed or grown to what was drawn. One with a `ground` keeps its own colours."""
        left, top, right, bottom = (0, 0, self.width, self.height) if fluid else self._reach
        width, height = right - left, bottom - top
        definitions = "".join(f'<{tag} id="{id_}"{rest}</{tag}>' for (tag, rest), id_ in self._definitions.items())
        shift = f' transform="translate({-left} {-top})"' if left or top else ""
        marks = f"<defs>{definitions}</defs>{''.join(self.parts)}"
        flagged = f'<g aria-hidden="true" fill="none" stroke-linejoin="round"{shift}>{marks}</g>'
        fixed = flagged.replace(COLOUR_FLAG, "")
        if ground:
            body = f'<rect width="100%" height="100%" rx="4" fill="{ground}"/>{fixed}'
        else:
            body = re.sub(f"{COLOUR_FLAG}(.{{7}})", lambda colour: css_colour(colour[1]), flagged)
        if fluid:
            fixed = re.sub(r' data-\w+="[^"<>]*"(?=[^<>]*>)', "", fixed)
        standalone = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" role="img" '
            f'font-family="Helvetica,Arial,sans-serif" font-size="{FONT_SIZE * (0.85 if fluid else 1):g}">'
            f'<title>{xml_text(name)}</title><rect width="100%" height="100%" fill="{ground or "#fff"}"/>'
            f"{fixed.replace(ID_PREFIX, 'c')}</svg>"
        )
        least_width = 0 if fluid else math.ceil(width * _READABLE_PIXELS / self._smallest_font)
        return Drawing(width, height, body, standalone, least_width)

    def window(self) -> Box:
        """The left, top, right and bottom of a trimmed drawing, as shares of its figure, counted from the top left."""
        left, top, right, bottom = self._reach
        return left / self.width, top / self.height, right / self.width, bottom / self.height

    @cached_property
    def _reach(self) -> tuple[int, int, int, int]:
        boxes = np.array(self._boxes or [(0, 0, self.width, self.height)])
        limit = 2 * max(self.width, self.height)  # a stray mark far away must not shrink the rest to nothing
        left, top = np.maximum(boxes[:, :2].min(axis=0), -limit) - MARGIN
        right, bottom = np.minimum(boxes[:, 2:].max(axis=0), limit) + MARGIN
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

    def crowding(self) -> float:
        """How many times larger the figure must be to part its level and upright texts. Hopeless pairs are left."""
        low, high = np.array(self._text_boxes[:_MOST_TEXTS_COMPARED]).reshape(-1, 2, 2).swapaxes(0, 1)
        centres, sizes = (low + high) / 2, high - low
        apart = np.maximum(np.abs(centres[:, None] - centres), 1e-6)
        needed = ((sizes[:, None] + sizes) / 2 / apart).min(axis=2)
        return float(needed[needed < _MOST_GROWTH].max(initial=1))

    def open_group(self, s: str, gid: str | None = None) -> None:
        self._groups.append(s)

    def close_group(self, s: str) -> None:
        # A text at NaN opens a group and never closes it.
        while self._groups and self._groups.pop() != s:
            pass

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        face, edge = face_of(gc, rgbFace), edge_of(gc)
        is_filled = bool(face or gc.get_hatch())
        if not (is_filled or edge):
            return
        data, box = outline(path, transform, self.height, window=_window(gc, gc.get_linewidth()), filled=is_filled)
        if data:
            self._add(gc, f'<path d="{data}" style="{style_of(gc, face, edge)}"/>', box)
            self._note(face or edge, box, is_ground=bool(face))
            if gc.get_hatch():
                self._add(gc, f'<path d="{data}" fill="url(#{self._hatch(gc)})"/>', box)
                if face:
                    self._note(paint_of(gc.get_hatch_color()), box)

    def draw_markers(
        self, gc: Any, marker_path: Any, marker_trans: Any, path: Any, trans: Any, rgbFace: Any = None
    ) -> None:
        face, edge = face_of(gc, rgbFace), edge_of(gc)
        marker, radius = self._marker(marker_path, marker_trans)
        points, seen = self._places(gc, trans.transform(path.vertices), radius)
        if marker and (face or edge) and seen.any():
            uses = "".join(f'<use href="#{marker}" x="{x:g}" y="{y:g}"/>' for x, y in points[seen].tolist())
            box = _around(points[seen], radius)
            self._add(gc, f'<g style="{style_of(gc, face, edge)}">{uses}</g>', box)
            self._note(face or edge, box)

    def draw_path_collection(
        self,
        gc: Any,
        master_transform: Any,
        paths: Any,
        all_transforms: Any,
        offsets: Any,
        offset_trans: Any,
        facecolors: Any,
        edgecolors: Any,
        linewidths: Any,
        linestyles: Any,
        *args: Any,
        **options: Any,
    ) -> None:
        """A scatter's markers are each defined once and placed by reference. Other collections go path by path."""
        is_scatter = len(offsets) >= max(len(paths), 2) and len(all_transforms) and len(paths) and len(linewidths)
        if not is_scatter or gc.get_hatch() or any(dashes is not None for _, dashes in linestyles):
            shapes = master_transform, paths, all_transforms, offsets, offset_trans
            super().draw_path_collection(gc, *shapes, facecolors, edgecolors, linewidths, linestyles, *args, **options)
            return
        markers: dict[object, tuple[str, float]] = {}
        matrices = (master_transform.get_matrix() @ all_transforms).round(1)
        members = []
        for _, path, matrix in zip(offsets, cycle(paths), cycle(matrices), strict=False):
            if (key := (id(path), matrix.tobytes())) not in markers:
                markers[key] = self._marker(path, Affine2D(matrix))
            members.append(markers[key])
        radii = np.array([radius for _, radius in members])
        points, seen = self._places(gc, offset_trans.transform(offsets), radii)
        looks = zip(paints_of(facecolors), paints_of(edgecolors), cycle(np.asarray(linewidths).tolist()), strict=False)
        uses = [
            (look, f'<use href="#{marker}" x="{x:g}" y="{y:g}"/>')
            for (marker, _), (x, y), is_seen, look in zip(members, points.tolist(), seen.tolist(), looks, strict=False)
            if is_seen and marker and (look[0] or look[1])
        ]
        if not uses:
            return
        box = _around(points[seen], radii[seen].max())
        styles = {look: rules(*look) for look in {look for look, _ in uses}}
        runs = (
            f'<g style="{styles[look]}">{"".join(use for _, use in run)}</g>'
            for look, run in groupby(uses, itemgetter(0))
        )
        self._add(gc, f'<g class="points">{"".join(runs)}</g>', box)
        for paint in {face or edge for face, edge, _ in styles}:
            self._note(paint, box)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        from PIL import Image

        if not im.size:
            return
        self.has_images = True
        height, width = (pixels / self.get_image_magnification() for pixels in im.shape[:2])
        png = BytesIO()
        Image.fromarray(np.asarray(im)[::-1]).save(png, format="png", compress_level=4)
        top = self.height - y - height
        place = f'x="{x:.1f}" y="{top:.1f}" width="{width:g}" height="{height:g}"'
        element = f'<image {place} href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>'
        self._add(gc, element, (x, top, x + width, top + height))

    def draw_gouraud_triangles(self, gc: Any, triangles_array: Any, colors_array: Any, transform: Any) -> None:
        """SVG can't shade a triangle, so they become an image."""
        corners = transform.transform(np.reshape(triangles_array, (-1, 2)))
        if not len(corners := corners[np.isfinite(corners).all(axis=1)]):
            return
        zoom, reach = self.get_image_magnification(), 2 * max(self.width, self.height)
        low, high = np.clip([corners.min(axis=0), corners.max(axis=0)], -reach, reach)
        width, height = np.ceil((high - low) * zoom).clip(1).astype(int).tolist()
        canvas: Any = RendererAgg(width, height, 72 * zoom)  # type: ignore[no-untyped-call]
        onto_canvas = transform + Affine2D().translate(*-low).scale(zoom)
        canvas.draw_gouraud_triangles(canvas.new_gc(), triangles_array, colors_array, onto_canvas)
        self.draw_image(gc, low[0], low[1], np.asarray(canvas.buffer_rgba())[::-1])

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, ismath: Any = False, mtext: Any = None
    ) -> None:
        parts, size, paint = _parts(s, prop, ismath), _size(prop), paint_of(gc.get_rgb())
        if not (paint and s.strip()):
            return
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        box = _turned(x, y, angle, (0, descent - height, width, descent))
        clip = _window(gc, 0)
        if clip and not _touch(box, (clip[0], self.height - clip[3], clip[2], self.height - clip[1])):
            return
        self._smallest_font = min(self._smallest_font, size)
        self._boxes.append(box)
        self._note(paint, box)
        if angle % 90 == 0:
            self._text_boxes.append(_turned(x, y, angle, (-2, -size * 0.8, width + 2, 0)))
        # The reader's font is not the one that was measured, so text is pinned where the figure aligned it.
        align = mtext.get_horizontalalignment() if mtext and not angle else "center"
        turn = f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
        elements = []
        for position, part in enumerate(parts):
            if len(parts) > 1:  # and beside a drawn formula, to that
                align = "right" if position == 0 else "left" if position == len(parts) - 1 else "center"
            part_width = width * part.width / (sum(each.width for each in parts) or 1)
            elements.append(self._part(part, x, y, part_width, prop, paint, align))
            x += part_width
        self.parts.append(f"<g{turn}>{''.join(elements)}</g>" if turn else "".join(elements))

    def _part(self, part: Part, x: float, y: float, width: float, prop: Any, paint: Paint, align: str) -> str:
        size, fill = _size(prop), rule("fill", paint)
        if not isinstance(part.content, str):
            formula = self._define("path", f' d="{outline(part.content.path, None, 0).data}">')
            place = f"translate({x:.1f} {y:.1f}) scale({size / OUTLINE_SIZE:.3g})"
            return f'<use href="#{formula}" transform="{place}" style="{fill}"/>'
        extra = _ANCHORS[align]
        if prop.get_weight() in _BOLD:
            extra += ' font-weight="600"'
        if prop.get_style() != "normal":
            extra += ' font-style="italic"'
        if (family := prop.get_family()[0]) in ("serif", "monospace"):
            extra += f' font-family="{family}"'
        if part.content != part.content.strip() or "  " in part.content:
            fill += ";white-space:pre"
        x += width * _ANCHOR_SHARES[align]
        return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:.3g}"{extra} style="{fill}">{part.content}</text>'

    def draw_label(self, label: Label) -> None:
        x, y = label.get_position()
        lines = label.get_text().split("\n")
        below_first = LINE_HEIGHT * (len(lines) - 1)
        shift = {"top": 0.8, "center": 0.35 - below_first / 2, "bottom": -0.2 - below_first}
        content = xml_text(lines[0]) + "".join(
            f'<tspan x="{x:.1f}" dy="{LINE_HEIGHT}em">{xml_text(line)}</tspan>' for line in lines[1:]
        )
        size = float(label.get_fontsize()) / FONT_SIZE
        extra = _ANCHORS[label.get_horizontalalignment()]
        if label.get_fontweight() == "bold":
            extra += ' font-weight="600"'
        if size != 1:
            extra += f' font-size="{size:g}em"'
        style = rule("fill", Paint(hex_of(to_rgba(label.get_color())), 1))
        if label.halo:
            style += f";{rule('stroke', Paint(Colour.PAPER.value, 1))};stroke-width:3;paint-order:stroke"
        self.parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" dy="{shift[label.get_verticalalignment()]:.3g}em"{extra} '
            f'style="{style}">{content}</text>'
        )

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        if ismath == "TeX":
            return super().get_text_width_height_descent(s, prop, ismath)
        parts, size = _parts(s, prop, ismath), _size(prop)
        width = sum(part.width for part in parts) * (1.07 if prop.get_weight() in _BOLD else 1)
        if prop.get_family()[0] == "monospace" and not ismath:
            width = 0.6 * len(s)
        ascent = max((part.ascent for part in parts), default=ASCENT)
        descent = max((part.descent for part in parts), default=DESCENT)
        return width * size, (ascent + descent) * size, descent * size

    def font_heights(self, font: Any) -> tuple[float, float, float]:
        size = _size(font)
        return ASCENT * size, DESCENT * size, 0.2 * size

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_image_magnification(self) -> float:
        return 2

    def _marker(self, path: Any, transform: Any) -> tuple[str, float]:
        """The id of a marker's shape, and how far it reaches from its centre."""
        codes = b"" if path.codes is None else path.codes.tobytes()
        key = (path.vertices.tobytes(), codes, transform.get_matrix().tobytes())  # each tick has a copy of one shape
        if key not in self._markers:
            data, box = outline(path, transform, 0)
            self._markers[key] = self._define("path", f' d="{data}">') if data else "", max(map(abs, box))
        return self._markers[key]

    def _places(self, gc: Any, points: Any, radius: Any) -> tuple[Any, Any]:
        """Points in the drawing's coordinates, and which of them have some of their marker in view."""
        points = np.ma.filled(points, np.nan)
        across, up = points.T
        if window := _window(gc, 0):
            left, bottom, right, top = window
            seen = (across + radius > left) & (across - radius < right) & (up + radius > bottom) & (up - radius < top)
        else:
            seen = np.isfinite(across + up)
        return (points * (1, -1) + (0, self.height)).round(1), seen

    def _note(self, paint: Paint | None, box: Box, *, is_ground: bool = False) -> None:
        if paint and "legend" not in self._groups:
            self.strokes.append(Stroke(paint, box, is_ground))

    def _add(self, gc: Any, element: str, box: Box) -> None:
        path, transform = gc.get_clip_path()
        if path is not None:
            shape, frame = outline(path, transform, self.height)
        elif window := _window(gc, 0):
            left, top, right, bottom = frame = window[0], self.height - window[3], window[2], self.height - window[1]
            shape = f"M{left:.1f} {top:.1f}H{right:.1f}V{bottom:.1f}H{left:.1f}z"
        else:
            shape, frame = "", box
        if shape:
            clip = self._define("clipPath", f'><path d="{shape}"/>')
            element = element.replace(" ", f' clip-path="url(#{clip})" ', 1)
        if _touch(box, frame):
            self._boxes.append(
                (max(box[0], frame[0]), max(box[1], frame[1]), min(box[2], frame[2]), min(box[3], frame[3]))
            )
        self.parts.append(element)

    def _hatch(self, gc: Any) -> str:
        lines = outline(gc.get_hatch_path(), Affine2D().scale(72), 72).data
        paint = paint_of(gc.get_hatch_color())
        style = rules(paint, paint, gc.get_hatch_linewidth())
        tile = f' patternUnits="userSpaceOnUse" width="72" height="72"><path d="{lines}" style="{style}"/>'
        return self._define("pattern", tile)

    def _define(self, tag: str, rest: str) -> str:
        return self._definitions.setdefault((tag, rest), f"{ID_PREFIX}-{len(self._definitions)}")


def _parts(line: str, prop: Any, is_maths: Any) -> tuple[Part, ...]:
    return parts_of(line, bool(is_maths), prop.get_math_fontfamily())


def _size(prop: Any) -> float:
    return float(prop.get_size_in_points())


def _window(gc: Any, margin: float) -> Box | None:
    """The rectangle that drawing is confined to, in matplotlib's coordinates."""
    if (box := gc.get_clip_rectangle()) is None:
        return None
    (left, bottom), (right, top) = box.get_points().tolist()
    return min(left, right) - margin, min(bottom, top) - margin, max(left, right) + margin, max(bottom, top) + margin


def _touch(first: Box, second: Box) -> bool:
    return first[0] <= second[2] and second[0] <= first[2] and first[1] <= second[3] and second[1] <= first[3]


def _around(points: Any, margin: float) -> Box:
    across, down = points.T.tolist()
    return min(across) - margin, min(down) - margin, max(across) + margin, max(down) + margin


def _turned(x: float, y: float, angle: float, box: Box) -> Box:
    """The box around one that is given from (x, y) and turned about it."""
    left, top, right, bottom = box
    if not angle:
        return x + left, y + top, x + right, y + bottom
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    across = [x + a * cos + b * sin for a in (left, right) for b in (top, bottom)]
    down = [y - a * sin + b * cos for a in (left, right) for b in (top, bottom)]
    return min(across), min(down), max(across), max(down)
