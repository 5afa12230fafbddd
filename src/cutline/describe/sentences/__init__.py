"""What each kind of mark shows, in a few sentences."""

from collections.abc import Callable
from typing import Any

from cutline.describe import marks
from cutline.describe.sentences import bars, boxes, grids, guides, lines, points

_WRITERS: dict[type[marks.Mark], Callable[[Any, str], str]] = {
    marks.Arrow: guides.arrow_sentence,
    marks.Band: lines.band_sentences,
    marks.Bars: bars.bar_sentences,
    marks.Boxes: boxes.box_sentences,
    marks.Contours: grids.contour_sentences,
    marks.Grid: grids.grid_sentences,
    marks.Intervals: guides.segment_sentences,
    marks.Line: lines.line_sentences,
    marks.Points: points.point_sentences,
    marks.Reference: guides.reference_sentence,
    marks.Rug: guides.rug_sentence,
    marks.Shape: guides.shape_sentence,
    marks.Violins: boxes.violin_sentences,
    marks.Wedges: bars.pie_sentence,
}


def sentences(mark: marks.Mark, subject: str) -> str:
    """`subject` is how to begin, such as 'The line "North"'."""
    return "" if isinstance(mark, marks.Unknown) else _WRITERS[type(mark)](mark, subject)
