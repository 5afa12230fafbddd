"""What the sentences about several kinds of mark share."""

import numpy as np

from cutline.describe import readings
from cutline.describe.marks import (
    Located,
)
from cutline.describe.scales import Floats, Scale
from cutline.formatting import listing

FEW = 6  # so many points or bars are told one by one


def placed(scale: Scale, centres: Floats) -> list[str]:
    """Places as they read after 'at'."""
    labels = readings.places(scale, centres)
    return [scale.named(label) for label in labels]


def error_bar_sentences(mark: Located) -> str:
    text = ""
    for errors, scale, other in ((mark.y_errors, mark.y, 0), (mark.x_errors, mark.x, 1)):
        if errors is not None:
            places = mark.points[:, other]
            text += interval_sentence(errors, scale, (mark.x, mark.y)[other], places)
    return text


def interval_sentence(errors: Floats, scale: Scale, place_scale: Scale, places: Floats) -> str:
    drawn = np.flatnonzero(errors[:, 1] > errors[:, 0])
    if not len(drawn):
        return ""
    if not scale.readable:
        return " It has error bars."
    lead = "Its error bars give intervals:"
    if len(drawn) > FEW / 2:
        lengths = np.diff(scale.clip(errors[drawn]))[:, 0]
        drawn, lead = drawn[[lengths.argmax()]], "Its error bars give intervals, and none is wider than"
    where = placed(place_scale, places)
    spans = readings.spans(scale, errors[drawn, 0], errors[drawn, 1])
    return f" {lead} {listing(f'{span} at {where[index]}' for span, index in zip(spans, drawn, strict=True))}."
