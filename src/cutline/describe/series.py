"""Gives each mark of a panel the words by which sentences and the table refer to it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from cutline.describe import marks as kinds
from cutline.describe.marks import Mark
from cutline.formatting import sentence_case


class Series(NamedTuple):
    mark: Mark
    noun: str
    subject: str  # 'The line "North"', "The red line" or "Line 2"
    label: str  # "North", "Red line" or "Line 2"


def series_of(marks: list[Mark]) -> list[Series]:
    nouns = [noun_of(mark) for mark in marks]
    of_noun = Counter(nouns)
    of_look = Counter((noun, mark.look) for mark, noun in zip(marks, nouns, strict=True))
    numbers: dict[str, int] = defaultdict(int)
    found = []
    for mark, noun in zip(marks, nouns, strict=True):
        numbers[noun] += 1
        if mark.name:
            subject, label = f'The {noun} "{mark.name}"', mark.name
        elif mark.look and len(marks) > 1 and of_look[noun, mark.look] == 1:
            subject, label = f"The {mark.look} {noun}", sentence_case(f"{mark.look} {noun}")
        elif of_noun[noun] == 1:
            subject, label = f"The {noun}", sentence_case(noun)
        else:
            label = sentence_case(f"{noun} {numbers[noun]}")
            subject = f"{label} ({mark.look})" if mark.look else label
        if sides := [scale.side for scale in (mark.x, mark.y) if scale.side]:
            subject += f", on the {sides[0]} axis,"
        found.append(Series(mark, noun, subject, label))
    labels = {id(each.mark): each.label for each in found}
    for position, each in enumerate(found):
        if isinstance(each.mark, kinds.Band) and each.mark.around and not each.mark.name:
            line = labels[id(each.mark.around)]
            found[position] = each._replace(subject="The band around it", label=f"{line} (band)")
    return found


def noun_of(mark: Mark) -> str:
    match mark:
        case kinds.Line() | kinds.Shape() | kinds.Unknown():
            return mark.kind
        case kinds.Points():
            return mark.kind if len(mark.points) == 1 else "series"
        case kinds.Bars():
            return "histogram" if mark.histogram else "series"
        case kinds.Band():
            return "density curve" if mark.density else "layer" if mark.stacked else "shaded area"
        case kinds.Intervals():
            return mark.kind if len(mark.places) == 1 else f"set of {mark.kind}s"
        case kinds.Reference():
            direction = "vertical" if mark.horizontal else "horizontal"
            return f"{direction} {'line' if mark.low == mark.high else 'strip'}"
        case kinds.Wedges():
            return "pie"
        case kinds.Grid():
            return "grid"
        case kinds.Contours():
            return "set of contours"
        case kinds.Arrow():
            return "arrow"
        case kinds.Rug():
            return f"rug along the {'vertical' if mark.horizontal else 'horizontal'} axis"
    return "series"


def chart_kind(mark: Mark) -> str:
    """The kind of chart that this mark makes. Empty for a guide, which doesn't decide it."""
    match mark:
        case kinds.Line():
            return {"step line": "step chart", "density curve": "density plot"}.get(mark.kind, "line chart")
        case kinds.Points():
            return {"stem": "stem plot", "hexagon": "hexagonal heat map"}.get(mark.kind, "scatter plot")
        case kinds.Bars():
            shape = "histogram" if mark.histogram else "bar chart"
            return f"stacked {shape}" if mark.stacked else shape
        case kinds.Band() if not mark.around:
            return "density plot" if mark.density else "stacked area chart" if mark.stacked else "area chart"
        case kinds.Boxes():
            return "box plot"
        case kinds.Violins():
            return "violin plot"
        case kinds.Wedges():
            return "pie chart"
        case kinds.Grid():
            return "confusion matrix" if is_confusion_matrix(mark) else "heat map"
        case kinds.Contours():
            return "contour plot"
        case kinds.Unknown():
            return mark.kind
    return ""


def is_confusion_matrix(grid: kinds.Grid) -> bool:
    titles = f"{grid.x.title} {grid.y.title}".lower()
    compares = "predict" in titles and any(word in titles for word in ("true", "actual"))
    return compares and grid.x.column(grid.columns) == grid.y.column(grid.rows)
